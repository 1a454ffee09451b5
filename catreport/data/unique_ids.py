"""`expect.unique`, on the file's own rows. An id may be personal, so a message gives rows and never a value."""

from collections.abc import Iterator

import numpy as np
import pyarrow.compute as pc

from catreport.config.datasets import DatasetSpec
from catreport.config.spelling import find
from catreport.config.variable_spec import VariableSpec
from catreport.data.cell_values import Mask
from catreport.data.column import Place
from catreport.data.combinations import combined
from catreport.data.readers.table import RawTable
from catreport.data.sample import Integers
from catreport.data.typer import Typer
from catreport.errors import KeyPath, Problem, listing, refusal


def id_shortfalls(table: RawTable, spec: DatasetSpec, name: str) -> Iterator[Problem]:
    if not (columns := spec.expect.unique_columns if spec.expect else []):
        return
    at = ("datasets", name, "expect", "unique")
    # Each imputed copy holds every id again.
    parts = {column: _typer(table, spec, column, name, at) for column in filter(None, [*columns, spec.imputation])}
    known: Mask = np.ones(len(table.rows), bool)
    for column, part in parts.items():
        if (missing := part.cells.by_row(part.missing)).any():
            count, first = int(missing.sum()), table.rows[missing.argmax()]
            where = f"row {first}" if count == 1 else f"{count:,} rows, first in row {first}"
            yield Problem(f"'{column}' is missing in {where}, but every row is expected to have one.", at)
            known &= ~missing
    if known.any():
        ids, spellings = (combined([read(part)[known] for part in parts.values()]) for read in (_id, _spelling))
        if account := _repeats(ids, spellings, table.rows[known]):
            subject = f"{listing(columns)} is" if len(columns) == 1 else f"Together, {listing(columns)} are"
            yield Problem(f"{subject} expected to be unique, but {account}", at)


def _typer(table: RawTable, spec: DatasetSpec, column: str, dataset: str, at: KeyPath) -> Typer:
    if table.positions.get(column) not in table.columns:
        raise refusal(f"`unique` takes the file's own columns, but the config makes '{column}'.", *at)
    variable = spec.variables.get(find(column, spec.variables) or "", VariableSpec())
    return Typer.of(table.columns[table.positions[column]], table, spec, variable, Place(dataset, column), True)


def _spelling(part: Typer) -> Integers:
    return part.cells.by_row(np.arange(len(part.cells.values)))


def _id(part: Typer) -> Integers:
    """The same whatever its case, the spaces in it, or a closing .0. Leading zeros count."""
    plain = pc.replace_substring_regex(pc.utf8_lower(part.cells.values.fill_null("")), r" |^(\d+)\.0+$", r"\1")
    return part.cells.by_row(plain.dictionary_encode().indices.to_numpy())


def _repeats(ids: Integers, spellings: Integers, rows: Integers) -> str | None:
    _, firsts, counts = np.unique(ids, return_index=True, return_counts=True)
    if not (extra := len(ids) - len(firsts)):
        return None
    again = int((firsts[ids] != np.arange(len(ids))).argmax())
    first = firsts[ids[again]]
    respelt = ", but for case, spaces or a closing .0" * bool(spellings[again] != spellings[first])
    account = f"row {rows[again]} repeats row {rows[first]}{respelt}."
    if len(counts) > 1 and counts.min() == counts.max():
        return f"{account} Every one occurs {counts[0]:,} times, as after a double export or a join."
    return account + f" In all, {extra:,} rows repeat an earlier one." * (extra > 1)
