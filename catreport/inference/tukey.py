"""The studentized range's upper tail by fixed quadrature: scipy's values, for thousands of pairs at once."""

from functools import lru_cache
from typing import Any

import numpy as np
from scipy.special import ndtr
lazy from scipy.interpolate import make_interp_spline

from catreport.data.sample import Floats

WIDEST_RANGE = 50.0  # its tail is near 1e-270


@lru_cache(maxsize=64)
def log_range_tail(means: int) -> Any:
    """log P(the range of that many standard normal values > w), as a spline in w."""
    w = np.concatenate([np.arange(0, 10, 0.05), np.arange(10, WIDEST_RANGE + 1, 0.5)])[:, None]
    step = 0.125
    largest = w / 2 + np.arange(-9, 9, step)
    below = ndtr(largest)
    with np.errstate(divide="ignore"):
        some_far_below = -np.expm1((means - 1) * np.log1p(-ndtr(largest - w) / below))
    density = means * np.exp(-(largest**2) / 2) / np.sqrt(2 * np.pi) * below ** (means - 1)
    return make_interp_spline(w[:, 0], np.log(step * (density * some_far_below).sum(axis=1)), k=5)


def studentized_range_tail(q: Floats, means: int, df: Floats) -> Floats:
    tails, octaves = np.empty(len(q)), np.floor(np.log2(df))
    for octave in np.unique(octaves):
        tails[octaves == octave] = tail_for_like_df(q[octaves == octave], means, df[octaves == octave])
    return tails


def tail_for_like_df(q: Floats, means: int, df: Floats) -> Floats:
    spline = log_range_tail(means)

    def log_tail(w: Floats) -> Floats:
        return np.asarray(np.where(w < WIDEST_RANGE, spline(np.minimum(w, WIDEST_RANGE)), -np.inf))

    if np.isinf(df[0]):
        return np.exp(log_tail(q))
    # The trapezoid rule over t, the log of the estimated SD, in a window around each integrand's peak.
    widest, narrowest = 1 / np.sqrt(2 * df.min()), 1 / np.sqrt(2 * df.max())
    window = np.arange(-9 * widest - 25 / df.min(), 9 * widest, min(0.7 * narrowest, 0.04))

    def log_density(t: Floats, df: Floats) -> Floats:
        return df * (t - np.expm1(2 * t) / 2)

    tails, step = [], 1 + 200_000 // len(window)
    for first in range(0, len(q), step):
        some, their_df = q[first : first + step, None], df[first : first + step, None]
        t = window - np.log1p(some**2 / (2 * their_df)) / 2
        total = np.exp(log_density(window, their_df)).sum(axis=1)
        tails.append(np.exp(log_density(t, their_df) + log_tail(some * np.exp(t))).sum(axis=1) / total)
    return np.concatenate(tails)
