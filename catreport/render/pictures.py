"""A figure as HTML, for a screen or for WeasyPrint."""

import unicodedata
from dataclasses import replace
from html import escape

from markupsafe import Markup

from catreport.document.blocks import Figure, Picture
from catreport.document.drawing import Drawing, Label
from catreport.render.characters import printable
from catreport.render.svg import FONTS, data_url
from catreport.wording.text import plain
lazy from catreport.render.png import for_print

PIXELS = 1.7  # per point on a screen, so that the labels suit the text around them
BASELINE = 0.35  # ems below the middle of a line
ROOM = 1000  # points, more than any label takes


def on_screen(figure: Figure) -> Markup:
    width, height = figure.drawing.width * PIXELS, figure.drawing.height * PIXELS
    return Markup(_image(figure.drawing, figure.alt, f'width="{width:.0f}" height="{height:.0f}"'))


def on_paper(figure: Figure, width: float, height: float) -> Markup:
    """At this size in points.

    WeasyPrint sets an SVG's text letter by letter, which would reverse Hebrew and unjoin Arabic or Hindi. Such labels
    are laid over the picture as HTML.
    """
    drawing, size = figure.drawing, f'style="width:{width:.2f}pt;height:{height:.2f}pt"'
    if isinstance(drawing, Picture):
        return Markup(_image(for_print(drawing), figure.alt, size))
    shaped = [mark for mark in drawing.marks if isinstance(mark, Label) and _needs_shaping(plain(mark.text))]
    rest = replace(drawing, marks=tuple(mark for mark in drawing.marks if mark not in shaped))
    image = _image(rest, figure.alt, size)
    labels = "".join(_label(label, width / drawing.width) for label in shaped)
    return Markup(f'<div style="position:relative">{image}{labels}</div>' if labels else image)


def _image(drawing: Drawing | Picture, alt: str, size: str) -> str:
    return f'<img alt="{escape(printable(alt))}" {size} src="{data_url(drawing)}">'


def _needs_shaping(text: str) -> bool:
    return not text.isascii() and any(
        unicodedata.bidirectional(c) in ("R", "AL", "NSM") or unicodedata.category(c) == "Mc" for c in text
    )


def _label(label: Label, scale: float) -> str:
    align, before = {"start": ("left", 0), "middle": ("center", ROOM / 2), "end": ("right", ROOM)}[label.anchor]
    size = label.size * scale
    style = (
        f"position:absolute;left:{label.x * scale - before:.2f}pt;top:{label.y * scale - BASELINE * size:.2f}pt;"
        f"width:{ROOM}pt;text-align:{align};font:{size:.2f}pt/0 {FONTS};color:{label.colour}"
    )
    if label.turned:
        style += f";transform:rotate(-90deg);transform-origin:{before}pt {BASELINE}em"
    runs = (
        f'<span style="{"font-style:italic;" * run.italic}{"font-weight:bold" * run.bold}">'
        f"{escape(printable(run.text))}</span>"
        for run in label.text
    )
    return f'<div style="{style}">{"".join(runs)}</div>'
