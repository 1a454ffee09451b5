"""What follows from the distribution that a model gives counts or successes."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.polynomial.hermite_e import hermegauss
from scipy.special import ndtr, ndtri

from catreport.data.sample import Floats
from catreport.data.weighting import total
from catreport.fit.checks import influence, thresholds
from catreport.fit.estimator import Residuals
from catreport.fit.regression import Regression
from catreport.fit.reweighting import SATURATED
from catreport.results.model import Check, Interval
from catreport.results.scale import Transform

LARGEST_LOG_COUNT = 35


def mean_count(predictor: Floats) -> Floats:
    return np.maximum(np.exp(predictor), 1e-100)


def quantile_residuals(below: Floats, at: Floats) -> Floats:
    """Standard normal where the model is right (Dunn and Smyth). The draws within each step are seeded."""
    uniform = below + at * np.random.default_rng(0).random(len(at))
    residuals: Floats = ndtri(np.clip(uniform, 1e-15, 1 - 1e-15))
    return residuals


def counts(fit: Regression) -> Floats:
    return np.round(fit.observations.outcome * fit.observations.trials)


@dataclass(frozen=True)
class Discrete:
    distribution: Callable[[Regression, Floats, Floats], Any]  # one of scipy's, for linear predictors and trials
    variance_family: Callable[[Regression], Any]  # one of statsmodels'

    def fitted(self, fit: Regression) -> Any:
        return self.distribution(fit, fit.maximum.predictor, fit.observations.trials)

    def row_deviances(self, fit: Regression, outcome: Floats, predictor: Floats, weights: Floats) -> Floats:
        family = self.variance_family(fit)
        mu = family.link.inverse(predictor.clip(-SATURATED, SATURATED))
        return np.asarray(family.resid_dev(outcome, mu, weights) ** 2)

    def draw(self, fit: Regression, predictor: Floats, trials: Floats, random: np.random.Generator) -> Floats:
        new = self.distribution(fit, predictor.clip(max=LARGEST_LOG_COUNT), trials.astype(int))
        return np.asarray(new.rvs(random_state=random), float)

    def loglik(self, fit: Regression) -> float:
        return total(self.fitted(fit).logpmf(counts(fit)), fit.frequencies)

    def residuals(self, fit: Regression) -> Residuals:
        fitted, observed = self.fitted(fit), counts(fit)
        rows = fit.cases.rows
        plain = quantile_residuals(fitted.cdf(observed - 1)[rows], np.exp(fitted.logpmf(observed))[rows])
        cooks = influence.cooks_distances(fit)
        return Residuals(fit.maximum.predictor[rows], plain, plain, fit.leverage[rows], cooks[rows])

    def outliers(self, fit: Regression) -> Iterator[Check]:
        rows = fit.observations
        return influence.outliers(fit, self.row_deviances(fit, rows.outcome, fit.maximum.predictor, rows.trials))

    def excess_zeros(self, fit: Regression) -> Iterator[Check]:
        chances = self.fitted(fit).pmf(0)
        observed, expected = int(total(counts(fit) == 0, fit.frequencies)), total(chances, fit.frequencies)
        # No z test holds where hardly a zero is expected.
        variance = max(total(chances * (1 - chances), fit.frequencies), 1.0)
        z = (observed - expected) / np.sqrt(variance)
        p = float(2 * ndtr(-abs(z)))
        yield Check(
            name="excess_zeros",
            statistic=float(z),
            p=p,
            size=observed / expected if expected > 1e-6 else None,
            observed=observed,
            expected=expected,
            failed=p < thresholds.UNLIKELY and observed >= thresholds.ZEROS * expected,
        )

    def new_count(self, fit: Regression, mean: float, se: float, multiplier: float, back: Transform) -> Interval:
        """Quantiles of a new count, whose distribution is averaged over the uncertainty in its mean."""
        if not mean + 3 * se < 30:  # not estimable, or beyond any count
            return Interval(estimate=None, ci_low=None, ci_high=None)
        nodes, shares = hermegauss(128)
        new = self.distribution(fit, np.minimum(mean + se * nodes, LARGEST_LOG_COUNT), np.ones(1))
        tail = fit.plan.alpha / 2

        def quantile(probability: float) -> float:
            return bisect_left(range(2**52), probability, key=lambda count: new.cdf(count) @ shares / shares.sum())

        return Interval(estimate=float(np.exp(mean)), ci_low=quantile(tail), ci_high=quantile(1 - tail))
