"""A sample's characteristics: each variable's summary by group, and the standardized differences."""

from collections.abc import Sequence
from datetime import date
from itertools import combinations
from statistics import fmean
from typing import Any, cast

import numpy as np

from catreport.data.described_sample import DescribedSample, GroupedSample, Measured
from catreport.data.sample import Floats, Integers
from catreport.data.weighting import at_ranks, mean_of, sd_of
from catreport.inference.withholding.of_tables import screened_descriptives
from catreport.results.described import Cell, Characteristic, Descriptives, Group

QUARTILES = np.array([0.25, 0.5, 0.75])
ROUNDING = 1e-12


def characteristics(grouped: GroupedSample) -> Descriptives:
    sample = grouped.sample
    members = [[np.flatnonzero(own == group) for group in range(len(grouped.groups))] for own in grouped.members]
    sizes = over_copies([[_cases(sample.frequencies, rows) for rows in copy] for copy in members])
    without = [_cases(sample.frequencies, np.flatnonzero(own < 0)) for own in grouped.members]
    table = Descriptives(
        **sample.coverage,
        by=grouped.by,
        groups=[Group(levels=levels, n=n) for levels, n in zip(grouped.groups, sizes, strict=True)],
        ungrouped=over_copies(without) if grouped.by else 0,
        overlapping=grouped.overlapping,
        variables=[_characteristic(grouped, each, members) for each in sample.variables],
    )
    return screened_descriptives(table, grouped, sample.headcount_rule) if sample.headcount_rule else table


def _characteristic(
    grouped: GroupedSample, measured: Measured, members: Sequence[Sequence[Integers]]
) -> Characteristic:
    sample, variable = grouped.sample, measured.variable
    copies = [[cell_of(sample, measured, copy, rows) for rows in groups] for copy, groups in enumerate(members)]
    totals = [cell_of(sample, measured, copy) for copy in range(len(members)) if grouped.total]
    total = over_copies(totals) if totals else None
    found = cast(Characteristic, {**variable, "groups": over_copies(copies), "total": total})
    if grouped.smd:
        pairs = [_difference(*pair) for cells in copies for pair in combinations(cells, 2)]
        found["smd"] = over_copies(pairs)
    if variable["summary"] == "dates":
        found["groups"], found["total"] = [*map(_dated, found["groups"])], found["total"] and _dated(found["total"])
    return found


def over_copies(copies: Sequence[Any]) -> Any:
    """Each number's mean, in results of one shape. What some copy lacks is lacking."""
    first = copies[0]
    if all(each == first for each in copies):
        return first
    if None in copies:
        return None
    if isinstance(first, dict):
        return {key: over_copies([each[key] for each in copies]) for key in first}
    return [*map(over_copies, zip(*copies, strict=True))] if isinstance(first, list) else fmean(copies)


def _cases(frequencies: Floats | None, rows: Integers) -> int:
    return len(rows) if frequencies is None else int(frequencies[rows].sum())


def cell_of(sample: DescribedSample, measured: Measured, copy: int, rows: Integers | None = None) -> Cell:
    variable, values, weights = measured.variable, measured.copies[copy], sample.weights[copy]
    rows = np.arange(len(values)) if rows is None else rows
    is_missing = np.isnan(values[rows])
    known = rows[~is_missing]
    cell = Cell(n=_cases(sample.frequencies, known), missing=_cases(sample.frequencies, rows[is_missing]))
    values, weights = values[known], None if weights is None else weights[known]
    if variable["summary"] == "counts":
        levels, codes = variable["levels"], values.astype(int)
        counts = np.bincount(codes, None if sample.design else weights, len(levels)).astype(int)
        sums = np.bincount(codes, weights, len(levels))
        cell["counts"] = dict(zip(levels, counts.tolist(), strict=True))
        cell["shares"] = {level: float(sums[i] / sums.sum()) if len(known) else None for i, level in enumerate(levels)}
        return cell
    cell |= {"mean": None, "sd": None, "min": None, "max": None}
    if len(known):
        low, high = float(values.min()), float(values.max())
        cell |= {"mean": mean_of(values, weights) if low < high else low, "min": low, "max": high}
        if cell["n"] > 1:
            cases = weights / weights.mean() if weights is not None and sample.design else weights
            cell["sd"] = sd_of(values, cases) if low < high else 0.0
    if variable["summary"] != "mean":
        cell["quartiles"] = _quartiles(values, weights, sample.design is not None).tolist() if len(known) else None
    return cell


def _quartiles(values: Floats, weights: Floats | None, is_survey: bool) -> Floats:
    """As R's quantile, or as svyquantile: the least value that so much of the weight is at or below."""
    if weights is not None and is_survey:
        order = np.argsort(values)
        reached = weights[order].cumsum()
        return np.asarray(values[order[np.searchsorted(reached, QUARTILES * reached[-1] * (1 - ROUNDING))]])
    ranks = QUARTILES * ((len(values) if weights is None else weights.sum()) - 1)
    ends = at_ranks(values, weights, [*np.floor(ranks).astype(int), *np.ceil(ranks).astype(int)])
    below, above = ends.reshape(2, -1)
    return np.asarray(below + (above - below) * (ranks % 1))


def _dated(cell: Cell) -> Cell:
    quartiles = cell["quartiles"]
    days = [cell["min"], quartiles[1], cell["max"]] if quartiles else []
    dates = [date.fromordinal(int(day)).isoformat() for day in days if day is not None]
    return Cell(n=cell["n"], missing=cell["missing"], dates=dates or None)


def _difference(one: Cell, other: Cell) -> float | None:
    """Yang and Dalton's: the Mahalanobis distance, under the mean of the two groups' covariances."""
    if not (one["n"] and other["n"]):
        return None
    if "shares" in one:
        first, second = (np.array(list(cell["shares"].values())) for cell in (one, other))
        if not first @ second:  # with no level in common, the groups are endlessly far apart
            return None
        spread = sum(np.diag(shares) - np.outer(shares, shares) for shares in (first, second)) / 2
        inverse = np.linalg.pinv(spread, rtol=ROUNDING, hermitian=True)
        return float(np.sqrt(abs((first - second) @ inverse @ (first - second))))
    if one["sd"] is None or other["sd"] is None or one["mean"] is None or other["mean"] is None:
        return None
    gap, sd = abs(one["mean"] - other["mean"]), float(np.hypot(one["sd"], other["sd"]) / np.sqrt(2))
    return gap / sd if sd else None if gap else 0.0
