import io
import re

import docx
import pytest
from render.documents import ordinary
from render.reading import HTML, PDF, WORD, pages_of, write

from catreport.cli import main
from catreport.errors import InputError
from catreport.render.outputs import render

PAGES = {"html": "pages/report.html.j2", "pdf": "styles/paper.css", "docx": "word/styles.xml.j2"}


@pytest.mark.needs("pdf")
def test_the_copies_give_the_same_report_and_a_change_to_them_shows(tmp_path):
    assert main(["templates", str(tmp_path)]) == 0
    assert not list(tmp_path.rglob("*.py*")) and list(tmp_path.glob("sentences/*.j2"))
    for format in ("html", "docx", "tex"):
        assert render(ordinary(), format, tmp_path) == render(ordinary(), format, None)

    def change(name, old, new):
        (tmp_path / name).write_text((tmp_path / name).read_text("utf-8").replace(old, new), "utf-8")

    change("word/styles.xml.j2", "Times New Roman", "Calibri")
    change("pages/report.tex.j2", "mathptmx", "mathpazo")
    (tmp_path / "styles/custom.css").write_text("h1::after { content: ' (Draft)' }")
    word = docx.Document(io.BytesIO(render(ordinary(), "docx", tmp_path)["report.docx"]))
    assert word.styles.element.xpath("w:docDefaults//w:rFonts/@w:ascii") == ["Calibri"]
    assert b"mathpazo" in render(ordinary(), "tex", tmp_path)["report.tex"]
    assert b"(Draft)" in render(ordinary(), "html", tmp_path)["report.html"]
    assert "Diet and Lifetime (Draft)" in pages_of(render(ordinary(), "pdf", tmp_path)["report.pdf"])[0].text


def test_copying_overwrites_nothing(tmp_path, capsys):
    write({"styles/custom.css": b"mine"}, tmp_path)
    (tmp_path / "styles/paper.css").symlink_to(tmp_path / "elsewhere")
    assert main(["templates", str(tmp_path)]) == 0
    assert (tmp_path / "styles/custom.css").read_bytes() == b"mine" and not (tmp_path / "elsewhere").exists()
    assert (tmp_path / "styles/screen.css").exists()
    assert capsys.readouterr().out.count("Kept your") == 2


def test_copying_onto_a_file_is_refused(tmp_path, capsys):
    (tmp_path / "taken").write_text("mine")
    assert main(["templates", str(tmp_path / "taken")]) == 2
    assert "Cannot write" in capsys.readouterr().err


@pytest.mark.parametrize("format", [HTML, PDF, WORD])
@pytest.mark.parametrize(
    "fault",
    [
        b"{% if %}",
        b"{{ documnet.title }}",
        b"{{ 1 / 0 }}",
        b"{{ document.__class__.__mro__ }}",
        b"{{ text(3) }}",
        b"{% include '../private.txt' %}",
    ],
)
@pytest.mark.quick
def test_a_broken_template_is_named_with_its_line(format, fault, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    write({PAGES[format]: b"\n\n" + fault + b"\n"}, tmp_path / "mine")
    with pytest.raises(InputError, match=re.escape(f"{tmp_path / 'mine' / PAGES[format]}, line 3")):
        render(ordinary(), format, tmp_path / "mine")


@pytest.mark.needs("font")
def test_broken_latex_and_broken_xml_are_named(tmp_path):
    write({"pages/report.tex.j2": b"\n((( nothing )))", "word/header.xml.j2": b"<a><b></a>"}, tmp_path)
    with pytest.raises(InputError, match=r"report\.tex\.j2, line 2"):
        render(ordinary(), "tex", tmp_path)
    with pytest.raises(InputError, match=r"header\.xml\.j2.*not valid XML"):
        render(ordinary(), "docx", tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.needs("pdf")
def test_a_template_saved_by_notepad_gives_the_same_report(encoding, tmp_path):
    main(["templates", str(tmp_path)])
    for file in [*tmp_path.glob("pages/*"), *tmp_path.glob("styles/*"), *tmp_path.glob("word/*")]:
        file.write_text(file.read_text("utf-8"), encoding, newline="\r\n")
    for format in ("html", "docx", "tex"):
        assert render(ordinary(), format, tmp_path) == render(ordinary(), format, None)


@pytest.mark.needs("font")
def test_a_template_cannot_reach_the_word_package(tmp_path):
    write({"word/body.xml.j2": b"{{ text.__self__.part.save('copy.docx') }}"}, tmp_path)
    with pytest.raises(InputError, match="sandbox"):
        render(ordinary(), "docx", tmp_path)


def test_a_template_in_the_wrong_folder_is_not_ignored(tmp_path):
    write({"custom.css": b"h1 { color: red }"}, tmp_path)
    with pytest.raises(InputError, match=re.escape(f"Move it to {tmp_path / 'styles' / 'custom.css'}")):
        render(ordinary(), "html", tmp_path)
