"""Single rows in a figure: as points, or as violins where points would hide each other."""

import numpy as np
from numpy.typing import NDArray

from catreport.document.drawing import Pen, Trace
from catreport.document.figures.layout.bands import Bands
from catreport.document.figures.layout.canvas import Canvas
from catreport.document.figures.layout.palette import Style, tint

Floats = NDArray[np.float64]
GOLDEN = (5**0.5 - 1) / 2
CROWDED = 80  # rows in a cell
LEAST_FOR_VIOLIN = 15


def jitter(count: int) -> Floats:
    """Evenly spread between −1 and 1, with neighbours far apart, and the same on every run."""
    offsets: Floats = 2 * ((np.arange(count) * GOLDEN + 0.5) % 1) - 1
    return offsets


def scatter(canvas: Canvas, centres: Trace, style: Style, among: int) -> None:
    """Points shrink as they get more. Of those that fall on the same spot, one is enough."""
    size = 3.8 if among <= 150 else 3.0 if among <= 600 else 2.2
    points = np.reshape(centres, (-1, 2))
    spots = np.rint(points / (size / 2.5)).astype(np.int64)
    _, first = np.unique(spots[:, 0] << 16 | spots[:, 1], return_index=True)
    canvas.markers(style.markers(tuple(points[first].ravel().tolist()), size, opacity=0.45))


def strip(
    canvas: Canvas, bands: Bands, cells: NDArray[np.intp], values: Floats, style: Style, reach: float, shift: float = 0
) -> None:
    """Points up to `reach` either side of their cell's line."""
    order = np.lexsort((values, cells))
    scatter(canvas, bands.trace(cells[order], values[order], shift + reach * jitter(len(order))), style, len(order))


def violins(
    canvas: Canvas,
    bands: Bands,
    cells: NDArray[np.intp],
    values: Floats,
    extreme: NDArray[np.bool_],
    style: Style,
    reach: float,
) -> None:
    """A cell with too few rows, or a single value, keeps its points."""
    shares, outlines, drawn = bands.scale.share(values), [], []
    for cell in np.unique(cells):
        inside = cells == cell
        fair = shares[inside & ~extreme]
        if len(fair) >= LEAST_FOR_VIOLIN and np.ptp(fair) > 0:
            along = np.linspace(shares[inside].min(), shares[inside].max(), 36)
            half = reach * _density(fair, along)
            outlines.append(bands.within([cell] * 2 * len(along), np.r_[along, along[::-1]], np.r_[half, -half[::-1]]))
            drawn.append(cell)
    canvas.areas(outlines, tint(style.colour, 0.16), Pen(tint(style.colour, 0.7), 0.6))
    rest = ~np.isin(cells, drawn)
    strip(canvas, bands, cells[rest], values[rest], style, reach * 0.6)


def _density(sample: Floats, at: Floats) -> Floats:
    """With its peak at 1. The bandwidth is Silverman's, but wide enough to bridge whole numbers and the grid."""
    ordered = np.sort(sample)
    quartiles = ordered[len(ordered) * 3 // 4] - ordered[len(ordered) // 4]
    spread = min(sample.std(), quartiles / 1.34) or sample.std()
    gaps = np.diff(ordered)
    bandwidth = max(0.9 * spread * len(sample) ** -0.2, gaps[gaps > 0].min() / 2, (at[1] - at[0]) * 0.7)
    density: Floats = np.exp(-0.5 * ((at[:, None] - sample) / bandwidth) ** 2).sum(axis=1)
    return density / float(density.max())
