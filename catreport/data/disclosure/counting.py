"""From a dataset's `privacy` to the rule for some of its rows."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from catreport.data.combinations import combined
from catreport.data.disclosure.headcount_rule import HeadcountRule, Privacy, Rows
from catreport.data.variables import Dataset
from catreport.results.flow import WITHHELD_RULE, Rules


def rule_for(dataset: Dataset, places: Rows, subset: Rules, label: Callable[[str], str]) -> HeadcountRule | None:
    if not dataset.privacy:
        return None
    whole = _of_every_row(dataset, dataset.privacy)
    told = {label(x): WITHHELD_RULE if _names_few(dataset, whole, x, rule) else rule for x, rule in subset.items()}
    return replace(whole.at(places), subset=told)


def _of_every_row(dataset: Dataset, privacy: Privacy) -> HeadcountRule:
    """Rows that lack an id may all be one person's, and so count as one."""
    owners = [[dataset[name].categories.codes.astype(np.int64) + 1 for name in names] for names in privacy.owners]
    occasion = 0 if dataset.occasion is None else dataset.occasion
    return HeadcountRule(
        privacy.min_count,
        privacy.told,
        {},
        dataset.rows.astype(np.int64) * dataset.occasions + occasion,
        tuple(combined(codes) if codes[1:] else codes[0] for codes in owners),
        None if dataset.frequencies is None else dataset.frequencies.astype(float),
    )


def _names_few(dataset: Dataset, whole: HeadcountRule, column: str, rule: list[str] | dict[str, list[str]]) -> bool:
    """Whether a subset lists an id or a rare level. One that has no rows here may be another group's id."""
    if not (listed := rule if isinstance(rule, list) else rule.get("not")):
        return False
    categories = dataset[column].categories
    known = categories.codes >= 0
    counts = whole.at(known).people_in(categories.codes[known], len(categories.levels))
    sizes = dict(zip(categories.levels, counts.tolist(), strict=True))
    return any(sizes.get(level, 0) < whole.min_count for level in listed)
