"""The cells of Table 1 and of a correlation table, keyed by what they are about, as a model's rows are."""

import math
from collections.abc import Hashable, Iterator
from statistics import NormalDist

from catreport.publish.comparable_rows import ComparableRow, new_name, renamed_cell
from catreport.publish.level_shifts import Renames
from catreport.results.described import Cell, Correlation, Correlations, Descriptives, Variable


def comparable_correlations(table: Correlations, renames: Renames) -> dict[Hashable, ComparableRow]:
    """Compared on Fisher's z. A yes-or-no variable that is scored the other way round is another variable."""
    variables = {each["name"]: each for each in table["variables"]}
    return {
        (table["method"], frozenset(_scored(variables[name], renames) for name in pair["between"])): _correlation(
            pair, " and ".join(variables[name]["label"] for name in pair["between"]), table["alpha"]
        )
        for pair in table["pairs"]
    }


def _scored(variable: Variable, renames: Renames) -> Hashable:
    return variable["name"], variable["yes"] and new_name(renames, variable["name"], variable["yes"])


def _correlation(pair: Correlation, label: str, alpha: float) -> ComparableRow:
    z, low, high = (_fisher(value) for value in (pair["r"], pair["ci_low"], pair["ci_high"]))
    se = None if low is None or high is None else (high - low) / (2 * NormalDist().inv_cdf(1 - alpha / 2))
    p = pair["p"]
    return ComparableRow(
        "correlations", label, z, se, back=pair["r"], p=p, significant=None if p is None else p < alpha
    )


def _fisher(r: float | None) -> float | None:
    return None if r is None else math.atanh(r * math.nextafter(1, 0))  # which is finite at ±1


def comparable_characteristics(table: Descriptives, renames: Renames) -> dict[Hashable, ComparableRow]:
    """Table 1 has no standard errors, so each row's `se` is the SD of the values."""
    found: dict[Hashable, ComparableRow] = {}
    groups = [renamed_cell(renames, group["levels"]) for group in table["groups"]]
    for variable in table["variables"]:
        for levels, cell in [*zip(groups, variable["groups"], strict=True), ({}, variable["total"])]:
            where = "".join(f", {table['by'][column]} = {level}" for column, level in levels.items())
            for kind, level, value, sd in _statistics(variable, cell, renames) if cell else ():
                label = variable["label"] + (f": {level}" if level else "") + where
                key = kind, variable["name"], level, frozenset(levels.items())
                found[key] = ComparableRow(kind, label, value, sd, back=value)
    return found


def _statistics(
    variable: Variable, cell: Cell, renames: Renames
) -> Iterator[tuple[str, str, float | None, float | None]]:
    """Those that the table prints."""
    if variable["summary"] == "mean":
        yield "mean", "", cell.get("mean"), cell.get("sd")
    if variable["summary"] == "median" and (quartiles := cell.get("quartiles")):
        yield "median", "", quartiles[1], cell.get("sd")
    for level, share in cell.get("shares", {}).items():
        if share is not None and variable["yes"] in (None, level):
            yield "percent", new_name(renames, variable["name"], level), *_percent(share)
    if cases := cell.get("n", 0) + cell.get("missing", 0):
        yield "missing", "", *_percent(cell.get("missing", 0) / cases)


def _percent(share: float) -> tuple[float, float]:
    return 100 * share, 100 * math.sqrt(max(0, share * (1 - share)))
