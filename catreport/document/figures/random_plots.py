"""The groups' predicted random effects, against the normal distribution that the model assumes of them."""

from math import ceil

import numpy as np

from catreport.document.blocks import Figure
from catreport.document.figures.layout.canvas import WIDTH
from catreport.document.figures.layout.palette import REFERENCE, SERIES
from catreport.document.figures.layout.panels import MOST_PANELS, Axis, grid_columns, panels
from catreport.document.figures.layout.scales import linear
from catreport.document.figures.raw_points import scatter
from catreport.document.figures.subject import Subject

TIER = 125.0


def random_figure(subject: Subject) -> Figure:
    shown = subject.plots["random"][:MOST_PANELS]
    rows = [subject.model["random"][each["index"]] for each in shown]
    columns = grid_columns(len(shown))
    canvas = subject.canvas(WIDTH if columns > 1 else 260)
    across, up = (np.concatenate([each[name] for each in shown]) for name in ("normal_quantile", "standardized"))
    axes = (
        Axis(linear(across, most=5), subject.words("diagnostic_axis", quantity="normal")),
        Axis(linear(up, most=5), subject.words("random_axis")),
    )
    titles = [subject.words("random_panel", row=row) for row in rows]
    room = canvas.room(30 + TIER * ceil(len(shown) / columns))
    for panel, each in zip(panels(canvas, room, *axes, titles), shown, strict=True):
        scatter(
            canvas, panel.trace(each["normal_quantile"], each["standardized"]), SERIES[0], len(each["standardized"])
        )
        canvas.lines(panel.diagonal(), REFERENCE)
    return subject.figure(
        "random",
        canvas,
        "random",
        panels=len(shown),
        omitted=len(subject.model["random"]) - len(shown),
        thinned=any(each["thinned"] for each in shown),
        least=float(up.min()),
        most=float(up.max()),
    )
