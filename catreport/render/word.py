"""Word. python-docx keeps the package in order; the parts' XML comes from templates, as its cell API is too slow."""

import io
import time
from dataclasses import dataclass, replace
from datetime import datetime
from html import escape
from pathlib import Path
from typing import Any

import docx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import XmlPart
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from markupsafe import Markup

from catreport.document.blocks import Document, Figure, Footnote, Listing, Table
from catreport.document.manuscript.traversal import footnotes_in
from catreport.errors import InputError
from catreport.render.characters import link_of, printable
from catreport.render.dating import fixed_date
from catreport.render.page_plan import MARGIN, PAPER, figure_size, in_word, sections, text_area
from catreport.render.png import Mapper, figure_pngs
from catreport.render.table_cells import heads_rows, is_left, italic, numbers_in, spanners
from catreport.render.table_sizing import INDENT, Panel
from catreport.render.templating import fill
from catreport.wording.text import Run, Text

TWIPS = 20  # per point
RULE = '<w:bottom w:val="single" w:sz="4" w:space="1" w:color="auto"/>'
KEEP, LEFT, LOW = "<w:keepNext/>", '<w:jc w:val="left"/>', '<w:vAlign w:val="bottom"/>'
MARK = '<w:rStyle w:val="FootnoteReference"/><w:vertAlign w:val="superscript"/>'
LEFTOVERS = ("/thumbnail", "/stylesWithEffects", "/customXml", "/extended-properties")  # of python-docx's blank file


def render_word(document: Document, overrides: Path | None, each: Mapper = map) -> bytes:
    file = docx.Document()
    part, area = file.part, in_word(text_area(document))
    for relationships in (part.rels, part.package.rels):
        for key in [key for key, related in relationships.items() if related.reltype.endswith(LEFTOVERS)]:
            del relationships[key]

    figures = [block for block in document.blocks if isinstance(block, Figure)]
    pictures = [part.get_or_add_image(io.BytesIO(png))[0] for png in figure_pngs(figures, keep_jpeg=True, each=each)]
    keys = [block.key for block in document.blocks if isinstance(block, Table | Figure)]
    writer = WordWriter(part, {key: number for number, key in enumerate(keys, 1)})
    footnotes = [footnote for block in document.blocks for footnote in footnotes_in(block)]
    values = {
        "document": document,
        "namespaces": Markup(nsdecls("w", "r", "wp", "a", "pic")),
        "date": document.date and _in_utc(document.date),
        "paper": PAPER[document.paper],
        "margin": MARGIN,
        "area": area,
        "sections": sections(document, area),
        "list_count": sum(isinstance(block, Listing) for block in document.blocks),
        "pictures": {figure.key: picture for figure, picture in zip(figures, pictures, strict=True)},
        "bookmarks": writer.bookmarks,
        "figure_size": lambda figure: figure_size(figure, area),
        "footnotes": footnotes,
        "text": writer.text,
        "rows": writer.rows,
    }

    def refill(element: Any, name: str, **more: Any) -> None:
        template = f"word/{name}.xml.j2"
        try:
            element[:] = parse_xml(printable(fill(template, overrides, values | more)))
        except SyntaxError as error:
            raise InputError(f"{Path(overrides or '', template)}: what it writes is not valid XML: {error}") from error

    refill(file.element.body, "body")
    refill(file.styles.element, "styles")
    refill(file.settings.element, "settings")
    refill(part.numbering_part.element, "numbering")
    refill(part.package.part_related_by(RELATIONSHIP_TYPE.CORE_PROPERTIES).element, "properties")
    if footnotes:
        element = parse_xml(f"<w:footnotes {values['namespaces']}/>")
        notes = XmlPart(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, element, part.package)
        part.relate_to(notes, RELATIONSHIP_TYPE.FOOTNOTES)
        refill(element, "footnotes", text=replace(writer, part=notes).text)  # a link belongs to the part that holds it
    for section in file.sections:
        section.header.is_linked_to_previous = False
        refill(section.header.part.element, "header", width=(section.page_width or 0) / 12700 - 2 * MARGIN)

    saved = io.BytesIO()
    with fixed_date():
        file.save(saved)
    return saved.getvalue()


def _in_utc(date: str) -> str:
    return time.strftime("%Y-%m-%dT%H:%M:%SZ", datetime.fromisoformat(date).utctimetuple())


def _row(cells: list[str], repeated: bool) -> str:
    return f"<w:tr><w:trPr><w:cantSplit/>{'<w:tblHeader/>' * repeated}</w:trPr>{''.join(cells)}</w:tr>"


def _indent(points: float) -> str:
    return f'<w:ind w:{"left" if points > 0 else "right"}="{round(abs(points) * TWIPS)}"/>' if points else ""


@dataclass(frozen=True)
class WordWriter:
    part: XmlPart
    bookmarks: dict[str, int]

    def text(self, text: Text | str, style: str = "") -> Markup:
        """Runs, all in the character style if one is named."""
        return Markup("".join(self._run(run, style) for run in ((Run(text),) if isinstance(text, str) else text)))

    def rows(self, panel: Panel, size: float, whole: bool, noted: bool) -> Markup:
        """A `whole` table stays on one page, and a `noted` one with the paragraph after it."""
        table, count = panel.table, len(panel.widths)
        shifts = [numbers_in(table, column).shifts for column in range(count)]
        aligns = [LEFT * is_left(table, column) for column in range(count)]

        def cell(text: Text, first: int, paragraph: str, span: int = 1, frame: str = "") -> str:
            width = round(sum(panel.widths[first : first + span]) * TWIPS)
            frame = f'<w:gridSpan w:val="{span}"/>' * (span > 1) + frame
            return (
                f'<w:tc><w:tcPr><w:tcW w:w="{width}" w:type="dxa"/>{frame}</w:tcPr><w:p>'
                f'<w:pPr><w:pStyle w:val="TableText{size:g}"/>{paragraph}</w:pPr>{self.text(text)}</w:p></w:tc>'
            )

        heads, groups = [], spanners(table.columns)
        if any(text for text, _ in groups):
            # The paragraph's rule stops short of the cell's edge, which parts it from the next spanner's.
            ruled = f"<w:pBdr>{RULE}</w:pBdr>"
            heads.append([cell(text, at[0], KEEP + ruled * bool(text), len(at), LOW) for text, at in groups])
        frame = f"<w:tcBorders>{RULE}</w:tcBorders>{LOW}"
        heads.append([cell(column.head, i, KEEP + aligns[i], frame=frame) for i, column in enumerate(table.columns)])

        body = []
        for index, row in enumerate(table.rows):
            if row.spanner:
                body.append([cell(italic(row.cells[0]), 0, KEEP + LEFT, count)])
                continue
            last = len(table.rows) - 1
            keep = KEEP * (noted if index == last else whole or index in (0, last - 1) or heads_rows(table, index))
            moves = [INDENT * row.indent, *(shift.get(index, 0) for shift in shifts[1:])]
            body.append(
                [cell(text, i, keep + _indent(moves[i] * size) + aligns[i]) for i, text in enumerate(row.cells)]
            )
        return Markup("".join(_row(cells, True) for cells in heads) + "".join(_row(cells, False) for cells in body))

    def _run(self, run: Run, style: str) -> str:
        if isinstance(run, Footnote):
            return f'<w:r><w:rPr>{MARK}</w:rPr><w:footnoteReference w:id="{run.text}"/></w:r>'
        style = "Code" if run.code else style
        properties = f'<w:rStyle w:val="{style}"/>' if style else ""
        properties += "<w:b/>" * run.bold + "<w:i/>" * run.italic
        if run.subscript or run.superscript:
            properties += f'<w:vertAlign w:val="{"subscript" if run.subscript else "superscript"}"/>'
        properties = properties and f"<w:rPr>{properties}</w:rPr>"
        xml = f'<w:r>{properties}<w:t xml:space="preserve">{escape(printable(run.text), quote=False)}</w:t></w:r>'
        if run.target in self.bookmarks:
            return f'<w:hyperlink w:anchor="_Ref{self.bookmarks[run.target]}">{xml}</w:hyperlink>'
        if address := link_of(run):
            key = self.part.relate_to(address, RELATIONSHIP_TYPE.HYPERLINK, is_external=True)
            return f'<w:hyperlink r:id="{key}">{xml}</w:hyperlink>'
        return xml
