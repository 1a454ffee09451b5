"""What every format needs to know of a table's cells: their spanners and their decimal points."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from catreport.document.blocks import Column, Table
from catreport.render.characters import string_width, width_of
from catreport.wording.text import Text, plain

# What stands left of the point that lines up: an interval's comma, or else the end of the first whole number.
LEAD = re.compile(r"\[[^\]]*?(?=,\s)|[\s(<>≤≥+±−-]*(?:\d+(?:,\d{3})*|(?=\.\d))")
WIDEST_NUMBER = 18  # ems; anything longer is prose


@dataclass(frozen=True)
class Numbers:
    """A column's numbers line up when each is centred and then padded by its shift: on the left if positive."""

    shifts: dict[int, float]  # ems, by row; a row without a number is absent
    width: float


def numbers_in(table: Table, column: int) -> Numbers:
    sides = {}
    if table.columns[column].align == "decimal":
        for index, row in enumerate(table.rows):
            if not row.spanner and (lead := LEAD.match(plain(row.cells[column]))):
                left, whole = string_width(lead.group()), width_of(row.cells[column])
                if whole <= WIDEST_NUMBER:
                    sides[index] = (left, whole - left)
    most_left = max((left for left, _ in sides.values()), default=0.0)
    most_right = max((right for _, right in sides.values()), default=0.0)
    shifts = {index: round(most_left - left - (most_right - right), 2) for index, (left, right) in sides.items()}
    return Numbers(shifts, most_left + most_right)


def spanners(columns: Sequence[Column]) -> list[tuple[Text, range]]:
    """Each spanner with its columns. A column under none stands alone, with empty text."""
    found: list[tuple[Text, range]] = []
    for (text, _), group in groupby(range(len(columns)), lambda i: (columns[i].spanner, columns[i].spanner or i)):
        places = list(group)
        found.append((text, range(places[0], places[-1] + 1)))
    return found


def is_left(table: Table, column: int) -> bool:
    return column == 0 or table.columns[column].align == "left"


def heads_rows(table: Table, index: int) -> bool:
    """Whether a row is the heading of those below it, and so must not end a page."""
    row, below = table.rows[index], table.rows[index + 1 : index + 2]
    return row.spanner or (not row.indent and any(each.indent for each in below))


def italic(text: Text) -> Text:
    """How a table spanner is set."""
    return tuple(replace(run, italic=True) for run in text)


def widest_cell(table: Table, column: int) -> float:
    return max((width_of(row.cells[column]) for row in table.rows if not row.spanner), default=0)
