"""The rows of a repeated-measures ANOVA: one for each person in each cell of the factors that vary within people."""

from dataclasses import dataclass

import numpy as np

from catreport.config.formula import in_formula
from catreport.config.formula_terms import Atom
from catreport.config.models import ModelSpec
from catreport.config.spelling import list_in_yaml
from catreport.data.cell_values import Mask
from catreport.data.combinations import combined
from catreport.data.roles import Roles
from catreport.data.sample import Floats, Integers, evaluate, invert
from catreport.data.variables import Dataset
from catreport.errors import InputError, refusal


@dataclass(frozen=True)
class Averaging:
    """Several rows in a person's cell become one."""

    cells: Integers  # of each row, numbered in the order of the `firsts`
    firsts: Integers  # the row that stands for each cell

    def of(self, atom: Atom, values: Floats) -> Floats:
        """On the scale of the analysis, so that the log of the result is the mean of the logs."""
        return invert(atom, np.bincount(self.cells, evaluate(atom, values)) / np.bincount(self.cells))


def averaging_of(dataset: Dataset, spec: ModelSpec, chosen: Mask) -> Averaging | None:
    cells = combined([dataset[name].categories.codes[chosen] for name in (str(dataset.id), *spec.within)])
    firsts = np.unique(cells, return_index=True)[1]
    return Averaging(np.argsort(np.argsort(firsts))[cells], np.sort(firsts)) if len(firsts) < len(cells) else None


def with_every_cell(dataset: Dataset, name: str, spec: ModelSpec, roles: Roles, complete: Mask) -> Mask:
    """Of the complete rows, those of the people who lack no cell."""
    identity, factors = str(dataset.id), list(roles)[1:]

    def refuse(message: str, key: str = "within") -> InputError:
        return refusal(message, "models", name, key)

    mixed = f"add `+ (1 | {':'.join(map(in_formula, dataset.id_columns)) or 'ID'})` to the formula in place of `within`"
    if numbers := [column for column in factors if roles[column] == "numeric"]:
        line = dataset[numbers[0]].place.line("type: categorical")
        raise refuse(
            f"A repeated-measures ANOVA takes only factors, and '{numbers[0]}' is a number. If it is a factor, add "
            f"{line} to the dataset. If not, {mixed}.",
            "formula",
        )
    people = combined([dataset[identity].categories.codes[complete]])
    codes = {column: combined([dataset[column].categories.codes[complete]]) for column in factors}
    for column, own in codes.items():
        values = np.bincount(people[np.unique(combined([people, own]), return_index=True)[1]])
        if column in spec.within and values.max() == 1 and own.any():
            raise refuse(f"'{column}' has one level for each '{identity}'. Remove it from `within`, or check the `id`.")
        if column not in spec.within and values.max() > 1:
            row = dataset.rows[complete][np.argmax(values[people] > 1)]
            raise refuse(
                f"'{column}' has several levels for the '{identity}' of row {row}. If it is measured within people, "
                f"write `within: {list_in_yaml([*spec.within, column])}`. If each of its groups numbers its own "
                f"people, write `id: {list_in_yaml([column, *dataset.id_columns])}` in the dataset."
            )
    cells = np.unique(combined([people, *(codes[column] for column in spec.within)]), return_index=True)[1]
    needed = int(np.prod([codes[column].max() + 1.0 for column in spec.within]))
    whole = np.bincount(people[cells]) == needed
    if whole.sum() < 2:
        raise refuse(
            f"An ANOVA needs people who have all {needed:,} cells of {list_in_yaml(spec.within)}, and "
            f"{'only one has' if whole.any() else 'nobody has'}. To keep people who lack a cell, {mixed}."
        )
    kept = complete.copy()
    kept[complete] = whole[people]
    return kept
