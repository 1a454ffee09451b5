import pytest
from document.manuscript.material import image
from document.manuscript.papers import document, floats, headings, paragraphs

from catreport.errors import InputError


def test_it_opens_a_plain_report_and_is_numbered_with_it(tmp_path):
    text = "# Aim\n\nOf {{ warp.n }}^[All.], see {{ figure.a }} and {{ warp.table.coefficients }}.\n\n![A](a.png)"
    opening = {"subtitle": "A Trial", "author": "Author, Jr.", "introduction": "intro.md"}
    made = document(tmp_path, {"intro.md": text, "a.png": image()}, report=opening)
    assert (made.subtitle, made.authors, made.front) == ("A Trial", ("Author, Jr.",), None)
    assert headings(made, 1)[:3] == ["# Aim", "# Summary", "# Method"]
    assert paragraphs(made)[0] == "Of 541, see Figure 1 and Table 1."
    keys = [block.key for block in floats(made)]
    assert keys[:2] == ["figure.a", "warp.table.coefficients"]
    assert sorted(keys[1:]) == sorted(block.key for block in floats(document(tmp_path)))
    for kind in ("Table", "Figure"):
        labels = [block.label for block in floats(made) if block.label.startswith(kind)]
        assert labels == [f"{kind} {number}" for number in range(1, len(labels) + 1)]


@pytest.mark.parametrize(("name", "words"), [("none.md", "There is no file"), ("../intro.md", "leads out")])
def test_a_bad_path_is_refused_at_its_key(tmp_path, name, words):
    with pytest.raises(InputError, match=words) as refused:
        document(tmp_path, report={"introduction": name})
    assert refused.value.problems[0].at == ("report", "introduction")


@pytest.mark.parametrize("key", ["subtitle", "author", "introduction"])
def test_a_manuscript_has_its_own_opening(tmp_path, key):
    with pytest.raises(InputError, match=f"`report.{key}` is for a report without"):
        document(tmp_path, manuscript={}, report={key: "a.md"})
