"""The page plan that PDF, Word and LaTeX share: what fits where, and which pages are turned."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from catreport.document.blocks import Block, Document, Figure, Footnote, Heading, Listing, Paragraph, Picture, Table
from catreport.render.characters import tied_intervals
from catreport.render.floating import Piece, best_order
from catreport.render.table_sizing import LINE_HEIGHT, Area, FittedTable, fit
from catreport.wording.text import Run, Text, plain

PAPER = {"letter": (612.0, 792.0), "a4": (595.3, 841.9)}  # points
MARGIN = 72.0
FIGURE_LINES = 5  # kept free above a figure: two headings, its number and its title
INDENT = 36  # of a paper's paragraphs
PARAGRAPH_GAP, HEADING_GAP, TITLE_HEIGHT = 6, 15, 35  # in the compact report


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
        return Area(width, height, size=12, line=24, sizes=(11, 10, 9), figure_scale=1)
    # At this scale most figures fit two to a page.
    return Area(width, height, size=11, line=14.3, sizes=(10, 9, 8), figure_scale=0.85)


def in_word(area: Area) -> Area:
    """Word multiplies the font's own line, which is 1.15 ems, and gives a row four points more."""
    return replace(area, line=area.size * 1.15 * (1.1 if area.is_compact else 2), row=1.15 + 4 / area.sizes[1])


def figure_size(figure: Figure, area: Area) -> tuple[float, float]:
    width, height = figure.drawing.width, figure.drawing.height
    wanted, room = area.figure_scale, area.height - FIGURE_LINES * area.line
    if isinstance(figure.drawing, Picture):  # which may be as tall as a page, and must leave room for its notes
        wanted, room = 1, max(area.room_for(figure), area.height / 2)
    scale = min(area.width / width, room / height, wanted)
    return width * scale, height * scale


def fits_a_page(figure: Figure, area: Area) -> bool:
    """With its notes."""
    return figure_size(figure, area)[1] <= area.room_for(figure)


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
    items = [fit(_tied(item), area) if isinstance(item, Table) else item for item in flow(document.blocks)]
    for item in floated(items, area, sum(map(bool, (document.subtitle, document.authors, document.dateline)))):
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


def _tied(table: Table) -> Table:
    return replace(table, rows=tuple(replace(row, cells=tuple(map(tied_intervals, row.cells))) for row in table.rows))


def floated(items: Sequence[Item], area: Area, bylines: int = 0) -> list[Item]:
    """A table or a figure that would leave a gap at the foot of a page lets the text after it go first."""
    groups: list[list[Item]] = []
    for item in items:
        if groups and (is_bare_heading(groups[-1][-1]) or (_goes_on(item) and not _is_float(groups[-1][-1]))):
            groups[-1].append(item)
        else:
            groups.append([item])
    pieces = [_piece(group, area) for group in groups]
    order = best_order(pieces, area.height, area.line, TITLE_HEIGHT + bylines * 1.5 * area.line)
    return [item for place in order for item in groups[place]]


def _is_float(item: Item) -> bool:
    return isinstance(item, FittedTable | Figure)


def _goes_on(item: Item) -> bool:
    """From the sentence before it."""
    return isinstance(item, Listing) or (isinstance(item, Paragraph) and item.style in ("equation", "quote"))


def _piece(group: Sequence[Item], area: Area) -> Piece:
    first, last = group[0], group[-1]
    height, headings = (sum(_height(item, area) for item in each) for each in (group, filter(is_bare_heading, group)))
    if isinstance(last, FittedTable) and not last.short:
        opening = headings + 3 * area.line + last.panels[0].opening
    else:
        # No line of a paragraph stands alone on a page.
        opening = height if _is_float(last) or height - headings < 3.9 * area.line else headings + 2 * area.line
    lead = first.table if isinstance(first, FittedTable) else first
    new_page = isinstance(lead, Headline | Table | Figure) and lead.new_page
    is_reference = isinstance(last, Paragraph) and last.style == "reference"
    return Piece(
        height,
        opening,
        kind="fixed"
        if new_page or is_reference or (_is_float(last) and last is not first)
        else "float"
        if _is_float(last)
        else "text",
        new_page=new_page,
        turned=isinstance(last, FittedTable) and last.landscape,
        headed=isinstance(first, Headline),
    )


def _height(item: Item, area: Area) -> float:
    def of_text(text: Text, indent: float) -> float:
        small = area.size - 2
        notes = sum(area.lines(run.note, small) + 1 for run in text if isinstance(run, Footnote)) * small * LINE_HEIGHT
        return area.line * area.lines(text, indent=indent) + notes

    gap, indent = (PARAGRAPH_GAP, 0) if area.is_compact else (0, INDENT)
    match item:
        case Headline():
            return of_text(item.text + item.run_in, 0) + HEADING_GAP * area.is_compact
        case Paragraph():
            return of_text(item.text, indent * (item.style != "flush")) + gap
        case Listing():
            return sum(of_text(text, INDENT) for text in item.items) + gap
        case FittedTable():
            continued = 2 * area.line * (len(item.panels) - 1)
            return sum(panel.height for panel in item.panels) + continued + area.height_around(item.table)
        case Figure():
            return figure_size(item, area)[1] + area.height_around(item)
    return 0
