"""Counts whose variance is an estimated multiple of their mean, with a log link."""

from functools import partial
from typing import Any

from scipy import stats
from statsmodels.genmod.families import Poisson

from catreport.data.sample import Floats
from catreport.fit.checks import collinearity, influence, lack_of_fit, separation, shape
from catreport.fit.discrete import Discrete, mean_count
from catreport.fit.family import Family
from catreport.fit.regression import Regression
from catreport.fit.reweighting import reweighted
from catreport.results.model import FitSummary


def distribution(fit: Regression, predictor: Floats, trials: Floats) -> Any:
    """The model names none, so it gets the negative binomial of its mean and variance."""
    mu = mean_count(predictor)
    return stats.nbinom(mu / (fit.dispersion - 1), 1 / fit.dispersion) if fit.dispersion > 1 else stats.poisson(mu)


COUNTS = Discrete(distribution, lambda _: Poisson())
FAMILY = Family(
    link="log",
    maximise=partial(reweighted, Poisson()),
    measures=lambda fit: FitSummary(deviance=fit.deviance, dispersion=fit.dispersion),
    residuals=COUNTS.residuals,
    row_deviances=COUNTS.row_deviances,
    draw=COUNTS.draw,
    new_row=COUNTS.new_count,
    estimates_scale=True,
    checks=(
        shape.normality,
        collinearity.collinearity,
        influence.influence,
        COUNTS.outliers,
        *lack_of_fit.OMITTED_TERMS,
        *separation.MAXIMUM,
    ),
)
