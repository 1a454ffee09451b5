"""Results as DataFrames: a row per estimate, unrounded, with NaN for what cannot be estimated."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

lazy from pandas import DataFrame

from catreport.results.described import Cell
from catreport.results.file_format import Results
from catreport.results.tables import TABLES, TEST, Row, rows_of

LEVELS = ("levels", "at")
SUMMARIES = ("n", "missing", "count", "share", "mean", "sd", "min", "q1", "median", "q3", "max", "smd")
NUMBERS = {*TEST, *SUMMARIES, "df_resid", "r"}

Reports = Iterable[tuple[dict[str, str], Results]]  # each with its values of the leading columns


def descriptives_frame(keys: list[str], reports: Reports) -> DataFrame:
    """The rows of the total have no value in the columns of the groups."""
    rows = (
        (where | {"table": name}, {"variable": each["name"], "levels": levels, **row, "smd": each.get("smd")})
        for where, results in reports
        for name, table in results.get("descriptives", {}).items()
        for each in table["variables"]
        for levels, cell in [
            *zip((x["levels"] for x in table["groups"]), each["groups"], strict=True),
            ({}, each["total"]),
        ]
        if cell
        for row in _summaries(cell)
    )
    return _frame([*keys, "table"], ("variable", "level", *SUMMARIES), rows)


def _summaries(cell: Cell) -> list[Row]:
    """A row for each level, or one for a number or a date."""
    row = {key: value for key, value in cell.items() if key in SUMMARIES}
    row |= zip(("q1", "median", "q3"), cell.get("quartiles") or (), strict=False)
    row |= zip(("earliest", "median_date", "latest"), cell.get("dates") or (), strict=False)
    counts = cell.get("counts", {})
    return [{**row, "level": level, "count": counts[level], "share": cell["shares"][level]} for level in counts] or [
        row
    ]


def correlations_frame(keys: list[str], reports: Reports) -> DataFrame:
    numbers = ("n", "r", "ci_low", "ci_high", "df", "p")
    rows = (
        (where | {"table": name}, dict(zip(("variable", "other"), pair["between"], strict=True)) | _pick(pair, numbers))
        for where, results in reports
        for name, table in results.get("correlations", {}).items()
        for pair in table["pairs"]
    )
    return _frame([*keys, "table"], ("variable", "other", *numbers), rows)


def _pick(row: Row, names: Sequence[str]) -> dict[str, Any]:
    return {name: row[name] for name in names}


def steps_frame(keys: list[str], reports: Reports) -> DataFrame:
    rows = (
        (where | {"comparison": name}, step)
        for where, results in reports
        for name, comparison in results["comparisons"].items()
        for step in comparison["steps"]
    )
    return _frame([*keys, "comparison"], ("smaller", "larger", "df", "df_resid", "statistic", "p"), rows)


def _frame(keys: list[str], columns: Sequence[str], found: Iterable[tuple[dict[str, str], Row]]) -> DataFrame:
    rows: list[dict[str, Any]] = []
    # What a row is about comes before its numbers.
    leading = dict.fromkeys([*keys, *(name for name in columns if name not in NUMBERS)])
    for where, row in found:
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
        rows = ((where, row) for where, model in self._models() for row in rows_of(model, name))
        return _frame(self._keys(), TABLES[name].columns, rows)

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *TABLES]

    @abstractmethod
    def _keys(self) -> list[str]:
        """The leading columns, which say whose row it is."""

    @abstractmethod
    def _models(self) -> Iterator[tuple[dict[str, str], Row]]:
        """Each model's values of those, and its results."""
