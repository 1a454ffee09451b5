"""Tells a row of totals, means or SDs from a case: by its label, by its form, and by doing the arithmetic."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from catreport.data.numerals import read_numbers
from catreport.data.readers.column_habits import Habit, cells_of, decimals, is_number, is_word
from catreport.data.sample import Floats

TOTAL = re.compile(r"((grand|overall|sub) ?)?totals?|gesamt(ergebnis|summe)?|summe|totaal|totale|合計|合计|итого")
STATISTIC = re.compile(
    r"\b((sub)?totals?|sums?|means?|averages?|avg|medians?|std|st\.? ?dev\w*|(standard|std\.?) ?(dev|err)\w*|variance"
    r"|minimum|maximum|overall|gesamt\w*|summe|mittelwert|durchschnitt|standardabweichung|moyenne|[ée]cart.type"
    r"|promedio|gemiddelde|totaal|totale)\b|平均"
)
# These are also people, sexes and states.
SHORT = re.compile(r"(m|mw|n|s\.?d|s\.?e|sem|min|max|var|count|mode|range|iqr|all|m[eé]dia|95% ci)\.?( ?[(=].*)?")

Statistic = Callable[[Floats], Any]
COMPUTED: tuple[Statistic, ...] = (np.sum, np.mean, np.std, lambda x: np.std(x, ddof=1))
# Cases often equal one of these, so they count only beside a label.
PICKED: tuple[Statistic, ...] = (
    np.median,
    np.min,
    np.max,
    len,
    lambda x: np.var(x, ddof=1),
    lambda x: np.std(x, ddof=1) / len(x) ** 0.5,
)


def _plain(cell: str) -> str:
    return cell.casefold().strip(" :")


def _is_label(cell: str) -> bool:
    text = _plain(cell)
    return len(text) <= 40 and bool(STATISTIC.search(text) or TOTAL.fullmatch(text) or SHORT.fullmatch(text))


@dataclass(frozen=True)
class Row:
    """A row near the end of a table, beside what the cases above it are like."""

    cells: list[str]
    habits: list[Habit]
    set_off: bool  # by an empty row

    @classmethod
    def of(cls, cells: Sequence[str], habits: list[Habit], set_off: bool) -> Row:
        return cls(cells_of(cells, len(habits)), habits, set_off)

    def places(self, test: Callable[[str, Habit], object]) -> list[int]:
        return [place for place, pair in enumerate(zip(self.cells, self.habits, strict=True)) if test(*pair)]

    @property
    def levels(self) -> list[int]:
        """Where it has text that cases have too."""
        return self.places(lambda cell, habit: is_word(cell) and cell in habit.values and not habit.identifies)

    @property
    def new_words(self) -> list[int]:
        return self.places(lambda cell, habit: is_word(cell) and (cell not in habit.values or habit.identifies))

    @property
    def label(self) -> int | None:
        """Where it has the name of a statistic."""
        return next((place for place in self.new_words[:1] if _is_label(self.cells[place])), None)

    @property
    def has_plain_label(self) -> bool:
        return self.label is not None and not SHORT.fullmatch(_plain(self.cells[self.label]))

    @property
    def has_text_for_number(self) -> bool:
        return any(self.habits[place].numeric for place in self.new_words)

    @property
    def lacks_a_key(self) -> bool:
        """It lacks what says whose row it is."""
        keys = self.places(lambda _, habit: habit.full)[:1] + self.places(lambda _, h: h.full and not h.numeric)
        return any(not self.cells[key] for key in keys)

    @property
    def stands_out(self) -> bool:
        finer = self.places(lambda cell, habit: habit.numeric and is_number(cell) and decimals(cell) > habit.decimals)
        return self.set_off or self.has_text_for_number or self.lacks_a_key or bool(finer)

    @property
    def is_new_level(self) -> bool:
        return not self.levels and any(self.habits[place].repeats for place in self.new_words[:1])

    @property
    def is_evident(self) -> bool:
        """A summary by its label and its form. A label alone is not enough: people are called Max, and Mean."""
        if self.label is None:
            return False
        if self.has_text_for_number or (self.set_off and not self.levels):
            return True
        total = TOTAL.fullmatch(_plain(self.cells[self.label])) and not any(self.cells[: self.label])
        bare = (
            not self.levels and not self.places(lambda cell, _: is_number(cell)) and any(h.numeric for h in self.habits)
        )
        return self.has_plain_label and bool(total or bare or self.stands_out or self.is_new_level)

    def adds_up(self, above: Callable[[], Sequence[Any]]) -> bool:
        """Whether its numbers are statistics of the columns `above`, over all rows or over those of its levels."""
        places = self.places(lambda cell, habit: habit.numeric and is_number(cell) and len(habit.values) > 1)
        needed = self.agreements_needed(places)
        if len(places) < max(needed, 1):
            return False
        columns = above()
        pools = [np.ones(len(columns[0]), bool)]
        if self.levels:
            alike = (pc.equal(pc.utf8_trim_whitespace(columns[place]), self.cells[place]) for place in self.levels)
            pools.append(np.logical_and.reduce([np.asarray(mask) for mask in alike]))
        statistics = COMPUTED + (PICKED if self.label is not None and not self.levels else ())
        readings = [_read(columns[place], self.cells[place]) for place in places]
        return any(
            sum(_agrees(numbers[pool], value, rounding, statistic) for numbers, value, rounding in readings) >= needed
            for pool in pools
            for statistic in statistics
        )

    def agreements_needed(self, places: list[int]) -> float:
        """The more a row looks like a case, the more of its numbers must agree, since one does so by chance."""
        if self.has_plain_label or (self.label is not None and self.stands_out):
            return len(places) / 2
        if self.label is not None and self.is_new_level:
            return len(places)
        precise = any(len(re.sub(r"\D", "", self.cells[place]).strip("0")) > 2 for place in places)
        if precise and (self.lacks_a_key or self.is_new_level or (self.stands_out and not self.levels)):
            return 2 * len(places) / 3
        return max(len(places), 2)


def _read(column: Any, cell: str) -> tuple[Floats, float, float]:
    """The column's numbers, the cell's, and how far rounding may have moved that."""
    texts = pa.chunked_array([*column.chunks, pa.array([cell])])
    reading = read_numbers(texts, np.asarray(pc.equal(texts, "")), None, False)
    return reading.numbers[:-1], reading.numbers[-1], 0.51 * 10.0 ** -min(decimals(reading.plain[-1].as_py() or ""), 9)


def _agrees(numbers: Floats, value: float, rounding: float, statistic: Statistic) -> bool:
    numbers = numbers[np.abs(numbers) < 1e100]
    # A rating of 3 is no mean of 3.2, though that is how it would be rounded.
    return len(numbers) > 2 and bool(abs(statistic(numbers) - value) < min(rounding, numbers.std() / 20))
