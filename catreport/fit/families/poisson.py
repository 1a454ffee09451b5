"""Counts whose variance is their mean, with a log link."""

from functools import partial

from scipy import stats
from statsmodels.genmod.families import Poisson

from catreport.fit.checks import collinearity, influence, lack_of_fit, separation, shape, variance
from catreport.fit.discrete import Discrete, mean_count
from catreport.fit.family import Family
from catreport.fit.reweighting import reweighted
from catreport.results.model import FitSummary

COUNTS = Discrete(lambda _, predictor, __: stats.poisson(mean_count(predictor)), lambda _: Poisson())
FAMILY = Family(
    link="log",
    maximise=partial(reweighted, Poisson()),
    measures=lambda fit: fit.pseudo_measures(COUNTS.loglik(fit)) | FitSummary(deviance=fit.deviance),
    residuals=COUNTS.residuals,
    row_deviances=COUNTS.row_deviances,
    draw=COUNTS.draw,
    new_row=COUNTS.new_count,
    # One event at most, as in a follow-up that ends with it, says nothing of dispersion.
    may_overdisperse=lambda fit: bool(fit.observations.outcome.max() > 1),
    if_overdispersed="quasipoisson",
    checks=(
        shape.normality,
        variance.dispersion,
        COUNTS.excess_zeros,
        collinearity.collinearity,
        influence.influence,
        COUNTS.outliers,
        *lack_of_fit.OMITTED_TERMS,
        *separation.MAXIMUM,
    ),
)
