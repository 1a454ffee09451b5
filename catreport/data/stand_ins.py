"""Readies a model's columns for `impute`, so that its sample can be drawn and checked before any imputation."""

from collections.abc import Mapping
from dataclasses import replace
from math import ceil, log

import numpy as np

from catreport.data.cell_values import Mask
from catreport.data.column import Column
from catreport.data.roles import Roles
from catreport.data.variables import Dataset
from catreport.errors import refusal

FEWEST_ROUNDS, MOST_ROUNDS = 10, 50
LEFT_OF_START = 0.01


def with_stand_ins(dataset: Dataset, roles: Roles, chosen: Mask, model: str, trials: str | None) -> Dataset:
    """A missing value is replaced by a typical one from the chosen rows."""
    columns = dict(dataset.columns)
    for name, role in roles.items():
        column = dataset[name]
        if not len(known := np.flatnonzero(chosen & ~column.missing)):
            message = f"'{name}' is missing in every row of model '{model}', so it cannot be imputed. Remove it."
            raise refusal(message, "models", model, "impute")
        if column.missing.any():
            sources = np.where(column.missing, known[typical(column, role, known)], np.arange(len(chosen)))
            whole = replace(column.at(sources), marks=column.marks, scales=column.scales)
            if trials and name == next(iter(roles)):  # successes
                whole = replace(
                    whole,
                    as_numbers=np.where(column.missing, np.fmin(whole.numbers, dataset[trials].numbers), whole.numbers),
                )
            columns |= {spelling: whole for spelling, each in dataset.columns.items() if each is column}
    return replace(dataset, columns=columns)


def typical(column: Column, role: str, known: np.ndarray) -> int:
    if role == "numeric":
        values = column.numbers[known].clip(-1e100, 1e100)  # larger ones are refused later, with their row
        return int(np.abs(values - values.mean()).argmin())
    codes = column.categories.codes[known]
    return int(np.argmax(codes == np.bincount(codes).argmax()))


def rounds_for(gaps: Mapping[str, Mask]) -> int:
    """Each round keeps of the starting values about the share of information that is missing, which seldom exceeds
    that of incomplete rows."""
    incomplete = float(np.logical_or.reduce(list(gaps.values())).mean()) if gaps else 0.0
    return int(np.clip(ceil(log(LEFT_OF_START) / log(np.clip(incomplete, 0.1, 0.99))), FEWEST_ROUNDS, MOST_ROUNDS))
