"""Whether a marginal mean averages over levels that its group never has, as that of a boys' school does over girls."""

import numpy as np

from catreport.data.sample import Sample
from catreport.fit.crossing import Crossing, factor_of

LEAST_SHARE, LEAST_EXPECTED = 1 / 3, 10  # of the sample in those levels, and the rows that chance would put there
GLANCE = 5_000  # rows that show, of most pairs of factors, that every combination occurs


def unobserved(sample: Sample, factors: tuple[str, ...], others: list[str]) -> list[list[str]]:
    """For each cell of the factors, those of the `others` of which that holds."""
    crossing, step = Crossing(sample, factors), max(len(sample.rows) // GLANCE, 1)
    found: list[list[str]] = [[] for _ in crossing.levels]
    for name in (name for name in others if not _counts(sample, factors, name, step).all()):
        counts = _counts(sample, factors, name, 1)
        lacking = (counts == 0) @ counts.sum(axis=0) / counts.sum()
        for cell in np.flatnonzero((lacking >= LEAST_SHARE) & (lacking * counts.sum(axis=1) >= LEAST_EXPECTED)):
            found[cell].append(name)
    return found


def _counts(sample: Sample, factors: tuple[str, ...], other: str, step: int) -> np.ndarray:
    """Cell × the other factor's level, in every so many rows."""
    crossing = Crossing(sample, (*factors, other))
    cells = np.ravel_multi_index([factor_of(sample, name).codes[::step] for name in crossing.factors], crossing.shape)
    weights = None if sample.frequencies is None else sample.frequencies[::step]
    return np.bincount(cells, weights, len(crossing)).reshape(-1, crossing.shape[-1])
