"""Guesses what each column of a file is, and how to read those that are in doubt."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from catreport.config.datasets import DatasetSpec, VariableSpec
from catreport.config.spelling import as_number
from catreport.data.column import Categories, Column, Place
from catreport.data.levels import merging, spellings
from catreport.data.readers.files import read_file
from catreport.data.readers.table import HiddenRows, RawTable, Request, TotalsRow
from catreport.data.typer import FEW_VALUES, Typer
from catreport.errors import Problem

DATASET = "data"
MOST_LEVELS = 30
ID_NAME = re.compile(r"(?i:(^|[\W_])id$|^id[\W_]|^(subject|participant|patient|respondent|person|seqn)$)|[a-z]I[Dd]$")


@dataclass
class Entry:
    """Keys of the config, each with what to check where its value is a guess."""

    keys: dict[str, Any] = field(default_factory=dict)
    doubts: dict[str, str] = field(default_factory=dict)

    def guess(self, key: str, value: Any, doubt: str) -> None:
        self.keys[key], self.doubts[key] = value, doubt


@dataclass
class Variable:
    entry: Entry
    column: Column

    @property
    def is_factor(self) -> bool:
        return self.column.declared == "categorical"


@dataclass
class Survey:
    table: RawTable
    dataset: Entry
    variables: dict[str, Variable] = field(default_factory=dict)
    left_out: dict[str, str] = field(default_factory=dict)  # each with the reason

    def typer(self, name: str, entry: Entry) -> Typer:
        raw = self.table.columns[self.table.positions[name]]
        dataset, spec = DatasetSpec.model_validate(self.dataset.keys), VariableSpec.model_validate(entry.keys)
        return Typer.of(raw, self.table, dataset, spec, Place(DATASET, name), bool(ID_NAME.search(name)))


def survey_file(folder: Path, keys: dict[str, Any], outcome: str | None) -> Survey:
    """`keys` are the dataset's, as far as they are known."""
    dataset, request = Entry(keys), Request(source=keys["path"])
    table = None
    while table is None:
        try:
            table, _ = read_file(folder, DatasetSpec.model_validate(keys), request)
        except TotalsRow as error:
            dataset.guess("footer", error.footer, "the last rows look like a summary; 0 keeps them")
        except HiddenRows:
            dataset.guess("hidden_rows", "keep", "the sheet hides or filters out rows; drop leaves them out")
    survey = Survey(table, dataset)
    for name in table.positions:
        _guess_decimal(survey, survey.typer(name, Entry()))
    for name in table.positions:
        entry = Entry()
        _guess_missing(entry, survey.typer(name, entry))
        _guess_type(entry, survey.typer(name, entry))
        variable = Variable(entry, survey.typer(name, entry).column())
        if name.casefold() != (outcome or "").casefold() and (reason := _unusable(name, variable, survey)):
            survey.left_out[name] = reason
        else:
            survey.variables[name] = variable
    return survey


def _guess_decimal(survey: Survey, typer: Typer) -> None:
    if typer.reading.two_ways is not None and not typer.stray.any():
        value = typer.cells.first(typer.reading.two_ways)[1]
        mark, other = ("comma", "point") if survey.table.dots_may_group else ("point", "comma")
        meant = value.replace(",", ".") if ("," in value) == (mark == "comma") else re.sub("[.,]", "", value)
        survey.dataset.guess("decimal", mark, f"so {value} in '{typer.place.name}' is {meant}; or {other}")


def _guess_missing(entry: Entry, typer: Typer) -> None:
    if not typer.mostly_numbers or typer.missing.all():
        return
    marks = list(dict.fromkeys(typer.cells.values.filter(typer.stray).to_pylist()))
    numbers = np.unique(typer.reading.numbers[~typer.missing & ~typer.stray])
    codes = [number for code in (*typer.no_answers, *typer.far_codes) if (number := as_number(code)) is not None]
    marks += [f"{code:.15g}" for code in dict.fromkeys([*codes, *numbers[np.isinf(numbers)]])]
    if 0 < len(marks) <= FEW_VALUES:
        entry.guess("missing", marks, "taken to mark a missing value; if it is a slip, mend the file")


def _guess_type(entry: Entry, typer: Typer) -> None:
    column = typer.column()
    if column.guess == "unclear":
        values = np.unique(typer.reading.numbers[~typer.missing])
        repeated = len(values) < (~column.missing).sum()
        codes = repeated and (len(values) <= 4 or (values[0] == 1 and (np.diff(values) == 1).all()))
        kind, other = ("categorical", "numeric") if codes else ("numeric", "categorical")
        entry.guess("type", kind, f"{len(values)} whole numbers, {values[0]:g} to {values[-1]:g}; or {other}")
    elif column.guess != "dates":
        entry.keys["type"] = column.guess
    if column.guess == "categorical" and isinstance(column.as_categories, Problem) and not column.missing.all():
        na = typer.cells.among(["NA"] if typer.na_among_codes() else [])
        doubt = "NA is a level; else remove it here" if na.any() else "values spelt nearly alike are taken as one"
        entry.guess("levels", merging(spellings(typer.cells, ~typer.missing | na)), f"the order; and {doubt}")


def _unusable(name: str, variable: Variable, survey: Survey) -> str | None:
    column = variable.column
    present = int((~column.missing).sum())
    reading = column.as_categories if variable.is_factor else column.as_numbers
    if not present or column.distinct == 1:
        return "one value only" if present else "no values"
    if column.guess == "dates":
        return "dates"
    if "`" in name:
        return "a formula cannot hold a name with a backtick"
    if ID_NAME.search(name) and isinstance(ids := column.as_categories, Categories):
        if FEW_VALUES < len(ids.levels) < present and "id" not in survey.dataset.keys:
            survey.dataset.guess("id", name, "it repeats, so standard errors are clustered on it")
        return "an ID"
    if isinstance(reading, Problem) or reading is None:
        return "numbers mixed with text"
    if isinstance(reading, Categories):
        many = len(reading.levels) > min(MOST_LEVELS, present / 2)
        return f"{len(reading.levels):,} different values" if many else None
    return "the rows' numbers" if np.array_equal(reading, np.arange(1, len(reading) + 1)) else None
