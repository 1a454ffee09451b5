"""Data that cannot bear the model gives a null or a refusal, never a number."""

import numpy as np
import pandas as pd
import pytest
from analysing import DATA, check_of, column, results_of, simulated

from catreport.errors import InputError

pytestmark = pytest.mark.quick

WARDS = {"ward": np.repeat(["east", "north", "west"], 6), "y": [1, 1, 1, 0, 0, 0, 1, 1, 1, 1, 0, 0, *[1] * 6]}


@pytest.mark.parametrize("se", ["classical", "HC0"])
def test_under_separation_only_the_diverging_estimates_are_null(se):
    results = results_of(WARDS, "y ~ ward", family="binomial", se=se)
    _, north, west = results["coefficients"]
    assert (north["estimate"], north["se"]) == pytest.approx((np.log(2), np.sqrt(1 / 3 + 1 / 3 + 1 / 4 + 1 / 2)))
    assert (west["estimate"], west["se"], west["p"]) == (None, None, None)
    assert check_of(results, "separation") | {"p": 0} == {
        "name": "separation",
        "statistic": 6,
        "p": 0,
        "cells": [{"ward": "west"}],
        "failed": True,
    }


def test_under_separation_the_likelihood_ratio_is_its_limit():
    def loglik(events, n):
        return events * np.log(events / n) + (n - events) * np.log(1 - events / n)

    [test] = results_of(WARDS, "y ~ ward", family="binomial")["terms"]
    assert test["statistic"] == pytest.approx(2 * (loglik(3, 6) + loglik(4, 6) - loglik(13, 18)))


def test_complete_separation_by_a_number_leaves_no_estimate():
    results = results_of({"x": np.arange(8) / 2, "y": np.repeat([0, 1], 4)}, "y ~ x", family="binomial")
    assert [row["estimate"] for row in results["coefficients"]] == [None, None]


@pytest.mark.parametrize("family", ["poisson", "quasipoisson", "negative_binomial", "ordinal"])
def test_a_group_that_is_always_at_the_floor_is_null_and_leaves_the_others_alone(family):
    frame = simulated(3, 300, family)
    frame.loc[frame.a == "a3", "y"] = 0
    results, without = (results_of(each, "y ~ a", family=family) for each in (frame, frame[frame.a != "a3"]))
    *others, diverged = results["coefficients"]
    assert diverged["estimate"] is None
    assert check_of(results, "separation")["cells"] == [{"a": "a3"}]
    np.testing.assert_allclose(column(others, "estimate"), column(without["coefficients"], "estimate"), atol=1e-6)


def test_a_negative_binomial_without_overdispersion_is_the_poisson():
    frame = {"group": np.repeat(["a", "b"], 8), "y": [2, 3] * 4 + [4, 5] * 4}
    results = results_of(frame, "y ~ group", family="negative_binomial")
    assert results["fit"]["theta"] is None
    assert column(results["coefficients"], "se") == pytest.approx([np.sqrt(1 / 20), np.sqrt(1 / 20 + 1 / 36)])


def test_a_redundant_term_is_dropped_from_everything():
    frame = simulated(0).assign(grams=lambda frame: frame.x * 453.6, first=lambda frame: frame.a == "a0", same=2.5)
    results = results_of(frame, "y ~ a + x + grams + first + same", {"same": {"type": "numeric"}})
    plain = results_of(frame, "y ~ a + x")
    assert results["rank"]["redundant_terms"] == ["grams", "first", "same"]
    for table in ("coefficients", "terms", "pairwise"):
        np.testing.assert_allclose(column(results[table], "p"), column(plain[table], "p"))


def test_an_empty_cell_of_a_two_by_two_gets_no_invented_mean():
    frame = simulated(0).query("b != 'b2' and not (b == 'b1' and c == 'c1')")
    results = results_of(frame, "y ~ b * c")
    assert results["rank"]["empty_cells"] == [{"b": "b1", "c": "c1"}]
    assert (results["method"]["anova"], results["terms"][-1]["p"]) == (2, None)
    cells = [row["estimate"] for row in results["means"] if len(row["levels"]) == 2]
    assert cells == pytest.approx([*frame.groupby(["b", "c"]).y.mean(), None])


def test_an_intercept_beside_every_cell_leaves_the_coefficients_undetermined_but_not_the_means():
    frame = simulated(0)
    results = results_of(frame, "y ~ b:c")
    assert {row["estimate"] for row in results["coefficients"]} == {None}
    assert column(results["means"], "estimate") == pytest.approx(frame.groupby(["b", "c"]).y.mean().to_numpy())


def test_a_constant_that_only_the_data_spans_keeps_r2_about_the_mean():
    frame = simulated(0).assign(rest=lambda frame: 100 - frame.x)
    mixture, plain = results_of(frame, "y ~ 0 + x + rest")["fit"], results_of(frame, "y ~ x")["fit"]
    assert (mixture["r2"], mixture["statistic"]) == pytest.approx((plain["r2"], plain["statistic"]))


@pytest.mark.parametrize(
    ("formula", "options", "words"),
    [
        ("mpg ~ factor(cyl)", {"se": {"cluster": "cyl"}}, "Too few clusters"),
        ("mpg ~ factor(carb)", {"se": {"cluster": "am"}}, "Too few clusters"),
        ("mpg ~ wt", {"se": {"cluster": "am"}, "subset": {"am": ["1"]}}, "clusters"),
        ("twice ~ wt + am", {}, "perfect fit"),
        ("mpg ~ wt * drat * hp * qsec * disp", {}, "no residual degrees of freedom"),
        ("gear ~ wt", {"family": "ordinal", "se": "HC3"}, "HC1"),
    ],
)
def test_what_cannot_work_is_refused(formula, options, words):
    cars = pd.read_csv(DATA / "cars.csv").assign(twice=lambda cars: 2 * cars.wt + cars.am)
    with pytest.raises(InputError, match=words):
        results_of(cars, formula, **options)


def test_a_contrast_of_a_redundant_factor_has_no_estimate():
    frame = simulated(0).assign(twin=lambda each: each.c)
    [row] = results_of(frame, "y ~ c + twin", contrasts={"same": {"twin": {"c1": 1, "c0": -1}}})["contrasts"]
    assert row["estimate"] is None


def test_a_row_that_the_model_finds_impossible_counts_in_full():
    # A steep rise, and one failure far beyond it.
    x = np.append(np.linspace(-1, 1, 4001), 6)
    y = np.append(x[:-1] + np.random.default_rng(0).logistic(0, 0.02, 4001) > 0, False)
    results = results_of({"x": x, "y": y}, "y ~ x", {"x": {"range": [-9, 9]}}, family="binomial")
    intercept, slope = column(results["coefficients"], "estimate")
    loglik = -np.logaddexp(0, np.where(y, -1, 1) * (intercept + slope * x)).sum()
    assert intercept + slope * 6 > 100
    assert (results["fit"]["loglik"], results["fit"]["deviance"]) == pytest.approx((loglik, -2 * loglik))
