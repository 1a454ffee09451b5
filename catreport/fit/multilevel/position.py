"""A value of the parameters, and the coordinates in which steps are taken from it.

A step changes the symmetric square root of Σ, so there is no boundary, and no order or rotation of a block's columns
matters. Its unit is the size of the SDs that it changes, or the error of a level's mean if that is larger.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from catreport.data.sample import Floats
from catreport.fit.multilevel.random_part import Effects

STARTING_SD = 0.5


@dataclass(frozen=True)
class Position:
    effects: Effects
    errors: Floats  # of a level's mean, for each column
    fixed: Floats  # the coefficients, unless they are profiled out
    axes: Floats  # Σ's eigenvectors, along which all derivatives by Σ are taken
    sds: Floats  # the roots of its eigenvalues

    @cached_property
    def widths(self) -> Floats:
        return np.hypot(self.sds, self.errors)

    @cached_property
    def units(self) -> Floats:
        first, second = self.widths[self.effects.first], self.widths[self.effects.second]
        return 2 * first * second / (first + second)

    @cached_property
    def rates(self) -> Floats:
        """The change in each coefficient and variance parameter, per unit of step."""
        sums = self.sds[self.effects.first] + self.sds[self.effects.second]
        return np.concatenate([np.ones(len(self.fixed)), sums * self.units])

    def distance_to(self, other: Position) -> float:
        """Between the variance parameters, in units of step."""
        turn = self.axes.T @ other.axes
        change = self.effects.coordinates((turn * other.sds) @ turn.T - np.diag(self.sds))
        return float(np.linalg.norm(change / self.units))

    def root_after(self, step: Floats) -> Floats:
        change = np.einsum("i,iab->ab", step[len(self.fixed) :] * self.units, self.effects.directions)
        return np.asarray(np.diag(self.sds) + change)

    def moved(self, step: Floats) -> Position:
        root = self.root_after(step)
        axes, sds = self.axes.copy(), root.diagonal().copy()
        for block in self.effects.blocks:
            if block.stop - block.start > 1:
                sds[block], turn = np.linalg.eigh(root[block, block])
                axes[block, block] = axes[block, block] @ turn
        return Position(self.effects, self.errors, self.fixed + step[: len(self.fixed)], axes, np.abs(sds))

    def with_sds(self, sds: Floats) -> Position:
        return replace(self, sds=sds)

    def hessian(self, curvature: Floats, slope: Floats) -> Floats:
        """By the step, from the second derivatives by the parameters and the first by Σ."""
        hessian = curvature * self.rates * self.rates[:, None]
        bend = self.effects.coordinates(slope @ self.effects.directions)
        hessian[len(self.fixed) :, len(self.fixed) :] += 2 * bend * self.units * self.units[:, None]
        return hessian

    def rising_part(self, slope: Floats) -> Floats:
        """The derivative by Σ without its negative eigenvalues, of which it has none at an optimum."""
        scales = self.widths * self.widths[:, None]
        values, vectors = np.linalg.eigh(slope * scales * self.effects.correlated)
        return np.asarray((vectors * np.maximum(values, 0)) @ vectors.T / scales)


def starting_position(effects: Effects, information: float, fixed: Floats) -> Position:
    """`information` is that of all rows together, about a shift in their predictor."""
    errors = np.sqrt(effects.counts / information)
    return Position(effects, errors, fixed, np.eye(effects.width), np.full(effects.width, STARTING_SD))
