"""All that a coding plugin imports."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from typing import Any

import numpy as np
import pluggy
from numpy.typing import ArrayLike, NDArray

from catreport.config.spelling import find_level
from catreport.errors import InputError, suggestion
lazy from catreport.data.numerals import numbers_in  # Arrow, which a worker seldom needs

hookimpl = pluggy.HookimplMarker("catreport")


@dataclass(frozen=True)
class Levels:
    """A factor as it stands in one model's sample, with the options that the config gives the scheme, as text."""

    names: tuple[str, ...]
    counts: tuple[float, ...]  # whole, except in a survey
    reference: int | None = None  # its position, if the config names one
    options: Mapping[str, Any] = field(default_factory=dict)
    file_values: Mapping[str, str] = field(default_factory=dict)
    all_names: tuple[str, ...] = ()  # where it is known: every level in order, with those that have no rows

    def __len__(self) -> int:
        return len(self.names)

    @property
    def shares(self) -> NDArray[np.float64]:
        return np.array([count / sum(self.counts) for count in self.counts])

    @property
    def scores(self) -> NDArray[np.float64]:
        """The levels where all are numbers, else their positions among all levels. NaN for one such as 1,200."""
        numbers = numbers_in(self.names)
        positions = [(self.all_names or self.names).index(name) for name in self.names]
        return np.array(positions, float) if numbers is None else numbers

    def position(self, typed: str) -> int:
        """Where a level stands, given its name or the file's value."""
        name = find_level(typed, self.names, self.file_values)
        if name not in self.names:
            raise InputError(f"'{typed}' is not a level with rows in this model. {suggestion(typed, self.names)}")
        return self.names.index(name)

    def vector(self, by_level: Any) -> NDArray[np.float64]:
        """One number per level from a mapping such as `{low: 1, control: -1}`. Levels left out get 0."""
        if not isinstance(by_level, Mapping):
            raise InputError(f"Give a number for each level, as in {{{self.names[0]}: -1, {self.names[1]}: 1}}.")
        positions = [self.position(level) for level in by_level]
        if len(set(positions)) < len(positions):
            raise InputError("One level is named twice. Name it once.")
        vector = np.zeros(len(self))
        vector[positions] = [number(value) for value in by_level.values()]
        return vector


def number(typed: Any) -> float:
    """A number from an option's text, where `1/3` is one too."""
    text = str(typed).replace("−", "-").replace(" ", "")
    try:
        value = float(Fraction(text) if "/" in text else text)
    except ValueError, ArithmeticError:
        value = np.nan
    if not np.isfinite(value):
        raise InputError(f"'{typed}' is not a number. Write one such as -1, 0.5 or 1/3.")
    return value


@dataclass(frozen=True)
class Codes:
    """The columns of the design, as R takes them: a row per level and k − 1 columns."""

    matrix: ArrayLike
    names: Sequence[str] | None = None


@dataclass(frozen=True)
class Hypotheses:
    """What the coefficients shall estimate: up to k − 1 rows of weights by level, each summing to zero."""

    weights: ArrayLike
    names: Sequence[str] | None = None
    intercept: ArrayLike | None = None  # weights that sum to one; equal by default
    planned: bool = False  # the user's own hypotheses, which the report judges by their own p values


@dataclass(frozen=True)
class Scheme:
    """A way to code factors. `build` may raise InputError to refuse an option."""

    name: str
    summary: str
    build: Callable[[Levels], Codes | Hypotheses]
    aliases: tuple[str, ...] = ()
    ordered: bool = False  # the order of the levels changes what the coefficients estimate
    options: tuple[str, ...] = ()
