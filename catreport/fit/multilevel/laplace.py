"""The deviance of a binomial or Poisson mixed model, by Laplace's approximation at the effects' modes."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np

from catreport.data.sample import Floats
from catreport.fit.multilevel import capacity
from catreport.fit.multilevel.elimination import Elimination
from catreport.fit.multilevel.groupings import NotConverged
from catreport.fit.multilevel.layout import Layout
from catreport.fit.multilevel.outcomes import Outcome
from catreport.fit.multilevel.position import Position
from catreport.fit.multilevel.search import Point

MOST_MODE_STEPS = 100
SETTLED = 1e-8  # a change in the predictor, of which the first-order effect is still allowed for
SAFE = 0.5  # a change in the predictor, up to which Newton's step is sure to gain
DIFFERENCE = 1e-4  # in standard errors
RUNAWAY = (
    "A random SD is infinite or too large to be estimated, as happens when the outcome hardly varies within groups "
    "or is predicted perfectly there. Remove a random term, or analyse one row per group."
)


@dataclass(frozen=True)
class Model:
    layout: Layout
    outcome: Outcome
    x: Floats  # orthogonal columns with a mean square of 1
    offset: Floats
    points: int


class Working:
    """The weighted linear model that has the same derivatives as the likelihood, at some predictor."""

    def __init__(self, model: Model, predictor: Floats) -> None:
        self.predictor = predictor
        self.residuals, self.weights, self.skews = model.outcome.moments(predictor)
        self.products = model.layout.cross_products(self.weights)


class Laplace(Point):
    def __init__(self, model: Model, position: Position, near: Working) -> None:
        self.model, self.position, self.effects = model, position, position.effects
        self.fixed_part = model.offset + model.x @ position.fixed
        self.find_modes(near)
        self.rounding = 1e-14 * float(model.outcome.trials @ (10 + model.outcome.y * np.abs(self.predictor)))
        self.deviance = self.integrate()

    def totals(self, rows: Floats) -> Floats:
        return self.effects.apply(self.position.axes.T, self.effects.totals(rows))

    def per_row(self, vector: Floats) -> Floats:
        return self.effects.per_row(self.effects.apply(self.position.axes, vector))

    def eliminate(self, working: Working) -> Elimination:
        return Elimination(self.model.layout, working.products, self.position.axes, self.position.sds)

    def penalized(self, predictor: Floats, scores: Floats, modes: Floats) -> float:
        """The modes are Γ times the scores, so their product is u′Γ⁻¹u."""
        return float(self.model.outcome.deviances(predictor)[0].sum() + np.vdot(scores, modes))

    def find_modes(self, near: Working) -> None:
        response = near.residuals + near.weights * (near.predictor - self.fixed_part)
        scores, modes = self.eliminate(near).solve(self.totals(response[:, None]))
        predictor = self.fixed_part + self.per_row(modes)
        if np.abs(predictor - near.predictor).max() > SAFE:
            zero = np.zeros_like(modes)
            if self.penalized(self.fixed_part, zero, zero) < self.penalized(predictor, scores, modes):
                predictor, scores, modes = self.fixed_part, zero, zero
        for _ in range(MOST_MODE_STEPS):
            self.working = Working(self.model, predictor)
            self.elimination = self.eliminate(self.working)
            self.scores, step = self.elimination.solve(self.totals(self.working.residuals[:, None]), modes)
            self.last_change = change = self.per_row(step)
            length, share = np.abs(change).max(), 1.0
            if length < SETTLED:
                self.predictor, self.modes = predictor + change, modes + step
                return
            if not np.isfinite(length):
                break
            turn = self.scores - scores
            before = self.penalized(predictor, scores, modes) if length > SAFE else np.inf
            while share * length > SAFE and (
                self.penalized(predictor + share * change, scores + share * turn, modes + share * step) > before
            ):
                share /= 2
            predictor, scores, modes = predictor + share * change, scores + share * turn, modes + share * step
        raise np.linalg.LinAlgError

    @cached_property
    def pulls(self) -> Floats:
        """The derivative of log|V| by each row's predictor, through its weight."""
        return self.working.skews * self.model.layout.row_variances(self.elimination.covariance, self.position.axes)

    def integrate(self) -> float:
        log_determinant = self.elimination.log_determinant + float(self.pulls @ self.last_change)
        return self.penalized(self.predictor, self.scores, self.modes) + log_determinant

    def at(self, position: Position) -> Self:
        return type(self)(self.model, position, self.working)

    def check(self) -> None:
        if self.position.sds.max() > capacity.LINK_SD:
            raise NotConverged(RUNAWAY)

    @property
    def precision(self) -> Floats:
        return self.elimination.precision

    @cached_property
    def slopes(self) -> tuple[Floats, Floats]:
        scores, modes = self.elimination.solve(self.totals(self.pulls[:, None]))
        weights = self.working.weights
        by_row = self.pulls - weights * self.per_row(modes) - 2 * (self.working.residuals - weights * self.last_change)
        by_covariance = self.effects.outer(scores - self.scores, self.scores)
        return by_row @ self.model.x, self.precision + (by_covariance + by_covariance.T) / 2

    @cached_property
    def rough_curvature(self) -> Floats:
        """The working model's average information."""
        x, along = self.model.x, self.effects.along_directions(self.scores)
        weighted, size = x * self.working.weights[:, None], x.shape[1]
        totals = np.hstack([self.totals(weighted), np.zeros_like(along)])
        scores, modes = self.elimination.solve(totals, np.hstack([np.zeros((len(along), size)), along]))
        fixed = 2 * (x.T @ weighted - totals[:, :size].T @ modes[:, :size])
        curvature = np.zeros((totals.shape[1],) * 2)
        curvature[:size, :size], curvature[size:, size:] = fixed, along.T @ scores[:, size:]
        return curvature

    def gradient_after(self, step: Floats) -> Floats:
        """By the step from here."""
        position, moved = self.position, self.at(self.position.moved(step))
        turn = position.axes.T @ moved.position.axes
        by_root = 2 * position.root_after(step) @ turn @ moved.slopes[1] @ turn.T
        return np.concatenate([moved.slopes[0], position.units * self.effects.coordinates(by_root)])

    @cached_property
    def hessian(self) -> Floats:
        """By central differences of the gradient, along directions whose curvatures are roughly known."""
        values, vectors = np.linalg.eigh(self.rough_hessian())
        scales = np.sqrt(np.maximum(values, 1))
        steps = vectors / scales
        rises = [self.gradient_after(step) - self.gradient_after(-step) for step in DIFFERENCE * steps.T]
        scaled = np.array(rises) @ steps / (2 * DIFFERENCE)
        return np.asarray((vectors * scales) @ (scaled + scaled.T) @ (vectors * scales).T / 2)
