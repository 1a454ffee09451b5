"""What a test may need beyond Python. `@pytest.mark.needs("pdf", ...)` skips it on a machine that lacks one.

A test that only does more where there is more asks `has`, and is marked `needs()`, so that CI runs it with everything.
"""

import shutil
import subprocess
from functools import cache
from pathlib import Path

import pytest

from catreport.document.blocks import Document, Figure
from catreport.document.drawing import Drawing, Label
from catreport.errors import InputError
from catreport.render.outputs import side_files
from catreport.wording.text import Run

EUROPEAN = "aχ−Ж"


def answer(program, *words):
    """What a program prints, or nothing where it is not installed."""
    path = shutil.which(program)
    return subprocess.run([path, *words], capture_output=True, text=True).stdout.strip() if path else ""


def draws(characters, format="png"):
    figure = Figure("probe", (), Drawing(60, 20, (Label((Run(characters),), 2, 14, 10),)), "")
    try:
        side_files(Document("", (figure,)), [format], False)
    except InputError:
        return False
    return True


def font_files(pattern):
    return [Path(line) for line in answer("fc-list", "-f", "%{file}\n", pattern).splitlines()]


def axe_script():
    return Path(answer("npm", "root", "-g"), "axe-core", "axe.min.js")


# Each need, with its description and the way to tell that it is met.
NEEDS = {
    "font": ("a font with Latin, Greek and Cyrillic letters", lambda: draws(EUROPEAN)),
    "pdf": ("Pango and a font", lambda: has("font") and draws(EUROPEAN, "pdf")),
    "cjk": ("a Japanese font", lambda: has("font") and draws("対ひ")),
    "hebrew": ("a Hebrew font", lambda: has("font") and draws("א")),
    "dejavu": ("the font DejaVu Sans", lambda: font_files("DejaVu Sans:style=Book")),
    "times": (
        "Times New Roman or Liberation Serif",
        lambda: font_files("Times New Roman") or font_files("Liberation Serif"),
    ),
    "chromium": ("Chromium", lambda: shutil.which("chromium")),
    "axe": ("axe-core (npm install -g axe-core)", lambda: axe_script().exists()),
    "libreoffice": ("LibreOffice", lambda: shutil.which("soffice")),
    "pdflatex": ("pdfLaTeX and the apa7 class", lambda: shutil.which("pdflatex") and answer("kpsewhich", "apa7.cls")),
    "xelatex": ("XeLaTeX and the apa7 class", lambda: has("pdflatex") and shutil.which("xelatex")),
    "lualatex": ("LuaLaTeX and the apa7 class", lambda: has("pdflatex") and answer("kpsewhich", "luaotfload.sty")),
    "git": ("git", lambda: shutil.which("git")),
    "bash": ("bash", lambda: shutil.which("bash")),
}


@cache
def has(name):
    return bool(NEEDS[name][1]())


def require(*names):
    for name in names:
        if not has(name):
            pytest.skip(f"needs {NEEDS[name][0]}")


def needing(value, *names):
    """One case of a parametrized test."""
    return pytest.param(value, marks=pytest.mark.needs(*names))
