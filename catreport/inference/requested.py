"""What the config asks for under `contrasts` and `predict`."""

from bisect import bisect_left
from collections.abc import Iterator

import numpy as np
from numpy.polynomial.hermite_e import hermegauss

from catreport.coding.contrasts_and_points import Point
from catreport.data.sample import Floats, Numeric, evaluate
from catreport.fit.model import Fit
from catreport.inference.distribution import distribution
from catreport.inference.estimates import Estimates, as_estimates, as_tests, critical, estimate, transformed
from catreport.inference.grid import Grid
from catreport.inference.marginal import category_probabilities
from catreport.inference.multiplicity import adjust
from catreport.inference.scales import to_outcome, to_ratio
from catreport.results.model import Contrast, Interval, Prediction


def contrasts(fit: Fit) -> Iterator[Contrast]:
    planned = fit.plan.contrasts
    if not planned:
        return
    grids = [Grid(fit, contrast.factors) for contrast in planned]
    functions = [
        contrast.weights @ grid.functions(cells=np.array(contrast.cells))
        for contrast, grid in zip(planned, grids, strict=True)
    ]
    family = estimate(fit, np.array(functions))
    # Tukey's and Dunnett's methods hold for their own pairs only. Šidák's holds for any two-sided family.
    method = "sidak" if fit.plan.options.adjust in ("tukey", "dunnett") else fit.plan.options.adjust
    tested = np.isfinite(family.se)
    rank = int(np.linalg.matrix_rank(family.spread[tested] / family.se[tested, None], 1e-7)) if tested.any() else 0
    adjusted = adjust(family, method, fit.plan.alpha, rank)
    tests = as_tests(family, adjusted.multiplier, adjusted.p, to_ratio(fit))
    for contrast, grid, test in zip(planned, grids, tests, strict=True):
        yield {
            "name": contrast.name,
            "term": ":".join(contrast.factors),
            "cells": [grid.levels_of(np.array(cell)) for cell in contrast.cells],
            "cell_weights": contrast.weights.tolist(),
            "adjust": method,
            "family_size": adjusted.size,
            **test,
        }


def prediction(fit: Fit, point: Point, categories: tuple[str, ...]) -> Prediction:
    sample, grid, cell = fit.plan.sample, Grid(fit, tuple(point.levels)), np.array(list(point.levels.values()), int)
    row = Prediction(at={**grid.levels_of(cell), **point.values}, outside_data=[])
    scaled: dict[str, Floats] = {}
    for column, value in point.values.items():
        variable = sample.variables[column]
        assert isinstance(variable, Numeric)
        scaled[column] = np.array([(value - variable.center) / variable.divisor])
        if not variable.values.min() <= scaled[column][0] <= variable.values.max():
            row["outside_data"].append(column)
    numbers = {name: basis.at(scaled[name]) for name, basis in fit.design.numerics.items() if name in scaled}
    offset = sum(
        float(evaluate(atom, scaled[atom.column])[0]) for atom in sample.formula.offsets if atom.column in scaled
    )
    function = grid.functions(numbers, cell[None, :])
    if fit.family == "ordinal":
        row["probabilities"] = dict(zip(categories, category_probabilities(fit, function[0], offset), strict=True))
        return row
    mean, multiplier = estimate(fit, function, offset), critical(fit.plan.alpha, fit.df)
    [row["mean"]] = as_estimates(mean, multiplier, to_outcome(fit))
    if fit.family == "gaussian":
        margin = multiplier * np.sqrt(mean.se**2 + fit.dispersion)
        [row["new_row"]] = transformed(mean.value, margin, to_outcome(fit) or np.positive)
    elif fit.family != "binomial":
        row["new_row"] = count_interval(fit, mean)
    return row


def count_interval(fit: Fit, mean: Estimates) -> Interval:
    """Quantiles of a new count, whose distribution is averaged over the uncertainty in its mean."""
    nodes, shares = hermegauss(128)
    predictors = mean.value + mean.se * nodes
    if not mean.value[0] + 3 * mean.se[0] < 30:  # not estimable, or beyond any count
        return Interval(estimate=None, ci_low=None, ci_high=None)
    counts = distribution(fit, np.minimum(predictors, 35))

    def quantile(probability: float) -> float:
        return bisect_left(range(2**52), probability, key=lambda count: counts.cdf(count) @ shares / shares.sum())

    tail = fit.plan.alpha / 2
    return Interval(estimate=float(np.exp(mean.value[0])), ci_low=quantile(tail), ci_high=quantile(1 - tail))
