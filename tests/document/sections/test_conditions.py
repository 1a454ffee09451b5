"""Sentences that would mislead without their condition, scale or caveat. Numbers are from R or from algebra."""

import numpy as np
import pandas as pd
import pytest
from analysing import simulated
from reporting import report_of

GEARBOX = {"am": {"label": "gearbox", "levels": {"0": "automatic", "1": "manual"}}}
FULL = {"detail": "full"}


def wobble(rows):
    return np.sin(np.arange(rows) * 2.0)


def test_a_gaussian_offset_is_named_as_part_of_the_outcome():
    report = report_of("cars", {"formula": "mpg ~ am + offset(wt)", "predict": [{"wt": 3}]}, GEARBOX)
    assert report.under().startswith("Mean mpg minus wt was") and "automatic gearbox group (13.38)" in report.under()
    assert "For wt = 3, with gearbox averaged over, mean mpg was predicted to be" in report.text


@pytest.mark.parametrize(
    ("offset", "subject", "held"),
    [("log(z)", "The rate of y", "per year for"), ("z", "The expected y", "z at 0 years")],
)
def test_a_count_says_where_its_offset_is_held(offset, subject, held):
    model = {"formula": f"y ~ b + offset({offset})", "family": "poisson"}
    report = report_of(simulated(0, family="poisson"), model, {"z": {"unit": "years"}}, report=FULL)
    means = report.under("Estimated Means")
    assert means.startswith(subject) and held in means and "ranged from" in means


def test_a_sequential_test_says_what_it_ignores_and_a_mean_what_it_is_adjusted_for():
    report = report_of("cars", {"formula": "mpg ~ am + wt", "anova": 1}, GEARBOX)
    assert "Before adjustment for wt, mean mpg differed by gearbox" in report.under()
    assert report.under().startswith(
        "Adjusted for wt, mean mpg did not differ significantly between the manual gearbox group ("
    )


def test_percentages_differ_by_points_and_money_follows_its_sign():
    frame = {"arm": ["A"] * 4 + ["B"] * 4, "y": [9, 10, 11, 10, 14, 15, 16, 15]}
    percent, money = (report_of(frame, "y ~ arm", {"y": {"unit": unit}}).text for unit in "%$")
    assert "difference = 5.00 percentage points" in percent and "higher for arm B (15.00%)" in percent
    assert "higher for arm B ($15.00) than for arm A ($10.00)" in money


def test_levels_that_are_amounts_keep_their_unit_and_people_need_no_group():
    text = report_of("tooth_growth", "len ~ dose", {"dose": {"type": "categorical", "unit": "mg"}}).text
    assert "for dose = 2 mg (26.10) than for dose = 0.5 mg" in text
    text = report_of("cats", "Hwt ~ Sex", {"Sex": {"levels": {"F": "women", "M": "men"}}}).text
    assert "for men (11.32) than for women (9.20)" in text


def test_curves_that_cross_twice_are_an_interaction_though_their_slopes_agree_at_the_mean():
    x = np.tile(np.linspace(-3, 3, 30), 2)
    frame = {"arm": np.repeat(["A", "B"], 30), "x": x + 10, "y": np.repeat([1, -1], 30) * x**2 + np.tile(wobble(30), 2)}
    text = report_of(frame, "y ~ arm * (x + I(x^2))").text
    assert "At the mean x of 10.00, the slope of mean y on x did not depend significantly on arm" in text
    assert text.startswith("The x² × arm interaction was statistically significant for y")
    assert "For arm A, the curve for mean y against x (at the mean x of 10.00) was not significantly rising" in text


def test_a_curve_that_the_model_lacks_is_a_caution():
    x = np.linspace(-3, 3, 60)
    assert (
        "The relation of y to x was more curved than the model allows"
        in report_of({"x": x, "y": x**2 + wobble(60)}, "y ~ x").under()
    )


def test_a_reversal_is_told_beside_the_finding_and_both_estimates_are_tabled():
    x = np.append(np.arange(60) / 10, 100)
    report = report_of({"x": x, "y": np.append(2 * x[:-1] + wobble(60) / 100, -100)}, "y ~ x", report=FULL)
    finding = report.paragraphs[0]
    assert (
        "decreased with x" in finding
        and "it was significant in the other direction without the extreme observation in Row 62" in finding
    )
    _, before, _, after, _ = report.rows("main.table.changes")[-1]
    assert before.startswith("−") and after == "2.00"


@pytest.mark.parametrize(
    ("model", "sentence"),
    [
        ({"formula": "am ~ disp", "family": "binomial"}, "with disp, OR = 0.23 per 100 units, 95% CI [0.08, 0.64]"),
        ({"formula": "log(mpg) ~ log(wt)"}, "with wt, ratio = 0.56 per doubling, 95% CI [0.50, 0.62]"),
    ],
)
def test_a_ratio_is_given_for_a_step_that_shows_it(model, sentence):
    assert sentence in report_of("cars", model).under()


def test_a_pair_says_what_it_averages_over_beyond_its_own_term():
    frame = simulated(0, 400)
    frame["y"] += 3 * ((frame.c == "c1") & (frame.b == "b1"))
    report = report_of(frame, "y ~ c * b + c * a")
    assert "For b = b0, mean y (averaged equally over a) " in report.under("Results")
    assert "averaged equally over a" in report.notes("main.table.pairs.c:b")


def test_differences_beyond_a_groups_range_are_called_extrapolations():
    x = np.append(np.arange(20), 50 + np.arange(20)) + 0.5
    frame = {"arm": np.repeat(["A", "B"], 20), "x": x, "y": np.repeat([0, 1], 20) * x + wobble(40)}
    summary = report_of(frame, {"formula": "y ~ arm * x", "focus": ["arm"]}).under()
    assert summary.count("With x at") == summary.count("is an extrapolation") == 3


def test_slopes_from_one_intercept_are_tested_within_the_groups():
    assert report_of("cats", "Hwt ~ Sex:Bwt").under().startswith("Within the levels of Sex, mean Hwt was associated")


def test_a_line_through_zero_is_a_caution():
    assert "The model has no intercept, which forces mean mpg to be zero" in report_of("cars", "mpg ~ 0 + wt").under()


def test_the_summary_says_where_a_planned_comparison_holds():
    coding = {"tension": {"scheme": "custom", "hypotheses": {"ends": {"H": 1, "L": -1}}}}
    report = report_of("warpbreaks", {"formula": "breaks ~ wool * tension", "coding": coding})
    # The means of tensions H and L over both wools are 21.67 and 36.39.
    assert report.under().startswith("In the planned comparison “ends,” mean breaks (averaged equally over wool)")
    assert "difference = −14.72" in report.under()


def test_complete_separation_clears_no_term_and_passes_no_check():
    frame = simulated(0, 60).assign(y=lambda frame: (frame.x > 50).astype(int))
    text = report_of(frame, {"formula": "y ~ c + x", "family": "binomial"}).text
    assert "The data could not test c." in text
    assert "Shapiro" not in text and "influential" not in text


def test_nesting_is_not_told_as_missing_data():
    frame = pd.DataFrame({"school": np.repeat(list("PQRS"), 5), "y": wobble(20)})
    summary = report_of(frame.assign(arm=np.repeat(["A", "B"], 10)), "y ~ arm / school").under()
    assert "Each level of school occurred with only one level of arm" in summary


def test_a_comparison_says_what_it_cannot_compare():
    formulas = {"raw": "mpg ~ wt", "other": "mpg ~ hp", "logged": "log(mpg) ~ wt"}
    comparisons = {"rivals": {"models": ["raw", "other"]}, "scales": {"models": ["raw", "logged"]}}
    report = report_of("cars", {name: {"formula": each} for name, each in formulas.items()}, comparisons=comparisons)
    assert "No test compares Models 1 and 2, as neither only adds terms to the other." in report.text
    assert "so their measures of fit cannot be compared" in report.under("Model Comparison: Scales")
    assert ["AIC" in [row[0] for row in report.rows(f"{name}.table.comparison")] for name in comparisons] == [
        True,
        False,
    ]


def test_a_robust_test_is_not_passed_off_as_that_of_the_r2_beside_it():
    models = {"one": {"formula": "mpg ~ wt"}, "two": {"formula": "mpg ~ wt + hp", "se": "HC3"}}
    text = report_of("cars", models, comparisons={"steps": {"models": ["one", "two"]}}).text
    assert "addition of hp (Model 2 vs. Model 1) was statistically significant and explained a further 7%" in text
    assert "of the variance in mpg, ΔR² = .07, robust F(1, 29)" in text
    assert "R² = .83, robust F(2, 29)" in text


def test_the_methods_cover_models_that_show_no_sections():
    models = {"one": {"formula": "mpg ~ wt"}, "two": {"formula": "mpg ~ wt + hp"}}
    report = report_of("cars", models, report={"models": {"one": {"sections": []}}})
    assert "The coefficients were estimated by ordinary least squares." in report.under("Method")
    assert report.under("Method").startswith("The analysis used all 32 observations")
