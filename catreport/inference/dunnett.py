"""The tail of the largest |t| in a family with any correlations, the same on every run.

A multivariate t is a direction times a radius. Given the direction, the tail is that of an F distribution, so only
the directions need averaging over, and fixed Sobol points do that.
"""

from collections.abc import Callable
from functools import lru_cache

import numpy as np
from scipy.special import ndtri
lazy from scipy.stats import qmc

from catreport.data.sample import Floats
from catreport.fit.rank import lengths
from catreport.inference.estimates import f_tail

BLOCKS, BLOCK_POINTS, BINS = 16, 2**13, 1000
MANY = 100  # comparisons, past which a direction is costly, and its reach varies little


@lru_cache(maxsize=16)
def reaches(correlation: bytes, size: int) -> tuple[Floats, Floats]:
    """The largest |t| per unit of radius, binned over the directions, and each bin's share."""
    values, axes = np.linalg.eigh(np.frombuffer(correlation).reshape(size, size))
    root = axes * np.sqrt(np.maximum(values, 0)) @ axes.T  # symmetric, so it does not depend on the axes' signs
    points = qmc.Sobol(size, rng=0)
    blocks = (ndtri(points.random(BLOCK_POINTS) + 2**-31) for _ in range(BLOCKS if size <= MANY else BLOCKS // 4))
    reach = np.concatenate([np.abs(block @ root).max(axis=1) / lengths(block) for block in blocks])
    counts, totals = np.histogram(reach, BINS, (0, 1))[0], np.histogram(reach, BINS, (0, 1), weights=reach)[0]
    return totals[counts > 0] / counts[counts > 0], counts[counts > 0] / len(reach)


def largest_t_tail(spread: Floats) -> Callable[[Floats, Floats], Floats]:
    unit, size = spread / lengths(spread)[:, None], len(spread)
    reach, shares = reaches((np.round(unit @ unit.T, 10) + 0.0).tobytes(), size)
    return lambda t, df: f_tail((t[:, None] / reach) ** 2 / size, size, df[:, None]) @ shares
