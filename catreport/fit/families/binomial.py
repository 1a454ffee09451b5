"""Logistic regression, with a row for each case or for successes out of trials."""

from functools import partial

import numpy as np
from scipy import stats
from scipy.special import expit
from statsmodels.genmod.families import Binomial

from catreport.data.sample import Floats
from catreport.data.weighting import total
from catreport.fit.checks import collinearity, influence, lack_of_fit, separation, shape, variance
from catreport.fit.discrete import Discrete, counts
from catreport.fit.family import Family
from catreport.fit.observations import Observations
from catreport.fit.regression import Regression
from catreport.fit.reweighting import reweighted
from catreport.results.model import FitSummary

SUCCESSES = Discrete(lambda _, predictor, trials: stats.binom(trials, expit(predictor)), lambda _: Binomial())


def deviance(rows: Observations, predictor: Floats) -> float:
    """A probability rounds to 1 from a log odds of 37, so a row that it misses would count for too little."""
    y = rows.outcome
    misfit = np.maximum(predictor, 0) - y * predictor + np.log1p(np.exp(-np.abs(predictor)))
    return float(2 * rows.weights @ (misfit - rows.entropies))


def measures(fit: Regression) -> FitSummary:
    rows = fit.observations
    saturated = (
        total(stats.binom.logpmf(counts(fit), rows.trials, rows.outcome), fit.frequencies)
        if rows.trials.max() > 1
        else 0
    )
    return fit.pseudo_measures(saturated - fit.deviance / 2) | FitSummary(deviance=fit.deviance)


FAMILY = Family(
    link="logit",
    maximise=partial(reweighted, Binomial(), deviance=deviance),
    measures=measures,
    residuals=SUCCESSES.residuals,
    row_deviances=SUCCESSES.row_deviances,
    draw=SUCCESSES.draw,
    may_overdisperse=lambda fit: bool(fit.observations.trials.max() > 1),  # single trials cannot
    checks=(
        shape.normality,
        variance.dispersion,
        collinearity.collinearity,
        influence.influence,
        SUCCESSES.outliers,
        *lack_of_fit.OMITTED_TERMS,
        *separation.MAXIMUM,
    ),
)
