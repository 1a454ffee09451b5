"""What each of a column's values is: missing, a number, or stray text."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from catreport.config.datasets import DatasetSpec
from catreport.config.spelling import as_number, find
from catreport.config.variable_spec import VariableSpec
from catreport.data.cell_values import PROBE, Cells, Mask
from catreport.data.column import Place
from catreport.data.missing_codes import far_codes, no_answers
from catreport.data.numerals import Reading, matches, read_numbers
from catreport.data.readers.table import MISSING_AMONG_NUMBERS, RawColumn, RawTable
from catreport.errors import and_more_rows

LEDGER = r"^(\([\d.,]+\)|[\d.,]+-)$"
TELLING_VALUES = 300  # enough of a column's values to tell what kind they are


@dataclass
class ColumnValues:
    """Masks and numbers here have one entry for each of `cells.values`."""

    cells: Cells
    raw: RawColumn
    table: RawTable
    dataset: DatasetSpec
    spec: VariableSpec
    place: Place

    def unlisted(self, marks: tuple[str, ...] | list[str]) -> list[str]:
        """A mark that `levels` or `numbers` lists is a value."""
        return [mark for mark in marks if find(mark, self.spec.names or self.spec.numbers) is None]

    @cached_property
    def blank(self) -> Mask:
        nulls: Mask = np.array(self.cells.values.is_null(nan_is_null=True))
        return nulls | self.cells.among([""])

    @cached_property
    def marked(self) -> Mask:
        """Missing in a column of any type."""
        words = [mark for mark in (*self.unlisted(self.dataset.missing), *self.spec.missing) if as_number(mark) is None]
        usual = [] if self.table.has_nulls else self.unlisted(["NA"])
        return self.blank | self.cells.among(usual) | self.cells.among(words, any_case=True)

    @cached_property
    def skipped(self) -> Mask:
        return self.marked | self.cells.among(self.unlisted(MISSING_AMONG_NUMBERS), any_case=True)

    @cached_property
    def reading(self) -> Reading:
        decimal = self.raw.decimal or self.dataset.decimal
        given = [(self.cells.among([text], any_case=True), number) for text, number in self.spec.numbers.items()]
        skipped = np.logical_or.reduce([self.skipped, *(chosen for chosen, _ in given)]) if given else self.skipped
        reading = read_numbers(self.cells.values, skipped, decimal, self.table.dots_may_group)
        for chosen, number in given:
            if chosen.any():
                plain = pc.if_else(chosen, f"{number:.15g}", reading.plain)
                reading = replace(reading, numbers=np.where(chosen, number, reading.numbers), plain=plain)
        return reading

    @cached_property
    def stray(self) -> Mask:
        return np.isnan(self.reading.numbers) & ~self.skipped

    @cached_property
    def is_numbers(self) -> bool:
        return not (self.stray & ~self.cells.among(list(self.spec.names or ()), any_case=True)).any()

    @cached_property
    def mostly_numbers(self) -> bool:
        if not self.stray.any():
            return True
        # (5) and 5- are an accountant's negatives, which may be half of a column. They must not turn it into a factor.
        words = self.stray if self.stray[~self.skipped].all() else self.stray & ~matches(self.cells.values, LEDGER)
        return 2 * self.cells.count(words) < self.cells.count(~self.skipped)

    def coded(self, marks: list[str]) -> Mask:
        """The values that some marks stand for, as numbers or by the file's labels."""
        codes = [code for code, label in self.raw.value_labels.items() if any(find(mark, [label]) for mark in marks)]
        numbers = [number for mark in (*marks, *codes) if (number := as_number(mark)) is not None]
        return np.isin(self.reading.numbers, numbers) | self.cells.among([*marks, *codes])

    @cached_property
    def missing(self) -> Mask:
        among_numbers = not self.stray.any() or (self.is_numbers and not np.isnan(self.reading.numbers).all())
        marks = [*self.unlisted(self.dataset.missing), *self.spec.missing]
        return (self.skipped if among_numbers else self.marked) | self.coded(marks)

    @cached_property
    def some_values(self) -> list[str]:
        first = self.cells.values.take(np.flatnonzero(~self.missing[: 2 * PROBE])[:TELLING_VALUES])
        return list(dict.fromkeys(map(str, first.to_pylist())))

    @cached_property
    def no_answers(self) -> dict[str, str]:
        """The codes, with their labels, that the file labels as no answer and yet does not mark as missing."""
        unanswered = no_answers(list(self.raw.value_labels.values()))
        suspect = {code: label for code, label in self.raw.value_labels.items() if label in unanswered}
        return {code: label for code, label in suspect.items() if (self.coded([code]) & ~self.missing).any()}

    @cached_property
    def far_codes(self) -> list[str]:
        """The codes such as 999 that nothing has settled, and that stand far apart from the other numbers."""
        if self.spec.range or not self.mostly_numbers:
            return []
        numbers = np.where(self.missing, np.nan, self.reading.numbers) if self.missing.any() else self.reading.numbers
        return [f"{code:.15g}" for code in far_codes(numbers, self.cells.times)]

    def where(self, chosen: Mask) -> tuple[str, str]:
        """The first of some values, and words that point to it."""
        position, value = self.cells.first(chosen)
        others = and_more_rows(self.cells.count(chosen), " like it")
        return value, f"'{self.place.name}' has '{value[:60]}' in row {self.table.rows[position]}{others}"
