"""Effect sizes and their intervals, for a continuous outcome."""

from math import isnan

from scipy.optimize import brentq
from scipy.special import fdtr, ncfdtr

LARGEST_NONCENTRALITY = 1e9  # past it scipy's series does not end, and the numerator's spread no longer counts


def share_interval(share: float, df: float, df_resid: int, alpha: float) -> list[float | None]:
    """For a share of variance such as R² or partial η², by inverting the noncentral F."""
    if share >= 1:
        return [1.0, 1.0]
    statistic = share / (1 - share) * df_resid / df

    def below(noncentrality: float) -> float:
        if noncentrality > LARGEST_NONCENTRALITY:
            return float(fdtr(noncentrality / 4, df_resid, statistic * df / noncentrality))
        probability = float(ncfdtr(df, df_resid, noncentrality, statistic))
        return 0.0 if isnan(probability) else probability  # NaN only where it underflows

    def limit(probability: float) -> float:
        if below(0) <= probability:
            return 0.0
        high = statistic * df + 1
        while below(high) > probability:
            high *= 2
        noncentrality = float(brentq(lambda value: below(value) - probability, 0, high, rtol=1e-9))
        return noncentrality / (noncentrality + df_resid)

    return [limit(1 - alpha / 2), limit(alpha / 2)]
