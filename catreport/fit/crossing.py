"""A sample's columns, and the cells that some of its factors form."""

from functools import cached_property
from math import prod

import numpy as np

from catreport.data.sample import Factor, Floats, Integers, Numeric, Sample
from catreport.results.model import Levels


def numeric_of(sample: Sample, column: str) -> Numeric:
    variable = sample.variables[column]
    assert isinstance(variable, Numeric)
    return variable


def values_of(sample: Sample, column: str) -> Floats:
    return numeric_of(sample, column).values


def factor_of(sample: Sample, column: str) -> Factor:
    variable = sample.variables[column]
    assert isinstance(variable, Factor)
    return variable


class Crossing:
    """Cells are numbered with the last factor changing fastest."""

    def __init__(self, sample: Sample, factors: tuple[str, ...]) -> None:
        self.sample, self.factors = sample, factors

    def __len__(self) -> int:
        return prod(self.shape)

    @cached_property
    def shape(self) -> tuple[int, ...]:
        return tuple(len(factor_of(self.sample, name).levels) for name in self.factors)

    @cached_property
    def cells(self) -> Integers:
        """Cell × factor."""
        return np.array(list(np.ndindex(*self.shape)), dtype=int)

    @cached_property
    def levels(self) -> list[Levels]:
        return [self.levels_of(cell) for cell in self.cells]

    def along(self, factor: str) -> Integers:
        """The cells' numbers, as combination of the other factors × level of this one."""
        position = self.factors.index(factor)
        return np.moveaxis(np.arange(len(self)).reshape(self.shape), position, -1).reshape(-1, self.shape[position])

    def levels_of(self, cell: Integers) -> Levels:
        positions = zip(self.factors, cell, strict=True)
        return {name: factor_of(self.sample, name).levels[position] for name, position in positions}

    @cached_property
    def row_cells(self) -> Integers:
        """The cell of each row of the sample."""
        cells = np.zeros(len(self.sample.rows), dtype=np.intp)
        for name, size in zip(self.factors, self.shape, strict=True):
            cells *= size
            cells += factor_of(self.sample, name).codes
        return cells

    def empty(self) -> list[Levels]:
        return [self.levels[cell] for cell in np.flatnonzero(np.bincount(self.row_cells, minlength=len(self)) == 0)]

    def ranges(self, values: Floats) -> tuple[Floats, Floats]:
        """The least and the greatest of a column in each cell. An empty cell runs from ∞ to −∞."""
        lows, highs, cells = np.full(len(self), np.inf), np.full(len(self), -np.inf), self.row_cells
        # A worker's arrays were unpickled, and `at` is 30 times slower unless they have numpy's own dtype object.
        values = np.asarray(values, np.float64).view(np.float64)
        np.minimum.at(lows, cells, values)
        np.maximum.at(highs, cells, values)
        return lows, highs


def broadest(cells: list[Levels]) -> list[Levels]:
    """Of cells of terms in a formula's order, those that lie within no earlier one."""
    kept: dict[tuple[str, ...], dict[tuple[str, ...], Levels]] = {}
    for cell in cells:
        if not any(tuple(cell.get(name) for name in factors) in known for factors, known in kept.items()):
            kept.setdefault(tuple(cell), {})[tuple(cell.values())] = cell
    return [cell for known in kept.values() for cell in known.values()]
