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


def cases_by_level(codes: Integers, weights: Floats | None) -> list[float]:
    """Whole numbers, unless they are a survey's."""
    totals = np.bincount(codes, weights)
    return [*(totals if (totals % 1).any() else totals.astype(int)).tolist()]
