import pytest
from document.manuscript.papers import document, written
from hypothesis import given, settings
from hypothesis import strategies as st

from catreport.document.blocks import Heading, Listing, Paragraph
from catreport.document.manuscript.markdown import Markdown
from catreport.document.manuscript.traversal import texts
from catreport.errors import InputError
from catreport.wording.text import Run, plain

pytestmark = pytest.mark.quick


def blocks(text):
    markdown = Markdown(text)
    found = [block for _, block in markdown.blocks()]
    assert markdown.problems == []
    return found


def test_blocks():
    text = "# One\n\nA line\nand another.\n\n> Quoted.\n\n1. first\n2. second\n\n- dot\n\n<!-- to do -->\n\nA\\\nB"
    assert blocks(text) == [
        Heading((Run("One"),), 1),
        Paragraph((Run("A line and another."),)),
        Paragraph((Run("Quoted."),), "quote"),
        Listing(((Run("first"),), (Run("second"),)), numbered=True),
        Listing(((Run("dot"),),)),
        Paragraph((Run("A"),)),
        Paragraph((Run("B"),), "flush"),
    ]


def test_styles():
    (paragraph,) = blocks("***a*** H<sub>2</sub> <!-- x --> m<SUP>3</SUP> `x` [site](https://example.org)")
    assert paragraph.text == (
        Run("a", italic=True, bold=True),
        Run(" H"),
        Run("2", subscript=True),
        Run(" m"),
        Run("3", superscript=True),
        Run(" "),
        Run("x", code=True),
        Run(" "),
        Run("site", url="https://example.org"),
    )


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("p < .05 & 2 > 1, $5 to $9, (c) 1-2", "p < .05 & 2 > 1, $5 to $9, (c) 1-2"),
        ('"It\'s" \\<LOD>', "“It’s” <LOD>"),
        ("{% include 'secret.txt' %} {# no #}", "{% include ‘secret.txt’ %} {# no #}"),
        ("\\{{ warp.n }} and `{{ warp.n }}`", "{{ warp.n }} and {{ warp.n }}"),
        ("[write to a@example.org] [1.99, 8.51]", "[write to a@example.org] [1.99, 8.51]"),
        ("[x](javascript:alert(1))", "[x](javascript:alert(1))"),
    ],
)
def test_text_stays_text(tmp_path, typed, printed):
    (paragraph,) = written(tmp_path, typed)
    assert plain(paragraph.text) == printed
    assert not any(run.url or run.target for run in paragraph.text)


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("| a | b |\n|---|---|\n| 1 | 2 |", 3, "A table needs a title"),
        ("One\ntwo ![plot](plot.png)", 4, "An image"),
        ("```\ncode\n```", 3, "block of code"),
        ("\tIndented as in Word.", 3, "Remove the indent"),
        ("---", 3, "A rule"),
        ("<script>alert(1)</script>", 3, "Of HTML"),
        ("<!-- note --> Text after it.", 3, "new line"),
        ("One\ntwo\nvalues <LOD> were", 5, "write \\<"),
        ("x<sub>1", 3, "not closed"),
        ("x</sub>", 3, "closes nothing"),
        ("A claim.[^1]", 3, "footnote"),
        ("[^1]: Word", 3, "footnote"),
        ("As shown [see @smith2020].", 3, "Citation keys"),
        ("~~gone~~", 3, "Struck-out"),
        ("- a\n  - b", 4, "only plain paragraphs"),
        ("- a\n\n  b", 3, "only one paragraph"),
        ("> # Heading", 3, "only plain paragraphs"),
        ("2020. A year.", 3, "write 2020\\."),
        ("[data](../secret.txt)", 3, "whole address"),
        ("###### Six", 3, "five levels"),
        ("#", 3, "empty"),
        ("One\n{{ warp.n } and {{ warp.n }}", 4, "no }}"),
    ],
)
def test_what_a_document_cannot_hold_is_refused_with_its_line(tmp_path, text, line, words):
    with pytest.raises(InputError) as refused:
        written(tmp_path, f"Fine.\n\n{text}\n")
    (problem,) = refused.value.problems
    assert problem.message.startswith(f"{tmp_path / 'text.md'}, line {line}: ")
    assert words in problem.message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_files_as_editors_save_them(tmp_path, encoding):
    text = "# Résumé\r\n\r\nThe naïve estimate – as they said – was “small”.\r\n"
    heading, paragraph = written(tmp_path, text.encode(encoding))
    assert heading == Heading((Run("Résumé"),), 1)
    assert plain(paragraph.text) == "The naïve estimate – as they said – was “small”."


def test_every_files_mistakes_come_at_once(tmp_path):
    files = {
        "intro.md": "---",
        "abstract.md": "# Abstract\n\n- a list",
        "word.md": b"PK\x03\x04\x81\x8d\x00\xff\x90" * 9,
    }
    manuscript = {"abstract": "abstract.md", "sections": ["intro.md", {"Method": ["intor.md", "word.md", "long.md"]}]}
    with pytest.raises(InputError) as refused:
        document(tmp_path, files | {"long.md": "word " * 200_001}, manuscript)
    abstract, intro, missing, binary, long = refused.value.problems
    assert "abstract.md, line 3: The abstract can hold only paragraphs" in abstract.message
    assert "intro.md, line 1" in intro.message
    assert "Did you mean 'intro.md'?" in missing.message
    assert missing.at == ("manuscript", "sections", 1, "Method", 0)
    assert "not text" in binary.message
    assert "larger than the limit" in long.message


SIGNS = ["\n", "\n\n", " ", "    ", "- ", "1. ", "> ", "# ", "*", "**", "_", "`", "{{", "}}", "[", "]", "|", "\\", "~~"]
SIGNS += ["<sub>", "</sub>", "<b>", "</i>", "<", "!", "===", "&amp;", "(https://a.org) ", ": "]


@settings(derandomize=True, max_examples=400, deadline=None, database=None)
@given(st.lists(st.sampled_from([*SIGNS, *["word"] * 12]), max_size=14))
def test_any_text_is_kept_or_refused(pieces):
    markdown = Markdown("".join(pieces))
    kept = " ".join(plain(text) for _, block in markdown.blocks() for text in texts(block))
    assert markdown.problems or kept.count("word") == pieces.count("word")
