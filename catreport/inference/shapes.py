"""How the outcome moves along ordered levels, and along a number that enters in several forms."""

from collections.abc import Iterator
from dataclasses import replace
from typing import cast

import numpy as np

from catreport.coding.term_columns import CONSTANT, TermLayout
from catreport.data.sample import Floats
from catreport.fit.crossing import numeric_of
from catreport.fit.estimator import Fit, SingularCovariance
from catreport.inference.estimates import unadjusted
from catreport.inference.grid import Grid, explored, lone_numbers
from catreport.inference.hypotheses import between, verdict
from catreport.inference.marginal_slopes import around_mean
from catreport.results.model import CurveTest, MarginalSlope, Trend
from catreport.results.tables import grouped

MOST_TRENDS = 6


def trends(fit: Fit) -> Iterator[Trend]:
    """Among the marginal means. As coefficients, trends hold only where whatever moderates them is zero."""
    for term in explored(fit, fit.design.factor_terms):
        coding = fit.plan.codings[term.factors[0]]
        weights = coding.weights[1 : 1 + min(coding.presented, MOST_TRENDS)].copy()
        if term.factors[1:] or coding.planned or not are_polynomials(weights):
            continue
        # The slope of the line through the means, over one of equal steps or else over all of them.
        steps = np.diff(weights[0])
        is_even = bool(np.allclose(steps, steps[0]))
        weights[0] *= (steps[0] if is_even else steps.sum()) / (weights[0] @ weights[0])
        tests = unadjusted(fit, weights @ Grid(fit, term.factors).functions(), fit.scale.ratio)
        for degree, test in enumerate(tests, 1):
            yield {"term": term.name, "factor": term.factors[0], "degree": degree, "evenly_spaced": is_even, **test}


def are_polynomials(weights: Floats) -> bool:
    """Whether the rows are orthogonal polynomials of rising degree, over three or more levels in their order."""
    if not len(weights) or weights.shape[1] < 3 or (np.diff(weights[0]) <= 1e-9).any():
        return False
    basis, triangle = np.linalg.qr(np.vander(weights[0], len(weights) + 1, increasing=True))
    units = weights / np.linalg.norm(weights, axis=1, keepdims=True)
    return bool(np.allclose(units, (basis * np.sign(np.diag(triangle))).T[1:], atol=1e-6))


def curved(fit: Fit) -> dict[str, list[TermLayout]]:
    """The terms of each number that has several to itself."""
    by_column = grouped(lone_numbers(fit), lambda term: term.atoms[0].column)
    return {column: terms for column, terms in by_column.items() if terms[1:]}


def curves(fit: Fit) -> Iterator[CurveTest]:
    """Only of a number that interacts with nothing, so that the test is of all that it does."""
    for column, own in curved(fit).items():
        others = [term for term in fit.design.terms if term not in own]
        if any(column in term.columns for term in others):
            continue
        smaller = fit.design.columns([CONSTANT, *(part for term in others for part in term.parts)])
        try:
            test = fit.estimator.joint(between(fit, smaller, np.arange(fit.design.width)))
        except SingularCovariance:
            continue
        yield {"term": own[0].name, "variable": column, **verdict(test)}


def tangents(fit: Fit) -> Iterator[MarginalSlope]:
    """A curve's slope at its number's mean and at 1 SD to each side, as far as the data reach."""
    for column, own in curved(fit).items():
        if not (plain := [term for term in own if not term.atoms[0].function]):
            continue
        basis, variable = fit.design.numerics[column], numeric_of(fit.plan.sample, column)
        low, high = variable.values.min(), variable.values.max()
        for sds, value, scaled in around_mean(fit, column):
            if low <= scaled <= high:
                slope = fit.design.functions({}, {column: replace(basis, mean=scaled).derivative()})
                [test] = unadjusted(fit, slope, fit.scale.ratio)
                place = {"moderator": column, "sds": sds, "value": value}
                yield cast(MarginalSlope, {"term": plain[0].name, "variable": plain[0].atoms[0].name, **place, **test})
