"""The one typing step, which every reader's columns pass through."""

import re
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from catreport.config.datasets import DatasetSpec, VariableSpec
from catreport.config.date_spelling import readings
from catreport.config.spelling import as_number, find, list_in_yaml
from catreport.data.cell_values import PROBE, Cells, Mask
from catreport.data.column import Categories, Column, Guess, Place
from catreport.data.dates import are_dates
from catreport.data.days import days_of, without_times
from catreport.data.levels import declared_levels, found_levels, label_of
from catreport.data.missing_codes import are_upper_case_codes, far_codes, no_answers
from catreport.data.numerals import Reading, matches, read_numbers
from catreport.data.readers.table import MISSING_AMONG_NUMBERS, RawColumn, RawTable
from catreport.data.sample import Floats
from catreport.errors import Problem, and_more_rows, or_problem

LEDGER = r"^(\([\d.,]+\)|[\d.,]+-)$"
FEW_VALUES = 12
TELLING_VALUES = 300  # enough of a column's values to tell what kind they are


@dataclass
class Typer:
    """Masks and numbers here have one entry for each of `cells.values`."""

    cells: Cells
    raw: RawColumn
    table: RawTable
    dataset: DatasetSpec
    spec: VariableSpec
    place: Place

    @classmethod
    def of(
        cls, raw: RawColumn, table: RawTable, dataset: DatasetSpec, spec: VariableSpec, place: Place, as_levels: bool
    ) -> Typer:
        """`as_levels` says that something takes the column's values for names, however many there are."""
        distinct = as_levels or spec.declared_type == "categorical" or bool(raw.value_labels)
        marks = (*dataset.missing, *spec.missing, *spec.numbers)
        if not distinct and not any(":" in mark for mark in marks):
            raw = replace(raw, cells=without_times(raw.cells))
        typer = cls(Cells.of(raw.cells, distinct), raw, table, dataset, spec, place)
        if typer.cells.index is None and not typer.mostly_numbers:
            return cls(Cells.of(raw.cells, True), raw, table, dataset, spec, place)
        return typer

    def column(self) -> Column:
        fault = self.fault()
        numbers = present = self.reading.numbers
        if self.missing.any():
            numbers, present = np.where(self.missing, np.nan, numbers), numbers[~self.missing]
        distinct = self.distinct(present)
        categories = fault or or_problem(self.categories)
        guess = self.guess(present, distinct)
        merged = self.spec.names and self.stray.any()  # text, of which several spellings may be one level
        return Column(
            self.place,
            self.cells.by_row(self.missing),
            fault or self.not_numbers() or self.cells.by_row(numbers),
            categories,
            guess,
            self.spec.declared_type,
            self.spec.label or self.raw.label,
            self.spec.unit,
            self.reading.sign,
            int((categories.counts() > 0).sum()) if merged and isinstance(categories, Categories) else distinct,
            self.marks(),
            None if fault or self.spec.names else self.far_code(as_level=True),
            (self.spec.range[0], self.spec.range[1]) if self.spec.range else (-np.inf, np.inf),
            self.days(guess, fault),
        )

    def days(self, guess: Guess, fault: Problem | None) -> Floats | Problem | None:
        are_days = self.some_values and all(any(readings(value)) for value in self.some_values)
        if self.spec.type == "numeric" or not (guess == "dates" or are_days):
            return None
        if self.raw.dates and not self.cells.is_text:
            return self.place.problem(
                f"'{self.place.name}' holds dates in a format that the file stores as numbers. To use those, add "
                f"{self.place.line('type: numeric')} to the dataset."
            )
        return fault or days_of(self.cells, self.missing, self.spec.date_order, self.place, self.where)

    @cached_property
    def some_values(self) -> list[str]:
        first = self.cells.values.take(np.flatnonzero(~self.missing[: 2 * PROBE])[:TELLING_VALUES])
        return list(dict.fromkeys(map(str, first.to_pylist())))

    def marks(self) -> dict[str, Mask]:
        """The rows of each value that is taken as missing, though its cell is not empty."""
        marked = self.missing & ~self.blank
        found = self.cells.values.filter(marked).cast(pa.string()).dictionary_encode()
        found = found.combine_chunks() if isinstance(found, pa.ChunkedArray) else found
        codes = np.full(len(marked), -1, np.int32)
        codes[marked] = found.indices
        names = (self.with_label(text) for text in found.dictionary.to_pylist())
        return dict(sorted((name, self.cells.by_row(codes == code)) for code, name in enumerate(names)))

    def with_label(self, value: str) -> str:
        label = label_of(self.raw, value, as_number(value))
        return f"{value} ({label})" if label else value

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

    def where(self, chosen: Mask) -> tuple[str, str]:
        """The first of some values, and words that point to it."""
        position, value = self.cells.first(chosen)
        others = and_more_rows(self.cells.count(chosen), " like it")
        return value, f"'{self.place.name}' has '{value[:60]}' in row {self.table.rows[position]}{others}"

    def marking(self, *values: str) -> str:
        return self.place.line(f"missing: {list_in_yaml([*self.spec.missing, *values])}")

    def fault(self) -> Problem | None:
        """What is wrong whichever type the column has."""
        if self.missing.all():
            message = f"'{self.place.name}' has no values: every row is empty or marked as missing."
            return self.place.problem(f"{message} If its cells are formulas, open the workbook and save it again.")
        if self.spec.range:
            low, high = self.spec.range
            outside = ((self.reading.numbers < low) | (self.reading.numbers > high)) & ~self.missing
            if not self.is_numbers or self.reading.two_ways is not None:
                return self.not_numbers()
            if outside.any():
                value, words = self.where(outside)
                advice = f"Mend the value, widen the range, or add `missing: {list_in_yaml([value])}` beside it."
                return self.place.problem(f"{words}, outside its `range` of {low:g} to {high:g}. {advice}", "range")
        return self.na_among_codes()

    def na_among_codes(self) -> Problem | None:
        settled = self.spec.names or find("NA", [*self.dataset.missing, *self.spec.missing])
        if settled or self.mostly_numbers or not (na := self.cells.among(["NA"]) & self.missing).any():
            return None
        if not are_upper_case_codes(self.some_values):
            return None
        levels = list_in_yaml(sorted([*self.some_values, "NA"])) if len(self.some_values) < 20 else "[NA, ...]"
        return self.place.problem(
            f"{self.where(na)[1]}, among codes such as '{self.some_values[0]}'. If it is one of them, as North America "
            f"is, add {self.place.line(f'levels: {levels}')}. If it marks a missing value, add {self.marking('NA')}."
        )

    def not_numbers(self) -> Problem | None:
        if (stray := self.stray & ~self.missing & ~self.skipped).any():
            value, words = self.where(stray)
            if not self.mostly_numbers:
                return self.place.problem(f"{words}, so it is text, but it is used as a number.")
            return self.place.problem(
                f"{words}, among numbers. Mend the value or, if it marks a missing one, add {self.marking(value)}. "
                "If it stands for a number, as a top code does, give that in `numbers`. "
                "For a factor, add `type: categorical` there."
            )
        if self.reading.two_ways is not None and (two_ways := self.reading.two_ways & ~self.missing).any():
            value, words = self.where(two_ways)
            marks = ("comma", "point") if "," in value else ("point", "comma")
            return Problem(
                f"{words}, which reads two ways. Add `decimal: {marks[0]}` to the dataset if it means "
                f"{value.replace(',', '.')}, or `decimal: {marks[1]}` if it means {re.sub('[.,]', '', value)}.",
                ("datasets", self.place.dataset),
            )
        return self.mark_among_values() or self.labelled_no_answer() or self.far_code(as_level=False)

    def mark_among_values(self) -> Problem | None:
        shared = self.coded(self.unlisted(self.dataset.missing)) & ~self.coded(self.spec.missing)
        if not shared.any():
            return None
        numbers = self.reading.numbers
        low, high = numbers[~self.missing].min(), numbers[~self.missing].max()
        if not (within := shared & (numbers > low) & (numbers < high)).any():
            return None
        value, words = self.where(within)
        return Problem(
            f"{words}, which the dataset's `missing` marks, but it lies among the column's other values ({low:g} to "
            f"{high:g}) and may be a real one. Move the mark to the variables that use it, as in "
            f"{self.marking(value)}.",
            ("datasets", self.place.dataset, "missing"),
        )

    @cached_property
    def no_answers(self) -> dict[str, str]:
        """The codes, with their labels, that the file labels as no answer and yet does not mark as missing."""
        unanswered = no_answers(list(self.raw.value_labels.values()))
        suspect = {code: label for code, label in self.raw.value_labels.items() if label in unanswered}
        return {code: label for code, label in suspect.items() if (self.coded([code]) & ~self.missing).any()}

    def labelled_no_answer(self) -> Problem | None:
        if self.spec.range or not self.no_answers:
            return None
        code, label = next(iter(self.no_answers.items()))
        words = self.where(self.coded([code]))[1]
        codes = [code.removesuffix(".0") for code in self.no_answers]
        return self.place.problem(
            f"{words}, which the file labels '{label}' but does not mark as missing. Add {self.marking(*codes)}, "
            "or a `range` there if it is a real value."
        )

    @cached_property
    def far_codes(self) -> list[str]:
        """The codes such as 999 that nothing has settled, and that stand far apart from the other numbers."""
        if self.spec.range or not self.mostly_numbers:
            return []
        numbers = np.where(self.missing, np.nan, self.reading.numbers) if self.missing.any() else self.reading.numbers
        return [f"{code:.15g}" for code in far_codes(numbers, self.cells.times)]

    def far_code(self, as_level: bool) -> Problem | None:
        """A level that the file labels needs no doubt: its name shows in the report, and `ordering` judges it."""
        codes = [code for code in self.far_codes if not (as_level and label_of(self.raw, code, float(code)))]
        if not codes:
            return None
        numbers, far = self.reading.numbers[~self.missing & ~self.stray], self.coded(codes)
        others = self.reading.numbers[~self.missing & ~self.stray & ~far]
        ends = f"`range: [{numbers.min():.15g}, {numbers.max():.15g}]`"
        return self.place.problem(
            f"{self.where(far)[1]}, far from its other values ({others.min():g} to {others.max():g}), so it looks like "
            f"a code for a missing value. If it is, add {self.marking(*codes)}. If it is real, add a range that holds "
            f"it there, such as {ends}."
        )

    def categories(self) -> Categories | None:
        if self.cells.index is None:
            return None
        if self.spec.names:
            return declared_levels(self.cells, self.missing, self.reading, self.raw, self.spec.names, self)
        numeric = not (self.stray & ~self.missing).any() and self.reading.two_ways is None
        return found_levels(self.cells, self.missing, self.reading if numeric else None, self.raw, self)

    def distinct(self, numbers: Floats) -> int | None:
        if self.cells.index is None:
            return None
        texts = self.cells.values.filter(pa.array(~self.missing))
        return len(texts.unique()) if np.isnan(numbers).any() else len(np.unique(numbers))

    def guess(self, numbers: Floats, distinct: int | None) -> Guess:
        if self.spec.numbers:
            return "numeric"
        if self.raw.dates or are_dates(self.some_values):
            return "dates"
        if np.isnan(numbers).any():
            return "numeric" if self.mostly_numbers else "categorical"  # a model that takes it so meets the stray text
        if distinct is None and (numbers[:PROBE] != np.floor(numbers[:PROBE])).any():
            return "numeric"
        labelled = [number for code in self.raw.value_labels if (number := as_number(code)) is not None]
        few = distinct is not None and distinct <= FEW_VALUES
        if (distinct is not None and distinct <= 2) or np.isin(numbers, labelled).all() or (few and self.reading.sign):
            return "categorical"
        if self.reading.two_ways is not None or not np.isfinite(numbers).all() or (numbers != np.floor(numbers)).any():
            return "numeric"
        rows = self.cells.count(~self.missing)
        runs_from_one = numbers.min() == 1 and numbers.max() < rows and np.bincount(numbers.astype(int))[1:].all()
        return "unclear" if few or runs_from_one else "numeric"
