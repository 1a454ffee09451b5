"""Expected values are from R: johnson_neyman of interactions 1.2, emtrends of emmeans, and t.test."""

import numpy as np
import pandas as pd
import pytest
from analysing import DATA, column, results_of

from catreport.errors import InputError

CARS, BIRTHS = (pd.read_csv(DATA / f"{name}.csv") for name in ("cars", "birth_weight"))
FACTORS = {"am": {"type": "categorical"}}


def spans(results):
    [region] = results["regions"]
    return [(pytest.approx(span["low"]), pytest.approx(span["high"]), span["positive"]) for span in region["spans"]]


@pytest.mark.parametrize(
    ("formula", "options", "boundary"),
    [
        ("mpg ~ wt * hp", {}, 236.475903),
        ("mpg ~ hp * wt", {"focus": ["wt"], "scale": {"hp": "2sd", "wt": "center"}}, 236.475903),
        ("mpg ~ wt * hp", {"se": "HC3"}, 230.249929),
        ("mpg ~ wt * log(hp)", {}, 288.539322),
    ],
)
def test_a_slope_s_region_agrees_with_r_and_ends_with_the_data(formula, options, boundary):
    results = results_of(CARS, formula, **options)
    assert spans(results) == [(52, boundary, False)]
    assert results["regions"][0]["spans"][0]["share"] == pytest.approx((CARS["hp"] < boundary).mean())


@pytest.mark.parametrize(
    ("options", "positive"), [({}, True), ({"references": {"am": "1"}, "coding": {"am": "sum"}}, False)]
)
def test_two_groups_are_compared_over_the_sample_s_range(options, positive):
    results = results_of(CARS, "mpg ~ am * wt + qsec", FACTORS, **options)
    assert spans(results) == [(1.513, 2.80344709, positive), (4.76475589, 5.424, not positive)]
    assert results["regions"][0]["overlap"] == {
        "low": 2.465,
        "high": 3.57,
        "share": CARS["wt"].between(2.465, 3.57).mean(),
    }


def test_a_region_can_lie_between_two_boundaries():
    results = results_of(BIRTHS, "low ~ smoke * age", {"smoke": {"type": "categorical"}}, family="binomial")
    [span] = results["regions"][0]["spans"]
    assert (span["low"], span["high"]) == pytest.approx((21.9179271, 32.3701775), rel=1e-4)


def test_the_narrowest_gap_between_two_spans_is_found():
    random = np.random.default_rng(1)
    x, w = random.normal(size=(2, 500))
    results = results_of({"x": x, "w": w, "y": x * (w - 0.3) + random.normal(0, 1e-3, 500)}, "y ~ x * w")
    below, above = results["regions"][0]["spans"]
    assert 0.299 < below["high"] < above["low"] < 0.301 and above["positive"] and not below["positive"]


def test_given_values_make_their_number_the_moderator():
    results = results_of(CARS, "mpg ~ hp * wt", probe={"hp": [250, 100]}, scale={"hp": "sd"})
    rows = [row for row in results["marginal_slopes"] if "moderator" in row]
    assert [(row["variable"], row["sds"], row["value"]) for row in rows] == [("wt", None, 100), ("wt", None, 250)]
    assert [*column(rows, "estimate"), *column(rows, "se")] == pytest.approx(
        [-5.43180947, -1.25458722, 0.668787333, 0.874262337]
    )


def test_the_intercept_alone_is_a_one_sample_t_test():
    [row] = results_of(CARS, "mpg ~ 1", test_value=18)["one_sample"]
    assert (row["statistic"], row["df"], row["p"]) == pytest.approx((1.96224703, 31, 0.0587642243))
    assert (row["ci_low"], row["ci_high"]) == pytest.approx((17.9176785 - 18, 22.2635715 - 18))
    assert row["cohens_d"]["estimate"] == pytest.approx((CARS["mpg"].mean() - 18) / CARS["mpg"].std())
    [row] = results_of(CARS, "log(mpg) ~ 1", test_value=15)["one_sample"]
    assert row["statistic"] == pytest.approx(4.73911783)


@pytest.mark.parametrize("formula", ["log(mpg) ~ 1", "mpg ~ 1 + (1 | carb)"])
def test_zero_is_no_hypothesis_of_a_logged_outcome_or_of_a_null_mixed_model(formula):
    assert not results_of(CARS, formula)["one_sample"]


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("mpg ~ wt * hp", {"probe": {"hp": [400]}}, "runs from 52 to 335"),
        ("mpg ~ wt + hp", {"probe": {"hp": [100]}}, "for a number that interacts"),
        ("mpg ~ wt * am", {"probe": {"am": [1]}}, "for a number that interacts"),
        ("mpg ~ wt * hp", {"probe": {"hp": list(range(100, 107))}}, "from 1 to 6 values"),
        ("mpg ~ wt * hp", {"probe": {"hpp": [100]}}, "not in this model's formula"),
        ("mpg ~ wt", {"test_value": 0}, "`test_value` is for the mean of `y ~ 1`"),
        ("log(mpg) ~ 1", {"test_value": 0}, "cannot have a mean of 0"),
        ("vs ~ 1", {"test_value": 50, "family": "binomial"}, "Give a probability"),
    ],
)
def test_values_that_make_no_sense_are_refused(formula, options, message):
    with pytest.raises(InputError, match=message):
        results_of(CARS, formula, FACTORS, **options)
