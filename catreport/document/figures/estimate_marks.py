"""Estimates with their intervals, at the positions of categories."""

from collections.abc import Iterable, Mapping, Sequence

from catreport.document.drawing import Pen
from catreport.document.figures.layout.bands import LEAST_ROW, Bands
from catreport.document.figures.layout.canvas import SMALL, Canvas
from catreport.document.figures.layout.metrics import width
from catreport.document.figures.layout.palette import MUTED, Style
from catreport.results.model import Interval


def centres(rows: Iterable[Interval]) -> list[float]:
    return [row["estimate"] for row in rows if row["estimate"] is not None]


def limits(rows: Iterable[Interval]) -> list[float]:
    return [limit for row in rows for limit in (row["ci_low"], row["ci_high"]) if limit is not None]


def dodges(bands: Bands, count: int) -> list[float]:
    """Each series' distance from its category's centre line."""
    step = min(bands.pitch * 0.75 / count, 13)
    return [(index - (count - 1) / 2) * step for index in range(count)]


def draw_estimates(
    canvas: Canvas, bands: Bands, rows: Mapping[int, Interval], style: Style, shift: float = 0, *, hollow: bool = False
) -> None:
    """A marker and a bar at each position. A bar that runs off the axis has no cap at that end."""
    known = {position: row for position, row in rows.items() if row["estimate"] is not None}
    if not known:
        return
    size = min(5.5, max(2.5, bands.pitch * 0.5))
    canvas.markers(style.markers(bands.trace(list(known), centres(known.values()), shift), size, hollow=hollow))
    bars = {position: ends for position, row in known.items() if len(ends := limits([row])) == 2}
    if not bars:
        return
    pen = Pen(style.colour, 1)
    lows, highs = zip(*bars.values(), strict=True)
    canvas.lines(bands.segments(list(bars), lows, highs, (shift, shift)), pen)
    caps = [(position, end) for position, ends in bars.items() for end in ends if bands.scale.holds(end)]
    if caps and bands.pitch >= 12:
        positions, tips = zip(*caps, strict=True)
        canvas.lines(bands.segments(positions, tips, tips, (shift - 2.2, shift + 2.2)), pen)


def join_estimates(
    canvas: Canvas, bands: Bands, rows: Mapping[int, Interval], style: Style, shift: float, period: int
) -> None:
    """Lines between neighbours, broken where an estimate is lacking."""
    positions = sorted(position for position, row in rows.items() if row["estimate"] is not None)
    for stretch in bands.stretches(positions, period):
        joined = [positions[index] for index in stretch]
        canvas.lines([bands.trace(joined, centres(rows[position] for position in joined), shift)], style.pen)


def mark_gaps(canvas: Canvas, bands: Bands, positions: Sequence[int], text: str, share: float = 0.5) -> bool:
    """Says so where a category lacks an estimate, if there is room, and returns whether it did."""
    if bands.pitch < (width(text, SMALL) + 2 if bands.upright else LEAST_ROW):
        return False
    for position in positions:
        x, y = bands.within([position], [share])
        canvas.text(text, x, y, SMALL, "middle", MUTED)
    return bool(positions)
