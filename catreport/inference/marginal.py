"""Estimated marginal means, slopes per group, and the differences among them."""

from collections.abc import Iterator
from typing import cast

import numpy as np
from scipy.special import expit, logit

from catreport.coding.term_columns import TermLayout
from catreport.data.sample import Floats, Numeric
from catreport.fit.basis import Feature
from catreport.fit.model import Fit
from catreport.inference.describe import Observer
from catreport.inference.estimates import as_estimates, critical, estimate, numbers, transformed, unadjusted
from catreport.inference.grid import Grid
from catreport.inference.pairs import pairs
from catreport.inference.scales import to_outcome, to_ratio
from catreport.results.model import Averaging, Estimate, Mean, Pair, Probability, Slope


def factor_terms(fit: Fit) -> list[TermLayout]:
    return [term for term in fit.terms if term.factors and not term.atoms]


def slope_terms(fit: Fit) -> list[TermLayout]:
    return [term for term in fit.terms if term.factors and len(term.atoms) == 1]


def grid_of(fit: Fit, term: TermLayout) -> Grid:
    return Grid(fit, term.factors, equal_weights=bool(term.atoms))


def averaging(fit: Fit, term: TermLayout) -> Averaging:
    grid = grid_of(fit, term)
    own = {*term.factors, *(atom.column for atom in term.atoms)}
    columns = [[*other.factors, *(atom.column for atom in other.atoms)] for other in fit.terms]
    higher = [names for names in columns if own <= {*names}]
    return Averaging(
        equal=[name for name in grid.others if name not in grid.proportional],
        proportional=grid.proportional,
        interacting=list(dict.fromkeys(name for names in higher for name in names if name not in own)),
    )


def means(fit: Fit, observed: Observer) -> Iterator[Mean]:
    for term in factor_terms(fit):
        grid = grid_of(fit, term)
        rows = as_estimates(estimate(fit, grid.functions()), critical(fit.plan.alpha, fit.df), to_outcome(fit))
        for levels, row, group in zip(grid.levels, rows, observed(term.factors), strict=True):
            yield {"term": term.name, "levels": levels, **row, "observed": group}


def probabilities(fit: Fit, categories: tuple[str, ...], observed: Observer) -> Iterator[Probability]:
    for term in factor_terms(fit):
        grid = grid_of(fit, term)
        for levels, function, group in zip(grid.levels, grid.functions(), observed(term.factors), strict=True):
            for category, row in zip(categories, category_probabilities(fit, function), strict=True):
                yield {
                    "term": term.name,
                    "levels": levels,
                    "category": category,
                    "estimate": row["estimate"],
                    "se": row["se"],
                    "ci_low": row["ci_low"],
                    "ci_high": row["ci_high"],
                    "observed": group,
                }


def cumulative_functions(fit: Fit, function: Floats) -> Floats:
    """The log odds of each category or a lower one, for one row L."""
    cuts = np.eye(len(fit.maximum.parameters) - fit.design.width + 1)[:, 1:]
    return np.hstack([np.tile(-function, (len(cuts), 1)), cuts])


def category_probabilities(fit: Fit, function: Floats, offset: float = 0.0) -> list[Estimate]:
    """By the delta method. The intervals are formed on the log odds, so that they stay between 0 and 1."""
    functions = cumulative_functions(fit, function)
    cumulative = expit(estimate(fit, functions, -offset).value)
    gradient = np.diff(np.pad(functions * (cumulative * (1 - cumulative))[:, None], [(1, 1), (0, 0)]), axis=0)
    probability, se = np.diff(cumulative, prepend=0, append=1), estimate(fit, gradient).se
    with np.errstate(all="ignore"):
        margin = critical(fit.plan.alpha, fit.df) * se / (probability * (1 - probability))
    rows = transformed(logit(probability), margin, lambda values: expit(values))
    return [cast(Estimate, {**row, "se": error}) for row, error in zip(rows, numbers(se), strict=True)]


def pairwise(fit: Fit) -> Iterator[Pair]:
    for term in factor_terms(fit):
        grid = grid_of(fit, term)
        yield from pairs(grid, term.name, grid.functions())


def probes(fit: Fit) -> Iterator[Pair]:
    """Where a number enters through several terms, as x and I(x^2) do, the first of them stands for all."""
    first = {(term.atoms[0].column, term.factors): term for term in reversed(slope_terms(fit))}
    for (column, _), term in reversed(first.items()):
        grid, basis, variable = grid_of(fit, term), fit.design.numerics[column], fit.plan.sample.variables[column]
        assert isinstance(variable, Numeric)
        sd, (lows, highs) = float(variable.values.std(ddof=1)), grid.ranges(variable.values)
        for sds in (-1, 0, 1):
            scaled = basis.mean + sds * sd
            if np.isfinite(row := basis.at(scaled)).all():
                value = scaled * variable.divisor + variable.center
                covered = {
                    frozenset(grid.levels[cell].items())
                    for cell in np.flatnonzero((lows <= scaled) & (scaled <= highs))
                }
                for pair in pairs(grid, term.name, grid.functions({column: row})):
                    sides = {
                        frozenset({**pair["at"], pair["factor"]: level}.items())
                        for level in (pair["level"], pair["versus"])
                    }
                    yield {**pair, "variable": column, "value": value, "sds": sds, "extrapolated": not sides <= covered}


def slope_functions(fit: Fit, term: TermLayout) -> Floats:
    [atom] = term.atoms
    basis = fit.design.numerics[atom.column]
    unit = basis.per_unit(Feature([atom])) if atom.function else basis.derivative()
    return grid_of(fit, term).functions({atom.column: unit})


def slopes(fit: Fit) -> Iterator[Slope]:
    for term in slope_terms(fit):
        tests = unadjusted(fit, slope_functions(fit, term), to_ratio(fit))
        for levels, test in zip(grid_of(fit, term).levels, tests, strict=True):
            yield {"term": term.name, "variable": term.atoms[0].name, "levels": levels, **test}


def slope_differences(fit: Fit) -> Iterator[Pair]:
    for term in slope_terms(fit):
        for pair in pairs(grid_of(fit, term), term.name, slope_functions(fit, term), with_d=False):
            yield {**pair, "variable": term.atoms[0].name}
