"""A column once it is typed on the whole file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal, Self

import numpy as np

from catreport.config.spelling import as_number, find_level, in_yaml
from catreport.config.variable_spec import VariableType
from catreport.data.cell_values import Mask
from catreport.data.sample import Floats, Integers, Rows
from catreport.data.scale_items import Items
from catreport.errors import InputError, KeyPath, Problem, refusal

Guess = VariableType | Literal["unclear", "dates"]

BINARY_PAIRS = (("0", "1"), ("no", "yes"), ("false", "true"))


@dataclass(frozen=True)
class Categories:
    levels: tuple[str, ...]  # with declared levels that have no rows
    codes: Integers  # −1 where the value is missing
    ordered: bool
    file_values: Mapping[str, str] = field(default_factory=dict)  # the file's value, to a level of another name
    steps: tuple[str, ...] = ()  # each level that the config or the file lists, in order, whether or not it has rows
    declared: bool = False  # the config lists them

    @classmethod
    def listed(cls, levels: Iterable[str], codes: Integers, file_values: Mapping[str, str] | None = None) -> Self:
        """With the levels that the config lists."""
        steps = tuple(levels)
        return cls(steps, codes, True, file_values or {}, steps, declared=True)

    def level(self, typed: str) -> str | None:
        return find_level(typed, self.levels, self.file_values)

    def counts(self) -> Integers:
        return np.bincount(self.codes[self.codes >= 0], minlength=len(self.levels))

    def count_present(self) -> int:
        return int(np.count_nonzero(self.counts()))

    def at(self, rows: Rows) -> Categories:
        return replace(self, codes=self.codes[rows])

    def present(self) -> Categories:
        """Without the levels that have no rows."""
        if (kept := self.counts() > 0).all():
            return self
        levels = tuple(self.levels[index] for index in np.flatnonzero(kept))
        recoded = compact(np.append(np.cumsum(kept) - 1, -1), len(levels))
        names = set(levels)
        file_values = {value: level for value, level in self.file_values.items() if level in names}
        return replace(self, levels=levels, codes=recoded[self.codes], file_values=file_values)


def compact(codes: Integers, levels: int) -> Integers:
    """Codes in the smallest type that also holds −1."""
    return codes.astype(np.min_scalar_type(-levels - 1))


def affirmative(level: str) -> bool | None:
    """True for 1, yes and true, False for 0, no and false, and None for any other level."""
    number = as_number(level)
    word = f"{number:g}" if number in (0, 1) else level.casefold()
    return next((word == yes for no, yes in BINARY_PAIRS if word in (no, yes)), None)


@dataclass(frozen=True)
class Place:
    """A variable's place in the config, whether or not it is declared there, for messages."""

    dataset: str
    name: str

    def at(self, *keys: str) -> KeyPath:
        return ("datasets", self.dataset, "variables", self.name, *keys)

    def problem(self, message: str, *keys: str) -> Problem:
        return Problem(message, self.at(*keys))

    def line(self, keys: str) -> str:
        """The line to add to the dataset."""
        return f"`variables: {{{in_yaml(self.name)}: {{{keys}}}}}`"


@dataclass(frozen=True)
class Column:
    """Both readings of a column, since each model takes the one that it needs. One that fails holds the reason."""

    place: Place
    missing: Mask
    as_numbers: Floats | Problem  # NaN where the value is missing
    as_categories: Categories | Problem | None  # None for measurements that no model takes for levels
    guess: Guess  # the type that the values alone suggest
    declared: VariableType | None = None
    label: str | None = None
    unit: str | None = None
    sign: str | None = None  # a currency or percent sign in the file, which stands in for a unit
    distinct: int | None = None  # how many values there are, where they were counted
    marks: Mapping[str, Mask] = field(default_factory=dict)  # each value that was taken as missing, and its rows
    false_level: Problem | None = None  # a code that may mean missing, which matters in a factor but not in an id
    bounds: tuple[float, float] = (-np.inf, np.inf)  # as the config declares them
    as_days: Floats | Problem | None = None  # where it holds dates
    scales: tuple[Items, ...] = ()  # that it is, or is made from
    expressions: Mapping[str, str] = field(default_factory=dict)  # likewise, each `compute` by what it makes
    numbered: Mapping[str, dict[str, float]] = field(default_factory=dict)  # likewise, each column's `numbers`
    by_occasion: bool = False  # `wide` made it, or something that it is made from
    occasions: tuple[int, ...] = ()  # under `wide`, those that hold any of the file's columns that it is made from

    @property
    def numbers(self) -> Floats:
        if isinstance(self.as_numbers, Problem):
            raise InputError(self.as_numbers)
        return self.as_numbers

    @property
    def days(self) -> Floats:
        if isinstance(self.as_days, Problem):
            raise InputError(self.as_days)
        if self.as_days is None:
            message = f"'{self.place.name}' does not hold dates, such as 2026-07-01, but it is compared with one."
            raise InputError(self.place.problem(message))
        return self.as_days

    def compared_with(self, limit: float | date | None) -> Floats:
        return self.days if isinstance(limit, date) else self.numbers

    @property
    def categories(self) -> Categories:
        if isinstance(self.as_categories, Problem):
            raise InputError(self.as_categories)
        if self.as_categories is None:
            raise refusal(f"'{self.place.name}' has too many values to be a factor.", *self.place.at())
        return self.as_categories

    def take(self, rows: Integers) -> Column:
        """The column in some rows, without a trace of the levels that only other rows have."""
        column = self.at(rows)
        column = replace(column, scales=tuple(each.trimmed() for each in column.scales))
        if isinstance(categories := column.as_categories, Categories):
            return replace(column, as_categories=categories.present())
        return column

    def at(self, rows: Integers) -> Column:
        numbers, categories = self.as_numbers, self.as_categories
        if isinstance(categories, Categories):
            categories = categories.at(rows)
        numbers = numbers if isinstance(numbers, Problem) else numbers[rows]
        marks = {mark: own for mark, marked in self.marks.items() if (own := marked[rows]).any()}
        column = replace(self, missing=self.missing[rows], as_numbers=numbers, as_categories=categories, marks=marks)
        days = self.as_days[rows] if isinstance(self.as_days, np.ndarray) else self.as_days
        return replace(column, as_days=days, scales=tuple(each.at(rows) for each in self.scales))


def any_missing(columns: Iterable[Column]) -> Mask:
    """Without any columns, it is a lone False."""
    return np.asarray(np.logical_or.reduce([column.missing for column in columns]))
