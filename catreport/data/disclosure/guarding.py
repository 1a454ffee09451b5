"""Puts a report's datasets under its `privacy`, and weighs what its samples would disclose together."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace

from catreport.config.schema import Config
from catreport.data.correlated_sample import correlated_sample
from catreport.data.described_rows import groupings_of
from catreport.data.described_sample import DescribedSample, grouped_sample
from catreport.data.disclosure.differencing import Release, refuse_small_differences
from catreport.data.disclosure.flow_counts import what_may_be_told
from catreport.data.disclosure.headcount_rule import Privacy
from catreport.data.disclosure.model_cells import refuse_small_cells, tabulation_of
from catreport.data.persons import rows_for_persons
from catreport.data.sampling import shared_samples
from catreport.data.variables import Dataset
from catreport.errors import InputError, KeyPath


def guarded[Failed](config: Config, datasets: Mapping[str, Dataset | Failed]) -> dict[str, Dataset | Failed]:
    """Every sample that is drawn from these is checked, and every result of it is screened."""
    if not config.privacy:
        return dict(datasets)
    count = config.privacy.min_count
    return {name: _guarded(config, x, count) if isinstance(x, Dataset) else x for name, x in datasets.items()}


def _guarded(config: Config, dataset: Dataset, min_count: int) -> Dataset:
    privacy = Privacy(min_count, ((dataset.id,),) if dataset.id else tuple(groupings_of(dataset, config)))
    releases = list(_releases(config, _under(dataset, privacy)))
    refuse_small_differences(releases)
    flows = [each.flow for each in releases if each.flow]
    told = what_may_be_told(flows, [each.size for each in releases if each.size], min_count)
    return _under(dataset, replace(privacy, told=told))


def _under(dataset: Dataset, privacy: Privacy) -> Dataset:
    return replace(
        dataset,
        privacy=privacy,
        later_copies=tuple(replace(copy, privacy=privacy) for copy in dataset.later_copies),
    )


def _releases(config: Config, dataset: Dataset) -> Iterator[Release]:
    """One that is refused is not published, and its mistake is told when it is drawn again."""
    members = {("models", name): [name] for name in config.models}
    members |= {("comparisons", name): spec.models for name, spec in config.comparisons.items()}
    for at, names in members.items():
        specs = {name: config.models[name] for name in names if config.models[name].dataset == dataset.name}
        with suppress(InputError):
            for name, sample in shared_samples(dataset, specs).items() if specs else ():
                assert sample.headcount_rule
                refuse_small_cells(sample, name)
                table = tabulation_of(sample.one_copy, sample.headcount_rule)
                dividers = tuple(each for each in sample.formula.predictors if each in table.factors)
                yield Release(at, table, rows_for_persons(dataset, specs) is not None, dividers, sample.flow)
    for at, spec in config.tables.items():
        with suppress(InputError):
            if spec.dataset == dataset.name:
                drawn = (grouped_sample if at[0] == "descriptives" else correlated_sample)(dataset, config, at[1])
                yield _of_table(at, drawn.sample)


def _of_table(at: KeyPath, sample: DescribedSample) -> Release:
    table = sample.tabulation
    assert table
    return Release(at, table, sample.coverage["per_person"], table.crossings[0], size=sample.coverage["n"])
