"""Panels with a number on the vertical axis, alone or in a grid that shares its axes."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from math import ceil

import numpy as np
from numpy.typing import ArrayLike

from catreport.document.drawing import Trace
from catreport.document.figures.layout.canvas import LARGE, NORMAL, Box, Canvas
from catreport.document.figures.layout.metrics import BOLD, LEADING, width
from catreport.document.figures.layout.palette import AXIS, GUIDE
from catreport.document.figures.layout.scales import Scale, Tick

TICK = 3.0
TICK_LABELS = TICK + 2 + NORMAL * LEADING  # the height of a horizontal axis without its title
GUTTER = 14.0
MOST_PANELS = 16


@dataclass(frozen=True)
class Axis:
    scale: Scale
    title: str


@dataclass(frozen=True)
class Panel:
    box: Box
    x: Scale
    y: Scale

    def trace(self, xs: ArrayLike, ys: ArrayLike) -> Trace:
        box = self.box
        return interleave(box.left + self.x.share(xs) * box.width, box.bottom - self.y.share(ys) * box.height)

    def rule(self, y: float) -> list[Trace]:
        """A level line across the panel."""
        return [self.trace([self.x.low, self.x.high], y)]

    def diagonal(self) -> list[Trace]:
        """The line on which x equals y."""
        ends = [max(self.x.low, self.y.low), min(self.x.high, self.y.high)]
        return [self.trace(ends, ends)]


def interleave(xs: ArrayLike, ys: ArrayLike) -> Trace:
    return tuple(np.column_stack(np.broadcast_arrays(xs, ys)).ravel().tolist())


def panels(canvas: Canvas, area: Box, x: Axis, y: Axis, titles: Sequence[str] = ("",)) -> list[Panel]:
    """Fills the area with one panel per title."""
    columns = grid_columns(len(titles))
    boxes = frames(canvas, area, y, x.title, titles, columns, foot=TICK_LABELS)
    for box in boxes:
        horizontal_axis(canvas, box, x.scale, area.right if columns == 1 else box.right + GUTTER / 2 - 2)
    return [Panel(box, x.scale, y.scale) for box in boxes]


def grid_columns(count: int) -> int:
    return count if count <= 3 else 2 if count == 4 else 3 if count <= 9 else 4


def panel_width(area: Box, y: Axis, columns: int) -> float:
    """The least that `frames` leaves for each panel."""
    return (area.width - _tick_room(y.scale) - 3 * LARGE * LEADING - GUTTER * (columns - 0.5)) / columns


def _tick_room(scale: Scale) -> float:
    return max(width(label, NORMAL) for _, label in scale.ticks) + TICK + 7


def frames(
    canvas: Canvas, area: Box, y: Axis, x_title: str, titles: Sequence[str], columns: int, foot: float, head: float = 0
) -> list[Box]:
    """Draws the titles and vertical axes, and leaves `foot` below and `head` above each panel for the caller."""
    rows = ceil(len(titles) / columns)
    headings = canvas.fit(titles, NORMAL * BOLD, max(panel_width(area, y, columns), 40), 3 if rows <= 2 else 2)
    heading = max(map(len, headings)) * NORMAL * LEADING + 4 if any(titles) else 2
    (below,) = canvas.fit([x_title], LARGE, panel_width(area, y, 1), 2)
    title_room = len(below) * LARGE * LEADING + 3 if x_title else 0
    step = (area.height - title_room + 6) / rows
    height = step - heading - head - foot - 6
    span = (rows - 1) * step + height
    (beside,) = canvas.fit([y.title], LARGE, span + 2 * min(heading + head, foot), 3)
    left = area.left + len(beside) * LARGE * LEADING + _tick_room(y.scale)
    stride = (area.right - left + GUTTER / 2) / columns
    top = area.top + heading + head
    boxes = [
        Box(left + index % columns * stride, top + index // columns * step, stride - GUTTER, height)
        for index in range(len(titles))
    ]
    for index, (box, lines) in enumerate(zip(boxes, headings, strict=True)):
        above = box.top - head - 4 - len(lines) * NORMAL * LEADING
        canvas.stack(lines, box.left + box.width / 2, above, NORMAL, "middle", bold=True)
        _vertical_axis(canvas, box, y.scale, labelled=index % columns == 0)
    canvas.turned(beside, area.left, top + span / 2, LARGE)
    canvas.stack(below, (left + area.right - GUTTER / 2) / 2, area.bottom - title_room + 3, LARGE, "middle")
    canvas.extend(area.bottom)
    return boxes


def _spaced(ticks: Sequence[Tick], places: Sequence[float], sizes: Sequence[float], keep: float | None) -> list[int]:
    """Every tick, or every second or third, so that no labels touch. The tick at `keep` stays."""
    anchor = next((index for index, (value, _) in enumerate(ticks) if value == keep), 0)
    for step in range(1, len(ticks)):
        kept = list(range(anchor % step, len(ticks), step))
        if all(abs(places[b] - places[a]) >= (sizes[a] + sizes[b]) / 2 for a, b in pairwise(kept)):
            return kept
    return [anchor]


def _vertical_axis(canvas: Canvas, box: Box, scale: Scale, *, labelled: bool) -> None:
    places = (box.bottom - scale.share([value for value, _ in scale.ticks]) * box.height).tolist()
    canvas.lines([(box.left, box.top, box.left, box.bottom, box.right, box.bottom)], AXIS)
    for index in _spaced(scale.ticks, places, [NORMAL + 2] * len(places), scale.null):
        y = places[index]
        canvas.lines([(box.left, y, box.right, y)], GUIDE)
        canvas.lines([(box.left - TICK, y, box.left, y)], AXIS)
        if labelled:
            canvas.text(scale.ticks[index][1], box.left - TICK - 2, y, NORMAL, "end")


def horizontal_axis(canvas: Canvas, box: Box, scale: Scale, limit: float) -> list[float]:
    """Ticks and labels under a panel, and their places. No label passes `limit`, or reaches a panel to the left."""
    places = (box.left + scale.share([value for value, _ in scale.ticks]) * box.width).tolist()
    sizes = [width(label, NORMAL) for _, label in scale.ticks]
    centres = [
        min(max(place, box.left - GUTTER / 2 + 2 + size / 2), limit - size / 2)
        for place, size in zip(places, sizes, strict=True)
    ]
    kept = _spaced(scale.ticks, centres, [size + 6 for size in sizes], scale.null)
    for index in kept:
        canvas.lines([(places[index], box.bottom, places[index], box.bottom + TICK)], AXIS)
        canvas.text(scale.ticks[index][1], centres[index], box.bottom + TICK_LABELS - NORMAL / 2, NORMAL, "middle")
    return [places[index] for index in kept]
