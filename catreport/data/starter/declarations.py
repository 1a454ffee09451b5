"""Guesses how to declare one column: its marks for a missing value, its type and its levels."""

from collections.abc import Callable

import numpy as np

from catreport.config.spelling import as_number
from catreport.data import column_names as names
from catreport.data.column import Categories
from catreport.data.levels import merging, spellings
from catreport.data.missing_codes import no_answers
from catreport.data.starter.entries import Entry, Variable
from catreport.data.starter.worded_order import in_order, is_bound
from catreport.data.typer import FEW_VALUES, Typer
from catreport.data.value_faults import na_among_codes
from catreport.errors import Problem

MOST_LEVELS = 30
FEW_STEPS = 5  # of a dose or of time, each of which is then a level
LONGEST_RATING = 7  # steps; a longer scale is taken as a quantity
MOST_BANDED, BANDS = 120, 4  # `levels` lists each value that it merges


def declared(typer_of: Callable[[Entry], Typer]) -> Variable:
    entry = Entry()
    typer = typer_of(entry)
    _guess_missing(entry, typer)
    if entry.keys:
        typer = typer_of(entry)
    if typer.mostly_numbers and _bounds(typer):
        _guess_bands(entry, typer)
    else:
        _guess_type(Variable(entry, typer.column()), typer)
    return Variable(entry, typer_of(entry).column())


def _strays(typer: Typer) -> list[str]:
    return list(dict.fromkeys(typer.cells.values.filter(typer.stray & ~typer.missing).to_pylist()))


def _bounds(typer: Typer) -> list[str]:
    return list(filter(is_bound, _strays(typer)))


def _guess_missing(entry: Entry, typer: Typer) -> None:
    if not typer.mostly_numbers or typer.missing.all():
        return
    marks = [value for value in _strays(typer) if not is_bound(value)]
    numbers = typer.reading.numbers
    codes = [number for code in (*typer.no_answers, *typer.far_codes) if (number := as_number(code)) is not None]
    marks += [f"{code:.15g}" for code in dict.fromkeys([*codes, *np.unique(numbers[np.isinf(numbers)])])]
    if 0 < len(marks) <= FEW_VALUES:
        entry.guess("missing", marks, "taken to mark a missing value; if it is a slip, mend the file")


def _guess_bands(entry: Entry, typer: Typer) -> None:
    """Dropping the rows of `90 or over` would drop the oldest, so the column becomes ordered levels."""
    bounds, known = _bounds(typer), ~typer.missing & ~typer.stray
    texts = dict(zip(typer.reading.numbers[known], typer.cells.values.filter(known).to_pylist(), strict=True))
    if len(texts) > MOST_BANDED or not (values := in_order([*texts.values(), *bounds])):
        entry.notes.append(f"'{bounds[0]}' is a bound: put a number in its place in the file")
        return
    numbers = [value for value in values if value not in bounds]
    bands = np.array_split(np.arange(len(numbers)), BANDS) if len(values) > FEW_VALUES and len(numbers) > 8 else []
    merged = {numbers[at]: f"{numbers[band[0]]} to {numbers[band[-1]]}" for band in bands for at in band}
    doubt = f"'{bounds[0]}' is a bound, so these are ordered levels; or put a number in its place in the file"
    entry.guess("levels", {value: merged.get(value, value) for value in values} if merged else values, doubt)


def _guess_type(variable: Variable, typer: Typer) -> None:
    entry, column, count = variable.entry, variable.column, len(variable.sizes)
    if column.guess == "dates":
        return
    if column.guess == "categorical":
        entry.keys["type"] = "categorical"
        if column.distinct and column.distinct <= 2 * MOST_LEVELS:
            _guess_levels(variable, typer)
    elif (are_levels := _are_levels(variable)) or (column.guess == "unclear" and 0 < count <= FEW_VALUES):
        kind, other = ("categorical", "numeric") if are_levels else ("numeric", "categorical")
        span = f"{variable.numbers.min():g} to {variable.numbers.max():g}" if len(variable.numbers) else "in all"
        entry.guess("type", kind, f"{count} different numbers, {span}; or {other}")
    else:
        entry.keys["type"] = "numeric"


def _are_levels(variable: Variable) -> bool:
    name, count = variable.name, len(variable.sizes)
    if not 0 < count <= min(FEW_VALUES, len(variable.numbers) - 1):
        return False
    if count <= FEW_STEPS and (variable.is_balanced or names.names_treatment(name) or names.says(name, names.OCCASION)):
        return True
    if not variable.is_whole or names.says(name, names.QUANTITY, names.COUNT, names.OCCASION):
        return False
    if names.says(name, names.PLACE) or names.names_treatment(name):
        return True
    low, high, sizes = variable.numbers.min(), variable.numbers.max(), variable.sizes
    tails_off = low == 0 and sizes[-1] < sizes.sum() / 20  # as a number of children does
    return (count <= 4 and not tails_off) or (low == 1 and high == count <= LONGEST_RATING)


def _guess_levels(variable: Variable, typer: Typer) -> None:
    entry, found = variable.entry, variable.column.as_categories
    if isinstance(found, Problem):
        na = typer.cells.among(["NA"] if na_among_codes(typer) else [])
        kinds = spellings(typer.cells, ~typer.missing | na)
        order = _answers_in_order([kind[0] for kind in kinds])
        doubt = "NA is a level; else remove it here" if na.any() else "values spelt nearly alike are taken as one"
        levels = merging(sorted(kinds, key=lambda kind: order.index(kind[0]) if order else 0))
        entry.guess("levels", levels, f"the order; and {doubt}")
    elif isinstance(found, Categories) and not found.ordered and (order := _answers_in_order(list(found.levels))):
        entry.guess("levels", order, "the order, which is taken from their words")


def _answers_in_order(levels: list[str]) -> list[str] | None:
    unanswered = no_answers(levels)
    answers = [level for level in levels if level not in unanswered]
    order = in_order(answers) if len(answers) > 1 else None
    return order and [*order, *unanswered]
