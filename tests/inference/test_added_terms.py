"""A second analysis with an omitted term gives the tests of a refit that has it."""

import re

import numpy as np
import pandas as pd
import pytest
from analysing import check_of, results_of
from reporting import report_of
from statsmodels.formula.api import glm, ols
from statsmodels.genmod.families import Poisson


def bent(rows=300):
    """The arms lie on different stretches of one parabola, so that their lines differ."""
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"arm": np.repeat(["A", "B"], rows // 2)})
    frame["x"] = random.normal(size=rows) + 1.5 * (frame.arm == "B")
    return frame.assign(y=frame.x**2 + random.normal(size=rows))


def changed_p(results, term):
    [again] = [each for each in results["sensitivity"] if each["method"] == "with_term"]
    changes = (each for each in again["changes"] if each["table"] == "terms")
    return next(each["p"] for each in changes if results["terms"][each["index"]]["term"] == term)


@pytest.mark.parametrize("anova", [1, 2, 3])
def test_an_interaction_that_a_curve_made_is_lost_with_the_square(anova):
    refit = ols("y ~ arm * x + I(x**2)", bent()).fit()
    results = results_of(bent(), "y ~ arm * x", anova=anova)
    assert changed_p(results, "arm:x") == pytest.approx(refit.pvalues["arm[T.B]:x"])


def test_counts_are_tested_again_by_likelihood_ratio():
    frame = bent().assign(y=lambda frame: np.random.default_rng(1).poisson(np.exp(1 + frame.x**2 / 5)))
    fits = (glm(f"y ~ arm {sign} x + I(x**2)", frame, family=Poisson()).fit() for sign in "+*")
    results = results_of(frame, "y ~ arm * x", family="poisson")
    [again] = [each for each in results["sensitivity"] if each["method"] == "with_term"]
    [test] = [each for each in again["changes"] if (each["table"], each["index"]) == ("terms", 2)]
    assert test["statistic"] == pytest.approx(next(fits).deviance - next(fits).deviance, rel=1e-6)


def test_an_added_interaction_gives_each_effect_at_the_others_mean():
    random = np.random.default_rng(2)
    frame = pd.DataFrame({"arm": np.repeat(["A", "B"], [60, 140]), "x": random.normal(size=200)})
    frame["y"] = (frame.arm == "B") * 0.5 + 6 * frame.x * np.where(frame.arm == "B", 1, -1) + random.normal(size=200)
    refit = ols("y ~ arm * center(x)", frame).fit()
    results = results_of(frame, "y ~ arm + x", se="HC3")
    assert check_of(results, "missing_interaction")["failed"]
    assert changed_p(results, "arm") == pytest.approx(refit.get_robustcov_results("HC3").pvalues[1])


def test_frequencies_give_what_their_rows_would():
    frame = bent(120).assign(times=np.tile([1, 2, 3], 40))
    weighted = results_of(frame, "y ~ arm * x", dataset={"frequency": "times"})
    spelt_out = results_of(frame.loc[frame.index.repeat(frame.times)], "y ~ arm * x")
    assert changed_p(weighted, "arm:x") == pytest.approx(changed_p(spelt_out, "arm:x"))


def test_the_finding_says_so_in_its_own_sentence():
    report = report_of(bent(), {"formula": "y ~ arm * x", "focus": ["arm"]})
    assert "; however, the test was not significant with a curve in x added, p = ." in report.under()
    assert "Tests were repeated after adding omitted curves or interactions" in report.text


def test_an_interaction_that_an_empty_cell_leaves_without_an_estimate_is_not_added():
    cells = [(a, b) for a in "ABC" for b in "PQR" if (a, b) != ("C", "R")] * 12
    frame = pd.DataFrame(cells, columns=["a", "b"])
    frame["y"] = 4 * ((frame.a == "A") & (frame.b == "P")) + np.sin(frame.index)
    report = report_of(frame, "y ~ a + b")
    assert "An omitted a × b interaction" in report.text and "interaction added" not in report.text


def test_an_interaction_with_a_logarithm_is_taken_at_the_numbers_own_mean():
    random = np.random.default_rng(3)
    frame = pd.DataFrame({"arm": ["A", "B"] * 100, "x": random.lognormal(size=200)})
    frame["y"] = (frame.arm == "B") * 3 * np.log(frame.x) + random.normal(size=200)
    refit = ols("y ~ arm * np.log(x / x.mean())", frame).fit()
    assert changed_p(results_of(frame, "y ~ arm + log(x)"), "arm") == pytest.approx(refit.pvalues["arm[T.B]"])


def test_two_added_terms_are_counted_apart():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"arm": [*"ABCDEF"] * 60, "x": random.normal(size=360)})
    frame["y"] = np.tile(range(6), 60) * (0.8 + 1.5 * frame.x) + 2 * frame.x**2 + random.normal(size=360) / 3
    text = report_of(frame, {"formula": "y ~ arm + x", "focus": ["arm"]}).under("Results")
    [changed] = re.findall(r"some of these verdicts changed[^.]*", text)
    assert "with the arm × x interaction added" in changed and "with a curve in x added" in changed
