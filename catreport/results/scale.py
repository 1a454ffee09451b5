"""From a model's own scale to the one that people read. Nothing else transforms back."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from catreport.results.extents import is_signed
from catreport.results.model import Function, Link, ModelResults

Floats = NDArray[np.float64]
Transform = Callable[[Floats], Floats]

LOG_OF_BASE = {"log": 1.0, "log2": np.log(2), "log10": np.log(10)}


@dataclass(frozen=True)
class OutcomeScale:
    """A link, or a function that the formula applies to the outcome."""

    link: Link
    function: Function | None = None
    power: float = 1.0
    signed: bool = False  # the outcome has negative values, so that a power of it has no inverse

    @property
    def ratio(self) -> Transform | None:
        """For a difference or a slope."""
        if self.link != "identity":
            return np.exp
        factor = LOG_OF_BASE.get(self.function or "")
        return (lambda values: np.exp(values * factor)) if factor else None

    @property
    def mean(self) -> Transform | None:
        if self.link == "logit":
            return lambda values: np.exp(-np.logaddexp(0, -values))
        if self.function == "log1p":  # which gives no geometric mean, and whose differences are no ratios
            return np.expm1
        if self.function not in ("sqrt", "power"):
            return self.ratio
        power = 0.5 if self.function == "sqrt" else self.power
        return None if self.signed else lambda values: np.maximum(values, 0) ** (1 / power)


def one(back: Transform, value: float) -> float:
    """A single value, kept finite so that it can be drawn or printed."""
    with np.errstate(all="ignore"):
        return float(np.minimum(back(np.array([value], float)), 1e130)[0])


def scale_of(model: ModelResults) -> OutcomeScale:
    outcome = model["outcome"]
    numeric = model["numerics"].get(outcome["column"])
    signed = bool(numeric and (numeric["scale"] or is_signed(numeric)))
    return OutcomeScale(model["method"]["link"], outcome["function"], outcome["power"], signed)
