import re

import pytest
from document.figures.gallery import WORDING
from document.manuscript.papers import FULL, VERSIONS, document, paragraphs

from catreport.document.manuscript.references import Bibliography, parse_reference
from catreport.document.manuscript.works import WORKS
from catreport.errors import InputError
from catreport.wording.sentences import Wording, styled
from catreport.wording.text import Run, plain

KRAMER = "Kramer, C. Y. ({}). Extension of Multiple Range Tests to Group Means With Unequal Numbers of Replications."


def with_own(folder, references, text="Author (2020) and Writer (2019)."):
    manuscript = {"sections": ["text.md", "analysis", "results"], "references": "own.md"}
    return document(folder, {"text.md": text, "own.md": references}, manuscript, report=FULL)


def cited(markup):
    return plain(Bibliography(WORDING, VERSIONS).cite(styled(markup)))


def test_citations_take_apas_form_and_order():
    assert cited('(<ref to="cite:holm"/>)') == "(Holm, 1979)"
    assert cited('<ref to="cite:marginal_means"/>, then') == "Searle et al., 1980, then"
    three = '(<ref to="cite:scipy"/>; <ref to="cite:HC3"/>; <ref to="cite:HC1"/>; see there)'
    assert cited(three) == "(MacKinnon & White, 1985; Virtanen et al., 2020; see there)"
    with pytest.raises(InputError, match="cites 'hlom'"):
        cited('<ref to="cite:hlom"/>')


def entry(key, wording=WORDING):
    bibliography = Bibliography(wording, VERSIONS)
    bibliography.cite(styled(f'<ref to="cite:{key}"/>'))
    return bibliography.section()[1].text


def test_every_work_that_can_be_cited_is_in_apa_form():
    assert len(WORKS) > 30
    for key, work in WORKS.items():
        text = entry(key)
        as_typed = parse_reference(text)
        assert (as_typed.surnames, as_typed.year) == ([surname for surname, _ in work.authors], str(work.year))
        assert len(work.authors) <= 20 and any(run.italic for run in text)
        assert text[-1].url == text[-1].text or text[-1].text.endswith(".")


@pytest.mark.parametrize(
    ("key", "ending"),
    [
        ("bell_mccaffrey", "with multi-stage samples. Survey Methodology, 28(2), 169–181."),
        ("pustejovsky_tipton", "& Economic Statistics, 36(4), 672–683. https://doi.org/10.1080/07350015.2016.1247004"),
        ("binomial", "McCullagh, P., & Nelder, J. A. (1989). Generalized linear models (2nd ed.). Chapman and Hall."),
        (
            "pandas",
            "In S. van der Walt & J. Millman (Eds.), Proceedings of the 9th Python in Science Conference "
            "(pp. 56–61). https://doi.org/10.25080/Majora-92bf1922-00a",
        ),
        ("catreport", "The catreport authors. (2027). catreport (Version 9.8.7) [Computer software]."),
    ],
)
def test_each_kind_of_work_is_spelt_out(key, ending):
    assert plain(entry(key)).endswith(ending)


def test_a_long_list_of_authors_is_abridged():
    assert "Larson, E., . . . SciPy 1.0 Contributors. (2020)." in plain(entry("scipy"))


def test_entries_may_be_given_any_form(tmp_path):
    (tmp_path / "sentences").mkdir()
    own = "{% macro article(work, versions) %}{{ work.journal }} {{ work.year }};{{ work.volume }}{% endmacro %}"
    (tmp_path / "sentences" / "references.j2").write_text(own)
    assert plain(entry("welch", Wording(tmp_path))) == "Biometrika 1951;38"


@pytest.mark.parametrize("manuscript", [None, {}, {"supplement": []}])
@pytest.mark.parametrize("model", ["warp", "holm", "births"])
@pytest.mark.parametrize("detail", ["short", "full"])
def test_the_list_holds_exactly_what_the_text_cites(tmp_path, model, manuscript, detail):
    paper = document(tmp_path, manuscript=manuscript, models=[model], report={"detail": detail})
    text, entries = " ".join(paragraphs(paper)), paragraphs(paper, references=True)
    works = [parse_reference((Run(entry),)) for entry in entries]
    listed = {plain(WORDING.say("references.in_text", surnames=work.surnames, year=work.year)) for work in works}
    assert listed == set(re.findall(r"(?<=[(;]) ?([A-ZŠ][^();,]*, \d{4})", text))
    assert ({"Holm, 1979", "MacKinnon & White, 1985"} <= listed) == (model == "holm")
    assert ("McCullagh & Nelder, 1989" in listed) == (model == "births")
    # The short report compares only the two wools, which needs no adjustment.
    assert ("Kramer, 1956" in listed) == (model == "warp" and detail == "full")
    assert any("(Version 9.8.7) [Computer software]" in entry for entry in entries)


def test_order_follows_apa():
    entries = [
        "Ábel, A. (2020). Accents are ignored.",
        "Brown, J. R. (n.d.). No date.",
        "Brown, J. R. (2001a). The first.",
        "Brown, J. R. (2001b). A second.",
        "Brown, J. R. (2015, May 3). Later.",
        "Brown, J. R. (in press). Last alone.",
        "Brown, J. R., & Adams, B. (1990). With another.",
        "Brown, J. R., Young, C., & Adams, B. (1980). With two.",
        "Brown, K. (1970). Other initials.",
        "Browning, A. (1960). Nothing precedes something.",
        "de Vries, H. (2000). A particle counts.",
        "The Example Society. (2020). A group.",
        "MacNeil, E. (2000). As spelt.",
        "McAllister, A. (2000). As spelt.",
    ]
    works = [parse_reference((Run(entry),)) for entry in reversed(entries)]
    assert [plain(work.text) for work in sorted(works, key=lambda work: work.order)] == entries


FIRST = "Author, A. (2020). A study_of_it. *Journal*, *1*(2), 3–4. https://doi.org/10.1000/a_b_(1)2"
SECOND = "Writer, B., & Other, C.-D. (2019). *A book*. Press."


@pytest.mark.parametrize(
    "exported",
    [
        f"- {SECOND}\n- {FIRST}",
        f"# References\n\n1. {FIRST}\n2. {SECOND}\n3. {FIRST}",
        f"{FIRST}\n\n{SECOND}",
        f"{FIRST}\n{SECOND}\n",
        f"{SECOND}  \n{FIRST}\n".replace(". *Journal", ".\n*Journal"),
        f"{SECOND}\n\n{FIRST}".replace("*A book*", "<i>A book</i>"),
    ],
)
def test_the_authors_list_is_sorted_in_however_it_was_exported(tmp_path, exported):
    paper = with_own(tmp_path, exported)
    entries = paragraphs(paper, references=True)
    assert [entries[0], entries[-1]] == [FIRST.replace("*", ""), SECOND.replace("*", "")]
    assert sum(entry.startswith("Author") for entry in entries) == 1
    first = next(block.text for block in paper.blocks if getattr(block, "style", "") == "reference")
    assert first[-1].url == "https://doi.org/10.1000/a_b_(1)2"
    assert Run("Journal", italic=True) in first


def test_a_work_in_both_lists_appears_once_with_the_authors_letter(tmp_path):
    own = f"- {KRAMER.format('1956a')}\n- Kramer, C. Y. (1956b). Something else."
    paper = with_own(tmp_path, own, "Kramer (1956a, 1956b).")
    assert [entry[:21] for entry in paragraphs(paper, references=True) if entry.startswith("Kramer")] == [
        "Kramer, C. Y. (1956a)",
        "Kramer, C. Y. (1956b)",
    ]
    assert "(Kramer, 1956a)" in " ".join(paragraphs(paper))


@pytest.mark.parametrize(
    ("own", "words"),
    [
        (f"- {FIRST}\n- Just a title", "line 2: A reference starts with its authors and date"),
        (
            f"- {FIRST}\n\n- Absent, A. (2020). Never cited.",
            "line 3: the text never cites this work, as no paragraph has both 'Absent'",
        ),
        (
            "- Author, A. (2021). Another year.",
            "line 1: the text never cites this work, as no paragraph has both 'Author' and '2021'",
        ),
        (f"{FIRST} {SECOND}", "line 1: Two references"),
        ("- Kramer, C. Y. (1956). Something else.", "line 1: this work would be cited as 'Kramer, 1956'"),
    ],
)
def test_mistakes_in_the_authors_list(tmp_path, own, words):
    with pytest.raises(InputError) as refused:
        with_own(tmp_path, own, "Author (2020).\n\nKramer (1956).")
    assert f"own.md, {words}" in str(refused.value)
