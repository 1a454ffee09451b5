"""What figures may draw: the model's curves within inner ranges, and rounded quantiles of the residuals."""

from dataclasses import replace
from functools import partial
from typing import cast

import numpy as np
from scipy.special import ndtri

from catreport.data.combinations import rows_by_code
from catreport.data.disclosure.headcount_rule import HeadcountRule, grain_for
from catreport.data.disclosure.inner_ranges import inner_range
from catreport.data.sample import Floats, Integers, Sample
from catreport.data.weighting import cases_of
from catreport.fit.crossing import numeric_of
from catreport.fit.estimator import Fit, Residuals
from catreport.inference.grid import Grid
from catreport.inference.plot_data import curves
from catreport.results.plots import EffectCurve, Plots, Points, ResidualBin, ResidualSummary

QUARTILES = (0.25, 0.5, 0.75)
MOST_BINS, MOST_QUANTILES = 12, 39
DECIMALS = 1  # of a standardized residual
NO_POINTS = cast(Points, {key: [] for key in Points.__annotations__} | {"factors": {}, "numerics": {}})


def screened_plots(fit: Fit, effects: list[EffectCurve], rule: HeadcountRule) -> Plots:
    """Made afresh, and not from the usual ones, so that nothing of a single row can be left in."""
    sample = fit.plan.sample

    of_one_copy = replace(fit, plan=replace(fit.plan, sample=sample.one_copy))
    plots = Plots(
        points=NO_POINTS,
        parameters=fit.design.rank,
        curves=list(curves(of_one_copy, partial(_ranges_by_cell, sample))),
        effects=effects,
        own_lines=[],
        random=[],
    )
    if fit.diagnosis and (summary := _summary(sample.one_copy, fit.diagnosis.residuals, rule)):
        plots["residuals"] = summary
    return plots


def _ranges_by_cell(sample: Sample, grid: Grid, column: str) -> tuple[Floats, Floats]:
    ends = [inner_range(sample, column, grid.row_cells == cell) or (np.inf, -np.inf) for cell in range(len(grid))]
    variable = numeric_of(sample, column)
    lows, highs = (np.array(ends).T - variable.center) / variable.divisor
    return lows, highs


def _summary(sample: Sample, residuals: Residuals, rule: HeadcountRule) -> ResidualSummary | None:
    """Quantiles, as a bin's mean would follow one outlier, and two bins' totals could differ by one row."""
    cases, values = cases_of(sample.frequencies), residuals.standardized
    rule = replace(rule.at(cases.rows), cases=None)
    weights = np.ones(len(values)) if cases.weights is None else cases.weights
    count = min(MOST_QUANTILES, len(values) // rule.min_count - 1)
    if count < 3 or not (ends := rule.inner_range(values)):
        return None
    shares = np.arange(1, count + 1) / (count + 1)
    quantiles = _quantiles(values, weights, shares).round(DECIMALS)
    inside = (ends[0] <= quantiles) & (quantiles <= ends[1])
    if np.count_nonzero(inside) < 3:
        return None
    return ResidualSummary(
        normal_quantile=ndtri(shares[inside]).tolist(),
        standardized=quantiles[inside].tolist(),
        bins=_bins(residuals, weights, rule),
    )


def _bins(residuals: Residuals, weights: Floats, rule: HeadcountRule) -> list[ResidualBin]:
    fitted, values, bins = residuals.fitted, residuals.standardized, list[ResidualBin]()
    if not (ends := rule.inner_range(fitted)) or np.ptp(ends) < 1e-9 * np.abs(ends).max():
        return bins
    grain = grain_for(ends[1] - ends[0])
    steps = np.rint(fitted.clip(*ends) / grain)
    for rows in rows_by_code(_in_runs(steps, max(4 * rule.min_count, len(steps) // (MOST_BINS + 1)))):
        own, quartiles = rule.at(rows), _quantiles(values[rows], weights[rows], np.array(QUARTILES))
        if own.are_enough(values[rows] <= quartiles[0]) and own.are_enough(values[rows] >= quartiles[2]):
            middle = float(np.rint(np.average(steps[rows], weights=weights[rows])) * grain)
            bins.append(ResidualBin(fitted=middle, quartiles=quartiles.round(DECIMALS).tolist()))
    return bins if bins[1:] else []


def _in_runs(steps: Floats, least: int) -> Integers:
    """Each row's bin. A bin has at least `least` rows if there are so many, and never parts equal values."""
    _, codes, sizes = np.unique(steps, return_inverse=True, return_counts=True)
    bins, current, held = np.zeros(len(sizes), int), 0, 0
    for place, (size, left) in enumerate(zip(sizes, sizes[::-1].cumsum()[::-1], strict=True)):
        if held >= least and left >= least:
            current, held = current + 1, 0
        bins[place], held = current, held + int(size)
    return bins[codes]


def _quantiles(values: Floats, weights: Floats, shares: Floats) -> Floats:
    """Midway between those from below and from above, so that they lean to neither side."""
    below = np.quantile(values, shares, weights=weights, method="inverted_cdf")
    above = -np.quantile(-values, 1 - shares, weights=weights, method="inverted_cdf")
    return np.asarray((below + above) / 2)
