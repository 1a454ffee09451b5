"""The one typing step, which every reader's columns pass through."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from catreport.config.datasets import DatasetSpec
from catreport.config.date_spelling import readings
from catreport.config.spelling import as_number
from catreport.config.variable_spec import VariableSpec
from catreport.data.cell_values import PROBE, Cells, Mask
from catreport.data.column import Categories, Column, Guess, Place
from catreport.data.column_values import ColumnValues
from catreport.data.dates import are_dates
from catreport.data.days import days_of, without_times
from catreport.data.levels import declared_levels, found_levels, label_of
from catreport.data.readers.table import RawColumn, RawTable
from catreport.data.sample import Floats, Integers
from catreport.data.value_faults import far_code, fault_of, not_numbers
from catreport.errors import Problem, or_problem

FEW_VALUES = 12


class Typer(ColumnValues):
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
        fault = fault_of(self)
        numbers = present = self.reading.numbers
        if self.missing.any():
            numbers, present = np.where(self.missing, np.nan, numbers), numbers[~self.missing]
        distinct = self.distinct(present)
        categories: Categories | Problem | None = fault
        if not fault and self.cells.index is not None:
            categories = or_problem(self.categories)
        guess = self.guess(present, distinct)
        merged = self.spec.names and self.stray.any()  # text, of which several spellings may be one level
        return Column(
            self.place,
            self.cells.by_row(self.missing),
            fault or not_numbers(self) or self.cells.by_row(numbers),
            categories,
            guess,
            self.spec.declared_type,
            self.spec.label or self.raw.label,
            self.spec.unit,
            self.reading.sign,
            categories.count_present() if merged and isinstance(categories, Categories) else distinct,
            self.marks(),
            None if fault or self.spec.names else far_code(self, as_level=True),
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

    def categories(self) -> Categories:
        return declared_levels(self, self.spec.names) if self.spec.names else found_levels(self)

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


def made_column(
    raw: RawColumn, rows: Integers, dataset: DatasetSpec, spec: VariableSpec, place: Place, as_levels: bool
) -> Column:
    """Of cells that the config makes, to which the file's marks for a missing value do not apply."""
    table, unmarked = RawTable({}, {}, rows, has_nulls=True), dataset.model_copy(update={"missing": []})
    return Typer.of(raw, table, unmarked, spec, place, as_levels).column()
