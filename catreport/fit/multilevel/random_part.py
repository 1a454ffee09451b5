"""The random part of a model, Z, with its columns whitened so that no unit, origin or coding matters."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

import numpy as np

from catreport.data.sample import Floats, Integers
from catreport.fit.multilevel import capacity
from catreport.fit.multilevel.arrays import sum_by, times, whitened
from catreport.fit.multilevel.groupings import Grouping


def slices(sizes: Sequence[int]) -> list[slice]:
    return [slice(start, stop) for start, stop in pairwise([0, *accumulate(sizes)])]


@dataclass(frozen=True)
class Factor:
    """A grouping, and its place among the others."""

    levels: Integers
    count: int
    width: int
    blocks: list[slice]  # of its own columns
    span: slice  # of the columns of all groupings
    effects: slice  # of all effects, which run level by level
    parameters: slice

    def part(self, vectors: Floats) -> Floats:
        """Its rows of some vectors of effects, as levels × columns × vectors."""
        return vectors[self.effects].reshape(self.count, self.width, vectors.shape[1])


class Effects:
    """Each grouping's Σ is a diagonal block of one small matrix, with a row for each of `columns`."""

    def __init__(self, groupings: Sequence[Grouping]) -> None:
        counts = [int(grouping.levels.max()) + 1 for grouping in groupings]
        widths = [sum(grouping.blocks) for grouping in groupings]
        sizes = [count * width for count, width in zip(counts, widths, strict=True)]
        parameters = [sum(size * (size + 1) // 2 for size in grouping.blocks) for grouping in groupings]
        advice = "Remove random slopes, or their correlations."
        capacity.require(sum(parameters), capacity.VARIANCE_PARAMETERS, "random variances and correlations", advice)
        places = zip(groupings, counts, widths, slices(widths), slices(sizes), slices(parameters), strict=True)
        self.factors = [
            Factor(grouping.levels.astype(np.intp), count, width, slices(grouping.blocks), *place)
            for grouping, count, width, *place in places
        ]
        self.rows, self.size, self.width = len(groupings[0].levels), sum(sizes), sum(widths)
        self.counts = np.repeat(counts, widths)  # of levels, for each column
        self.blocks = slices([size for grouping in groupings for size in grouping.blocks])

        given = np.hstack([grouping.columns for grouping in groupings], dtype=float)
        self.columns = np.empty_like(given, order="F")
        self.to_given = np.zeros((self.width, self.width))  # turns effects into those of the columns as given
        self.correlated = np.zeros((self.width, self.width), dtype=bool)
        for block in self.blocks:
            self.columns[:, block], triangle = whitened(given[:, block])
            self.to_given[block, block] = np.linalg.inv(triangle)
            self.correlated[block, block] = True

        # The variance parameters are Σ's coordinates along these orthonormal matrices, each called E.
        self.first, self.second = np.nonzero(np.tril(self.correlated))
        self.directions = np.zeros((len(self.first), self.width, self.width))
        each, entries = np.arange(len(self.first)), np.where(self.first == self.second, 1, np.sqrt(0.5))
        self.directions[each, self.first, self.second] = self.directions[each, self.second, self.first] = entries

    def coordinates(self, matrices: Floats) -> Floats:
        """tr(E·matrix) for each E."""
        flat = matrices.reshape(*matrices.shape[:-2], self.width**2)
        return np.asarray(flat @ self.directions.reshape(len(self.directions), -1).T)

    def totals(self, rows: Floats) -> Floats:
        """Z′ times some columns."""
        totals = np.empty((self.size, rows.shape[1]))
        for factor in self.factors:
            for index, column in enumerate(self.columns[:, factor.span].T):
                factor.part(totals)[:, index] = sum_by(factor.levels, rows * column[:, None], factor.count)
        return totals

    def per_row(self, vector: Floats) -> Floats:
        """Z times a vector of effects, given as one column."""
        rows = np.zeros(self.rows)
        for factor in self.factors:
            for column, effects in zip(self.columns[:, factor.span].T, factor.part(vector)[..., 0].T, strict=True):
                rows += column * effects[factor.levels]
        return rows

    def apply(self, matrix: Floats, vectors: Floats) -> Floats:
        """Each level's effects, multiplied by its grouping's block of the matrix."""
        result = np.empty(vectors.shape)
        for factor in self.factors:
            factor.part(result)[:] = times(matrix[factor.span, factor.span], factor.part(vectors))
        return result

    def along_directions(self, vector: Floats) -> Floats:
        """E times a vector of effects, with a column for each E."""
        result = np.zeros((self.size, len(self.directions)))
        for factor in self.factors:
            own = self.directions[factor.parameters, factor.span, factor.span]
            factor.part(result)[..., factor.parameters] = np.inner(factor.part(vector)[..., 0], own).mT
        return result

    def outer(self, left: Floats, right: Floats) -> Floats:
        """The sum, over levels and vectors, of the outer products of a level's effects."""
        result = np.zeros((self.width, self.width))
        for factor in self.factors:
            first, second = (factor.part(side).swapaxes(0, 1).reshape(factor.width, -1) for side in (left, right))
            result[factor.span, factor.span] = first @ second.T
        return result
