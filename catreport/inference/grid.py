"""The cells of some factors, with the other predictors averaged over or held at their means."""

from collections.abc import Iterable, Mapping
from functools import cached_property

import numpy as np

from catreport.coding.term_columns import TermLayout
from catreport.data.sample import Floats, Integers
from catreport.fit.crossing import Crossing, values_of
from catreport.fit.estimator import Fit


def explored(fit: Fit, terms: Iterable[TermLayout]) -> list[TermLayout]:
    return [term for term in terms if not fit.plan.options.explored.isdisjoint(term.columns)]


def lone_numbers(fit: Fit) -> list[TermLayout]:
    """The explored terms that are one number, or one function of it."""
    return [term for term in explored(fit, fit.design.terms) if len(term.columns) == len(term.atoms) == 1]


def crossed_with(fit: Fit, factors: tuple[str, ...]) -> list[str]:
    """The factors of every term that holds one of these."""
    return [*dict.fromkeys(name for term in fit.design.terms if {*term.factors} & {*factors} for name in term.factors)]


class Grid(Crossing):
    def __init__(self, fit: Fit, factors: tuple[str, ...], equal_weights: bool = False) -> None:
        super().__init__(fit.plan.sample, factors)
        self.fit, self.equal_weights = fit, equal_weights or fit.plan.options.means == "equal"

    @cached_property
    def others(self) -> list[str]:
        return [name for name in self.fit.design.factor_names if name not in self.factors]

    @cached_property
    def proportional(self) -> list[str]:
        """The factors that get their sample proportions: those that share no term with the grid's."""
        if self.equal_weights:
            return []
        tied = crossed_with(self.fit, self.factors)
        return [name for name in self.others if name not in tied]

    def outside(self) -> list[list[str]]:
        """For each cell with rows, the numbers whose mean lies beyond its own range."""
        found: list[list[str]] = [[] for _ in range(len(self))]
        for name in self.fit.design.numeric_names:
            (lows, highs), mean = self.ranges(values_of(self.sample, name)), self.fit.design.numerics[name].mean
            for cell in np.flatnonzero((lows <= highs) & ((mean < lows) | (highs < mean))):
                found[cell].append(name)
        return found

    def functions(self, numbers: Mapping[str, Floats] | None = None, cells: Integers | None = None) -> Floats:
        """A row L per cell or, for a single cell, per row of `numbers`."""
        cells = self.cells if cells is None else cells
        weights = {name: self.fit.plan.codings[name].shares[None, :] for name in self.proportional}
        for position, name in enumerate(self.factors):
            weights[name] = np.eye(self.shape[position])[cells[:, position]]
        return self.fit.design.functions(weights, numbers)
