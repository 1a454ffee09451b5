"""An author's table, typed in Markdown or saved as CSV. Its cells are printed as they are given."""

import csv
import io
import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import groupby
from pathlib import Path
from typing import Literal

from markdown_it.rules_block.table import escapedSplit
from markdown_it.tree import SyntaxTreeNode

from catreport import limits
from catreport.document.blocks import Column, Row, Table
from catreport.document.manuscript.markdown import Markdown, line_of
from catreport.document.manuscript.names import WORDED
from catreport.document.manuscript.own_files import LineError
from catreport.errors import InputError
from catreport.wording.text import Run, Text, plain

Align = Literal["left", "center", "decimal"]
Lines = Sequence[tuple[int, Sequence[str]]]  # each row's line and its cells, the heads first

BY_COLONS: dict[tuple[bool, bool], Align] = {(True, False): "left", (True, True): "center", (False, True): "decimal"}
NUMERIC = re.compile(r"[\s\d.,;:%()\[\]<>≤≥=+±−–—*/$€£-]+")
HYPHEN_FOR_MINUS = re.compile(r"(?<![^\s(\[])(?<![\d%] )-(?=\.?\d)")
IN_WORDS = re.compile(rf"\.(?:{'|'.join(WORDED)})\b")
INDENTS = (" ", "\t", "\xa0", "\u2002", "\u2003")


def typed_table(markdown: Markdown, node: SyntaxTreeNode) -> Table:
    heads, (_, rules), *rows = ((line, _cells(row)) for line, row in enumerate(node.content.split("\n"), line_of(node)))
    try:
        _check([heads, *rows], "For a plain |, write \\|.")
    except LineError as error:
        markdown.refuse(error.line, str(error))
        return Table("", (), (), ())
    cells = [[markdown.phrase(cell, line) for cell in row] for line, row in (heads, *rows)]
    return _table(cells, [BY_COLONS.get((rule.startswith(":"), rule.endswith(":"))) for rule in rules])


def _cells(row: str) -> list[str]:
    cells = [cell.strip(" \t") for cell in escapedSplit(row.strip(" \t"))]
    return cells[not cells[0] : len(cells) - (not cells[-1])]


def delimited_table(text: str, path: Path) -> Table:
    """The cells are plain text: neither Markdown nor names of results."""
    separator = "\t" if path.suffix.lower() == ".tsv" else _separator(text)
    reader, rows, start = csv.reader(io.StringIO(text, newline=""), delimiter=separator, strict=True), [], 1
    try:
        for row in reader:
            if "".join(row).strip():
                rows.append((start, row))
            start = reader.line_num + 1
        _check(rows, "Put quotes around a cell that holds the separator.")
    except csv.Error as error:
        raise InputError(f"{path}, line {start}: This row cannot be read: {error}. Check its quotes.") from None
    except LineError as error:
        raise InputError(f"{path}, line {error.line}: {error}") from None
    cells: list[list[Text]] = [[(Run(re.sub(r"\s+", " ", cell).rstrip()),) for cell in row] for _, row in rows]
    return _table(cells, [None] * len(cells[0]))


def _separator(text: str) -> str:
    """That which parts every row alike. Among semicolons, a comma is a decimal mark."""
    rows = [row for row in re.sub(r'"[^"]*"', "", text).splitlines() if row.strip()] or [""]
    present = [sign for sign in "\t;," if sign in rows[0]]
    even = [sign for sign in present if len({row.count(sign) for row in rows}) == 1]
    return max(even or present or ",", key=rows[0].count)


def _check(rows: Lines, advice: str) -> None:
    if len(rows) < 2:
        raise LineError(rows[0][0] if rows else 1, "A table needs a row of heads and at least one row below it.")
    width = len(rows[0][1])
    if width > limits.TABLE_COLUMNS:
        raise LineError(rows[0][0], f"The table has {width:,} columns, and the limit is {limits.TABLE_COLUMNS}.")
    if width * len(rows) > limits.TABLE_CELLS:
        raise LineError(
            rows[0][0], f"The table has {width * len(rows):,} cells, and the limit is {limits.TABLE_CELLS:,}."
        )
    for line, cells in rows:
        if len(cells) != width:
            mend = advice if len(cells) > width else "Add the empty ones."
            raise LineError(line, f"The heads make {width} columns, and this row makes {len(cells)}. {mend}")
        if max(map(len, cells)) > limits.CELL_CHARACTERS:
            raise LineError(
                line, f"A cell here has more than {limits.CELL_CHARACTERS:,} characters, which is the limit."
            )


def _table(cells: list[list[Text]], chosen: Sequence[Align | None]) -> Table:
    heads, *body = ([_unindented(cell) for cell in row] for row in cells)
    aligns: list[Align] = ["left"]
    aligns += [chosen[column] or _align([row[column] for row in body]) for column in range(1, len(heads))]
    rows = [
        Row((stub, *map(_with_true_minus, rest)), indent=plain(typed[0]).startswith(INDENTS))
        for (stub, *rest), typed in zip(body, cells[1:], strict=True)
    ]
    columns = (Column(head, align, spanner) for (spanner, head), align in zip(_spanned(heads), aligns, strict=True))
    return Table("", (), tuple(columns), tuple(rows), by_author=True)


def _unindented(cell: Text) -> Text:
    if cell and not cell[0].target:
        cell = (replace(cell[0], text=cell[0].text.lstrip()), *cell[1:])
    return tuple(run for run in cell if run.text)


def _is_numeric(cell: Text) -> bool:
    """A note's letter does not count, and a result does unless it is quoted in words."""
    return all(
        not IN_WORDS.search(run.text) if run.target else run.superscript or NUMERIC.fullmatch(run.text) for run in cell
    )


def _align(column: list[Text]) -> Align:
    filled = [cell for cell in column if cell]
    return "decimal" if 2 * sum(map(_is_numeric, filled)) > len(filled) else "left"


def _with_true_minus(cell: Text) -> Text:
    if any(run.target or run.code for run in cell) or not _is_numeric(cell):
        return cell
    return tuple(replace(run, text=HYPHEN_FOR_MINUS.sub("−", run.text)) for run in cell)


def _spanned(heads: list[Text]) -> list[tuple[Text, Text]]:
    """Neighbours such as "Control: M" and "Control: SD" stand under one spanner, as in the CSV files that we write."""
    found: list[tuple[Text, Text]] = [((), heads[0])]
    for spanner, group in groupby(heads[1:], lambda head: _parted(head)[0]):
        members = list(group)
        found += [_parted(head) if spanner and members[1:] else ((), head) for head in members]
    return found


def _parted(head: Text) -> tuple[Text, Text]:
    for index, run in enumerate(head):
        before, colon, after = run.text.partition(": ")
        if colon and not run.target:
            return (*head[:index], replace(run, text=before)), _unindented(
                (replace(run, text=after), *head[index + 1 :])
            )
    return (), head
