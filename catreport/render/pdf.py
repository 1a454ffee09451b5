"""The report and its figures as PDF."""

from collections.abc import Iterable
from dataclasses import replace
from html import escape
from pathlib import Path

from catreport.document.blocks import Column, Document, Figure, FrontMatter, Row, Table
from catreport.render.characters import string_width
from catreport.render.html import render_html
from catreport.render.page_plan import text_area
from catreport.render.pictures import on_paper
from catreport.render.printer import Printer, printing
from catreport.render.table_sizing import Area
from catreport.wording.text import Run

SERIF = "Times New Roman, Liberation Serif, serif"
SAMPLE = "Estimate [−10.25, 3.79]"
POINTS_PER_PIXEL = 0.75


def render_pdf(document: Document, overrides: Path | None) -> bytes:
    with printing() as printer:
        area = _measured_area(printer, document, overrides)
        return bytes(printer.lay_out(render_html(document, overrides, area)).write_pdf())


def figure_pdfs(figures: Iterable[Figure]) -> list[bytes]:
    files = []
    with printing() as printer:
        for figure in figures:
            width, height = figure.drawing.width, figure.drawing.height
            style = f"@page {{ size: {width}pt {height}pt; margin: 0 }} body {{ margin: 0 }} img {{ display: block }}"
            files.append(printer.lay_out(f"<style>{style}</style>{on_paper(figure, width, height)}").write_pdf())
    return files


def lettering_pdf(words: Iterable[str]) -> bytes:
    """Four pages for each word (plain, bold, italic, both), each two ems high and just as wide as the word."""
    lines = [
        f'<p style="font:{style} 10pt/0 {SERIF}"><a href="https://word">{escape(word)}</a><i></i></p>'
        for word in words
        for style in ("", "bold", "italic", "bold italic")
    ]
    # The empty box puts the baseline half an em above the page's foot, whichever font draws the word.
    style = """@page { size: 2000pt 20pt; margin: 0 } body, p { margin: 0 } p { break-after: page; height: 15pt }
        i { display: inline-block; height: 15pt } a { color: inherit; text-decoration: none }"""
    with printing() as printer:
        pages = printer.lay_out(f"<style>{style}</style>{''.join(lines)}")
        for page in pages.pages:
            page.width = max([1, *(right for _, _, boxes, _ in page.links for _, _, right, _ in boxes.values())])
            page.links = []
        return bytes(pages.write_pdf())


def _measured_area(printer: Printer, document: Document, overrides: Path | None) -> Area:
    """Draws a one-cell table, to learn what this computer's fonts and the user's margins leave of the page."""
    area = text_area(document)
    sample = Table("sample", (), (Column((), "left"),), (Row(((Run(SAMPLE, url="https://sample"),),)),))
    trial = replace(document, blocks=(sample,), front=document.front and FrontMatter(""))
    page = printer.lay_out(render_html(trial, overrides, area)).pages[-1]
    if "sample" in page.anchors:
        left, _, right, _ = page.anchors["sample"]
        lost = area.width - (right - left) * POINTS_PER_PIXEL
        area = replace(area, width=area.width - lost, height=area.height - lost)
    for _, target, boxes, _ in page.links:
        if target == "https://sample":
            left, _, right, _ = next(iter(boxes.values()))
            area = replace(area, stretch=(right - left) * POINTS_PER_PIXEL / (string_width(SAMPLE) * area.sizes[0]))
    return area
