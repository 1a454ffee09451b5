"""A short report tells each finding of a hierarchical regression once."""

import pandas as pd
import pytest
from analysing import DATA
from reporting import report_of, says

CENTRED = {"scale": {"wt": "center", "hp": "center"}}
MODELS = {
    "controls": {"formula": "mpg ~ qsec"},
    "main": {"formula": "mpg ~ qsec + wt + hp"} | CENTRED,
    "product": {"formula": "mpg ~ qsec + wt * hp"} | CENTRED,
}
STEPS = {"steps": {"models": list(MODELS)}}


def test_an_earlier_step_keeps_only_what_an_interaction_takes_away():
    report = report_of("cars", MODELS, comparisons=STEPS)
    assert "Model 1." not in report.under()
    assert "decreased with wt" in report.under("Model 2: Main") and "with qsec" not in report.under("Model 2: Main")
    says(report, "Model 2 related mpg to qsec, wt, and hp. Its coefficients are given with the comparison of models.")


def test_the_steps_come_first_and_a_model_without_a_finding_has_no_heading():
    report = report_of("cars", MODELS, comparisons=STEPS)
    results = report.headings[report.headings.index("Results") + 1 : report.headings.index("Checks")]
    assert results == ["Model Comparison: Steps", "Model 2: Main", "Model 3: Product"]


def test_the_hierarchical_table_has_the_last_models_intervals_in_place_of_its_own_table():
    report = report_of("cars", MODELS, comparisons=STEPS)
    # confint(lm(mpg ~ qsec + wt * hp)), with wt and hp centred
    assert any("[−5.88, −3.33]" in row for row in report.rows("steps.table.comparison"))
    assert not [key for key in report.keys if key.endswith(".coefficients")]


def test_a_last_model_that_the_comparison_refits_on_fewer_rows_keeps_its_table():
    cars = pd.read_csv(DATA / "cars.csv")
    models = {"a": {"formula": "mpg ~ heavy"}, "b": {"formula": "mpg ~ wt + hp"}}
    report = report_of(
        cars.assign(heavy=cars.wt.where(cars.index > 0)), models, comparisons={"steps": {"models": ["a", "b"]}}
    )
    assert "b.table.coefficients" in report.keys


@pytest.mark.parametrize(
    ("first", "last", "words"),
    [("mpg ~ wt + hp", "mpg ~ wt * hp", "wt × hp interaction"), ("mpg ~ hp", "mpg ~ hp + I(hp^2)", "more curved")],
)
def test_no_step_is_said_to_lack_what_a_later_one_adds(first, last, words):
    models = {"a": {"formula": first}, "b": {"formula": last}}
    assert words in report_of("cars", models).text
    assert words not in report_of("cars", models, comparisons={"steps": {"models": ["a", "b"]}}).text


@pytest.mark.parametrize(
    "asked",
    [
        {"detail": "full"},
        {"models": {"controls": {"tables": ["coefficients"]}}},
        {"titles": {"controls.table.coefficients": "Speed"}},
    ],
)
def test_a_step_that_is_asked_for_is_told_whole(asked):
    report = report_of("cars", MODELS, comparisons=STEPS, report=asked)
    assert "controls.table.coefficients" in report.keys and "increased with qsec" in report.text
