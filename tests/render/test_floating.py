"""A float that does not fit lets the text after it fill the page."""

import re
from dataclasses import replace

import pytest
from render.documents import as_manuscript, figure, table, text
from render.reading import PDF, TEX, WORD_PAGES, printed

from catreport.document.blocks import Document, Heading, Paragraph, Row, Table
from catreport.render.page_plan import floated, flow, text_area
from catreport.render.table_sizing import fit

PROSE = Paragraph(text("Some words that fill a line. " * 45))  # about a third of a page
TALL, LOW = figure("tall", height=450), figure("low", height=90)
SMALL, HEADING = table("small", ["a", "b"], ["M"]), Heading(text("Checks"), 1)
LONG, WIDE = table("long", ["Level"] * 30, ["M"]), table("wide", ["Level"] * 10, ["b"] * 15)
MORE = Paragraph(text("More words that fill a line. " * 45))


def order(*blocks):
    """The blocks' places, as they are set."""
    area = text_area(Document("Title", blocks))
    items = [fit(item, area) if isinstance(item, Table) else item for item in flow(blocks)]
    return [items.index(item) for item in floated(items, area)]


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        pytest.param((PROSE, TALL, MORE), [0, 2, 1], id="text goes before a figure"),
        pytest.param((PROSE, LONG, MORE), [0, 2, 1], id="or a table that fits a page"),
        pytest.param((PROSE, WIDE, MORE), [0, 2, 1], id="or a turned one"),
        pytest.param((PROSE, TALL, HEADING, MORE), [0, 2, 3, 1], id="with its heading"),
        pytest.param((PROSE, TALL, SMALL, MORE), [0, 3, 1, 2], id="floats keep their order"),
        pytest.param((PROSE, LOW, MORE), [0, 1, 2], id="a figure that fits stays"),
        pytest.param((PROSE, HEADING, TALL, MORE), [0, 1, 2, 3], id="it stays under its heading"),
        pytest.param((PROSE, TALL, replace(HEADING, new_page=True), MORE), [0, 1, 2, 3], id="a new page fills no gap"),
        pytest.param((PROSE, TALL, HEADING, replace(MORE, style="reference")), [0, 1, 2, 3], id="nor do references"),
        pytest.param((PROSE, TALL), [0, 1], id="nothing follows"),
    ],
)
def test_what_goes_before_a_float(blocks, expected):
    assert order(*blocks) == expected


@pytest.mark.parametrize("format", [PDF, WORD_PAGES, TEX])
@pytest.mark.needs("times")
def test_pages_are_full_and_a_table_that_fits_one_is_whole(format):
    prose = [Paragraph(text("Some words that fill a line. " * count)) for count in (12, 20, 9, 15)]
    tall = table("whole", ["First", *["Level"] * 22, "Last"], ["M"])
    blocks = [
        Heading(text("Title"), 1),
        *prose[:2],
        tall,
        *prose * 2,
        WIDE,
        *prose * 2,
        TALL,
        *prose * 2,
    ]
    pages = printed(as_manuscript(Document("Title", tuple(blocks))), format)[2:]
    assert ["Last" in page.text for page in pages] == ["First" in page.text for page in pages]
    for page in pages[:-1]:
        lowest = min(box[1] for character, box in zip(page.text, page.boxes, strict=True) if character.strip())
        assert page.turned or "Figure" in page.text or lowest < 0.4 * page.height


@pytest.mark.parametrize("format", [PDF, WORD_PAGES, TEX])
def test_a_split_table_strands_no_heading_row(format):
    rows = [
        Row((text(f"{name}{n}x"), text("1")), indent=name == "Level") for n in range(40) for name in ("Head", "Level")
    ]
    split = replace(table("t", [], ["M"]), rows=tuple(rows))
    blocks = [
        *(Heading(text("Filler"), 1, new_page=True), *[Paragraph(text("Line"))] * count, split) for count in range(3)
    ]
    for page in printed(Document("Title", tuple(blocks)), format):
        assert re.findall(r"Head(\d+)x", page.text) == re.findall(r"Level(\d+)x", page.text)


@pytest.mark.parametrize("format", [PDF, WORD_PAGES, TEX])
def test_no_interval_is_broken(format):
    paragraphs = [Paragraph(text("i " * count + "CI [−28.3, −7.2], " * 8)) for count in range(12)]
    cells = (text("Level"), *[text("−117.8 [−128.3, −117.2]")] * 5)
    narrow = replace(table("t", [], ["M"] * 5), rows=(Row(cells),))
    words = "\n".join(page.text for page in printed(Document("Lines", (*paragraphs, narrow)), format))
    assert len(re.findall(r"\[−\d+\.3,[ \xa0]?−\d+\.2\]", words)) == 12 * 8 + 5
