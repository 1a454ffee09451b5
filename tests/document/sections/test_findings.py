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
FULL = {"detail": "full"}


@pytest.fixture(scope="module")
def sprays():
    return report_of("insect_sprays", "count ~ spray")


@pytest.fixture(scope="module")
def looms():
    return report_of("warpbreaks", "breaks ~ wool * tension", LOOMS, report=FULL)


def test_a_factorial_leads_with_its_interaction(looms):
    report = report_of("warpbreaks", "breaks ~ wool * tension", LOOMS)
    lead = (
        "The difference in the mean number of breaks between wools A and B depended on tension, "
        "F(2, 48) = 4.19, p = .021, η²p = .15"
    )
    for text in (report.under(), report.under("Results"), looms.under("Model Fit and Term Tests")):
        assert text.startswith(lead)
    assert (
        "At low tension, the mean number of breaks was lower for wool B (28.22) than for wool A (44.56), "
        "difference = −16.33, 95% CI [−26.70, −5.96], t(48) = −3.17, p = .003"
    ) in report.text
    assert "At medium and high tension, the mean number of breaks did not differ significantly" in report.text
    averaged = (
        "Averaged equally over tension, the mean number of breaks did not differ significantly by wool, "
        "F(1, 48) = 3.77, p = .058"
    )
    assert averaged in looms.text and averaged not in report.text
    assert "holds only where its label says" in report.notes("main.table.coefficients")


def test_pairs_are_summarised(sprays):
    assert "significantly higher for sprays A, B, and F than for sprays C, D, and E; the other six" in sprays.text
    assert "the other six Tukey-adjusted comparisons were not significant" in sprays.text
    assert "from 2.08 for spray C to 16.67 for spray F, and was 14.50 for spray A, the reference" in sprays.under()
    assert (
        "lower for spray C (2.08) than for spray A (14.50), difference = −12.42, adjusted 95% CI [−17.12, −7.72], "
        "t(66) = −7.76, adjusted p < .001"
    ) in sprays.text
    [widest] = [row for row in sprays.rows("main.table.pairs") if row[0] == "F − C"]
    assert {"14.58", "[9.88, 19.28]", "9.11", "< .001"} <= set(widest)


def test_a_changed_conclusion_is_flagged_in_the_summary_the_text_and_the_table(looms):
    assert "The residual variances were unequal" in looms.under()
    [sentence] = [each for each in looms.under("Pairwise Comparisons").split(". ") if "adjusted p = .023" in each]
    assert sentence.endswith("not significant with Welch’s standard errors, adjusted p = .055")  # R's ptukey
    assert "medium − low" in [row[0] for row in looms.rows("main.table.pairs") if ".023^a" in row]
    assert ["−10.00", ".023", "−10.00", ".055"] in [row[1:] for row in looms.rows("main.table.changes")]


def test_unequal_variances_in_counts_point_to_a_count_model(sprays):
    assert "The residual variances differed, Breusch–Pagan χ²(5) = 20.70, p < .001" in sprays.under("Checks")
    assert "If the outcome is a count, a count model" in report_of("insect_sprays", "count ~ spray", report=FULL).text


def test_robust_errors_leave_nothing_to_worry_about():
    report = report_of("insect_sprays", {"formula": "count ~ spray", "se": "HC3"})
    assert "unequal" not in report.under()
    assert "the robust standard errors allow for this." in report.under("Checks")
    assert "heteroscedasticity-consistent (HC3)" in report.notes("main.table.pairs")


def test_two_groups_are_the_pooled_t_test():
    assert (
        "Mean len did not differ significantly between supp VC (16.96) and supp OJ (20.66), difference = −3.70, "
        "95% CI [−7.57, 0.17], t(58) = −1.92, p = .060"
    ) in report_of("tooth_growth", "len ~ supp").text


def test_slopes_by_group_and_their_lines():
    report = report_of("cats", "Hwt ~ Bwt * Sex", CATS, report=FULL)
    assert "The slope of mean heart weight on body weight depended on sex, F(1, 140) = 4.01" in report.text
    assert (
        "For the female group, mean heart weight increased with body weight, b = 2.64 g per kg, 95% CI [1.10, 4.17], "
        "t(140) = 3.40, p < .001"
    ) in report.text
    assert (
        "For the male group, mean heart weight increased with body weight, b = 4.31 g per kg, 95% CI [3.69, 4.94]"
    ) in report.text
    assert report.rows("main.table.coefficients")[0][0].endswith("‡")
    assert "‡ An extrapolation to a value outside the data." in report.notes("main.table.coefficients")
    assert "predicted heart weight = 2.981 + 2.636 × body weight − 4.165 × sex₁ + 1.676 × body weight × sex₁" in (
        report.paragraphs
    )
    assert report.rows("main.table.lines") == [["female", "2.98", "2.64"], ["male", "−1.18", "4.31"]]
    assert len(report.rows("main.table.probes.Bwt:Sex")) == 3


@pytest.mark.parametrize(
    ("event", "odds", "ratio"),
    [
        ("1", "low birth weight were higher for smoking = yes (probability 40.5%)", "OR = 2.02, 95% CI [1.08, 3.78]"),
        (
            "0",
            "low birth weight = 0 were lower for smoking = yes (probability 59.5%)",
            "OR = 0.49, 95% CI [0.26, 0.93]",
        ),
    ],
)
def test_an_odds_ratio_reads_in_the_direction_of_its_event(event, odds, ratio):
    model = {"formula": "low ~ smoke", "family": "binomial", "event": event}
    report = report_of("birth_weight", model, BIRTHS, report=FULL)
    assert report.under().startswith(f"The odds of {odds} than for smoking = no") and ratio in report.under()
    assert f"low birth weight = {event}" in report.under("Method")
    assert "χ²(1) = 4.87, p = .027" in report.text


def test_sum_coding_reports_the_level_left_out():
    report = report_of("insect_sprays", {"formula": "count ~ spray", "coding": {"spray": "sum"}})
    assert "† The coding leaves this level out; its deviation follows" in report.notes("main.table.coefficients")
    assert report.rows("main.table.coefficients")[-1][:2] == ["Spray: F − grand mean^†", "7.17"]


def test_cell_means_are_no_findings():
    report = report_of("insect_sprays", "count ~ 0 + spray", report=FULL)
    assert "tested against zero, and not against other levels" in report.notes("main.table.coefficients")
    assert "significant" not in report.under("Coefficients") and "p <" not in report.under("Coefficients")
    assert "differed by spray, F(5, 66) = 34.70" in report.under()


def test_a_planned_comparison_is_judged_by_its_own_p():
    coding = {"spray": {"scheme": "custom", "hypotheses": {"new": {"D": 1, "C": -1}}}}
    report = report_of("insect_sprays", {"formula": "count ~ spray", "coding": coding}, alpha=0.1)
    assert report.under("Results").startswith(
        "In the planned comparison “new,” mean count was higher for spray D (4.92) than for spray C (2.08), "
        "difference = 2.83, 90% CI"
    )
    assert "t(66) = 1.77, p = .081" in report.text and "Tukey" not in report.text
    assert len(report.rows("main.table.coefficients")) == 2


def test_holm_says_that_its_intervals_are_bonferronis():
    model = {"formula": "count ~ spray", "adjust": "holm"}
    model["contrasts"] = {"first": {"spray": {"A": "1/2", "B": "1/2", "C": -1}}, "last": {"spray": {"F": 1, "E": -1}}}
    report = report_of("insect_sprays", model, report=FULL)
    for table in ("pairs", "contrasts"):
        assert "adjusted by Holm’s method, and the intervals by Bonferroni’s" in report.notes(f"main.table.{table}")
    assert (
        "In the planned comparison “first,” mean count was higher for the average of sprays A and B than for spray C, "
        "difference = 12.83, adjusted 95% CI"
    ) in report.text


def test_an_empty_cell_is_named_and_type_two_explained():
    report = report_of("cars", "mpg ~ cyl * gear", CARS)
    assert "There were no observations for cylinders = 8 with gears = 4" in report.under()
    assert "Type III tests are not defined for such data, so the term tests are of Type II." in report.text
    assert "did not depend significantly on gears, F(3, 24) = 0.71, p = .555" in report.text
    assert "As far as it could be tested, the differences" in report.text
    assert "Setting aside the interaction with gears, mean mpg differed by cylinders" in report.text
    assert "main.table.pairs.cyl:gear" not in report.keys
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
    text = report_of("cars", {"formula": "mpg ~ wt", "predict": [{"wt": 6}]}).under("Results")
    assert (
        "For wt = 6, mean mpg was predicted to be 5.22, 95% CI [1.86, 8.58], with a 95% prediction interval for a new "
        "observation of [−1.85, 12.29]; this extrapolates beyond the range of wt."
    ) in text


def test_too_many_pairs_are_tallied_by_level():
    levels = [f"S{index:02}" for index in range(17)]
    frame = pd.DataFrame({"site": np.repeat(levels, 2), "y": np.tile([-0.5, 0.5], 17)})
    frame.loc[frame.site == "S00", "y"] += 100
    report = report_of(frame, "y ~ site")
    assert limits.PAIRS_PER_TABLE < 136
    assert report.rows("main.table.pairs.site") == [["S00", "16", "0", "0"], *([s, "0", "1", "15"] for s in levels[1:])]
    assert "differed significantly in 16 of the 136 Tukey-adjusted comparisons between sites" in report.text


def test_nested_models_side_by_side():
    models = {"one": {"formula": "mpg ~ wt"}, "two": {"formula": "mpg ~ wt + hp"}}
    report = report_of("cars", models, comparisons={"steps": {"models": ["one", "two"]}})
    assert (
        "Adding hp (Model 2 vs. Model 1) explained a further 7% of the variance in mpg, ΔR² = .07, F(1, 29) = 12.38, "
        "p = .001."
    ) in report.text
    assert (
        "With adjustment for hp, the coefficient for “wt” moved from −5.34 to −3.88, 95% CI [−5.17, −2.58], "
        "which is 27% nearer to zero."
    ) in report.text
    last = ["−0.032", "0.009", "[−0.050, −0.013]", "−0.36", ".001"]
    assert report.rows("steps.table.comparison")[2] == ["Hp", "", "", "", "", *last]


def test_an_odds_ratios_shift_is_not_put_down_to_confounding():
    models = {
        name: {"formula": f"low ~ smoke{more}", "family": "binomial"} for name, more in {"a": "", "b": "+lwt"}.items()
    }
    text = report_of("birth_weight", models, BIRTHS, comparisons={"both": {"models": ["a", "b"]}}).text
    assert "the odds ratio between levels “yes” and “no” of smoking changed little, from 2.02 to" in text
    assert "nearer to zero" not in text
    # Only a move away from 1 can come from noncollapsibility, as that from 2.02 to 3.05 with race may.
    assert "even without confounding" not in text
    models["b"]["formula"] = "low ~ smoke + race"
    variables = BIRTHS | {"race": {"type": "categorical"}}
    text = report_of("birth_weight", models, variables, comparisons={"both": {"models": ["a", "b"]}}).text
    assert "moved from 2.02 to 3.05" in text and "even without confounding" in text


def test_the_flow_of_rows():
    frame = simulated(3, n=100).assign(visit=["first"] * 80 + ["second"] * 20)
    frame.loc[:11, "x"] = np.nan
    report = report_of(frame, {"formula": "y ~ c + x", "subset": {"visit": ["first"]}})
    assert report.under("Method").startswith(
        "The analysis started from 100 observations. Keeping only those with visit = first excluded 20. "
        "Of the rest, 12 (15.0%) were left out for a missing value in x, which left 68 observations."
    )
    assert "Missing values removed 15.0% of the observations." in report.under()


def test_an_adjusted_result_says_what_it_controls_for():
    report = report_of("cats", "Hwt ~ Sex + Bwt", CATS)
    for text in (report.under(), report.under("Results")):
        assert text.startswith("Adjusted for body weight, mean heart weight did not differ significantly")
    assert "Adjusted for sex, mean heart weight increased with body weight" in report.under("Results")
    assert "The adjusted mean heart weight increased with body weight" in report.under()
    assert "adjusted" not in report_of("cats", "Hwt ~ Sex * Bwt", CATS).under("Results").lower()
    sequential = report_of("cats", {"formula": "Hwt ~ Sex + Bwt", "anova": 1}, CATS)
    assert "each adjusted for the terms before it in the formula" in sequential.under("Method")


def test_a_conditional_coefficient_and_an_interaction_are_read_out(looms):
    coefficients = [row[:2] for row in looms.rows("main.table.coefficients")]
    assert ["Wool: B − A, at low tension", "−16.33"] in coefficients
    assert ["Tension: medium − low, for wool A", "−20.56"] in coefficients
    assert ["Wool (B − A) × tension (medium − low)", "21.11"] in coefficients
    meanings = " ".join(row[-1] for row in looms.rows("main.table.meanings"))
    assert "difference in the mean number of breaks (wool B minus wool A), at low tension" in meanings
    assert "(medium tension minus low tension), for wool A" in meanings
    assert (
        "change from low tension to medium tension in the difference in the mean number of breaks (wool B" in meanings
    )


def test_the_same_coefficients_are_given_once():
    report = report_of(
        "insect_sprays", {name: {"formula": "count ~ spray", "adjust": name} for name in ("holm", "fdr")}
    )
    assert "fdr.table.pairs" in report.keys and "fdr.table.coefficients" not in report.keys
    assert "Model 2 has the same fit as Model 1." in report.text
