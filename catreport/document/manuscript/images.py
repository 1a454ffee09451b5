"""An author's image file as a picture: upright, on white, sized, and without its metadata."""

import io
import re
import warnings
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from PIL import Image, ImageOps

from catreport.document.blocks import Picture
from catreport.document.manuscript.own_files import LineError
from catreport.errors import InputError
from catreport.limits import IMAGE_PIXELS, OWN_FLOATS
lazy from catreport.document.manuscript.svg_cleaning import svg_picture

FORMATS = ("PNG", "JPEG", "TIFF", "GIF", "WEBP")
LINE, PAGE = 468, 648  # points, within the margins of a letter page
POINTS = {"%": LINE / 100, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4, "pt": 1, "px": 0.75}
WIDTH = re.compile(rf"(\d{{0,4}}\.?\d{{1,4}}) ?({'|'.join(POINTS)})")
SCREEN_DPI = 96
SMALLEST = 4  # points
SLIMMEST = 100  # one side over the other
TOO_MANY_PIXELS = f"has more than {IMAGE_PIXELS:,} pixels, which is the limit. Scale it down."


def picture_of(content: bytes, path: Path, width: str | None) -> Picture:
    try:
        picture = _read(content, path)
    except LineError as error:
        raise InputError(f"{path}, line {error.line}: {error}") from None
    except InputError as error:
        raise InputError(f"{path} {error}") from None
    if not 1 / SLIMMEST <= picture.width / picture.height <= SLIMMEST:
        raise InputError(f"{path} is over {SLIMMEST} times as long as it is broad, so it would print as a line.")
    wanted = _points(width) if width else max(picture.width, SMALLEST)
    points = min(wanted, LINE, PAGE * picture.width / picture.height)
    return replace(picture, width=points, height=picture.height * points / picture.width)


def _points(width: str) -> float:
    found = WIDTH.fullmatch(width)
    points = float(found[1]) * POINTS[found[2]] if found else 0
    if points < SMALLEST:
        raise InputError(f"'{width}' is no width for a figure. Write it as in width=80%, width=4in or width=10cm.")
    return points


@lru_cache(maxsize=OWN_FLOATS)
def _read(content: bytes, path: Path) -> Picture:
    """Once for all the reports of a build."""
    return svg_picture(content, str(path), opened) if path.suffix.lower() == ".svg" else _raster(opened(content))


def opened(content: bytes) -> Image.Image:
    """Decoded, once its header has shown it to be within the limit."""
    try:
        with warnings.catch_warnings(action="ignore"):
            image = Image.open(io.BytesIO(content), formats=FORMATS)
            if image.width * image.height > IMAGE_PIXELS:
                raise InputError(TOO_MANY_PIXELS)
            # A camera's JPEG may hold further views of its one picture.
            if image.format != "MPO" and getattr(image, "is_animated", False):
                raise InputError("has several pages or frames. Save the one that you want as PNG.")
            image.load()
            ImageOps.exif_transpose(image, in_place=True)
    except Image.DecompressionBombError:
        raise InputError(TOO_MANY_PIXELS) from None
    except OSError, ValueError, SyntaxError, EOFError, TypeError:
        raise InputError("is damaged, or is no PNG, JPEG, TIFF, GIF or WebP image. Export it again.") from None
    return image


def _raster(image: Image.Image) -> Picture:
    across, down = (float(each) for each in image.info.get("dpi", (0, 0)))
    dpi = across if across >= SCREEN_DPI / 2 and round(across) == round(down) else SCREEN_DPI
    flat, saved = _on_white(image), io.BytesIO()
    profile = None if image.mode == "CMYK" else image.info.get("icc_profile")
    flat.info = {}
    is_photo = image.format in ("JPEG", "MPO")
    if is_photo:
        flat.save(saved, "JPEG", quality=95, subsampling=0, icc_profile=profile)
    else:
        flat.save(saved, "PNG", compress_level=3, icc_profile=profile)
    return Picture(image.width * 72 / dpi, image.height * 72 / dpi, "jpeg" if is_photo else "png", saved.getvalue())


def _on_white(image: Image.Image) -> Image.Image:
    """In eight bits of grey or of colour, which every format shows alike."""
    if image.mode in ("I", "F", "LAB"):
        raise InputError("has a kind of pixel that a page cannot show. Save it as an 8-bit PNG.")
    if image.mode.startswith("I;16"):  # which `convert` would clip to white
        return image.convert("I").point(lambda value: value / 257).convert("L")
    mode = "L" if image.mode in ("1", "L", "LA") else "RGB"
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert(mode)
