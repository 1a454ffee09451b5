"""Whether the residuals are normal."""

from collections.abc import Iterator

import numpy as np
from scipy.special import chdtrc
lazy from scipy.stats import shapiro

from catreport.fit.checks import thresholds
from catreport.fit.regression import Regression
from catreport.results.model import Check

MOST_FOR_SHAPIRO = 5_000


def normality(fit: Regression) -> Iterator[Check]:
    residuals = fit.residuals.plain
    if fit.n < 3 or not np.ptp(residuals):
        return
    standard = (residuals - residuals.mean()) / residuals.std()
    squares = standard * standard
    skewness, kurtosis = float(np.mean(squares * standard)), float(np.mean(squares * squares) - 3)
    small = len(residuals) <= MOST_FOR_SHAPIRO
    if small:
        statistic, p = map(float, shapiro(standard))
    else:
        statistic = len(residuals) * (skewness**2 / 6 + kurtosis**2 / 24)
        p = float(chdtrc(2, statistic))
    failed = p < thresholds.UNLIKELY and (
        abs(skewness) >= thresholds.SKEWNESS or not thresholds.KURTOSIS[0] < kurtosis < thresholds.KURTOSIS[1]
    )
    check = Check(name="shapiro_wilk", statistic=statistic, p=p, size=skewness, kurtosis=kurtosis, failed=failed)
    yield check if small else {**check, "name": "jarque_bera", "df": 2}
