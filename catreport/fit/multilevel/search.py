"""Trust-region Newton on the deviance. Cheap curvature finds the optimum, and the exact Hessian confirms it."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from catreport.data.sample import Floats
from catreport.fit.multilevel.groupings import NotConverged
from catreport.fit.multilevel.position import Position

MOST_STEPS = 300
MOST_ROUGH_STEPS = 30
SMALLEST_GAIN = 1e-13  # in deviance: the estimates are then within a millionth of a standard error
NEAR = 1.0  # a gain below which the deviance is close enough to quadratic to learn its curvature from steps
FLAT = 1e-7  # curvature per unit of step, below which the data say nothing of a direction
VANISHED = 1e-5  # degrees of freedom used, below which a variance is zero
LONGEST_STEP = 4.0
SAME_BASIN = 0.05
STALLED = "The fit did not converge, so its numbers would mean nothing. Simplify the random terms."


class Point(ABC):
    """The deviance at a position. Derivatives are by the coefficients, if any, and then the variance parameters."""

    position: Position
    deviance: float
    rounding: float  # a bound on the deviance's rounding error

    @abstractmethod
    def at(self, position: Position) -> Self: ...

    @abstractmethod
    def check(self) -> None:
        """Raises NotConverged if a search that has come here is running away."""

    @property
    @abstractmethod
    def precision(self) -> Floats:
        """The derivative by Σ of the deviance's log determinants."""

    @property
    @abstractmethod
    def slopes(self) -> tuple[Floats, Floats]:
        """The derivatives by the coefficients, and by Σ as a symmetric matrix."""

    @property
    @abstractmethod
    def rough_curvature(self) -> Floats:
        """Positive semi-definite."""

    @property
    @abstractmethod
    def hessian(self) -> Floats:
        """Exact, and by the step."""

    @cached_property
    def gradient(self) -> Floats:
        return np.concatenate([self.slopes[0], self.position.effects.coordinates(self.slopes[1])])

    @property
    def used_df(self) -> Floats:
        """The degrees of freedom that the effects along each axis take up."""
        return self.position.sds**2 * self.precision.diagonal()

    def rises_along(self, axes: NDArray[np.bool_]) -> bool:
        """Whether any variance that these axes could be given would raise the deviance."""
        slope = (self.slopes[1] * self.position.effects.correlated)[np.ix_(axes, axes)]
        return bool(np.all(np.linalg.eigvalsh(slope) >= 0))

    def rough_hessian(self, correction: Floats | float = 0) -> Floats:
        return self.position.hessian(self.rough_curvature + correction, self.position.rising_part(self.slopes[1]))


class Quadratic:
    def __init__(self, gradient: Floats, hessian: Floats) -> None:
        self.values, self.vectors = np.linalg.eigh(hessian)
        self.slopes = gradient @ self.vectors
        self.curvatures = np.maximum(np.abs(self.values), FLAT)
        self.gain = float(np.sum(self.slopes**2 / self.curvatures)) / 2

    def step(self, radius: float) -> tuple[Floats, float]:
        """Downhill and about as long as the radius at most, with the gain that it promises."""
        shifted = self.curvatures
        while (length := np.linalg.norm(step := -self.slopes / shifted)) > 1.05 * radius:
            shifted = shifted + (length / radius - 1) * length**2 / np.sum(step**2 / shifted)
        return self.vectors @ step, float(-step @ (self.slopes + self.curvatures * step / 2))


def attempt[P: Point](point: P, position: Position) -> P | None:
    try:
        trial = point.at(position)
    except np.linalg.LinAlgError:
        return None
    return trial if np.isfinite(trial.deviance) else None


def descend[P: Point](point: P, model: Quadratic, radius: float) -> tuple[P | None, float]:
    """A better point, if one can be found, and the radius for the next step."""
    while radius > 1e-8:
        step, promised = model.step(radius)
        length, trial = float(np.linalg.norm(step)), attempt(point, point.position.moved(step))
        if trial and (gained := point.deviance - trial.deviance + point.rounding) > 0.01 * promised:
            return trial, min(max(radius, 2 * length), LONGEST_STEP) if gained > promised / 3 else length / 2
        radius = length / 3
    return None, 1.0


def leave_saddle[P: Point](point: P, model: Quadratic) -> P | None:
    """A variance of zero always has a gradient of zero, so only the curvature shows whether it is the optimum."""
    if model.values[0] < -100 * FLAT:
        for length in (-0.5) ** np.arange(14):
            trial = attempt(point, point.position.moved(length * model.vectors[:, 0]))
            if trial and trial.deviance < point.deviance - point.rounding - 1e-9:
                return trial
    return None


def learned(correction: Floats, old: Point, new: Point) -> Floats:
    """What to add to the rough curvature, so that it explains the last change of gradient: a rank-one update."""
    before, after, fixed = old.position, new.position, len(old.position.fixed)
    effects, turn = after.effects, before.axes.T @ after.axes
    basis = np.eye(len(correction))
    basis[fixed:, fixed:] = effects.coordinates(turn.T @ effects.directions @ turn).T
    correction = basis @ correction @ basis.T
    spread = effects.coordinates(np.diag(after.sds**2) - (turn.T * before.sds**2) @ turn)
    change = np.concatenate([after.fixed - before.fixed, spread])
    curvature = (new.rough_curvature + basis @ old.rough_curvature @ basis.T) / 2
    missed = new.gradient - basis @ old.gradient - (curvature + correction) @ change
    scales = np.concatenate([np.ones(fixed), after.widths[effects.first] * after.widths[effects.second]])
    if abs(missed @ change) <= 1e-3 * np.linalg.norm(missed * scales) * np.linalg.norm(change / scales):
        return np.asarray(correction)
    return np.asarray(correction + np.outer(missed, missed) / (missed @ change))


def minimize[P: Point](point: P, confirm: bool = True, known: P | None = None) -> P:
    """Without `confirm`, the Hessian is computed only if the search is slow or ends at a saddle.

    A search that comes close to a `known` minimum ends there.
    """
    radius, exact, last_gain = 1.0, False, np.inf
    correction = np.zeros((len(point.gradient),) * 2)
    for steps in range(MOST_STEPS):
        point.check()
        if known and point.deviance >= known.deviance and known.position.distance_to(point.position) < SAME_BASIN:
            return known
        exact |= steps >= MOST_ROUGH_STEPS
        gradient = point.gradient * point.position.rates
        model = Quadratic(gradient, point.hessian if exact else point.rough_hessian(correction))
        if not exact and model.values[0] < -FLAT:
            correction = np.zeros_like(correction)
            model = Quadratic(gradient, point.rough_hessian())
        # Rounding error in the gradient can keep the gain from falling further.
        stuck = last_gain / 2 < model.gain < min(point.rounding, 1e-7)
        last_gain = model.gain
        if model.gain < SMALLEST_GAIN or stuck:
            sds, vanished = point.position.sds, point.used_df < VANISHED
            if sds[vanished].any():
                point = point.at(point.position.with_sds(np.where(vanished, 0, sds)))
            if exact:
                better = leave_saddle(point, Quadratic(gradient, point.hessian))
                if better is None:
                    return point
                point, radius = better, 1.0
            elif not confirm and point.rises_along(vanished):
                return point
            exact = True
            continue
        better, radius = descend(point, model, radius)
        if better is None and exact:
            break
        if better is None:
            exact = True
            continue
        if not exact:
            correction = learned(correction, point, better) if model.gain < NEAR else np.zeros_like(correction)
        point = better
    raise NotConverged(STALLED)
