"""Levels and models are named in English, whatever their labels."""

import numpy as np
import pandas as pd
import pytest
from reporting import report_of


@pytest.mark.parametrize(
    ("label", "levels", "named"),
    [
        ("ethnic cue", ["European", "Latino"], "for the Latino ethnic cue"),
        ("period", ["before the reform", "after the reform"], "higher after the reform"),
        ("housing", ["housed", "homeless"], "for the homeless group"),
        ("deer browsing", ["unbrowsed", "browsed"], "for the browsed group"),
        ("health", ["good", "bad"], "for the bad health group"),
        ("standing water", ["dry", "wet"], "for the wet group"),
        ("income group", ["lowest", "highest"], "for the highest income group ("),
        ("age group", ["20–39", "40 or over"], "for the “40 or over” age group"),
        ("year of sale", ["1978", "1981"], "higher for 1981 ("),
        ("region", ["West", "Northeast"], "for the Northeast region"),
        ("height in the tree", ["low", "lowest"], "for height in the tree = lowest"),
        ("receptors", ["1 to 4", "5 or 6"], "for receptors = 5 or 6"),
        ("Killip class", ["I", "III"], "for Killip class III"),
        ("education", ["diploma", "some college"], "for the “some college” group"),
    ],
)
def test_a_level_is_named_in_english_beside_another_factor(label, levels, named):
    frame = pd.DataFrame({"g": np.repeat(levels, 12), "h": ["urban", "rural"] * 12})
    frame["y"] = np.repeat([0.0, 9], 12) + np.tile([1, 1, -1, -1], 6)
    model = {"formula": "y ~ g * h" if label != "health" else "y ~ g + h", "focus": ["g"]}
    assert named in report_of(frame, model, {"g": {"label": label, "levels": levels}}).under()


def test_a_time_that_cannot_follow_at_is_quoted():
    frame = pd.DataFrame({"id": np.repeat(range(8), 2), "period": ["early", "later"] * 8})
    frame["y"] = (frame.period == "later") * 9 + np.sin(range(16))
    text = report_of(frame, {"formula": "y ~ period", "within": ["period"]}, dataset={"id": "id"}).under()
    assert "higher for the “later” period (" in text


def test_a_model_that_is_named_after_its_outcome_is_headed_by_the_label():
    frame = pd.DataFrame({"arm": ["A", "B"] * 10, "n": np.sin(range(20)), "e": np.cos(range(20))})
    models = {f"m_{column}": {"formula": f"{column} ~ arm"} for column in "ne"}
    report = report_of(frame, models, {"n": {"label": "neuroticism"}, "e": {"label": "extraversion"}})
    assert "mean neuroticism" in report.under("Model 1: Neuroticism").casefold()


def test_a_difference_score_is_kept_apart_from_the_groups_that_differ_in_it():
    frame = pd.DataFrame({"arm": np.repeat(["A", "B"], 12), "site": ["N", "S"] * 12, "y": np.sin(range(24))})
    said = report_of(frame, {"formula": "y ~ arm * site", "focus": ["arm"]}, {"y": {"label": "change in weight"}}).text
    assert "The difference between arm A and B in mean change in weight" in said


def test_two_factors_within_people_are_not_both_called_conditions():
    cells = [(id, task, mode) for id in range(6) for task in ("verbal", "visual") for mode in ("pointing", "speaking")]
    frame = pd.DataFrame(cells, columns=["id", "task", "mode"])
    frame["y"] = 9 * ((frame.task == "visual") & (frame["mode"] == "speaking")) + np.sin(frame.index**2)
    model = {"formula": "y ~ task * mode", "within": ["task", "mode"], "focus": ["mode"]}
    assert (
        "For the visual task, mean y was higher in the speaking condition"
        in report_of(frame, model, dataset={"id": "id"}).text
    )


def test_levels_that_name_their_members_are_counted_as_those():
    frame = pd.DataFrame({"sex": ["men", "women"] * 10, "y": [None, *np.sin(range(19))]})
    text = report_of(frame, "y ~ sex", dataset={"rows": "students"}).text
    assert "Missing values removed 1 of 10 men and 0 of 10 women." in text
