"""What cannot be estimated gives an exception, and never a number."""

import numpy as np
import pytest

from catreport.fit.multilevel import capacity
from catreport.fit.multilevel.generalized import fit_generalized
from catreport.fit.multilevel.groupings import Grouping, NotConverged, TooLarge, Unidentified
from catreport.fit.multilevel.linear import fit_linear

pytestmark = pytest.mark.quick

PERSON, ITEM = np.divmod(np.arange(300), 10)
X = np.column_stack([np.ones(300), ITEM])
ONES, ZEROS = np.ones(300), np.zeros(300)
NOISE, LEVEL, SLOPE = np.random.default_rng(0).normal(size=(3, 300))


def intercepts(levels):
    return Grouping(levels, np.ones((len(levels), 1)), (1,))


@pytest.mark.parametrize("reml", [True, False])
@pytest.mark.parametrize(
    ("y", "groupings"),
    [
        (ZEROS, [intercepts(PERSON)]),
        (3.0 + ITEM, [intercepts(PERSON)]),
        (LEVEL[PERSON], [intercepts(PERSON)]),
        (LEVEL[PERSON] + SLOPE[ITEM], [intercepts(PERSON), intercepts(ITEM)]),
        (LEVEL[PERSON] + SLOPE[PERSON] * ITEM, [Grouping(PERSON, X, (2,))]),
        (1e6 * LEVEL[PERSON] + NOISE, [intercepts(PERSON)]),
    ],
)
def test_a_perfect_fit(y, groupings, reml):
    with pytest.raises(NotConverged, match="residual variance is zero"):
        fit_linear(X, y, groupings, reml)


def test_a_residual_variance_whose_best_value_is_zero():
    """Where two rows of a person have almost the same x, they have exactly the same y."""
    pair, x = np.arange(300) // 2, np.column_stack([ONES, NOISE])
    y = LEVEL[pair] + SLOPE[pair] * NOISE * (np.abs(np.diff(NOISE)[::2]) > 0.5)[pair]
    with pytest.raises(NotConverged, match="residual variance is zero"):
        fit_linear(x, y, [Grouping(pair, x, (2,))], reml=True)


@pytest.mark.parametrize("reml", [True, False])
@pytest.mark.parametrize(
    ("x", "groupings", "involved"),
    [
        (X, [intercepts(PERSON), intercepts(ITEM), intercepts(29 - PERSON)], (0, 2)),
        (np.eye(10)[ITEM], [intercepts(PERSON), intercepts(ITEM)], (1,)),
        (X, [intercepts(np.arange(300))], (0,)),
        (X, [intercepts(ITEM), Grouping(np.arange(300) // 2, np.eye(2)[ITEM % 2], (2,))], (1,)),
        (X, [Grouping(PERSON, np.eye(2)[PERSON % 2], (2,))], (0,)),
        (np.eye(300), [intercepts(PERSON)], (0,)),
    ],
    ids=["one partition twice", "also fixed", "a row each", "a row per cell", "a slope between groups", "saturated"],
)
def test_an_unidentified_design(x, groupings, involved, reml):
    with pytest.raises(Unidentified) as raised:
        fit_linear(x, NOISE, groupings, reml)
    assert raised.value.groupings == involved


def test_an_effect_for_each_single_trial():
    with pytest.raises(Unidentified):
        fit_generalized(X, 1.0 * (NOISE > 0), ONES, ZEROS, [intercepts(np.arange(300))], "logit")


@pytest.mark.parametrize("laplace", [True, False])
@pytest.mark.parametrize(
    ("events", "groupings"),
    [
        (LEVEL[PERSON] > 0, [intercepts(PERSON)]),
        (LEVEL[np.arange(300) // 2] > 0, [intercepts(np.arange(300) // 2)]),
        (LEVEL[PERSON] > 0, [intercepts(PERSON), intercepts(ITEM)]),
        (4.5 + 3 * LEVEL[PERSON] < ITEM, [intercepts(PERSON)]),
        (SLOPE[PERSON] * (ITEM - 4.5) > 0, [Grouping(PERSON, X, (2,))]),
    ],
)
def test_an_infinite_sd(events, groupings, laplace):
    with pytest.raises(NotConverged, match="SD is infinite"):
        fit_generalized(X, 1.0 * events, ONES, ZEROS, groupings, "logit", laplace)


def test_too_many_variances():
    with pytest.raises(TooLarge, match="210 random variances and correlations, and the limit is 200"):
        fit_linear(X, NOISE, [Grouping(PERSON, np.eye(20)[np.arange(300) % 20], (20,))], reml=True)


def test_too_many_crossed_effects(monkeypatch):
    monkeypatch.setattr(capacity, "CROSSED_EFFECTS", 5)
    with pytest.raises(TooLarge, match=r"crossed with each other.*the limit is 5"):
        fit_linear(X, NOISE, [intercepts(PERSON), intercepts(ITEM)], reml=True)


def test_nested_effects_do_not_count_towards_that_limit():
    rows = np.arange(8 * (capacity.CROSSED_EFFECTS + 1))
    y = np.random.default_rng(0).normal(size=len(rows))
    assert fit_linear(np.ones((len(y), 1)), y, [intercepts(rows // 8), intercepts(rows // 2)], reml=True).sigma > 0


def test_kenward_and_roger_need_reml():
    with pytest.raises(ValueError, match="REML"):
        _ = fit_linear(X, NOISE, [intercepts(PERSON)], reml=False).kenward_roger
