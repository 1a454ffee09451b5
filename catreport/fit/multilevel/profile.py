"""The deviance of a linear mixed model, with the coefficients and the residual variance profiled out."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from catreport.data.sample import Floats
from catreport.fit.multilevel import capacity
from catreport.fit.multilevel.arrays import inverse_roots
from catreport.fit.multilevel.elimination import Elimination
from catreport.fit.multilevel.groupings import NotConverged, Unidentified
from catreport.fit.multilevel.layout import Layout
from catreport.fit.multilevel.position import Position, starting_position
from catreport.fit.multilevel.search import Point
from catreport.fit.multilevel.traces import traces_of

LEAST_RESIDUAL_DF = 1e-4
UNIDENTIFIED = 1e-9  # scaled information, below which variance parameters cannot be told apart
NO_RESIDUAL = (
    "The residual variance is zero, or too small beside the variance among groups to be computed: the model fits "
    "the rows within each group all but perfectly. Look for repeated rows or an outcome that is the same throughout "
    "a group, or remove a random term."
)


@dataclass(frozen=True)
class Products:
    """All that the deviance needs of the rows. X and y are orthogonal columns with a mean square of 1."""

    layout: Layout
    among: list[Floats]  # Z′Z
    totals: Floats  # Z′[X y]
    reml: bool
    cases: int  # more than the rows, where those have been scaled by the roots of their frequencies

    @property
    def df(self) -> int:
        return self.cases - (self.totals.shape[1] - 1 if self.reml else 0)


class Profile(Point):
    """The coefficients' covariance is σ²RR′, with R the `root`, and P is V⁻¹ − V⁻¹XRR′X′V⁻¹."""

    def __init__(self, products: Products, position: Position) -> None:
        self.products, self.position, self.effects = products, position, position.effects
        self.elimination = Elimination(products.layout, products.among, position.axes, position.sds)
        totals = self.effects.apply(position.axes.T, products.totals)
        scores, modes = self.elimination.solve(totals)
        rows = self.effects.rows
        root = inverse_roots((rows * np.eye(totals.shape[1]) - totals.T @ modes)[None])[0]
        residual = root[:, -1:] / root[-1, -1]
        self.root, self.coefficients, self.squares = root[:-1, :-1], -residual[:-1, 0], float(root[-1, -1] ** -2)
        self.scores, self.modes = scores @ residual, modes @ residual  # Z′Py, and Γ times that
        self.fixed_scores = scores[:, :-1] @ self.root  # Z′V⁻¹XR

        self.log_determinant = self.elimination.log_determinant
        if products.reml:
            self.log_determinant -= 2 * np.log(self.root.diagonal()).sum()
        self.deviance = self.deviance_with(self.squares)
        self.variance_ratio = float(np.max(position.sds / position.errors) ** 2)
        self.rounding = 1e-14 * (products.cases * (10 + rows / self.squares) + len(root) * self.variance_ratio)

    def deviance_with(self, squares: float) -> float:
        return float(self.log_determinant + self.products.df * (1 + np.log(2 * np.pi * squares / self.products.df)))

    def at(self, position: Position) -> Self:
        return type(self)(self.products, position)

    def check(self) -> None:
        if self.variance_ratio > capacity.VARIANCE_RATIO or self.products.df - self.used_df.sum() < LEAST_RESIDUAL_DF:
            raise NotConverged(NO_RESIDUAL)

    @cached_property
    def restricted_precision(self) -> Floats:
        return self.elimination.precision - self.effects.outer(self.fixed_scores, self.fixed_scores)

    @property
    def precision(self) -> Floats:
        return self.restricted_precision if self.products.reml else self.elimination.precision

    @cached_property
    def shares(self) -> Floats:
        """The derivative of −log y′Py by Σ."""
        return self.effects.outer(self.scores, self.scores) / self.squares

    @cached_property
    def slopes(self) -> tuple[Floats, Floats]:
        return np.empty(0), self.precision - self.products.df * self.shares

    def times_restricted(self, vectors: Floats) -> Floats:
        """Z′PZ times some vectors."""
        return np.asarray(
            self.elimination.times_precision(vectors) - self.fixed_scores @ (self.fixed_scores.T @ vectors)
        )

    @cached_property
    def rough_curvature(self) -> Floats:
        """The average of the observed and the expected information, which needs no traces."""
        along, shares = self.effects.along_directions(self.scores), self.effects.coordinates(self.shares)
        return np.asarray(
            self.products.df * (along.T @ self.times_restricted(along) / self.squares - np.outer(shares, shares))
        )

    @cached_property
    def traces(self) -> Floats:
        return traces_of(self.elimination)

    @cached_property
    def restricted_traces(self) -> Floats:
        """The same with Z′PZ for M."""
        effects, scores, traces = self.effects, self.fixed_scores, self.traces.copy()
        for row, direction in zip(traces, effects.directions, strict=True):
            along = effects.apply(direction, scores)
            lost = 2 * self.elimination.times_precision(along) - scores @ (scores.T @ along)
            row -= effects.coordinates(effects.outer(scores, lost))
        return traces

    @cached_property
    def hessian(self) -> Floats:
        shares = self.effects.coordinates(self.shares)
        curvature = 2 * self.rough_curvature + self.products.df * np.outer(shares, shares)
        curvature -= self.restricted_traces if self.products.reml else self.traces
        return self.position.hessian(curvature, self.slopes[1])

    @cached_property
    def rescaling(self) -> Floats:
        """The fall in log σ² that best makes up for a rise in each variance parameter, in expectation."""
        return self.effects.coordinates(self.restricted_precision) / (self.products.cases - len(self.root))

    def information(self, with_residual: bool = True) -> tuple[Floats, Floats]:
        """Twice the expected restricted information on the variance parameters, and the scales that it is in."""
        information, scales = self.restricted_traces, 1 / np.sqrt(np.maximum(self.traces.diagonal(), 1e-100))
        if with_residual:
            information = information - (self.products.cases - len(self.root)) * np.outer(
                self.rescaling, self.rescaling
            )
        return information * scales * scales[:, None], scales

    def require_identified(self, with_residual: bool = True) -> None:
        information, scales = self.information(with_residual)
        values, vectors = np.linalg.eigh(information)
        if values[0] >= UNIDENTIFIED:
            return
        unseen = scales[:, None] * vectors[:, values < UNIDENTIFIED]
        # Every Σ is relative to σ², so one that takes no part seems to move when σ² does.
        unseen -= np.outer(self.effects.coordinates(np.diag(self.position.sds**2)), self.rescaling @ unseen)
        involved = np.linalg.norm(unseen, axis=1) > 1e-4 * scales
        factors = enumerate(self.effects.factors)
        raise Unidentified(tuple(index for index, factor in factors if involved[factor.parameters].any()))


def first_profile(layout: Layout, columns: Floats, reml: bool, cases: int) -> Profile:
    effects = layout.effects
    if columns.shape[1] == cases:  # X leaves one residual at most
        raise Unidentified(tuple(range(len(effects.factors))))
    products = Products(layout, layout.cross_products(1), effects.totals(columns), reml, cases)
    return Profile(products, starting_position(effects, effects.rows, np.empty(0)))
