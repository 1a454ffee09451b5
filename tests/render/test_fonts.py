import io
import os
import subprocess
import sys

import pytest
from needs import font_files, needing
from PIL import Image
from render.documents import GREEK, JAPANESE, RUSSIAN, figure
from render.reading import pages_of, squeezed

from catreport.document.blocks import Document
from catreport.render.fonts import font_for
from catreport.render.outputs import side_files


def drawn(words, format):
    return side_files(Document("", (figure("f", words=words, height=40),)), [format], False)[f"figures/f.{format}"]


@pytest.mark.parametrize("words", [GREEK, RUSSIAN, needing(JAPANESE, "cjk")])
@pytest.mark.needs("pdf")
@pytest.mark.quick
def test_other_scripts_draw_in_figures(words):
    assert squeezed(pages_of(drawn(words, "pdf"))[0].text) == squeezed(words)
    # Boxes would look the same whichever letters they stood for.
    one, other = (Image.open(io.BytesIO(drawn(letter, "png"))).tobytes() for letter in words[:2])
    assert one != other


@pytest.mark.needs("pdf", "dejavu")
@pytest.mark.quick
def test_a_missing_font_is_named_in_every_format_that_needs_it(tmp_path):
    (tmp_path / "fonts").mkdir()
    (tmp_path / "fonts" / "only.ttf").write_bytes(font_files("DejaVu Sans:style=Book")[0].read_bytes())
    settings = f"<fontconfig><dir>{tmp_path}/fonts</dir><cachedir>{tmp_path}/cache</cachedir></fontconfig>"
    (tmp_path / "fonts.conf").write_text(settings)
    script = """
from render.documents import *
from catreport.errors import InputError
from catreport.render.outputs import render
for words in (RUSSIAN, JAPANESE):
    for format, block in [(f, figure("f", words=words)) for f in ("pdf", "docx", "tex", "html")] + [
        (f, Paragraph(text(words))) for f in ("pdf", "tex")
    ]:
        try:
            print(bool(render(Document("Title", (block,)), format, None)))
        except InputError as error:
            print("Noto Sans CJK" in str(error) and "fonts-noto-cjk" in str(error) and "named")
"""
    settings = {"FONTCONFIG_FILE": str(tmp_path / "fonts.conf"), "PYTHONPATH": os.pathsep.join(sys.path)}
    run = subprocess.run([sys.executable, "-c", script], env=os.environ | settings, capture_output=True, text=True)
    assert run.stdout.split() == ["True"] * 6 + ["named", "named", "named", "True", "named", "named"], run.stderr


@pytest.mark.parametrize(
    ("character", "font"),
    [
        ("한", "Noto Sans CJK"),
        ("ー", "Noto Sans CJK"),
        ("Ж", "DejaVu Sans"),
        ("ภ", "Noto Sans Thai"),
        ("😀", "Noto Color Emoji"),
    ],
)
def test_the_font_suits_the_script(character, font):
    assert font_for(character)[0] == font


@pytest.mark.needs("pdf", "hebrew")
def test_hebrew_reads_leftwards_in_a_figure_and_stays_centred():
    (page,) = pages_of(drawn("אבג", "pdf"))
    first, second, third = (page.boxes[page.text.index(letter)] for letter in "אבג")
    assert first[0] > second[0] > third[0]
    assert (third[0] + first[2]) / 2 == pytest.approx(250, abs=1) and second[1] == pytest.approx(10, abs=1)
