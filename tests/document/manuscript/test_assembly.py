import re

import pytest
from building import ROOT, command
from document.manuscript.papers import FULL, document, floats, headings, paragraphs, written

from catreport.config.load import load_config
from catreport.document.blocks import Author, Figure, Heading, Paragraph, Table
from catreport.document.manuscript.traversal import texts
from catreport.errors import InputError
from catreport.wording.text import plain

FILES = {
    "intro.md": "# Introduction\n\nSee {{ warp.figure.means.wool:tension }} and {{ warp.table.means }}.\n\nMore.",
    "design.md": "# Design\n\nLooms.\n\n## Wool\n\nTwo kinds.",
    "end.md": "# Discussion\n\nAgain {{ warp.table.means }}, and {{ warp.figure.diagnostics }}.",
    "extra.md": "# Materials\n\nYarn.",
}
SECTIONS = ["intro.md", {"Method": ["design.md", "data", "analysis"]}, "results", "end.md"]


def label(block):
    return block.label.replace("\xa0", " ")


def mentions(block, by_key):
    """The keys that a reader finds named, those within a range such as "Tables 3–6" included."""
    keys = {label(float_): key for key, float_ in by_key.items()}
    for text in texts(block):
        for before, joint, run in zip([None, None, *text], [None, *text], text, strict=False):
            if run.target:
                kind, letter, last = re.fullmatch(r"(\w+) (\D?)(\d+)", label(by_key[run.target])).groups()
                assert run.text in (by_key[run.target].label, letter + last)
                first = int(before.text.removeprefix(letter)) if joint and joint.text == "–" else int(last)
                yield from (keys[f"{kind} {letter}{number}"] for number in range(first, int(last) + 1))


@pytest.mark.parametrize("manuscript", [None, {}, {"sections": SECTIONS}, {"sections": SECTIONS, "floats": "end"}])
@pytest.mark.parametrize(("detail", "least"), [("short", 8), ("full", 16)])
def test_floats_are_numbered_by_first_mention_and_stand_in_that_order_after_it(tmp_path, manuscript, detail, least):
    paper = document(tmp_path, FILES, manuscript, models=["warp", "cats"], report={"detail": detail})
    by_key, mentioned = {block.key: block for block in floats(paper)}, []
    assert len(by_key) == len(floats(paper)) >= least
    for block in paper.blocks:
        assert not isinstance(block, Table | Figure) or block.key in mentioned
        mentioned += mentions(block, by_key)
    for series in {re.sub(r"\d+$", "", block.label) for block in floats(paper)}:
        for order in (by_key, dict.fromkeys(mentioned)):
            found = [by_key[key].label for key in order if re.fullmatch(rf"{series}\d+", by_key[key].label)]
            assert found == [f"{series}{number}" for number in range(1, len(found) + 1)]


def test_without_the_section_the_report_stays_compact(tmp_path):
    report = document(tmp_path)
    assert (report.front, report.title) == (None, "Warp Breaks")
    assert headings(report, 1) == ["# Method", "# Results", "# Checks", "# References"]
    assert all(re.fullmatch(r"(Table|Figure) \d+", label(block)) for block in floats(report))
    assert "config sha256:c0" in report.provenance


def test_a_paper_by_default(tmp_path):
    paper = document(tmp_path, manuscript={}, report={"paper": "a4", **FULL})
    starts = [plain(block.text) for block in paper.blocks if isinstance(block, Heading) and block.new_page]
    assert starts == ["Warp Breaks", "References", "Appendix", "Supplemental Material"]
    assert headings(paper)[1:5] == ["# Method", "## Data", "## Analysis", "# Results"]
    labels = {block.key: label(block) for block in floats(paper)}
    assert (labels["warp.diagnostics"], labels["warp.table.coding.wool"]) == ("Figure S1", "Table A1")
    assert paper.paper == "a4"


def test_a_short_paper_has_no_appendix(tmp_path):
    expected = ["# Warp Breaks", "# Method", "# Results", "# References", "# Supplemental Material"]
    assert headings(document(tmp_path, manuscript={}), 1) == expected


@pytest.mark.parametrize("model", ["warp", "holm", "cats", "homes"])
def test_a_short_paper_can_mention_any_float_of_the_full_report(tmp_path, model):
    keys = [block.key for block in floats(document(tmp_path, models=[model], report=FULL))]
    names = [key if ".table." in key else key.replace(".", ".figure.", 1) for key in keys]
    blocks = written(tmp_path, "\n\n".join(f"{{{{ {name} }}}}" for name in names), models=[model])
    assert [block.key for block in blocks if isinstance(block, Table | Figure)] == keys


def test_without_generated_results_a_caution_follows_the_first_quoted_finding(tmp_path):
    text = "Of {{ warp.n }} looms.\n\nFirst, {{ warp.term(wool).p }}.\n\nThen {{ warp.term(tension).p }}."
    said = [block for block in written(tmp_path, text) if isinstance(block, Paragraph)]
    assert [block.style == "caution" for block in said] == [False, False, True, False]
    assert "residuals" in plain(said[2].text) or "variances" in plain(said[2].text)
    whole = document(tmp_path, manuscript={"sections": ["text.md", "results"]})
    assert [text[:4] for text in paragraphs(whole)[:3]] == ["Of 5", "Firs", "Then"]


def test_the_authors_sections_nest_and_the_title_heads_the_introduction(tmp_path):
    paper = document(tmp_path, FILES, {"sections": SECTIONS, "appendices": ["extra.md", "appendix"]}, report=FULL)
    assert headings(paper)[:6] == ["# Warp Breaks", "# Method", "## Design", "### Wool", "## Data", "## Analysis"]
    assert headings(paper, 1)[2:8] == [
        "# Results",
        "# Discussion",
        "# References",
        "# Appendix A",
        "# Materials",
        "# Appendix B",
    ]
    assert "Table B1" in map(label, floats(paper))


def test_own_text_can_open_a_generated_section(tmp_path):
    paper = document(tmp_path, {"own.md": "First."}, {"sections": [{"Results": ["own.md", "results", "diagnostics"]}]})
    assert [heading for heading in headings(paper) if "Results" in heading or "Supp" in heading] == ["# Results"]
    assert "## Checks" in headings(paper)
    assert paragraphs(paper)[0] == "First."


@pytest.mark.parametrize("sections", [SECTIONS, ["intro.md"]])
def test_a_float_follows_the_paragraph_that_first_mentions_it(tmp_path, sections):
    _, mention, figure, table, more = document(tmp_path, FILES, {"sections": sections}).blocks[:5]
    assert plain(mention.text).replace("\xa0", " ") == "See Figure 1 and Table 1."
    assert (figure.key, table.key, plain(more.text)) == ("warp.means.wool:tension", "warp.table.means", "More.")


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("A and B", "Tables 1 and 2"),
        ("A, B, and C", "Tables 1–3"),
        ("A; B; C; D. Then D, A and B", "Table 1; Table 2; Table 3; Table 4. Then Tables 1, 2, and 4"),
        ("A and F", "Table 1 and Figure 1"),
        ("See A, and B has more", "See Table 1, and Table 2 has more"),
    ],
)
def test_a_list_of_tables_is_written_as_one(tmp_path, typed, printed):
    names = {"A": "table.tests", "B": "table.means", "C": "table.coefficients", "D": "table.descriptives"}
    text = re.sub(r"\b[A-F]\b", lambda found: f"{{{{ warp.{names.get(found[0], 'figure.counts')} }}}}", typed)
    assert plain(written(tmp_path, text)[0].text).replace("\xa0", " ") == printed


def test_floats_at_the_end_follow_the_references_one_to_a_page(tmp_path):
    blocks = document(tmp_path, FILES, {"sections": SECTIONS, "floats": "end"}).blocks
    last = max(index for index, block in enumerate(blocks) if getattr(block, "style", "") == "reference")
    end = blocks[last + 1 : next(index for index in range(last, len(blocks)) if isinstance(blocks[index], Heading))]
    assert all(isinstance(block, Heading | Paragraph) for block in blocks[:last])
    assert re.fullmatch("T+F+", "".join(block.label[0] for block in end))
    assert all(block.new_page for block in end)


def test_front_matter(tmp_path):
    authors = [{"name": "A", "affiliation": "One, U"}, {"name": "B", "affiliation": ["Two, V", "One, U"]}, "C"]
    manuscript = {"authors": authors, "author_note": "note.md", "keywords": ["wool"], "running_head": "Breaks"}
    front = document(tmp_path, {"note.md": "One.\n\nTwo."}, manuscript).front
    assert front.authors == (Author("A", (1,)), Author("B", (1, 2)), Author("C"))
    assert (front.affiliations, front.keywords, front.running_head) == (("One, U", "Two, V"), ("wool",), "Breaks")
    assert [plain(text) for text in front.author_note] == ["One.", "Two."]


@pytest.mark.parametrize(
    ("typed", "tied"),
    [
        ("Wool broke less often.", "Wool broke less\xa0often."),
        ("It was *wool*.", "It was\xa0wool."),
        ("It broke in {{ warp.n }}.", "It broke in\xa054."),
        ("Wool.", "Wool."),
    ],
)
def test_an_abstracts_last_word_stays_with_the_one_before(tmp_path, typed, tied):
    front = document(tmp_path, {"a.md": f"{typed}\n\n{typed}"}, {"abstract": "a.md"}).front
    assert [plain(text) for text in front.abstract] == [tied, tied]


@pytest.mark.parametrize(
    ("title", "head"),
    [
        ("Wool: A Study", "Wool: A Study"),
        ("Wool and Tension: A Study of Breaks in the Warp of Fifty-Four Looms", "Wool and Tension"),
        (
            "The Number of Breaks During Weaving as a Sign of the Quality of Wool",
            "The Number of Breaks During Weaving as a Sign",
        ),
    ],
)
def test_the_running_head_comes_from_the_title(tmp_path, title, head):
    assert document(tmp_path, manuscript={}, title=title).front.running_head == head


def test_a_groups_paper_names_its_group(tmp_path):
    assert document(tmp_path, manuscript={}, group={"mill": "North"}).title == "Warp Breaks (mill: North)"


def spec(**manuscript):
    config = {"datasets": {"d": {"path": "d.csv"}}, "models": {"m": {"formula": "y ~ x"}}, "manuscript": manuscript}
    return load_config(config).config.manuscript


def test_files_are_listed_for_the_cache():
    manuscript = spec(abstract="a.md", sections=SECTIONS, supplement=["s.md"], references="r.md")
    assert manuscript.files == ["a.md", "intro.md", "design.md", "end.md", "s.md", "r.md"]


@pytest.mark.parametrize(
    ("manuscript", "words"),
    [
        ({"sections": ["reslts"]}, "Did you mean 'results'?"),
        ({"sections": [{"Method": ["dta"]}]}, "Did you mean 'data'?"),
        ({"sections": ["paper.docx"]}, "neither a .md file"),
        ({"sections": [{"Method": None}]}, "one heading with a list"),
        ({"sections": [{"A": [{"B": ["data"]}]}]}, "only one deep"),
        ({"sections": ["diagnostics"], "supplement": ["diagnostics"]}, "'diagnostics' is placed twice"),
        ({"abstract": "We studied wool."}, "path of a Markdown file"),
        ({"running_head": "x" * 51}, "at most 50 characters"),
        ({"authors": [{"name": "A", "afiliation": "U"}]}, "Did you mean 'affiliation'?"),
        ({"floats": "last"}, "'in_place', 'end'"),
    ],
)
def test_mistakes_in_the_config(manuscript, words):
    with pytest.raises(InputError) as refused:
        spec(**manuscript)
    (problem,) = refused.value.problems
    assert words in problem.message


def test_the_example_paper(tmp_path):
    ran = command("run", ROOT / "configs" / "paper.yaml", "--out", tmp_path, "--format", "html", "--jobs", "1")
    assert ran.code == 0, ran.err
    text = re.sub(r"\s", " ", re.sub("<[^>]*>", "", (tmp_path / "report.html").read_text(encoding="utf-8")))
    # R: aov(len ~ supp * factor(dose), ToothGrowth), and the two means at 0.5 mg/day, 13.23 and 7.98.
    assert "depended on the dose, F(2, 54) = 4.11, p = .022" in text
    assert "mean length was 5.25 greater" in text
    assert text.index("Bliss, C. I.") < text.index("The catreport authors. (") < text.index("Crampton, E. W.")


@pytest.mark.parametrize("manuscript", [{}, {"appendices": ["appendix"]}])
def test_a_short_paper_has_the_appendix_only_if_it_places_it(tmp_path, manuscript):
    keys = [block.key for block in floats(document(tmp_path, FILES, manuscript, models=["warp"]))]
    assert ("warp.table.coding.wool" in keys) == bool(manuscript)
