"""The cells of some factors, with the other predictors averaged over or held at their means."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from catreport.data.sample import Floats, Integers
from catreport.fit.crossing import Crossing
from catreport.fit.estimator import Fit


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
        tied = {name for term in self.fit.design.terms if {*term.factors} & {*self.factors} for name in term.factors}
        return [name for name in self.others if name not in tied]

    def functions(self, numbers: Mapping[str, Floats] | None = None, cells: Integers | None = None) -> Floats:
        """A row L per cell or, for a single cell, per row of `numbers`."""
        cells = self.cells if cells is None else cells
        weights = {name: self.fit.plan.codings[name].shares[None, :] for name in self.proportional}
        for position, name in enumerate(self.factors):
            weights[name] = np.eye(self.shape[position])[cells[:, position]]
        return self.fit.design.functions(weights, numbers)
