"""The values of tightly converged lmerTest and glmer, which reference.R wrote."""

import json
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

from catreport.fit.multilevel.generalized import fit_generalized
from catreport.fit.multilevel.groupings import Grouping
from catreport.fit.multilevel.linear import fit_linear

pytestmark = pytest.mark.quick

REFERENCE = json.loads(Path(__file__).with_name("reference.json").read_text())
ROWS = {name: np.array(values) for name, values in REFERENCE["rows"].items()}


def matrix(names):
    return np.column_stack([ROWS[name] for name in names]).astype(float)


def groupings_of(case):
    return [
        Grouping(ROWS[group], np.hstack([matrix(block) for block in blocks]), tuple(map(len, blocks)))
        for group, blocks in case["random"].items()
    ]


def assert_estimates(fit, case, in_deviance, in_errors, relative):
    errors = np.sqrt(np.diag(case["covariance"]))
    assert 2 * fit.loglik == approx(2 * case["loglik"], abs=in_deviance)
    assert fit.coefficients / errors == approx(case["coefficients"] / errors, abs=in_errors)
    assert (fit.spread @ fit.spread.T - case["covariance"]) / np.outer(errors, errors) == approx(0, abs=relative)
    assert fit.predictor[:10] == approx(case["predictor"], abs=relative)
    for ours, theirs in zip(fit.covariances + fit.modes, case["covariances"] + case["modes"], strict=True):
        assert ours == approx(np.array(theirs), abs=relative)
    assert (fit.ranks != [grouping.blocks for grouping in groupings_of(case)]) == case["singular"]


@pytest.mark.parametrize("name", REFERENCE["linear"])
def test_a_linear_fit(name):
    case = REFERENCE["linear"][name]
    fit = fit_linear(matrix(REFERENCE["fixed"]), ROWS["score"], groupings_of(case), case["reml"])
    assert_estimates(fit, case, 1e-6, 1e-5, 1e-4)
    assert case["singular"] == name.startswith("singular")
    assert fit.sigma == approx(case["sigma"], rel=1e-5)
    for key in case.keys() & {"satterthwaite", "kenward_roger"}:
        method = getattr(fit, key)
        assert np.linalg.norm(method.spread, axis=1) == approx(case[key]["se"], rel=1e-4)
        assert method.df(np.eye(5)) == approx(case[key]["df"], rel=1e-4)
        assert method.test(np.array(REFERENCE["test"])) == approx(case[key]["test"], rel=1e-4)


@pytest.mark.parametrize("name", REFERENCE["generalized"])
def test_a_generalized_fit(name):
    case = REFERENCE["generalized"][name]
    outcome, x = case["outcome"], matrix(REFERENCE["fixed"])
    trials, link = ROWS["trials" if outcome == "share" else "one"], "log" if outcome == "count" else "logit"
    fit = fit_generalized(x, ROWS[outcome], trials, ROWS["shift"], groupings_of(case), link, "laplace" in name)
    assert fit.points == case["points"]
    assert_estimates(fit, case, 1e-5, 1e-3, 1e-3)
    assert 2 * fit.loglik_within(np.eye(5)[:, :2] @ [[1, 2], [3, -1]]) == approx(2 * case["first_two"], abs=1e-5)
