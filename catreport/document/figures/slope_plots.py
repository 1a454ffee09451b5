"""A fitted line per group, over the scatter."""

from math import ceil

import numpy as np

from catreport.document.blocks import Figure
from catreport.document.drawing import Pen
from catreport.document.figures.cells import Cells, series_factor
from catreport.document.figures.layout.canvas import WIDTH
from catreport.document.figures.layout.legend import Key, legend
from catreport.document.figures.layout.palette import SERIES, Style
from catreport.document.figures.layout.panels import MOST_PANELS, Axis, grid_columns, panels
from catreport.document.figures.layout.scales import Scale, linear, named
from catreport.document.figures.outcome import outcome_scale
from catreport.document.figures.own_line_marks import faint, heights, own_lines_of
from catreport.document.figures.raw_points import Floats, jitter, scatter
from catreport.document.figures.subject import Subject
from catreport.results.plots import Curve

MOST_BANDS = 4  # in one panel; more hide each other
NEUTRAL = Style("#777777", "circle")
UNNAMED = Pen(width=0.5)
NUDGE = {"binary": 0.02, "ordered": 0.15}  # parts outcomes that can take only a few values


def slopes_figure(subject: Subject, term: str) -> Figure:
    curves = [curve for curve in subject.plots["curves"] if curve["term"] == term]
    variable, factors = curves[0]["variable"], list(curves[0]["levels"])
    series, probes = series_factor(subject, factors), [curve["probe"] for curve in curves if "probe" in curve]
    groups = Cells(subject, [series] if series else [])
    facets = Cells(subject, [name for name in factors if name != series])
    unnamed = len(facets) > MOST_PANELS
    if unnamed:
        series, groups, facets = None, Cells(subject, []), Cells(subject, [])
    banded = not unnamed and max(len(groups), len(probes)) <= MOST_BANDS

    points = subject.plots["points"]
    xs, ys = np.array(points["numerics"].get(variable, [])), np.array(points["outcome"], float)
    nudge = 0 if subject.model["outcome"]["trials"] else NUDGE.get(subject.kind, 0)
    x = linear([*_ends(xs), *(curve["x"][end] for curve in curves for end in (0, -1))])
    own = None if probes or unnamed else own_lines_of(subject, term)
    y = _vertical(subject, curves, heights(own) if own else _ends(ys), banded=banded)

    canvas = subject.canvas(WIDTH if len(facets) > 1 else 400)
    if series:
        keys = [Key(level, style, style.pen) for level, style in zip(groups.levels[0], SERIES, strict=False)]
        legend(canvas, keys, subject.words("legend_title", factor=series))
    elif probes:
        keys = [
            Key(subject.words("probe_key", probe=each), pen=style.pen)
            for each, style in zip(probes, SERIES, strict=False)
        ]
        legend(canvas, keys, subject.words("legend_title", factor=probes[0][0]))
    tiers = ceil(len(facets) / grid_columns(len(facets)))
    axes = Axis(x, subject.words("number_axis", variable=variable)), Axis(y, subject.words("outcome_axis"))
    layout = panels(canvas, canvas.room(max(260, 150 * tiers)), *axes, facets.titles())

    ys += nudge * jitter(len(ys))
    for line in own["lines"] if own else ():
        panel, style = layout[facets.position(line["levels"])], SERIES[groups.position(line["levels"])]
        canvas.lines([panel.trace(line["x"], line["y"])], faint(style))
    if subject.drawn and not own:
        facet, group = facets.of_points(), groups.of_points()
        for index, panel in enumerate(layout):
            for member, style in enumerate(SERIES[: len(groups)]):
                inside = (facet == index) & (group == member)
                scatter(canvas, panel.trace(xs[inside], ys[inside]), NEUTRAL if probes else style, len(xs))
    for curve in curves:
        place = probes.index(curve["probe"]) if probes else groups.position(curve["levels"])
        panel, style = layout[facets.position(curve["levels"])], SERIES[place]
        canvas.lines([panel.trace(curve["x"], curve["estimate"])], UNNAMED if unnamed else style.pen)
        if banded:
            outline = panel.trace(curve["x"] + curve["x"][::-1], curve["ci_low"] + curve["ci_high"][::-1])
            canvas.areas([outline], style.colour, opacity=0.14)

    rises = [curve["estimate"][-1] - curve["estimate"][0] for curve in curves]
    return subject.figure(
        f"slopes.{term}",
        canvas,
        "slopes",
        term=term,
        variable=variable,
        factors=factors,
        moderator=probes[0][0] if probes else None,
        banded=banded,
        own=own,
        unnamed=unnamed,
        nudged=bool(nudge),
        incomplete=len(curves) < len(Cells(subject, factors)),
        rising=sum(rise > 0 for rise in rises),
        falling=sum(rise < 0 for rise in rises),
    )


def _ends(values: Floats) -> list[float]:
    return [values.min(), values.max()] if len(values) else []


def _vertical(subject: Subject, curves: list[Curve], observed: list[float], *, banded: bool) -> Scale:
    if subject.kind == "ordered":
        return named(subject.model["outcome"]["levels"])
    fitted = [value for curve in curves for value in (min(curve["estimate"]), max(curve["estimate"]))]
    limits = [value for curve in curves for value in (min(curve["ci_low"]), max(curve["ci_high"]))]
    return outcome_scale(subject, observed + fitted, limits if banded else [])
