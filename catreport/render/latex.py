"""LaTeX, on the apa7 class and booktabs."""

from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from pathlib import Path

from catreport.document.blocks import Document
from catreport.render.page_plan import Item, figure_size, is_bare_heading, sections, text_area
from catreport.render.pdf import lettering_pdf
from catreport.render.safe_names import safe_names
from catreport.render.table_cells import heads_rows, is_left, italic, numbers_in, spanners
from catreport.render.table_sizing import INDENT, PADDING, FittedTable, Panel
from catreport.render.templating import fill
from catreport.render.tex_text import Typesetter

CAPTION_LINES = 5  # with the space around them

# Braces, per cent signs and hashes are TeX's own.
SYNTAX = {
    "block_start_string": "((*",
    "block_end_string": "*))",
    "variable_start_string": "(((",
    "variable_end_string": ")))",
    "comment_start_string": "((=",
    "comment_end_string": "=))",
}


def render_latex(document: Document, overrides: Path | None) -> dict[str, bytes]:
    """`report.tex`, and `lettering.pdf` if it needs one."""
    area, setter = text_area(document), Typesetter(safe_names(document))
    values = {
        "document": document,
        "sections": sections(document, area),
        "names": setter.anchors,
        "figure_size": partial(figure_size, area=area),
        "text": setter.text,
        "room_for_table": _room_for_table,
        "columns": _columns,
        "head": partial(_head, setter),
        "rows": partial(_rows, setter),
    }
    files = {"report.tex": fill("pages/report.tex.j2", overrides, values, autoescape=False, **SYNTAX).encode()}
    if setter.lettering:
        files["lettering.pdf"] = lettering_pdf(setter.lettering)
    return files


def _room_for_table(items: Sequence[Item], index: int) -> tuple[float, int]:
    """The points and the lines of text that must follow, if a long table or the headings above one start here."""
    headings = len(list(takewhile(is_bare_heading, items[index:])))
    table = items[min(index + headings, len(items) - 1)]
    if not isinstance(table, FittedTable) or table.short or (index and is_bare_heading(items[index - 1])):
        return 0, 0
    return table.panels[0].opening, 2 * headings + CAPTION_LINES


def _inner_width(panel: Panel, places: range, size: float) -> str:
    return f"{sum(panel.widths[place] for place in places) - 2 * PADDING * size - 0.05:.1f}bp"


def _columns(panel: Panel, size: float) -> str:
    places = range(len(panel.widths))
    return " ".join(
        f"{'L' if is_left(panel.table, p) else 'C'}{{{_inner_width(panel, range(p, p + 1), size)}}}" for p in places
    )


def _head(setter: Typesetter, panel: Panel, size: float) -> str:
    """Heads stand on their last line."""

    def cell(words: str, places: range, left: bool) -> str:
        align = r"\raggedright" if left else r"\centering"
        return f"\\heading{{{_inner_width(panel, places, size)}}}{{{align}}}{{{words}}}" if words else ""

    table, lines = panel.table, []
    groups = spanners(table.columns)
    if any(text for text, _ in groups):
        cells = (
            f"\\multicolumn{{{len(places)}}}{{c}}{{{cell(setter.text(text), places, False)}}}"
            for text, places in groups
        )
        lines.append(" & ".join(cells) + r" \\*")
        lines.append("".join(f"\\cmidrule(lr){{{places[0] + 1}-{places[-1] + 1}}}" for text, places in groups if text))
    heads = (cell(setter.text(c.head), range(p, p + 1), is_left(table, p)) for p, c in enumerate(table.columns))
    return "\n".join([*lines, " & ".join(heads) + r" \\*"])


def _rows(setter: Typesetter, panel: Panel, size: float) -> str:
    table, count = panel.table, len(panel.widths)
    shifts = [numbers_in(table, column).shifts for column in range(count)]
    lines = []
    for index, row in enumerate(table.rows):
        if row.spanner:
            width = _inner_width(panel, range(count), size)
            cells = [f"\\multicolumn{{{count}}}{{L{{{width}}}}}{{{setter.text(italic(row.cells[0]))}}}"]
        else:
            cells = [setter.text(cell) for cell in row.cells]
            for column, shift in enumerate(shifts):
                if column and index in shift:
                    cells[column] = f"\\decimal{{{shift[index]:g}}}{{{cells[column]}}}"
            if row.indent:
                cells[0] = f"\\leftskip={INDENT:g}em {cells[0]}"
        # A star forbids a page break after the row.
        keep = heads_rows(table, index) or index == 0 or index >= len(table.rows) - 2
        lines.append(" & ".join(cells) + r" \\" + "*" * keep)
    return "\n".join(lines)
