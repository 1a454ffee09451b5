"""What the rest of catreport asks of the renderers. Each is imported only when its format is wanted."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from catreport.document.blocks import Document, Figure, Table
from catreport.document.manuscript.traversal import rewritten
from catreport.errors import InputError
from catreport.render.characters import tied
from catreport.render.safe_names import safe_names
lazy from catreport.render.html import render_web_pages
lazy from catreport.render.latex import render_latex
lazy from catreport.render.pdf import figure_pdfs, render_pdf
lazy from catreport.render.png import Mapper, figure_pngs
lazy from catreport.render.printer import load_weasyprint
lazy from catreport.render.spreadsheet import to_csv
lazy from catreport.render.svg import to_svg
lazy from catreport.render.word import render_word


def needs_pango(formats: Iterable[str], figure_formats: Iterable[str]) -> bool:
    return not {"pdf", "tex"}.isdisjoint([*formats, *figure_formats])


def require(formats: Iterable[str], figure_formats: Iterable[str]) -> None:
    """Raises InputError if this computer cannot write one of these."""
    if needs_pango(formats, figure_formats):
        load_weasyprint()


def has_pango() -> bool:
    try:
        load_weasyprint()
    except InputError:
        return False
    return True


def render(document: Document, format: str, overrides: Path | None, each: Mapper = map) -> dict[str, bytes]:
    """`report.<format>` and whatever it needs beside it, by relative path."""
    if format != "html":
        front = document.front and replace(document.front, abstract=tuple(map(tied, document.front.abstract)))
        document = replace(document, front=front, blocks=tuple(rewritten(block, tied) for block in document.blocks))
    match format:
        case "html":
            return {name: page.encode() for name, page in render_web_pages(document, overrides).items()}
        case "pdf":
            return {"report.pdf": render_pdf(document, overrides)}
        case "docx":
            return {"report.docx": render_word(document, overrides, each)}
        case "tex":
            return render_latex(document, overrides) | _figure_files(document, "pdf")
    raise ValueError(f"No such format: {format}")


def side_files(document: Document, figure_formats: Iterable[str], tables: bool, each: Mapper = map) -> dict[str, bytes]:
    """Each figure in `figures/` and each table in `tables/`, by relative path."""
    files: dict[str, bytes] = {}
    for format in figure_formats:
        files |= _figure_files(document, format, each)
    if tables:
        names = safe_names(document)
        files |= {f"tables/{names[b.key]}.csv": to_csv(b) for b in document.blocks if isinstance(b, Table)}
    return files


def _figure_files(document: Document, format: str, each: Mapper = map) -> dict[str, bytes]:
    figures = [block for block in document.blocks if isinstance(block, Figure)]
    match format:
        case "svg":
            contents = [to_svg(figure.drawing).encode() for figure in figures]
        case "pdf":
            contents = figure_pdfs(figures)
        case "png":
            contents = figure_pngs(figures, each=each)
        case _:
            raise ValueError(f"No such format of figure: {format}")
    names = safe_names(document)
    return {f"figures/{names[f.key]}.{format}": content for f, content in zip(figures, contents, strict=True)}
