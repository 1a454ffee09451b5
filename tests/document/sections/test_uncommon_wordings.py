"""Wordings that only an uncommon label, design or result calls for."""

import numpy as np
import pandas as pd
from reporting import report_of


def cells(means, noise=(-1, 0, 1)):
    return pd.DataFrame([(*cell, y + e) for cell, y in means.items() for e in noise], columns=["arm", "site", "y"])


FLAT = cells({(arm, site): 10 for arm in "ABC" for site in "PQ"})


def test_a_ratio_of_a_level_to_an_average_names_its_scale():
    model = {"formula": "log(y) ~ arm", "contrasts": {"rest": {"arm": {"A": 1, "B": -0.5, "C": -0.5}}}}
    assert "between arm A and arm B and C (averaged on the log scale)" in report_of(FLAT, model).text


def test_so_does_a_ratio_to_an_average_of_cells():
    model = {
        "formula": "log(y) ~ arm * site",
        "contrasts": {"some": {"arm:site": {"A:P": 1, "B:P": -0.5, "B:Q": -0.5}}},
    }
    assert "arm B with site Q (taken on the log scale)" in report_of(FLAT, model).text


def test_a_plural_outcome_does_not_differ_from_those():
    model = {"formula": "y ~ arm", "contrasts": {"rest": {"arm": {"A": -1, "B": 0.5, "C": 0.5}}}}
    assert "did not differ significantly from those for arm A" in report_of(FLAT, model, {"y": {"label": "costs"}}).text


def test_the_differences_between_several_levels_in_a_change():
    text = report_of(FLAT, {"formula": "y ~ arm * site", "focus": ["arm"]}, {"y": {"label": "change in weight"}}).text
    assert "The differences between levels of arm in mean change in weight" in text


def test_an_ordered_number_takes_an_article():
    frame = pd.DataFrame({"arm": ["A", "B"] * 15, "y": [0, 1, 2] * 10})
    text = report_of(frame, {"formula": "y ~ arm", "family": "ordinal"}, {"y": {"label": "number of falls"}}).text
    assert "odds of a higher number of falls" in text


def test_each_columns_own_mark_is_named():
    frame = FLAT.assign(arm=FLAT.arm.mask(FLAT.index == 0, "nk"), site=FLAT.site.mask(FLAT.index == 4, "?"))
    text = report_of(frame, "y ~ arm + site", dataset={"missing": ["nk", "?"]}).text
    assert "The entries “nk” and “?” marked a missing value." in text


def test_exclusions_of_levels_that_name_their_members():
    frame = pd.DataFrame({"sex": ["men", "women"] * 10, "age": range(17, 37), "y": np.sin(range(20))})
    dataset = {"rows": "students", "exclude": {"under 18": {"age": {"max": 17}}}}
    assert "The exclusions took 1 of 10 men and 0 of 10 women." in report_of(frame, "y ~ sex", dataset=dataset).text


def test_a_cubic_that_hides_a_difference_is_added_to_a_parabola():
    frame = pd.DataFrame({"arm": [*"ABBA"] * 50, "x": np.linspace(-3, 3, 200)})
    frame["y"] = frame.x**3 + 0.4 * (frame.arm == "B") + np.sin(frame.index**2) / 2
    text = report_of(frame, {"formula": "y ~ arm + x + I(x^2)", "focus": ["arm"]}).under()
    assert "was significant with a more flexible curve in x added" in text


def test_a_ratio_that_rests_on_outliers_keeps_its_symbol():
    frame = pd.DataFrame({"arm": ["A", "B"] * 100, "y": np.exp(np.tile([0.1, 1.1, -0.1, 0.9], 50))})
    frame.loc[[1, 3, 5, 7], "y"] *= np.exp(10)
    text = report_of(frame, "log(y) ~ arm").text
    assert f"went from ratio = {np.exp(1.4):.2f} to {np.exp(1):.2f}" in text


def test_means_that_would_look_equal_get_another_digit():
    frame = pd.DataFrame({"id": np.repeat(range(12), 2), "time": ["before", "after"] * 12})
    frame["y"] = frame.id - 5.5 + 0.441 + 0.003 * (frame.time == "after") + np.tile([1, -1, -1, 1], 6) / 1e4
    text = report_of(frame, {"formula": "y ~ time", "within": ["time"]}, dataset={"id": "id"}).under()
    assert "(0.444)" in text and "(0.441)" in text


def test_an_anova_leaves_out_people_and_not_observations():
    frame = pd.DataFrame({"id": np.repeat(range(30), 2), "time": ["before", "after"] * 30})
    frame["y"] = (frame.time == "after") + np.sin(frame.index**2)
    frame.loc[1, "y"] -= 40
    text = report_of(frame, {"formula": "y ~ time", "within": ["time"]}, dataset={"id": "id", "rows": "states"}).under()
    assert "was significant without any states with an extreme observation" in text


def test_a_count_of_comparisons_names_two_levels():
    frame = cells({(arm, site): 9 * (arm + site == "BP") for arm in "AB" for site in "PQRSTU"})
    text = report_of(frame, {"formula": "y ~ arm * site", "focus": ["arm"]}).text
    assert "one of the six comparisons between arm A and B within the levels of site" in text
