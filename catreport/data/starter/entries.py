"""The parts of a config that is being drafted."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from catreport.data.column import Categories, Column
from catreport.data.sample import Floats, Integers
from catreport.errors import Problem

DATASET, MODEL = "data", "main"


@dataclass
class Entry:
    """Keys of the config, each with what to check where its value is a guess."""

    keys: dict[str, Any] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)  # what to check that concerns no key

    def guess(self, key: str, value: Any, doubt: str) -> None:
        self.keys[key], self.doubts[key] = value, doubt

    def copy(self) -> Entry:
        return Entry(dict(self.keys), dict(self.doubts), list(self.notes))


@dataclass(frozen=True)
class Variable:
    entry: Entry
    column: Column  # as the entry reads it

    @property
    def name(self) -> str:
        return self.column.place.name

    @property
    def is_factor(self) -> bool:
        return self.column.declared == "categorical"

    @cached_property
    def present(self) -> int:
        return int(np.count_nonzero(~self.column.missing))

    @cached_property
    def sizes(self) -> Integers:
        """The rows of each value. Empty for measurements, whose values are not counted."""
        found = self.column.as_categories
        counts = found.counts() if isinstance(found, Categories) else np.zeros(0, int)
        return counts[counts > 0]

    @property
    def distinct(self) -> int:
        """Also of text that cannot be read as levels."""
        return len(self.sizes) or self.column.distinct or 0

    @property
    def is_balanced(self) -> bool:
        """Equal groups are seldom an accident, even where a few cases were lost."""
        return len(self.sizes) > 1 and bool(self.sizes.min() >= max(3, 0.95 * self.sizes.max()))

    @cached_property
    def numbers(self) -> Floats:
        """Those that are present. Empty for text."""
        found = self.column.as_numbers
        return np.zeros(0) if isinstance(found, Problem) else found[~self.column.missing]

    @cached_property
    def is_whole(self) -> bool:
        return len(self.numbers) > 0 and bool((self.numbers == np.floor(self.numbers)).all())
