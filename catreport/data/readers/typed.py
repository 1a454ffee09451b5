"""Sources whose columns have types of their own: Parquet, DataFrames and a query's rows."""

import hashlib
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
lazy import pandas as pd
lazy from pyarrow.parquet import ParquetFile

from catreport.config.spelling import fold
from catreport.data.cell_values import respelt
from catreport.data.readers.table import RawColumn, RawTable, Request
from catreport.errors import refusal

# The zeros of a decimal, as in 0.50000000, are its column's and not its own.
PADDING = r"(\.\d*[1-9])0+$|\.0+$"


def typed_table(header: Sequence[str], request: Request, read: Callable[[list[int]], Iterable[RawColumn]]) -> RawTable:
    """`read` gives the columns at some places. The others are asked for only to tell whether a row is wholly empty."""
    positions, places = request.find(header)
    if not places:
        raise refusal(f"There are no named columns in {request.source}.")
    columns = dict(zip(places, read(places), strict=True))
    empty = np.logical_and.reduce([_empty(column) for column in columns.values()])
    if empty.any():
        for column in read([place for place in range(len(header)) if place not in columns]):
            empty &= _empty(column)
        columns = {place: replace(raw, cells=raw.cells.filter(~empty)) for place, raw in columns.items()}
    return RawTable(positions, columns, np.flatnonzero(~empty).astype(np.int32) + 1, has_nulls=True, headerless=True)


def _empty(column: RawColumn) -> Any:
    cells = column.cells
    blank = pc.equal(cells, "").fill_null(True) if cells.type == pa.string() else cells.is_null(nan_is_null=True)
    return np.asarray(blank)


def raw_column(values: Any) -> RawColumn:
    """From an Arrow array, a pandas Series or a list."""
    try:
        cells = values if isinstance(values, pa.ChunkedArray) else pa.array(values, from_pandas=True)
    except pa.ArrowException, OverflowError, TypeError:  # of mixed types
        cells = pa.array([None if pd.isna(value) is True else _plain(value) for value in values], pa.string())
    cells = cells if isinstance(cells, pa.ChunkedArray) else pa.chunked_array([cells])
    order: tuple[str, ...] = ()
    ordered = pa.types.is_dictionary(cells.type) and cells.type.ordered
    if pa.types.is_dictionary(cells.type) and cells.num_chunks:
        cells = cells.unify_dictionaries()
        texts = _as_text(pa.chunked_array([cells.chunk(0).dictionary]))
        order = tuple(texts.drop_null().to_pylist())
        # pandas sorts categories that were given no order, and we have our own way to sort.
        if not ordered and order in (tuple(sorted(order)), tuple(sorted(order, key=fold))):
            order = ()
        cells = texts.take(pa.chunked_array([chunk.indices for chunk in cells.chunks]))
    if pa.types.is_integer(cells.type) or cells.type == pa.float64():
        return RawColumn(cells, decimal="point")
    numeric = pa.types.is_floating(cells.type) or pa.types.is_decimal(cells.type)
    return RawColumn(_as_text(cells), order=order, ordered=ordered, decimal="point" if numeric else None)


def _plain(value: object) -> str:
    return re.sub(PADDING, r"\1", f"{value:f}") if isinstance(value, Decimal) else str(value)


def _as_text(cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_boolean(cells.type):
        return pc.if_else(cells, "True", "False")
    if pa.types.is_decimal(cells.type):
        plain = respelt(cells.cast(pa.string()), "E", lambda text: _plain(Decimal(text)))
        return pa.chunked_array([pc.replace_substring_regex(plain, PADDING, r"\1")])
    if isinstance(cells.type, pa.ExtensionType):  # pandas' periods and intervals, which Arrow holds as bare numbers
        return pa.chunked_array([pa.array(cells.to_pandas().astype("string"), pa.string())])
    if not pa.types.is_temporal(cells.type):
        try:
            return cells.cast(pa.string())
        except pa.ArrowException:  # lists, structs and bytes have no cast
            pass
    texts = [None if cell is None else str(cell).removesuffix(" 00:00:00") for cell in cells.to_pylist()]
    return pa.chunked_array([texts], pa.string())


def read_parquet(content: bytes, request: Request) -> RawTable:
    def column(place: int) -> RawColumn:
        field = file.schema_arrow.field(place)
        if (field.metadata or {}).get(b"ARROW:extension:name", b"").startswith(b"pandas."):
            # Only pandas knows that these numbers are periods or intervals.
            return raw_column(pd.read_parquet(pa.BufferReader(content), columns=[field.name]).reset_index()[field.name])
        return raw_column(file.read([field.name])[0])

    try:
        file = ParquetFile(pa.BufferReader(content))
        return typed_table(file.schema_arrow.names, request, lambda places: map(column, places))
    except (pa.ArrowException, OSError) as error:
        raise refusal(f"The Parquet file {request.source} is cut off or damaged ({error}). Copy it again.") from None


def read_frame(frame: pd.DataFrame, request: Request) -> tuple[RawTable, str]:
    """The table, and a hash of what is used of it. A named index counts as a column."""
    series = [frame.iloc[:, place] for place in range(frame.shape[1])]
    levels: list[Any] = [name for name in frame.index.names if name is not None and name not in frame.columns]
    columns = [*series, *map(frame.index.get_level_values, levels)]
    header = [str(name) for name in (*frame.columns, *levels)]
    table = typed_table(header, request, lambda places: (raw_column(columns[place]) for place in places))
    table = replace(table, rows=table.rows + 1, headerless=False)  # as in the file that it was read from or saved to
    digest = hashlib.sha256(table.rows.tobytes())
    for place, column in table.columns.items():
        digest.update(repr((header[place], column.order, str(column.cells.type))).encode())
        texts = column.cells.cast(pa.large_string()).fill_null("").combine_chunks()
        whole = pa.LargeListArray.from_arrays([0, len(texts)], texts)
        digest.update(pc.binary_join(whole, pa.scalar("\0", pa.large_string()))[0].as_buffer())
    return table, digest.hexdigest()


def read_rows(header: Sequence[str], rows: Sequence[Sequence[Any]], request: Request) -> RawTable:
    return typed_table(header, request, lambda places: (raw_column([row[place] for row in rows]) for place in places))
