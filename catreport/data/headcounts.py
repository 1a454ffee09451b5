"""What became of each person on the way to a sample, however many rows they have."""

from dataclasses import dataclass

import numpy as np

from catreport.config.formula import parse_formula
from catreport.config.models import ModelSpec
from catreport.data.attrition import MOST_GROUPS
from catreport.data.cell_values import Mask
from catreport.data.persons import ids_of, standing_rows
from catreport.data.sample import Integers, vary_within
from catreport.data.selection import Selection
from catreport.data.subset import removed_by_each_rule
from catreport.data.variables import Dataset
from catreport.results.flow import Headcount, Records, RowFlow


@dataclass(frozen=True)
class Census:
    dataset: Dataset
    selection: Selection
    chosen: Mask
    are_ids: bool = False  # so that a row counts once, whatever its frequency

    def size(self, rows: Mask) -> int:
        return int(np.count_nonzero(rows)) if self.are_ids else self.dataset.cases(rows)

    def count(self, rows: Mask) -> Headcount:
        selection, size = self.selection, self.size
        return Headcount(
            read=size(rows),
            reasons={name: size(rows & (selection.reasons == at)) for at, name in enumerate(selection.exclusions)},
            outside=size(rows & selection.eligible & ~selection.passing),
            lost=size(rows & selection.passing & ~self.chosen),
            analyzed=size(rows & self.chosen),
        )


def with_people(
    flow: RowFlow, dataset: Dataset, name: str, spec: ModelSpec, selection: Selection, chosen: Mask
) -> RowFlow:
    read, formula = selection.weighted, parse_formula(spec.formula)
    is_repeated = dataset.has_repeats(read)
    is_grouped = dataset.id is None and (spec.trials or ((formula.random or selection.cluster) and not dataset.noun))
    if is_grouped or (is_repeated and dataset[str(dataset.id)].missing[read].any()):
        return flow
    factors = [each for each in spec.focus or formula.predictors if selection.roles[each] == "categorical"]
    factors = factors if dataset.noun or dataset.id or selection.exclusions else []
    standing, flow = read, flow.copy()
    if is_repeated:
        persons = ids_of(dataset)
        removals = removed_by_each_rule(dataset, name, spec)
        places = standing_rows(persons, removals, [chosen, selection.passing, read])
        standing = np.zeros(len(read), bool)
        standing[places] = read[places]
        stays: Mask = selection.passing[places]
        kept: Mask = stays[persons] & read
        outside = dict(zip(flow["subset"], removals[len(selection.exclusions) :], strict=False))
        flow["records"] = _records(Census(dataset, selection, chosen), kept, standing, outside)
        factors = [each for each in factors if _is_between(dataset[each].categories.codes, persons, selection.passing)]
    census = Census(dataset, selection, chosen, is_repeated)
    flow["people"] = census.count(standing)
    if groups := {each: own for each in factors if (own := _by_level(census, standing, each))}:
        flow["people_by"] = groups
    return flow


def _records(census: Census, kept: Mask, standing: Mask, outside: dict[str, Mask]) -> Records:
    rows, eligible = census.count(kept), census.selection.eligible
    return Records(
        read=rows["read"],
        reasons=rows["reasons"],
        outside=rows["outside"],
        subset=[label for label, own in outside.items() if (own & eligible & kept).any()],
        subset_of_people=[label for label, own in outside.items() if (own & eligible & standing).any()],
    )


def _is_between(codes: Integers, persons: Integers, rows: Mask) -> bool:
    known = rows & (codes >= 0)
    return not vary_within(persons[known], codes[known])


def _by_level(census: Census, standing: Mask, factor: str) -> dict[str, Headcount]:
    """Those who lack the factor are in none of its levels, and an imputed one has no true counts."""
    categories = census.dataset[factor].categories
    if any((copy[factor].categories.codes != categories.codes).any() for copy in census.dataset.later_copies):
        return {}
    known: Mask = standing & (categories.codes >= 0)
    codes: Integers = categories.codes[known]
    present: list[int] = np.bincount(codes).nonzero()[0].tolist()
    if len(present) > MOST_GROUPS:
        return {}
    return {categories.levels[code]: census.count(standing & (categories.codes == code)) for code in present}
