"""The diagnostics under `privacy`, from quantiles of the residuals."""

from dataclasses import replace

from catreport.document.blocks import Figure
from catreport.document.drawing import Pen
from catreport.document.figures.layout.canvas import WIDTH, Box, Canvas
from catreport.document.figures.layout.palette import REFERENCE, SERIES
from catreport.document.figures.layout.panels import Axis, Panel, panels
from catreport.document.figures.layout.scales import linear
from catreport.document.figures.residual_plots import TIER, headed_area
from catreport.document.figures.subject import Subject


def summary_figure(subject: Subject) -> Figure:
    drawers = (
        {"fitted": _along_fitted, "normal": _normal} if subject.plots["residuals"]["bins"] else {"normal": _normal}
    )
    canvas = subject.canvas(WIDTH * len(drawers) / 2)
    whole = canvas.room(TIER)
    each = whole.width / len(drawers) - 5
    for index, (name, draw) in enumerate(drawers.items()):
        area = replace(whole, left=whole.left + index * (whole.width - each), width=each)
        draw(subject, canvas, headed_area(subject, canvas, area, name, index))
    return subject.figure("diagnostics", canvas, "diagnostics", panels=dict(zip(drawers, "AB", strict=False)))


def _panel(subject: Subject, canvas: Canvas, area: Box, across: str, xs: list[float], ys: list[float]) -> Panel:
    x, y = (
        Axis(linear(values, most=5), subject.words("diagnostic_axis", quantity=quantity))
        for quantity, values in ((across, xs), ("standardized", [0, *ys]))
    )
    return panels(canvas, area, x, y)[0]


def _along_fitted(subject: Subject, canvas: Canvas, area: Box) -> None:
    bins = subject.plots["residuals"]["bins"]
    fitted = [each["fitted"] for each in bins]
    lows, medians, highs = ([each["quartiles"][at] for each in bins] for at in range(3))
    panel = _panel(subject, canvas, area, "fitted", fitted, lows + highs)
    canvas.lines(panel.rule(0), REFERENCE)
    bars = [panel.trace(x, [low, high]) for x, low, high in zip(fitted, lows, highs, strict=True)]
    canvas.lines(bars, Pen(SERIES[0].colour, 1))
    canvas.markers(SERIES[0].markers(panel.trace(fitted, medians), 4.5))


def _normal(subject: Subject, canvas: Canvas, area: Box) -> None:
    expected, observed = subject.plots["residuals"]["normal_quantile"], subject.plots["residuals"]["standardized"]
    panel = _panel(subject, canvas, area, "normal", expected, observed)
    canvas.lines(panel.diagonal(), REFERENCE)
    canvas.markers(SERIES[0].markers(panel.trace(expected, observed), 3.5))
