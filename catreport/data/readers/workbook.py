"""Excel and OpenDocument workbooks."""

import io
from functools import cache
from typing import Any

import numpy as np
import pyarrow as pa
from python_calamine import (
    CalamineError,
    CalamineSheet,
    CalamineWorkbook,
    MergedCellsNotSupported,
    PasswordError,
    SheetTypeEnum,
    SheetVisibleEnum,
)

from catreport.config.datasets import DatasetSpec
from catreport.config.spelling import find
from catreport.data.readers.column_habits import MOST_COLUMNS
from catreport.data.readers.footer import LAST_ROWS, Footer
from catreport.data.readers.header import find_header, names_and_start
from catreport.data.readers.hidden_rows import hidden_rows
from catreport.data.readers.table import HiddenRows, RawColumn, RawTable, Request
from catreport.data.readers.text_grid import TOP_ROWS, dots_may_group, filled
from catreport.data.sample import Integers
from catreport.errors import listing, refusal, suggestion

ENCRYPTED = "EncryptedPackage".encode("utf-16-le")


def read_workbook(content: bytes, spec: DatasetSpec, request: Request) -> RawTable:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheet, merged = _sheet(book, _sheet_name(book, spec, request))
        grid = sheet.to_python(skip_empty_area=False)
    except (CalamineError, OSError) as error:
        if isinstance(error, PasswordError) or ENCRYPTED in content:
            raise refusal(f"The workbook {request.source} is password-protected. Save a copy without one.") from None
        raise refusal(
            f"The workbook {request.source} is cut off, damaged, password-protected or no workbook at all ({error}). "
            "Copy or save it again."
        ) from None
    others = [name for name in book.sheet_names if name != sheet.name]
    advice = f" That is sheet '{sheet.name}'; `sheet:` picks another of {listing(others)}." if others else ""
    top = [[_text(cell) for cell in row] for row in grid[:TOP_ROWS]]
    if not any(map(any, top)) and others:
        raise refusal(f"There is nothing in {request.source}.{advice}")
    header, first = names_and_start(top, find_header(top, spec, request), spec, request)
    if spec.columns and len(header) != len(top[0]):
        raise refusal(f"`columns` has {len(header)} names, but {request.source} has {len(top[0])} columns from A on.")
    positions, places = request.find(header, advice)

    kept = [index for index in range(first, len(grid)) if any(_text(cell).strip() for cell in grid[index])]

    @cache
    def leading(under: int) -> tuple[list[Any], Integers]:
        rows, count = kept[: len(kept) - under], min(len(header), MOST_COLUMNS)
        return [_column([grid[row][place] for row in rows], spec).cells for place in range(count)], np.add(rows, 1)

    last = grid[min(kept[-LAST_ROWS:], default=len(grid)) : max(kept, default=0) + 1]
    tail = [[_text(cell) for cell in row] for row in last]
    footer = Footer([row for row in top[first:] if filled(row)], tail, len(header), leading, request.source)
    kept = kept[: max(len(kept) - footer.rows_under_data(spec), 0)]
    hidden = _left_out(content, sheet.name, kept, spec, request)
    kept = [index for index in kept if index not in hidden]
    # A cell that is merged down several rows shows its value in each of them.
    for (start, column), (end, _) in merged:
        if column in places and start >= first:
            for row in grid[start : end + 1]:
                row[column] = grid[start][column]
    columns = {place: _column([grid[index][place] for index in kept], spec) for place in places}
    texts = [[cell for cell in row if isinstance(cell, str)] for row in grid[first:TOP_ROWS]]
    return RawTable(positions, columns, np.array(kept, np.int32) + 1, dots_may_group(texts, True), hidden=len(hidden))


def _left_out(content: bytes, sheet: str, kept: list[int], spec: DatasetSpec, request: Request) -> set[int]:
    """A row may be hidden to exclude it, or by a filter that someone forgot, and only the user knows which."""
    if spec.hidden_rows == "keep" or not kept:
        return set()
    try:
        hidden = hidden_rows(content, sheet, kept[-1] + 1).intersection(kept)
    except Exception as error:  # whatever a second parser makes of a file that the first one read
        raise refusal(
            f"Whether {request.source} hides rows cannot be told ({error!r}). Save it again, or add "
            "`hidden_rows: keep` to the dataset to read every row."
        ) from None
    if hidden and spec.hidden_rows is None:
        raise HiddenRows(
            f"Sheet '{sheet}' of {request.source} hides or filters out {len(hidden):,} of its {len(kept):,} rows, the "
            f"first being row {min(hidden) + 1}. Add `hidden_rows: keep` to the dataset to analyze them too, or "
            "`hidden_rows: drop` to leave them out."
        )
    return hidden


def _sheet(book: CalamineWorkbook, name: str) -> tuple[CalamineSheet, list[Any]]:
    """The sheet and its merged ranges."""
    try:
        sheet = book.get_sheet_by_name(name, load_merged_cells=True)
        return sheet, sheet.merged_cell_ranges or []
    except MergedCellsNotSupported:  # OpenDocument
        return book.get_sheet_by_name(name, load_merged_cells=False), []


def _sheet_name(book: CalamineWorkbook, spec: DatasetSpec, request: Request) -> str:
    if spec.sheet is None:
        shown = (SheetTypeEnum.WorkSheet, SheetVisibleEnum.Visible)
        return next(
            (s.name for s in book.sheets_metadata if (s.typ, s.visible) == shown), "".join(book.sheet_names[:1])
        )
    if name := find(spec.sheet, book.sheet_names):
        return name
    raise refusal(f"There is no sheet '{spec.sheet}' in {request.source}. {suggestion(spec.sheet, book.sheet_names)}")


def _column(cells: list[Any], spec: DatasetSpec) -> RawColumn:
    """Numbers are written with the decimal mark that text cells beside them must have."""
    comma = spec.decimal == "comma"
    texts = [_text(cell).replace(".", ",") if comma and isinstance(cell, float) else _text(cell) for cell in cells]
    fractions = any(isinstance(cell, float) and not cell.is_integer() for cell in cells)
    return RawColumn(pa.chunked_array([texts], pa.string()), decimal="point" if fractions and not comma else None)


def _text(cell: Any) -> str:
    """A cell as the spreadsheet shows it, to its 15 digits."""
    if isinstance(cell, bool):
        return str(cell).upper()
    if isinstance(cell, float):
        return str(int(cell)) if cell.is_integer() else f"{cell:.15g}"
    return str(cell)
