"""A figure that does not fit lets what follows fill the page."""

from dataclasses import replace

import pytest
from render.documents import figure, table, text
from render.reading import PDF, WORD_PAGES, printed

from catreport.document.blocks import Document, Heading, Paragraph, Table
from catreport.render.page_plan import floated, flow, text_area
from catreport.render.table_sizing import fit

PROSE = Paragraph(text("Some words that fill a line. " * 45))  # about a third of a page
TALL, LOW = figure("tall", height=450), figure("low", height=90)
SMALL, HEADING = table("small", ["a", "b"], ["M"]), Heading(text("Checks"), 1)


def order(*blocks):
    """The blocks' places, as they are set."""
    area = text_area(Document("Title", blocks))
    items = [fit(item, area) if isinstance(item, Table) else item for item in flow(blocks)]
    return [items.index(item) for item in floated(items, area)]


@pytest.mark.parametrize(
    ("blocks", "expected"),
    [
        pytest.param((PROSE, TALL, SMALL), [0, 2, 1], id="a table goes first"),
        pytest.param((PROSE, TALL, Paragraph(text("More.")), SMALL), [0, 2, 3, 1], id="and so does text"),
        pytest.param((PROSE, LOW, SMALL), [0, 1, 2], id="a figure that fits stays"),
        pytest.param((PROSE, TALL, LOW), [0, 1, 2], id="figures keep their order"),
        pytest.param((PROSE, TALL, HEADING, SMALL), [0, 1, 2, 3], id="it stays in its section"),
        pytest.param((PROSE, HEADING, TALL, SMALL), [0, 1, 2, 3], id="it stays under its heading"),
        pytest.param((PROSE, TALL, replace(SMALL, new_page=True)), [0, 1, 2], id="a new page fills no gap"),
        pytest.param((PROSE, TALL), [0, 1], id="nothing follows"),
    ],
)
def test_what_goes_before_a_figure(blocks, expected):
    assert order(*blocks) == expected


@pytest.mark.parametrize("format", [PDF, WORD_PAGES])
def test_the_table_fills_the_page_that_the_figure_would_leave_empty(format):
    pages = printed(Document("Title", (PROSE, TALL, SMALL)), format)
    assert [("Table 1" in page.text, "Figure 1" in page.text) for page in pages] == [(True, False), (False, True)]
