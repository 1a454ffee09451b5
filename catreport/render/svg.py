"""A drawing as SVG: real text, one path per style, and nothing that could clash with the page around it."""

from base64 import b64encode
from html import escape

from catreport.document.blocks import Picture
from catreport.document.drawing import INK, Areas, Drawing, Label, Lines, Mark, Markers, Pen, Shape, Trace
from catreport.render.characters import printable
from catreport.wording.text import Run

FONTS = "Helvetica, Arial, 'Liberation Sans', sans-serif"
UNITS = 10  # per point, so that whole numbers are exact enough

# Corners around the centre, in radii of the circle that looks as large.
CORNERS: dict[Shape, list[tuple[float, float]]] = {
    "square": [(-0.88, -0.88), (0.88, -0.88), (0.88, 0.88), (-0.88, 0.88)],
    "triangle": [(0, -1.3), (1.2, 0.8), (-1.2, 0.8)],
    "wedge": [(0, 1.3), (1.2, -0.8), (-1.2, -0.8)],
    "diamond": [(0, -1.25), (1.25, 0), (0, 1.25), (-1.25, 0)],
    "cross": [
        *[(-0.4, -1.2), (0.4, -1.2), (0.4, -0.4), (1.2, -0.4), (1.2, 0.4), (0.4, 0.4)],
        *[(0.4, 1.2), (-0.4, 1.2), (-0.4, 0.4), (-1.2, 0.4), (-1.2, -0.4), (-0.4, -0.4)],
    ],
}


def data_url(drawing: Drawing | Picture) -> str:
    if isinstance(drawing, Picture) and drawing.format != "svg":
        return f"data:image/{drawing.format};base64,{b64encode(drawing.content).decode()}"
    return f"data:image/svg+xml;base64,{b64encode(to_svg(drawing).encode()).decode()}"


def _picture_svg(picture: Picture) -> str:
    if picture.format == "svg":
        return picture.content.decode()
    size = f'width="{picture.width:g}pt" height="{picture.height:g}pt"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink" {size}>\n'
        f'<image {size} xlink:href="{data_url(picture)}"/>\n</svg>\n'
    )


def to_svg(drawing: Drawing | Picture) -> str:
    if isinstance(drawing, Picture):
        return _picture_svg(drawing)
    width, height = _whole((drawing.width, drawing.height))
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width / UNITS:g}pt" height="{height / UNITS:g}pt" '
        f'viewBox="0 0 {width} {height}" font-family="{FONTS}" fill="{INK}" stroke-linejoin="round">\n'
        f'<path d="M0 0H{width}V{height}H0z" fill="#fff"/>\n' + "\n".join(map(_element, drawing.marks)) + "\n</svg>\n"
    )


def _whole(values: Trace) -> tuple[int, ...]:
    return tuple([round(value * UNITS) for value in values])


def _element(mark: Mark) -> str:
    match mark:
        case Lines():
            return f'<path d="{_path(mark.traces, "")}" fill="none"{_stroke(mark.pen)}/>'
        case Areas():
            outline = _stroke(mark.outline) if mark.outline else ""
            return f'<path d="{_path(mark.traces, "z")}" fill="{mark.fill}"{_opacity("fill", mark.opacity)}{outline}/>'
        case Markers():
            return _markers(mark)
        case Label():
            return _text(mark)


def _path(traces: tuple[Trace, ...], ending: str) -> str:
    steps = [("M%d %d" + "L%d %d" * (len(trace) // 2 - 1) + ending) % _whole(trace) for trace in traces]
    return "".join(steps)


def _stroke(pen: Pen) -> str:
    dash = f' stroke-dasharray="{" ".join(map(str, _whole(pen.dash)))}"' if pen.dash else ""
    return f' stroke="{pen.colour}" stroke-width="{pen.width * UNITS:.3g}"{dash}'


def _opacity(paint: str, opacity: float) -> str:
    return f' {paint}-opacity="{opacity:g}"' if opacity < 1 else ""


def _markers(mark: Markers) -> str:
    if mark.shape == "circle" and not mark.hollow:
        # The round cap of a very short line is the cheapest dot there is.
        outline = "h1"
        paint = f'fill="none"{_stroke(Pen(mark.colour, mark.size))} stroke-linecap="round"'
        paint += _opacity("stroke", mark.opacity)
    elif mark.hollow:
        outline = _outline(mark.shape, (mark.size - 0.5) / 2)
        paint = f'fill="#fff"{_stroke(Pen(mark.colour))}{_opacity("stroke", mark.opacity)}'
    else:
        outline = _outline(mark.shape, mark.size / 2)
        paint = f'fill="{mark.colour}"{_opacity("fill", mark.opacity)}'
    path = ("M%d %d" + outline) * (len(mark.centres) // 2) % _whole(mark.centres)
    return f'<path d="{path}" {paint}/>'


def _outline(shape: Shape, radius: float) -> str:
    """Relative steps, from the marker's centre."""
    if shape == "circle":
        r = round(radius * UNITS)
        return f"m{-r} 0a{r} {r} 0 0 0 {2 * r} 0a{r} {r} 0 0 0 {-2 * r} 0z"
    corners = [_whole((x * radius, y * radius)) for x, y in CORNERS[shape]]
    steps = [f"{x - last[0]} {y - last[1]}" for (x, y), last in zip(corners, [(0, 0), *corners], strict=False)]
    return f"m{'l'.join(steps)}z"


def _text(label: Label) -> str:
    x, y, size = _whole((label.x, label.y, label.size))
    place = f'transform="translate({x} {y}) rotate(-90)"' if label.turned else f'x="{x}" y="{y}"'
    anchor = f' text-anchor="{label.anchor}"' if label.anchor != "start" else ""
    colour = f' fill="{label.colour}"' if label.colour != INK else ""
    return f'<text {place} font-size="{size}"{anchor}{colour}>{"".join(map(_span, label.text))}</text>'


def _span(run: Run) -> str:
    text = escape(printable(run.text), quote=False)
    style = ' font-style="italic"' * run.italic + ' font-weight="bold"' * run.bold
    return f"<tspan{style}>{text}</tspan>" if style else text
