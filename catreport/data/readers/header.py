"""A table's header: which row it is, and whether it is one at all."""

import re
from collections.abc import Sequence
from itertools import pairwise

from catreport import limits
from catreport.config.datasets import DatasetSpec
from catreport.config.spelling import as_number, fold
from catreport.data.readers.column_habits import cells_of, habits_of, is_number, is_word
from catreport.data.readers.table import NoData, Request
from catreport.data.readers.text_grid import Grid, filled
from catreport.errors import refusal


def names_found(row: Sequence[str], request: Request) -> int:
    return len({fold(name) for name in request.columns} & {fold(cell) for cell in row})


def find_header(top: Grid, spec: DatasetSpec, request: Request) -> int:
    """The row with most of the config's names. Without one, the first that is about as full as those below."""
    sizes = [filled(row) for row in top]
    if not any(sizes):
        raise NoData(f"There is nothing in {request.source}.")
    if spec.header is not None:
        return min(spec.header, len(top)) - 1
    found = [names_found(row, request) for row in top[: limits.ROWS_ABOVE_HEADER + 1]]
    if any(found):
        return found.index(max(found))
    usual = sorted(size for size in sizes if size)[sum(map(bool, sizes)) // 2]
    # A title has one cell, and so has the header of one column beside R's row names.
    beside_names = [len(row) == 2 and not row[0] and bool(row[1]) for row in top]
    return next(at for at, size in enumerate(sizes) if size >= max(usual - 1, min(usual, 2)) or beside_names[at])


def names_and_start(top: Grid, header: int, spec: DatasetSpec, request: Request) -> tuple[list[str], int]:
    """The columns' names, and the index of the first row of data."""
    if spec.columns:
        return spec.columns, 0 if spec.header is None else header + 1
    first = _first_data_row(top, header)
    if spec.header is None and _is_data(top[header], [row for row in top[first : first + 50] if filled(row)]):
        raise refusal(
            f"Row {header + 1} of {request.source} ({', '.join(top[header][:4])}) looks like data, and not like the "
            "columns' names. Add a row of names to the file, or list them in the dataset as `columns: [...]`. If these "
            f"are the names, add `header: {header + 1}`. `init` takes either as an option, --columns or --header."
        )
    return list(top[header]), first


def _first_data_row(top: Grid, header: int) -> int:
    """Qualtrics puts each question's text under the header, and in a CSV its import ids under that."""
    below = top[header + 1 : header + 3]
    for offset, row in enumerate(below):
        if any(cell.lstrip().startswith('{"ImportId"') for cell in row):
            return header + offset + 2
    repeated = below and {("ResponseId", "Response ID"), ("StartDate", "Start Date")} & set(
        zip(top[header], below[0], strict=False)
    )
    return header + (2 if repeated else 1)


def _is_data(row: Sequence[str], below: Grid) -> bool:
    """It has numbers just where the rows below have them, and these are no series of years, waves or doses."""
    if not any(is_number(cell.strip()) for cell in row):
        return False
    habits = habits_of(below)
    cells = list(zip(cells_of(row, len(habits)), habits, strict=True))
    words = [(cell, habit) for cell, habit in cells if is_word(cell)]
    numbers = [(cell, habit) for cell, habit in cells if is_number(cell)]
    if not numbers or any(habit.numeric for _, habit in words) or not all(habit.numeric for _, habit in numbers):
        return False
    if recurring := [_shape(cell) in map(_shape, habit.values) for cell, habit in words if habit.repeats]:
        return any(recurring)
    if all(cell.isdecimal() and 1800 <= int(cell) <= 2100 for cell, _ in numbers):
        return False
    steps = [as_number(cell) or 0 for cell, _ in numbers]
    rising = all(low < high for low, high in pairwise(steps))
    if rising and len(steps) > 1 and (steps == list(range(int(steps[0]), int(steps[0]) + len(steps)))):
        return False
    near = [_is_near(cell, habit.values) for cell, habit in numbers]
    return all(near) if rising else 2 * sum(near) >= len(near)


def _shape(word: str) -> str:
    """So that one date or id is like another."""
    return re.sub(r"\d", "0", word)


def _is_near(cell: str, values: frozenset[str]) -> bool:
    number, *others = (as_number(text.replace(",", ".")) for text in (cell, *values))
    known = [other for other in others if other is not None]
    if number is None or not known:
        return True
    reach = max(known) - min(known)
    return min(known) - reach <= number <= max(known) + reach
