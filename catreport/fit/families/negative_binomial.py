"""Counts whose variance is μ + μ²/θ, with a log link."""

from dataclasses import replace
from functools import cache
from itertools import chain, repeat
from typing import Any

import numpy as np
from scipy import stats
from scipy.optimize import brentq
from scipy.special import digamma, gammaln
from statsmodels.genmod import families

from catreport.data.sample import Floats, Integers
from catreport.data.weighting import mean_of, total
from catreport.fit.checks import collinearity, influence, lack_of_fit, separation, shape
from catreport.fit.discrete import Discrete, mean_count
from catreport.fit.family import Family
from catreport.fit.newton import MOST_ITERATIONS, Maximum, stalled
from catreport.fit.observations import Observations
from catreport.fit.rank import Span
from catreport.fit.regression import Regression
from catreport.fit.reweighting import reweighted
from catreport.results.model import FitSummary

LARGEST_THETA = 1e5  # times the mean count: the variance is then the Poisson's to five digits


def variance_family(theta: float) -> Any:
    return families.NegativeBinomial(alpha=1 / theta) if np.isfinite(theta) else families.Poisson()


def maximise(observations: Observations, span: Span, start: Maximum | None) -> Maximum:
    """Alternates between the coefficients and θ, as MASS::glm.nb does. θ is infinite without overdispersion."""
    y, cases = observations.outcome, observations.frequencies
    counts, times = observations.tally
    maximum, theta, iterations = start, start.theta if start else np.inf, 0
    for _ in range(MOST_ITERATIONS):
        maximum = reweighted(variance_family(theta), observations, span, maximum)
        iterations += maximum.iterations
        mu = np.exp(maximum.predictor)
        previous, theta = theta, best_theta(y, mu, cases, counts, times, theta)
        if np.isclose(theta, previous, rtol=1e-7, atol=0):
            if np.isfinite(theta):
                loglik = times @ (gammaln(counts + theta) - gammaln(theta))
                loglik -= total(y * np.log(theta + mu) + theta * np.log1p(mu / theta), cases)
            else:
                loglik = -total(mu, cases)
            loglik += total(y * maximum.predictor, cases)
            return replace(maximum, deviance=-2 * loglik, theta=theta, iterations=iterations)
    raise stalled()


def best_theta(
    y: Floats, mu: Floats, cases: Floats | None, counts: Floats, times: Floats | Integers, guess: float
) -> float:
    @cache
    def score(log_theta: float) -> float:
        theta = np.exp(log_theta)
        by_count = times @ (digamma(counts + theta) - digamma(theta))
        return float(by_count + total((mu - y) / (theta + mu) - np.log1p(mu / theta), cases))

    low = high = float(np.log(guess)) if np.isfinite(guess) else 0.0
    # A guess is seldom far out, and the root is found sooner in a narrow bracket.
    strides = chain([1e-3, 0.03] if np.isfinite(guess) else [], repeat(1.0))
    while score(low) <= 0:
        low, high = low - next(strides), low
        if low < -30:
            raise stalled()
    while score(high) > 0:
        low, high = high, high + next(strides)
        if high > np.log(LARGEST_THETA * max(1, mean_of(y, cases))):
            return np.inf
    return float(np.exp(brentq(score, low, high, xtol=1e-10)))


def distribution(fit: Regression, predictor: Floats, trials: Floats) -> Any:
    mu, theta = mean_count(predictor), fit.maximum.theta
    return stats.nbinom(theta, theta / (theta + mu)) if np.isfinite(theta) else stats.poisson(mu)


def measures(fit: Regression) -> FitSummary:
    """As in R, θ counts as a parameter."""
    theta = fit.maximum.theta
    return fit.pseudo_measures(COUNTS.loglik(fit), further=1) | FitSummary(theta=theta if np.isfinite(theta) else None)


COUNTS = Discrete(distribution, lambda fit: variance_family(fit.maximum.theta))
FAMILY = Family(
    link="log",
    maximise=maximise,
    measures=measures,
    residuals=COUNTS.residuals,
    row_deviances=COUNTS.row_deviances,
    draw=COUNTS.draw,
    new_row=COUNTS.new_count,
    checks=(
        shape.normality,
        COUNTS.excess_zeros,
        collinearity.collinearity,
        influence.influence,
        COUNTS.outliers,
        *lack_of_fit.OMITTED_TERMS,
        *separation.MAXIMUM,
    ),
)
