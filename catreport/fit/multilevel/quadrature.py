"""Adaptive Gauss–Hermite quadrature for a lone random intercept, with the exact derivatives of that approximation.

A group's effect is sv, with v standard normal, and h(v) is the log of its joint density with the group's outcomes. The
nodes are centred on the mode of h and scaled by its curvature there, so both move with the parameters.
"""

from functools import cache, cached_property

import numpy as np
from numpy.polynomial.hermite_e import hermegauss

from catreport.data.sample import Floats
from catreport.fit.multilevel.laplace import Laplace

LEAST_SD = 1e-7  # the derivative by the variance is that by the SD, over twice the SD
NUMBERS_AT_ONCE = 50_000


@cache
def rule(points: int) -> tuple[Floats, Floats]:
    """Nodes, and the log weights for integrating with respect to dv / √(2π), each as a column."""
    nodes, weights = hermegauss(points)
    return nodes[:, None], (np.log(weights / weights.sum()) + nodes**2 / 2)[:, None]


class Quadrature(Laplace):
    """Rows are in the order of their groups."""

    def integrate(self) -> float:
        factor, (nodes, log_weights) = self.effects.factors[0], rule(self.model.points)
        self.levels, self.sd = factor.levels, max(float(self.position.sds[0]), LEAST_SD)
        self.starts = np.searchsorted(self.levels, np.arange(factor.count))
        self.centres = self.sd * self.scores[:, 0] * np.sign(self.effects.columns[0, 0])
        _, self.weights, self.skews = self.model.outcome.moments(self.predictor)
        self.curvatures = 1 + self.sd**2 * self.by_group(self.weights)
        self.shifts = nodes / np.sqrt(self.curvatures)
        self.values = self.centres + self.shifts  # nodes × groups

        deviances, self.residuals = np.empty((2, *self.values.shape))
        for part in self.parts:
            self.last_rows = self.rows_at(part)
            deviances[part], self.residuals[part] = (self.by_group(rows) for rows in self.last_rows)
        terms = log_weights - (deviances + self.values**2) / 2
        peaks = terms.max(axis=0)
        terms = np.exp(terms - peaks)
        sums = terms.sum(axis=0)
        self.posterior = terms / sums
        return float(np.sum(np.log(self.curvatures) - 2 * (peaks + np.log(sums))))

    @property
    def parts(self) -> list[slice]:
        """Of the nodes, small enough to be taken with all rows at once."""
        size = max(1, NUMBERS_AT_ONCE // self.effects.rows)
        return [slice(start, start + size) for start in range(0, self.model.points, size)]

    def by_group(self, rows: Floats) -> Floats:
        return np.add.reduceat(rows, self.starts, axis=-1)

    def rows_at(self, part: slice) -> tuple[Floats, Floats]:
        return self.model.outcome.deviances(self.fixed_part + (self.sd * self.values[part]).take(self.levels, axis=1))

    @cached_property
    def slopes(self) -> tuple[Floats, Floats]:
        sd, levels, curvatures = self.sd, self.levels, self.curvatures
        weights, skews = self.by_group(self.weights), self.by_group(self.skews)
        rises = self.posterior * (sd * self.residuals - self.values)  # of h
        by_curvature = -(1 + np.sum(rises * self.shifts, axis=0)) / (2 * curvatures)
        by_centre = (rises.sum(axis=0) + by_curvature * sd**3 * skews) / curvatures

        by_row = (sd**2 * by_curvature)[levels] * self.skews - (sd * by_centre)[levels] * self.weights
        for index, part in enumerate(reversed(self.parts)):
            residuals = (self.rows_at(part) if index else self.last_rows)[1]
            by_row += np.einsum("ij,ij->j", self.posterior[part].take(levels, axis=1), residuals)
        by_sd = np.sum(self.posterior * self.residuals * self.values)
        by_sd += by_curvature @ (2 * sd * weights + sd**2 * skews * self.centres)
        by_sd += by_centre @ (self.centres * (1 / sd - sd * weights))
        return -2 * by_row @ self.model.x, np.array([[-by_sd / sd]])
