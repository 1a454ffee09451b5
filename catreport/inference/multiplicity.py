"""Adjusted p values and intervals for one family of estimates. As in emmeans, each is judged on its own df."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

import numpy as np
from numpy.polynomial import Chebyshev
from scipy.optimize import brentq

from catreport.data.sample import Floats, Integers
from catreport.inference.dunnett import largest_t_tail
from catreport.inference.estimates import Estimates, critical, f_tail
from catreport.inference.tukey import studentized_range_tail
from catreport.results.model import Adjustment

Tail = Callable[[Floats, Floats], Floats]  # of |t| and its df

MOST_QUANTILES = 14  # past so many different df, quantiles are interpolated


@dataclass(frozen=True)
class Comparisons:
    """Rows without a test are no members."""

    estimates: Estimates
    method: Adjustment
    rank: int  # its dimension: for pairs, one less than the means
    spread: Callable[[], Floats]  # the estimates' covariance is spread @ spread.T

    @property
    def members(self) -> Integers:
        return np.flatnonzero(np.isfinite(self.estimates.se))

    def p(self) -> Floats:
        p, members = self.estimates.p, self.members
        raw, size, tested = p[members], len(members), self.estimates[members]
        if size < 2 or self.method == "none":
            return p
        bonferroni = np.minimum(raw * size, 1)
        if self.method == "bonferroni":
            p[members] = bonferroni
        elif self.method == "sidak":
            with np.errstate(divide="ignore"):
                p[members] = -np.expm1(size * np.log1p(-raw))
        elif self.method == "holm":
            order = np.argsort(raw)
            p[members[order]] = np.minimum(np.maximum.accumulate(raw[order] * np.arange(size, 0, -1)), 1)
        elif self.method == "fdr":
            order = np.argsort(-raw)
            p[members[order]] = np.minimum.accumulate(raw[order] * size / np.arange(size, 0, -1))
        else:
            tails = self.tail()(np.abs(tested.statistic), tested.df)
            # Quadrature can stray, in the far tail, past the bounds that always hold.
            p[members] = tails if self.method == "scheffe" else np.clip(tails, raw, bonferroni)
        return p

    def multipliers(self, alpha: float) -> Floats:
        """Of the standard errors, for simultaneous intervals."""
        df, members = self.estimates.df, self.members
        if len(members) < 2 or self.method == "none":
            return critical(alpha, df)
        if self.method == "sidak":
            return critical(-np.expm1(np.log1p(-alpha) / len(members)), df)
        multipliers = critical(alpha / len(members), df)
        if self.method == "dunnett":
            found = at_each(partial(quantile, self.tail(), alpha), df[members])
            multipliers[members] = np.clip(found, critical(alpha, df[members]), multipliers[members])
        elif self.method in TAILS_BY_RANK:
            multipliers[members] = at_each(partial(quantile_by_rank, self.method, self.rank, alpha), df[members])
        return multipliers

    def tail(self) -> Tail:
        if self.method == "dunnett":
            return largest_t_tail(self.spread()[self.members])
        return partial(TAILS_BY_RANK[self.method], self.rank)


TAILS_BY_RANK: dict[str, Callable[[int, Floats, Floats], Floats]] = {
    "scheffe": lambda rank, t, df: f_tail(t**2 / rank, rank, df),
    "tukey": lambda rank, t, df: studentized_range_tail(t * np.sqrt(2), rank + 1, df),
}


def at_each(quantile_at: Callable[[float], float], df: Floats) -> Floats:
    """A quantile's logarithm is all but a straight line in 1 / df."""

    def exactly(values: Floats) -> Floats:
        return np.array([quantile_at(each) for each in values.tolist()])

    distinct, places = np.unique(df.round(9), return_inverse=True)
    if len(distinct) <= MOST_QUANTILES:
        return exactly(distinct)[places]
    span = [1 / distinct[-1], 1 / distinct[0]]
    return np.asarray(np.exp(Chebyshev.interpolate(lambda x: np.log(exactly(1 / x)), MOST_QUANTILES - 1, span)(1 / df)))


@lru_cache(maxsize=256)
def quantile_by_rank(method: str, rank: int, alpha: float, df: float) -> float:
    return quantile(partial(TAILS_BY_RANK[method], rank), alpha, df)


def quantile(tail: Tail, alpha: float, df: float) -> float:
    def excess(t: float) -> float:
        return float(tail(np.array([t]), np.array([df]))[0] - alpha)

    high = 4.0
    while excess(high) > 0:
        high *= 2
    return float(brentq(excess, 0, high, xtol=1e-10))
