"""The page plan that PDF, Word and LaTeX share: what fits where, and which pages are turned."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import ceil

from catreport.document.blocks import Block, Document, Figure, Footnote, Heading, Listing, Paragraph, Picture, Table
from catreport.render.characters import width_of
from catreport.render.table_sizing import Area, FittedTable, fit
from catreport.wording.text import Run, Text, plain

PAPER = {"letter": (612.0, 792.0), "a4": (595.3, 841.9)}  # points
MARGIN = 72.0
LINE_FILL = 0.96  # of a line of text, on average
FIGURE_LINES = 5  # kept free above a figure: two headings, its number and its title

TITLE_LINES, HEADING_LINES = 2.5, 2.5
TOLERABLE_GAP = 0.15  # of a page
HOPE = 1.15  # a table that just fails to fit costs nothing
SMALL_TYPE = 0.8  # the height of a note, against the same words as text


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
    wanted, room = area.figure_scale, area.height - FIGURE_LINES * area.line
    if isinstance(figure.drawing, Picture):  # which may be as tall as a page, and must leave room for its notes
        wanted, room = 1, max(area.height - area.height_around(figure), area.height / 2)
    scale = min(area.width / width, room / height, wanted)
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
    items = [fit(item, area) if isinstance(item, Table) else item for item in flow(document.blocks)]
    for item in floated(items, area):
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


def floated(items: Sequence[Item], area: Area) -> list[Item]:
    """A figure that would leave a gap at the foot of a page lets the text and tables after it go first.

    Heights are estimates. A wrong one only puts a figure a little later than it could have been.
    """
    placed: list[Item] = []
    queue, used = list(reversed(items)), TITLE_LINES * area.line
    while queue:
        item = queue.pop()
        if _starts_a_page(item):
            used = 0
        height, left = _height(item, area), area.height - used
        if isinstance(item, Figure) and height > left > TOLERABLE_GAP * area.height and queue:
            after = queue[-1]
            is_headed = bool(placed) and is_bare_heading(placed[-1])
            fills = _may_break(after) or (isinstance(after, FittedTable) and _height(after, area) < HOPE * left)
            if fills and not (is_headed or _starts_a_page(after)):
                queue[-1], item, height = item, after, _height(after, area)
        placed.append(item)
        used = used + height if height <= left else (height - left if _may_break(item) else height) % area.height
    return placed


def _starts_a_page(item: Item) -> bool:
    if isinstance(item, FittedTable):
        return item.landscape or item.table.new_page
    return isinstance(item, Headline | Figure) and item.new_page


def _may_break(item: Item) -> bool:
    return isinstance(item, Paragraph | Listing) or (isinstance(item, FittedTable) and not item.short)


def _height(item: Item, area: Area) -> float:
    is_compact = area.line < 2 * area.size  # or else every line is double-spaced, with no gaps between paragraphs

    def lines(*texts: Text) -> int:
        return sum(ceil(width_of(text) * area.size * area.stretch / area.width / LINE_FILL) for text in texts)

    def around(block: Table | Figure) -> float:
        return area.line * (
            (2.5 if is_compact else 2) + lines(block.title) + (SMALL_TYPE if is_compact else 1) * lines(*block.notes)
        )

    match item:
        case Headline():
            return area.line * ((HEADING_LINES if is_compact else 1) + lines(item.run_in))
        case Paragraph():
            notes = (run.note for run in item.text if isinstance(run, Footnote))
            return area.line * lines(item.text, *notes) + is_compact * area.size / 2
        case Listing():
            return area.line * lines(*item.items)
        case FittedTable():
            return sum(panel.height for panel in item.panels) + around(item.table)
        case Figure():
            return figure_size(item, area)[1] + around(item)
    return 0
