"""Binomial and Poisson mixed models, by maximum likelihood."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

import numpy as np

from catreport.data.sample import Floats, Integers
from catreport.fit.multilevel import capacity
from catreport.fit.multilevel.arrays import pseudo_inverse_root, whitened
from catreport.fit.multilevel.groupings import Grouping, NotConverged
from catreport.fit.multilevel.laplace import RUNAWAY, Laplace, Model, Working
from catreport.fit.multilevel.layout import layout_of
from catreport.fit.multilevel.outcomes import Binomial, Poisson
from catreport.fit.multilevel.position import Position, starting_position
from catreport.fit.multilevel.profile import first_profile
from catreport.fit.multilevel.quadrature import Quadrature
from catreport.fit.multilevel.reported import FitAtPosition
from catreport.fit.multilevel.restarts import best_minimum
from catreport.fit.multilevel.search import FLAT, STALLED

POINTS = (25, 101, 301)  # each is used if the next agrees with it
AGREEMENT = 0.1  # in deviance


class GeneralizedFit(FitAtPosition):
    def __init__(self, point: Laplace, triangle: Floats, order: Integers) -> None:
        """X, with its rows in that order, is the model's times `triangle`."""
        super().__init__(point.position, point.modes, 1, 1)
        self._point, self._triangle, self.points = point, triangle, point.model.points
        to_given, size = np.linalg.inv(triangle), len(triangle)
        root = pseudo_inverse_root(point.hessian / 2, FLAT / 2)[:size]
        if size and np.linalg.eigvalsh(point.hessian[:size, :size])[0] < FLAT:
            raise NotConverged(STALLED)
        self.coefficients = to_given @ point.position.fixed
        self.spread = to_given @ np.linalg.qr(root.T, mode="r").T
        self.loglik = loglik_of(point)
        self.predictor = np.empty(len(order))
        self.predictor[order] = point.predictor

    def loglik_within(self, basis: Floats) -> float:
        """The maximum when the coefficients are combinations of these independent columns."""
        point, size = self._point, len(basis)
        axes = np.linalg.qr(self._triangle @ basis).Q
        information = axes.T @ point.rough_curvature[:size, :size]
        fixed = np.linalg.solve(information @ axes, information @ point.position.fixed)
        model = replace(point.model, x=point.model.x @ axes)
        # A variance of zero may well take up what the coefficients no longer can.
        sds = np.maximum(point.position.sds, point.position.errors / 2)
        return loglik_of(maximize(model, replace(point.position, fixed=fixed, sds=sds), point.working, confirm=False))


def loglik_of(point: Laplace) -> float:
    return point.model.outcome.saturated_loglik - point.deviance / 2


def maximize(model: Model, position: Position, near: Working, confirm: bool = True) -> Laplace:
    try:
        return best_minimum((Quadrature if model.points > 1 else Laplace)(model, position, near), confirm)
    except np.linalg.LinAlgError:
        raise NotConverged(STALLED) from None


def first_maximum(model: Model) -> Laplace:
    outcome, effects = model.outcome, model.layout.effects
    guess = outcome.guess
    # A row that its offset alone fits exactly says nothing of the coefficients.
    telling = (outcome.deviances(model.offset)[0] > 1e-12) | (np.abs(model.offset - guess) < 10)
    x = model.x * telling[:, None]
    fixed = np.linalg.lstsq(x.T @ x, (guess - model.offset) @ x)[0]
    near = Working(model, np.where(telling, guess, model.offset))
    return maximize(model, starting_position(effects, float(near.weights.sum()), fixed), near)


def with_enough_points(point: Laplace) -> Laplace:
    for points in POINTS[1:]:
        model = replace(point.model, points=points)
        if abs(Quadrature(model, point.position, point.working).deviance - point.deviance) < AGREEMENT:
            return point
        if points < POINTS[-1]:
            point = maximize(model, point.position, point.working)
    raise NotConverged(RUNAWAY)


def require_finite_sds(point: Laplace) -> None:
    """Where the likelihood rises for ever with an SD, its approximations still turn down at some point."""
    y, effects = point.model.outcome.y, point.effects
    if point.model.points == 1 and point.position.sds.max() > capacity.LAPLACE_SD:
        raise NotConverged(RUNAWAY)
    if np.any((y > 0) & (y < 1)):
        return
    telling = np.abs(point.model.offset) < capacity.LINK_SD  # the other rows are settled by their offsets
    for factor in effects.factors:
        trials = np.bincount(factor.levels, point.model.outcome.trials * telling)
        events = np.bincount(factor.levels, point.model.outcome.trials * telling * y)
        unanimous = trials.max() > 1 and np.all((events == 0) | (events == trials))
        if unanimous and point.position.sds[factor.span].any() and spans_constant(effects.columns[:, factor.span]):
            raise NotConverged(RUNAWAY)
    if np.linalg.norm(point.position.sds) > capacity.SEPARATING_SD and np.all((point.predictor > 0) == (y == 1)):
        raise NotConverged(RUNAWAY)


def spans_constant(columns: Floats) -> bool:
    return bool(np.allclose(columns @ np.linalg.lstsq(columns, np.ones(len(columns)))[0], 1))


def fit_generalized(
    x: Floats,
    y: Floats,
    trials: Floats,
    offset: Floats,
    groupings: Sequence[Grouping],
    link: Literal["logit", "log"],
    laplace: bool = False,
    frequencies: Floats | None = None,
) -> GeneralizedFit:
    """`x` has full column rank and separates nothing. `y` is the proportion, or the count with trials of 1.

    A lone random intercept is integrated by adaptive quadrature, unless `laplace` is set.
    """
    order, first = np.argsort(groupings[0].levels, kind="stable"), groupings[0]
    lone = len(groupings) == 1 and first.blocks == (1,) and not np.ptp(first.columns)
    groupings = [Grouping(each.levels[order], each.columns[order], each.blocks) for each in groupings]
    given = y, trials, offset, 1 if frequencies is None else frequencies
    y, trials, offset, cases = (np.broadcast_to(each, len(order))[order].astype(float) for each in given)
    trials *= cases
    layout = layout_of(groupings, x.shape[1])
    columns, triangle = whitened(np.column_stack([x[order], y]))
    # A single trial has no spread of its own to estimate, so an effect for each row cannot be told from none.
    start = first_profile(layout, columns, True, int(cases.sum()))
    start.require_identified(with_residual=link == "logit" and trials.max() == 1)

    outcome = (Binomial if link == "logit" else Poisson)(y, trials, cases)
    points = POINTS[0] if lone and not laplace else 1
    point = first_maximum(Model(layout, outcome, np.asfortranarray(columns[:, :-1]), offset, points))
    if points > 1:
        point = with_enough_points(point)
    if link == "logit":
        require_finite_sds(point)
    return GeneralizedFit(point, triangle[:-1, :-1], order)
