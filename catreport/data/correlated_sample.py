"""The numbers that a correlation table is computed from, and what ties their rows together."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from catreport.config.described_keys import CorrelationsSpec
from catreport.config.formula import parse_formula
from catreport.config.schema import Config
from catreport.config.spelling import as_number, find
from catreport.data.cell_values import Mask
from catreport.data.combinations import combined
from catreport.data.described_rows import groupings_of
from catreport.data.described_sample import DescribedSample, Describer, Measured, in_copy
from catreport.data.disclosure.described_cell_sizes import by_pairs, checked
from catreport.data.sample import Grouping
from catreport.data.variables import Dataset
from catreport.errors import ProblemCollector, listing, refusal


@dataclass(frozen=True)
class CorrelatedSample:
    sample: DescribedSample
    method: Literal["pearson", "spearman"]
    missing: Literal["pairwise", "listwise"]
    incomplete: int
    alpha: float
    clusters: list[Grouping]  # those that lie within no other


def correlated_sample(dataset: Dataset, config: Config, name: str) -> CorrelatedSample:
    spec, at = config.correlations[name], ("correlations", name)
    describer, findings, variables = Describer(dataset, config, spec, at), ProblemCollector(), []
    outcome = parse_formula(config.models[spec.model].formula).outcome.column if spec.model else None
    for column, summary in describer.summaries.items():
        is_optional = not spec.variables and column != outcome
        if is_optional and summary == "counts" and dataset[column].categories.at(describer.rows).count_present() > 2:
            continue
        with findings.gathering():
            measured = describer.measured(column, summary)
            variables.append(_scored(describer, spec, measured) if summary == "counts" else measured)
    findings.raise_any()
    if len(variables) < 2:
        raise refusal("The model has no number or two-level factor to correlate. List `variables`.", *at, "model")
    kept = np.ones(describer.units.count, bool)
    for copy in (copy for each in variables for copy in each.copies) if spec.missing == "listwise" else ():
        kept &= ~np.isnan(copy)
    if not kept.any():
        raise refusal("No row has all of the table's variables. Remove some, or `missing: listwise`.", *at, "missing")
    sample, frequencies = describer.sample(variables, kept), describer.frequencies
    incomplete = np.count_nonzero(~kept) if frequencies is None else frequencies[~kept].sum()
    if rule := sample.headcount_rule:
        tables = [by_pairs(rule, in_copy(sample.variables, copy)) for copy in range(len(describer.copies))]
        cure = "Take a variable out of the table or, if values are missing, write `missing: listwise`."
        sample = replace(sample, tabulation=checked(tables, [each.variable for each in variables], at, cure))
    clusters = [] if dataset.survey else _clusters(describer, kept, sample.coverage["n"])
    return CorrelatedSample(sample, spec.method, spec.missing, int(incomplete), config.alpha, clusters)


def _scored(describer: Describer, spec: CorrelationsSpec, measured: Measured) -> Measured:
    variable = measured.variable
    name, levels = variable["name"], variable["levels"]
    if len(levels) > 2 and not (spec.method == "spearman" and describer.dataset[name].categories.ordered):
        raise refusal(
            f"'{name}' has {len(levels)} levels ({listing(levels, 4)}), but a correlation needs a number or two "
            "levels. List `variables` without it. Or, if its `levels` are in order, add `method: spearman`.",
            *(*describer.at, "variables"),
        )
    if len(levels) > 2 or not levels:
        return _in_order(measured)
    one = _level_of_one(describer, name, levels) or variable["yes"] or levels[-1]
    place = levels.index(one) if one in levels else -1
    copies = tuple(np.where(np.isnan(copy), np.nan, copy == place) for copy in measured.copies)
    return Measured(variable | {"yes": one}, copies)


def _in_order(measured: Measured) -> Measured:
    """Levels that are rising numbers stand for themselves, and any others for their places from 1."""
    variable = measured.variable
    numbers = np.array([*map(as_number, variable["levels"]), None], float)
    if not (np.diff(numbers[:-1]) > 0).all():
        return Measured(variable, tuple(copy + 1 for copy in measured.copies))
    copies = tuple(numbers[np.nan_to_num(copy, nan=-1).astype(int)] for copy in measured.copies)
    return Measured(variable | {"levels": [], "yes": None}, copies)


def _level_of_one(describer: Describer, name: str, levels: list[str]) -> str | None:
    """A declared event, or the level other than a declared reference, so that signs agree with the models'."""
    config, categories = describer.config, describer.dataset[name].categories
    models = sorted(config.models.items(), key=lambda each: each[0] != describer.spec.model)
    own = [model for _, model in models if model.dataset == describer.dataset.name]
    for model in own:
        if model.event and find(name, [parse_formula(model.formula).outcome.column]):
            return categories.level(model.event)
    for references in (*(model.references for model in own), config.references):
        if (key := find(name, references)) and (reference := categories.level(references[key])) in levels:
            return next((level for level in levels if level != reference), None)
    return None


def _clusters(describer: Describer, kept: Mask, cases: int) -> list[Grouping]:
    found: list[Grouping] = []
    for names, groups in groupings_of(describer.dataset, describer.config).items():
        # What varies within a person, such as the items that all of them rated, does not sort people.
        if not describer.units.conflict(groups):
            own = describer.units.one_of(groups)[kept]
            alone = len(groups) + np.arange(len(own))  # for the rows without a group
            codes = combined([np.where(np.isnan(own), alone, own).astype(int)])
            if 1 < (count := int(codes.max()) + 1) < cases:
                found.append(Grouping(":".join(names), tuple(map(describer.label, names)), codes, count))
    widest: list[Grouping] = []
    for grouping in sorted(found, key=lambda each: each.count):
        if all(grouping.varies_within(other) for other in widest):
            widest.append(grouping)
    return widest
