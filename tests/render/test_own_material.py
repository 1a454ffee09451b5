"""The authors' images, tables and footnotes, from the config to each format."""

import csv
import io
import re
import shutil
import subprocess
import sys
import zipfile

import pypdfium2
import pytest
from building import ONE_MODEL
from document.manuscript.material import image, svg
from needs import needing
from PIL import Image
from render.reading import compile_tex, convert_word, html_text, pages_of, squeezed

CELLS = ["=1+1", "@SUM(A1)", r"\input{other} 100% $x_1$ ^^5c", "<script>1</script> & more"]
TEXT = """See {{ figure.a }}, {{ table.t }} and {{ figure.c }}.[^n]

[^n]: A [linked](https://example.org/a_b#c) note on 50% of {{ plain.n }} \\relax.

![First Picture](a.png)

Note. Its own note.

![Second Picture](b.jpg)

![Third Picture](c.svg)

![Awkward Cells](t.csv)
"""
COLOURS = {"a.png": (255, 0, 255), "b.jpg": (0, 255, 255), "c.svg": (0, 255, 0)}
OPENING = {"subtitle": "A <Second> & Line", "author": ["First Author", "Second Author"], "introduction": "text.md"}


@pytest.fixture
def study(study):
    files = {
        "text.md": TEXT.encode(),
        "a.png": image(COLOURS["a.png"]),
        "b.jpg": image(COLOURS["b.jpg"], format="JPEG"),
        "c.svg": svg('<rect width="96" height="48" fill="#0f0"/>').encode(),
        "t.csv": "\n".join(["Stub,Cell", *(f"{cell},{cell}" for cell in CELLS)]).encode(),
    }
    for name, content in files.items():
        (study.folder / name).write_bytes(content)
    study.configure(models=ONE_MODEL, report=OPENING, output={"formats": ["html"], "tables": True})
    return study


def assert_has_the_words(text):
    expected = ["A <Second> & Line", "First Author and Second Author", "See Figure 1, Table 1 and Figure 2."]
    expected += ["Figure 3 Second Picture", "Note. Its own note.", r"A linked note on 50% of 36 \relax."]
    for words in [*expected, *(cell.removesuffix(" ^^5c") for cell in CELLS)]:
        assert squeezed(words) in squeezed(text)


def shows(picture, colour):
    counts = picture.convert("RGB").getcolors(1 << 24)
    return sum(n for n, seen in counts if max(abs(a - b) for a, b in zip(seen, colour, strict=True)) < 9) > 1000


def test_a_web_page(study):
    study.run()
    page = study.text()
    assert_has_the_words(html_text(page.encode()))
    assert re.findall(r'<img alt="\w+ Picture"[^>]* src="data:image/([a-z]+)', page) == ["png", "svg", "jpeg"]
    assert "<script" not in page and "<svg" not in page
    assert '<a id="call.1" href="#footnote.1"' in page and '<a id="footnote.1" href="#call.1"' in page


@pytest.mark.parametrize(
    "format", [needing("pdf", "pdf"), needing("docx", "font", "libreoffice"), needing("tex", "pdf", "pdflatex")]
)
@pytest.mark.needs()
def test_on_paper(study, tmp_path, format):
    study.run("--format", format)
    folder = shutil.copytree(study.out, tmp_path / "copy")
    pdf = {"tex": compile_tex, "docx": convert_word, "pdf": lambda _: (folder / "report.pdf").read_bytes()}[format](
        folder
    )
    pages = pages_of(pdf)
    assert_has_the_words("".join(page.text for page in pages))
    assert "linked note" in pages[0].text
    first = pypdfium2.PdfDocument(pdf)[0].render().to_pil()
    assert all(shows(first, colour) for colour in COLOURS.values())
    assert first.convert("L").histogram()[0] < 2000  # so no rule has become a bar


@pytest.mark.needs("font")
def test_word_has_real_footnotes_with_their_own_links(study):
    study.run("--format", "docx")
    with zipfile.ZipFile(study.out / "report.docx") as file:
        assert b'<w:footnoteReference w:id="1"/>' in file.read("word/document.xml")
        assert b"https://example.org/a_b#c" in file.read("word/_rels/footnotes.xml.rels")
        assert b"footnotes+xml" in file.read("[Content_Types].xml")


def test_a_report_without_them_loads_none_of_their_readers(study):
    study.configure(models=ONE_MODEL)
    code = "import sys, catreport; catreport.run(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code, study.config], capture_output=True, text=True).stdout.split()
    assert "catreport.render.html" in loaded
    assert not {"markdown_it", "PIL", "resvg_py"} & set(loaded)


def test_no_cell_becomes_a_formula(study):
    study.run()
    rows = list(csv.reader(io.StringIO(study.text("tables/table-t.csv"))))
    assert rows[1:3] == [["'=1+1"] * 2, ["'@SUM(A1)"] * 2]


@pytest.mark.needs("pdf")
def test_every_file_is_the_same_from_another_process(study, tmp_path):
    output = {"formats": ["html", "pdf", "docx", "tex"], "figures": ["svg", "png", "pdf"]}
    study.configure(models=ONE_MODEL, report=OPENING, output=output)
    study.run()
    first = study.files()
    for name, colour in COLOURS.items():
        assert shows(Image.open(io.BytesIO(first[f"figures/figure-{name[0]}.png"])), colour)
    shutil.rmtree(study.out)
    study.launch("--force", "--jobs", "2")
    assert study.files() == first


@pytest.mark.needs("font")
@pytest.mark.parametrize("family", ["No Such Font", "Times New Roman", "sans-serif", "monospace"])
def test_an_svgs_text_is_drawn_whatever_font_it_asks_for(study, family):
    (study.folder / "c.svg").write_text(svg(f'<text y="40" font-size="40" font-family="{family}">Arm</text>'))
    study.configure(models=ONE_MODEL, report=OPENING, output={"formats": ["html"], "figures": ["png"]})
    study.run()
    assert shows(Image.open(study.out / "figures/figure-c.png"), (0, 0, 0))


@pytest.mark.parametrize(
    ("name", "content"), [("a.png", image("blue")), ("t.csv", b"a,b\n1,2"), ("text.md", b"New.")], ids=range(3)
)
def test_a_changed_file_is_built_again(study, name, content):
    study.run()
    before = study.text()
    assert "Nothing has changed" in study.run().err
    (study.folder / name).write_bytes(content)
    study.run()
    assert study.text() != before
    (study.folder / name).unlink()
    assert "There is no file" in study.run(code=2).err
