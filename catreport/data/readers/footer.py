"""Where a table's cases end: at its notes, or at the `footer`. A summary is refused, and so is a case in the footer."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from itertools import takewhile
from typing import Any

import pyarrow.compute as pc

from catreport.config.datasets import DatasetSpec
from catreport.config.spelling import fold, in_yaml, tidy
from catreport.data.readers.column_habits import Habit, habits_of
from catreport.data.readers.summary_rows import Row
from catreport.data.readers.table import TotalsRow
from catreport.data.readers.text_grid import Grid, filled
from catreport.data.sample import Integers
from catreport.errors import InputError, refusal

LAST_ROWS = 50  # in which notes are looked for
SUMMARY_ROWS = 15
NOTE = re.compile(r"\*|©|(sources?|notes?|quelle|anmerkung|fuente|bron)\b ?[:.]")


def _first_cell(row: Sequence[str]) -> str:
    return next((tidy(cell) for cell in row if cell.strip()), "")


def _is_prose(row: Sequence[str]) -> bool:
    # An odd quote ends a cell of several lines.
    text = _first_cell(row)
    return filled(row) == 1 and bool(re.search(r"[^\W\d]\W? |^\*", text)) and not text.count('"') % 2


@dataclass(frozen=True)
class Footer:
    top: Grid  # the first rows of data, without empty ones
    tail: Grid  # the last rows, with empty ones
    width: int  # of the header
    # Given a count of last rows to leave out: the text of the first MOST_COLUMNS columns, and the rows' numbers.
    read: Callable[[int], tuple[Sequence[Any], Integers]]
    source: str

    @cached_property
    def used(self) -> list[int]:
        return [index for index, row in enumerate(self.tail) if filled(row)]

    def rows_under_data(self, spec: DatasetSpec) -> int:
        """How many of the last rows, which are not empty, are no data."""
        if spec.footer == 0:
            return 0
        if spec.footer is not None:
            self.refuse_cases(spec.footer)
        under = spec.footer or self.rows_from(spec.footer_from) or self.notes()
        self.refuse_summaries(under)
        return under

    def rows_from(self, start: str | None) -> int:
        marked = [at for at, index in enumerate(self.used) if fold(_first_cell(self.tail[index])) == fold(start or "")]
        if marked and marked[-1] - marked[0] >= len(marked):
            raise refusal(
                f"`footer_from` is '{start}', but rows of {self.source} start so in more than one place, and the rows "
                "between them would be lost. Name a cell that only the footer starts with, or mend the file."
            )
        return len(self.used) - marked[0] if marked else 0

    def notes(self) -> int:
        tail, used = self.tail, self.used
        prose = list(takewhile(lambda index: _is_prose(tail[index]), reversed(used[1:])))
        # A note is set off by an empty row or by its first word. Any other such row is a case with one value.
        starts = [at for at in prose if not filled(tail[at - 1]) or NOTE.match(_first_cell(tail[at]).casefold())]
        is_table = len(prose) < len(used) and filled(tail[used[-len(prose) - 1]]) > 1
        return prose.index(starts[-1]) + 1 if starts and is_table else 0

    def habits(self, under: int) -> list[Habit]:
        # In a short file the top and the tail are the same rows.
        cases = [*self.top[:-LAST_ROWS][:LAST_ROWS], *(self.tail[index] for index in self.used[:-under])]
        return habits_of([row[: self.width] for row in cases])

    def row(self, under: int, habits: list[Habit]) -> Row:
        """The row that is `under` from the end. Empty rows set nothing off where they also stand among the cases."""
        index, place = self.used[-under], len(self.used) - under
        set_off = index - self.used[place - 1] > 1 and self.used[place - 1] - self.used[0] == place - 1
        return Row.of(self.tail[index], habits, set_off)

    def refuse_cases(self, footer: int) -> None:
        """An extract that lacks its usual total has a case in its place."""
        under = footer
        while 0 < under < len(self.used) and self.is_case(under, footer):
            under -= 1
        if under < footer:
            start = _first_cell(self.tail[self.used[-footer]])[:60]
            advice = f"Empty rows do not count: use `footer: {under}`" if under else "Remove `footer`"
            raise refusal(
                f"`footer: {footer}` would leave out the row of {self.source} that starts with '{start}', which looks "
                f"like data. {advice}. Or, in its place, name the footer's first cell, as in `footer_from: Total`, "
                f"which drops nothing from a file without one. If this row is no data, that is "
                f"`footer_from: {in_yaml(start)}`."
            )

    def is_case(self, under: int, footer: int) -> bool:
        cells = self.tail[self.used[-under]]
        row = self.row(under, self.habits(footer) or self.habits(under))
        if len(cells) < len(row.habits) or row.is_evident or row.has_text_for_number:
            return False
        if not row.levels and (row.set_off or filled(cells) == 1 < self.width):
            return False
        return not any(row.adds_up(partial(self.above, footer, count)) for count in {under, footer})

    def above(self, under: int, count: int) -> list[Any]:
        """The columns' text above the row that is `count` from the end, given that the last `under` are no data."""
        return [column[: len(column) - count + under] for column in self.read(under)[0]]

    def refuse_summaries(self, under: int) -> None:
        """Such rows would pass for further cases. `under` rows below them are left out already."""
        window = min(SUMMARY_ROWS, (len(self.used) - under) // 2)
        habits = self.habits(under + window) if window > 0 else []
        rows: dict[int, Row] = {}
        for count in range(under + 1, under + window + 1):
            if any(cell.count('"') % 2 for cell in self.tail[self.used[-count]]):  # ends a cell of several lines
                break
            rows[count] = self.row(count, habits)
        for count, row in reversed(rows.items()):
            below = [rows[lower] for lower in range(under + 1, count)]
            if not all(_may_follow(row, other) for other in below) or not self.is_suspect(row, rows):
                continue
            above = partial(self.above, under, count)
            if row.label is not None and _holds(above()[row.label], row.cells[row.label]):
                if row.habits[row.label].identifies and row.is_evident:
                    raise self.subtotals(row.cells[row.label])
            elif row.is_evident or row.adds_up(above):
                raise self.summary(count + (count + 1 in rows and _is_heading(rows[count + 1])), row)

    def is_suspect(self, row: Row, last: dict[int, Row]) -> bool:
        """Whether the row is worth reading the whole table for."""
        twins = sum(other.cells[at] == row.cells[at] for at in row.new_words[:1] for other in last.values())
        if row.is_new_level and twins > 1 and not row.stands_out:  # a sorted file's last group
            return False
        is_short = len(self.top) < 3 * LAST_ROWS
        return row.label is not None or row.is_new_level or row.stands_out or (is_short and bool(row.new_words))

    def summary(self, footer: int, row: Row) -> TotalsRow:
        number = int(self.read(footer)[1][-1:].sum()) + self.used[-footer] - self.used[-footer - 1]
        error = TotalsRow(
            f"From row {number} on, {self.source} has what looks like a summary of the rows above "
            f"({', '.join(filter(None, row.cells))[:60]}). Set `footer: {footer}` in the dataset to leave it out, or "
            "`footer: 0` if it is data."
        )
        error.footer = footer
        return error

    def subtotals(self, label: str) -> InputError:
        return refusal(
            f"Rows marked '{label}' stand under the cases of {self.source} and also among them, and look like "
            "summaries. Remove them from the file, or set `footer: 0` in the dataset if they are data."
        )


def _holds(column: Any, cell: str) -> bool:
    return bool(pc.any(pc.equal(pc.utf8_trim_whitespace(column), cell)).as_py())


def _may_follow(summary: Row, row: Row) -> bool:
    """No case stands under a summary."""
    if row.label is not None or row.stands_out or row.is_new_level:
        return True
    return not row.levels and (summary.set_off or (summary.has_plain_label and bool(row.new_words)))


def _is_heading(row: Row) -> bool:
    return row.set_off and not row.places(lambda cell, habit: cell in habit.values or cell[:1].isdigit())
