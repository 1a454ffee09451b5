"""What each column holds in a sample of cases, against which a first or a last row can be judged."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass

from catreport.config.spelling import tidy
from catreport.data.readers.table import MISSING_AMONG_NUMBERS
from catreport.data.readers.text_grid import Grid

MOST_COLUMNS = 60
UNROUNDED = 10  # decimals
NUMBER = re.compile(r"[-+−]?[$€£¥₹]? ?[.,]?\d[\d.,'’ ]*([eE][-+]?\d+)? ?[$€£¥₹%]?")
NOTHING = {"", *(mark.casefold() for mark in MISSING_AMONG_NUMBERS)}


def is_number(cell: str) -> bool:
    return bool(NUMBER.fullmatch(cell))


def is_word(cell: str) -> bool:
    return cell.casefold() not in NOTHING and not is_number(cell)


def decimals(cell: str) -> int:
    return len(found[1]) if (found := re.search(r"[.,](\d+)\D*$", cell)) else 0


def cells_of(row: Sequence[str], width: int) -> list[str]:
    return [*map(tidy, row[:width]), *[""] * (width - len(row))]


@dataclass(frozen=True)
class Habit:
    values: frozenset[str]
    numeric: bool
    decimals: float  # the most that a number has; infinite where that tells nothing
    full: bool  # no cell is empty
    repeats: bool  # text whose values recur, as levels do and names do not

    @classmethod
    def of(cls, cells: Sequence[str]) -> Habit:
        values = frozenset(cells) - {""}
        numbers, words = sum(map(is_number, cells)), sum(map(is_word, cells))
        numeric = numbers > 4 * words
        most: float = max(map(decimals, values), default=0)
        if numbers < 5 or most >= UNROUNDED:
            most = math.inf
        return cls(values, numeric, most, all(cells), not numeric and 0 < 2 * len(values) <= words)

    @property
    def identifies(self) -> bool:
        """It holds numbers or names, so a word that recurs in it is no level."""
        return self.numeric or (len(self.values) > 10 and not self.repeats)


def habits_of(cases: Grid) -> list[Habit]:
    width = min(max(map(len, cases), default=0), MOST_COLUMNS)
    return [Habit.of(cells) for cells in zip(*(cells_of(row, width) for row in cases), strict=True)]
