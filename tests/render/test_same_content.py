import pytest
from render.documents import HOSTILE, LONG_WORD, SCRIPTS, as_manuscript, hard, ordinary
from render.reading import HTML, PDF, TEX, WORD, decimals, html_text, printed, squeezed, word_text

from catreport.document.blocks import Figure, Listing, Table
from catreport.render.outputs import render
from catreport.wording.text import plain

DOCUMENTS = {"report": ordinary(), "paper": as_manuscript(ordinary()), "hard": hard()}


def texts_of(document):
    if document.front:
        yield from (*document.front.author_note, *document.front.abstract)
    for block in document.blocks:
        if isinstance(block, Table | Figure):
            yield from (block.title, *block.notes)
        if isinstance(block, Table):
            yield from (text for column in block.columns for text in (column.head, column.spanner))
            yield from (cell for row in block.rows for cell in row.cells)
        elif not isinstance(block, Figure):
            yield from block.items if isinstance(block, Listing) else [block.text]


def shown(document, format):
    if format in ("pdf", "tex"):
        return "\n".join(page.text for page in printed(document, format))
    return (html_text if format == "html" else word_text)(render(document, format, None)[f"report.{format}"])


@pytest.mark.parametrize("format", [HTML, PDF, WORD, TEX])
@pytest.mark.parametrize("name", DOCUMENTS)
def test_every_number_is_there_as_often_as_in_the_document(name, format):
    expected = decimals("\n".join(map(plain, texts_of(DOCUMENTS[name]))))
    assert expected.total() > 15
    assert decimals(shown(DOCUMENTS[name], format)) == expected


@pytest.mark.parametrize("format", [HTML, PDF, WORD, TEX])
@pytest.mark.parametrize("name", ["report", "paper"])
@pytest.mark.quick
def test_every_word_is_there_in_order(name, format):
    """On paper, text may go ahead of a float. A float goes ahead of nothing."""
    whole, after_text, after_all = squeezed(shown(DOCUMENTS[name], format)), 0, 0
    for block in DOCUMENTS[name].blocks:
        if isinstance(block, Table | Figure):
            words = squeezed(block.label + plain(block.title))[:25]
            after_all = whole.index(words, after_all) + len(words)
        elif hasattr(block, "text"):
            words = squeezed(plain(block.text))[:25]
            after_text = whole.index(words, after_all if format == "html" else after_text) + len(words)
            after_all = max(after_all, after_text)


@pytest.mark.parametrize("format", [HTML, PDF, WORD, TEX])
def test_labels_stay_text(format):
    text = squeezed(shown(DOCUMENTS["hard"], format))
    for label in [*HOSTILE, *SCRIPTS]:
        assert text.count(squeezed(label)) >= 2, label  # a paragraph and a row
    assert LONG_WORD in text
