"""The rows and columns that one model is fitted to."""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from catreport.config.formula_terms import Atom, Formula
from catreport.results.flow import RowFlow
from catreport.results.model import Scaling

Floats = NDArray[np.float64]
Integers = NDArray[np.integer]


@dataclass(frozen=True)
class Factor:
    """A categorical column. Every level has rows, and `codes` index `levels`."""

    name: str
    label: str
    levels: tuple[str, ...]
    codes: Integers
    ordered: bool  # the order is declared, stored in the file or numeric, so not merely alphabetical
    file_values: Mapping[str, str] = field(default_factory=dict)  # the file's value, to the level's name
    unit: str | None = None
    all_levels: tuple[str, ...] = ()  # in order, with those that have no rows here
    declared: bool = False  # the config lists the levels


@dataclass(frozen=True)
class Numeric:
    """A numeric column. `values` are finite and already scaled: (the file's value − center) / divisor."""

    name: str
    label: str
    values: Floats
    unit: str | None = None
    scale: Scaling | None = None
    center: float = 0.0
    divisor: float = 1.0


@dataclass(frozen=True)
class Grouping:
    """Which rows belong together. The groups' names are not needed, and there may be very many."""

    name: str
    label: str
    codes: Integers
    count: int

    def varies_within(self, variable: Factor | Numeric) -> bool:
        """Whether some group holds more than one of the variable's values."""
        values = variable.codes if isinstance(variable, Factor) else variable.values
        some = np.empty(self.codes.max() + 1, values.dtype)
        some[self.codes] = values
        return bool((some[self.codes] != values).any())


@dataclass(frozen=True)
class Sample:
    """Complete rows, in the file's order. Every name is spelt as the formula spells it."""

    formula: Formula
    variables: Mapping[str, Factor | Numeric]  # the predictors, the outcome, and the columns of offsets and trials
    rows: Integers  # each row's number in the file, as a spreadsheet counts
    flow: RowFlow
    references: Mapping[str, str] = field(default_factory=dict)  # level names, for the factors that were given one
    event: str | None = None  # binomial without trials: the level that is modelled
    trials: str | None = None
    cluster: Grouping | None = None  # from `se`, or from an `id` that repeats where `se` is not given
    owners: Grouping | None = None  # from an `id` that repeats


def evaluate(atom: Atom, values: Floats) -> Floats:
    """An atom's function applied to values of its column."""
    if atom.function is None:
        return values
    if atom.function == "power":
        return np.power(values, atom.power)
    applied: Floats = getattr(np, atom.function)(values)
    return applied
