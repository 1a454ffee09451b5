"""Means, spreads and totals in which a row stands for as many cases as its weight. Without weights, it is one."""

import numpy as np

from catreport.data.sample import Floats, Integers, Numeric, Sample


def case_weights(sample: Sample) -> Floats | None:
    if sample.survey:
        return sample.survey.weights
    trials = sample.variables[sample.trials] if sample.trials else None
    return trials.values if isinstance(trials, Numeric) else None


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
