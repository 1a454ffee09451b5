"""No basis, order, unit or origin changes a fit."""

import numpy as np
import pytest
from pytest import approx
from scipy.linalg import block_diag
from scipy.special import expit

from catreport.fit.multilevel.generalized import fit_generalized
from catreport.fit.multilevel.groupings import Grouping
from catreport.fit.multilevel.linear import fit_linear

pytestmark = pytest.mark.quick

ROWS = 300


def design(random):
    """Effects of low rank, so that many fits are singular."""
    x = np.column_stack([np.ones(ROWS), random.normal(size=(ROWS, 3))])
    groupings = [
        Grouping(random.permutation(ROWS) % 40, x[:, :3], (2, 1)),
        Grouping(random.permutation(ROWS) % 25, x[:, :2], (2,)),
    ]
    signal = 0.3 * x[:, 1]
    for each in groupings:
        signal += each.columns @ random.normal(0, 0.5, sum(each.blocks)) * random.normal(size=40)[each.levels]
    return x, signal, groupings


def basis_change(size, random):
    """Other units, and origins far away."""
    mixing = np.linalg.qr(random.normal(size=(size, size))).Q @ (np.eye(size) + np.eye(size, k=size - 1) * 2_000)
    return mixing * 10.0 ** random.integers(-4, 5, size)


def disguised(groupings, order, random):
    """In reverse, with their levels renumbered and their columns in other bases."""
    bases = [block_diag(*(basis_change(size, random) for size in each.blocks)) for each in groupings]
    others = [
        Grouping(each.levels.max() - each.levels[order], each.columns[order] @ basis, each.blocks)
        for each, basis in zip(groupings, bases, strict=True)
    ]
    return others[::-1], bases


def assert_same_effects(fit, other, bases, unit=1):
    assert other.ranks[::-1] == fit.ranks
    for index, basis in enumerate(bases):
        assert basis @ other.covariances[-1 - index] @ basis.T / unit**2 == approx(fit.covariances[index], abs=1e-5)
        assert other.modes[-1 - index][::-1] @ basis.T / unit == approx(fit.modes[index], abs=1e-5)


@pytest.mark.parametrize("seed", range(8))
def test_a_linear_fit(seed):
    random, reml = np.random.default_rng(seed), seed % 4 > 0
    x, signal, groupings = design(random)
    y, order, basis = signal + random.normal(size=ROWS), random.permutation(ROWS), basis_change(4, random)
    unit, (others, bases) = -(10.0 ** random.integers(-8, 9)), disguised(groupings, order, random)
    fit, other = fit_linear(x, y, groupings, reml), fit_linear(x[order] @ basis, (y[order] + 1e3) * unit, others, reml)

    shift = (ROWS - 4 * reml) * np.log(-unit) + reml * np.linalg.slogdet(basis).logabsdet
    assert other.loglik + shift == approx(fit.loglik, abs=1e-7)
    assert other.predictor / unit - 1e3 == approx(fit.predictor[order], abs=1e-6)
    assert_same_effects(fit, other, bases, unit)
    for name in ["satterthwaite", "kenward_roger"][: 1 + reml]:
        assert getattr(other, name).df(basis) == approx(getattr(fit, name).df(np.eye(4)), rel=1e-6)
        assert getattr(other, name).test(basis[1:]) == approx(getattr(fit, name).test(np.eye(4)[1:]), rel=1e-6)


@pytest.mark.parametrize("seed", range(4))
def test_a_generalized_fit(seed):
    random, link = np.random.default_rng(seed), ["logit", "log"][seed % 2]
    x, signal, groupings = design(random)
    trials, offset = random.integers(1, 6 if link == "logit" else 2, ROWS), random.normal(0, 0.2, ROWS)
    y = random.binomial(trials, expit(signal)) / trials if link == "logit" else random.poisson(np.exp(signal))
    order, basis = random.permutation(ROWS), basis_change(4, random)
    others, bases = disguised(groupings, order, random)
    fit = fit_generalized(x, y, trials, offset, groupings, link)
    other = fit_generalized(x[order] @ basis, y[order], trials[order], offset[order], others, link)

    assert other.loglik == approx(fit.loglik, abs=1e-7)
    assert other.predictor == approx(fit.predictor[order], abs=1e-6)
    assert (basis @ other.spread) @ (basis @ other.spread).T == approx(fit.spread @ fit.spread.T, abs=1e-7)
    assert other.loglik_within(np.linalg.inv(basis)[:, :1]) == approx(fit.loglik_within(np.eye(4)[:, :1]), abs=1e-7)
    assert_same_effects(fit, other, bases)


@pytest.mark.parametrize("laplace", [False, True])
def test_rows_that_their_offset_settles_change_nothing(laplace):
    random = np.random.default_rng(0)
    x, signal, (people, _) = design(random)
    y, kept = 1.0 * (random.random(ROWS) < expit(2 * signal)), people.levels < 35
    offset = np.where(kept, 0, 80 * y - 40)
    whole, part = (
        fit_generalized(x[rows], y[rows], x[rows, 0], offset[rows], [grouping], "logit", laplace)
        for rows in (slice(None), kept)
        for grouping in [Grouping(people.levels[rows], -2 * x[rows, :1], (1,))]
    )
    assert (whole.loglik, *whole.coefficients) == approx((part.loglik, *part.coefficients), abs=1e-6)
    none = fit_generalized(x[:, :0], y, x[:, 0], offset, [Grouping(people.levels, x[:, :1], (1,))], "logit", laplace)
    assert whole.loglik_within(np.empty((4, 0))) == approx(none.loglik, abs=1e-7)
