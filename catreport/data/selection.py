"""The rows that a model can use: those that pass its subset and lack nothing."""

from dataclasses import dataclass, replace

import numpy as np

from catreport.config.formula import parse_formula
from catreport.config.models import Clustering, ModelSpec
from catreport.config.options import TYPE_ONE
from catreport.data.cell_values import Mask
from catreport.data.repeats import with_every_cell
from catreport.data.roles import Roles, assign_roles, grouping_columns
from catreport.data.subset import Rules, apply_subset
from catreport.data.variables import Dataset
from catreport.data.wide_rows import check_wide_rows
from catreport.errors import ProblemCollector, refusal


@dataclass(frozen=True)
class Selection:
    roles: Roles
    rules: Rules
    cluster: str | None
    passing: Mask  # the subset
    complete: Mask  # of those, the rows without a missing value
    usable: Mask  # of those, under `within`, the rows of people who lack no cell
    missing: dict[str, int]


def select(dataset: Dataset, name: str, spec: ModelSpec) -> Selection:
    findings = ProblemCollector()
    with findings.gathering():
        roles = assign_roles(dataset, name, spec)
    with findings.gathering():
        passing, rules = apply_subset(dataset, name, spec)
    findings.raise_any()
    if not passing.any():
        raise refusal(f"No row passes the `subset` of model '{name}'. Widen it.", "models", name, "subset")

    complete = passing & ~np.logical_or.reduce([dataset[variable].missing for variable in roles])
    is_modelled = bool(spec.within or parse_formula(spec.formula).random)
    cluster = None if is_modelled else cluster_of(dataset, name, spec, complete)
    used = list(roles)
    for column in grouping_columns(dataset, spec) if is_modelled or cluster else ():
        if not any(dataset[column] is dataset[variable] for variable in used):
            complete &= ~dataset[column].missing
            used.append(column)
    missing = {
        variable: count for variable in used if (count := int(np.count_nonzero(dataset[variable].missing & passing)))
    }
    if not complete.any():
        counts = ", ".join(f"'{variable}' in {count:,}" for variable, count in missing.items())
        message = f"No rows are left for model '{name}': each of its {passing.sum():,} rows lacks a value ({counts})."
        raise refusal(f"{message} Drop a predictor, or check `missing` and `subset`.", "models", name, "formula")
    check_wide_rows(dataset, name, spec, roles, complete)
    usable = with_every_cell(dataset, name, spec, roles, complete) if spec.within else complete
    return Selection(roles, rules, cluster, passing, complete, usable, missing)


def cluster_of(dataset: Dataset, name: str, spec: ModelSpec, complete: Mask) -> str | None:
    if isinstance(spec.se, Clustering):
        return spec.se.cluster
    if spec.se is not None or dataset.id is None:
        return None
    ids = dataset[dataset.id].categories
    if replace(ids, codes=ids.codes[complete]).counts().max(initial=0) < 2:
        return None
    if spec.anova == 1:
        message = f"The id '{dataset.id}' repeats, so errors are clustered on it. {TYPE_ONE}"
        raise refusal(f"{message} Use `anova: 2` or `anova: 3`, or add `se: classical`.", "models", name, "anova")
    return dataset.id
