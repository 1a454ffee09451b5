"""Images for the tests to include, and a paper's refusals."""

import io

import pytest
from document.manuscript.papers import document
from PIL import Image

from catreport.errors import InputError

ALONE = {"sections": ["text.md"], "appendices": [], "supplement": []}


def image(colour="red", size=(96, 48), format="PNG", mode="RGB", **options):
    Image.new(mode, size, colour).save(saved := io.BytesIO(), format, **options)
    return saved.getvalue()


def svg(inside="", root='width="96" height="48"'):
    spaces = 'xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink"'
    return f"<svg {spaces} {root}>\n{inside}</svg>"


def paper(folder, text, files=None, **keys):
    return document(folder, {"text.md": text, **(files or {})}, ALONE, **keys)


def refusal(folder, text, files=None, **keys):
    """The one problem's message, without the folder's name."""
    with pytest.raises(InputError) as refused:
        paper(folder, text, files, **keys)
    (problem,) = refused.value.problems
    return problem.message.replace(f"{folder}/", "")
