import os

import pytest
from document.manuscript.material import image, paper, refusal
from document.manuscript.papers import document, floats, paragraphs

from catreport import limits
from catreport.document.blocks import Figure, Table
from catreport.errors import InputError
from catreport.wording.text import Run, plain

TYPED = "| Arm | Mean |\n|---|---|\n| A | 1.5 |\n"
FILES = {"a.png": image(), "my plot.png": image(), "t.csv": "Arm,Mean\nA,1.5\n"}


def table(folder, text, files=None):
    [found] = [block for block in floats(paper(folder, text, files)) if block.by_author]
    return found


def cells(found):
    return [[plain(column.head) for column in found.columns], *([*map(plain, row.cells)] for row in found.rows)]


def test_they_are_numbered_with_ours_and_stand_in_that_order(tmp_path):
    text = (
        "![Unmentioned](a.png)\n\nSee {{ table.t }}, {{ warp.table.means }}, and {{ table.typed }}.\n\n"
        "Then {{ warp.figure.diagnostics }} and {{ figure.flow }}.\n\nLast.\n\n"
        f"Table: Typed\n\n{TYPED}\n![Flow](my%20plot.png){{#flow}}\n\n![Saved](t.csv)"
    )
    made = paper(tmp_path, text, FILES)
    assert [(block.label, block.key) for block in floats(made)] == [
        ("Figure 1", "figure.a"),
        ("Table 1", "table.t"),
        ("Table 2", "warp.table.means"),
        ("Table 3", "table.typed"),
        ("Figure 2", "warp.diagnostics"),
        ("Figure 3", "figure.flow"),
    ]
    assert paragraphs(made) == ["See Tables 1–3.", "Then Figures 2 and 3.", "Last."]
    assert plain(made.blocks[-1].text) == "Last."


def test_an_appendix_keeps_its_own_and_the_rest_go_to_the_end(tmp_path):
    files = {"text.md": "![Flow](a.png)\n\nSee {{ table.t }}.", "extra.md": "![Saved](t.csv)", **FILES}
    spec = {"sections": ["text.md"], "appendices": ["extra.md"], "supplement": [], "floats": "end"}
    made = document(tmp_path, files, spec)
    assert [(block.label, block.new_page) for block in floats(made)] == [("Figure 1", True), ("Table A1", False)]
    assert plain(made.blocks[1].text) == "See Table A1."


@pytest.mark.parametrize("label", ["Note.", "*Note.*", "*Note*.", "Notes:"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_titles_and_notes(tmp_path, label, gap):
    notes = f"{label} Of {{{{ warp.n }}}}.\n\n<sup>a</sup> One.\n\n\\* *p* < .05."
    made = paper(tmp_path, f"![All {{{{ warp.n }}}} *Looms*](my plot.png){gap}{notes}\n\nNote that it ends.", FILES)
    [figure] = floats(made)
    assert (figure.key, plain(figure.title), figure.alt) == ("figure.my-plot", "All 54 Looms", "All … Looms")
    assert list(map(plain, figure.notes)) == ["Note. Of 54.", "a One.", "* p < .05."]
    assert figure.notes[0][0] == Run("Note.", italic=True)
    assert paragraphs(made) == ["Note that it ends."]


@pytest.mark.parametrize(
    "text",
    [
        f"Table: Means {{#m}}\n\n{TYPED}\nNote. So.",
        f"Table: Means {{#m}}\n{TYPED}Note. So.",
        f"{TYPED}\n: Means {{#m}}\n\nNote. So.",
    ],
)
def test_a_typed_table_has_its_title_above_or_below(tmp_path, text):
    found = table(tmp_path, text)
    assert (found.key, plain(found.title), plain(found.notes[0])) == ("table.m", "Means", "Note. So.")
    assert cells(found) == [["Arm", "Mean"], ["A", "1.5"]]


def test_typed_cells(tmp_path):
    text = (
        "Table: T\n\n| | Old: *M* | Old: Range | Ratio: 1 | Said | Mid |\n|-|-|-|-|-|:-:|\n"
        "| a \\| b | -1.50<sup>a</sup> | 18-25 | {{ warp.n }} | {{ warp.pair(wool: B - A).direction }} | 1 |\n"
        "| &emsp;c | [-2, -1] | | 3 | -x | 2 |"
    )
    found = table(tmp_path, text)
    assert cells(found) == [
        ["", "M", "Range", "Ratio: 1", "Said", "Mid"],
        ["a | b", "−1.50a", "18-25", "54", "lower", "1"],
        ["c", "[−2, −1]", "", "3", "-x", "2"],
    ]
    assert [plain(column.spanner) for column in found.columns] == ["", "Old", "Old", "", "", ""]
    assert [column.align for column in found.columns] == ["left", *["decimal"] * 3, "left", "center"]
    assert [row.indent for row in found.rows] == [False, True]


def test_the_method_covers_what_a_table_quotes(tmp_path):
    text = "Table: T\n\n| a | b |\n|-|-|\n| x | {{ warp.pair(tension: high - low).p }} |"
    spec = {"sections": ["analysis", "text.md"], "appendices": [], "supplement": []}
    assert "Tukey" in " ".join(paragraphs(document(tmp_path, {"text.md": text}, spec)))


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("t.csv", 'Wörd,"Mean, cm"\r\n*{{ x }}*,"1,50"\r\n\r\n'.encode("utf-8-sig")),
        ("t.csv", "Wörd;Mean, cm\n*{{ x }}*;1,50\n;\n".encode("cp1252")),
        ("t.tsv", 'Wörd\t"Mean,\ncm"\n*{{ x }}*\t1,50'.encode("utf-16")),
    ],
)
def test_a_saved_table_is_plain_text_however_it_was_exported(tmp_path, name, content):
    assert cells(table(tmp_path, f"![T]({name})", {name: content})) == [["Wörd", "Mean, cm"], ["*{{ x }}*", "1,50"]]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("![](a.png)", 3, "needs a title"),
        ("![A](b.png)", 3, "Did you mean 'a.png'?"),
        ("![A](a.pdf)", 3, "Export a PDF"),
        ("![A](https://example.org/a.png)", 3, "Nothing is fetched"),
        ("![A](a%00.png)", 3, "control character"),
        ("![A](a.png){wdth=2in}", 3, "Did you mean 'width'?"),
        ("![A](a.png){width=wide}", 3, "no width"),
        ("![A](a.png){.big}", 3, "'.big' is no option"),
        ("![A](t.csv){width=2in}", 3, "no option 'width'"),
        ("![A](a.png)\nText.", 3, "empty line"),
        ("![A](a.png) ![B](a.png)", 3, "paragraph of its own"),
        ("- ![A](my plot.png)", 3, "paragraph of its own"),
        ("![A](a.png)\n\n![B](a.png)", 5, "text.md, line 3, is called 'a' too"),
        ("![A](a.png)\nNote. Of\n{{ warp.m }}.", 5, "no kind of result"),
        ("![A](a.png)\n\nSee {{ figure.b }}.", 5, "The choices are 'figure.a'"),
        ("See @fig-flow.", 3, "{{ figure.NAME }}"),
        (f"Table: T\n\n{TYPED}| B | 2 | 3 |", 8, "this row makes 3"),
        (f"Table: T\n\n{TYPED}| B |", 8, "this row makes 1"),
        (f"Table: T\n\n{TYPED}| B | {{{{ warp.m }}}} |", 8, "no kind of result"),
        ("Table: T\n\n| a | b |\n|---|---|", 5, "at least one row"),
        ("Table: T\n\n| a | b |\n|---|\n| 1 | 2 |", 3, "No table follows"),
        ("> | a |\n> |---|\n> | 1 |", 3, "cannot stand here"),
    ],
)
def test_a_mistake_is_refused_with_its_line(tmp_path, text, line, words):
    message = refusal(tmp_path, f"Fine.\n\n{text}\n", FILES)
    assert message.startswith(f"text.md, line {line}: ")
    assert words in message


@pytest.mark.parametrize(
    ("content", "words"),
    [
        ('a,b\n"x\ny",1\n1,2,3\n', "t.csv, line 4: The heads make 2 columns, and this row makes 3"),
        ('a,b\n1,2\n"open,3\n', "t.csv, line 3: This row cannot be read"),
        ("", "t.csv, line 1: A table needs a row of heads"),
        (b"PK\x03\x04\x81\x8d\x00\xff\x90" * 9, "t.csv is not text"),
        ("a,b\n" + "1,2\n" * 5_000, "10,002 cells, and the limit is 10,000"),
        (("a," * 50 + "a\n") * 2, "51 columns, and the limit is 50"),
        ("a\n" + "x" * 1_001, "line 2: A cell here has more than 1,000 characters"),
        ("a\n" * 500_001, "larger than the limit of 1,000,000 bytes"),
    ],
    ids=range(8),
)
def test_a_bad_file_is_refused_with_both_lines(tmp_path, content, words):
    message = refusal(tmp_path, "![T](t.csv)", {"t.csv": content})
    assert message.startswith("text.md, line 1: ")
    assert words in message


def test_too_many_are_refused_once(tmp_path):
    text = "\n\n".join(f"![T](t.csv){{#t{number}}}" for number in range(limits.OWN_FLOATS + 50))
    assert "line 401: The text has more than 200" in refusal(tmp_path, text, FILES)


def test_too_many_bytes_in_all(tmp_path, monkeypatch):
    monkeypatch.setattr("catreport.document.manuscript.own_files.OWN_FILE_BYTES", 20)
    assert "line 3: With t.csv" in refusal(tmp_path, "![T](t.csv)\n\n![T](t.csv){#again}", FILES)


def test_a_model_called_table_cannot_share_a_name(tmp_path):
    assert "could also be a result of 'table'" in refusal(tmp_path, "![T](t.csv)", FILES, failed=["table"])


def test_the_abstract_holds_and_mentions_none(tmp_path):
    spec = {"abstract": "a.md", "sections": ["text.md"]}
    for abstract, words in {"![A](a.png)": "body's text", "See {{ figure.a }}.": "stand alone"}.items():
        with pytest.raises(InputError, match=words):
            document(tmp_path, {"a.md": abstract, "text.md": "![A](a.png)", **FILES}, spec)


@pytest.fixture
def project(tmp_path):
    """A config's folder that is reached through a link, with files beside it."""
    for name in ("real/paper", "real-other"):
        (tmp_path / name).mkdir(parents=True)
    for name in ("secret.csv", "real-other/secret.csv", "real/t.csv"):
        (tmp_path / name).write_text(FILES["t.csv"])
    links = {"linked": "real", "real/out.csv": "secret.csv", "real/up": "", "real/in.csv": "real/t.csv"}
    for name, target in (links | {"real/loop.csv": "real/loop.csv"}).items():
        (tmp_path / name).symlink_to(tmp_path / target)
    return tmp_path / "linked"


@pytest.mark.parametrize(
    "path", ["../secret.csv", "%2E%2E/secret.csv", "../real-other/secret.csv", "out.csv", "up/secret.csv", "../no.csv"]
)
def test_no_path_leaves_the_configs_folder(project, path):
    for typed in (path, f"{project}/{path}"):
        assert "leads out of the config's folder" in refusal(project, f"![T]({typed})")


def test_only_a_plain_file_is_opened(project):
    os.mkfifo(project / "pipe.csv")
    for name in ("pipe.csv", "loop.csv"):
        assert "There is no file" in refusal(project, f"![T]({name})")


def test_a_path_starts_from_its_markdown_file_and_may_wander_inside(project):
    files = {"paper/text.md": "![T](../in.csv)\n\n![A](a.png)", "paper/a.png": image()}
    made = document(project, files, {"sections": ["paper/text.md"], "appendices": [], "supplement": []})
    assert [type(block) for block in floats(made)] == [Table, Figure]
