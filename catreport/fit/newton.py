"""Newton's method, for every likelihood."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from catreport.data.sample import Floats
from catreport.errors import InputError
from catreport.fit.rank import Span

MOST_ITERATIONS = 200
SMALLEST_GAIN = 1e-12  # in deviance: the estimates are then within a millionth of a standard error
FLAT = 1e-11  # mean information per row, below which a direction is one in which the estimates diverge


@dataclass(frozen=True)
class Maximum:
    """Under separation, the limit that the likelihood approaches."""

    parameters: Floats  # a coefficient per column of the design, then any thresholds
    root: Floats  # the inverse information is root @ root.T
    diverging: Floats  # directions in which the likelihood rises for ever
    predictor: Floats  # the linear predictor, with the offset
    deviance: float  # −2 log-likelihood, up to a constant that sub-models share
    weights: Floats  # each row's information about its linear predictor. This and the next are totals over its cases
    scores: Floats  # the derivative of each row's log-likelihood along it
    iterations: int = 1
    theta: float = np.inf
    triangle: Floats | None = None  # the R factor of the design under `weights`, where a fit can start from this one

    def nearest_in(self, span: Span) -> Floats | None:
        """The coefficients that come closest to these, for another fit to the same rows to start from."""
        if self.triangle is None or self.diverging.size:
            return None
        return span.solve(np.column_stack([self.triangle, self.triangle @ self.parameters[: len(self.triangle)]]))


class Position(Protocol):
    @property
    def parameters(self) -> Floats: ...

    @property
    def deviance(self) -> float: ...


@dataclass(frozen=True)
class Step:
    change: Floats
    gain: float  # the fall in deviance that the step promises
    curvature: Floats  # the information that it came from, in the likelihood's own form


def split_flat(directions: Floats, information: Floats) -> tuple[Floats, Floats]:
    """The root of the covariance and the diverging directions, from the information's eigenvectors and values."""
    flat = information < FLAT
    return directions[:, ~flat] / np.sqrt(information[~flat]), directions[:, flat]


def stalled() -> InputError:
    return InputError(
        "The fit did not converge, so its numbers would mean nothing. "
        "Look for extreme values in the data, merge rare levels, or simplify the formula."
    )


def iterate_to_maximum[P: Position](
    start: P, at: Callable[[Floats], P], direction: Callable[[P], Step], smallest_gain: float = SMALLEST_GAIN
) -> tuple[P, Step, int]:
    """The last position, the step that was too small to take from it, and the number of iterations."""
    position = start
    for iteration in range(1, MOST_ITERATIONS + 1):
        step = direction(position)
        if step.gain < smallest_gain:
            return position, step, iteration
        # Near the maximum a step gains less than the deviance's own rounding error.
        tolerated = position.deviance + 1e-9 * (1 + abs(position.deviance))
        trials = (at(position.parameters + step.change / 2**halvings) for halvings in range(60))
        better = next((trial for trial in trials if trial.deviance <= tolerated), None)
        if better is None:
            break
        position = better
    raise stalled()
