"""Imputed copies of a sample, joined into one."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from catreport.data.cell_values import Mask
from catreport.data.sample import Factor, Floats, Grouping, Numeric, Sample
from catreport.data.scaling import scaled
from catreport.errors import listing, refusal

Filling = Mapping[str, Floats]  # for each variable's gaps: numbers in the file's units, or the places of levels


def filled[Variable: (Factor, Numeric, Factor | Numeric)](variable: Variable, gaps: Mask, values: Floats) -> Variable:
    if isinstance(variable, Factor):
        codes = variable.codes.copy()
        codes[gaps] = values
        return replace(variable, codes=codes)
    numbers = variable.values.copy()
    numbers[gaps] = (values - variable.center) / variable.divisor
    return replace(variable, values=numbers)


def completed(sample: Sample, fillings: Iterable[Filling], model: str) -> Sample:
    """From one that awaits imputation."""

    def copy(filling: Filling) -> Sample:
        own = {
            name: filled(x, sample.gaps[name], filling[name])
            for name, x in sample.variables.items()
            if name in sample.gaps
        }
        return replace(sample, variables={**sample.variables, **own}, gaps={}, imputing=None)

    scales = {name: x.scale for name, x in sample.variables.items() if isinstance(x, Numeric) and x.scale}
    copies = scaled([*map(copy, fillings)], scales, model)
    return replace(stacked(copies, model), gaps=sample.gaps, imputing=sample.imputing)


def are_alike(copies: Sequence[Sample]) -> bool:
    """Whether nothing that the model uses was imputed."""
    return all(
        np.array_equal(data_of(variable), data_of(copy.variables[name]))
        for copy in copies[1:]
        for name, variable in copies[0].variables.items()
    )


def data_of(variable: Factor | Numeric) -> NDArray[Any]:
    return variable.values if isinstance(variable, Numeric) else variable.codes


def stacked(copies: Sequence[Sample], model: str) -> Sample:
    """Each case goes by its row in the first copy."""
    first = copies[0]

    def joined(name: str, variable: Factor | Numeric) -> Factor | Numeric:
        own = [copy.variables[name] for copy in copies]
        data = np.concatenate([*map(data_of, own)])
        if isinstance(variable, Numeric):
            return replace(variable, values=data)
        levels = [{*each.levels} for each in own if isinstance(each, Factor)]
        if rare := set.union(*levels) - set.intersection(*levels):
            raise refusal(
                f"In model '{model}', only some of the copies have rows where '{name}' is {listing(sorted(rare))}. "
                "Merge that level with another.",
                *("models", model, "formula"),
            )
        return replace(variable, codes=data)

    def tiled(groups: Grouping) -> Grouping:
        """Each copy has groups of its own, so that an imputed value does not seem to vary within them."""
        codes = np.add.outer(np.arange(len(copies)) * groups.count, groups.codes).ravel()
        return replace(groups, codes=codes, count=groups.count * len(copies))

    weights = [copy.survey.weights for copy in copies if copy.survey]
    return replace(
        first,
        variables={name: joined(name, variable) for name, variable in first.variables.items()},
        rows=np.tile(first.rows, len(copies)),
        owners=first.owners and tiled(first.owners),
        cluster=first.cluster and tiled(first.cluster),
        groupings={group: tiled(each) for group, each in first.groupings.items()},
        survey=first.survey and replace(first.survey, weights=np.concatenate(weights)),
        copies=tuple(replace(copy, rows=first.rows) for copy in copies),
    )
