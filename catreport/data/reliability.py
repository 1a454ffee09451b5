"""Cronbach's alpha of the scales behind a model's variables, on its own rows."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from catreport.data.cell_values import Mask
from catreport.data.sample import Floats, Integers, Sample
from catreport.data.scale_items import Items
from catreport.data.variables import Dataset
from catreport.results.flow import Questionnaire

FEWEST_RESPONDENTS = 3
ROUNDING = 1e-10  # of the items' variance


def questionnaires(dataset: Dataset, variables: Iterable[str], rows: Integers) -> list[Questionnaire]:
    scales: dict[str, Items] = {}
    for items in (items for variable in variables for items in dataset[variable].scales):
        if (items.places[rows] >= 0).any():
            scales.setdefault(items.name, items)
    return [_described(dataset, items, rows) for items in scales.values()]


def _described(dataset: Dataset, items: Items, rows: Integers) -> Questionnaire:
    whole = np.append(~np.isnan(items.answers).any(axis=1), False)
    respondents: Integers = items.places[rows]
    is_whole: Mask = whole[respondents]
    rows = rows[is_whole]
    places, firsts = np.unique(items.places[rows], return_index=True)
    rows, spec = rows[firsts], items.spec
    cases = np.ones(len(rows)) if dataset.frequencies is None else dataset.frequencies[rows].astype(float)
    alpha: float | None = None
    item_rest: list[float | None] = [None] * len(spec.items)
    if cases.sum() >= FEWEST_RESPONDENTS:
        alpha, item_rest = _consistency(
            items.answers[places], dataset.survey.weights[rows] if dataset.survey else cases
        )
    ids = dataset[dataset.id].categories.codes[rows] if dataset.id else np.arange(0)
    return Questionnaire(
        name=items.name,
        label=spec.label or items.name,
        score="sum" if spec.sum_of else "mean",
        items=spec.items,
        reversed=spec.reversed_items,
        responses=spec.responses,
        at_least=spec.at_least or len(spec.items),
        n=int(cases.sum()),
        repeated=bool(np.bincount(ids[ids >= 0]).max(initial=0) > 1),
        weighted=dataset.survey is not None,
        alpha=alpha,
        item_rest=dict(zip(spec.items, item_rest, strict=True)),
    )


def _consistency(answers: Floats, weights: Floats) -> tuple[float | None, list[float | None]]:
    """Alpha, and each item's correlation with the sum of the others. What does not vary has none."""
    centred = answers - answers[0]  # so that a constant item is exactly 0
    centred -= weights @ centred / weights.sum()
    products = (centred.T * weights) @ centred
    own, total, count = products.diagonal(), products.sum(), len(products)
    shared = products.sum(axis=1) - own
    rest, tiny = total - own - 2 * shared, ROUNDING * own.sum()
    alpha = float(count / (count - 1) * (1 - own.sum() / total)) if total > tiny else None
    return alpha, [
        float(np.clip(both / np.sqrt(one) / np.sqrt(others), -1, 1)) if min(one, others) > tiny else None
        for both, one, others in zip(shared, own, rest, strict=True)
    ]


def with_mean_reliability(copies: Sequence[Sample]) -> list[Sample]:
    """Imputed copies, each with the mean of their values."""
    if len(copies) == 1 or "scales" not in copies[0].flow:
        return list(copies)
    scales = mean_reliability([copy.flow["scales"] for copy in copies])
    return [replace(copy, flow=copy.flow | {"scales": scales}) for copy in copies]


def mean_reliability(copies: Sequence[list[Questionnaire]]) -> list[Questionnaire]:
    def mean(values: list[float | None]) -> float | None:
        known = [value for value in values if value is not None]
        return fmean(known) if len(known) == len(values) else None

    scales: list[Questionnaire] = []
    for alike in zip(*copies, strict=True):
        item_rest = {item: mean([each["item_rest"][item] for each in alike]) for item in alike[0]["items"]}
        alpha = mean([each["alpha"] for each in alike])
        scales.append(alike[0] | {"alpha": alpha, "item_rest": item_rest, "copies": len(copies)})
    return scales
