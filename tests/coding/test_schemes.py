"""One contract for every scheme, and each scheme's own definition."""

import numpy as np
import pytest
from analysing import ORDERED, SCHEMES, column, plan_of, results_of, simulated

from catreport.coding.contrasts import code_factor, weights_of
from catreport.coding.scheme import Hypotheses, Levels
from catreport.errors import InputError

NAMES = sorted({offer.scheme.name for offer in SCHEMES.offers.values()})
MEANS = np.array([10, 12, 17, 25])
BY_HAND = {
    "treatment": [10, 2, 7, 15],
    "simple": [16, 2, 7, 15],
    "centered": [18.5, 2, 7, 15],
    "sum": [16, -6, -4, 1],
    "weighted_sum": [18.5, -8.5, -6.5, -1.5],
    "helmert": [16, 2, 6, 12],
    "helmert_r": [16, 1, 2, 3],
    "helmert_forward": [16, -8, -9, -8],
    "successive": [16, 2, 5, 8],
    "staircase": [10, 2, 5, 8],
    "polynomial": [16, 50 / np.sqrt(20), 3, 0],
}


def options_for(name, levels):
    return {"hypotheses": {"first two": {levels[0]: "-1", levels[1]: "1"}}} if name == "custom" else {}


def coded(name, reference=None, **options):
    return code_factor(SCHEMES.find(name), Levels(tuple("abcd"), (1, 2, 3, 4), reference, options))


@pytest.mark.parametrize("name", BY_HAND)
def test_a_scheme_estimates_what_its_definition_says(name):
    assert coded(name).weights @ MEANS == pytest.approx(BY_HAND[name])


@pytest.mark.parametrize(
    ("name", "expected"), [("dummy", [12, -2, 5, 13]), ("effect", [16, -6, 1, 9]), ("helmert", BY_HAND["helmert"])]
)
def test_the_reference_is_used_where_the_scheme_has_one(name, expected):
    assert coded(name, reference=1).weights @ MEANS == pytest.approx(expected)


@pytest.mark.parametrize("name", NAMES)
@pytest.mark.parametrize("k", [2, 3, 7, 120])
def test_codes_and_weights_are_inverses(name, k):
    names = tuple(f"level {number}" for number in range(k))
    coding = code_factor(SCHEMES.find(name), Levels(names, tuple(range(1, k + 1)), k // 2, options_for(name, names)))
    np.testing.assert_allclose(coding.weights @ np.column_stack([np.ones(k), coding.codes]), np.eye(k), atol=1e-9)


@pytest.mark.parametrize("name", NAMES)
def test_with_an_empty_cell_a_coefficient_is_null_exactly_where_it_needs_that_cell(name):
    frame = simulated(0, 300).query("not (a == 'a2' and b == 'b1')")
    coding = {factor: {"scheme": name, **options_for(name, ORDERED[factor]["levels"])} for factor in "ab"}
    cells = frame.groupby(["a", "b"]).y.mean()
    for row in results_of(frame, "y ~ a * b", ORDERED, coding=coding)["coefficients"]:
        weights = {(a, b): u * v for a, u in row["weights"]["a"].items() for b, v in row["weights"]["b"].items()}
        known = ("a2", "b1") not in weights
        assert row["estimate"] == (
            pytest.approx(sum(w * cells[cell] for cell, w in weights.items())) if known else None
        )


@pytest.mark.parametrize("scores", [["0", "1/2", "2", "8"], {"d": "8", "c": "2", "b": "0.5", "a": "0"}])
def test_polynomial_scores_set_the_spacing(scores):
    spacing = np.array([0, 0.5, 2, 8])
    trends = coded("polynomial", scores=scores).weights[1:] @ spacing
    assert trends == pytest.approx([np.linalg.norm(spacing - spacing.mean()), 0, 0])


def test_too_few_hypotheses_are_filled_up_and_only_the_given_ones_presented():
    frame = simulated(0)
    coding = {"a": {"scheme": "custom", "hypotheses": {"mine": {"a0": "1/2", "A1": "1/2", "a3": "-1"}}}}
    results, means = results_of(frame, "y ~ a", coding=coding), frame.groupby("a").y.mean().to_numpy()
    assert column(results["coefficients"], "estimate") == pytest.approx([means.mean(), means @ [0.5, 0.5, 0, -1]])
    assert [row["planned"] for row in results["coefficients"]] == [False, True]
    assert len(results["fillers"]) == 2


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"coding": {"a": "helmet"}}, "Did you mean 'helmert'"),
        ({"coding": {"a": "successive"}}, r"levels: \[a0, a1, a2, a3\]"),
        ({"coding": {"a": {"scheme": "sum", "scores": ["1"]}}}, "no option 'scores'"),
        ({"coding": {"c": {"scheme": "polynomial", "scores": ["1"]}}}, "each of the 2 levels"),
        ({"coding": {"c": {"scheme": "polynomial", "scores": ["1", "1"]}}}, "same value"),
        ({"coding": {"a": "custom"}}, "either 'hypotheses' or 'matrix'"),
        ({"coding": {"a": {"scheme": "custom", "hypotheses": {"odd": {"a0": "1"}}}}}, "'odd' sum to 1"),
        ({"coding": {"a": {"scheme": "custom", "hypotheses": {"h": {"a9": "1"}}}}}, "'a9' is not a level"),
        ({"coding": {"a": {"scheme": "custom", "hypotheses": {"h": {"a0": "1/0"}}}}}, "'1/0' is not a number"),
        ({"coding": {"a": {"scheme": "custom", "matrix": {"m": {"a0": "1"}}}}}, "4 rows and 3 columns"),
        ({"coding": {"c": {"scheme": "custom", "matrix": {"m": {"c0": "2", "c1": "2"}}}}}, "'m' is constant"),
        ({"contrasts": {"h": {"a": {"a0": "1", "a1": "-2"}}}}, "'h' sum to -1"),
        ({"contrasts": {"h": {"a:c": {"a0": "1", "a1": "-1"}}}}, "'a0' is not a cell"),
        ({"predict": [{"z": "0"}]}, r"log\(z\) has no value"),
        ({"predict": [{"a": "a7"}]}, "'a7' is not a level"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(options, words):
    with pytest.raises(InputError, match=words):
        plan_of(simulated(0), "y ~ a + c + log(z)", **options)


@pytest.mark.parametrize(("formula", "words"), [("y ~ p * q * r", "cells"), ("y ~ p * q", "columns")])
def test_a_model_past_a_limit_is_refused_before_the_fit(formula, words):
    random = np.random.default_rng(0)
    frame = {"y": random.normal(size=900)} | {name: [f"l{i}" for i in random.integers(0, 50, 900)] for name in "pqr"}
    with pytest.raises(InputError, match=f"{words}, and the limit is"):
        plan_of(frame, formula)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"coding": {"a": {"scheme": "custom", "hypotheses": {"h": {"a0": "0"}}}}}, "are all zero"),
        ({"coding": {"a": {"scheme": "custom", "hypotheses": {"h": {"a0": "1", "A0": "-1"}}}}}, "named twice"),
        ({"contrasts": {"h": {"x": {"1": "1", "2": "-1"}}}}, "cannot use 'x' as a factor"),
        ({"contrasts": {"h": {"a:c": {"a0:c0": "1", "A0:C0": "-1"}}}}, "names one level twice"),
    ],
)
def test_weights_that_compare_nothing(options, words):
    with pytest.raises(InputError, match=words):
        plan_of(simulated(0), "y ~ a * c + x", **options)


def test_hypotheses_of_the_wrong_shape():
    with pytest.raises(InputError, match="Give up to 2 rows of 3 weights"):
        weights_of(Hypotheses([[1, -1]]), 3)
