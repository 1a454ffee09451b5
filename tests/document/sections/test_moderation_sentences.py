"""The numbers are those of tests/inference/test_moderation.py, which has them from R."""

import re

import numpy as np
import pytest
from reporting import report_of, says

from catreport.document.blocks import Figure
from catreport.wording.text import legible

CARS = {
    "wt": {"label": "weight"},
    "hp": {"label": "power", "unit": "hp"},
    "am": {"levels": {0: "automatic", 1: "manual"}},
}
FULL = {"report": {"detail": "full"}}


def note_of(report, key):
    [figure] = (each for each in report.of(Figure) if each.key == key)
    return legible(figure.notes[0])


def simulated(slope, seed=0):
    random = np.random.default_rng(seed)
    x, w = random.integers(0, 2, 400), random.integers(1, 8, 400)
    return {"x": x, "g": np.array(["a", "b"])[x], "w": w, "y": slope(w) * x + random.normal(size=400)}


NUMERIC = {name: {"type": "numeric"} for name in "xw"}


def test_a_slope_s_region_is_told_and_drawn():
    report = report_of("cars", "mpg ~ wt * hp", CARS)
    says(
        report,
        "By the Johnson–Neyman technique, mean mpg decreased significantly with weight where power was below 236.48 hp "
        "(88% of the observations), within the observed range (52 to 335 hp).",
        "(Bauer & Curran, 2005)",
    )
    assert report.keys[:2] == ["main.slopes.wt:hp", "main.regions.wt:hp"]


def test_a_region_beyond_one_group_s_range_is_an_extrapolation():
    apart = simulated(lambda w: w - 14)
    apart["w"] += 7 * apart["x"]
    says(report_of(apart, {"formula": "y ~ g * w", "focus": ["g"]}, NUMERIC, **FULL), "values of w did not overlap")
    report = report_of("cars", {"formula": "mpg ~ am * wt + qsec", "focus": ["am"]}, CARS)
    says(
        report,
        "weight was below 2.80 (34% of the observations), and significantly lower where weight was above 4.76 (9%)",
        "Only values from 2.47 to 3.57 lay within the ranges of both groups, so the rest is an extrapolation.",
    )
    assert "the manual group minus the automatic group" in note_of(report, "main.regions.am:wt")


@pytest.mark.parametrize(
    ("predictor", "slope", "said"),
    [
        ("x", lambda w: w - 4, r"decreased significantly with x where w was below 3.*, and increased significantly wh"),
        ("g", lambda w: 4 - w, r"higher for g = b than for g = a where w was below .*, and significantly lower where"),
        ("x", lambda w: w + 1, r"increased significantly with x throughout the observed range of w \(1 to 7\)\."),
        (
            "x",
            lambda w: (w - 3.8) / 5.2,
            r"was not significantly associated with x anywhere in the observed range of w",
        ),
        ("g", lambda w: (w - 3.8) / 5.2, r"between g = b and g = a anywhere in the observed range of w"),
    ],
)
def test_each_shape_of_region_has_its_sentence(predictor, slope, said):
    model = {"formula": f"y ~ {predictor} * w", "focus": [predictor]}
    report = report_of(simulated(slope), model, NUMERIC, **FULL)
    assert re.search(said, report.text)
    assert f"main.regions.{predictor}:w" in report.keys


def test_a_region_without_a_boundary_adds_nothing_to_a_short_report():
    report = report_of(simulated(lambda w: w + 1), "y ~ x * w", NUMERIC)
    assert "Neyman" not in report.text and "main.regions.x:w" not in report.keys


def test_a_ratio_s_region_is_drawn_against_one():
    model = {"formula": "low ~ smoke * age", "family": "binomial", "focus": ["smoke"]}
    report = report_of("birth_weight", model, {"smoke": {"levels": {0: "nonsmokers", 1: "smokers"}}}, **FULL)
    assert "which reach 1 at the vertical lines" in note_of(report, "main.regions.smoke:age")


def test_given_values_are_told_as_they_were_typed():
    report = report_of("cars", {"formula": "mpg ~ hp * wt", "probe": {"hp": [100, 250]}}, CARS)
    says(
        report,
        "With power at 100 hp, mean mpg decreased with weight, b = −5.43",
        "With power at 250 hp, mean mpg was not significantly associated with weight, b = −1.25",
    )


def test_many_values_go_to_a_table():
    report = report_of("cars", {"formula": "mpg ~ hp * wt", "probe": {"hp": [100, 150, 175, 200, 250]}}, CARS)
    rows = report.rows("main.table.slopes.hp:wt")
    assert [rows[0][:3], rows[-1][:3]] == [["100 hp", "−5.43", "0.67"], ["250 hp", "−1.25", "0.87"]]
    assert "150 hp" not in report.text


def test_given_values_have_their_table_though_the_interaction_is_not_significant():
    report = report_of(simulated(lambda w: 0 * w), {"formula": "y ~ g * w", "probe": {"w": [2, 6]}}, NUMERIC)
    assert [row[0] for row in report.rows("main.table.probes.g:w")] == ["b − a, with w at 2", "b − a, with w at 6"]


def test_a_simple_slope_outside_the_data_is_marked_in_its_table_and_not_drawn():
    data = simulated(lambda w: 0 * w) | {"w": np.tile([0, 0, 0, 1, 2, 7, 0, 0], 50)}
    data["y"] += data["x"] * data["w"]
    report = report_of(data, "y ~ x * w", NUMERIC, report={"tables": ["slopes"]})
    [figure] = (each for each in report.of(Figure) if each.key == "main.slopes.x:w")
    assert [row[0].endswith("‡") for row in report.rows("main.table.slopes.x:w")] == [True, False, False]
    assert [text[:4] for text in figure.drawing.texts if "M" in text] == ["1.25", "3.53"]


def test_the_intercept_alone_reads_as_a_t_test():
    report = report_of("cars", {"formula": "mpg ~ 1", "test_value": 18})
    says(
        report,
        "Mean mpg was 20.09, 95% CI [17.92, 22.26], which did not differ significantly from 18, "
        "t(31) = 1.96, p = .059, d = 0.35.",
        "A one-sample t test compared mean mpg with 18, and Cohen’s d is their difference over the SD.",
    )
    assert report.keys == ["main.diagnostics"] and "least squares" not in report.text


def test_a_change_score_is_tested_against_zero_unless_it_is_a_comparison_s_baseline():
    data, models = (
        {"y": [-3, -1, -2, -4, -2, -3], "x": [1, 5, 2, 8, 3, 2.5]},
        {"a": {"formula": "y ~ 1"}, "b": {"formula": "y ~ x"}},
    )
    numeric = {"y": {"type": "numeric"}}
    says(report_of(data, models, numeric), "which was significantly lower than 0, t(5) = −5.84")
    assert "than 0" not in report_of(data, models, numeric, comparisons={"steps": {"models": ["a", "b"]}}).text


def test_a_one_sample_verdict_that_rests_on_an_outlier_says_so():
    data = {"y": [*np.linspace(0.5, 1.5, 15), -40]}
    says(report_of(data, "y ~ 1"), "however, the difference was significant without the extreme observation in Row 17")
    assert report_of(data, "y ~ 1", **FULL).rows("main.table.changes")[1][0] == "The difference from 0"


def test_an_odds_ratio_per_unit_is_followed_along_its_moderator():
    data = simulated(lambda w: (w - 4) / 2)
    report = report_of(data | {"y": (data["y"] > 0) * 1}, {"formula": "y ~ x * w", "family": "binomial"}, NUMERIC)
    assert "The line shows the odds ratio for y = 1 per unit of x." in note_of(report, "main.regions.x:w")


@pytest.mark.parametrize(
    ("slope", "said"), [(lambda w: w - 4, r"below 3\.\d+ or above 4\.\d+"), (lambda w: w + 1, "at any observed value")]
)
def test_a_quoted_region_has_each_of_its_spans(slope, said, tmp_path):
    (tmp_path / "text.md").write_text("It held {{ main.region(x, w) }}.")
    report = report_of(simulated(slope), "y ~ x * w", NUMERIC, folder=tmp_path, report={"introduction": "text.md"})
    assert re.search(f"It held {said}\\.", report.text)


def test_comparisons_at_many_values_are_counted_with_those_that_are_extrapolated():
    data = simulated(lambda w: w - 4) | {"g": np.tile(list("abcd"), 100)}
    data["y"] = (data["g"] == "a") * data["w"] * 3 + np.random.default_rng(1).normal(size=400)
    data["w"] = np.where(data["g"] == "d", data["w"].clip(max=6), data["w"])
    report = report_of(data, {"formula": "y ~ g * w", "probe": {"w": [1, 3, 5, 7]}}, NUMERIC)
    says(
        report,
        "24 Tukey-adjusted comparisons between levels of g at four values of w (three of the comparisons extrap",
    )


def test_a_proportion_is_tested_against_a_percentage():
    model = {"formula": "vs ~ 1", "family": "binomial", "test_value": 0.5}
    says(report_of("cars", model), "was 43.8%", "which did not differ significantly from 50%, z = −0.71")
