"""An author's SVG, written anew from the elements that only draw. One that could run or fetch anything is refused."""

import re
from base64 import b64decode
from collections.abc import Callable, Iterator
from functools import cache
from math import isfinite
from xml.etree.ElementTree import Element, TreeBuilder, tostring
from xml.parsers import expat

from catreport.document.blocks import BLANK, Picture
from catreport.document.manuscript.own_files import LineError
from catreport.document.manuscript.picture_text import with_names
from catreport.errors import InputError
from catreport.limits import SVG_DEPTH, SVG_ELEMENTS

SVG, XLINK = "http://www.w3.org/2000/svg", "http://www.w3.org/1999/xlink"
PREFIXED = {f"{XLINK} href": "xlink:href", "http://www.w3.org/XML/1998/namespace space": "xml:space"}
DRAWING = re.compile(
    "svg|g|a|defs|symbol|use|switch|style|path|rect|circle|ellipse|line|poly(line|gon)|image|text|tspan|textPath"
    "|marker|pattern|clipPath|mask|(linear|radial)Gradient|stop|filter|fe[A-Z][A-Za-z]+"
)
UNSEEN = ("metadata", "title", "desc", "font")  # no browser reads SVG's own fonts
NOT_FOR_DRAWING = re.compile("data-.*|aria-.*|content")
FETCHING = re.compile(r"""@import|\\|(?:image-set|image|src)\(|url\((?!\s*['"]?(?:#|data:font/))""", re.IGNORECASE)
EMBEDDED = re.compile(r"data:image/(?:png|jpe?g|gif|webp);base64,")
REFERENCE = re.compile(r"""url\(\s*['"]?#([^)'"\s]+)""")
LENGTH = re.compile(r"\s*([\d.]+(?:e[+-]?\d+)?)\s*(px|pt|pc|in|cm|mm|)\s*", re.IGNORECASE)
POINTS = {"": 0.75, "px": 0.75, "pt": 1, "pc": 12, "in": 72, "cm": 72 / 2.54, "mm": 72 / 25.4}
EXPORT = "Export it as plain SVG, or as PNG."
TOO_MANY = f"draws more than {SVG_ELEMENTS:,} elements, which is the limit. Export it as PNG."
TOO_DEEP = f"is nested more than {SVG_DEPTH} deep, which is the limit. {EXPORT}"


def svg_picture(content: bytes, file: str, check_image: Callable[[bytes], object]) -> Picture:
    """An error without a line goes on from the file's name, as in "is nested…"."""
    cleaner = _Cleaner(check_image)
    root = cleaner.tree_of(content)
    _check_reuse(root)
    width, height = _size(root)
    root.attrib.setdefault("viewBox", f"0 0 {width / POINTS['px']:g} {height / POINTS['px']:g}")
    root.attrib |= {"xmlns": SVG, "xmlns:xlink": XLINK, "width": f"{width:g}pt", "height": f"{height:g}pt"}
    texts, quoting = [], []
    for text, lines in cleaner.lines.items():
        places = list(_stretches(text))
        stretches = [getattr(*place) or "" for place in places]
        if "{{" in (words := "".join(stretches)):
            quoting.append(with_names(stretches, lines, file))
            for place in places:
                setattr(*place, BLANK)
        else:
            texts.append(words)
    return Picture(width, height, "svg", tostring(root, "unicode").encode(), tuple(texts), tuple(quoting))


def _stretches(element: Element) -> Iterator[tuple[Element, str]]:
    """Where an element keeps the words that it draws, in their order."""
    if element.tag != "style":
        yield element, "text"
    for child in element:
        yield from _stretches(child)
        yield child, "tail"


class _Cleaner:
    """Leaves out comments, instructions, metadata and the editors' own namespaces."""

    def __init__(self, check_image: Callable[[bytes], object]) -> None:
        self.check_image = check_image
        self.builder, self.parser = TreeBuilder(), expat.ParserCreate(namespace_separator=" ")
        self.open: list[str | None] = []  # None for an element that is left out
        self.count = 0
        self.lines: dict[Element, list[int]] = {}  # of each character of each <text>

    def tree_of(self, content: bytes) -> Element:
        self.parser.StartElementHandler, self.parser.EndElementHandler = self._start, self._end
        self.parser.CharacterDataHandler, self.parser.EntityDeclHandler = self._data, self._entity
        self.parser.SkippedEntityHandler = self._entity
        try:
            self.parser.Parse(content, True)
        except expat.ExpatError as error:
            raise LineError(error.lineno, f"This is not SVG: {expat.ErrorString(error.code)}.") from None
        except LookupError, ValueError:
            raise InputError("is in an encoding that cannot be read. Save it as UTF-8.") from None
        return self.builder.close()

    def _refusal(self, reason: str) -> LineError:
        return LineError(self.parser.CurrentLineNumber, reason)

    def _entity(self, *_: object) -> None:
        raise self._refusal(f"An SVG cannot have entities of its own. {EXPORT}")

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        space, _, tag = name.rpartition(" ")
        self.count += 1
        if self.count > SVG_ELEMENTS or len(self.open) >= SVG_DEPTH:
            raise InputError(TOO_MANY if self.count > SVG_ELEMENTS else TOO_DEEP)
        if not self.open and (tag != "svg" or space not in (SVG, "")):
            raise self._refusal("This is not SVG, as it does not start with <svg>.")
        if space not in (SVG, "") or tag in UNSEEN or self.open[-1:] == [None]:
            self.open.append(None)
            return
        if tag in ("foreignObject", "flowRoot"):
            raise self._refusal(
                f"<{tag}> holds text that would be missing in print. Export it as PNG, or with plain text for labels."
            )
        if not DRAWING.fullmatch(tag):
            raise self._refusal(f"A figure can only draw, so it cannot hold <{tag}>. {EXPORT}")
        named = {PREFIXED.get(key, key): value for key, value in attributes.items()}
        kept = {key: value for key, value in named.items() if " " not in key and not NOT_FOR_DRAWING.fullmatch(key)}
        if tag == "a":  # what it holds is drawn, and leads nowhere
            tag = "tspan" if "text" in self.open else "g"
            kept = {key: value for key, value in kept.items() if not key.endswith("href")}
        for key, value in kept.items():
            self._check(tag, key, value)
        element = self.builder.start(tag, kept)
        if tag == "text" and {"text", "style"}.isdisjoint(self.open):
            self.lines[element] = []
        self.open.append(tag)

    def _check(self, tag: str, key: str, value: str) -> None:
        if key.lower().startswith("on"):
            raise self._refusal(f"A figure can only draw, so it cannot hold a script, as `{key}` does. {EXPORT}")
        if not key.lower().endswith("href"):
            self._check_style(value)
        elif tag in ("image", "feImage") and (embedded := EMBEDDED.match(value)):
            try:
                self.check_image(b64decode(value[embedded.end() :]))
            except (InputError, ValueError) as error:
                reason = error if isinstance(error, InputError) else "is damaged. Export it again."
                raise self._refusal(f"The image that is embedded here {reason}") from None
        elif tag == "image" or not value.startswith("#"):
            raise self._refusal(
                f"A figure cannot draw on another file, such as '{value[:60]}'. Embed it as PNG or JPEG."
            )

    def _check_style(self, style: str) -> None:
        if found := FETCHING.search(style):
            raise self._refusal(f"A figure's style cannot hold '{found[0]}', which could load another file. {EXPORT}")

    def _data(self, text: str) -> None:
        if self.open[-1]:
            self.builder.data(text)
            if "text" in self.open and "style" not in self.open:
                next(reversed(self.lines.values())).extend([self.parser.CurrentLineNumber] * len(text))

    def _end(self, _: str) -> None:
        if tag := self.open.pop():
            element = self.builder.end(tag)
            if tag == "style":
                element.text, element[:] = "".join(element.itertext()), []
                self._check_style(element.text)


def _check_reuse(root: Element) -> None:
    """A few elements that each reuse the last several times would take hours to draw."""
    by_id: dict[str, list[Element]] = {}
    for element in root.iter():
        by_id.setdefault(element.get("id", ""), []).append(element)

    @cache
    def drawn(element: Element, depth: int) -> int:
        if depth > SVG_DEPTH:
            raise InputError(TOO_DEEP)
        names = [
            name
            for key, value in element.items()
            for name in ([value[1:]] if key.endswith("href") and value[:1] == "#" else REFERENCE.findall(value))
        ]
        count = 1
        for part in (*element, *(reused for name in names if name for reused in by_id.get(name, ()))):
            if (count := count + drawn(part, depth + 1)) > SVG_ELEMENTS:
                raise InputError(TOO_MANY)
        return count

    drawn(root, 1)


def _size(root: Element) -> tuple[float, float]:
    """In points. What `width` and `height` leave open follows from the `viewBox`."""
    try:
        lengths = [LENGTH.fullmatch(root.get(side, "")) for side in ("width", "height")]
        width, height = (float(found[1]) * POINTS[found[2].lower()] if found else 0 for found in lengths)
        if not (width and height):
            _, _, across, down = map(float, root.get("viewBox", "").replace(",", " ").split())
            scale = width / across or height / down or POINTS["px"]
            width, height = across * scale, down * scale
    except ValueError, ZeroDivisionError:
        width = height = 0
    if not all(side > 0 and isfinite(side) for side in (width, height)):
        raise InputError("does not say how large it is. Give its <svg> a width and a height, or a viewBox.")
    return width, height
