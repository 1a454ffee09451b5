"""Makes each table of the data stand alone: its dataset named, and its lists spelt as its variables are."""

from collections.abc import Collection, Iterator

from catreport.config.described_keys import DescriptivesSpec, TableSpec
from catreport.config.formula import parse_formula
from catreport.config.resolve import dataset_meant
from catreport.config.rules import faults_of_rules
from catreport.config.schema import Config
from catreport.config.spelling import find
from catreport.errors import KeyPath, ProblemCollector, refusal, suggestion


def with_resolved_tables(config: Config, models: Collection[str], collector: ProblemCollector) -> Config:
    """`models` include those with a mistake, which has been told."""
    resolved: dict[str, dict[str, TableSpec]] = {"descriptives": {}, "correlations": {}}
    taken = {*models, *config.comparisons}
    for (section, name), spec in config.tables.items():
        if name in taken:
            collector.add(f"A model, a comparison or another table is named '{name}' too. Rename one.", section, name)
        taken.add(name)
        for message, column in faults_of_rules(spec.subset, "keep"):
            collector.add(message, section, name, "subset", column)
        if spec.model is not None and spec.model not in models:
            collector.add(f"No model is named '{spec.model}'. {suggestion(spec.model, models)}", section, name, "model")
        elif spec.model is None or spec.model in config.models:
            with collector.gathering():
                resolved[section][name] = _resolved(config, spec, (section, name), collector)
    return config.model_copy(update=resolved)


def variables_of(config: Config, spec: TableSpec) -> list[str]:
    """Those that are listed, or else the model's predictors and, among correlations, its outcome."""
    if spec.variables or spec.model is None:
        return spec.variables
    formula = parse_formula(config.models[spec.model].formula)
    outcome = [] if isinstance(spec, DescriptivesSpec) else [formula.outcome.column]
    return [name for name in (*outcome, *formula.predictors) if not find(name, spec.grouped_by)]


def _resolved(config: Config, spec: TableSpec, at: KeyPath, collector: ProblemCollector) -> TableSpec:
    variables = variables_of(config, spec)
    for message, key in _faults(spec, variables):
        collector.add(message, *at, key)
    update: dict[str, object] = {"dataset": _dataset(config, spec, at)}
    for key in [key for key in ("average", "median") if key in spec.model_fields_set]:
        found = {typed: find(typed, variables) for typed in getattr(spec, key)}
        for typed in (typed for typed, name in found.items() if name is None):
            message = f"`{key}` names '{typed}', which is not among this table's variables."
            collector.add(f"{message} {suggestion(typed, variables)}", *at, key)
        update[key] = list(found.values())
    return spec.model_copy(update=update)


def _faults(spec: TableSpec, variables: list[str]) -> Iterator[tuple[str, str]]:
    """Each message, with its key."""
    if not variables:
        yield "List the table's `variables`, or name a `model` that has predictors.", "variables"
    elif len(variables) < 2 and not isinstance(spec, DescriptivesSpec):
        yield "Correlations need two or more `variables`.", "variables"
    if spec.average and spec.per == "observation":
        yield "`average` gives one value for each person. Remove it, or `per: observation`.", "average"
    if isinstance(spec, DescriptivesSpec) and not spec.by:
        if spec.smd:
            yield "A standardized difference is between groups. Name their column with `by`.", "smd"
        if not spec.total:
            yield "Without `by`, the total is the table's only column. Remove `total`, or add `by`.", "total"


def _dataset(config: Config, spec: TableSpec, at: KeyPath) -> str | None:
    if spec.model is None:
        return dataset_meant(config, spec.dataset, at)
    own = config.models[spec.model].dataset
    if spec.dataset is not None and find(spec.dataset, config.datasets) != own:
        raise refusal(f"The model '{spec.model}' uses the dataset '{own}'. Remove `dataset`.", *at, "dataset")
    return own
