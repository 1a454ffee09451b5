"""Whole sentences. Their numbers are from R: lm, glm, t.test, anova, predict, emmeans and sandwich."""

import numpy as np
import pandas as pd
import pytest
from analysing import simulated
from reporting import report_of

from catreport import limits

LOOMS = {"breaks": {"label": "number of breaks"}, "tension": {"levels": {"L": "low", "M": "medium", "H": "high"}}}
CATS = {
    "Hwt": {"label": "heart weight", "unit": "g"},
    "Bwt": {"label": "body weight", "unit": "kg"},
    "Sex": {"label": "sex", "levels": {"F": "female", "M": "male"}},
}
BIRTHS = {"low": {"label": "low birth weight"}, "smoke": {"label": "smoking", "levels": {"0": "no", "1": "yes"}}}
CARS = {"cyl": {"label": "cylinders", "type": "categorical"}, "gear": {"label": "gears", "type": "categorical"}}


@pytest.fixture(scope="module")
def sprays():
    return report_of("insect_sprays", "count ~ spray")


def test_a_factorial_leads_with_its_interaction():
    report = report_of("warpbreaks", "breaks ~ wool * tension", LOOMS)
    lead = (
        "The difference between wools in the mean number of breaks depended on tension, "
        "F(2, 48) = 4.19, p = .021, η²p = .15"
    )
    assert report.under().startswith(lead)
    assert report.under("Model Fit and Term Tests").startswith(lead)
    assert (
        "At low tension, the mean number of breaks was 16.33 lower for wool B than for wool A, "
        "95% CI [−26.70, −5.96], t(48) = −3.17, p = .003"
    ) in report.text
    assert (
        "Averaged over tension, the mean number of breaks did not differ significantly by wool, "
        "F(1, 48) = 3.77, p = .058"
    ) in report.text
    assert (
        "Because of the interaction, the coefficients of wool hold only at low tension, and those of tension only for "
        "wool A; they are not main effects."
    ) in report.text


def test_pairs_are_summarised(sprays):
    assert (
        "Mean count was higher for sprays A, B, and F than for sprays C, D, and E. The largest difference was "
        "between sprays F and C: Mean count was 14.58 higher for spray F, 95% CI [9.88, 19.28], t(66) = 9.11, p < .001"
    ) in sprays.text
    assert "With Tukey’s adjustment, nine of the 15 differences between sprays were statistically" in sprays.text


def test_a_changed_conclusion_is_flagged_in_the_summary_the_text_and_the_table():
    report = report_of("warpbreaks", "breaks ~ wool * tension", {"tension": {"levels": ["L", "M", "H"]}})
    change = "averaged over wool was no longer significant (from p = .023 to p = .055)"  # R's ptukey
    assert change in report.under()
    assert change in report.under("Pairwise Comparisons")
    assert "M − L" in [row[0] for row in report.rows("main.table.pairs") if any(c.endswith(".023^a") for c in row)]
    assert ["−10.00", ".023", "−10.00", ".055"] in [row[1:] for row in report.rows("main.table.changes")]


def test_unequal_variances_in_counts_point_to_a_count_model(sprays):
    assert "The residual variances differed, Breusch–Pagan χ²(5) = 20.70, p < .001" in sprays.under("Diagnostics")
    assert "if these are counts, a count model would suit them better" in sprays.under()


def test_robust_errors_leave_nothing_to_worry_about():
    report = report_of("insect_sprays", {"formula": "count ~ spray", "se": "HC3"})
    assert "unequal variances" not in report.under()
    assert "The robust standard errors allow for this." in report.under("Diagnostics")
    assert "heteroscedasticity-consistent (HC3)" in report.notes("main.table.pairs")


def test_two_groups_are_the_pooled_t_test():
    text = report_of("tooth_growth", "len ~ supp").text
    assert "With two groups, this is the pooled-variance t test" in text
    assert (
        "Mean len was 3.70 lower for supp VC than for supp OJ, a difference that was not statistically significant, "
        "95% CI [−7.57, 0.17], t(58) = −1.92, p = .060"
    ) in text
    assert "pooled-variance" not in report_of("tooth_growth", {"formula": "len ~ supp", "se": "HC3"}).text


def test_slopes_by_group_and_their_lines():
    report = report_of("cats", "Hwt ~ Bwt * Sex", CATS)
    assert "The association of mean heart weight with body weight differed by sex, F(1, 140) = 4.01" in report.text
    assert (
        "For the female group, mean heart weight was 2.64 g higher per kg of body weight, 95% CI [1.10, 4.17], "
        "t(140) = 3.40, p < .001. For the male group, it was 4.31 g higher per kg of body weight, 95% CI [3.69, 4.94]"
    ) in report.text
    assert "That point lies outside the data, in which body weight ranged from 2 to 3.9 kg" in report.text
    assert "predicted heart weight = 2.981 + 2.636 × body weight − 4.165 × sex₁ + 1.676 × body weight × sex₁" in (
        report.paragraphs
    )
    assert report.rows("main.table.lines") == [["female", "2.98", "2.64"], ["male", "−1.18", "4.31"]]
    assert len(report.rows("main.table.probes.Bwt:Sex")) == 3


@pytest.mark.parametrize(
    ("event", "sentence"),
    [
        ("1", "low birth weight were higher for smoking = yes than for smoking = no, OR = 2.02, 95% CI [1.08, 3.78]"),
        (
            "0",
            "low birth weight = 0 were lower for smoking = yes than for smoking = no, OR = 0.49, 95% CI [0.26, 0.93]",
        ),
    ],
)
def test_an_odds_ratio_reads_in_the_direction_of_its_event(event, sentence):
    report = report_of("birth_weight", {"formula": "low ~ smoke", "family": "binomial", "event": event}, BIRTHS)
    assert f"The odds of {sentence}" in report.text
    assert f"The event that was modeled was low birth weight = {event}." in report.text
    assert "χ²(1) = 4.87, p = .027" in report.text


def test_sum_coding_reports_the_level_left_out():
    report = report_of("insect_sprays", {"formula": "count ~ spray", "coding": {"spray": "sum"}})
    assert (
        "The coding of spray has no coefficient for F, whose deviation follows from the others: b = 7.17" in report.text
    )
    assert report.rows("main.table.coefficients")[-1][:2] == ["Spray: F − grand mean^†", "7.17"]


def test_cell_means_are_no_findings():
    text = report_of("insect_sprays", "count ~ 0 + spray").under("Coefficients")
    assert "Their p values test those values against zero, and say nothing about differences between levels." in text
    assert "significant" not in text


def test_a_planned_comparison_is_judged_by_its_own_p():
    coding = {"spray": {"scheme": "custom", "hypotheses": {"new": {"D": 1, "C": -1}}}}
    report = report_of("insect_sprays", {"formula": "count ~ spray", "coding": coding}, alpha=0.1)
    assert (
        "In the planned comparison “new,” mean count was 2.83 higher for spray D than for spray C, 90% CI"
        in report.text
    )
    assert "t(66) = 1.77, p = .081. Having been planned, this comparison is judged by its own p value" in report.text
    assert len(report.rows("main.table.coefficients")) == 2


def test_holm_says_that_its_intervals_are_bonferronis():
    model = {"formula": "count ~ spray", "adjust": "holm"}
    model["contrasts"] = {"first": {"spray": {"A": "1/2", "B": "1/2", "C": -1}}, "last": {"spray": {"F": 1, "E": -1}}}
    report = report_of("insect_sprays", model)
    for table in ("pairs", "contrasts"):
        assert "adjusted by Holm’s method, and the intervals by Bonferroni’s" in report.notes(f"main.table.{table}")
    assert (
        "In the comparison “first,” mean count was 12.83 higher on average for sprays A and B than for spray C"
        in report.text
    )


def test_an_empty_cell_is_named_and_type_two_explained():
    report = report_of("cars", "mpg ~ cyl * gear", CARS)
    assert "There were no observations for cylinders = 8 and gears = 4" in report.under()
    assert "Type III tests are not defined for such data, so the term tests are of Type II." in report.text
    assert (
        "The cylinders × gears interaction was not statistically significant, F(3, 24) = 0.71, p = .555" in report.text
    )
    assert "its simple effects are given for description only" in report.text
    assert "A dash marks what could not be estimated." in report.notes("main.table.means")


def test_a_redundant_term_is_named():
    frame = simulated(2).assign(twice=lambda frame: 2 * frame.x)
    expected = "The term twice was wholly explained by earlier terms and was dropped from the model."
    assert expected in report_of(frame, "y ~ a + x + twice").under()


def test_separation_is_named_and_gives_no_estimate():
    frame = {
        "ward": ["east"] * 6 + ["north"] * 6 + ["west"] * 6,
        "cured": [1, 1, 1, 0, 0, 0, 1, 1, 1, 1, 0, 0, *[1] * 6],
    }
    report = report_of(frame, {"formula": "cured ~ ward", "family": "binomial"})
    assert "The outcome, cured, was always “1” for the west group (separation)" in report.under()
    assert set(report.rows("main.table.coefficients")[2][1:]) == {"—"}


def test_a_prediction_outside_the_data_says_so():
    text = report_of("cars", {"formula": "mpg ~ wt", "predict": [{"wt": 6}]}).under("Predictions")
    assert (
        "For wt = 6, mean mpg was predicted to be 5.22, 95% CI [1.86, 8.58], with a 95% prediction interval for a new "
        "observation of [−1.85, 12.29]."
    ) in text
    assert "extrapolations" in text


def test_too_many_pairs_are_tallied_by_level():
    levels = [f"S{index:02}" for index in range(17)]
    frame = pd.DataFrame({"site": np.repeat(levels, 2), "y": np.tile([-0.5, 0.5], 17)})
    frame.loc[frame.site == "S00", "y"] += 100
    report = report_of(frame, "y ~ site")
    assert limits.PAIRS_PER_TABLE < 136
    assert report.rows("main.table.pairs") == [["S00", "16", "0", "0"], *([s, "0", "1", "15"] for s in levels[1:])]
    assert "16 of the 136 differences between sites were statistically significant" in report.text


def test_nested_models_side_by_side():
    models = {"one": {"formula": "mpg ~ wt"}, "two": {"formula": "mpg ~ wt + hp"}}
    report = report_of("cars", models, comparisons={"steps": {"models": ["one", "two"]}})
    assert (
        "Compared with Model 1, adding hp in Model 2 improved the fit, ΔR² = .07, F(1, 29) = 12.38, p = .001."
        in report.text
    )
    assert (
        "With adjustment for hp, the coefficient for “wt” moved from −5.34 to −3.88, 95% CI [−5.17, −2.58], "
        "27% nearer to zero."
    ) in report.text
    assert report.rows("steps.table.comparison")[2] == ["Hp", "", "", "", "−0.032", "[−0.050, −0.013]", ".001"]


def test_an_odds_ratios_shift_is_not_put_down_to_confounding():
    models = {
        name: {"formula": f"low ~ smoke{more}", "family": "binomial"} for name, more in {"a": "", "b": "+lwt"}.items()
    }
    text = report_of("birth_weight", models, BIRTHS, comparisons={"both": {"models": ["a", "b"]}}).text
    assert "the odds ratio for “smoking: yes − no” moved from 2.02 to" in text
    assert "even without confounding" in text
    assert "nearer to zero" not in text


def test_the_flow_of_rows():
    frame = simulated(3, n=100).assign(visit=["first"] * 80 + ["second"] * 20)
    frame.loc[:11, "x"] = np.nan
    report = report_of(frame, {"formula": "y ~ c + x", "subset": {"visit": ["first"]}})
    assert report.under("Data").startswith(
        "The analysis started from the 100 rows of the data. Keeping only those with visit = first excluded 20. "
        "Of the rest, 12 (15.0%) were dropped for a missing value in x, which left N = 68."
    )
    assert "Missing values removed 15% of the rows." in report.under()


def test_an_adjusted_result_says_what_it_controls_for():
    report = report_of("cats", "Hwt ~ Sex + Bwt", CATS)
    assert report.under("Pairwise Comparisons").endswith("This comparison controls for body weight.")
    assert report.under("Coefficients").endswith("This slope controls for sex.")
    assert "Each test controls for the other predictors." in report.under("Model Fit and Term Tests")
    assert "This result controls for sex." in report.under()
    assert "controls" not in report_of("cats", "Hwt ~ Sex * Bwt", CATS).text
    sequential = report_of("cats", {"formula": "Hwt ~ Sex + Bwt", "anova": 1}, CATS)
    assert "Each test controls only for the terms before it" in sequential.under("Model Fit and Term Tests")


def test_a_conditional_coefficient_and_an_interaction_are_read_out():
    assert (
        "The coefficient of wool, b = −16.33, is the difference in the mean number of breaks (wool B minus wool A), "
        "at low tension. The largest coefficient of tension, b = −20.56, is the difference in the mean number of "
        "breaks (medium tension minus low tension), for wool A. The largest coefficient of wool × tension, b = 21.11, "
        "is the change from low tension to medium tension in the difference in the mean number of breaks (wool B "
        "minus wool A)."
    ) in report_of("warpbreaks", "breaks ~ wool * tension", LOOMS).text


def test_the_same_coefficients_are_given_once():
    report = report_of(
        "insect_sprays", {name: {"formula": "count ~ spray", "adjust": name} for name in ("holm", "fdr")}
    )
    assert "fdr.table.pairs" in report.keys and "fdr.table.coefficients" not in report.keys
    assert "It has the same fit and coding as Model 1, and so the same term tests, coefficients, and" in report.text
