"""A document that is too large for a browser, as an index and further pages."""

from collections.abc import Sequence

from catreport.document.blocks import Figure, Table
from catreport.render.page_plan import Headline, Item, is_bare_heading

MOST_ON_ONE_PAGE, ENOUGH_FOR_A_PAGE = 200, 80  # tables and figures


def page_name(index: int) -> str:
    return f"report.page-{index + 1}.html" if index else "report.html"


def pages_of(items: Sequence[Item]) -> list[list[Item]]:
    """Pages turn at headings. The first holds what comes before any table or figure, and serves as the index."""
    if _exhibits(items) <= MOST_ON_ONE_PAGE:
        return [list(items)]
    parts: list[list[Item]] = [[]]
    for item in items:
        if isinstance(item, Headline) and parts[-1] and not is_bare_heading(parts[-1][-1]):
            parts.append([])
        parts[-1].append(item)
    pages = [parts[0]]
    for part in parts[1:]:
        is_full = _exhibits(pages[-1]) >= ENOUGH_FOR_A_PAGE if pages[1:] else _exhibits(part) > 0
        pages += [[]] if is_full else []
        pages[-1] += part
    return pages


def _exhibits(items: Sequence[Item]) -> int:
    return sum(isinstance(item, Table | Figure) for item in items)
