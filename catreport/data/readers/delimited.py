"""Delimited text. Python's csv module reads the top of the file, and pyarrow the body."""

import csv
import io
import re
from collections import Counter
from dataclasses import dataclass
from functools import cache
from itertools import islice
from typing import Any

import numpy as np

from catreport.config.datasets import DatasetSpec
from catreport.config.decoding import encoding_of
from catreport.data.readers.body import Body, split_row
from catreport.data.readers.column_habits import MOST_COLUMNS
from catreport.data.readers.footer import LAST_ROWS, Footer
from catreport.data.readers.header import find_header, names_and_start, names_found
from catreport.data.readers.row_names import has_row_names
from catreport.data.readers.table import RawColumn, RawTable, Request
from catreport.data.readers.text_grid import TOP_ROWS, dots_may_group, filled
from catreport.data.sample import Integers
from catreport.errors import refusal

SEPARATORS = ",;\t|"
TOP_BYTES = 4_000_000
TAIL_BYTES = 100_000


@dataclass(frozen=True)
class Top:
    """The file's first rows, split at one separator."""

    separator: str
    rows: list[list[str]]
    ends: list[int]  # how many lines have been read by the end of each row
    header: int

    @classmethod
    def of(cls, lines: list[str], separator: str, spec: DatasetSpec, request: Request) -> Top:
        reader = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " ")
        rows, ends = [], []
        try:
            for row in islice(reader, TOP_ROWS):
                rows.append(row)
                ends.append(reader.line_num)
        except csv.Error:  # a quote that never closes; the body's reader says where
            if not rows:
                raise refusal(f"The first row of {request.source} never ends. Look for an unclosed quote.") from None
        return cls(separator, rows, ends, find_header(rows, spec, request))

    def merit(self, request: Request) -> tuple[int, bool, float, int]:
        """The config's names decide. Failing that, rows as wide as the header do."""
        header = self.rows[self.header]
        return names_found(header, request), len(header) > 1, round(self.agreeing(), 1), len(header)

    def agreeing(self) -> float:
        """The share of rows that are as wide as the header, or wider by a row name."""
        header, *below = self.rows[self.header :]
        return sum(len(row) - len(header) in (0, 1) for row in below if row) / max(sum(map(bool, below)), 1)


def read_delimited(content: bytes, spec: DatasetSpec, request: Request) -> RawTable:
    data = _as_utf8(content, spec, request)
    declared = re.match(rb'(?:\xef\xbb\xbf)?(?:"?sep=(.)"?[,;\t]*(?:\r\n?|\n))?', data, re.IGNORECASE)
    assert declared
    start = declared.end()
    separators = spec.separator or (declared[1].decode() if declared[1] else SEPARATORS)
    lines = list(islice(io.StringIO(data[start : start + TOP_BYTES].decode(errors="ignore"), newline=""), 20_000))
    top = _top(lines, separators, spec, request)
    header, first = names_and_start(top.rows, top.header, spec, request)
    skipped = top.ends[first - 1] if first else 0
    start += len("".join(lines[:skipped]).encode())
    sample = [row for row in top.rows[first:] if filled(row)]
    if not spec.columns and has_row_names(header, sample, lines[skipped - 1 : skipped + 1]):
        header = ["", *header]
    positions, places = request.find(header, "" if len(header) > 1 else " Set `separator` if it is an unusual one.")

    # In a file typed by hand, spaces may come before an opening quote, and pyarrow would then see no quote.
    spaced = re.compile(b'(?<=%(s)b) +(?="[^"%(s)b\\r\\n])' % {b"s": re.escape(top.separator.encode())})
    if top.separator != " " and spaced.search(data, start, start + 100_000):
        data, start = spaced.sub(b"", data[start:]), 0
    widths = Counter(len(row) for row in sample if len(row) >= len(header))
    width = widths.most_common(1)[0][0] if widths else len(header)

    def body(under: int) -> Body:
        end = _end(data, start, top.separator, under)
        return Body(data, start, end, top.separator, header, width, first + 1, request.source)

    @cache
    def leading(under: int) -> tuple[list[Any], Integers]:
        table, rows = body(under).read(list(range(min(len(header), MOST_COLUMNS))))
        return table.columns, rows

    end = _end(data, start, top.separator, 0)
    last = data[max(start, end - TAIL_BYTES) : end].splitlines()[-LAST_ROWS:]
    tail = [split_row(line.decode(errors="replace"), top.separator) for line in last]
    table, rows = body(Footer(sample, tail, len(header), leading, request.source).rows_under_data(spec)).read(places)
    columns = {place: RawColumn(table[str(place)]) for place in places}
    return RawTable(positions, columns, rows.astype(np.int32), dots_may_group(sample, top.separator == ";"))


def _top(lines: list[str], separators: str, spec: DatasetSpec, request: Request) -> Top:
    top = max((Top.of(lines, separator, spec, request) for separator in separators), key=lambda top: top.merit(request))
    if separators != SEPARATORS or names_found(top.rows[top.header], request) or filled(top.rows[0]) > 1:
        return top
    # R's write.table separates by spaces. So does prose, which is why they are tried last and must fit every row.
    spaced = Top.of(lines, " ", spec, request)
    fits = spaced.header == 0 and filled(spaced.rows[0]) > 1 and len(spaced.rows) > 1 and spaced.agreeing() == 1
    return spaced if fits and (top.merit(request)[1:3] != (True, 1) or top.header) else top


def _as_utf8(content: bytes, spec: DatasetSpec, request: Request) -> bytes:
    encoding = spec.encoding or encoding_of(content)
    try:
        text = content if encoding == "utf_8" and not spec.encoding else content.decode(encoding or "ascii").encode()
    except LookupError:
        raise refusal(f"'{encoding}' is not an encoding. Use a name such as utf-8, cp1251 or shift_jis.") from None
    except ValueError:
        text = b"\0"
    if b"\0" in text:
        raise refusal(
            f"The content of {request.source} is not text in {spec.encoding or 'UTF-8, UTF-16 or Windows-1252'}, or it "
            "holds NUL bytes. If it is text, set the dataset's `encoding`, such as `encoding: cp1251` or `utf-16-le`, "
            "or export it again. If not, give it its proper extension."
        )
    return text


def _end(data: bytes, start: int, separator: str, footer: int) -> int:
    """Where the data ends once empty lines and `footer` others are left off."""
    end = len(data)
    newline = b"\n" if b"\n" in data else b"\r"
    while end > start:
        before = max(data.rfind(newline, start, end) + 1, start)
        line = data[before:end].decode(errors="replace").rstrip("\r")
        if line.replace('""', "").strip(f" \t\x1a{separator}"):
            if not footer:
                return before + len(data[before:end].rstrip(b"\r"))
            footer -= 1
        end = before - 1
    return start
