"""Joins the 0/1 columns that code one factor by hand. Never being 1 together is not enough: rare flags seldom are."""

import re
from collections.abc import Collection, Iterator, Mapping
from itertools import combinations

import numpy as np

from catreport.config.spelling import find
from catreport.config.variable_spec import VariableSpec
from catreport.data.column import Place, any_missing
from catreport.data.derived import from_indicators
from catreport.data.sample import Integers
from catreport.data.starter.entries import DATASET, Entry, Variable

STEM_AND_LEVEL = re.compile(r"(.+?)(?:[\W_]+|(?<=\D)(?=\d+$))([^\W_].*)")
NO_STEMS = {"is", "has", "had", "was", "any", "ever", "no", "flag", "hx", "q"}
TELLING_OVERLAP = 5  # rows that unrelated flags would share; none at all then has a chance below 1%


def with_dummies_joined(
    variables: Mapping[str, Variable], apart: Collection[str], taken: Collection[str], rows: Integers
) -> dict[str, Variable]:
    """The columns that are `apart` stay as they are, and a new factor has none of the `taken` names."""
    flags = {
        name: variable
        for name, variable in variables.items()
        if name not in apart and variable.column.distinct == 2 and {*np.unique(variable.numbers)} == {0, 1}
    }
    joined = dict(variables)
    for name, levels in _sets(flags):
        while find(name, [*taken, *joined]):
            name += "_"
        members = [joined.pop(column) for column in levels]
        joined[name] = _factor(name, levels, members, rows)
    return joined


def _sets(flags: dict[str, Variable]) -> Iterator[tuple[str, dict[str, str]]]:
    """Each factor's name, and its columns with their levels."""
    by_stem: dict[str, dict[str, str]] = {}
    for name in flags:
        if (parts := STEM_AND_LEVEL.fullmatch(name)) and parts[1].casefold() not in NO_STEMS:
            by_stem.setdefault(parts[1], {})[name] = name if parts[2].isdecimal() else parts[2]
    rest = dict(flags)
    for stem, levels in by_stem.items():
        members = [flags[name] for name in levels]
        shared_by_chance = sum(one.numbers.mean() * two.numbers.sum() for one, two in combinations(members, 2))
        are_exclusive = len(members) > 1 and _ones(members).max() == 1
        if are_exclusive and (shared_by_chance >= TELLING_OVERLAP or _covers_all(members)):
            yield stem, levels
            rest = {name: flag for name, flag in rest.items() if name not in levels}
    # Without a common stem, they must stand side by side and leave no row out.
    run: list[Variable] = []
    for flag in rest.values():
        run.append(flag)
        while _ones(run).max() > 1:
            del run[0]
        if len(run) > 1 and flag.present >= 20 and _covers_all(run):
            yield "_or_".join(each.name for each in run[:2]), {each.name: each.name for each in run}
            run = []


def _ones(members: list[Variable]) -> Integers:
    counts: Integers = np.sum([member.column.numbers == 1 for member in members], axis=0)
    return counts


def _covers_all(members: list[Variable]) -> bool:
    missing = any_missing(member.column for member in members)
    return bool(_ones(members)[~missing].all() and not missing.all())


def _factor(name: str, levels: dict[str, str], members: list[Variable], rows: Integers) -> Variable:
    entry = Entry()
    entry.guess("indicators", levels, "these 0/1 columns are never 1 together, so they are taken as one factor")
    if not _covers_all(members):
        entry.keys["otherwise"] = "none of these"
    for member in members:
        if marks := member.entry.keys.get("missing"):
            known = dict.fromkeys([*entry.keys.get("missing", ()), *marks])
            entry.guess("missing", list(known), member.entry.doubts["missing"])
    sources = {member.name: member.column for member in members}
    return Variable(
        entry, from_indicators(sources, VariableSpec.model_validate(entry.keys), Place(DATASET, name), rows)
    )
