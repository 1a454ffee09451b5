"""A drawing in the making."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from catreport.document.drawing import INK, Anchor, Areas, Drawing, Label, Lines, Mark, Markers, Pen, Trace
from catreport.document.figures.layout.metrics import LEADING
from catreport.document.figures.layout.palette import GUIDE
from catreport.document.figures.layout.shortening import Names, fit
from catreport.wording.text import Run, Text

WIDTH = 450.0  # between one-inch margins on A4 as on Letter, so that no page has to shrink the text
HEIGHT = 490.0  # leaves room on the page for a double-spaced title and note
EDGE = 3.0
SMALL, NORMAL, LARGE = 8.0, 9.0, 10.0
CENTRE = 0.35  # from the baseline up to the middle of a digit, in ems


@dataclass(frozen=True)
class Box:
    left: float
    top: float
    width: float
    height: float

    @property
    def right(self) -> float:
        return self.left + self.width

    @property
    def bottom(self) -> float:
        return self.top + self.height


def rectangle(left: float, top: float, right: float, bottom: float) -> Trace:
    return (left, top, right, top, right, bottom, left, bottom)


class Canvas:
    """Fills from the top down, and remembers what it had to leave out, for the figure's note."""

    def __init__(self, width: float, names: Names = ()) -> None:
        self.width, self.names = width, names
        self.bottom = EDGE
        self.shortened = False  # a label lost something
        self.skipped = False  # some categories have no label
        self._shapes: dict[Lines | Areas | Markers, list[Trace]] = {}
        self._labels: list[Label] = []

    def room(self, height: float = HEIGHT) -> Box:
        """The space below what has been drawn."""
        return Box(EDGE, self.bottom, self.width - 2 * EDGE, min(height, HEIGHT - EDGE - self.bottom))

    def extend(self, bottom: float) -> None:
        self.bottom = max(self.bottom, bottom)

    def lines(self, traces: Iterable[Trace], pen: Pen) -> None:
        self._shapes.setdefault(Lines((), pen), []).extend(trace for trace in traces if len(trace) > 2)

    def areas(self, traces: Iterable[Trace], fill: str, outline: Pen | None = None, opacity: float = 1) -> None:
        self._shapes.setdefault(Areas((), fill, outline, opacity), []).extend(traces)

    def markers(self, markers: Markers) -> None:
        if markers.centres:
            self._shapes.setdefault(replace(markers, centres=()), []).append(markers.centres)

    def text(
        self, text: Text | str, x: float, y: float, size: float, anchor: Anchor = "start", colour: str = INK
    ) -> None:
        """One line, with its middle at y."""
        if text:
            runs = (Run(text),) if isinstance(text, str) else text
            self._labels.append(Label(runs, x, y + CENTRE * size, size, anchor, colour=colour))

    def stack(
        self, lines: Sequence[str], x: float, top: float, size: float, anchor: Anchor, *, bold: bool = False
    ) -> None:
        for index, line in enumerate(filter(None, lines)):
            self.text((Run(line, bold=bold),), x, top + (index + 0.5) * size * LEADING, size, anchor)

    def turned(self, lines: Sequence[str], left: float, y: float, size: float) -> None:
        """Lines that read upwards, centred on y."""
        for index, line in enumerate(lines):
            x = left + ((index + 0.5) * LEADING + CENTRE) * size
            self._labels.append(Label((Run(line),), x, y, size, "middle", turned=True))

    def fit(self, texts: Sequence[str], size: float, room: float, most: int) -> list[list[str]]:
        lines, cut = fit(texts, size, room, most, self.names)
        self.shortened |= cut
        return lines

    def uses(self, pen: Pen) -> bool:
        return bool(self._shapes.get(Lines((), pen)))

    def finish(self) -> Drawing:
        """All shapes of one style become one mark, which keeps files small and renderers quick."""
        marks: list[Mark] = [
            replace(style, centres=sum(traces, ())) if isinstance(style, Markers) else replace(style, traces=(*traces,))
            for style, traces in self._shapes.items()
            if traces
        ]
        return Drawing(self.width, self.bottom + EDGE, (*sorted(marks, key=_layer), *self._labels))


def _layer(mark: Mark) -> int:
    """Guides and faint lines lie lowest, then areas, the points of raw data, lines, and on top the estimates."""
    if isinstance(mark, Lines):
        return 0 if mark.pen == GUIDE or mark.pen.faint else 3
    if isinstance(mark, Markers):
        return 2 if mark.opacity < 1 else 4
    return 1
