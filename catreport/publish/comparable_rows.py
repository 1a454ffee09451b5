"""A model's estimates and tests, keyed by what they are about, so that two builds can be laid side by side."""

from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from catreport.publish.level_shifts import Renames
from catreport.results.comparison import Comparison
from catreport.results.model import Levels, ModelResults
from catreport.results.tables import TABLES, Row, key_of, rows_of

Scale = Literal["model", "ratio", "response"]


@dataclass(frozen=True)
class ComparableRow:
    table: str
    label: str
    estimate: float | None = None
    se: float | None = None
    scale: Scale = "model"  # of `back`
    back: float | None = None
    p: float | None = None
    significant: bool | None = None  # None where there is no test, or the test is no finding
    sign: int = 1  # −1 for a pair that runs against the alphabet, as its key never does

    def facing(self, other: ComparableRow) -> tuple[float | None, float | None]:
        """The estimate and its `back`, for a pair taken the same way round as `other`."""
        if self.sign == other.sign or self.estimate is None:
            return self.estimate, self.back
        if self.scale == "model":
            return -self.estimate, -self.estimate
        return -self.estimate, 1 / self.back if self.back else None


def comparable_rows(model: ModelResults, renames: Renames) -> dict[Hashable, ComparableRow]:
    """Under the levels' new names."""
    found: dict[Hashable, ComparableRow] = {}
    repeats: Counter[Hashable] = Counter()
    for table in (name for name, kind in TABLES.items() if kind.is_tracked):
        for row in (_renamed(model, row, renames) if renames else row for row in rows_of(model, table)):
            key = table, key_of(_by_signs(model, row))
            repeats[key] += 1
            found[key, repeats[key]] = _comparable(table, _label(model, row), row, model["method"]["alpha"])
    return found


def comparable_steps(comparison: Comparison) -> dict[Hashable, ComparableRow]:
    return {
        (step["smaller"], step["larger"]): _comparable(
            "steps", f"{step['larger']} against {step['smaller']}", step, model["method"]["alpha"]
        )
        for step in comparison["steps"]
        if (model := comparison["models"].get(step["larger"]))
    }


def _renamed(model: ModelResults, row: Row, renames: Renames) -> Row:
    own, outcome = row.get("factor", ""), model["outcome"]["column"]
    fields: dict[str, Callable[[Any], object]] = {
        "level": partial(new_name, renames, own),
        "versus": partial(new_name, renames, own),
        "category": partial(new_name, renames, outcome),
        "levels": partial(renamed_cell, renames),
        "at": partial(renamed_cell, renames),
        "cells": lambda cells: [renamed_cell(renames, cell) for cell in cells],
        "weights": lambda weights: {
            factor: {new_name(renames, factor, level): weight for level, weight in of_factor.items()}
            for factor, of_factor in weights.items()
        },
    }
    return {field: fields[field](value) if field in fields else value for field, value in row.items()}


def new_name(renames: Renames, column: str, level: str) -> str:
    return renames.get(column, {}).get(level, level)


def renamed_cell(renames: Renames, cell: Levels) -> Levels:
    return {column: new_name(renames, column, level) for column, level in cell.items()}


def _by_signs(model: ModelResults, row: Row) -> Row:
    """A scheme's weights may follow the counts, and the comparison still be the same."""
    if "weights" not in row:
        return row
    signs = {
        (factor, model["factors"][factor]["scheme"]): {level: weight > 0 for level, weight in weights.items()}
        for factor, weights in row["weights"].items()
    }
    return {**row, "weights": signs}


def _comparable(table: str, label: str, row: Row, alpha: float) -> ComparableRow:
    is_mean = table == "means" or row.get("kind") == "mean"
    p = None if is_mean else row.get("p")
    return ComparableRow(
        table,
        label,
        row.get("estimate"),
        row.get("se"),
        scale="model" if "back" not in row else "response" if is_mean else "ratio",
        back=row.get("back", row).get("estimate"),
        p=p,
        significant=None if p is None else p < alpha,
        sign=-1 if "versus" in row and row["level"] < row["versus"] else 1,
    )


def _label(model: ModelResults, row: Row) -> str:
    variable = row.get("variable")
    if "levels" in row:
        return ", ".join(filter(None, [variable or row.get("category"), _cell(model, row["levels"])]))
    if "versus" not in row:
        return str(row.get("label") or row.get("name") or row.get("term", ""))
    pair = f"{model['factors'][row['factor']]['label']}: {row['level']} vs. {row['versus']}"
    if row.get("sds", 0) is None:
        pair += f", {variable} at {row['value']:g}"
    elif "sds" in row:
        pair += f", {variable} at {('its mean', 'its mean + 1 SD', 'its mean − 1 SD')[row['sds']]}"
    elif variable:
        pair = f"{variable} by {pair}"
    return ", ".join(filter(None, [pair, _cell(model, row["at"])]))


def _cell(model: ModelResults, levels: Levels) -> str:
    return ", ".join(f"{model['factors'][factor]['label']} = {level}" for factor, level in levels.items())
