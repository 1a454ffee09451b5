"""How each variable of a table is summarized. Like a model's roles, this is settled on the whole file."""

import numpy as np

from catreport import limits
from catreport.config.described_checks import variables_of
from catreport.config.described_keys import (
    CorrelationsSpec,
    DescriptivesSpec,
    TableSpec,
)
from catreport.config.formula import parse_formula
from catreport.config.schema import Config
from catreport.config.spelling import find
from catreport.data.column import Column, Guess
from catreport.data.roles import unclear
from catreport.data.sample import Floats
from catreport.data.subset import apply_rules
from catreport.data.uses import has_categorical_outcome, named_as_factors
from catreport.data.variables import Dataset
from catreport.errors import InputError, KeyPath, ProblemCollector, refusal
from catreport.results.described import Summary

FEWEST_TELLING_ROWS = 10  # among fewer, each may have a level of its own by chance


def check_tables(dataset: Dataset, config: Config, findings: ProblemCollector) -> None:
    """For the mistakes that do not depend on which rows are described."""
    for at, spec in config.tables.items():
        if spec.dataset == dataset.name:
            with findings.gathering():
                summaries_of(dataset, config, spec, at)
            with findings.gathering():
                apply_rules(dataset, spec.subset, (*at, "subset"))


def summaries_of(dataset: Dataset, config: Config, spec: TableSpec, at: KeyPath) -> dict[str, Summary]:
    """Of the variables, each of which reads as its summary needs."""
    findings, summaries = ProblemCollector(), dict[str, Summary]()
    seen: list[Column] = []
    for key, names in {"by": spec.grouped_by, "variables": variables_of(config, spec)}.items():
        for name in names:
            with findings.gathering():
                if any(dataset[name] is other for other in seen):
                    raise refusal(f"The table has '{name}' twice, counting its `by`. Remove one.", *at, key)
                seen.append(dataset[name])
                if key == "by":
                    _check_levels(dataset, name, limits.DESCRIBED_GROUPS, (*at, key))
                else:
                    summaries[name] = _summary(dataset, config, spec, name, at)
    findings.raise_any()
    return summaries


def values_for(column: Column, summary: Summary) -> Floats:
    """A number, a day or the place of a level, and NaN where there is none."""
    if summary == "counts":
        return np.where(column.missing, np.nan, column.categories.codes)
    return column.days if summary == "dates" else column.numbers


def _summary(dataset: Dataset, config: Config, spec: TableSpec, name: str, at: KeyPath) -> Summary:
    column, listed = dataset[name], (*at, "variables")
    if len(dataset.id_columns) == 1 and column is dataset[dataset.id_columns[0]]:
        raise refusal(f"'{name}' is the dataset's `id`, which describes nobody. Remove it from the table.", *listed)
    kind = _kind(dataset, config, spec, name)
    is_median = isinstance(spec, DescriptivesSpec) and name in spec.median
    if kind == "unclear":
        raise InputError(unclear(column))
    if kind != "numeric" and name in spec.quantities:
        key, held = "median" if is_median else "average", "dates" if kind == "dates" else "levels"
        raise refusal(f"`{key}` is for numbers, and '{name}' holds {held}. Remove it there.", *at, key)
    if kind == "categorical":
        _check_levels(dataset, name, limits.DESCRIBED_LEVELS, listed)
        return "counts"
    if kind == "dates" and isinstance(spec, CorrelationsSpec):
        advice = f"Derive days since the start, as in `days: {{compute: {name} - '2026-01-01'}}`, and list those."
        raise refusal(f"'{name}' holds dates, which have no correlation as they stand. {advice}", *listed)
    summary: Summary = "dates" if kind == "dates" else "median" if is_median else "mean"
    if (huge := np.abs(values_for(column, summary)) > limits.MAGNITUDE).any():
        where = f"'{name}' is {column.numbers[huge.argmax()]:g} in row {dataset.rows[huge.argmax()]}"
        raise refusal(f"{where}, and a number's size is limited to {limits.MAGNITUDE:g}. Mend the value.", *listed)
    return summary


def _kind(dataset: Dataset, config: Config, spec: TableSpec, name: str) -> Guess:
    """As for a predictor. What a model says of a column holds here too, and the table's own model comes first."""
    column = dataset[name]
    if column.declared:
        return column.declared
    if name in spec.quantities and isinstance(column.as_numbers, np.ndarray) and column.guess != "dates":
        return "numeric"
    for _, model in sorted(config.models.items(), key=lambda each: each[0] != spec.model):
        if model.dataset == dataset.name:
            formula = parse_formula(model.formula)
            if find(name, [formula.outcome.column]) and column.distinct != 2:
                return "categorical" if has_categorical_outcome(model) else "numeric"
            if find(name, named_as_factors(model)):
                return "categorical"
            transformed = [atom.column for atom in formula.predictor_atoms if atom.function]
            if find(name, [*model.scale, *transformed, *formula.offset_columns, *filter(None, [model.trials])]):
                return "numeric"
    is_ranked = isinstance(spec, CorrelationsSpec) and spec.method == "spearman" and column.guess == "unclear"
    return "numeric" if column.unit or is_ranked else column.guess


def _check_levels(dataset: Dataset, name: str, most: int, at: KeyPath) -> None:
    """No value is quoted, as it may be a person's name."""
    column = dataset[name]
    if column.false_level:
        raise InputError(column.false_level)
    count = column.categories.count_present()
    rows = dataset.cases(~column.missing)
    if count > most:
        fault = f"but a table is limited to {most}"
    elif not (dataset.is_part or column.declared) and rows >= FEWEST_TELLING_ROWS and count > 0.9 * rows:
        fault = "so it looks like an ID or free text"
    else:
        return
    advice = "Remove it from the table, or merge its values with `levels` or `bands`."
    raise refusal(f"'{name}' has {count:,} different values in {rows:,} rows, {fault}. {advice}", *at)
