"""Which of a person's rows stands for them, and the models that take no other."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from catreport.config.formula import parse_formula
from catreport.config.models import Clustering, ModelSpec
from catreport.data.cell_values import Mask
from catreport.data.column import Categories, Column, any_missing
from catreport.data.combinations import combined
from catreport.data.sample import Floats, Integers, Stages, vary_within
from catreport.data.subset import removed_by_each_rule
from catreport.data.variables import Dataset
from catreport.errors import refusal


def are_split(persons: Integers, rows: Mask) -> Mask:
    """For each person, whether some of their rows are among these and some are not."""
    among = np.bincount(persons, rows)
    split: Mask = (among > 0) & (among < np.bincount(persons))
    return split


def standing_rows(persons: Integers, removals: Sequence[Mask], preferred: Sequence[Mask]) -> Integers:
    """The place of each person's row that is `preferred` most, by the first of these before the next.

    Of rows that rules remove, it is the one whose rules split the fewest people. So someone is lost to follow-up,
    and not excluded because their other row is another kind of record.
    """
    cost = np.zeros(len(persons), np.int64)
    for removed in removals:
        split = int(np.count_nonzero(are_split(persons, removed)))
        cost[removed] += 1 + split
    for rows in reversed(preferred):
        cost[~rows] += int(cost.max()) + 1
    least = np.full(persons.max() + 1, cost.max())
    np.minimum.at(least, persons, cost)
    is_best: Mask = cost == least[persons]
    best: Integers = np.flatnonzero(is_best)
    whose: Integers = persons[best]
    firsts: Integers = np.unique(whose, return_index=True)[1]
    return best[firsts]


def values_read(column: Column) -> Floats | Integers:
    if isinstance(column.as_numbers, np.ndarray) and column.declared != "categorical":
        return column.as_numbers
    return (
        column.as_categories.codes if isinstance(column.as_categories, Categories) else np.arange(len(column.missing))
    )


def variables_of(spec: ModelSpec) -> list[str]:
    formula = parse_formula(spec.formula)
    cluster = spec.se.cluster if isinstance(spec.se, Clustering) else None
    named = [formula.outcome.column, *formula.predictors, *formula.offset_columns]
    named += [*formula.grouping_columns, *(spec.impute.using if spec.impute else ())]
    return [*named, *filter(None, [spec.trials, spec.precision, cluster])]


def persons_of(dataset: Dataset) -> Integers:
    """Each row's person, from 0. A row of a wide file is one, whatever its id."""
    return combined([dataset.rows]) if dataset.occasions > 1 else ids_of(dataset)


def ids_of(dataset: Dataset) -> Integers:
    """From 0. The rows that have none share one."""
    return combined([dataset[str(dataset.id)].categories.codes])


def rows_for_persons(dataset: Dataset, specs: Mapping[str, ModelSpec]) -> Integers | None:
    """One row for each person, if their others would only repeat it in these models."""
    if dataset.id is None or any(spec.within for spec in specs.values()):
        return None
    names = [name for spec in specs.values() for name in variables_of(spec)]
    is_wide = dataset.occasions > 1
    if is_wide and any(dataset[name].by_occasion for name in names):
        return None
    if is_wide and dataset.survey and vary_within(persons_of(dataset), dataset.survey.weights):
        return None
    removals = {name: removed_by_each_rule(dataset, name, spec) for name, spec in specs.items()}
    passing = {name: in_none(own, len(dataset.rows)) for name, own in removals.items()}
    usable = {
        name: passing[name] & ~any_missing(dataset[each] for each in variables_of(spec)) for name, spec in specs.items()
    }
    if not is_wide and (
        dataset[dataset.id].missing.any()
        or not all(only_repeats(dataset, spec, usable[name]) for name, spec in specs.items())
    ):
        return None
    preferred = [np.logical_and.reduce([*stage.values()]) for stage in (usable, passing)]
    persons, every = persons_of(dataset), [removed for own in removals.values() for removed in own]
    if is_wide:
        preferred.insert(0, _spoilt(dataset, names, every[: len(dataset.exclude)]))
    return np.sort(standing_rows(persons, every, preferred))


def in_none(masks: Iterable[Mask], count: int) -> Mask:
    found: Mask = np.ones(count, bool)
    for mask in masks:
        found &= ~mask
    return found


def _spoilt(dataset: Dataset, names: Iterable[str], exclusions: Sequence[Mask]) -> Mask:
    """Excluded occasions that these variables are made from. A rule that drops an occasion for all finds no fault."""
    assert dataset.occasion is not None
    spoilt = np.zeros(len(dataset.rows), bool)
    for occasion in {occasion for name in names for occasion in dataset[name].occasions}:
        own = dataset.occasion == occasion
        for removed in exclusions:
            spoilt |= removed & own & ~removed[own].all()
    return spoilt


def only_repeats(dataset: Dataset, spec: ModelSpec, rows: Mask) -> bool:
    """Whether some person has several of these rows, and nothing in the model tells anyone's apart."""
    if dataset.id is None or dataset.frequencies is not None:
        return False
    rows = rows & ~dataset[dataset.id].missing
    ids = dataset[dataset.id].categories.codes[rows].astype(np.intp)
    if np.bincount(ids).max(initial=0) < 2 or (dataset.survey and vary_within(ids, dataset.survey.weights[rows])):
        return False
    return not any(
        vary_within(ids, values_read(copy[name])[rows]) for name in variables_of(spec) for copy in dataset.copies
    )


def with_one_row_each(dataset: Dataset, rows: Integers) -> Dataset:
    """A wide file becomes what it would be without `wide`."""
    single = dataset.at(rows)
    if (survey := single.survey) and isinstance(design := survey.design, Stages):
        is_clustered = bool(np.bincount(design.units).max() > 1)
        single = replace(single, survey=replace(survey, design=replace(design, clustered=is_clustered)))
    return replace(
        single,
        id=dataset.id if dataset.id_columns else None,
        occasions=1,
        occasion=None,
        repeated_in=None if dataset.occasions > 1 else len(dataset.rows),
        later_copies=tuple(with_one_row_each(copy, rows) for copy in dataset.later_copies),
        original=dataset.original and with_one_row_each(dataset.original, rows),
    )


def refuse_repeats(dataset: Dataset, specs: Mapping[str, ModelSpec], rows: Mask) -> None:
    """Where no row can stand for a person, the same values would count several times."""
    for name, spec in specs.items():
        if not spec.within and only_repeats(dataset, spec, rows):
            unnamed = dataset[str(dataset.id)].missing
            if unnamed.any():
                advice = f"Row {dataset.rows[unnamed.argmax()]} has no id. Give every row one, or choose"
            else:
                advice = "Compare it only with models like it, or choose" if len(specs) > 1 else "Choose"
            raise refusal(
                f"Nothing in model '{name}' differs among the rows of one '{dataset.id}', so each would count several "
                f"times. {advice} one occasion with `subset`.",
                *("models", name, "formula"),
            )
