"""A report that is too large for one page."""

import re

import pytest
from building import assert_tidy
from render.documents import FRONT, figure, table, text

from catreport.document.blocks import Document, Heading, Paragraph
from catreport.render import web_pages
from catreport.render.outputs import render
from catreport.wording.text import Run

pytestmark = pytest.mark.quick


def pages(models, front=None):
    """Each model has a table and a figure, and mentions the first model's and the last's."""
    far = Paragraph((Run("Table 1", target="t0"), Run("the last figure", target=f"f{models - 1}")))
    blocks = [far, Heading(text("Results"), 1)]
    for n in range(models):
        blocks += [Heading(text(f"Model {n}"), 2), far, table(f"t{n}", ["a"], ["M"]), figure(f"f{n}")]
    return {name: page.decode() for name, page in render(Document("T", tuple(blocks), front), "html", None).items()}


def assert_links_resolve(files):
    anchors = {name: set(re.findall(r' id="([^"]*)"', page)) for name, page in files.items()}
    for name, page in files.items():
        for file, anchor in re.findall(r'<a href="(?!http)([^"#]*)#?([^"]*)"', page):
            assert (file or name) in files and (not anchor or anchor in anchors[file or name]), (name, file, anchor)


def test_two_hundred_tables_and_figures_take_one_page():
    files = pages(100)
    assert list(files) == ["report.html"]
    assert "report.page" not in files["report.html"]


@pytest.mark.parametrize("front", [None, FRONT], ids=["report", "paper"])
def test_more_take_an_index_and_pages_whose_links_resolve(front):
    files = pages(101, front)
    assert list(files) == ["report.html", *(f"report.page-{n}.html" for n in (2, 3, 4))]
    assert [(page.count("<table"), page.count("<img")) for page in files.values()] == [(n, n) for n in (0, 40, 40, 21)]
    assert_links_resolve(files)
    assert re.findall(r'<a href="report\.page-\d\.html#[^"]*">Model (\d+)', files["report.html"]) == [
        str(n) for n in range(101)
    ]
    assert [re.findall(r'href="([^"]*)" rel="next"', page) for page in files.values()] == [
        *([name] for name in list(files)[1:]),
        [],
    ]
    assert ['href="report.html"' in page for page in files.values()] == [False, True, True, True]


@pytest.mark.parametrize("forgetful", [False, True], ids=["recorded", "record lost"])
def test_old_pages_go_when_the_report_shrinks(study, monkeypatch, forgetful):
    monkeypatch.setattr(web_pages, "MOST_ON_ONE_PAGE", 6)
    monkeypatch.setattr(web_pages, "ENOUGH_FOR_A_PAGE", 4)
    study.run()
    files = {name: page.decode() for name, page in study.files().items() if re.fullmatch(r"report.*\.html", name)}
    assert {"report.html", "report.page-2.html", "report.page-3.html"} <= files.keys()
    assert_links_resolve(files)
    if forgetful:
        (study.out / ".catreport" / "files.json").unlink()
    study.configure(models={"plain": {"formula": "score ~ arm"}})
    study.run()
    assert [path.name for path in study.out.glob("report*.html")] == ["report.html"]
    assert_tidy(study.out)
