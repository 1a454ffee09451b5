"""Tables, figures, paragraphs and quotations by key."""

import pickle
import re
import shutil
from html import unescape
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import pytest
from building import MODELS, ONE_MODEL, ROOT, simulate
from PIL import Image

import catreport
from catreport.render.pandoc import text_markdown
from catreport.wording.text import Run

CONFIG = {
    "models": MODELS,
    "comparisons": {"both": {"models": ["plain", "adjusted"]}},
    "descriptives": {"baseline": {"by": "arm", "variables": ["age", "site"]}},
    "correlations": {"links": {"variables": ["age", "score"]}},
}
FRAME = pd.DataFrame(simulate(sites=["north", "south"], each=6))
AWKWARD = ["*a* | $5 $6 <b>x</b>", "`b` @fig-x \\emph{y} [1](z)", "1. 対照 α_2^ &amp; --"]


@pytest.fixture(scope="module")
def report():
    return catreport.run(CONFIG, FRAME)


@pytest.fixture(scope="module")
def awkward():
    frame = pd.DataFrame(simulate(dict(zip(AWKWARD, [10, 12, 20], strict=True))))
    return catreport.run({"models": ONE_MODEL}, frame)


def words(html):
    return " ".join(unescape(re.sub(r"(?s)<style>.*?</style>|<[^>]*>", "", html)).split())


def test_a_quotation_is_plain_text_with_styles_for_display(report):
    quotations = report.quotations
    assert f"{quotations['plain.n']:>4}" == "  36" and str(quotations["baseline.n(arm = b)"]) == "12"
    assert str(quotations["plain.pair( arm:  b - d ).estimate"]) == "−10.00"
    assert str(quotations["plain.pair(arm: d - b).direction(rose, fell)"]) == "rose"
    term = quotations["plain.term(arm)"]
    assert str(term).startswith("F(2, 33) = ") and '<i>F</i><span class="number">(2, 33)' in term._repr_html_()
    assert term._repr_markdown_().startswith("*F*(2,\xa033)") and "\n" not in term._repr_html_()
    assert r"`\ensuremath{\eta}`{=latex}" in term._repr_markdown_()


@pytest.mark.parametrize("example", ["growth_curves", "paper"])
def test_every_key_that_is_listed_gives_a_piece(example, tmp_path):
    report = catreport.run(ROOT / "configs" / f"{example}.yaml", out=tmp_path, formats="html")
    for shelf in (report.tables, report.figures, report.paragraphs, report.quotations):
        assert len(shelf) > 5 and shelf._ipython_key_completions_() == list(shelf)
        assert all(piece.key == key and piece._repr_html_() for key, piece in shelf.items())
    if example == "paper":
        assert all(words(note) in words(report.html) for note in report.tables["table.by-dose"].notes[1:])
        assert f'<p class="label">{report.tables["table.by-dose"].label}</p>' in report.html


def test_what_the_short_report_leaves_out_is_as_a_manuscript_prints_it(report, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    tables = ["adjusted.table.coding.arm", "adjusted.table.pairs", "both.table.steps", "baseline.table", "links.table"]
    figure, pair = "plain.figure.counts", "adjusted.pair(arm: c - b)"
    (tmp_path / "text.md").write_text("\n\n".join(f"See {{{{ {key} }}}}." for key in [*tables, figure, pair]))
    paper = catreport.run(CONFIG | {"manuscript": {"sections": ["text.md"]}}, FRAME).html
    for key in tables:
        rows = re.search(r"(?s)<thead>.*</tbody>", report.tables[key]._repr_html_())[0]
        assert rows in paper and key in list(report.tables)
    assert report.tables[tables[0]].label == "" and report.tables[tables[0]].title not in report.html
    assert re.search(r'src="[^"]*"', report.figures[figure]._repr_html_())[0] in paper
    assert words(report.quotations[pair]._repr_html_()) in words(paper)


def test_paragraphs_and_labels_are_those_of_the_report(report):
    page = words(report.html)
    assert all(words(each._repr_html_()) in page for passage in report.paragraphs.values() for each in passage)
    assert len(report.paragraphs["data"]) > 1 and "\n\n" in str(report.paragraphs["data"])
    assert str(report.paragraphs["data"][1:2]) == str(report.paragraphs["data"]).split("\n\n")[1]
    assert "Seabold" in str(report.paragraphs["analysis"]) and "Seabold, S." in str(report.paragraphs["references"])
    assert str(report.paragraphs["plain.cautions"]) == "" and report.paragraphs["plain.cautions"]._repr_markdown_()
    table = report.tables["both.table.comparison"]
    assert table.label + table.title in page and str(report.quotations[table.key]) == table.label
    assert table.label not in table.without_caption()._repr_html_() + table.without_caption()._repr_markdown_()


def test_a_document_of_ones_own_has_its_own_numbers(report):
    own = report.numbered("plain.table.coding.arm", "plain.figure.counts", "both.table.comparison")
    assert own.tables["both.table.comparison"].label == "Table 2" and own.tables["baseline.table"].label == ""
    assert own.figures["plain.figure.counts"].label == "Figure 1" and "Table 2" in str(own.paragraphs["both.results"])
    with pytest.raises(KeyError, match=r"no number.*'baseline\.table', 'links\.table'"):
        own.paragraphs["data"]
    with pytest.raises(catreport.InputError, match=r"Did you mean 'plain\.table\.means'"):
        report.numbered("plain.table.meens")


@pytest.mark.parametrize(
    ("shelf", "key", "message"),
    [
        ("tables", "plain.table.meens", "Did you mean 'plain.table.means'"),
        ("tables", "plian.table.means", "Did you mean 'plain'"),
        ("tables", "plain.figure.counts", "no such table"),
        ("figures", "plain.figure.means", "'plain.figure.means.arm'"),
        ("paragraphs", "sumary", "Did you mean 'summary'"),
        ("quotations", "plain.term(armm)", "Did you mean 'arm'"),
        ("quotations", "plain.term(arm).ci.p", "Write plain.term"),
        ("quotations", "plain.table.coding.arm", "no number"),
        ("tables", 0, "A key is text"),
    ],
)
def test_a_wrong_key_names_the_near_ones(report, shelf, key, message):
    with pytest.raises(KeyError) as raised:
        getattr(report, shelf)[key]
    assert message in raised.value.args[0] and key not in getattr(report, shelf)


def test_a_covariates_results_are_there_once_they_are_mentioned():
    config, key = (
        {"models": {"m": {"formula": "score ~ arm + site", "focus": ["arm"]}}},
        "m.mean(site = north).estimate",
    )
    with pytest.raises(KeyError, match="mentions="):
        catreport.run(config, FRAME).quotations[key]
    report = catreport.run(config, FRAME, mentions=key)
    assert str(report.quotations[key]) == "14.00" and "m.figure.means.site" in report.figures


def test_cells_and_the_tables_of_the_data_are_dataframes(report):
    cells = report.tables["plain.table.means"].cells
    assert cells.iloc[:, 0].tolist() == ["b", "c", "d"] and "20.00" in cells.iloc[2].tolist()
    assert "20.00" in str(report.tables["plain.table.means"])
    ages = report.descriptives.query("variable == 'age'").fillna({"arm": "all"}).set_index("arm")
    wanted = FRAME.groupby("arm")["age"].mean().to_dict() | {"all": FRAME["age"].mean()}
    assert ages["mean"].to_dict() == pytest.approx(wanted) and set(ages["table"]) == {"baseline"}
    north = report.descriptives.query("level == 'north' and arm == 'b'")
    assert north[["count", "share", "n"]].values.tolist() == [[6, 0.5, 12]]
    assert report.correlations[["variable", "other", "n"]].values.tolist() == [["age", "score", 36]]
    assert report.correlations["r"][0] == pytest.approx(np.corrcoef(FRAME["age"], FRAME["score"])[0, 1])
    assert report.steps["p"][0] == pytest.approx(report["adjusted"].terms["p"][1])


def test_each_group_has_its_own_and_a_failed_model_says_so():
    frame = pd.DataFrame(simulate(sites=["north"]) + simulate({"b": 1, "c": 5}, ["south"])).assign(flat="x")
    config = CONFIG | {"for_each": "site", "models": MODELS | {"bad": {"formula": "score ~ flat"}}}
    with pytest.warns(catreport.BuildWarning):
        report = catreport.run(config | {"descriptives": {}}, frame, keep_going=True, jobs=2)
    assert [len(each.tables["plain.table.means"].cells) for each in report.groups.values()] == [3, 2]
    assert report.correlations["group"].tolist() == ["north", "south"] and report.descriptives.empty
    assert "not available" in str(report.groups["north"].quotations["bad.n"])
    with pytest.raises(KeyError, match="'bad' failed"):
        report.groups["north"].tables["bad.table.means"]
    with pytest.raises(AttributeError, match=r"groups\[NAME\]\.figures"):
        _ = report.figures


def test_pieces_need_no_fit_and_no_file_even_after_an_unchanged_build(study, tmp_path, monkeypatch):
    first = catreport.run(study.config).figures["plain.figure.diagnostics"]._repr_html_()
    monkeypatch.setattr("catreport.inference.analysis.analyse", None)
    report = catreport.run(study.config)
    shutil.rmtree(study.folder), shutil.rmtree(tmp_path / "cache")
    assert pickle.loads(pickle.dumps(report)).figures["plain.figure.diagnostics"]._repr_html_() == first


def test_users_text_stays_text(awkward):
    table, summary = awkward.tables["plain.table.means"], awkward.paragraphs["summary"]
    assert sorted(table.cells.iloc[:, 0]) == sorted(AWKWARD)
    for html in (table._repr_html_(), summary._repr_html_()):
        assert all(level in words(html) for level in AWKWARD) and "`" not in html and "mathjax_ignore" in html
    markdown = table._repr_markdown_()
    assert r"\*a\* \| \$5 \$6 \<b\>x\</b\>" in markdown and r"\`b\` \@fig-x \\emph\{y\} \[1\](z)" in markdown
    assert r"| 1\. &#23550;&#29031; " in markdown and r"\_2\^ \&amp; -\-" in markdown
    assert len({len(line) for line in markdown.splitlines() if line.startswith(("+", "|"))}) == 1


def test_html_has_no_id_and_no_rule_that_reaches_the_page(report):
    for piece in (report.tables["baseline.table"], report.figures["plain.figure.means.arm"]):
        html = piece._repr_html_()
        style = re.search(r"(?s)<style>(.*)</style>", html)[1]
        outermost = re.findall(r"([^{}]*)\{(?:[^{}]|\{[^{}]*\})*\}", style)
        assert " id=" not in html and "<svg" not in html
        assert outermost and all(selector.strip().startswith(".catreport") for selector in outermost)


@pytest.mark.needs("pdf")
def test_a_figure_is_saved_by_its_ending(report, tmp_path):
    figure = report.figures["plain.figure.means.arm"]
    assert ElementTree.parse(figure.save(tmp_path / "new" / "a.svg")).getroot().tag.endswith("svg")
    assert Image.open(figure.save(tmp_path / "a.PNG")).info["dpi"] == pytest.approx((300, 300), abs=0.1)
    assert figure.save(str(tmp_path / "a.pdf")).read_bytes().startswith(b"%PDF")
    assert "](data:image/png;base64," in figure._repr_markdown_()
    with pytest.raises(catreport.InputError, match=r"\.svg, \.png or \.pdf"):
        figure.save(tmp_path / "a.tiff")


def test_markdown_lowers_only_what_pandoc_will_not_read_as_markup():
    text = (Run("x"), Run("2", superscript=True), Run(" and D"), Run("$a$", subscript=True), Run("-"), Run("-"))
    assert text_markdown([text]) == r"x^2^ and D\$a\$\-\-"


def test_a_wide_table_is_split_for_paper_and_keeps_its_stub():
    report = catreport.run(CONFIG | {"models": MODELS | {"adjusted": {"formula": "score ~ arm * age"}}}, FRAME)
    table = report.tables["both.table.comparison"]
    assert table._repr_markdown_().count("| Intercept") == 2 and table._repr_html_().count("Intercept") == 1
    assert table.without_caption()._repr_markdown_().count("| Intercept") == 1
