"""A grid of cells as text, and what it shows of the decimal mark."""

import re
from collections.abc import Sequence

from catreport import limits

Grid = Sequence[Sequence[str]]

TOP_ROWS = limits.ROWS_ABOVE_HEADER + 100
COMMA_DECIMAL = re.compile(r"-?[\d.]*\d,(\d{1,2}|\d{4,})")
POINT_DECIMAL = re.compile(r"-?\d+\.(\d{1,2}|\d{4,})|-?0\.\d+")


def filled(row: Sequence[str]) -> int:
    return sum(bool(cell.strip()) for cell in row)


def dots_may_group(texts: Grid, by_default: bool) -> bool:
    """Whether 1.200 might be 1200, going by how the file writes its other numbers."""
    cells = [cell.strip() for row in texts for cell in row[:200]]
    commas, points = (any(map(form.fullmatch, cells)) for form in (COMMA_DECIMAL, POINT_DECIMAL))
    return commas or (by_default and not points)
