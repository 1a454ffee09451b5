"""What reports say of repeated-measures ANOVAs and wide files. Numbers are R's, from tests/inference/mixed.json."""

import numpy as np
import pandas as pd
import pytest
from analysing import DATA
from repeating import DIETERS, PEOPLE, trials
from reporting import report_of, says

from catreport.document.blocks import Table
from catreport.errors import InputError
from catreport.wording.text import legible

ANOVA = {"formula": "loss ~ group * month", "within": ["month"]}
BASELINE = {"wl1": {"type": "numeric"}}


def test_a_repeated_measures_anova():
    report = report_of("weight_loss", ANOVA, dataset=DIETERS)
    says(
        report,
        "repeated-measures ANOVA, with month varying within dieters and group between them",
        "Greenhouse and Geisser’s ε",
        "F(3.37, 52.22) = 7.08, p < .001, ε = .84, η²p = .31",
        "102 observations of 34 dieters",
    )
    assert report.rows("main.table.tests") == [
        ["Group", "2, 31", "", "", "3.983", "4.88", ".014", ".24", ".18"],
        ["Month", "2, 62", ".84", "1.68, 52.22", "0.791", "113.71", "< .001", ".79", ".51"],
        ["Group × month", "4, 62", ".84", "3.37, 52.22", "0.791", "7.08", "< .001", ".31", ".11"],
    ]
    alone = report_of("weight_loss", ANOVA | {"formula": "loss ~ month"}, dataset=DIETERS)
    assert alone.rows("main.table.tests")[0][1] == "2, 66"
    assert "the paired differences" in alone.notes("main.table.pairs")


def test_two_occasions_are_called_the_paired_t_test():
    two = {"subset": {"month": [1, 3]}}
    report = report_of("weight_loss", ANOVA | two | {"formula": "loss ~ month"}, dataset=DIETERS)
    says(
        report,
        "this is the paired t test",
        "t(33) = −12.18",
        "= −2.09",
        "the mean of the paired differences divided by their SD",
    )
    assert "Greenhouse" not in report.text
    says(report_of("weight_loss", ANOVA | two, dataset=DIETERS), "tests of paired differences")


def test_an_anova_counts_who_was_lost_and_what_was_averaged():
    frame = trials(7, kept=1).query("not (g == 'g0' and b == 'b1')").assign(d=lambda each: each.a == "a0")
    model = {"formula": "sqrt(count) ~ b * d", "within": ["b", "d"]}
    says(
        report_of(frame, model, {"count": {"range": [0, 1000]}}, dataset=PEOPLE),
        "started from 18 people. The ANOVA left out one of the 18 people for lack of a value in some cell, so that "
        "missing values removed 2.9% of the observations in all. Repeated observations in a cell were averaged "
        "on the analyzed scale, which gave 68 cell means of 17 people.",
        "Overall, the cell means of count, converted back from the analyzed scale, averaged",
        "with two levels to each factor none needed a correction",
    )
    notes = [
        legible(each)
        for table in report_of(frame, model, {"count": {"range": [0, 1000]}}, dataset=PEOPLE).of(Table)
        for each in table.notes
    ]
    assert any(
        "n counts cell means. Observed means and SDs are of the cell means, each taken" in each for each in notes
    )
    single = trials(7, kept=1, repeats=1).query("b == 'b0'")
    single = single.assign(y=single.y.mask(single.g.isin(["g0", "g1", "g2"]) & (single.a == "a0")))
    report = report_of(single, {"formula": "y ~ a", "within": ["a"]}, dataset={"id": "g"})
    says(report, "left out three of the 18 IDs", "This left 45 observations of 15")
    assert "Missing values removed 16.7%" in report.under()


def test_a_wide_file_with_a_repeated_id_or_a_baseline_used_twice_is_refused():
    frame = pd.read_csv(DATA / "weight_loss.csv").assign(who=lambda each: np.arange(len(each)) % 30)
    with pytest.raises(InputError, match=r"Rows 2 and 32 have the same 'who'.*`\(1 \| GROUP:who\)`"):
        report_of(frame, "loss ~ month + (1 | who)", dataset=DIETERS | {"id": "who"})
    with pytest.raises(InputError, match="'wl1' is also 'loss' on one occasion"):
        report_of(frame, "loss ~ month + wl1", BASELINE, dataset=DIETERS)
    later = report_of(frame, {"formula": "loss ~ month + wl1", "subset": {"month": [2, 3]}}, BASELINE, dataset=DIETERS)
    says(later, "68 observations of 34 dieters")
    crossover = frame.head(34).assign(who=np.arange(34) // 2, period=["early", "late"] * 17)
    model = {"formula": "loss ~ period * month", "within": ["period", "month"]}
    says(report_of(crossover, model, dataset=DIETERS | {"id": "who"}), "102 observations of 17 dieters")
