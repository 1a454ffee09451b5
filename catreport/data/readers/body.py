"""The rows of a delimited file, checked so that none is lost, shifted or invented."""

import csv
import io
import re
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv as arrow_csv

from catreport import limits
from catreport.data.cell_values import Mask
from catreport.data.readers.text_grid import filled
from catreport.data.sample import Integers
from catreport.errors import InputError, refusal

NUMBER = re.compile(r" *-?\d[-+\d.,eE ]*")


def split_row(text: str, separator: str) -> list[str]:
    try:
        return next(csv.reader(io.StringIO(text, newline=""), delimiter=separator), [])
    except csv.Error:  # a field past the csv module's limit, as after an unclosed quote
        return text.split(separator)


def empty_rows(table: pa.Table | pa.RecordBatch) -> Mask:
    empty = np.ones(table.num_rows, bool)
    for column in table.columns:
        if empty.any():
            empty &= np.asarray(pc.equal(pc.utf8_trim_whitespace(column), ""))
    return empty


@dataclass(frozen=True)
class Body:
    data: bytes  # UTF-8
    start: int
    end: int
    separator: str
    header: list[str]
    width: int  # of the usual row, which a trailing separator makes wider than the header
    first_row: int
    source: str

    def read(self, places: list[int]) -> tuple[pa.Table, Integers]:
        """The columns at `places`, named by their place, and each row's number."""
        names = [str(place) for place in places]
        if self.start >= self.end:
            return pa.table({name: pa.array([], pa.string()) for name in names}), np.arange(0)
        irregular: dict[int, list[str]] = {}
        beyond = [str(place) for place in range(len(self.header), self.width)]
        table = self.parse(names + beyond, irregular)
        count = table.num_rows + len(irregular)
        rows = np.delete(np.arange(count, dtype=np.int32), np.fromiter(irregular, int)) + self.first_row
        if beyond and not (empty := empty_rows(table.select(beyond))).all():
            raise self.ragged(int(rows[np.argmin(empty)]), self.width)
        table = table.select(names)

        quoted = self.data.find(b'"', self.start, self.end) >= 0
        broken = quoted and max(self.data.count(end, self.start, self.end) for end in (b"\n", b"\r")) >= count
        if broken or empty_rows(table).any():
            kept = ~self.audit(rows, broken)
            table, rows = (table, rows) if kept.all() else (table.filter(kept), rows[kept])

        extra = {index: fields for index, fields in irregular.items() if filled(fields)}
        if extra:
            columns = {str(place): [fields[place] for fields in extra.values()] for place in places}
            rows = np.concatenate([rows, np.fromiter(extra, np.int32) + self.first_row])
            order = np.argsort(rows)
            table, rows = pa.concat_tables([table, pa.table(columns)]).take(order), rows[order]
        return table, rows

    def parse(self, names: list[str], irregular: dict[int, list[str]]) -> pa.Table:
        """Rows of the usual width. Those that differ only by empty fields at the end go into `irregular`."""
        named = max(place for place, name in enumerate(self.header) if name.strip()) + 1
        faults: list[InputError] = []

        def set_aside(row: Any) -> str:
            fields = split_row(row.text, self.separator)
            if filled(fields) and (len(fields) < named or filled(fields[len(self.header) :])):
                faults.append(self.ragged(row.number - 1 + self.first_row, len(fields), row.text))
                return "error"
            irregular[row.number - 1] = fields + [""] * (len(self.header) - len(fields))
            return "skip"

        try:
            with ThreadPoolExecutor(1) as thread:
                parsing = thread.submit(arrow_csv.read_csv, **self.options(names, set_aside))
                import_module("pandas")  # pyarrow is about to, and parsing leaves Python free meanwhile
                return parsing.result()
        except pa.ArrowInvalid:
            message = f"A row of {self.source} is longer than {limits.ROW_BYTES:,} bytes. Look for an unclosed quote."
            raise (faults[0] if faults else refusal(message)) from None

    def options(self, names: list[str], on_irregular: Callable[[Any], str]) -> dict[str, Any]:
        return {
            "input_file": pa.BufferReader(pa.py_buffer(self.data)[self.start : self.end]),
            # Only on one thread does pyarrow know an irregular row's number.
            "read_options": arrow_csv.ReadOptions(
                column_names=list(map(str, range(self.width))), use_threads=False, block_size=limits.ROW_BYTES
            ),
            "parse_options": arrow_csv.ParseOptions(
                delimiter=self.separator,
                newlines_in_values=True,
                ignore_empty_lines=False,
                invalid_row_handler=on_irregular,
            ),
            "convert_options": arrow_csv.ConvertOptions(
                column_types=dict.fromkeys(names, pa.string()), include_columns=names
            ),
        }

    def audit(self, rows: Integers, broken: bool) -> Mask:
        """Which rows are wholly empty, from a pass over all columns that also looks into cells with line breaks."""
        empty = [np.zeros(0, bool)]
        done = 0
        for batch in arrow_csv.open_csv(**self.options(list(map(str, range(self.width))), lambda _: "skip")):
            empty.append(empty_rows(batch))
            for column in batch.columns if broken else ():
                for index in np.flatnonzero(pc.match_substring_regex(column, "[\r\n]")):
                    self.refuse_swallowed([cells[index].as_py() for cells in batch.columns], int(rows[done + index]))
            done += batch.num_rows
        return np.concatenate(empty)

    def refuse_swallowed(self, fields: list[str], row: int) -> None:
        """A stray quote makes one cell of several rows, known by their width and by where their numbers stand."""
        cells = [cell if re.search("[\r\n]", cell) else cell.replace(self.separator, "") for cell in fields]
        lines = [line.split(self.separator) for line in self.separator.join(cells).splitlines() if line.strip()]
        numeric = [{place for place, cell in enumerate(line) if NUMBER.fullmatch(cell)} for line in lines]
        if (
            len(lines) > 1
            and all(len(line) == self.width for line in lines)
            and (not numeric[0] or numeric[0] & numeric[1])
        ):
            raise refusal(
                f'In {self.source}, a quote (") in row {row} is not closed there, so the next {len(lines) - 1} '
                "row(s) would be read as part of one cell. Remove that quote."
            )

    def ragged(self, row: int, fields: int, text: str = "") -> InputError:
        if text.count('"') % 2 or "\n" in text:
            advice = 'Look for a quote (") that is not closed.'
        elif fields > len(self.header):
            advice = (
                f"Put quotes around a value that holds {self.separator!r}. If the header lacks a name, add it there, "
                f"or list all names in the dataset as `columns: [...]` beside `header: {self.first_row - 1}`."
            )
        else:
            advice = "Complete the row or, if it is a note under the data, leave it out with the dataset's `footer`."
        counts = f"{fields} field{'s' * (fields != 1)}, but the header has {len(self.header)}"
        return refusal(f"Row {row} of {self.source} has {counts}. {advice}")
