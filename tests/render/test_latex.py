import random
import string
from dataclasses import replace

import pytest
from needs import needing
from render.documents import FRONT, GREEK, HOSTILE, RUSSIAN, figure, table, text
from render.reading import compile_tex, pages_of, squeezed, write

from catreport.document.blocks import Author, Document, FrontMatter, Heading, Listing, Paragraph
from catreport.render.outputs import render
from catreport.render.tex_text import ACCENTS, SPELLINGS, Typesetter
from catreport.wording.text import Run


def everywhere(words):
    """Blocks that hold these words in every place where text can stand."""
    styled = tuple(Run(words, **{style: True}) for style in ("italic", "bold", "code", "subscript", "superscript"))
    short = replace(table(words, [words] * 2, [words] * 2, words, [words] * 2), title=text(words), notes=(text(words),))
    return (
        *(Heading(text(words), level) for level in range(1, 6)),
        *(Paragraph(text(words), style) for style in ("body", "flush", "reference", "caution", "equation", "quote")),
        *(Paragraph((run,)) for run in (*styled, Run(words, url=f"https://example.org/{words}"))),
        Listing((text(words),)),
        short,
        replace(short, key=f"long {words}", rows=short.rows * 12),
    )


@pytest.mark.parametrize("engine", [needing(name, name) for name in ("pdflatex", "xelatex", "lualatex")])
@pytest.mark.needs("pdf", "hebrew")
def test_it_compiles_whatever_the_labels_hold(engine, tmp_path):
    chance = random.Random(1)
    alphabet = string.punctuation * 3 + " \n\x00\u0301\u200baé" + "".join(SPELLINGS) + "Жשל"
    labels = [*HOSTILE, GREEK, RUSSIAN, "(a) first", *("".join(chance.choices(alphabet, k=12)) for _ in range(12))]
    worst = HOSTILE[2] + " \\par{ ß ά Ж"
    authors = (Author(worst, (1,)), Author("Name, Jr.", (2,)))
    front = FrontMatter(worst, authors, (worst, "[b]"), (text(worst),) * 2, (text(worst),) * 2, (worst,))
    every_sign = Paragraph(text(" ".join([*SPELLINGS, *(f"a{accent} E{accent}" for accent in ACCENTS), "10⁻⁹ ηₚ"])))
    blocks = (every_sign, *(block for words in labels for block in everywhere(words)), figure(worst))
    write(render(Document(worst, blocks, front, provenance=worst), "tex", None), tmp_path)
    assert squeezed(HOSTILE[1]) in squeezed("".join(page.text for page in pages_of(compile_tex(tmp_path, engine))))


@pytest.mark.parametrize(
    "front", [None, FrontMatter("Head"), replace(FRONT, abstract=())], ids=["none", "bare", "keys"]
)
@pytest.mark.needs("pdflatex")
def test_it_compiles_with_parts_left_out(front, tmp_path):
    write(render(Document("Title", (Paragraph(text("Words")),), front), "tex", None), tmp_path)
    assert "Words" in pages_of(compile_tex(tmp_path))[-1].text


def test_only_what_tex_lacks_is_lettered():
    setter = Typesetter({})
    assert setter.text("Café χ² −1") == r"Caf\'{e} \ensuremath{\upchi}\textsuperscript{2} \textminus{}1"
    assert setter.text("Да, да Да") == r"\lettering{0}{Да}, \lettering{1}{да} \lettering{0}{Да}"
    assert setter.text("ομαδα") == r"\lettering{2}{ομαδα}"
    assert setter.text("שלום עולם") == r"\lettering{3}{שלום עולם}"


@pytest.mark.needs("pdf")
def test_the_files_beside_it_are_those_it_includes():
    document = Document("Title", (figure("Mean.Länge/2"),))
    assert list(render(document, "tex", None)) == ["report.tex", "figures/mean-lange-2.pdf"]
    assert "lettering.pdf" in render(replace(document, title="Контроль"), "tex", None)
