"""Each model's sample: subset, complete rows, the levels that are left, then scaling."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from catreport.config.models import ModelSpec
from catreport.data import validity
from catreport.data.cell_values import Mask
from catreport.data.completing import are_alike, stacked
from catreport.data.copies import require_same_rows
from catreport.data.headcounts import with_people
from catreport.data.persons import refuse_repeats, rows_for_persons, with_one_row_each
from catreport.data.reliability import with_mean_reliability
from catreport.data.repeats import with_every_cell
from catreport.data.roles import auxiliary_roles
from catreport.data.sample import Imputing, Sample
from catreport.data.sample_builder import SampleBuilder
from catreport.data.scaling import scaled
from catreport.data.selection import Selection, select
from catreport.data.stand_ins import rounds_for, with_stand_ins
from catreport.data.variables import Dataset
from catreport.errors import listing, refusal


def draw_sample(dataset: Dataset, name: str, spec: ModelSpec) -> Sample:
    return shared_samples(dataset, {name: spec})[name]


def shared_samples(dataset: Dataset, specs: dict[str, ModelSpec]) -> dict[str, Sample]:
    """The samples of several models on the rows that all of them can use."""
    if (rows := rows_for_persons(dataset, specs)) is not None:
        dataset = with_one_row_each(dataset, rows)
    datasets = dataset.copies
    selections, shared = zip(*(_shared_rows(each, specs) for each in datasets), strict=True)
    refuse_repeats(dataset, specs, shared[0])
    for name in specs if dataset.later_copies else ():
        require_same_rows(datasets, [own[name] for own in selections], name)
    drawn = {
        name: _checked(
            [_draw(each, name, spec, own[name], shared[0]) for each, own in zip(datasets, selections, strict=True)],
            name,
            spec,
        )
        for name, spec in specs.items()
    }
    if not all(map(are_alike, drawn.values())):
        return {
            name: replace(stacked(own, name), gaps=_gaps(dataset.original, own[0].variables, shared[0]))
            for name, own in drawn.items()
        }
    samples = {name: copies[0] for name, copies in drawn.items()}
    if any(own.gaps.keys() & own.variables.keys() for own in samples.values()):
        return samples
    return {name: replace(own, gaps={}, imputing=None) for name, own in samples.items()}


def _shared_rows(dataset: Dataset, specs: dict[str, ModelSpec]) -> tuple[dict[str, Selection], Mask]:
    selections = {name: select(dataset, name, spec) for name, spec in specs.items()}
    shared = np.logical_and.reduce([selection.usable for selection in selections.values()])
    if not shared.any():
        raise refusal(f"The models {listing(specs)} have no row in common. Check their `subset`.", "comparisons")
    for name, spec in specs.items():
        if spec.within and (shared != selections[name].usable).any():
            shared = with_every_cell(dataset, name, spec, selections[name].roles, shared)
    return selections, shared


def _gaps(original: Dataset | None, variables: Iterable[str], chosen: Mask) -> dict[str, Mask]:
    return {name: own for name in variables if original and (own := original[name].missing[chosen]).any()}


def _draw(dataset: Dataset, name: str, spec: ModelSpec, selection: Selection, chosen: Mask) -> Sample:
    if spec.impute:
        sample = _to_impute(dataset, name, spec, selection, chosen)
    else:
        sample = SampleBuilder(dataset, name, spec, selection, chosen).sample()
    return replace(sample, flow=with_people(sample.flow, dataset, name, spec, selection, chosen))


def _to_impute(dataset: Dataset, name: str, spec: ModelSpec, selection: Selection, chosen: Mask) -> Sample:
    assert spec.impute
    further = auxiliary_roles(dataset, name, spec, selection.roles)
    roles = selection.roles | further
    builder = SampleBuilder(with_stand_ins(dataset, roles, chosen, name, spec.trials), name, spec, selection, chosen)
    sample, gaps = builder.sample(), _gaps(dataset, roles, chosen)
    auxiliaries = {
        each: builder.numeric(each) if role == "numeric" else builder.auxiliary(each) for each, role in further.items()
    }
    marks = builder.marks(name for name in gaps if name not in further)
    imputing = Imputing(
        spec.impute.copies,
        spec.impute.seed,
        rounds_for(gaps),
        auxiliaries,
        dataset[sample.formula.outcome.column].bounds,
    )
    return replace(sample, flow=sample.flow | {"marks": marks}, gaps=gaps, imputing=imputing)


def _checked(copies: list[Sample], name: str, spec: ModelSpec) -> list[Sample]:
    copies = scaled(with_mean_reliability(copies), spec.scale, name)
    for copy in copies:
        validity.check_atoms(copy.formula, copy.variables, copy.rows, name)
    return copies
