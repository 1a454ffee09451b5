"""Means, spreads and totals in which a row stands for as many cases as its weight. Without weights, it is one."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from catreport.data.cell_values import Mask
from catreport.data.sample import Floats, Integers, Numeric, Sample

MOST_SINGLE_CASES = 200_000


def case_weights(sample: Sample) -> Floats | None:
    trials = sample.variables[sample.trials] if sample.trials else None
    return times(trials.values, row_weights(sample)) if isinstance(trials, Numeric) else row_weights(sample)


def row_weights(sample: Sample) -> Floats | None:
    """Without any trials."""
    return sample.survey.weights if sample.survey else sample.frequencies


def times(values: Floats, weights: Floats | None) -> Floats:
    return values if weights is None else values * weights


def total(values: Floats | Mask, weights: Floats | None) -> float:
    return float(values.sum() if weights is None else values @ weights)


def at_ranks(values: Floats, weights: Floats | None, ranks: Sequence[int]) -> Floats:
    """The values of the cases that have these places, from 0, in rising order."""
    if weights is None:
        return np.sort(values)[list(ranks)]
    order = np.argsort(values)
    return np.asarray(values[order[np.searchsorted(weights[order].cumsum(), ranks, "right")]])


class Cases(NamedTuple):
    """Single cases, for residuals and figures: all of them or, of very many, some from each row."""

    rows: Integers | slice
    weights: Floats | None = None  # how many each stands for


def cases_of(frequencies: Floats | None) -> Cases:
    if frequencies is None:
        return Cases(slice(None))
    is_few = frequencies.sum() <= MOST_SINGLE_CASES
    kept = frequencies if is_few else np.minimum(frequencies, max(MOST_SINGLE_CASES // len(frequencies), 1))
    rows = np.arange(len(kept)).repeat(kept.astype(int))
    return Cases(rows, None if is_few else (frequencies / kept)[rows])


def mean_of(values: Floats, weights: Floats | None) -> float:
    return float(np.average(values, weights=weights))


def sd_of(values: Floats, weights: Floats | None) -> float:
    """On one case fewer than there are."""
    cases = len(values) if weights is None else float(weights.sum())
    return float(np.sqrt(mean_of((values - mean_of(values, weights)) ** 2, weights) * cases / (cases - 1)))


def per_copy(sample: Sample, totals: Floats | Integers) -> list[float]:
    """Totals over a sample's rows, as their means over any imputed copies. Whole ones are of type int."""
    means = totals / len(sample.copies) if sample.copies else totals
    return [*(means if (means % 1).any() or means.max(initial=0) > 2**53 else means.astype(int)).tolist()]
