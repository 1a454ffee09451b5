"""Logistic regression, with a row for each case or for successes out of trials."""

from functools import partial

from scipy import stats
from scipy.special import expit
from statsmodels.genmod.families import Binomial

from catreport.fit.checks import collinearity, influence, lack_of_fit, separation, shape, variance
from catreport.fit.discrete import Discrete
from catreport.fit.family import Family
from catreport.fit.reweighting import reweighted
from catreport.results.model import FitSummary

SUCCESSES = Discrete(lambda _, predictor, trials: stats.binom(trials, expit(predictor)), lambda _: Binomial())


FAMILY = Family(
    link="logit",
    maximise=partial(reweighted, Binomial()),
    measures=lambda fit: fit.pseudo_measures(SUCCESSES.loglik(fit)) | FitSummary(deviance=fit.deviance),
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
