"""A made-up estimator, with no likelihood and no residuals and with df that differ by row, makes a whole report."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pytest
from analysing import column
from reporting import report_of
from scipy import stats

from catreport.fit.design import Design, design_of
from catreport.fit.estimator import Fit, JointTest
from catreport.inference import analysis

pytestmark = pytest.mark.quick

MEANS, SES, DFS = np.array([10.0, 14, 21]), np.array([1.0, 2, 0.5]), np.array([4.0, 9, 30])
DATA = pd.DataFrame({"arm": list("ABC") * 4, "y": np.arange(12.0)})
ERRORS = {"se": "classical", "test": "F", "statistic": "t", "cluster": None, "clusters": None, "correction": None}


@dataclass
class Reported:
    """Three groups' means as a paper might give them, each with its own error and df."""

    design: Design

    def __post_init__(self):
        inverse = np.linalg.inv(self.design.functions({"arm": np.eye(3)}))
        self.coefficients, self.spread = inverse @ MEANS, inverse * SES
        self.nominal_spread, self.null, self.lone_spread = self.spread, np.empty((3, 0)), np.empty((3, 0))

    def df(self, functions, spread):
        parts = spread**2
        return parts.sum(axis=1) ** 2 / (parts**2 @ (1 / DFS))

    def joint(self, hypothesis):
        return JointTest(len(hypothesis.tested), 7.25, 5.5)


@pytest.fixture(autouse=True)
def made_up(monkeypatch):
    def fit_model(plan):
        design = design_of(plan.sample, plan.terms, True)
        design = Design(**{**vars(design), "aliased": np.empty((3, 0)), "constant": np.eye(3, 1)})
        return Fit(plan, "identity", ERRORS, Reported(design))

    monkeypatch.setattr(analysis, "fit_model", fit_model)


def pair_df(one, other):
    return (SES[one] ** 2 + SES[other] ** 2) ** 2 / (SES[one] ** 4 / DFS[one] + SES[other] ** 4 / DFS[other])


PAIR_DF = np.array([pair_df(0, 1), pair_df(0, 2), pair_df(1, 2)])  # 12.33, 6.20 and 10.15
PAIR_T = np.array([4 / 5**0.5, 11 / 1.25**0.5, 7 / 4.25**0.5])


def test_results_and_adjustments_take_each_row_s_df():
    results = report_of(DATA, "y ~ arm").results["models"]["main"]
    np.testing.assert_allclose(column(results["means"], "ci_high"), MEANS + stats.t.isf(0.025, DFS) * SES)
    np.testing.assert_allclose(column(results["coefficients"], "df"), [DFS[0], *PAIR_DF[:2]])
    np.testing.assert_allclose(column(results["pairwise"], "df"), PAIR_DF)
    tukey = stats.studentized_range.sf(PAIR_T * 2**0.5, 3, PAIR_DF)
    np.testing.assert_allclose(column(results["pairwise"], "p"), tukey, rtol=1e-5)
    assert results["terms"][0]["p"] == pytest.approx(stats.f.sf(5.5, 2, 7.25))


def test_tables_give_each_row_its_df_and_no_note_speaks_for_all():
    report = report_of(DATA, "y ~ arm")
    for key, expected in {"coefficients": ["4", "12.33", "6.20"], "pairs.arm": ["12.33", "6.20", "10.15"]}.items():
        key = next(each for each in report.keys if each.startswith(f"main.table.{key.split('.')[0]}"))
        heads = ["".join(run.text for run in each.head) for each in report.table(key).columns]
        assert [row[heads.index("df")] for row in report.rows(key) if len(row) > 1] == expected
        assert "Each t has" not in report.notes(key)


def test_sentences_and_quotations_take_each_row_s_df(tmp_path):
    text = tmp_path / "discussion.md"
    text.write_text("First {{ main.pair(arm: B - A).test }} and then {{ main.pair(arm: B - C).test }}.")
    report = report_of(DATA, "y ~ arm", manuscript={"sections": ["results", str(text)]})
    assert "First t(12.33) = 1.79" in report.text
    assert "and then t(10.15) = −3.40" in report.text
    assert "F(2, 7.25) = 5.50" in report.text
    assert "t(6.20) = 9.84" in report.text
