"""What holds for every figure of every model."""

import pickle
import re
import subprocess
import sys
from itertools import combinations
from xml.etree import ElementTree

import pytest
from document.figures.gallery import CASES, WORDING, case
from document.figures.geometry import corners, extent, marks

from catreport.document.drawing import Label
from catreport.document.figures.catalogue import model_figures
from catreport.render.svg import to_svg
from catreport.wording.text import plain

every_case = pytest.mark.parametrize("name", CASES)


def assert_legible(figure):
    drawing = figure.drawing
    assert drawing.width <= 451, figure.key
    assert drawing.height <= 490.01, figure.key
    labels = {label: extent(label) for label in marks(drawing, Label)}
    for label, (left, top, right, bottom) in labels.items():
        assert 8 <= label.size <= 14
        assert min(left, top, drawing.width - right, drawing.height - bottom) >= 0, (figure.key, plain(label.text))
    for (first, a), (second, b) in combinations(labels.items(), 2):
        apart = a[2] <= b[0] or b[2] <= a[0] or a[3] <= b[1] or b[3] <= a[1]
        assert apart, (figure.key, plain(first.text), plain(second.text))
    for mark in drawing.marks:
        if not isinstance(mark, Label):
            assert ((corners(mark) >= 0) & (corners(mark) <= (drawing.width, drawing.height))).all(), figure.key


@every_case
def test_fits_the_page_with_nothing_clipped_or_overlapping(name):
    for figure in case(name)[2].values():
        assert_legible(figure)


@every_case
def test_words_are_whole_sentences(name):
    for kind, figure in case(name)[2].items():
        note = plain(figure.notes[0])
        assert figure.key == f"m.{kind}"
        assert note.startswith("Note. ")
        assert plain(figure.title)[0].isupper()
        assert len(figure.alt) > 40
        for text in (note, figure.alt):
            assert text.endswith("."), text
            assert not re.search(r"[a-z)]\.[A-Z]|\.\.|\s[,;]|\s\.(?!\d)|None|\bnan\b|—", text), text


@every_case
def test_svg_is_small_and_holds_the_text(name):
    for figure in case(name)[2].values():
        svg = to_svg(figure.drawing)
        tree = ElementTree.fromstring(svg)
        assert ["".join(text.itertext()) for text in tree.findall("{*}text")] == list(figure.drawing.texts)
        assert len(tree.findall("{*}path")) <= 60
        assert len(svg) < 70_000


def test_bytes_are_the_same_in_another_process():
    program = (
        "import pickle, sys\n"
        "from catreport.document.figures.catalogue import model_figures\n"
        "from catreport.render.svg import to_svg\n"
        "from catreport.wording.sentences import Wording\n"
        "for model, plots in pickle.load(sys.stdin.buffer):\n"
        "    for figure in model_figures('m', model, plots, Wording()).values():\n"
        "        sys.stdout.buffer.write(to_svg(figure.drawing).encode())\n"
    )
    cases = [case(name) for name in ("large", "long_crossed", "covariates")]
    given = pickle.dumps([(model, plots) for model, plots, _ in cases])
    other = subprocess.run([sys.executable, "-c", program], input=given, capture_output=True, check=True)
    assert other.stdout.decode() == "".join(to_svg(f.drawing) for *_, figures in cases for f in figures.values())


@pytest.mark.parametrize(
    ("name", "kinds"),
    [
        ("treatment", "counts means.spray coefficients pairs.spray diagnostics"),
        (
            "slopes",
            "counts correlations means.cyl slopes.cyl:wt slopes.wt slopes.hp coefficients pairs.cyl diagnostics",
        ),
        ("no_intercept", "counts means.spray pairs.spray diagnostics"),
        ("intercept_only", "diagnostics"),
        ("grades", "counts means.g slopes.x0 coefficients pairs.g diagnostics"),
    ],
)
def test_a_model_has_the_figures_that_suit_it(name, kinds):
    assert list(case(name)[2]) == kinds.split()


def test_a_figure_is_drawn_only_when_asked_for():
    model, plots, _ = case("treatment")
    figures = model_figures("m", model, {**plots, "points": {"residual": plots["points"]["residual"]}}, WORDING)
    assert "diagnostics" in figures
    assert "slopes.spray" not in figures
