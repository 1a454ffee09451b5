"""Whether the residuals are normal."""

from collections.abc import Iterator

import numpy as np
from scipy.special import chdtrc
lazy from scipy.stats import shapiro

from catreport.data.weighting import mean_of
from catreport.fit.checks import thresholds
from catreport.fit.regression import Regression
from catreport.results.model import Check

MOST_FOR_SHAPIRO = 5_000


def normality(fit: Regression) -> Iterator[Check]:
    residuals = fit.residuals.plain
    if fit.n < 3 or not np.ptp(residuals):
        return
    weights = fit.cases.weights
    centred = residuals - mean_of(residuals, weights)
    standard = centred / np.sqrt(mean_of(centred * centred, weights))
    squares = standard * standard
    skewness, kurtosis = mean_of(squares * standard, weights), mean_of(squares * squares, weights) - 3
    # Where a few cases stand for many, only their own draws randomize a quantile residual.
    count = fit.n if weights is None or fit.family.least_squares else fit.n**2 / float(weights @ weights)
    small = fit.n <= MOST_FOR_SHAPIRO
    if small:
        statistic, p = map(float, shapiro(standard))
    else:
        statistic = count * (skewness**2 / 6 + kurtosis**2 / 24)
        p = float(chdtrc(2, statistic))
    failed = p < thresholds.UNLIKELY and (
        abs(skewness) >= thresholds.SKEWNESS or not thresholds.KURTOSIS[0] < kurtosis < thresholds.KURTOSIS[1]
    )
    check = Check(name="shapiro_wilk", statistic=statistic, p=p, size=skewness, kurtosis=kurtosis, failed=failed)
    yield check if small else {**check, "name": "jarque_bera", "df": 2}
