"""The tables that stand in for data files: those of pandas, and any that Arrow can read."""

from collections.abc import Mapping
from typing import Any, Protocol, runtime_checkable

lazy import pandas as pd
lazy import pyarrow as pa
lazy import pyarrow.compute as pc

from catreport.errors import InputError


@runtime_checkable
class ArrowStream(Protocol):
    def __arrow_c_stream__(self, requested_schema: Any = None) -> object: ...


@runtime_checkable
class LazyFrame(Protocol):
    def collect_schema(self) -> object: ...

    def collect(self) -> Any: ...


type AnyFrame = pd.DataFrame | ArrowStream | LazyFrame


def frames_in(data: AnyFrame | Mapping[str, AnyFrame] | None) -> dict[str | None, pd.DataFrame]:
    """By dataset, where None is the only one."""
    if data is None:
        return {}
    return {name: _frame(each) for name, each in data.items()} if isinstance(data, Mapping) else {None: _frame(data)}


def _frame(table: object) -> pd.DataFrame:
    if isinstance(table, pd.DataFrame):
        return table
    stream, kind = table.collect() if isinstance(table, LazyFrame) else table, type(table).__name__
    if not isinstance(stream, ArrowStream):
        raise InputError(
            f"data takes a pandas or Polars DataFrame or an Arrow table, or one for each dataset, not a {kind}."
        )
    try:
        read = pa.RecordBatchReader.from_stream(stream).read_all()
    except pa.ArrowException as error:
        raise InputError(f"Arrow cannot read this {kind} as a table: {error}") from None
    columns = [_column(field, cells) for field, cells in zip(read.schema, read.columns, strict=True)]
    # The columns keep their Arrow types, in which the reader wants them, and so are not copied.
    frame: pd.DataFrame = pa.table(columns, read.column_names).to_pandas(types_mapper=pd.ArrowDtype)
    return frame


def _column(field: pa.Field, cells: pa.ChunkedArray) -> pa.ChunkedArray:
    if pa.types.is_floating(cells.type):  # NaN is missing, as in pandas
        return pc.if_else(cells.is_null(nan_is_null=True), None, cells)
    # Polars lists a Categorical's values as they first appear, which is no order of levels. An Enum's is.
    if any(key.startswith(b"_PL_CATEGORICAL") for key in field.metadata or ()):
        return cells.cast(pa.dictionary(cells.type.index_type, pa.large_string())).cast(pa.large_string())
    return cells
