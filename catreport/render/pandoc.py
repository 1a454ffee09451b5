"""Text, a table or a figure in Pandoc's Markdown, from which Quarto makes PDF and Word."""

import re
import unicodedata
from base64 import b64encode
from collections.abc import Sequence
from dataclasses import replace
from itertools import count, groupby
from math import ceil
from urllib.parse import quote

from catreport.document.blocks import Figure, Table
from catreport.document.figures.layout.canvas import WIDTH
from catreport.errors import InputError
from catreport.render.characters import link_of, printable, tied
from catreport.render.svg import data_url
from catreport.render.table_cells import is_left, italic, numbers_in, spanners
from catreport.render.table_sizing import PADDING, SLACK, Area, Panel, fit
from catreport.render.tex_text import GREEK_WORD, MATH_SYMBOLS
from catreport.wording.text import Run, Text
lazy from catreport.render.png import figure_pngs

SPECIAL = re.compile(r"""[\\`*_{}\[\]<>#|~^$@&"']|(?<![^-])-|(?<=\.)\.|(?<=:):""")
OPENS_A_BLOCK = re.compile(r"^(?=[-+:=%])|^\(?\w+(?=[.)](?: |$))")
PLAIN = re.compile(r"[^\\\s]+")
SYMBOL = re.compile(f"{GREEK_WORD.pattern}|[{''.join(MATH_SYMBOLS)}]")
# In ems of Times. Neither the page nor the font is ours, so a table is never turned or set smaller.
PAGE = Area(width=40, height=40, size=1, line=1.2, sizes=(1, 1), figure_scale=1)
WIDER_FONT = 1.4  # as Word's may be
LONGEST_NUMBER = 4.5  # anything longer, such as an interval, can wrap
NARROWEST_STUB = 6
FULL_WIDTH = 80  # characters, which Pandoc takes for the width of the page
# Turns the page unless a title has the start of its table below it. Quarto does not load needspace.
ROOM_BELOW = r"""```{=latex}
\par\vskip0pt plus100pt\penalty-100\vskip0pt plus-100pt\vskip100pt\penalty9999\vskip-100pt\vskip0pt
```"""

Cell = tuple[str, range]  # with its columns


def text_markdown(paragraphs: Sequence[Text]) -> str:
    return "\n\n".join(map(_line, map(tied, paragraphs)))


def float_markdown(block: Table | Figure) -> str:
    lines = [_line((Run(block.label, bold=True),)), _line(italic(block.title))]
    if isinstance(block, Figure):  # in one paragraph with its title, to stay on one page
        parts = ["\\\n".join(filter(None, [*lines, _image(block)]))]
    else:
        caption = "\\\n".join(filter(None, lines))
        parts = [caption and ROOM_BELOW, caption, *map(_grid, _panels(block))]
    return "\n\n".join(filter(None, [*parts, text_markdown(block.notes)])) + "\n"


def _panels(table: Table) -> tuple[Panel, ...]:
    """One without a title stays whole, as Quarto would give each panel its caption and a number of its own."""
    tries = (fit(table, replace(PAGE, width=width)).panels for width in count(PAGE.width, 5))
    return next(panels for panels in tries if table.title or len(panels) == 1)


def _line(text: Text) -> str:
    parts = []
    for (is_italic, is_bold), runs in groupby(text, lambda run: (run.italic, run.bold)):
        words, stars = "".join(map(_run, runs)), "*" * (is_italic + 2 * is_bold)
        inner = words.strip()
        parts.append(words.replace(inner, stars + inner + stars, 1) if inner else words)
    return OPENS_A_BLOCK.sub(r"\g<0>\\", "".join(parts).strip(" "), 1)


def _run(run: Run) -> str:
    words = SYMBOL.sub(_symbol, SPECIAL.sub(r"\\\g<0>", printable(run.text)))
    # Pandoc reads what is raised or lowered twice, which would undo an escape.
    if (mark := "^" * run.superscript or "~" * run.subscript) and PLAIN.fullmatch(words):
        words = f"{mark}{words}{mark}"
    address = link_of(run)
    return f"[{words}]({quote(address, safe='/:?=&#%@+,;')})" if address else words


def _symbol(found: re.Match[str]) -> str:
    """TeX's text font has no η or ≤, and would leave a gap. Whole Greek words need a font that has them."""
    if found[0] not in MATH_SYMBOLS:
        return found[0]
    math = MATH_SYMBOLS[found[0]].replace("\\up", "\\")
    return f'`\\ensuremath{{{math}}}`{{=latex}}[{found[0]}]{{.content-hidden when-format="latex"}}'


def _image(figure: Figure) -> str:
    try:
        address = f"data:image/png;base64,{b64encode(figure_pngs([figure])[0]).decode()}"
    except InputError:  # for want of a font here. A notebook asks for every format, and must still show its own.
        address = data_url(figure.drawing)
    width = min(100 * figure.drawing.width / WIDTH, 100)
    # With anything after it, an image is not made a figure whose caption is the alt text.
    return f"![{_line((Run(figure.alt),))}]({address}){{width={width:.0f}%}}`<!-- -->`{{=html}}"


def _grid(panel: Panel) -> str:
    """A grid table, as no other kind has spanners. Its columns' widths are in proportion to those on the page."""
    table, ems = panel.table, _ems(panel)

    def cells(texts: Sequence[Text]) -> list[Cell]:
        return [(_cell(text), range(place, place + 1)) for place, text in enumerate(texts)]

    upper = [(_cell(text), places) for text, places in spanners(table.columns)]
    head = [*([upper] if any(text for text, _ in upper) else []), cells([each.head for each in table.columns])]
    body = [
        [(_cell(italic(row.cells[0])), range(len(ems)))]
        if row.spanner
        else cells([(Run("\xa0" * 3 * row.indent), *row.cells[0]), *row.cells[1:]])
        for row in table.rows
    ]
    needs = (len(text) / sum(ems[place] for place in places) for row in (*head, *body) for text, places in row)
    scale = max(FULL_WIDTH / sum(ems), *needs)
    widths = [ceil(each * scale) + 2 for each in ems]

    def line(row: list[Cell]) -> str:
        padded = (f" {text}".ljust(sum(widths[place] + 1 for place in places) - 1) for text, places in row)
        return f"|{'|'.join(padded)}|"

    rule = f"+{'+'.join('-' * width for width in widths)}+"
    aligns = (f":{'=' * (width - 2)}{'=' if is_left(table, place) else ':'}" for place, width in enumerate(widths))
    heads, rows = (f"\n{rule}\n".join(map(line, part)) for part in (head, body))
    return "\n".join([rule, heads, f"+{'+'.join(aligns)}+", rows, rule])


def _ems(panel: Panel) -> list[float]:
    """Word would break a number that does not fit its column, so the stub gives way."""
    rest = [
        max(width, min(numbers_in(panel.table, place).width, LONGEST_NUMBER) * WIDER_FONT + 2 * PADDING + SLACK)
        for place, width in enumerate(panel.widths[1:], 1)
    ]
    return [max(sum(panel.widths) - sum(rest), NARROWEST_STUB), *rest]


def _cell(text: Text) -> str:
    """A character that is not one column wide is spelt by number, or the grid would not line up."""
    return "".join(
        f"&#{ord(each)};"
        if unicodedata.east_asian_width(each) in "WF" or unicodedata.category(each)[0] in "MC"
        else each
        for each in _line(text).replace("\\< .", "\\<\xa0.")
    )
