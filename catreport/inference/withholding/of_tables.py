"""The tables of the data without their extremes, and without small counts of missing values."""

from collections.abc import Sequence

import numpy as np

from catreport.data.described_sample import DescribedSample, GroupedSample, Measured
from catreport.data.disclosure.headcount_rule import HeadcountRule
from catreport.data.sample import Floats
from catreport.inference.withholding.of_flows import screened_scales, without
from catreport.results.described import Cell, Characteristic, Correlations, Coverage, Descriptives


def screened_descriptives(table: Descriptives, grouped: GroupedSample, rule: HeadcountRule) -> Descriptives:
    pairs = zip(table["variables"], grouped.sample.variables, strict=True)
    return _coverage(table, rule) | {"variables": [_characteristic(*pair, grouped, rule) for pair in pairs]}


def screened_correlations(table: Correlations, sample: DescribedSample, rule: HeadcountRule) -> Correlations:
    pairs = zip(table["variables"], sample.variables, strict=True)
    variables = [each | {"total": _cell(each["total"], measured.copies[0], rule)} for each, measured in pairs]
    return _coverage(table, rule, "incomplete") | {"variables": variables}


def _coverage[Table: Coverage](table: Table, rule: HeadcountRule, *more: str) -> Table:
    """Those who were left out are counted only where the models' are, since the counts add up to the same total."""
    counts: dict[str, int] = {key: dict(table)[key] for key in ("without_id", *more)}  # type: ignore[misc]
    withheld = [key for key, count in counts.items() if count and (rule.is_small(count) or rule.told == "none")]
    found = without(table, *withheld)
    found["min_count"], found["withheld"] = rule.min_count, withheld
    found["subset"], found["scales"] = rule.subset, screened_scales(table["scales"], rule)
    return found


def _characteristic(
    found: Characteristic, measured: Measured, grouped: GroupedSample, rule: HeadcountRule
) -> Characteristic:
    values, members = measured.copies[0], grouped.members[0]
    groups = [_cell(cell, values[members == at], rule.at(members == at)) for at, cell in enumerate(found["groups"])]
    total = found["total"] and _cell(found["total"], values, rule)
    lacking = np.isnan(values)
    if any(map(rule.is_small, rule.at(lacking).people_in(members[lacking] + 1))):
        groups, total = _uncounted(groups), total and _uncounted([total])[0]
    return found | {"groups": groups, "total": total}


def _uncounted(cells: Sequence[Cell]) -> list[Cell]:
    return [without(cell, "n", "missing") if cell["n"] else cell for cell in cells]


def _cell(cell: Cell, values: Floats, rule: HeadcountRule) -> Cell:
    """A quartile is often someone's value, so it needs enough people at or beyond it to be no extreme."""
    found = without(cell, "min", "max")
    if (q := cell.get("quartiles")) and not (rule.are_enough(values <= q[0]) and rule.are_enough(values >= q[2])):
        found = without(found, "quartiles")
    return found
