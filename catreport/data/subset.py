"""The rows that a dataset's `exclude` removes, and those that a model's `subset` keeps."""

from collections.abc import Mapping

import numpy as np

from catreport.config.date_spelling import position
from catreport.config.models import ModelSpec
from catreport.config.rules import Bounds, Rule
from catreport.data.cell_values import Mask
from catreport.data.column import Column, any_missing, compact
from catreport.data.sample import Integers
from catreport.data.variables import Dataset
from catreport.errors import KeyPath, ProblemCollector, suggestion
from catreport.results.flow import Rules


def apply_subset(dataset: Dataset, name: str, spec: ModelSpec) -> tuple[Mask, Rules]:
    return apply_rules(dataset, spec.subset, ("models", name, "subset"))


def apply_exclusions(dataset: Dataset) -> tuple[Integers, dict[str, Rules]]:
    """The place of each row's first reason, which is −1 if it has none, and each reason's rules."""
    reasons = compact(np.full(len(dataset.rows), -1), len(dataset.exclude))
    rules: dict[str, Rules] = {}
    findings = ProblemCollector()
    for place, reason in enumerate(dataset.exclude):
        with findings.gathering():
            excluded, rules[reason] = _excluded(dataset, reason)
            reasons[excluded & (reasons < 0)] = place
    findings.raise_any()
    return reasons, rules


def removed_by_each_rule(dataset: Dataset, name: str, spec: ModelSpec) -> list[Mask]:
    """The rows that each exclusion, and then each column of the subset, would remove by itself."""
    excluded = [_excluded(dataset, reason)[0] for reason in dataset.exclude]
    at = ("models", name, "subset")
    outside = [~meeting_rules(dataset, {key: rule}, at)[0] for key, rule in spec.subset.items()]
    return [*excluded, *outside]


def _excluded(dataset: Dataset, reason: str) -> tuple[Mask, Rules]:
    advice = " If the value may be absent from the data, list it in the variable's `levels`."
    return meeting_rules(dataset, dataset.exclude[reason], ("datasets", dataset.name, "exclude", reason), advice)


def meeting_rules(dataset: Dataset, given: Mapping[str, Rule], at: KeyPath, advice: str = "") -> tuple[Mask, Rules]:
    """As `apply_rules`, but a missing value meets no rule."""
    possible, rules = apply_rules(dataset, given, at, advice)
    return possible & ~any_missing(dataset[variable] for variable in given), rules


def apply_rules(dataset: Dataset, given: Mapping[str, Rule], at: KeyPath, advice: str = "") -> tuple[Mask, Rules]:
    """Which rows break no rule, and each column's rule with its levels by name. A missing value breaks none."""
    passing = np.ones(len(dataset.rows), bool)
    rules: Rules = {}
    findings = ProblemCollector()
    for variable, rule in given.items():
        with findings.gathering():
            listed = rule if isinstance(rule, list) else rule.other_than or []
            if isinstance(rule, Bounds) and not listed:
                passing &= _within(dataset[variable], rule)
                rules[variable] = rule.model_dump(mode="json", exclude_none=True)
                continue
            categories = dataset[variable].categories
            meant = {typed: categories.level(typed) for typed in listed}
            for typed, level in meant.items():
                if level is None and not dataset.is_part:
                    message = f"'{variable}' has no value '{typed}'. {suggestion(typed, categories.levels)}"
                    findings.add(message + advice, *at, variable)
            named, keeps = set(meant.values()), isinstance(rule, list)
            passing &= np.array([*((level in named) == keeps for level in categories.levels), True])[categories.codes]
            names = list(dict.fromkeys(level or typed for typed, level in meant.items()))
            rules[variable] = names if keeps else {"not": names}
    findings.raise_any()
    return passing, rules


def _within(column: Column, bounds: Bounds) -> Mask:
    values = column.compared_with(bounds.min or bounds.max)
    low = -np.inf if bounds.min is None else position(bounds.min)
    high = np.inf if bounds.max is None else position(bounds.max)
    return ~((values < low) | (values > high))
