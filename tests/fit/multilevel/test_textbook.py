"""Fits against closed forms, dense formulas and plain numerical integration."""

from itertools import product

import numpy as np
import pytest
from pytest import approx
from scipy.optimize import minimize
from scipy.special import expit, logsumexp

from catreport.fit.multilevel.generalized import fit_generalized
from catreport.fit.multilevel.groupings import Grouping
from catreport.fit.multilevel.linear import fit_linear

pytestmark = pytest.mark.quick


def intercepts(levels):
    return Grouping(levels, np.ones((len(levels), 1)), (1,))


def dense_fit(x, y, v):
    """The restricted log-likelihood, the coefficients and their covariance."""
    weighted = np.linalg.solve(v, x)
    covariance = np.linalg.inv(x.T @ weighted)
    coefficients = covariance @ weighted.T @ y
    residuals = y - x @ coefficients
    deviance = np.linalg.slogdet(v)[1] - np.linalg.slogdet(covariance)[1] + residuals @ np.linalg.solve(v, residuals)
    return -(deviance + (len(y) - x.shape[1]) * np.log(2 * np.pi)) / 2, coefficients, covariance


def variance_of(grouping, covariance):
    return (grouping.levels == grouping.levels[:, None]) * (grouping.columns @ covariance @ grouping.columns.T)


@pytest.mark.parametrize("method", ["satterthwaite", "kenward_roger"])
@pytest.mark.parametrize(("people", "sd"), [(5, 3), (30, 3), (3_000, 1), (30, 1e4)])
def test_a_balanced_split_plot_has_the_tests_of_its_anova(method, people, sd):
    random = np.random.default_rng(1)
    person, occasion = np.divmod(np.arange(people * 3), 3)
    arm = np.arange(people) % 3
    table = random.normal(size=(people, 3)) + random.normal(0, sd, (people, 1))
    x = np.column_stack([np.eye(3)[arm[person]], np.eye(3)[occasion, 1:]])
    tests = getattr(fit_linear(x, table.ravel(), [intercepts(person)], reml=True), method)

    means, occasions = table.mean(axis=1), table.mean(axis=0) - table.mean()
    arms = (np.bincount(arm, means) / np.bincount(arm))[arm]
    between = np.sum((arms - means.mean()) ** 2) / 2 / (np.sum((means - arms) ** 2) / (people - 3))
    within = people * np.sum(occasions**2) / 2 / (np.sum((table - means[:, None] - occasions) ** 2) / (2 * people - 2))
    assert tests.test(np.eye(5)[1:3] - np.eye(5)[0]) == approx((between, people - 3), rel=1e-5)
    assert tests.test(np.eye(5)[3:]) == approx((within, 2 * people - 2), rel=1e-5)
    assert np.isnan(tests.df(np.zeros((1, 5)))).all()


def test_a_variance_that_would_be_negative_is_exactly_zero_and_leaves_least_squares():
    table = np.random.default_rng(2).normal(size=(12, 4))
    y = (table - 0.9 * table.mean(axis=1, keepdims=True)).ravel()
    fit = fit_linear(np.ones((48, 1)), y, [intercepts(np.arange(48) // 4)], reml=True)
    assert (fit.ranks, fit.covariances[0].item(), fit.modes[0].any()) == ([(0,)], 0, False)
    assert (fit.sigma, fit.satterthwaite.df(np.eye(1)).item()) == approx((y.std(ddof=1), 47))


def test_a_nearly_nested_fit_has_the_dense_likelihood_modes_and_adjusted_covariance():
    random = np.random.default_rng(3)
    pupil, x = np.arange(450) // 3, np.column_stack([np.ones(450), random.normal(5, 2, 450)])
    school = np.where(random.random(450) < 0.05, random.integers(0, 50, 450), pupil // 3)
    y = random.normal(size=450) + random.normal(size=150)[pupil] + (x * random.normal(size=(50, 2))[school]).sum(axis=1)
    pupils, schools = intercepts(pupil), Grouping(school, x, (2,))
    fit = fit_linear(x, y, [pupils, schools], reml=True)

    v = fit.sigma**2 * np.eye(450) + variance_of(pupils, fit.covariances[0]) + variance_of(schools, fit.covariances[1])
    loglik, coefficients, covariance = dense_fit(x, y, v)
    inverse = np.linalg.inv(v)
    scores = inverse @ (y - x @ coefficients)
    assert (fit.loglik, *fit.coefficients) == approx((loglik, *coefficients), abs=1e-8)
    assert fit.modes[1] == approx(np.eye(50)[school].T @ (x * scores[:, None]) @ fit.covariances[1])
    assert fit.predictor == approx(y - fit.sigma**2 * scores)

    entries = [np.diag([1, 0]), np.diag([0, 1]), 1 - np.eye(2)]
    parts = [np.eye(450), variance_of(pupils, np.eye(1)), *(variance_of(schools, entry) for entry in entries)]
    projection = inverse - inverse @ x @ covariance @ x.T @ inverse
    products = np.array([projection @ part for part in parts])
    weights = 2 * np.linalg.inv(np.einsum("iab,jba->ij", products, products))
    sides = np.array([part @ inverse @ x @ covariance for part in parts])
    adjusted = covariance + 2 * np.einsum("ij,ian,jam->nm", weights, sides, projection @ sides)
    assert fit.kenward_roger.spread @ fit.kenward_roger.spread.T == approx(adjusted)


@pytest.mark.parametrize("seed", [111, 124])  # where the first start leads to the worse
def test_of_rival_minima_the_best_is_found(seed):
    random = np.random.default_rng(seed)
    x = np.column_stack([np.ones(16), random.normal(2, 1, 16)])
    levels = np.repeat(np.arange(4), [1, 2, 4, 9])
    y = random.normal(size=16) + (x * random.normal(0, [3, 1], (4, 2))[levels]).sum(axis=1)
    grouping = Grouping(levels, x, (1, 1))

    def deviance(sds):
        return -2 * dense_fit(x, y, sds[0] ** 2 * np.eye(16) + variance_of(grouping, np.diag(sds[1:] ** 2)))[0]

    minima = [minimize(deviance, start).fun for start in product([1], [0.1, 10], [0.1, 5])]
    assert max(minima) > min(minima) + 0.01
    assert -2 * fit_linear(x, y, [grouping], reml=True).loglik == approx(min(minima), abs=1e-6)


@pytest.mark.parametrize(("sd", "points", "tolerance"), [(1, 25, 1e-6), (10, 101, 0.05)])
def test_quadrature_has_enough_points_for_the_integral(sd, points, tolerance):
    random = np.random.default_rng(4)
    levels, x = np.arange(1_200) // 12, np.column_stack([np.ones(1_200), random.normal(size=1_200)])
    y = 1.0 * (random.random(1_200) < expit(x[:, 1] + random.normal(0, sd, 100)[levels]))
    fit = fit_generalized(x, y, np.ones(1_200), np.zeros(1_200), [intercepts(levels)], "logit")
    grid, step = np.linspace(-8, 8, 801, retstep=True)
    predictor = x @ fit.coefficients + grid[:, None] * np.sqrt(fit.covariances[0])
    groups = (y * predictor - np.logaddexp(0, predictor)).reshape(801, 100, 12).sum(axis=2)
    integrals = logsumexp(groups - grid[:, None] ** 2 / 2, axis=0) + np.log(step / np.sqrt(2 * np.pi))
    assert (fit.points, fit.loglik) == (points, approx(integrals.sum(), abs=tolerance))
