"""Trends, curves and the directions of failed checks, against least squares by other means."""

import numpy as np
import pytest
from analysing import ORDERED, check_of, column, results_of, simulated
from statsmodels.formula.api import ols


@pytest.mark.parametrize("formula", ["y ~ a", "y ~ a * c"])
def test_a_linear_trend_is_the_slope_of_the_line_through_the_marginal_means(formula):
    frame = simulated(0, 200)
    means = frame.groupby(["a", "c"] if "c" in formula else "a").y.mean().groupby("a").mean()
    trends = results_of(frame, formula, ORDERED, coding={"a": "polynomial"})["trends"]
    assert [(row["degree"], row["evenly_spaced"]) for row in trends] == [(1, True), (2, True), (3, True)]
    assert column(trends, "estimate")[:2] == pytest.approx(
        [np.polyfit(range(4), means, 1)[0], means @ [1, -1, -1, 1] / 2]
    )


@pytest.mark.parametrize("scheme", ["treatment", "sum", "helmert", "successive"])
def test_other_codings_have_no_trends(scheme):
    assert results_of(simulated(0), "y ~ a + b", ORDERED, coding={"a": scheme, "b": scheme})["trends"] == []


def test_a_curve_is_tested_whole_and_has_the_slopes_of_its_parabola():
    frame = simulated(0, 200)
    results, fit = results_of(frame, "y ~ a + x + I(x^2)"), ols("y ~ a + x + I(x**2)", frame).fit()
    [test] = results["curves"]
    assert (test["statistic"], test["p"], test["df"]) == pytest.approx(fit.compare_f_test(ols("y ~ a", frame).fit()))
    places = frame.x.mean() + frame.x.std() * np.array([-1, 0, 1])
    slopes = fit.t_test([[0, 0, 0, 0, 1, 2 * x] for x in places])
    for field, expected in {"value": places, "estimate": slopes.effect, "se": slopes.sd}.items():
        assert column(results["tangents"], field) == pytest.approx(expected)


def test_a_curve_has_no_slope_outside_the_data_and_no_whole_test_if_it_interacts():
    frame = simulated(0, 200)
    results = results_of(frame.assign(x=np.exp(frame.x / 7)), "y ~ c * x + I(x^2)")
    assert ([row["sds"] for row in results["tangents"]], results["curves"]) == ([0, 1], [])


def test_a_parabola_is_checked_by_what_the_cube_would_explain():
    frame = simulated(0, 80)
    square, cube = (np.polyfit(frame.x, frame.y, degree, full=True)[1][0] for degree in (2, 3))
    assert check_of(results_of(frame, "y ~ x + I(x^2)"), "curvature")["size"] == pytest.approx(1 - cube / square)


@pytest.mark.parametrize("sign", [1, -1])
def test_an_omitted_interaction_has_the_direction_that_was_planted(sign):
    frame, (up, down) = simulated(0, 400), ("underestimated", "overestimated")[::sign]

    def check(effect):
        spoilt = frame.assign(y=frame.y + sign * frame.eval(effect))
        return check_of(results_of(spoilt, "y ~ a + b + x + z"), "missing_interaction")

    assert check("x * z / 10")["rises"] == (sign > 0)
    sloped = check("(a == 'a1') * x / 4 - (a == 'a3') * x / 4")
    assert (sloped[up], sloped[down]) == ({"a": "a1"}, {"a": "a3"})
    assert check("3 * ((a == 'a1') & (b == 'b2'))")[up] == {"a": "a1", "b": "b2"}


def test_groups_count_their_exposure():
    frame = {"y": [3, 0, 5, 2, 7, 1, 4, 6], "g": [*"aaaabbbb"], "t": [1, 2, 3, 4, 5, 6, 7, 8.5]}
    [a, b] = results_of(frame, "y ~ g + offset(log(t))", family="poisson")["means"]
    assert (a["observed"]["exposure"], b["observed"]["exposure"]) == (10, 26.5)
