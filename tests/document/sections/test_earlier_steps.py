"""A short report tells each finding of a hierarchical regression once."""

import pytest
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
    assert [key for key in report.keys if key.endswith(".coefficients")] == ["product.table.coefficients"]
    assert "b =" not in report.under("Model 1: Controls") and "Model 1." not in report.under()
    assert "decreased with wt" in report.under("Model 2: Main") and "with qsec" not in report.under("Model 2: Main")
    says(report, "Model 1 related mpg to qsec. Its coefficients are given with the comparison of models.")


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
