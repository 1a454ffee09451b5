"""A figure as PNG, through resvg, which needs no system library."""

import io
import struct
import unicodedata
import zlib
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial

from PIL import Image
from resvg_py import svg_to_bytes

from catreport.document.blocks import Figure, Picture
from catreport.document.drawing import Drawing, Label
from catreport.render.fonts import refuse_missing
from catreport.render.rasterizing import rasterized
from catreport.render.svg import to_svg
from catreport.wording.text import Run

DPI = 300
NO_CHARACTER = "\U0010ffff"
HEADER = 33  # bytes of a PNG file
CELL = 24  # points

type Mapper = Callable[[Callable[[str], bytes], Sequence[str]], Iterable[bytes]]  # `map`, or one that shares the work


def figure_pngs(figures: Sequence[Figure], keep_jpeg: bool = False, each: Mapper = map) -> list[bytes]:
    """resvg spends a tenth of a second on compressing a figure, and holds Python's lock, so only a process can help."""
    drawings = [figure.drawing for figure in figures if isinstance(figure.drawing, Drawing)]
    _require_glyphs(drawings)
    drawn = iter(each(_rasterizer(DPI), list(map(to_svg, drawings))))
    return [
        _own(figure.drawing, keep_jpeg) if isinstance(figure.drawing, Picture) else _with_resolution(next(drawn), DPI)
        for figure in figures
    ]


def for_print(picture: Picture) -> Picture:
    """An author's SVG becomes pixels. WeasyPrint knows only part of SVG, and would leave out the rest unsaid."""
    if picture.format != "svg":
        return picture
    _require_glyphs([picture])
    return replace(picture, format="png", content=rasterized(picture), texts=())


def _own(picture: Picture, keep_jpeg: bool) -> bytes:
    picture = for_print(picture)
    if picture.format == "jpeg" and keep_jpeg:
        return picture.content
    image, content = Image.open(io.BytesIO(picture.content)), picture.content
    if picture.format == "jpeg":
        image.save(saved := io.BytesIO(), "PNG", compress_level=3)
        content = saved.getvalue()
    return _with_resolution(content, 72 * image.width / picture.width)


def _with_resolution(png: bytes, dpi: float) -> bytes:
    """resvg states none, and adding this one chunk takes a hundredth of the time of saving the image again."""
    per_metre = round(dpi / 0.0254)
    chunk = b"pHYs" + struct.pack(">IIB", per_metre, per_metre, 1)
    return png[:HEADER] + struct.pack(">I", 9) + chunk + struct.pack(">I", zlib.crc32(chunk)) + png[HEADER:]


def _require_glyphs(drawings: Iterable[Drawing | Picture]) -> None:
    """resvg tells no caller of a missing glyph, so draw each character and see which look like no character."""
    used = {character for drawing in drawings for text in drawing.texts for character in text}
    # One letter stands for ASCII; a mark or a space has no shape of its own.
    characters = [
        NO_CHARACTER,
        *sorted({"a" if c.isascii() else c for c in used if unicodedata.category(c)[0] in "LNPS"}),
    ]
    labels = (Label((Run(c),), 4, CELL * row + 16, 12) for row, c in enumerate(characters))
    sheet = Image.open(io.BytesIO(_rasterizer(72)(to_svg(Drawing(CELL, CELL * len(characters), tuple(labels))))))
    box, *shapes = (sheet.crop((0, top, CELL, top + CELL)).tobytes() for top in range(0, sheet.height, CELL))
    refuse_missing(character for character, shape in zip(characters[1:], shapes, strict=True) if shape == box)


def _rasterizer(dpi: int) -> Callable[[str], bytes]:
    # Left to itself, resvg takes "sans-serif" to mean a font that the drawing has already asked for.
    return partial(svg_to_bytes, dpi=dpi, background="#fff", sans_serif_family="DejaVu Sans")
