"""Generalized linear models, by reweighted least squares on the reduced rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from catreport.data.sample import Floats
from catreport.fit.newton import Maximum, Step, iterate_to_maximum, split_flat, stalled
from catreport.fit.observations import Observations
from catreport.fit.rank import Span

SATURATED = 200.0  # a linear predictor past this changes nothing, and would overflow


@dataclass(frozen=True)
class Means:
    parameters: Floats
    predictor: Floats
    mu: Floats
    deviance: float
    weights: Floats
    residuals: Floats  # on the scale of the predictor


def reweighted(
    family: Any,
    observations: Observations,
    span: Span,
    start: Maximum | None,
    deviance: Callable[[Observations, Floats], float] | None = None,
) -> Maximum:
    """`family` is one of statsmodels', and `start` may be the fit of a larger model.

    `deviance` takes the linear predictor, for a family whose means lose their digits in the tails.
    """
    matrix, offset = observations.matrix, observations.offset
    y, trials, alpha = observations.outcome, observations.weights, getattr(family, "alpha", 0)

    def at(coefficients: Floats) -> Means:
        exact = matrix.times(coefficients) + offset
        predictor = exact.clip(-SATURATED, SATURATED)
        mu = family.link.inverse(predictor)
        misfit = deviance(observations, exact) if deviance else float(family.deviance(y, mu, var_weights=trials))
        return Means(coefficients, predictor, mu, misfit, *working(predictor, mu))

    def working(predictor: Floats, mu: Floats) -> tuple[Floats, Floats]:
        # A floor on every weight would hold back the rows that diverge, so only misfitted rows get one.
        slope = np.maximum(family.link.inverse_deriv(predictor), 1e-12 * np.abs(y - mu))
        return trials * slope / (1 + alpha * mu) if alpha else trials * slope, (y - mu) / slope

    def direction(means: Means) -> Step:
        weights, residuals = means.weights, means.residuals
        # The negative binomial's log link is not canonical, and steps by the expected information can circle for ever.
        # The observed one all but vanishes at a zero among large counts, so it has a floor.
        observed = np.maximum((1 + alpha * y) / (1 + alpha * means.mu), 0.1) if alpha else 1
        triangle = matrix.triangle(weights * observed, residuals / observed)
        change = span.solve(triangle)
        return Step(change, float(np.sum((triangle[:, :-1] @ change) ** 2)), triangle[:-1, :-1])

    if (guess := start.nearest_in(span) if start else None) is None:
        mu = family.starting_mu(y)
        predictor = family.link(mu)
        guess = span.solve(matrix.triangle(working(predictor, mu)[0], predictor - offset))
    first = at(guess)
    if not (start and first.deviance < 2 * start.deviance):  # a guess can be worse than none
        first = min(first, at(np.zeros_like(guess)), key=lambda means: means.deviance)
    means, step, iterations = iterate_to_maximum(first, at, direction)
    weights, residuals = means.weights, means.residuals
    expected = matrix.triangle(weights) if alpha else step.curvature
    _, singular, axes = np.linalg.svd(expected @ span.root, full_matrices=False)
    root, diverging = split_flat(span.root @ axes.T, singular**2)
    parameters, scores = means.parameters + step.change, weights * residuals
    if diverging.size:  # a likelihood is also flat where a row that it misses is saturated, which is no separation
        moved = matrix.squared_lengths(diverging)
        if (np.abs(observations.per_case(scores))[moved > 1e-3 * moved.max()] > 0.1).any():
            raise stalled()
    return Maximum(
        parameters, root, diverging, means.predictor, means.deviance, weights, scores, iterations, triangle=expected
    )
