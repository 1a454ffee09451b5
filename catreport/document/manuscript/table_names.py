"""The names by which authors quote the cells of `descriptives` and `correlations`."""

from collections.abc import Callable, Iterator, Mapping

from catreport.document.manuscript.names import Named, cell_name
from catreport.document.sections.described_cells import DATES
from catreport.results.described import Cell, Characteristic, Correlations, Descriptives
from catreport.results.tables import Row
from catreport.wording import numbers

OF_SUMMARY = {
    "mean": ["mean", "sd", "n"],
    "median": ["median", "iqr", "mean", "sd", "n"],
    "counts": ["n", "percent"],
    "dates": [*DATES, "n"],
}


def _count(value: float | None) -> Row:
    return {"count": numbers.tally(value), "pieces": []}


def _cells(table: Descriptives) -> Iterator[tuple[Characteristic, Mapping[str, str], Cell]]:
    for variable in table["variables"]:
        if variable["total"]:
            yield variable, {}, variable["total"]
        for group, cell in zip(table["groups"], variable["groups"], strict=True):
            yield variable, group["levels"], cell


def _cell(variable: Row, cell: Cell, level: str | None = None) -> Row:
    return {"variable": variable, "cell": cell, "level": level, "pieces": OF_SUMMARY[variable["summary"]]}


def _observed(table: Descriptives) -> Named:
    for variable, group, cell in _cells(table):
        name, yes = variable["name"], variable["yes"]
        if yes or variable["summary"] != "counts":
            yield cell_name(group, name), _cell(variable, cell, yes)
        for level in dict.fromkeys([*variable["levels"], *filter(None, [yes])]):
            yield cell_name({name: level, **group}), _cell(variable, cell, level)


def _sizes(table: Descriptives) -> Named:
    yield "", _count(table["n"])
    yield from ((cell_name(group["levels"]), _count(group["n"])) for group in table["groups"])


def _missing(table: Descriptives) -> Named:
    yield from ((cell_name(group, each["name"]), _count(cell.get("missing"))) for each, group, cell in _cells(table))
    if table["by"]:
        yield ", ".join(table["by"]), _count(table["ungrouped"])


def _correlations(table: Correlations) -> Named:
    for pair in table["pairs"]:
        tested = ["p", "verdict", "comparison"] if table["test"] else []
        has_interval = table["test"] in ("t", "pooled") and table["method"] == "pearson"
        row = {**pair, "estimate": pair["r"], "pieces": ["estimate", "n", "direction", *tested, *["ci"] * has_interval]}
        row |= {"alpha": table["alpha"], "method": table["method"], "test": table["test"]}
        yield ", ".join(pair["between"]), {key: value for key, value in row.items() if tested or key != "p"}


def _lone(value: float | None) -> Row:
    return {"estimate": value, "pieces": ["estimate"]}


OF_DESCRIPTIVES: dict[str, Callable[[Descriptives], Named]] = {
    "n": _sizes,
    "observed": _observed,
    "missing": _missing,
    "smd": lambda table: ((each["name"], _lone(each["smd"])) for each in table["variables"] if "smd" in each),
}

OF_CORRELATIONS: dict[str, Callable[[Correlations], Named]] = {
    "n": lambda table: iter([("", _count(table["n"]))]),
    "observed": lambda table: ((each["name"], _cell(each, each["total"])) for each in table["variables"]),
    "correlation": _correlations,
    "alpha": lambda table: (
        (each["name"], _lone(each["reliability"])) for each in table["variables"] if each["reliability"] is not None
    ),
}


def is_significant(correlation: Row) -> bool:
    return correlation.get("p") is not None and correlation["p"] < correlation["alpha"]


def level_of(row: Row, piece: str | None) -> tuple[str, float | None] | None:
    """The statistic of a quoted cell that a sentence may call higher or lower than another's, and its value."""
    cell, summary = row["cell"], row["variable"]["summary"]
    if summary == "counts":
        key = "counts" if piece == "n" else "shares"
        return key, cell[key].get(row["level"], 0)
    statistic = piece or summary
    if summary == "dates" or statistic not in ("mean", "median"):
        return None
    return statistic, cell["mean"] if statistic == "mean" else (cell.get("quartiles") or [None] * 3)[1]
