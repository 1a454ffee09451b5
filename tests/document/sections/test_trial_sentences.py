"""The numbers are those of tests/inference/test_risks.py, which has them from R."""

import pandas as pd
from analysing import DATA
from reporting import report_of, says

from catreport.document.blocks import Figure
from catreport.wording.text import legible

BIRTHS = pd.read_csv(DATA / "birth_weight.csv")
VARIABLES = {
    "low": {"label": "low birth weight", "levels": {0: "no", 1: "yes"}},
    "smoke": {"levels": {0: "nonsmokers", 1: "smokers"}},
    "race": {"levels": {1: "White", 2: "Black", 3: "other"}},
}


def trial(formula="low ~ smoke + race + lwt", data=BIRTHS, model=None, **settings):
    model = {"formula": formula, "family": "binomial", "risks": True, "focus": ["smoke"], **(model or {})}
    return report_of(data, model, VARIABLES, **settings)


def test_counts_and_adjusted_risks_stand_beside_the_odds_ratio():
    report = trial()
    says(
        report,
        "The observed risk of low birth weight was 30/74 (40.5%) for smokers and 29/115 (25.2%) for nonsmokers",
        "Adjusted for race and lwt, the risk of low birth weight was higher for smokers (44.5%) than for nonsmokers "
        "(23.3%), risk difference = 21.2 percentage points, 95% CI [7.0, 35.4]; risk ratio = 1.91, "
        "95% CI [1.24, 2.92]; OR = 2.89, 95% CI [1.38, 6.06], z = 2.80, p = .005",
        "averaged over the sample (marginal standardization; Muller & MacLehose, 2014)",
    )
    assert report.rows("main.table.risks.smoke") == [
        ["nonsmokers", "29/115 (25.2%)", "23.3%", "", "", "", ""],
        ["smokers", "30/74 (40.5%)", "44.5%", "21.2 [7.0, 35.4]", "1.91 [1.24, 2.92]", "2.89 [1.38, 6.06]", ".005"],
    ]
    assert "main.table.means" not in report.keys


def test_another_reference_turns_every_measure_round():
    report = trial(references={"smoke": "smokers"})
    says(
        report,
        "risk difference = −21.2 percentage points, 95% CI [−35.4, −7.0]; risk ratio = 0.52, 95% CI [0.34, 0.80]",
    )
    assert [row[0] for row in report.rows("main.table.risks.smoke")] == ["smokers", "nonsmokers"]


def test_without_other_predictors_nothing_is_called_adjusted():
    report = trial("low ~ smoke")
    says(report, "for nonsmokers, risk difference = 15.3 percentage points", "had delta-method intervals")
    assert "djusted" not in report.under() and len(report.table("main.table.risks.smoke").columns) == 6


def test_no_note_holds_the_risks_at_the_means_of_other_predictors():
    report = trial(report={"detail": "full"})
    [figure] = (each for each in report.of(Figure) if each.key == "main.means.smoke")
    assert "averaged over the sample’s values of the other predictors" in report.notes("main.table.means")
    assert "averaged over the sample’s values of the other predictors" in legible(figure.notes[0])
    assert "at their means" not in report.under("Analysis")


def test_subgroups_have_a_block_each():
    report = trial("low ~ smoke * race + lwt", report={"tables": ["risks"]})
    assert "main.table.risks.race" not in report.keys
    assert "For the interaction, χ²(2) = 2.40, p = .301." in report.notes("main.table.risks.smoke:race")
    says(report, "OR (averaged equally over race) = 2.76", "or over a subgroup’s own members")
    rows = report.rows("main.table.risks.smoke:race")
    assert rows[0] == ["For the White group"] and rows[2][:2] == ["smokers", "19/52 (36.5%)"]
    assert rows[2][3].startswith("25.0 [9.2, 40.8]")
    assert "each subgroup’s values of lwt" in report.notes("main.table.risks.smoke:race")
    assert "Odds ratios are averaged equally over race" in report.notes("main.table.risks.smoke")


def test_three_arms_are_counted_once_and_have_simultaneous_intervals():
    report = trial(model={"focus": ["race"], "adjust": "bonferroni"})
    assert report.under("Results").count("23/96 (24.0%)") == 1
    says(report, "risk difference = 25.6 percentage points, simultaneous 95% CI [0.6, 50.5]")


def test_weighted_risks_come_without_counts_that_would_not_give_them():
    report = trial("low ~ smoke + age", dataset={"survey": {"weights": "lwt"}})
    share = BIRTHS.query("smoke == 1").eval("(low * lwt).sum() / lwt.sum()")
    says(report, f"The weighted risk of low birth weight was {share:.1%} for smokers", "over the weighted sample")


def test_an_arm_without_events_still_has_its_counts():
    report = trial(data=BIRTHS.assign(low=BIRTHS["low"] * BIRTHS["smoke"]))
    says(report, "The observed risk of low birth weight was 30/74 (40.5%) for smokers and 0/115 (0.0%) for nonsmokers.")


def test_intervals_that_disagree_say_so():
    # By Wald's intervals, 1/40 against 7/40 has a difference of [2.3, 27.7] points, and an odds ratio of [0.97, 70.7].
    frame = pd.DataFrame({"smoke": [0] * 40 + [1] * 40, "low": [1] + [0] * 39 + [1] * 7 + [0] * 33, "race": 1})
    says(
        trial("low ~ smoke", frame),
        "95% CI [2.3, 27.7]",
        "do not agree on significance, so this result is inconclusive.",
    )


def test_only_the_odds_are_called_higher_where_the_risk_ratio_s_interval_holds_one():
    # 7/10 against 2/10 has an odds ratio of [1.19, 72.99], and a risk ratio of [0.95, 12.90].
    frame = pd.DataFrame({"smoke": [0] * 10 + [1] * 10, "low": [1] * 2 + [0] * 8 + [1] * 7 + [0] * 3, "race": 1})
    says(trial("low ~ smoke", frame), "The odds of low birth weight were higher for smokers", "95% CI [0.95, 12.90]")


def test_a_subgroup_s_risks_are_not_said_to_be_averaged_over_the_sample():
    report = trial(
        "low ~ smoke * race + lwt + age + ht + v + u + w",
        BIRTHS.eval("v = age % 5 / 3\nu = age % 7 / 3\nw = lwt % 11 / 3"),
        report={"detail": "full"},
    )
    [figure] = (each for each in report.of(Figure) if each.key == "main.means.smoke:race")
    assert "over each subgroup’s own values" in legible(figure.notes[0])
    assert "A subgroup’s are averaged over its own members." in report.notes("main.table.means")
    assert "the sample’s values of the other predictors" in report.notes("main.table.risks.smoke")


def test_a_risk_that_includes_imputed_events_is_not_called_observed():
    gapped = BIRTHS.assign(low=BIRTHS["low"].mask(BIRTHS.index % 9 == 0))
    report = trial("low ~ smoke + lwt", gapped, {"impute": {"copies": 2}})
    assert "The sample risk of low birth weight was" in report.text and "/74" not in report.text
