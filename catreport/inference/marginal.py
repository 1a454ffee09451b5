"""Estimated marginal means, slopes per group, and the differences among them."""

from collections.abc import Iterator
from typing import cast

import numpy as np

from catreport.coding.term_columns import TermLayout
from catreport.data.sample import Floats
from catreport.fit.crossing import numeric_of
from catreport.fit.estimator import Fit
from catreport.inference.describe import Observer
from catreport.inference.estimates import as_means, estimate_means, unadjusted
from catreport.inference.grid import Grid, explored
from catreport.inference.marginal_slopes import one_step, probed_values
from catreport.inference.pairwise import pairs
from catreport.inference.unobserved import unobserved
from catreport.results.model import Averaging, Estimate, Mean, Pair, Slope


def grid_of(fit: Fit, term: TermLayout) -> Grid:
    return Grid(fit, term.factors, equal_weights=bool(term.atoms))


def averaging(fit: Fit, term: TermLayout) -> Averaging:
    grid = grid_of(fit, term)
    own = {*term.columns}
    higher = [other.columns for other in fit.design.terms if own <= {*other.columns}]
    return Averaging(
        equal=[name for name in grid.others if name not in grid.proportional],
        proportional=grid.proportional,
        interacting=list(dict.fromkeys(name for names in higher for name in names if name not in own)),
    )


def means(fit: Fit, observed: Observer) -> Iterator[Mean]:
    for term in explored(fit, fit.design.factor_terms):
        grid = grid_of(fit, term)
        rows = as_means(fit, estimate_means(fit, grid.functions()), fit.scale.mean)
        lacking = unobserved(fit.plan.sample, grid.factors, list(grid.others))
        for row, names in zip(mean_rows(grid, term.name, rows, observed), lacking, strict=True):
            if names:
                row["unobserved"] = names
            yield row


def mean_rows(grid: Grid, term: str, rows: list[Estimate], observed: Observer) -> Iterator[Mean]:
    for levels, row, group, outside in zip(grid.levels, rows, observed(grid.factors), grid.outside(), strict=True):
        yield cast(Mean, {"term": term, "levels": levels, **row, "observed": group, "outside": outside})


def pairwise(fit: Fit) -> Iterator[Pair]:
    for term in explored(fit, fit.design.factor_terms):
        grid = grid_of(fit, term)
        yield from pairs(grid, term.name, grid.functions())


def probes(fit: Fit) -> Iterator[Pair]:
    """Where a number enters through several terms, as x and I(x^2) do, the first of them stands for all."""
    first = {(term.atoms[0].column, term.factors): term for term in reversed(explored(fit, fit.design.slope_terms))}
    for (column, _), term in reversed(first.items()):
        grid, basis, variable = grid_of(fit, term), fit.design.numerics[column], numeric_of(fit.plan.sample, column)
        lows, highs = grid.ranges(variable.values)
        for sds, value, scaled in probed_values(fit, column):
            inside = np.flatnonzero((lows <= scaled) & (scaled <= highs))
            covered = {frozenset(grid.levels[cell].items()) for cell in inside}
            for pair in pairs(grid, term.name, grid.functions({column: basis.at(scaled)})):
                sides = ({**pair["at"], pair["factor"]: each} for each in (pair["level"], pair["versus"]))
                beyond = [cell for cell in sides if frozenset(cell.items()) not in covered]
                yield {
                    **pair,
                    "variable": column,
                    "value": value,
                    "sds": sds,
                    "extrapolated": bool(beyond),
                    "beyond": beyond,
                }


def slope_functions(fit: Fit, term: TermLayout) -> Floats:
    [atom] = term.atoms
    return grid_of(fit, term).functions({atom.column: one_step(fit, atom)})


def slopes(fit: Fit) -> Iterator[Slope]:
    for term in explored(fit, fit.design.slope_terms):
        tests = unadjusted(fit, slope_functions(fit, term), fit.scale.ratio)
        for levels, test in zip(grid_of(fit, term).levels, tests, strict=True):
            yield {"term": term.name, "variable": term.atoms[0].name, "levels": levels, **test}


def slope_differences(fit: Fit) -> Iterator[Pair]:
    for term in explored(fit, fit.design.slope_terms):
        for pair in pairs(grid_of(fit, term), term.name, slope_functions(fit, term), with_d=False):
            yield {**pair, "variable": term.atoms[0].name}
