"""A dataset: read once, typed on all of its rows, and checked."""

from pathlib import Path

import pyarrow as pa
lazy from pandas import DataFrame

from catreport.config.datasets import DatasetSpec
from catreport.config.schema import Config
from catreport.data.copies import require_alike, with_copies
from catreport.data.described_kinds import check_tables
from catreport.data.designs import with_weights
from catreport.data.expectations import check_expectations
from catreport.data.latest_dates import date_shortfalls, latest_date
from catreport.data.readers.files import read_file
from catreport.data.readers.sql import run_query
from catreport.data.readers.table import NoData, RawTable
from catreport.data.readers.typed import read_frame, read_rows
from catreport.data.roles import assign_roles
from catreport.data.subset import apply_exclusions, apply_subset
from catreport.data.table_typing import type_table
from catreport.data.unique_ids import id_shortfalls
from catreport.data.unnamed_ids import possible_ids, refuse_unnamed_id
from catreport.data.uses import Uses
from catreport.data.variables import Dataset
from catreport.errors import BrokenExtract, InputError, Problem, ProblemCollector, refusal

__all__ = ["Dataset", "load_dataset"]


def load_dataset(config: Config, name: str, folder: Path, frame: DataFrame | None = None) -> Dataset:
    """The variables that the config uses, from the dataset's file or query, or from `frame` in their place."""
    spec, uses = config.datasets[name], Uses.of(config, name)
    try:
        table, sha256 = read_table(spec, uses, folder, frame)
    except InputError as error:
        at = ("datasets", name, "path" if spec.query is None else "query")
        kind = BrokenExtract if isinstance(error, NoData) and spec.expect else InputError
        raise kind(*(Problem(problem.message, problem.at or at) for problem in error.problems)) from None
    ids = possible_ids(table) if uses.takes_rows_for_people else {}
    shortfalls = [*id_shortfalls(table, spec, name)]
    dataset = type_table(table, sha256, uses, name)
    # Before any refusal that `for_each` would hold against a single group, and so get past.
    if shortfalls := [*shortfalls, *date_shortfalls(dataset, spec)]:
        raise BrokenExtract(*shortfalls)
    dataset = (with_copies if spec.imputation else with_weights)(dataset, spec)
    pa.default_memory_pool().release_unused()
    if ids:
        refuse_unnamed_id(dataset, ids, config.for_each)
    if spec.expect:
        check_expectations(dataset, spec.expect)
    latest_date(dataset, spec.dated_by)  # for its refusals
    if config.for_each:
        _check_whole(dataset, config)
    return dataset


def read_table(spec: DatasetSpec, uses: Uses, folder: Path, frame: DataFrame | None) -> tuple[RawTable, str]:
    if frame is not None:
        request = uses.request("the DataFrame")
        table, sha256 = read_frame(frame, request)
    elif spec.query is not None and spec.url_env is not None:
        request, answer = uses.request("the query's result"), run_query(spec.url_env, spec.query)
        table, sha256 = read_rows(answer.header, answer.rows, request), answer.sha256
    elif spec.path:
        request = uses.request(spec.path)
        table, sha256 = read_file(folder, spec, request)
    else:
        raise refusal("The dataset needs a `path`, a `query`, or a DataFrame that is passed to the Python API.")
    if not len(table.rows):
        raise NoData(f"There is a header but no rows in {request.source}.")
    return table, sha256


def _check_whole(dataset: Dataset, config: Config) -> None:
    """Mistakes that concern all groups are told once, and so no group's report quotes another group's rows."""
    findings, column = ProblemCollector(), str(config.for_each)
    if dataset.later_copies:
        copies = dataset.copies
        groups = [copy[column].categories.codes for copy in copies]
        require_alike(copies, groups, f"differ in '{column}'", "Use a column that was not imputed.", ("for_each",))
    with findings.gathering():
        apply_exclusions(dataset)
    for name, spec in config.models.items():
        if spec.dataset == dataset.name:
            with findings.gathering():
                assign_roles(dataset, name, spec)
            with findings.gathering():
                apply_subset(dataset, name, spec)
    check_tables(dataset, config, findings)
    findings.raise_any()
