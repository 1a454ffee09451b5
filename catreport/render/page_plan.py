"""The page plan that PDF, Word and LaTeX share: what fits where, and which pages are turned."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from catreport.document.blocks import Block, Document, Figure, Heading, Listing, Paragraph, Table
from catreport.render.table_sizing import Area, FittedTable, fit
from catreport.wording.text import Run, Text, plain

PAPER = {"letter": (612.0, 792.0), "a4": (595.3, 841.9)}  # points
MARGIN = 72.0
FIGURE_LINES = 5  # kept free above a figure: two headings, its number and its title


@dataclass(frozen=True)
class Headline:
    """A heading in its place in the outline."""

    text: Text
    level: int
    new_page: bool
    anchor: str
    depth: int  # from 1, and skipping none even where the author's levels do
    run_in: Text = ()  # the paragraph that goes on from a heading of level 4 or 5


Item = Headline | Paragraph | Listing | Table | FittedTable | Figure


@dataclass(frozen=True)
class Section:
    """Pages that lie the same way."""

    landscape: bool
    items: list[Item]


def text_area(document: Document) -> Area:
    width, height = (side - 2 * MARGIN for side in PAPER[document.paper])
    if document.front:
        return Area(width, height, size=12, line=27.6, sizes=(11, 10, 9), figure_scale=1)
    # At this scale most figures fit two to a page.
    return Area(width, height, size=11, line=14.3, sizes=(10, 9, 8), figure_scale=0.85)


def figure_size(figure: Figure, area: Area) -> tuple[float, float]:
    width, height = figure.drawing.width, figure.drawing.height
    scale = min(area.width / width, (area.height - FIGURE_LINES * area.line) / height, area.figure_scale)
    return width * scale, height * scale


def fits_a_page(figure: Figure, area: Area) -> bool:
    """With its notes."""
    return figure_size(figure, area)[1] + area.height_around(figure) <= area.height


def is_bare_heading(item: Item) -> bool:
    return isinstance(item, Headline) and not item.run_in


def flow(blocks: Sequence[Block]) -> list[Item]:
    """The blocks, with minor headings run in, and no page break between a heading and what it heads."""
    items: list[Item] = []
    above: list[int] = []
    for block in blocks:
        last = items[-1] if items else None
        if isinstance(block, Heading):
            above = [*(level for level in above if level < block.level), block.level]
            stop = (Run("."),) if block.level >= 4 and not plain(block.text).endswith((".", "?", "!")) else ()
            items.append(Headline(block.text + stop, block.level, block.new_page, f"section.{len(items)}", len(above)))
        elif not isinstance(last, Headline) or last.run_in:
            items.append(block)
        elif isinstance(block, Paragraph) and block.style == "body" and last.level >= 4:
            items[-1] = replace(last, run_in=block.text)
        else:
            items.append(replace(block, new_page=False) if isinstance(block, Table | Figure) else block)
    return items


def sections(document: Document, area: Area) -> list[Section]:
    """Every table is fitted. Headings go with a table onto its turned page, so that none is left behind."""
    found = [Section(False, [])]
    for item in flow(document.blocks):
        item = fit(item, area) if isinstance(item, Table) else item
        landscape = isinstance(item, FittedTable) and item.landscape
        if landscape != found[-1].landscape:
            earlier, headings = found[-1].items, list[Item]()
            while earlier and is_bare_heading(earlier[-1]):
                headings.insert(0, earlier.pop())
            if not earlier and len(found) > 1:
                found.pop()
            if landscape != found[-1].landscape:
                found.append(Section(landscape, []))
            found[-1].items.extend(headings)
        found[-1].items.append(item)
    return found
