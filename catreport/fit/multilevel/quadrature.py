"""Adaptive Gauss–Hermite quadrature for a lone random intercept, with the exact derivatives of that approximation.

A group's effect is sv, with v standard normal, and h(v) is the log of its joint density with the group's outcomes. The
nodes are centred on the mode of h and scaled by its curvature there, so both move with the parameters.
"""

from collections.abc import Iterator
from functools import cache, cached_property
from itertools import pairwise, starmap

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
        self.starts = np.searchsorted(self.levels, np.arange(factor.count + 1))
        self.centres = self.sd * self.scores[:, 0] * np.sign(self.effects.columns[0, 0])
        _, self.weights, self.skews = self.model.outcome.moments(self.predictor)
        self.curvatures = 1 + self.sd**2 * self.by_group(self.weights)
        self.shifts = nodes / np.sqrt(self.curvatures)
        self.values = self.centres + self.shifts  # nodes × groups

        self.posterior, self.residuals = np.empty((2, *self.values.shape))
        self.mean_residuals = np.empty(self.effects.rows)
        loglik = sum(self.integrate_over(groups, log_weights) for groups in self.parts())
        return float(np.log(self.curvatures).sum() - 2 * loglik)

    def parts(self) -> Iterator[slice]:
        """Of the groups, with few enough rows to be taken at all nodes within the processor's cache."""
        _, firsts = np.unique(self.starts[:-1] * self.model.points // NUMBERS_AT_ONCE, return_index=True)
        return starmap(slice, pairwise([*firsts, len(self.starts) - 1]))

    def integrate_over(self, groups: slice, log_weights: Floats) -> float:
        """Also keeps what the slopes need of these groups' residuals."""
        first = self.starts[groups.start]
        rows, edges = slice(first, self.starts[groups.stop]), self.starts[groups] - first
        sizes, values = np.diff(edges, append=rows.stop - first), self.values[:, groups]
        predictor = self.fixed_part[rows] + (self.sd * values).repeat(sizes, axis=1)
        deviances, residuals = self.model.outcome.deviances(predictor, rows)
        terms = log_weights - (np.add.reduceat(deviances, edges, axis=1) + values**2) / 2
        peaks = terms.max(axis=0)
        terms = np.exp(terms - peaks)
        sums = terms.sum(axis=0)
        self.posterior[:, groups] = posterior = terms / sums
        self.residuals[:, groups] = np.add.reduceat(residuals, edges, axis=1)
        self.mean_residuals[rows] = np.einsum("ij,ij->j", posterior.repeat(sizes, axis=1), residuals)
        return float(np.sum(peaks + np.log(sums)))

    def by_group(self, rows: Floats) -> Floats:
        return np.add.reduceat(rows, self.starts[:-1])

    @cached_property
    def slopes(self) -> tuple[Floats, Floats]:
        sd, levels, curvatures = self.sd, self.levels, self.curvatures
        weights, skews = self.by_group(self.weights), self.by_group(self.skews)
        rises = self.posterior * (sd * self.residuals - self.values)  # of h
        by_curvature = -(1 + np.sum(rises * self.shifts, axis=0)) / (2 * curvatures)
        by_centre = (rises.sum(axis=0) + by_curvature * sd**3 * skews) / curvatures

        by_row = (sd**2 * by_curvature)[levels] * self.skews - (sd * by_centre)[levels] * self.weights
        by_row += self.mean_residuals
        by_sd = np.sum(self.posterior * self.residuals * self.values)
        by_sd += by_curvature @ (2 * sd * weights + sd**2 * skews * self.centres)
        by_sd += by_centre @ (self.centres * (1 / sd - sd * weights))
        return -2 * by_row @ self.model.x, np.array([[-by_sd / sd]])
