import io
import os
import subprocess
import sys
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pypdf
import pytest
from render.documents import as_manuscript, hard, ordinary
from render.reading import decimals, pages_of, printed, write

from catreport.errors import InputError
from catreport.render.outputs import render, require


@pytest.fixture
def server():
    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.server.asked.append(self.path)
            self.send_error(404)

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.asked = []
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


@pytest.mark.parametrize(
    "markup",
    [
        '<link rel="attachment" href="URL">',
        '<a rel="attachment" href="URL">x</a>',
        '<img src="URL">',
        '<link rel="stylesheet" href="URL">',
        "<style>@import url(URL);</style>",
        '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><image href="URL" width="9" height="9"/></svg>',
    ],
)
@pytest.mark.needs("pdf")
@pytest.mark.quick
def test_a_template_can_fetch_no_file_or_url(markup, server, tmp_path):
    (tmp_path / "private.txt").write_text("private")
    for url in ((tmp_path / "private.txt").as_uri(), f"http://127.0.0.1:{server.server_port}/a"):
        write({"pages/report.html.j2": markup.replace("URL", url).encode()}, tmp_path)
        with pytest.raises(InputError, match="opens no URL or file"):
            render(ordinary(), "pdf", tmp_path)
    assert server.asked == []


@pytest.mark.needs("pdf")
@pytest.mark.quick
def test_a_picture_is_never_silently_left_out(tmp_path):
    write({"pages/report.html.j2": b'<img src="logo.png">'}, tmp_path)
    with pytest.raises(InputError, match=r"logo\.png"):
        render(ordinary(), "pdf", tmp_path)


@pytest.mark.needs("pdf")
def test_tables_are_fitted_to_a_wider_font_and_wider_margins(tmp_path):
    write({"styles/custom.css": b"html { font-family: monospace } @page { margin: 1.3in }"}, tmp_path)
    pages = pages_of(render(hard(), "pdf", tmp_path)["report.pdf"])
    whole = [decimals("\n".join(page.text for page in some)) for some in (pages, printed(hard(), "pdf"))]
    assert whole[0] == whole[1]
    for page in pages:
        assert all(box[2] < page.width - 92 for c, box in zip(page.text, page.boxes, strict=True) if c.strip())


@pytest.mark.needs("pdf")
@pytest.mark.quick
def test_metadata_and_outline():
    file = pypdf.PdfReader(io.BytesIO(render(as_manuscript(ordinary()), "pdf", None)["report.pdf"]))
    assert (file.metadata.title, file.metadata.subject) == ("Diet and Lifetime", "data sha256 abc_123")
    assert file.metadata.author == "First Author, Second Author, Third Author"
    assert file.metadata.creation_date.isoformat() == "2024-03-05T06:07:08+00:00"
    assert "Results" in str(file.outline)
    undated = pypdf.PdfReader(io.BytesIO(render(replace(ordinary(), date=None), "pdf", None)["report.pdf"]))
    assert undated.metadata.creation_date is None


@pytest.fixture
def no_pango(tmp_path):
    """A folder with a WeasyPrint that fails as the real one does without its libraries."""
    (tmp_path / "weasyprint.py").write_text("print('banner')\nraise OSError('cannot load library')")
    return tmp_path


@pytest.mark.parametrize(("platform", "command"), [("linux", "apt-get"), ("darwin", "brew"), ("win32", "pacman")])
@pytest.mark.parametrize("wanted", [(["html", "pdf"], []), (["tex"], []), (["html"], ["pdf"])])
def test_without_pango_the_message_says_what_to_type(no_pango, monkeypatch, capsys, platform, command, wanted):
    monkeypatch.syspath_prepend(no_pango)
    monkeypatch.delitem(sys.modules, "weasyprint", raising=False)
    monkeypatch.setattr(sys, "platform", platform)
    with pytest.raises(InputError, match=f"(?s){command} .*pango.*--format html"):
        require(*wanted)
    assert capsys.readouterr().out == ""


@pytest.mark.needs("font")
def test_html_word_and_png_need_no_pango(no_pango):
    script = """
from render.documents import ordinary
from catreport.render.outputs import *
require(["html", "docx"], ["svg", "png"])
print(*render(ordinary(), "html", None), *render(ordinary(), "docx", None))
print(*side_files(ordinary(), ["png"], False))
"""
    environment = os.environ | {"PYTHONPATH": os.pathsep.join([str(no_pango), *sys.path])}
    run = subprocess.run([sys.executable, "-c", script], env=environment, capture_output=True, text=True)
    assert run.stdout.split() == ["report.html", "report.docx", "figures/means.png"], run.stderr
