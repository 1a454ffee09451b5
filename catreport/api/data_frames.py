"""Results as DataFrames: a row per estimate, unrounded, with NaN for what cannot be estimated."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from typing import Any

lazy from pandas import DataFrame

from catreport.results.tables import TABLES, TEST, Row, rows_of

NUMBERS = {*TEST, "df_resid"}
LEVELS = ("levels", "at")


def _frame(tables: Tables, table: str) -> DataFrame:
    keys, columns = tables._keys(), TABLES[table].columns
    rows: list[dict[str, Any]] = []
    # What a row is about comes before its numbers.
    leading = dict.fromkeys([*keys, *(name for name in columns if name not in NUMBERS)])
    for where, model in tables._models():
        for row in rows_of(model, table):
            levels = _levels(row, {*keys, *columns, *row})
            leading |= levels
            rows.append({**where, **levels, **_flat(row)})
    names = leading | dict.fromkeys(columns) | {name: None for row in rows for name in row}
    frame = DataFrame(rows, columns=list(names))
    empty = [name for name in names if name in NUMBERS or name.startswith("back_")]
    return frame.astype({name: float for name in empty if frame[name].dtype == object})


def _levels(row: Row, taken: set[str]) -> dict[str, Any]:
    """A column per factor. One may share its name with a column of ours, as "level" or "group" might."""
    return {
        f"{key}_{name}" if name in taken else name: level for key in LEVELS for name, level in row.get(key, {}).items()
    }


def _flat(row: Row) -> dict[str, Any]:
    """`back`, `d` and the like get a column per field. Weights stay a dict."""
    flat: dict[str, Any] = {}
    for key, value in row.items():
        if not isinstance(value, dict) or key in ("weights", "names"):
            flat[key] = value
        elif key not in LEVELS:
            flat |= {f"{key}_{name}": each for name, each in _flat(value).items()}
    return flat


class Tables(ABC):
    """The tables of one model or, stacked, of many: each an attribute, under its name in results.json."""

    def __getattr__(self, name: str) -> DataFrame:
        if name not in TABLES:
            return object.__getattribute__(self, name)  # type: ignore[no-any-return]  # raises what it did before
        return _frame(self, name)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *TABLES]

    @abstractmethod
    def _keys(self) -> list[str]:
        """The leading columns, which say whose row it is."""

    @abstractmethod
    def _models(self) -> Iterator[tuple[dict[str, str], Row]]:
        """Each model's values of those, and its results."""
