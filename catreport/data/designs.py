"""A dataset's weights and sample design, checked on all of its rows."""

from dataclasses import replace

import numpy as np

from catreport import limits
from catreport.config.datasets import DatasetSpec
from catreport.config.surveys import SurveySpec
from catreport.data.cell_values import Mask
from catreport.data.combinations import combined
from catreport.data.sample import Floats, Integers, Replication, Stages, Survey
from catreport.data.variables import Dataset
from catreport.errors import InputError, KeyPath, and_more_rows, refusal


def with_weights(dataset: Dataset, spec: DatasetSpec) -> Dataset:
    at = ("datasets", dataset.name)
    if spec.frequency:
        return replace(dataset, frequencies=frequencies_of(dataset, spec.frequency, (*at, "frequency")))
    if spec.survey:
        return replace(dataset, survey=survey_of(dataset, spec.survey, (*at, "survey")))
    return dataset


def has_weight(dataset: Dataset) -> Mask:
    weights = dataset.survey.weights if dataset.survey else dataset.frequencies
    return np.ones(len(dataset.rows), bool) if weights is None else weights > 0


def _fault(dataset: Dataset, column: str, wrong: Mask, what: str, advice: str, at: KeyPath) -> InputError:
    others = and_more_rows(int(wrong.sum()))
    return refusal(f"'{column}' is {what} in row {dataset.rows[wrong.argmax()]}{others}. {advice}", *at)


def weights_of(dataset: Dataset, column: str, at: KeyPath, among: Mask | bool = True) -> Floats:
    """Only the rows `among` some need have a weight."""
    values = dataset[column].numbers
    if (wrong := np.isnan(values) & among).any():
        raise _fault(dataset, column, wrong, "missing", "Give such rows their weight, or 0 to leave them out.", at)
    if (wrong := ((values < 0) | (values > limits.MAGNITUDE)) & among).any():
        raise _fault(dataset, column, wrong, f"{values[wrong.argmax()]:g}", "A weight is finite and at least 0.", at)
    if not ((values > 0) & among).any():
        raise refusal(f"'{column}' is 0 in every row, which leaves no sample.", *at)
    return values


def frequencies_of(dataset: Dataset, column: str, at: KeyPath) -> Integers:
    values = weights_of(dataset, column, at)
    if (wrong := values % 1 > 0).any():
        advice = f"A frequency is whole. For sampling weights, write `survey: {{weights: {column}}}` instead."
        raise _fault(dataset, column, wrong, f"{values[wrong.argmax()]:.10g}", advice, at)
    if values.sum() > limits.CASES:
        raise refusal(f"'{column}' adds up to {values.sum():,.0f} cases, and the limit is {limits.CASES:,}.", *at)
    return values.astype(np.intp)


def survey_of(dataset: Dataset, spec: SurveySpec, at: KeyPath) -> Survey:
    weights, label = weights_of(dataset, spec.weights, (*at, "weights")), dataset[spec.weights].label or spec.weights
    if not (replicates := spec.replicates):
        return Survey(label, weights, stages_of(dataset, spec, at))
    columns = np.column_stack([weights_of(dataset, name, (*at, "replicates")) for name in replicates.columns])
    sampled = weights > 0
    if not 0.5 < columns[sampled].mean() / weights[sampled].mean() < 2:
        raise refusal(
            f"The replicate weights average {columns[sampled].mean():.3g}, and '{spec.weights}' "
            f"{weights[sampled].mean():.3g}. Each must already hold the sampling weight: if they are factors, multiply "
            "them by it in the file.",
            *(*at, "replicates"),
        )
    return Survey(label, weights, Replication(columns, replicates.multiplier, replicates.method, replicates.fay))


def stages_of(dataset: Dataset, spec: SurveySpec, at: KeyPath) -> Stages:
    """Without `clusters`, a person's rows are sampled together."""

    def codes(column: str | None, key: str, otherwise: Integers) -> Integers:
        if column and (wrong := dataset[column].missing).any():
            raise _fault(dataset, column, wrong, "missing", "Every row needs its place in the design.", (*at, key))
        return dataset[column].categories.codes if column else otherwise

    rows = np.arange(len(dataset.rows))
    strata = combined([codes(spec.strata, "strata", np.zeros_like(rows))])
    units = combined([strata, codes(spec.clusters or dataset.id, "clusters", rows)])
    firsts = np.unique(units, return_index=True)[1]
    sizes = np.bincount(strata[firsts])
    unsampled = 1 - sizes / populations_of(dataset, spec, strata, sizes, at) if spec.population else np.ones(len(sizes))
    lone = (sizes == 1) & (unsampled > 0)
    if lone.any() and spec.lone_clusters is None:
        raise refusal(
            f"The stratum of row {dataset.rows[lone[strata].argmax()]} has only one cluster, which cannot show how "
            "clusters vary. Merge it with a like stratum, or add `lone_clusters: center` to measure it against zero, "
            "which is cautious. If it was certain to be sampled, add `lone_clusters: certain`.",
            *(*at, "strata" if spec.strata else "clusters"),
        )
    corrections = np.where(lone, spec.lone_clusters == "center", sizes / (sizes - 1).clip(1)) * unsampled
    clustered = len(firsts) < len(rows)
    return Stages(
        units, strata, sizes, corrections, clustered, bool(spec.population), spec.lone_clusters if lone.any() else None
    )


def populations_of(dataset: Dataset, spec: SurveySpec, strata: Integers, sizes: Integers, at: KeyPath) -> Floats:
    column, at = str(spec.population), (*at, "population")
    values = dataset[column].numbers
    if (wrong := np.isnan(values)).any():
        raise _fault(dataset, column, wrong, "missing", "Every row needs the size of its stratum's population.", at)
    populations: Floats = values[np.unique(strata, return_index=True)[1]]
    if (wrong := values != populations[strata]).any():
        advice = f"Its stratum also has {populations[strata[wrong.argmax()]]:g}, but a stratum has one population."
        raise _fault(dataset, column, wrong, f"{values[wrong.argmax()]:g}", advice, at)
    if (wrong := values < sizes[strata]).any():
        advice = (
            f"Its stratum has {sizes[strata[wrong.argmax()]]:,} sampled units, and the population cannot have fewer. "
            "Give the number of units in it, and not the sampling fraction."
        )
        raise _fault(dataset, column, wrong, f"{values[wrong.argmax()]:g}", advice, at)
    return populations
