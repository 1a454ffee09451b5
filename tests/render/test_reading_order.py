"""What must stay together on a line, and what must keep its side."""

import io
import re
import shutil
from dataclasses import replace

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import sync_playwright
from render.documents import FRONT, figure, table, text
from render.reading import PDF, QUIET, TEX, WORD_PAGES, html_text, printed, word_text

from catreport.document.blocks import Document, Figure, Paragraph
from catreport.document.drawing import Drawing, Label
from catreport.render.characters import tied
from catreport.render.outputs import render
from catreport.render.png import figure_pngs
from catreport.render.spreadsheet import to_csv
from catreport.render.svg import to_svg
from catreport.wording.sentences import styled
from catreport.wording.text import plain

# Words of every length push the statistic across each line's end in turn.
TESTS = styled(
    " ".join(f"{'i' * (n % 11 + 1)} <i>p</i> = .021, <i>p</i> &lt; .001, <i>b</i> = −1.5" for n in range(40))
)
B, A, MARK = "בב", "אא", "\u200e"
PAIR = f"{B} − {A}, 7"
PLACES = {
    "text": Paragraph(text(PAIR)),
    "table": table("pairs", [PAIR], ["M"]),
    "figure": replace(figure("pairs", words=PAIR), alt="Pairs"),
}


def test_only_a_relation_to_a_number_is_tied():
    said = plain(tied(styled("<i>p</i> = .021, <i>p</i> &gt; .999, <i>t</i> = −3 for wool = A")))
    assert said.replace("\xa0", "~") == "p~=~.021, p~>~.999, t~=~−3 for wool = A"


@pytest.mark.parametrize("format", [PDF, WORD_PAGES, TEX])
def test_no_line_breaks_inside_a_statistic(format):
    pages = printed(Document("Title", (Paragraph(TESTS),), replace(FRONT, abstract=(TESTS,))), format)
    lines = [line.strip() for page in pages for line in page.text.splitlines()]
    assert sum(line.count("=") for line in lines) == 160
    assert [line for line in lines if re.search("^[=<]|[=<]$", line)] == []


@pytest.mark.needs("pdf")
def test_latex_ties_the_text_and_the_abstract():
    finding = styled("<i>p</i> = .021")
    source = render(Document("T", (Paragraph(finding),), replace(FRONT, abstract=(finding,))), "tex", None)
    assert source["report.tex"].decode().count(r"\textit{p}~=~.021") == 2


def test_a_mark_closes_each_hebrew_level_but_not_in_data():
    marked = f"{B}{MARK} − {A}{MARK}, 7"
    page = render(Document("T", (PLACES["text"], PLACES["table"])), "html", None)["report.html"]
    assert html_text(page).count(marked) == 2
    assert marked in to_svg(PLACES["figure"].drawing)
    assert PAIR in to_csv(PLACES["table"]).decode()


@pytest.mark.needs("font")
def test_word_has_the_same_marks():
    file = render(Document("T", (PLACES["text"], PLACES["table"])), "docx", None)["report.docx"]
    assert word_text(file).count(f"{B}{MARK} − {A}{MARK}, 7") == 2


@pytest.mark.parametrize(
    ("place", "format"),
    [
        *(pytest.param(place, "pdf", marks=pytest.mark.needs("pdf")) for place in PLACES),
        *(pytest.param(place, "docx", marks=pytest.mark.needs("libreoffice")) for place in ("text", "table")),
    ],
)
@pytest.mark.needs("hebrew")
def test_hebrew_levels_keep_their_sides_on_paper(place, format):
    [page] = printed(Document("T", (PLACES[place],)), format)
    _, low, _, high = page.boxes[page.text.index(B[0])]
    line = [(box[0], c) for c, box in zip(page.text, page.boxes, strict=True) if low <= (box[1] + box[3]) / 2 <= high]
    assert "".join(c for _, c in sorted(line) if c in f"{B}−{A}7").startswith(f"{B}−{A}7")


@pytest.mark.needs("chromium", "hebrew")
def test_hebrew_levels_keep_their_sides_in_a_browser():
    lefts = """(node, letters) => [...letters].map(letter => {
        const range = new Range(), at = node.firstChild.data.indexOf(letter);
        range.setStart(node.firstChild, at);
        range.setEnd(node.firstChild, at + 1);
        return range.getBoundingClientRect().left;
    })"""
    page = render(Document("T", (PLACES["text"], PLACES["table"])), "html", None)["report.html"].decode()
    with sync_playwright() as driver:
        tab = driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET).new_page()
        found = []
        for content in (page, to_svg(PLACES["figure"].drawing)):
            tab.set_content(content)
            found += [each.evaluate(lefts, f"{B[0]}−{A[0]}7") for each in tab.get_by_text(B).all()]
    assert len(found) == 3 and found == [sorted(each) for each in found]


@pytest.mark.needs("hebrew")
def test_hebrew_levels_keep_their_sides_in_a_png():
    """The long level has more ink, and the spaces around the minus are the widest gaps."""
    label = Label(text(f"{'ם' * 8} − ם"), 5, 20, 14)
    [png] = figure_pngs([Figure("pair", (), Drawing(160, 30, (label,)), "")])
    inked = np.flatnonzero((np.array(Image.open(io.BytesIO(png)).convert("L")) < 128).any(axis=0))
    first, second = sorted(np.argsort(np.diff(inked))[-2:])
    assert inked[first] - inked[0] > 4 * (inked[-1] - inked[second + 1])
