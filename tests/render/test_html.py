import re
import shutil

import pytest
from needs import axe_script
from playwright.sync_api import sync_playwright
from render.documents import as_manuscript, hard, ordinary, text
from render.reading import QUIET

from catreport.document.blocks import Document, Heading, Paragraph
from catreport.render.outputs import render
from catreport.wording.text import Run

DOCUMENTS = {"report": ordinary(), "paper": as_manuscript(ordinary()), "hard": hard()}


def html(*blocks):
    return render(Document("Title", blocks), "html", None)["report.html"].decode()


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=shutil.which("chromium"), args=QUIET)


@pytest.fixture(scope="module")
def axe():
    return axe_script().read_text()


@pytest.fixture
def show(browser, tmp_path):
    """Opens a document, and afterwards checks that it asked for nothing and that the browser had no complaint."""
    page, heard = browser.new_page(), []
    page.on("request", lambda request: heard.append(request.url))
    page.on("console", lambda message: heard.append(message.text))
    file = tmp_path / "report.html"

    def show(document, width):
        file.write_bytes(render(document, "html", None)["report.html"])
        page.set_viewport_size({"width": width, "height": 800})
        page.goto(file.as_uri())
        return page

    yield show
    page.close()
    assert heard == [file.as_uri()]


@pytest.mark.parametrize("width", [360, 1400])
@pytest.mark.parametrize("name", DOCUMENTS)
@pytest.mark.needs("chromium", "axe")
def test_axe_finds_no_fault(show, axe, name, width):
    page = show(DOCUMENTS[name], width)
    page.evaluate(axe)
    found = page.evaluate("axe.run({preload: false})")
    assert len(found["passes"]) > 20
    assert [(fault["id"], fault["nodes"][0]["html"][:200]) for fault in found["violations"]] == []


@pytest.mark.parametrize("name", DOCUMENTS)
@pytest.mark.needs("chromium")
def test_only_tables_scroll_sideways_on_a_phone(show, name):
    page = show(DOCUMENTS[name], 320)
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.evaluate("document.scripts.length") == 0


@pytest.mark.needs("chromium", "times")
def test_numbers_line_up_on_the_point(show):
    lefts = show(ordinary(), 1400).evaluate("""[...document.querySelectorAll('td.number:nth-child(2)')].map(cell => {
        const range = document.createRange(), point = cell.textContent.indexOf('.');
        range.setStart(cell.firstChild, point);
        range.setEnd(cell.firstChild, point + 1);
        return range.getBoundingClientRect().left;
    })""")
    assert len(lefts) == 3 and max(lefts) - min(lefts) < 1


def test_the_contents_and_mentions_lead_to_their_places():
    again = Heading(text("Same"), 2)
    page = html(*ordinary().blocks, again, again)
    anchors = re.findall(r' id="([^"]*)"', page)
    links = re.findall(r'href="#([^"]*)">([^<]*)', page)
    assert [words for _, words in links] == ["Results", "Lifetime", "References", "Same", "Same", "Table 1", "Figure 1"]
    assert len(set(anchors)) == len(anchors) and {anchor for anchor, _ in links} <= set(anchors)


def test_heading_levels_skip_none():
    page = html(*(Heading(text("Words"), level) for level in (2, 1, 3, 5, 2)))
    assert re.findall(r"<h(\d)", page) == list("122343")


@pytest.mark.parametrize(
    ("address", "linked"),
    [
        ("https://example.org/a", True),
        ("mailto:someone@example.org", True),
        ("north/report.html", True),
        ("javascript:alert(1)", False),
        (" java\nscript:alert(1)", False),
        ("file:///notes.txt", False),
    ],
)
def test_only_harmless_addresses_become_links(address, linked):
    assert ("<a " in html(Paragraph((Run("here", url=address),)))) == linked
