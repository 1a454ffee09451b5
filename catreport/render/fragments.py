"""Text, a table or a figure as HTML within someone else's page, such as a notebook."""

from collections.abc import Sequence
from pathlib import Path

from catreport.document.blocks import Figure, Table
from catreport.render.html import HtmlWriter
from catreport.render.pictures import PIXELS
from catreport.render.templating import fill
from catreport.wording.text import Text

WRITER = HtmlWriter({}, None)
NO_MATH = "tex2jax_ignore mathjax_ignore"  # or MathJax would take what lies between two dollar signs for a formula


def text_html(paragraphs: Sequence[Text]) -> str:
    """On one line and in spans, so that it can stand within a sentence. It takes the page's font."""
    style = ' style="display:block;margin-bottom:.75em"' if paragraphs[1:] else ""
    spans = (f'<span class="{NO_MATH}"{style}>{WRITER.text(text)}</span>' for text in paragraphs)
    return _without_backticks("".join(spans) or "<span></span>")


def float_html(block: Table | Figure, overrides: Path | None) -> str:
    writing = {"text": WRITER.text, "rows": WRITER.rows, "image": WRITER.image}
    values = {"item": block, "no_math": NO_MATH, "pixels": PIXELS, **writing}
    return _without_backticks(fill("pages/fragment.html.j2", overrides, values))


def _without_backticks(html: str) -> str:
    """Quarto sets HTML between backticks, which one in a user's text would close."""
    return html.replace("`", "&#96;")
