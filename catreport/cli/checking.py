"""All that a build does before it fits, and an account of what it found."""

from collections.abc import Iterator

import numpy as np

from catreport.cli.checking_tables import checked_tables
from catreport.coding.focus import requests_about
from catreport.coding.imputation_plan import imputation_plan
from catreport.coding.plan import Plan
from catreport.coding.planning import plan_model
from catreport.coding.registry import Schemes
from catreport.config.families import MIXED_FAMILIES
from catreport.config.formula import in_formula, spelt
from catreport.config.load import Loaded
from catreport.config.schema import Config
from catreport.config.spelling import list_in_yaml
from catreport.data.dataset import Dataset
from catreport.data.disclosure.guarding import guarded
from catreport.data.sample import Factor, Grouping, Numeric, Replication, Stages
from catreport.data.sampling import draw_sample, shared_samples
from catreport.data.splitting import split
from catreport.errors import InputError, ProblemCollector
from catreport.publish.companion_pages import CompanionPages
from catreport.publish.project import open_project, read_datasets
from catreport.publish.request import BuildRequest
from catreport.publish.style import wording_of
from catreport.results.flow import RowFlow, by_reasons, contrary_items
from catreport.wording.meanings import describe_contrast
from catreport.wording.sentences import Wording

MOST_SHOWN = 20


def checked(request: BuildRequest, loaded: Loaded) -> list[str]:
    # With no formats, a config can be checked where its PDF could not be drawn.
    project, config, findings = open_project(request, loaded), loaded.config, ProblemCollector()
    datasets = {}
    for name, dataset in read_datasets(request, project).items():
        if isinstance(dataset, InputError):
            findings.problems += dataset.problems
        else:
            datasets[name] = dataset
    # Under `for_each` the pooled rows are not published, so `privacy` is for each group to meet.
    pooled = datasets if config.for_each else _guarded(config, datasets, findings)
    plans, shared = planned(config, pooled, project.schemes, findings)
    tables = checked_tables(config, pooled, findings)
    lines = []
    with findings.gathering():
        if which := CompanionPages(project.style.overrides).which_data(project.provenance(dict(datasets))):
            lines += [which, ""]
    findings.raise_any()
    lines += [line for plan in plans for line in described(plan, wording_of(project.style))]
    for name, rows in shared.items():
        lines += [f"Comparison {name}: {', '.join(config.comparisons[name].models)}, on {rows:,} shared rows", ""]
    return lines + tables + list(by_group(config, datasets, project.schemes))


def _guarded(config: Config, datasets: dict[str, Dataset], findings: ProblemCollector) -> dict[str, Dataset]:
    with findings.gathering():
        return guarded(config, datasets)
    return datasets


def planned(
    config: Config, datasets: dict[str, Dataset], schemes: Schemes, findings: ProblemCollector
) -> tuple[list[Plan], dict[str, int]]:
    """Each model's plan, and the rows that each comparison's models share."""
    plans, shared = {}, {}
    for name, spec in config.models.items():
        if spec.dataset in datasets:
            with findings.gathering():
                sample = draw_sample(datasets[spec.dataset], name, spec)
                plans[name] = plan_model(name, sample, spec, schemes, config.alpha, requests_about(config, name, ()))
    for name, comparison in config.comparisons.items():
        if plans.keys() >= set(comparison.models):
            specs = {model: config.models[model] for model in comparison.models}
            with findings.gathering():
                for model, sample in shared_samples(datasets[str(specs[comparison.models[0]].dataset)], specs).items():
                    shared[name] = plan_model(model, sample, specs[model], schemes, config.alpha).sample.n
    return list(plans.values()), shared


def by_group(config: Config, datasets: dict[str, Dataset], schemes: Schemes) -> Iterator[str]:
    """A group that fails does not stop a build, so it is told of and is no error."""
    if config.for_each is None:
        return
    for name, dataset in datasets.items():
        yield f"One report for each {config.for_each} of dataset {name} (the models above pool them):"
        for group, part in split(dataset, config.for_each):
            findings = ProblemCollector()
            own = _guarded(config, {name: part}, findings)
            plans, _ = planned(config, own, schemes, findings)
            checked_tables(config, own, findings)
            yield f"  {group}: " + (", ".join(f"{plan.name} n = {plan.sample.n:,}" for plan in plans) or "none")
            yield from (f"    Will fail: {problem.message}" for problem in findings.problems)
        yield ""


def described(plan: Plan, wording: Wording) -> Iterator[str]:
    sample, flow = plan.sample.one_copy, plan.sample.flow
    yield f"Model {plan.name}: {plan.options.formula} ({plan.options.family})"
    lost = ", ".join(f"{label}: {count:,}" for label, count in flow["missing"].items())
    removed = f"{by_reasons(flow):,} excluded, " if "exclusions" in flow else ""
    outside = flow["excluded"] - by_reasons(flow)
    yield (
        f"  n = {sample.n:,} of {flow['read']:,} rows; {removed}{outside:,} outside the subset, "
        f"{flow['dropped']:,} with a missing value{f' ({lost})' if lost else ''}"
    )
    for each in flow["exclusions"]["reasons"] if "exclusions" in flow else ():
        yield f"  Excluded, {each['reason']}: {each['n']:,}"
    if hidden := flow.get("hidden"):
        yield f"  Hidden in the sheet and left out: {hidden:,} more"
    for label, marks in flow.get("marks", {}).items():
        yield f"  Taken as missing in {label}: " + ", ".join(f"{mark} ({count:,})" for mark, count in marks.items())
    yield from derivations(flow)
    yield from imputation(plan)
    yield from dependence(plan)
    for name, variable in sample.variables.items():
        if isinstance(variable, Numeric):
            low, high = variable.unscaled(variable.values.min()), variable.unscaled(variable.values.max())
            yield f"  {name}: numeric, {low:g} to {high:g}{f', scale {variable.scale}' if variable.scale else ''}"
            continue
        known = variable.codes[~sample.gaps[name]] if name in sample.gaps else variable.codes
        counts = dict(zip(variable.levels, np.bincount(known, sample.frequencies).astype(int).tolist(), strict=True))
        yield f"  {name}: " + ", ".join(_first([f"{level} ({count:,})" for level, count in counts.items()]))
        if without := flow["dropped_levels"].get(variable.label):
            yield f"    Without rows: {', '.join(_first(without))}"
        if (coding := plan.codings.get(name)) is None:
            yield f"    The event is {sample.event}." if sample.event else "    From low to high."
            continue
        # The reference is shown where it was given, or where the intercept is its mean or each contrast subtracts it.
        column = coding.weights[1:, coding.levels.index(coding.reference)]
        used = name in sample.references or (len(column) > 0 and np.allclose(column, -1))
        yield f"    Coding {coding.scheme}{f', reference {coding.reference}' if used else ''}. It compares:"
        labels = [
            describe_contrast(wording, variable.label, dict(zip(counts, row.tolist(), strict=True)), title, counts)[0]
            for row, title in zip(coding.weights[1 : coding.presented + 1], coding.names, strict=False)
        ]
        yield from (f"      {label}" for label in _first(labels))
    yield ""


def derivations(flow: RowFlow) -> Iterator[str]:
    for scale in flow.get("scales", ()):
        alpha = "no alpha" if scale["alpha"] is None else f"alpha = {scale['alpha']:.2f}"
        yield f"  Scale {scale['name']}: {len(scale['items'])} items, {alpha} ({scale['n']:,} with every answer)"
        for item, r in contrary_items(scale).items():
            yield f"    {item} runs against the other items (r = {r:.2f}). Check `reversed`."
    yield from (f"  Computed: {name} = {text}" for name, text in flow.get("computed", {}).items())


def imputation(plan: Plan) -> Iterator[str]:
    sample = plan.sample
    gaps = ", ".join(f"{name}: {np.count_nonzero(own):,}" for name, own in sample.gaps.items())
    if sample.imputing:
        imputation_plan([plan])  # for its refusals
        yield f"  To be imputed {sample.imputing.copies} times ({gaps}). The counts below are of observed values."
    elif sample.copies:
        yield f"  Pooled over {len(sample.copies)} imputed copies{f' ({gaps})' if gaps else ''}. Below is the first."


def dependence(plan: Plan) -> Iterator[str]:
    sample, flow, owners = plan.sample.one_copy, plan.sample.flow, plan.sample.one_copy.owners
    if "tallied_in" in flow:
        yield f"  These counts are of cases, from the frequencies in {flow['tallied_in']:,} rows."
    if "repeated_in" in flow:
        yield f"  The {flow['repeated_in']:,} rows only repeat each id's values, so one row of each is counted."
    if "weightless" in flow:
        yield f"  With a weight of 0 and left out: {flow['weightless']:,} more"
    if sample.precision:
        yield f"  Weighted by the precision in {sample.precision.name}"
    if sample.survey:
        yield f"  Weighted by {sample.survey.label}, with errors from {design_of(sample.survey.design)}"
        return
    if sample.cluster:
        yield f"  Standard errors clustered on {sample.cluster.name} ({sample.cluster.count:,} clusters)"
    for random in sample.formula.random:
        sizes = np.bincount(sample.groupings[random.group].codes, sample.frequencies).astype(int)
        each = f"{sizes.min():,}" + (f" to {sizes.max():,}" if np.ptp(sizes) else "")
        yield f"  Random term {spelt(random)}: {len(sizes):,} groups of {each} row{'s' * bool(sizes.max() > 1)}"
    if not owners:
        return
    if sample.within:
        yield f"  Repeated measures of {', '.join(sample.within)} within {owners.name} ({owners.count:,})"
        if "lost_ids" in flow:
            yield f"    Left out for lack of a cell: {flow['lost_ids']:,}. Rows averaged away: {flow['averaged']:,}."
    elif not sample.models_owners:
        yield from choices(plan, owners)


def design_of(design: Stages | Replication) -> str:
    if isinstance(design, Replication):
        return f"{design.weights.shape[1]} replicates ({design.method})"
    return f"{len(np.unique(design.units)):,} sampled units in {len(np.unique(design.strata)):,} strata"


def choices(plan: Plan, owners: Grouping) -> Iterator[str]:
    sample, term = plan.sample.one_copy, f"`+ (1 | {':'.join(map(in_formula, owners.columns)) or 'ID'})`"
    if sample.groupings:
        yield f"  The id repeats, but no random term allows for that. Add {term} to the formula."
        return
    predictors = [sample.variables[name] for name in sample.formula.predictors]
    varying = [each.name for each in predictors if owners.varies_within(each)]
    yield "  The id repeats, and the formula has no random term. The choices are:"
    yield "    clustered errors (the default), which assume nothing of how a person's rows correlate"
    if sample.precision:
        return
    if plan.options.family in MIXED_FAMILIES:
        yield f"    a mixed model, which also estimates how people vary: add {term} to the formula"
    if varying and plan.options.outcome == "continuous" and all(isinstance(each, Factor) for each in predictors):
        yield f"    a repeated-measures ANOVA of those with every cell: add `within: {list_in_yaml(varying)}`"


def _first(items: list[str]) -> list[str]:
    return items if len(items) <= MOST_SHOWN else [*items[:MOST_SHOWN], f"and {len(items) - MOST_SHOWN:,} more"]
