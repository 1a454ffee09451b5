"""The layout of the three formats that have pages, measured on those pages."""

import re
from dataclasses import replace
from itertools import combinations

import pytest
from render.documents import as_manuscript, figure, hard, ordinary, table, text
from render.reading import PDF, TEX, WORD_PAGES, decimals, printed, squeezed

from catreport.document.blocks import Document, Heading, Paragraph
from catreport.wording.sentences import styled

pytestmark = pytest.mark.parametrize("format", [PDF, WORD_PAGES, TEX])

HARD = [hard(), as_manuscript(hard(), "a4")]
PAPER = as_manuscript(ordinary())


def inked(page):
    """The boxes of all that is printed below the page's head."""
    boxes = (box for character, box in zip(page.text, page.boxes, strict=True) if character.strip())
    return [box for box in boxes if box[1] < page.height - 66]


def box_of(page, words, offset=0):
    return page.boxes[page.text.index(words) + offset]


@pytest.mark.parametrize("document", HARD, ids=["report", "paper"])
def test_nothing_passes_the_margins(document, format):
    for page in printed(document, format):
        assert inked(page), "an empty page"
        for left, bottom, right, _ in inked(page):
            assert left > 70 and right < page.width - 70 and bottom > 64


@pytest.mark.parametrize("document", HARD, ids=["report", "paper"])
def test_no_two_digits_overlap(document, format):
    for page in printed(document, format):
        digits = [box for character, box in zip(page.text, page.boxes, strict=True) if character.isdigit()]
        for one, other in combinations(digits, 2):
            assert min(one[2], other[2]) - max(one[0], other[0]) < 0.5 or min(one[3], other[3]) <= max(one[1], other[1])


@pytest.mark.parametrize("document", HARD, ids=["report", "paper"])
def test_a_long_table_repeats_its_heads_and_prints_its_note_once(document, format):
    pages = [page for page in printed(document, format) if re.search("Row [a-k]{2}", page.text)]
    assert len(pages) >= 3
    assert all("LevelM95%CI" in squeezed(page.text) for page in pages)
    assert ["Note." in page.text.partition("Row ")[2] for page in pages] == [False] * (len(pages) - 1) + [True]


@pytest.mark.parametrize("document", HARD, ids=["report", "paper"])
@pytest.mark.needs("times")
def test_five_models_stand_side_by_side_on_a_turned_page_with_their_heading(document, format):
    turned = [squeezed(page.text) for page in printed(document, format) if page.turned]
    assert "FiveModels" in turned[0]
    assert all("ModelAModelBModelCModelDModelE" in words and "Table3" not in words for words in turned)


@pytest.mark.needs("times")
def test_numbers_line_up_on_the_point_and_intervals_on_the_comma(format):
    page = printed(ordinary(), format)[0]
    for marks in (
        [("1,032.69", 5), ("5.29*", 1), ("12.43***", 2)],
        [("930.95,", 6), ("7.75,", 4), ("10.00,", 5)],
        [("< .001", 2), ("> .999", 2)],
    ):
        lefts = [box_of(page, *mark)[0] for mark in marks]
        assert max(lefts) - min(lefts) < 0.5


def test_no_heading_or_title_is_left_at_the_foot_of_a_page(format):
    blocks, starts = [], {}
    for count in range(24, 34):
        stubs = [f"Start{count}x", *["Next"] * 39]
        for kind, block in {
            "long": table("long", stubs, ["M"]),
            "short": table("short", stubs[:3], ["M"]),
            "figure": figure("figure", height=60),
            "text": Paragraph(text(stubs[0])),
        }.items():
            heading = f"Above{kind}{count}"
            starts[heading] = "Note." if kind == "figure" else stubs[0]
            blocks += [Heading(text("Filler"), 1, new_page=True), *[Paragraph(text("Line"))] * (count - 2)]
            blocks += [Heading(text(heading), 2), block]
    pages = printed(Document("Breaks", tuple(blocks)), format)
    moved = 0
    for heading, start in starts.items():
        (page,) = (page for page in pages if heading in page.text)
        assert start in page.text, heading
        moved += "Filler" not in page.text
    assert 0 < moved < len(starts), "the filler should bring some headings to the foot of a page"


def test_a_paper_has_a_title_page_an_abstract_page_and_a_running_head(format):
    pages = printed(PAPER, format)
    title, abstract, first = pages[:3]
    assert "FirstAuthor1,SecondAuthor1,2,andThirdAuthor2" in squeezed(title.text)
    assert "1DepartmentofPsychology,FirstUniversity2SecondInstitute" in squeezed(title.text)
    assert box_of(title, "Author Note")[3] < title.height / 2
    assert "Abstract" in abstract.text and "Keywords:diet,lifetime" in squeezed(abstract.text)
    assert [page.text.count("Diet and Lifetime") for page in (title, abstract, first)] == [1, 0, 1]
    for number, page in enumerate(pages, 1):
        head = "".join(c for c, box in zip(page.text, page.boxes, strict=True) if box[1] > page.height - 66)
        assert squeezed(head) == f"DIET&LIFETIME{number}"
    assert "References" in pages[-1].text and "quotation" not in pages[-1].text


def test_a_paper_is_double_spaced_and_indented(format):
    title = printed(PAPER, format)[0]
    one, two = box_of(title, "We have"), box_of(title, "Write to")
    assert 23.5 < one[1] - two[1] < 28  # twice 12 points, or twice the font's own line
    assert one[0] == pytest.approx(108, abs=1)


def test_paper_sizes(format):
    for document, size in zip(HARD, [(612, 792), (595.3, 841.9)], strict=True):
        page = printed(document, format)[0]
        assert (page.width, page.height) == pytest.approx(size, abs=0.5)


def test_no_number_is_broken_at_the_end_of_a_line(format):
    statistics = styled("<i>p</i> &lt; .001, <i>R</i><sup>2</sup> = .75, <i>b</i> = −1,234.56, " * 3)
    paragraphs = tuple(Paragraph(text("i " * count) + statistics) for count in range(40))
    found = decimals("\n".join(page.text for page in printed(Document("Lines", paragraphs), format)))
    assert found == {".001": 120, ".75": 120, "−1,234.56": 120}


def test_a_tall_figure_stays_with_its_heading_while_its_long_note_runs_on(format):
    tall = replace(figure("tall", height=490), notes=(text("A long note. " * 120 + "The end."),))
    pages = printed(as_manuscript(Document("Tall", (Heading(text("Above"), 2), tall))), format)[2:]
    assert "Above" in pages[0].text and "Mean Lifetime" in pages[0].text
    assert "The end." in pages[-1].text and all(box[1] > 64 for page in pages for box in inked(page))


def test_a_note_longer_than_a_page_is_printed_whole(format):
    noted = replace(table("t", ["Level"] * 30, ["M"]), notes=(text("A long note. " * 300),))
    pages = printed(as_manuscript(Document("Notes", (noted,))), format)
    assert sum(page.text.count("long") for page in pages) == 300
    assert all(box[1] > 64 for page in pages for box in inked(page))


def test_a_long_tables_last_page_has_a_row_and_the_start_of_its_note(format):
    blocks = []
    for count in range(30, 40):
        noted = replace(
            table(f"t{count}", [*["Level"] * count, f"Last{count}x"], ["M"]), notes=(text(f"Note{count}x"),)
        )
        blocks += [Heading(text("Filler"), 1, new_page=True), noted]
    pages = printed(Document("Ends", tuple(blocks)), format)
    assert 10 < len(pages) < 20, "some of the tables should just fill their page"
    for count in range(30, 40):
        (page,) = (page for page in pages if f"Last{count}x" in page.text)
        assert f"Note{count}x" in page.text


def test_a_level_is_not_broken_at_its_slash(format):
    paragraphs = tuple(Paragraph(text("i " * count + "diet N/R40 " * 12)) for count in range(8))
    assert not any(re.search(r"/\W*\n", page.text) for page in printed(Document("Lines", paragraphs), format))
