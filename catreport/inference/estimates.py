"""The numerical core: a coefficient, mean, pair or slope is a row L, with estimate Lb and variance LVL'."""

from dataclasses import dataclass
from math import isfinite
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray
from scipy.special import chdtrc, fdtrc, stdtr, stdtrit

from catreport.data.sample import Floats, Integers
from catreport.fit.estimator import Fit
from catreport.fit.rank import TOLERANCE, lengths
from catreport.results.model import Estimate, Interval, Test
from catreport.results.scale import Transform

# The share of a variance that may rest on single clusters or rows, and so be missing from a robust error. A mean
# that is averaged over a rare group always has a little, and is tested against nothing.
LONE_IN_TEST, LONE_IN_MEAN = 1e-6, 0.1
CHUNK_VALUES = 60_000  # few enough to stay in the processor's cache


@dataclass(frozen=True)
class Estimates:
    """NaN stands for what cannot be estimated."""

    value: Floats
    se: Floats
    df: Floats

    def __getitem__(self, rows: Integers | slice) -> Estimates:
        return Estimates(self.value[rows], self.se[rows], self.df[rows])

    @property
    def statistic(self) -> Floats:
        return self.value / self.se

    @property
    def p(self) -> Floats:
        p: Floats = 2 * stdtr(self.df, -np.abs(self.statistic))
        return p


class Images(NamedTuple):
    """Functions, and their products with the estimator's arrays. Those of a difference are differences too."""

    functions: Floats
    value: Floats
    null: Floats
    spread: Floats
    nominal: Floats
    lone: Floats


def padded(fit: Fit, functions: Floats) -> Floats:
    """With zeros for any thresholds that the rows leave out."""
    missing = len(fit.estimator.coefficients) - functions.shape[1]
    return np.pad(functions, [(0, 0), (0, missing)]) if missing else functions


def images_of(fit: Fit, functions: Floats) -> Images:
    functions, it = padded(fit, functions), fit.estimator
    arrays = it.coefficients, it.null, it.spread, it.nominal_spread, it.lone_spread
    return Images(functions, *(functions @ array for array in arrays))


def from_images(fit: Fit, images: Images, lone_share: float = LONE_IN_TEST, df_step: int = 1) -> Estimates:
    """Along a curve, the df are found only at every `df_step`-th row."""
    known = lengths(images.null) <= TOLERANCE * lengths(images.functions)
    se, nominal = lengths(images.spread), lengths(images.nominal)
    # A robust error is rounding noise where a group's residuals are all zero.
    has_error: NDArray[np.bool_] = known & (se > TOLERANCE * nominal)
    has_error &= lengths(images.lone) ** 2 <= lone_share * nominal**2
    asked = [each if has_error.all() else each * has_error[:, None] for each in (images.functions, images.spread)]
    df = fit.estimator.df(*(each[::df_step] for each in asked))
    if df_step > 1:
        with np.errstate(divide="ignore"):
            df = 1 / np.interp(np.arange(len(se)), np.arange(0, len(se), df_step), 1 / df)
    has_error &= ~np.isnan(df)
    return Estimates(np.where(known, images.value, np.nan), np.where(has_error, se, np.nan), df)


def estimate(fit: Fit, functions: Floats) -> Estimates:
    return from_images(fit, images_of(fit, functions))


def estimate_means(fit: Fit, functions: Floats, offset: float = 0.0, df_step: int = 1) -> Estimates:
    images = images_of(fit, functions)
    return from_images(fit, images._replace(value=images.value + offset), LONE_IN_MEAN, df_step)


def values(fit: Fit, functions: Floats) -> Floats:
    """The estimates alone."""
    functions = padded(fit, functions)
    known = lengths(functions @ fit.estimator.null) <= TOLERANCE * lengths(functions)
    return np.where(known, functions @ fit.estimator.coefficients, np.nan)


def differences(fit: Fit, images: Images, first: Integers, second: Integers) -> Estimates:
    """A few at a time, as their number is the square of the means'."""
    step = max(1, CHUNK_VALUES // images.functions.shape[1])
    chunks = [
        from_images(fit, Images(*(each[first[at : at + step]] - each[second[at : at + step]] for each in images)))
        for at in range(0, len(first), step)
    ]
    return Estimates(*(np.concatenate([getattr(chunk, name) for chunk in chunks]) for name in ("value", "se", "df")))


def f_tail(statistic: Floats | float, df: float, df_resid: Floats | float) -> Floats:
    """With infinite residual df, that of χ² / df."""
    tail: Floats = chdtrc(df, statistic * df) if np.isinf(df_resid).all() else fdtrc(df, df_resid, statistic)
    return tail


def critical(alpha: float, df: Floats) -> Floats:
    alike = len(df) > 1 and df.min() == df.max()
    quantiles: Floats = np.full(len(df), -stdtrit(df[0], alpha / 2)) if alike else -stdtrit(df, alpha / 2)
    return quantiles


def number(value: float) -> float | None:
    return float(value) if isfinite(value) else None


def numbers(values: Floats) -> list[float | None]:
    return [value if isfinite(value) else None for value in values.tolist()]


def intervals(value: Floats, low: Floats, high: Floats) -> list[Interval]:
    columns = zip(numbers(value), numbers(low), numbers(high), strict=True)
    return [{"estimate": value, "ci_low": low, "ci_high": high} for value, low, high in columns]


def transformed(value: Floats, margin: Floats, back: Transform) -> list[Interval]:
    with np.errstate(all="ignore"):
        ends = back(value - margin), back(value + margin)
        return intervals(back(value), np.minimum(*ends), np.maximum(*ends))


def as_estimates(estimates: Estimates, multiplier: Floats, back: Transform | None = None) -> list[Estimate]:
    value, margin = estimates.value, multiplier * estimates.se
    rows = cast(list[Estimate], intervals(value, value - margin, value + margin))
    for row, se, df in zip(rows, numbers(estimates.se), numbers(estimates.df), strict=True):
        row["se"], row["df"] = se, df
    if back:
        for row, interval in zip(rows, transformed(value, margin, back), strict=True):
            row["back"] = interval
    return rows


def as_means(fit: Fit, estimates: Estimates, back: Transform | None = None) -> list[Estimate]:
    return as_estimates(estimates, critical(fit.plan.alpha, estimates.df), back)


def as_tests(estimates: Estimates, multiplier: Floats, p: Floats, back: Transform | None) -> list[Test]:
    rows = cast(list[Test], as_estimates(estimates, multiplier, back))
    for row, statistic, tail in zip(rows, numbers(estimates.statistic), numbers(p), strict=True):
        row["statistic"], row["p"] = statistic, tail
    return rows


def as_verdicts(estimates: Estimates, p: Floats) -> list[Test]:
    """Tests without their intervals."""
    columns = map(numbers, (estimates.value, estimates.se, estimates.df, estimates.statistic, p))
    return [
        {"estimate": value, "ci_low": None, "ci_high": None, "se": se, "df": df, "statistic": statistic, "p": tail}
        for value, se, df, statistic, tail in zip(*columns, strict=True)
    ]


def unadjusted(fit: Fit, functions: Floats, back: Transform | None) -> list[Test]:
    estimates = estimate(fit, functions)
    return as_tests(estimates, critical(fit.plan.alpha, estimates.df), estimates.p, back)
