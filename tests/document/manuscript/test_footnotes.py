import pytest
from document.manuscript.material import paper, refusal
from document.manuscript.papers import document, floats, paragraphs

from catreport.document.manuscript.traversal import footnotes_in
from catreport.errors import InputError
from catreport.wording.text import plain


def notes(made):
    return [(mark.text, plain(mark.note)) for block in made.blocks for mark in footnotes_in(block)]


def test_they_are_numbered_through_all_files_in_the_order_of_their_marks(tmp_path):
    files = {
        "a.md": "[^1]: Of {{ warp.n }}\nlooms.\n[^why]: Because.\n\nA.[^why][^1] B^[In *[brackets]*.]",
        "b.md": "- C[^1], and see {{ footnote.why }}.\n\n[^1]: Another.",
    }
    made = document(tmp_path, files, {"sections": ["a.md"], "appendices": ["b.md"], "supplement": []})
    assert notes(made) == [("1", "Because."), ("2", "Of 54 looms."), ("3", "In [brackets]."), ("4", "Another.")]
    assert paragraphs(made) == ["A.1,2 B3"]
    assert plain(made.blocks[-1].items[0]) == "C4, and see Footnote 1."


def test_a_footnote_mentions_a_table_where_it_is_called(tmp_path):
    made = paper(tmp_path, "A^[See {{ warp.table.means }}.] and {{ warp.table.tests }}.")
    assert notes(made) == [("1", "See Table 1.")]
    assert [block.key for block in floats(made)] == ["warp.table.means", "warp.table.tests"]


def test_a_footnote_cites_a_work(tmp_path):
    files = {"a.md": "A^[As in Author (2020).]", "r.md": "Author, A. (2020). Title."}
    made = document(tmp_path, files, {"sections": ["a.md"], "references": "r.md", "appendices": [], "supplement": []})
    assert paragraphs(made, references=True) == ["Author, A. (2020). Title."]


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("A\nB[^a]", 2, "no text for the footnote"),
        ("A\n\n[^a]: B", 3, "Nothing in this file calls"),
        ("A[^a]\nB[^a]\n\n[^a]: C", 2, "{{ footnote.a }}"),
        ("A[^a]\n\n[^a]: B\n[^a]: C", 4, "written twice"),
        ("A[^a]\n\n[^a]:", 3, "empty"),
        ("A^[ ]", 1, "empty"),
        pytest.param(f"A^[{'word ' * 601}]", 1, "at most 3,000 characters", id="long"),
        ("A^[open", 1, "no ] after it"),
        ("A[^a]\n\n[^a]: B\n\n    C", 5, "one paragraph"),
        ("A[^a]\n\n[^a]: B[^a]", 3, "called only from"),
        ("# A[^a]\n\n[^a]: B", 1, "called only from"),
        ("Table: T\n\n| a |\n|---|\n| b^[C] |", 5, "called only from"),
        ("> [^a]: B", 1, "cannot stand here"),
        ("A[^a]\n\n[^a]: B\n{{ warp.m }}", 4, "no kind of result"),
        ("See {{ footnote.b }}.", 1, "no such footnote"),
    ],
)
def test_a_mistake_is_refused_with_its_line(tmp_path, text, line, words):
    message = refusal(tmp_path, text)
    assert message.startswith(f"text.md, line {line}: ")
    assert words in message


def test_a_name_that_two_files_use_cannot_be_mentioned(tmp_path):
    files = {"a.md": "A[^1]\n\n[^1]: B", "b.md": "C[^1] {{ footnote.1 }}\n\n[^1]: D"}
    with pytest.raises(InputError, match=r"b\.md, line 1: .* Several files"):
        document(tmp_path, files, {"sections": ["a.md", "b.md"]})


def test_the_abstract_has_none(tmp_path):
    with pytest.raises(InputError, match=r"a\.md, line 1: A footnote can be called only"):
        document(tmp_path, {"a.md": "A^[B]"}, {"abstract": "a.md"})
