"""Who was lost on the way to a sample: for which reason, and from which group."""

import numpy as np

from catreport.data.cell_values import Mask
from catreport.data.sample import Integers
from catreport.data.selection import Selection
from catreport.data.variables import Dataset
from catreport.results.flow import Exclusions, Loss

MOST_GROUPS = 6  # that a sentence can list


def exclusions_of(dataset: Dataset, selection: Selection) -> Exclusions:
    found = Exclusions(
        reasons=[
            {"reason": reason, "rules": rules, "n": dataset.cases(selection.weighted & (selection.reasons == place))}
            for place, (reason, rules) in enumerate(selection.exclusions.items())
        ]
    )
    if dataset.id and not dataset[dataset.id].missing[selection.weighted].any():
        read, left = map(dataset.count_ids, (selection.weighted, selection.eligible))
        if read < dataset.cases(selection.weighted):
            found["ids"], found["lost_ids"] = read, read - left
    return found


def losses_by_level(dataset: Dataset, selection: Selection, factor: str) -> list[Loss]:
    """Rows that lack the factor itself are in none of its levels."""
    categories = dataset[factor].categories

    def counts(rows: Mask) -> Integers:
        rows = rows & (categories.codes >= 0)
        weights = None if dataset.frequencies is None else dataset.frequencies[rows]
        return np.bincount(categories.codes[rows], weights, len(categories.levels)).astype(int)

    sizes, dropped = counts(selection.passing), counts(selection.passing & ~selection.complete)
    if np.count_nonzero(sizes) > MOST_GROUPS or not dropped.any():
        return []
    return [Loss(level=categories.levels[at], dropped=int(dropped[at]), of=int(sizes[at])) for at in sizes.nonzero()[0]]
