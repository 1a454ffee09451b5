"""A user's template can build on the one of ours that it replaces."""

import pytest
from render.documents import ordinary
from render.reading import HTML, PDF, pages_of, write

from catreport.document.blocks import Figure, Table
from catreport.errors import InputError
from catreport.publish.companion_pages import CompanionPages
from catreport.render.outputs import render
from catreport.wording.sentences import Wording
from catreport.wording.text import plain

PAGE, TEX = "pages/report.html.j2", "pages/report.tex.j2"
EXTENDS = '{% extends "report.html.j2" %}'


def made(folder, source, name=PAGE, format="html"):
    write({name: source.encode()}, folder)
    return render(ordinary(), format, folder)[f"report.{format}"]


def count(kind):
    return sum(isinstance(block, kind) for block in ordinary().blocks)


@pytest.mark.parametrize("name", ["report.html.j2", PAGE, f"built_in/{PAGE}"])
def test_extending_alone_gives_our_page(name, tmp_path):
    assert made(tmp_path, f'{{% extends "{name}" %}}') == render(ordinary(), "html", None)["report.html"]


@pytest.mark.parametrize(
    ("name", "format", "tags"),
    [(PAGE, "html", "{% %} {{ }}"), pytest.param(TEX, "tex", "((* *)) ((( )))", marks=pytest.mark.needs("pdf"))],
)
def test_every_block_of_the_manual_is_there_in_its_place(name, format, tags, tmp_path):
    start, end, show, shown = tags.split()
    blocks = {"head": "''", "header": "''", "main": "''", "table": "table.key", "figure": "figure.key", "footer": "''"}
    blocks |= {"contents": "''"} if format == "html" else {}
    source = f'{start} extends "{name}" {end}' + "".join(
        f"{start} block {block} {end}@{block}:{show} {key} {shown}@{show} super() {shown}{start} endblock {end}"
        for block, key in blocks.items()
    )
    page = made(tmp_path, source, name, format).decode()
    places = [page.index(f"@{block}:") for block in ("head", "header", "main", "table", "footer")]
    assert places == sorted(places) and places[0] < page.index("<body>" if format == "html" else r"\begin{document}")
    marks = [f"@{block}:@" for block, key in blocks.items() if key == "''"]
    floats = [block for block in ordinary().blocks if isinstance(block, Table | Figure)]
    for mark in [*marks, *(f"@{type(block).__name__.lower()}:{block.key}@" for block in floats)]:
        assert page.count(mark) == 1
        page = page.replace(mark, "")
    assert page == render(ordinary(), format, None)[f"report.{format}"].decode()


@pytest.mark.needs("pdf")
def test_blocks_reach_the_pdf(tmp_path):
    source = EXTENDS + "{% block table %}{{ super() }}<p>Source: our lab</p>{% endblock %}"
    text = " ".join(page.text for page in pages_of(made(tmp_path, source, format="pdf")))
    assert text.count("Source: our lab") == count(Table) > 0


def test_our_page_still_takes_the_users_styles_and_a_sheet_can_include_ours(tmp_path):
    write({"styles/screen.css": b'{% include "screen.css" %}\nh1 { color: teal }'}, tmp_path)
    page = made(tmp_path, EXTENDS).decode()
    assert page.index("--accent: #0b5394") < page.index("color: teal")


def test_a_page_about_a_build_extends_ours_too(tmp_path):
    source = b'{% extends "page.html.j2" %}{% block title %}Internal{% endblock %}'
    write({"builds/page.html.j2": source}, tmp_path)
    assert "<h1>Internal</h1>" in CompanionPages(tmp_path).fill("page.html")


def test_a_file_that_lacks_a_macro_of_ours_is_named(tmp_path):
    write({"builds/parts.html.j2": b"{% macro older() %}{% endmacro %}"}, tmp_path)
    index = {"title": None, "for_each": "site", "groups": [], "provenance": {"data_sha256": {}}}
    with pytest.raises(InputError, match=r"parts\.html\.j2: this template has no macro .* `catreport templates"):
        CompanionPages(tmp_path).fill("index.html", index=index)


@pytest.mark.parametrize("format", [HTML, PDF])
@pytest.mark.parametrize(
    "fault",
    ["{{ self._TemplateReference__context }}", "{{ super.__init__ }}", "{% include 'built_in/../pyproject.toml' %}"],
)
def test_the_sandbox_holds_within_a_block(format, fault, tmp_path):
    with pytest.raises(InputError, match=r"report\.html\.j2, line 2"):
        made(tmp_path, f"{EXTENDS}\n{{% block header %}}{fault}{{% endblock %}}", format=format)


def test_a_sentence_can_call_the_one_that_it_replaces(tmp_path):
    source = b"{% macro p(value, alpha) %}{{ built_in.p(value, alpha) }}, two-sided{% endmacro %}"
    write({"sentences/apa.j2": source}, tmp_path)
    assert plain(Wording(tmp_path).say("apa.p", value=0.021, alpha=0.05)) == "p = .021, two-sided"
    write({"sentences/apa.j2": b"{% macro p(value, alpha) %}{{ built_in._environment }}{% endmacro %}"}, tmp_path)
    with pytest.raises(InputError, match="sandbox"):
        Wording(tmp_path).say("apa.p", value=0.021, alpha=0.05)
