"""Reads each format back through other programs, as a reader would see it."""

import io
import re
import subprocess
import tempfile
import unicodedata
from collections import Counter
from dataclasses import dataclass
from functools import cache
from html import unescape
from pathlib import Path

import docx
import pypdfium2
from docx.oxml import parse_xml
from docx.oxml.ns import qn
from needs import needing

from catreport.render.outputs import render

# What it takes to write each format and to read it back.
HTML, PDF, WORD, TEX = "html", needing("pdf", "pdf"), needing("docx", "font"), needing("tex", "pdf", "pdflatex")
WORD_PAGES = needing("docx", "font", "libreoffice")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]


def write(files, folder):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def compile_tex(folder, engine="pdflatex"):
    for _ in range(2):
        command = [engine, "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "report.tex"]
        run = subprocess.run(command, cwd=folder, capture_output=True, text=True, errors="replace")
        assert run.returncode == 0, run.stdout[-2000:]
    assert not re.findall(r"Overfull .*|Missing character.*", (folder / "report.log").read_text(errors="replace"))
    return (folder / "report.pdf").read_bytes()


def convert_word(folder):
    profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", "pdf", "report.docx"]
    subprocess.run(command, cwd=folder, capture_output=True, check=True)
    return (folder / "report.pdf").read_bytes()


@dataclass
class Page:
    width: float
    height: float
    turned: bool
    text: str
    boxes: list  # left, bottom, right and top of each character of the text


def pages_of(pdf):
    pages = []
    for page in pypdfium2.PdfDocument(pdf):
        words = page.get_textpage()
        places = range(words.count_chars())
        text = "".join(chr(pypdfium2.raw.FPDFText_GetUnicode(words, place)) for place in places)
        _, _, width, height = page.get_mediabox()
        turned = page.get_width() > page.get_height()
        pages.append(Page(width, height, turned, text, [words.get_charbox(place) for place in places]))
    return pages


@cache
def printed(document, format):
    """The pages of the PDF, of the Word file through LibreOffice, or of the compiled LaTeX."""
    files = render(document, format, None)
    if format == "pdf":
        return pages_of(files["report.pdf"])
    with tempfile.TemporaryDirectory() as folder:
        write(files, Path(folder))
        return pages_of((compile_tex if format == "tex" else convert_word)(Path(folder)))


def squeezed(text):
    """Without the spaces, line breaks, hyphens and ligatures that depend on the layout."""
    return re.sub(r"[\s\x00-\x1f\ufffeˆ\u0300-\u036f-]", "", unicodedata.normalize("NFKD", text)).replace("’", "'")


def html_text(content):
    body = re.sub(r"<nav.*?</nav>", "", content.decode().partition("<body>")[2], flags=re.DOTALL)
    return unescape(re.sub(r"<[^>]*>", " ", re.sub(r"</?(i|b|a|code)\b[^>]*>", "", body)))


def word_text(content):
    file = docx.Document(io.BytesIO(content))
    footnotes = [each.target_part for each in file.part.rels.values() if each.reltype.endswith("/footnotes")]
    paragraphs = file.element.body.xpath(".//w:p") + [*parse_xml(part.blob).iter(qn("w:p")) for part in footnotes]
    return "\n".join("".join(paragraph.xpath(".//w:t/text()")) for paragraph in paragraphs)


def decimals(text):
    """How often each number with a decimal point occurs, sign and all."""
    return Counter(re.findall(r"−?(?<![\w./])[\d,]*\.\d+(?![\d.]*/)", text))
