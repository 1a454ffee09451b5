"""Turns pairs round, so that a reference level is what others are compared with."""

from collections.abc import Callable
from typing import Any, cast

from catreport.results.model import ModelResults
from catreport.results.tables import Row, rows_of

PAIRED = ("pairwise", "risk_differences", "risk_ratios", "probes", "slope_differences")
CHANGED = ("changes", "within_chance", "moved")


def _turned(row: Row, flip: Callable[[float], float]) -> dict[str, Any]:
    estimate, low, high = (None if row[key] is None else flip(row[key]) for key in ("estimate", "ci_high", "ci_low"))
    return {**row, "estimate": estimate, "ci_low": low, "ci_high": high}


def reversed_pair(pair: Row) -> Row:
    row = _turned(pair, lambda value: -value)
    row |= {"level": pair["versus"], "versus": pair["level"]}
    row |= {"statistic": -pair["statistic"]} if pair.get("statistic") else {}
    sizes = (name for name, value in pair.items() if isinstance(value, dict) and "estimate" in value and name != "at")
    row |= {size: _turned(pair[size], lambda value: -value) for size in sizes}
    if "back" in pair:
        row["back"] = _turned(pair["back"], lambda value: 1 / value if value else float("inf"))
    return row


def facing_references(model: ModelResults) -> ModelResults:
    def is_backwards(pair: Row) -> bool:
        return bool(pair["level"] == model["factors"][pair["factor"]]["reference"])

    def facing(change: Row) -> Row:
        backwards = change["table"] in PAIRED and is_backwards(rows_of(model, change["table"])[change["index"]])
        return {**change, **{key: change[key] and -change[key] for key in ("estimate", "statistic") if backwards}}

    tables = {
        name: [reversed_pair(row) if is_backwards(row) else row for row in rows_of(model, name)] for name in PAIRED
    }
    analyses = [
        {**each, **{kind: list(map(facing, each[kind])) for kind in CHANGED if kind in each}}
        for each in cast(list[Row], model["sensitivity"])
    ]
    return cast(ModelResults, {**model, **tables, "sensitivity": analyses})
