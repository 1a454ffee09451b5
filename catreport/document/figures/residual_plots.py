"""The panels by which a model's assumptions are judged."""

from dataclasses import replace

import numpy as np

from catreport.document.blocks import Figure
from catreport.document.drawing import INK, Pen
from catreport.document.figures.cells import Cells
from catreport.document.figures.layout.bands import Categories, bands
from catreport.document.figures.layout.canvas import NORMAL, SMALL, Box, Canvas
from catreport.document.figures.layout.metrics import BOLD, width
from catreport.document.figures.layout.palette import BLUE, REFERENCE, SERIES, VERMILLION, Style, tint
from catreport.document.figures.layout.panels import Axis, Panel, panels
from catreport.document.figures.layout.scales import Scale, linear
from catreport.document.figures.raw_points import Floats, scatter, strip
from catreport.document.figures.subject import Subject
from catreport.fit.checks.thresholds import COOKS_DISTANCE

TIER, LAST_TIER = 143.0, 162.0  # the last has room for a dozen rows
HEADING = 14.0
TREND = Pen(VERMILLION, 1.5)
CONTOUR = Pen(INK, 0.75, (1.5, 2))
MOST_CELLS = 12
LEAST_FOR_BOX = 5


def diagnostics_figure(subject: Subject) -> Figure:
    points, canvas = subject.plots["points"], subject.canvas()
    drawers = {"fitted": _against_fitted, "normal": _normal}
    influential = max(points["cooks"], default=0) > COOKS_DISTANCE
    if subject.thorough or influential:
        drawers |= {"spread": _spread, "leverage": _leverage} if points["leverage"] else {"spread": _spread}
    if not subject.model["terms"] and not subject.model["random"]:  # whose fitted values are all the same
        drawers = {"normal": _normal}
    if points["factors"] and subject.thorough:
        drawers["groups"] = _by_group
    whole = canvas.room()
    half = whole.width / 2 - 5
    for index, (name, draw) in enumerate(drawers.items()):
        left, top = whole.left + index % 2 * (whole.width - half), whole.top + index // 2 * (TIER + 6)
        area = Box(left, top, whole.width if index == 4 else half, LAST_TIER if index == 4 else TIER)
        draw(subject, canvas, headed_area(subject, canvas, area, name, index))
    return subject.figure(
        "diagnostics",
        canvas,
        "diagnostics",
        panels=dict(zip(drawers, "ABCDE", strict=False)),
        trends=canvas.uses(TREND),
        contour=canvas.uses(CONTOUR),
        influential=influential,
        least=min(points["standardized"]),
        most=max(points["standardized"]),
    )


def headed_area(subject: Subject, canvas: Canvas, area: Box, panel: str, index: int) -> Box:
    """What is left of a panel's area under its heading, which this writes."""
    title = subject.words("panel_title", panel=panel, letter="ABCDE"[index])
    (heading,) = canvas.fit([title], NORMAL * BOLD, area.width, 1)
    canvas.stack(heading, area.left, area.top, NORMAL, "start", bold=True)
    return replace(area, top=area.top + HEADING, height=area.height - HEADING)


def _cloud(
    subject: Subject, canvas: Canvas, area: Box, x: tuple[str, Floats], y: tuple[str, Floats], up: Scale | None = None
) -> Panel:
    across = Axis(
        linear(np.append(x[1], 0) if x[0] == "leverage" else x[1], most=5),
        subject.words("diagnostic_axis", quantity=x[0]),
    )
    (panel,) = panels(
        canvas, area, across, Axis(up or linear(y[1], most=5), subject.words("diagnostic_axis", quantity=y[0]))
    )
    scatter(canvas, panel.trace(x[1], y[1]), SERIES[0], 2 * len(x[1]))
    return panel


def _fitted(subject: Subject) -> Floats:
    """Rounding error would part equal values, and give a model of the intercept alone an axis of noise."""
    fitted = np.array(subject.plots["points"]["fitted"])
    grain = 1e-12 * (np.abs(fitted).max() or 1)
    rounded: Floats = fitted[0] + np.rint((fitted - fitted[0]) / grain) * grain
    return rounded


def _against_fitted(subject: Subject, canvas: Canvas, area: Box) -> None:
    fitted, residuals = _fitted(subject), np.array(subject.plots["points"]["residual"])
    panel = _cloud(subject, canvas, area, ("fitted", fitted), ("residual", residuals))
    canvas.lines(panel.rule(0), REFERENCE)
    _draw_trend(subject, canvas, panel, fitted, residuals)


def _normal(subject: Subject, canvas: Canvas, area: Box) -> None:
    points = subject.plots["points"]
    expected, observed = np.array(points["normal_quantile"]), np.array(points["standardized"])
    panel = _cloud(subject, canvas, area, ("normal", expected), ("standardized", observed))
    canvas.lines(panel.diagonal(), REFERENCE)


def _spread(subject: Subject, canvas: Canvas, area: Box) -> None:
    fitted, roots = _fitted(subject), np.sqrt(np.abs(subject.plots["points"]["standardized"]))
    panel = _cloud(subject, canvas, area, ("fitted", fitted), ("root", roots), linear([0, roots.max()], most=5))
    _draw_trend(subject, canvas, panel, fitted, roots)


def _draw_trend(subject: Subject, canvas: Canvas, panel: Panel, xs: Floats, ys: Floats) -> None:
    """Joins the means of bins that hold about equally many rows, and that never part equal values."""
    fair = ~np.array(subject.plots["points"]["extreme"])
    xs, ys = xs[fair], ys[fair]
    edges = np.unique(xs)
    if len(edges) > MOST_CELLS:
        count = int(np.clip(len(xs) ** 0.5 / 2, 2, 10))
        edges = np.unique(np.sort(xs)[np.arange(count) * len(xs) // count])
    bins = np.searchsorted(edges, xs, side="right") - 1
    sizes = np.bincount(bins)
    canvas.lines([panel.trace(np.bincount(bins, xs) / sizes, np.bincount(bins, ys) / sizes)], TREND)


def _leverage(subject: Subject, canvas: Canvas, area: Box) -> None:
    """Only in a linear model does Cook's distance follow from the residual shown. Others get it as the axis."""
    points = subject.plots["points"]
    leverage, cooks = np.round(points["leverage"], 12), np.array(points["cooks"])
    if subject.kind == "continuous":
        heights = np.array(points["standardized"])
        panel = _cloud(subject, canvas, area, ("leverage", leverage), ("standardized", heights))
        canvas.lines(panel.rule(0), REFERENCE)
        for edge in (panel.y.low, panel.y.high):
            _draw_contour(canvas, panel, COOKS_DISTANCE * subject.plots["parameters"], edge)
    else:
        heights, up = cooks, linear([0, cooks.max()], most=5)
        panel = _cloud(subject, canvas, area, ("leverage", leverage), ("cooks", cooks), up)
        if up.holds(COOKS_DISTANCE):
            canvas.lines(panel.rule(COOKS_DISTANCE), CONTOUR)
    named: list[float] = []
    for index in sorted(np.flatnonzero(cooks > COOKS_DISTANCE), key=lambda index: -cooks[index])[:5]:
        x, y = panel.trace([leverage[index]], [heights[index]])
        canvas.markers(Style(INK, "circle").markers((x, y), 4))
        if all(abs(y - other) > SMALL + 1 for other in named):
            row = str(points["rows"][index])
            canvas.text(
                row, x - 4 if x - width(row, SMALL) - 6 > panel.box.left else x + 4 + width(row, SMALL), y, SMALL, "end"
            )
            named.append(y)


def _draw_contour(canvas: Canvas, panel: Panel, product: float, edge: float) -> None:
    """Where r² h / (1 − h) equals the product of the distance and the parameters, from the panel's edge inwards."""
    first, last = max(product / (product + edge**2), panel.x.low), min(panel.x.high, 1)
    if first < last:
        leverage = np.linspace(first, last, 16)
        canvas.lines([panel.trace(leverage, np.sign(edge) * np.sqrt(product * (1 - leverage) / leverage))], CONTOUR)


def _by_group(subject: Subject, canvas: Canvas, area: Box) -> None:
    """Box plots, by the cells of as many of the factors, in order, as stay few."""
    first, *others = subject.plots["points"]["factors"]
    factors = [first]
    while others and len(Cells(subject, [*factors, others[0]])) <= MOST_CELLS * area.width / canvas.width + 0.5:
        factors.append(others.pop(0))
    cells, points = Cells(subject, factors), subject.plots["points"]
    places, residuals, fair = cells.of_points(), np.array(points["residual"]), ~np.array(points["extreme"])
    categories = Categories(cells.names(), subject.words("factors_axis", factors=factors), breadth=10)
    axis = Axis(linear(residuals, most=5), subject.words("diagnostic_axis", quantity="residual"))
    layout = bands(canvas, area, categories, axis)
    canvas.lines(layout.rule(0), REFERENCE)
    breadth, beyond = min(layout.pitch * 0.6, 24), np.ones(len(places), bool)
    for place in np.unique(places).tolist():
        inside = places == place
        values = np.sort(residuals[inside & fair])
        if len(values) >= LEAST_FOR_BOX:
            low, median, high = np.interp([0.25, 0.5, 0.75], np.linspace(0, 1, len(values)), values)
            beyond[inside] = np.abs(residuals[inside] - (low + high) / 2) > 2 * (high - low) + 1e-12 * np.ptp(values)
            within = residuals[inside & ~beyond]
            canvas.areas([layout.bar(place, low, high, breadth)], tint(BLUE, 0.16), Pen(BLUE, 0.6))
            canvas.lines(layout.segments([place] * 2, [low, high], [within.min(), within.max()]), Pen(BLUE, 0.6))
            canvas.lines(layout.segments([place], [median], [median], (-breadth / 2, breadth / 2)), Pen(INK, 1.25))
    strip(canvas, layout, places[beyond], residuals[beyond], SERIES[0], 0)
