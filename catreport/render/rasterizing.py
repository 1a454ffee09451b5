"""An author's SVG as pixels, in fonts that this computer has."""

import io
import re
from functools import cache, lru_cache

from PIL import Image
from resvg_py import svg_to_bytes

from catreport.document.blocks import Picture
from catreport.errors import InputError
from catreport.limits import OWN_FLOATS

DPI = 600  # what journals ask of line art
SANS = ("Arial", "Helvetica", "Liberation Sans", "DejaVu Sans")
SERIF = ("Times New Roman", "Liberation Serif", "DejaVu Serif")
MONO = ("Courier New", "Liberation Mono", "DejaVu Sans Mono")
ASKS_FOR_SERIF = re.compile(r"""font(?:-family)?[:=]"?[^;"<>]{0,200}?(?:Times|Georgia|Cambria|(?<![-\w])serif)""")


@lru_cache(maxsize=OWN_FLOATS)
def rasterized(picture: Picture) -> bytes:
    svg, sans = picture.content.decode(), _installed(SANS)
    serif = _installed(SERIF) or sans
    try:
        png = svg_to_bytes(
            svg_string=svg,
            width=round(picture.width * DPI / 72),
            dpi=96,
            background="#fff",
            font_family=serif,
            # resvg sets every font that it lacks in this one, where a browser would find a like one.
            serif_family=serif if ASKS_FOR_SERIF.search(svg) else sans,
            sans_serif_family=sans,
            monospace_family=_installed(MONO) or sans,
        )
    except ValueError as error:
        raise InputError(f"An SVG of yours cannot be drawn: {error}. Export it as PNG.") from None
    # Without its alpha channel, which costs a PDF a second image.
    Image.open(io.BytesIO(png)).convert("RGB").save(saved := io.BytesIO(), "PNG", compress_level=3)
    return saved.getvalue()


def has_a_font() -> bool:
    """One of those that figures are lettered in."""
    return _installed(SANS) is not None


@cache
def _installed(families: tuple[str, ...]) -> str | None:
    """The first of these. In a font that it lacks, resvg draws nothing and tells no one."""
    svg = '<svg xmlns="http://www.w3.org/2000/svg" width="20" height="20"><text y="15">a</text></svg>'
    for family in families:
        if Image.open(io.BytesIO(svg_to_bytes(svg_string=svg, font_family=family, serif_family=family))).getbbox():
            return family
    return None
