"""Slips that only a wide file allows."""

import numpy as np

from catreport.config.formula import in_formula, parse_formula
from catreport.config.models import ModelSpec
from catreport.config.spelling import list_in_yaml
from catreport.data.cell_values import Mask
from catreport.data.combinations import combined
from catreport.data.roles import Roles
from catreport.data.sample import Integers
from catreport.data.variables import Dataset
from catreport.errors import refusal

FEWEST_ALIKE = 3


def check_wide_rows(dataset: Dataset, name: str, spec: ModelSpec, roles: Roles, chosen: Mask) -> None:
    if dataset.occasions > 1:
        refuse_repeated_id(dataset, name, spec, chosen)
        refuse_outcome_as_covariate(dataset, name, spec, roles, chosen)


def refuse_repeated_id(dataset: Dataset, name: str, spec: ModelSpec, chosen: Mask) -> None:
    """A factor that has a column of its own, and is declared `within`, may give a person several rows."""
    starts = np.unique(dataset.rows, return_index=True)[1]
    starts = starts[np.isin(dataset.rows[starts], dataset.rows[chosen]) & ~dataset[str(dataset.id)].missing[starts]]
    if not len(starts):
        return
    keys = combined([dataset[each].categories.codes[starts] for each in (str(dataset.id), *spec.within)])
    if (repeats := np.bincount(keys)[keys] > 1).any():
        twins: Mask = keys == keys[int(repeats.argmax())]
        places: Integers = starts[twins]
        first, second = dataset.rows[places[:2]]
        grouping = ":".join(map(in_formula, dataset.id_columns))
        wider = list_in_yaml(["GROUP", *dataset.id_columns])
        raise refusal(
            f"Rows {first} and {second} have the same '{dataset.id}', but a wide file has one row for each. Remove or "
            f"correct one. If each group numbers its own people, write `id: {wider}`, and `(1 | GROUP:{grouping})` in "
            "a formula. If a person has a row for each session, add that column to `id`.",
            *("models", name),
        )


def refuse_outcome_as_covariate(dataset: Dataset, name: str, spec: ModelSpec, roles: Roles, chosen: Mask) -> None:
    outcome = parse_formula(spec.formula).outcome.column
    if roles[outcome] != "numeric":
        return
    used = np.flatnonzero(chosen)
    assert dataset.occasion is not None
    occasions, values = dataset.occasion[used], dataset[outcome].numbers[used]
    for column in (each for each, role in roles.items() if role == "numeric" and each not in (outcome, spec.trials)):
        alike = np.bincount(occasions, dataset[column].numbers[used] == values)
        whole = np.flatnonzero((alike == np.bincount(occasions)) & (alike >= FEWEST_ALIKE))
        if any(np.ptp(values[occasions == each]) for each in whole):
            raise refusal(
                f"'{column}' is also '{outcome}' on one occasion, which would be predicted from itself. Remove it from "
                "the formula, or from `values` under `wide`.",
                *("models", name, "formula"),
            )
