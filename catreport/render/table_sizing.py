"""Makes a table fit a page: by smaller type, then by turning the page, then in panels that repeat the stub."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from catreport.document.blocks import Figure, Table
from catreport.render.characters import BOLD_SCALE, lines_of, string_width, width_of
from catreport.render.table_cells import numbers_in, spanners
from catreport.wording.text import Text, plain

# In ems.
PADDING = 0.35  # on each side of a cell
INDENT = 1.0  # of a subordinate row
SLACK = 0.25  # for italics and rounding
LONGEST_WORD = 12  # a longer one may be broken
NARROWEST_PROSE = 11  # text wraps only in a column at least this wide
LINE_HEIGHT = 1.2
SPANNER_GAP = 0.25

FLOAT_GAP = 26  # points, in all, around a table or a figure and between its parts
NOTE_SIZE = 9.5  # in the compact report
STUB_LINES = 3  # smaller type is better than labels that take more
ROWS_WORTH_TURNING = 8  # a shorter table would leave a turned page nearly empty


@dataclass(frozen=True)
class Area:
    """The room for text on a page, in points."""

    width: float
    height: float
    size: float  # of the text
    line: float  # from one line of it to the next
    sizes: tuple[float, ...]  # of a table's type, the most wanted first
    figure_scale: float
    stretch: float = 1.0  # how much wider than Times the font runs
    row: float = 1.6  # the height of a table's row, in ems

    @property
    def is_compact(self) -> bool:
        """Or else every line is double-spaced, with no gaps between paragraphs."""
        return self.line < 2 * self.size

    def lines(self, text: Text, size: float = 0, indent: float = 0) -> int:
        em = (size or self.size) * self.stretch
        return lines_of(text, self.width / em, indent / em)

    def height_around(self, block: Table | Figure) -> float:
        """Of its number, title and notes."""
        size, line = (NOTE_SIZE, NOTE_SIZE * LINE_HEIGHT) if self.is_compact else (self.size, self.line)
        notes = sum(self.lines(note, size) for note in block.notes)
        return FLOAT_GAP + self.line * (1 + self.lines(block.title)) + line * notes

    def room_for(self, block: Table | Figure) -> float:
        """What a page leaves for its body, with a heading above and a line to spare."""
        return self.height - self.height_around(block) - 3 * self.line

    def turned(self) -> Area:
        return replace(self, width=self.height, height=self.width)


@dataclass(frozen=True)
class Panel:
    """The stub and some of a table's other columns."""

    table: Table
    widths: tuple[float, ...]  # points
    height: float  # an estimate
    opening: float  # likewise, of the head and the first rows


@dataclass(frozen=True)
class FittedTable:
    table: Table
    panels: tuple[Panel, ...]
    size: float
    landscape: bool
    short: bool  # each panel fits a page, and so is never broken


@dataclass(frozen=True)
class WidthNeeded:
    """A column's widths in ems: the least that reads well, and that at which no cell or no head wraps."""

    least: float
    cells: float
    head: float


def fit(table: Table, area: Area) -> FittedTable:
    needs = [_width_needed(table, column) for column in range(len(table.columns))]
    for text, places in spanners(table.columns):
        lack = _longest_word(text) + 2 * PADDING + SLACK - sum(needs[place].least for place in places)
        for place in places if lack > 0 else ():
            needs[place] = replace(needs[place], least=needs[place].least + lack / len(places))

    least = sum(need.least for need in needs) * area.stretch
    roomy = least + max(needs[0].cells / STUB_LINES - needs[0].least, 0) * area.stretch
    may_turn = table.new_page or len(table.rows) >= ROWS_WORTH_TURNING
    for room in (area, area.turned()) if may_turn else (area,):
        if sizes := [size for size in area.sizes if least * size <= room.width]:
            sizes = [size for size in sizes if roomy * size <= room.width] or sizes[-1:]
            # One size smaller is better than a second page.
            fits = [_fitted(table, [list(range(len(needs)))], needs, room, size) for size in sizes[:2]]
            return next((each for each in fits if each.short), fits[0])
    size = area.sizes[-2]
    return _fitted(table, _split(table, needs, area.width / size / area.stretch), needs, area, size)


def _longest_word(text: Text) -> float:
    longest = max(string_width(word) for word in plain(text).split(" "))
    return min(longest * (BOLD_SCALE if any(run.bold for run in text) else 1), LONGEST_WORD)


def _width_needed(table: Table, column: int) -> WidthNeeded:
    numbers, head = numbers_in(table, column), table.columns[column].head
    least, cells = max(numbers.width, _longest_word(head)), numbers.width
    for index, row in enumerate(table.rows):
        if not row.spanner and index not in numbers.shifts:
            indent = INDENT if row.indent and column == 0 else 0
            width = width_of(row.cells[column])
            least = max(least, indent + max(min(width, NARROWEST_PROSE), _longest_word(row.cells[column])))
            cells = max(cells, indent + width)
    # A long head may wrap sooner than a cell, but not into a tower of single words.
    least = max(least, min(width_of(head) / 3, NARROWEST_PROSE))
    margin = 2 * PADDING + SLACK
    return WidthNeeded(least + margin, cells + margin, width_of(head) + margin)


def _split(table: Table, needs: Sequence[WidthNeeded], room: float) -> list[list[int]]:
    """Columns for each panel, evenly filled. Those under one spanner stay together where they can."""
    room -= needs[0].least
    groups: list[list[int]] = []
    for _, places in spanners(table.columns):
        columns = [place for place in places if place]
        groups += [columns] if sum(needs[c].least for c in columns) <= room else [[c] for c in columns]

    def pack(limit: float) -> list[list[int]]:
        panels: list[list[int]] = [[]]
        for group in groups:
            if panels[-1] and sum(needs[c].least for c in panels[-1] + group) > limit:
                panels.append([])
            panels[-1] += group
        return [[0, *panel] for panel in panels]

    fewest = len(pack(room))
    return next(panels for share in range(10, 21) if len(panels := pack(room * share / 20)) <= fewest)


def _widths(needs: Sequence[WidthNeeded], room: float) -> list[float]:
    """Spare room first unwraps the cells, then the heads, and what is left is shared equally."""
    widths = [need.least for need in needs]
    for wanted in ([need.cells for need in needs], [need.head for need in needs]):
        lacks = [max(want - width, 0) for want, width in zip(wanted, widths, strict=True)]
        share = min(max(room - sum(widths), 0) / sum(lacks), 1) if any(lacks) else 0
        widths = [width + lack * share for width, lack in zip(widths, lacks, strict=True)]
    spare = max(room - sum(widths), 0) / len(widths)
    return [(width + spare) * min(room / sum(widths), 1) for width in widths]


def _fitted(
    table: Table, splits: list[list[int]], needs: Sequence[WidthNeeded], area: Area, size: float
) -> FittedTable:
    em, panels = size * area.stretch, []
    for columns in splits:
        part = replace(
            table,
            columns=tuple(table.columns[c] for c in columns),
            rows=tuple(r if r.spanner else replace(r, cells=tuple(r.cells[c] for c in columns)) for r in table.rows),
        )
        widths = _widths([needs[c] for c in columns], area.width / em)
        height, opening = (
            _height(replace(part, rows=rows), widths, area.row) * size for rows in (part.rows, part.rows[:3])
        )
        panels.append(Panel(part, tuple(width * em for width in widths), height, opening))
    short = all(panel.height < area.room_for(table) for panel in panels)
    return FittedTable(table, tuple(panels), size, area.width > area.height, short)


def _height(table: Table, widths: Sequence[float], row: float) -> float:
    def wraps(cell: Text, width: float) -> int:
        room = max(width - 2 * PADDING, 1)
        return lines_of(cell, room) - 1 if width_of(cell) > room else 0

    rows = [tuple(column.head for column in table.columns), *(row.cells for row in table.rows if not row.spanner)]
    heads = 1 + any(column.spanner for column in table.columns)
    wrapped = sum(max(map(wraps, cells, widths, strict=False)) for cells in rows)
    return (
        (len(table.rows) + heads) * row + wrapped * LINE_HEIGHT + SPANNER_GAP * sum(each.spanner for each in table.rows)
    )
