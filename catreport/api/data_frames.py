"""Results as DataFrames: a row per estimate, unrounded, with NaN for what cannot be estimated."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

Row = Mapping[str, Any]
# A frame without rows still has these.
ESTIMATE = ("estimate", "se", "ci_low", "ci_high")
TEST = (*ESTIMATE, "statistic", "df", "p")
PAIR = ("factor", "level", "versus")
NUMBERS = {*TEST, "df_resid"}
LEVELS = ("levels", "at")


class Table:
    """One of a model's lists of rows, under its name in results.json."""

    def __init__(self, *columns: str) -> None:
        self.columns = columns

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, tables: "Tables", owner: type | None = None) -> "DataFrame":
        from pandas import DataFrame

        if tables is None:
            return self  # asked of the class, as by help()
        keys = tables._keys()
        rows: list[dict[str, Any]] = []
        # What a row is about comes before its numbers.
        leading = dict.fromkeys([*keys, *(name for name in self.columns if name not in NUMBERS)])
        for where, model in tables._models():
            own = [model["fit"] | {"n": model["n"]}] if self.name == "fit" else model.get(self.name, [])
            for row in own:
                levels = _levels(row, {*keys, *self.columns, *row})
                leading |= levels
                rows.append({**where, **levels, **_flat(row)})
        names = leading | dict.fromkeys(self.columns) | {name: None for row in rows for name in row}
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
    """The tables of one model or, stacked, of many."""

    fit = Table("n")
    coefficients = Table("term", "label", *TEST)
    left_out = Table("term", "label", *TEST)
    thresholds = Table("below", "above", *ESTIMATE)
    terms = Table("term", "df", "df_resid", "statistic", "p")
    means = Table("term", *ESTIMATE)
    probabilities = Table("term", "category", *ESTIMATE)
    pairwise = Table(*PAIR, *TEST)
    probes = Table(*PAIR, "variable", "value", *TEST)
    slopes = Table("variable", *TEST)
    slope_differences = Table("variable", *PAIR, *TEST)
    contrasts = Table("name", *TEST)
    predictions = Table()
    checks = Table("name", "statistic", "p", "failed")
    inflation = Table("term", "df", "gvif")

    @abstractmethod
    def _keys(self) -> list[str]:
        """The leading columns, which say whose row it is."""

    @abstractmethod
    def _models(self) -> Iterator[tuple[dict[str, str], Row]]:
        """Each model's values of those, and its results."""
