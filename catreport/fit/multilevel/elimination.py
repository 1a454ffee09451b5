"""Integrates out the random effects, batch by batch: the determinant of V, products with its inverse, and T.

Effects are taken along the eigenvectors of Σ, so Γ is diagonal, with the square root s.
"""

from functools import cached_property

import numpy as np

from catreport.data.sample import Floats
from catreport.fit.multilevel.arrays import inverse_roots, squared, times
from catreport.fit.multilevel.batches import Batch
from catreport.fit.multilevel.layout import Layout
from catreport.fit.multilevel.random_part import Factor

# Stands in for an SD of zero. All that is divided by it is first multiplied by it, so no digits are lost.
NEGLIGIBLE_SD = 1e-30


def by_level(matrices: Floats, factor: Factor, segment: slice) -> Floats:
    """The rows of a grouping in a stack, as … × levels × columns of Σ × the rest."""
    rows = matrices[..., segment, :]
    return rows.reshape(*rows.shape[:-2], -1, factor.width, rows.shape[-1])


class Pivot:
    """A batch at its turn, with squares A and the entries B beside them. C = I + sAs, W = sC⁻¹s and K = I − AW."""

    def __init__(self, batch: Batch, flat: Floats, sds: Floats) -> None:
        self.batch, self.sds = batch, sds[batch.columns, None]
        self.squares, beside = batch.fronts(flat)
        scaled = self.squares * self.sds
        scaled *= self.sds.T
        np.einsum("fii->fi", scaled)[:] += 1
        self.roots = inverse_roots(scaled)
        self.log_determinant = -2 * float(np.log(self.roots.diagonal(axis1=1, axis2=2)).sum())
        if batch.reach:
            self.beside = beside / 2
            self.explained = self.shrink(self.beside)  # WB
            self.unexplained = self.beside - times(self.squares, self.explained)  # KB
            batch.subtract_products(flat, self.beside, self.explained)

    def solve(self, right: Floats) -> Floats:
        """sC⁻¹ times some columns. Going through the roots keeps digits that the inverse has lost."""
        return self.sds * times(self.roots, times(self.roots.mT, right))

    def shrink(self, right: Floats) -> Floats:
        """W times some columns."""
        return self.solve(self.sds * right)

    @cached_property
    def inverse(self) -> Floats:
        return squared(self.roots)

    @cached_property
    def precision(self) -> Floats:
        """KA, which is M if nothing is reached. As (I − C⁻¹)/ss′ it would cancel on the diagonal."""
        precision = self.inverse / -self.sds
        precision /= self.sds.T
        diagonal = np.einsum("fij,fij,j->fi", self.squares, self.inverse, self.sds[:, 0]) / self.sds.T
        np.einsum("fii->fi", precision)[:] = diagonal
        return precision


class Elimination:
    def __init__(self, layout: Layout, products: list[Floats], axes: Floats, sds: Floats) -> None:
        self.layout = layout
        flat, sds = layout.assemble(products, axes), np.maximum(sds, NEGLIGIBLE_SD)
        self.pivots = [Pivot(batch, flat, sds) for batch in layout.batches]
        self.log_determinant = sum(pivot.log_determinant for pivot in self.pivots)

    def solve(self, totals: Floats, given: Floats | None = None) -> tuple[Floats, Floats]:
        """For w = w₀ + Zv, from the totals Z′w₀ and the given v: the scores Z′V⁻¹w, and the modes less v."""
        scores, modes = totals.copy(), np.empty(totals.shape)
        for pivot in self.pivots:
            batch, own = pivot.batch, scores[pivot.batch.own]
            right = pivot.sds * own if given is None else pivot.sds * own - given[batch.own] / pivot.sds
            modes[batch.own] = found = pivot.solve(right)
            scores[batch.own] = own - times(pivot.squares, found)
            if batch.reach:
                batch.add_to_reached(scores, pivot.beside, -found)
        for pivot in reversed(self.pivots):
            if (batch := pivot.batch).reach:
                scores[batch.own] -= batch.times_vectors(pivot.unexplained, modes)
                modes[batch.own] -= batch.times_vectors(pivot.explained, modes)
        return scores, modes

    def times_precision(self, vectors: Floats) -> Floats:
        """M times some vectors."""
        return self.solve(np.zeros(vectors.shape), vectors)[0]

    @cached_property
    def backward(self) -> tuple[Floats, list[Floats | float]]:
        """T where the layout has entries, and what later effects take from each pivot's precision, KBTB′K′."""
        flat, losses = np.empty(self.layout.size), list[Floats | float]()
        for pivot in reversed(self.pivots):
            squares, beside = pivot.batch.fronts(flat)
            np.multiply(pivot.inverse, pivot.sds, out=squares)
            squares *= pivot.sds.T
            if pivot.batch.reach:
                explained, unexplained = pivot.batch.times_reached(np.stack([pivot.explained, pivot.unexplained]), flat)
                beside[:] = -explained
                squares += times(explained, pivot.explained.mT)
                losses.append(times(unexplained, pivot.unexplained.mT))
            else:
                losses.append(0.0)
        return flat, losses[::-1]

    @property
    def covariance(self) -> Floats:
        return self.backward[0]

    @cached_property
    def precision(self) -> Floats:
        """The sum over levels of M's diagonal blocks, which is the derivative of log|V| by Σ."""
        total = np.zeros((self.layout.effects.width,) * 2)
        for pivot, loss in zip(self.pivots, self.backward[1], strict=True):
            precision = pivot.precision - loss if pivot.batch.reach else pivot.precision
            for factor, segment in pivot.batch.segments:
                rows = by_level(precision[..., segment], factor, segment)
                blocks = rows.reshape(*rows.shape[:-1], -1, factor.width)
                total[factor.span, factor.span] += np.einsum("flalb->ab", blocks)
        return total
