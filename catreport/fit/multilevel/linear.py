"""Linear mixed models, by REML or ML."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from catreport.data.sample import Floats
from catreport.fit.multilevel.arrays import whitened
from catreport.fit.multilevel.groupings import Grouping, NotConverged
from catreport.fit.multilevel.layout import layout_of
from catreport.fit.multilevel.profile import Profile, first_profile
from catreport.fit.multilevel.reported import FitAtPosition
from catreport.fit.multilevel.restarts import best_minimum
from catreport.fit.multilevel.small_sample import KenwardRoger, Satterthwaite

LEAST_RESIDUAL = 1e-12  # as a share of the outcome's size, below which it is rounding error


class LinearFit(FitAtPosition):
    def __init__(self, point: Profile, y: Floats, columns: Floats, triangle: Floats) -> None:
        """[X y] is `columns` times `triangle`."""
        self._point, effects, position, df = point, point.effects, point.position, point.products.df
        unit, to_given = triangle[-1, -1], np.linalg.inv(triangle[:-1, :-1])
        residuals = columns @ np.append(-point.coefficients, 1)
        residuals -= effects.per_row(effects.apply(position.axes, point.modes))
        # From the rows, as cross-products lose digits where groups differ widely.
        scaled_scores = effects.apply(np.diag(position.sds), point.scores)
        squares = float(residuals @ residuals + np.sum(scaled_scores**2))
        self.sigma = float(abs(unit) * np.sqrt(squares / df))
        super().__init__(position, point.modes, unit, self.sigma)
        self.coefficients = to_given @ (triangle[:-1, -1] + unit * point.coefficients)
        self.spread = self.sigma * to_given @ point.root
        self.predictor = y - unit * residuals
        sizes = np.log(np.abs(triangle.diagonal()))
        self.loglik = float(-point.deviance_with(squares) / 2 - df * sizes[-1] - point.products.reml * sizes[:-1].sum())

    @cached_property
    def satterthwaite(self) -> Satterthwaite:
        return Satterthwaite(self._point, self.coefficients, self.spread)

    @cached_property
    def kenward_roger(self) -> KenwardRoger:
        return KenwardRoger(self._point, self.coefficients, self.spread)


def fit_linear(
    x: Floats, y: Floats, groupings: Sequence[Grouping], reml: bool, frequencies: Floats | None = None
) -> LinearFit:
    """`x` has full column rank. With `frequencies`, the fit's `predictor` is times their roots."""
    cases = len(y)
    if frequencies is not None:
        cases, roots = int(frequencies.sum()), np.sqrt(frequencies)[:, None]
        x, y, groupings = x * roots, y * roots[:, 0], [replace(g, columns=g.columns * roots) for g in groupings]
    layout = layout_of(groupings, x.shape[1])
    columns, triangle = whitened(np.column_stack([x, y]))
    start = first_profile(layout, columns, reml, cases)
    start.require_identified()
    if abs(triangle[-1, -1]) <= LEAST_RESIDUAL * np.abs(y).max():
        raise NotConverged("The fixed terms fit the outcome perfectly, so the residual variance is zero.")
    return LinearFit(best_minimum(start), y, columns, triangle)
