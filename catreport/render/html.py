"""HTML, for the screen and as the PDF's source. Cells are written here, as a template call for each is too slow."""

import re
from dataclasses import dataclass, field, replace
from html import escape
from pathlib import Path

from markupsafe import Markup

from catreport.document.blocks import Document, Figure, Footnote, Listing, Paragraph, Table
from catreport.render.characters import link_of, printable, stacked, string_width, tied
from catreport.render.page_plan import Headline, Item, Section, figure_size, fits_a_page, flow, sections
from catreport.render.pictures import on_paper, on_screen
from catreport.render.safe_names import safe_names
from catreport.render.table_cells import heads_rows, is_left, numbers_in, spanners, widest_cell
from catreport.render.table_sizing import NARROWEST_PROSE, PADDING, SLACK, Area
from catreport.render.templating import fill
from catreport.render.web_pages import page_name, pages_of
from catreport.wording.text import Run, Text

BARE_POINT = re.compile(r"(?<!\d)\.(?=\d)")
TIED = re.compile("<[^>]*>|(?<![^ >])[^ <\xa0]*\xa0[^ <]*")  # a tag, or words with no-break spaces
JOINER = "\u2060"
TAGS = {"italic": "i", "bold": "b", "subscript": "sub", "superscript": "sup", "code": "code"}


def render_html(document: Document, overrides: Path | None, area: Area) -> str:
    """For paper, given the text area of a page."""
    return _page(document, sections(document, area), [], HtmlWriter(safe_names(document), area), overrides)


def render_web_pages(document: Document, overrides: Path | None) -> dict[str, str]:
    """For the screen, by file name. The first page's contents list every page's headings."""
    pages = [_with_footnotes(items, index) for index, items in enumerate(pages_of(flow(document.blocks)))]
    names = safe_names(document)
    homes = {
        item.anchor if isinstance(item, Headline) else names[item.key]: page_name(index)
        for index, items in enumerate(pages)
        for item in items
        if isinstance(item, Headline | Table | Figure)
    }
    files = {}
    for index, items in enumerate(pages):
        listed = items if index else [*page for page in pages]
        contents = [
            replace(item, text=tuple(replace(run, target=None, url=None) for run in item.text))
            for item in listed
            if isinstance(item, Headline) and item.level <= 2
        ]
        writer = HtmlWriter(names, None, {anchor: home for anchor, home in homes.items() if home != page_name(index)})
        shown = replace(document, front=None, subtitle="", authors=(), dateline="") if index else document
        around = {
            "index": page_name(0) if index else "",
            "next_page": page_name(index + 1) if pages[index + 1 :] else "",
        }
        files[page_name(index)] = _page(shown, [Section(False, items)], contents, writer, overrides, **around)
    return files


def _with_footnotes(items: list[Item], page: int) -> list[Item]:
    """A screen has no foot, so they follow the page's text. Each starts with a mark that has no note."""
    notes = [
        Paragraph((replace(run, note=()), Run(" "), *run.note), "footnote")
        for item in items
        for text in _running_text(item)
        for run in text
        if isinstance(run, Footnote)
    ]
    return [*items, Headline((Run("Footnotes"),), 1, False, f"footnotes.{page}", 1), *notes] if notes else items


def _running_text(item: Item) -> tuple[Text, ...]:
    match item:
        case Headline():
            return (item.run_in,)
        case Paragraph():
            return (item.text,)
    return item.items if isinstance(item, Listing) else ()


def _page(
    document: Document,
    parts: list[Section],
    contents: list[Headline],
    writer: HtmlWriter,
    overrides: Path | None,
    index: str = "",
    next_page: str = "",
) -> str:
    area = writer.area
    values = {
        "document": document,
        "paged": area is not None,
        "sections": parts,
        "contents": contents,
        "index": index,
        "next_page": next_page,
        "address": writer.address,
        "names": writer.names,
        "text": writer.text,
        "rows": writer.rows,
        "image": writer.image,
        "fits_a_page": lambda figure: area is not None and fits_a_page(figure, area),
    }
    return fill("pages/report.html.j2", overrides, values, finalize=_tidy)


def _tidy(value: object) -> object:
    """Titles and names reach the template as plain strings."""
    return printable(value) if type(value) is str else value


def _for_paper(word: str) -> str:
    """A long word may break anywhere. Pango would break ".05" after its point and "N/R40" after its slash."""
    markup = BARE_POINT.sub(f".{JOINER}", escape(word, quote=False))
    if string_width(word) > NARROWEST_PROSE:
        return f'<span class="long">{markup}</span>'
    return markup.replace("/", f"/{JOINER}")


def _searchable(match: re.Match[str]) -> str:
    """Unbroken, but with plain spaces, which a search of the page finds and a copy keeps."""
    return match[0] if match[0][0] == "<" else f'<span class="number">{match[0].replace("\xa0", " ")}</span>'


def _shifted(shift: float) -> str:
    style = f' style="padding-{"left" if shift > 0 else "right"}:{PADDING + abs(shift):.2f}em"' if shift else ""
    return f' class="number"{style}'


@dataclass(frozen=True)
class HtmlWriter:
    names: dict[str, str]
    area: Area | None
    elsewhere: dict[str, str] = field(default_factory=dict)  # the page of each anchor that is on another

    def address(self, anchor: str) -> str:
        return f"{self.elsewhere.get(anchor, '')}#{anchor}"

    def text(self, text: Text) -> Markup:
        return Markup(self._runs(text) if self.area else TIED.sub(_searchable, self._runs(tied(text))))

    def rows(self, table: Table) -> Markup:
        """A table's head and bodies: each table spanner opens a body of its own."""
        count = len(table.columns)
        shifts = [numbers_in(table, column).shifts for column in range(count)]
        aligns = [' class="left"' if column.align == "left" else "" for column in table.columns]
        lines = [f"<thead>{self._head(table)}</thead><tbody>"]
        for index, row in enumerate(table.rows):
            if row.spanner:
                opening = "</tbody><tbody>" if index else ""
                cell = f'<th scope="rowgroup" colspan="{count}">{self._runs(row.cells[0])}</th>'
                lines.append(f'{opening}<tr class="spanner">{cell}</tr>')
                continue
            kind = ' class="indent"' if row.indent else ""
            stub = self._runs(row.cells[0])
            cells = [f'<th scope="row"{kind}>{stub}</th>' if stub.strip() else "<td></td>"]
            for column in range(1, count):
                attributes = _shifted(shifts[column][index]) if index in shifts[column] else aligns[column]
                cells.append(f"<td{attributes}>{self._runs(row.cells[column])}</td>")
            opening = '<tr class="heading">' if self.area and heads_rows(table, index) else "<tr>"
            lines.append(f"{opening}{''.join(cells)}</tr>")
        return Markup("\n".join([*lines, "</tbody>"]))

    def image(self, figure: Figure) -> Markup:
        return on_paper(figure, *figure_size(figure, self.area)) if self.area else on_screen(figure)

    def _head(self, table: Table) -> str:
        def head(column: int, span: str = "") -> str:
            text = self._runs(table.columns[column].head)
            kind = ' class="left"' if is_left(table, column) else ""
            if not self.area and kind and (widest := min(widest_cell(table, column), NARROWEST_PROSE)):
                kind += f' style="min-width:{widest + SLACK:.1f}em"'  # so that a phone scrolls, and wraps less
            return f'<th scope="col"{kind}{span}>{text}</th>' if text.strip() else f"<td{span}></td>"

        groups = spanners(table.columns)
        if not any(text for text, _ in groups):
            return f"<tr>{''.join(map(head, range(len(groups))))}</tr>"
        upper = "".join(
            f'<th scope="col" colspan="{len(places)}" class="spanner"><div>{self._runs(text)}</div></th>'
            if text
            else head(places[0], ' rowspan="2"')
            for text, places in groups
        )
        lower = "".join(head(place) for text, places in groups if text for place in places)
        return f"<tr>{upper}</tr><tr>{lower}</tr>"

    def _runs(self, text: Text) -> str:
        parts = list(map(self._run, text))
        for place in stacked(text):
            parts[place + 1] = parts[place + 1].replace("<sub>", '<sub class="under">')
        return "".join(parts)

    def _mark(self, mark: Footnote) -> str:
        if self.area:
            return f'<span class="footnote" style="float:footnote">{self._runs(mark.note)}</span>'
        call, note = f"call.{mark.text}", f"footnote.{mark.text}"
        here, there, role = (call, note, "noteref") if mark.note else (note, call, "backlink")
        return f'<sup><a id="{here}" href="#{there}" role="doc-{role}">{mark.text}</a></sup>'

    def _run(self, run: Run) -> str:
        if isinstance(run, Footnote):
            return self._mark(run)
        words = printable(run.text)
        markup = " ".join(map(_for_paper, words.split(" "))) if self.area else escape(words, quote=False)
        for style, tag in TAGS.items():
            if getattr(run, style):
                markup = f"<{tag}>{markup}</{tag}>"
        address = self.address(self.names[run.target]) if run.target in self.names else link_of(run)
        return f'<a href="{escape(address)}">{markup}</a>' if address else markup
