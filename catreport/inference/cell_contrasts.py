"""Weighted comparisons of marginal means: those that were planned, and those that empty cells call for."""

from collections.abc import Iterator, Sequence
from typing import cast

import numpy as np

from catreport.coding.contrasts_and_points import PlannedContrast
from catreport.fit.estimator import Fit
from catreport.fit.rank import TOLERANCE
from catreport.inference.estimates import as_tests, from_images, images_of
from catreport.inference.grid import Grid, explored
from catreport.inference.multiplicity import Comparisons
from catreport.inference.standardizing import paired_yardstick, pooled_yardstick
from catreport.results.model import Adjustment, Contrast

MOST_OUTSIDE_PAIRS = 24


def family_of(fit: Fit, planned: Sequence[PlannedContrast], method: Adjustment) -> Iterator[Contrast]:
    if not planned:
        return
    grids = [Grid(fit, contrast.factors) for contrast in planned]
    functions = [
        contrast.weights @ grid.functions(cells=np.array(contrast.cells))
        for contrast, grid in zip(planned, grids, strict=True)
    ]
    # A factor whose term was dropped as redundant has no columns, and its levels are not therefore equal.
    functions = [row if np.abs(row).max() > TOLERANCE**2 else row * np.nan for row in functions]
    images = images_of(fit, np.array(functions))
    estimates = from_images(fit, images)
    # Tukey's and Dunnett's methods hold for their own pairs only. Šidák's holds for any two-sided family.
    method = "sidak" if method in ("tukey", "dunnett") else method
    units = (images.spread / estimates.se[:, None])[np.isfinite(estimates.se)]
    rank = int(np.linalg.matrix_rank(units, TOLERANCE)) if len(units) else 0
    family = Comparisons(estimates, method, rank, lambda: images.spread)
    tests = as_tests(estimates, family.multipliers(fit.plan.alpha), family.p(), fit.scale.ratio)
    yardsticks = {factors: pooled_yardstick(fit, factors) for factors in {each.factors for each in planned}}
    for index, (contrast, grid, test) in enumerate(zip(planned, grids, tests, strict=True)):
        row = {
            "name": contrast.name,
            "term": ":".join(contrast.factors),
            "cells": [grid.levels_of(np.array(cell)) for cell in contrast.cells],
            "cell_weights": contrast.weights.tolist(),
            "adjust": method,
            "family_size": len(family.members),
            **test,
        }
        if (yardstick := yardsticks[contrast.factors]) and np.isclose(contrast.weights.clip(0).sum(), 1):
            [row["cohens_d"]] = yardstick.measure(estimates[index : index + 1], fit.plan.alpha)
        if paired := paired_yardstick(fit, functions[index][None, :]):
            [row["d_z"]] = paired.measure(estimates[index : index + 1], fit.plan.alpha)
        yield cast(Contrast, row)


def contrasts(fit: Fit) -> Iterator[Contrast]:
    return family_of(fit, fit.plan.contrasts, fit.plan.options.adjust_contrasts)


def hypotheses(fit: Fit) -> Iterator[Contrast]:
    """A coding's planned contrasts among the marginal means. As coefficients, they hold only where others are zero."""
    for name, coding in fit.plan.codings.items():
        if coding.planned and any(term.factors == (name,) for term in fit.design.factor_terms):
            rows = zip(coding.weights[1 : coding.presented + 1], coding.names, strict=False)
            planned = [
                PlannedContrast(title or "", (name,), tuple((level,) for level in used.tolist()), weights[used])
                for weights, title in rows
                for used in [np.flatnonzero(np.abs(weights) > 1e-10 * np.abs(weights).max())]
            ]
            yield from family_of(fit, planned, "none")


def outside_pairs(fit: Fit) -> Iterator[Contrast]:
    """A control group outside a factorial design shares no level with any other cell, so no simple effect has it."""
    for term in explored(fit, fit.design.factor_terms):
        if len(term.factors) < 2 or not fit.design.dependent:
            continue
        grid = Grid(fit, term.factors)
        filled = grid.cells[np.unique(grid.row_cells)]
        alone = np.all([np.bincount(levels)[levels] == 1 for levels in filled.T], axis=0)
        if 0 < alone.sum() * (~alone).sum() <= MOST_OUTSIDE_PAIRS:
            planned = [
                PlannedContrast("", term.factors, (tuple(cell), tuple(outside)), np.array([1.0, -1]))
                for outside in filled[alone].tolist()
                for cell in filled[~alone].tolist()
            ]
            yield from family_of(fit, planned, fit.plan.options.adjust)
