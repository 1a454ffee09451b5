"""The Johnson–Neyman plot: a slope or a difference along its moderator, shaded where it is significant."""

from itertools import pairwise

import numpy as np

from catreport.claims.judging import Judge
from catreport.document.blocks import Figure
from catreport.document.drawing import Pen
from catreport.document.figures.layout.legend import Key, legend
from catreport.document.figures.layout.palette import AXIS, BLUE, MUTED, REFERENCE, tint
from catreport.document.figures.layout.panels import Axis, panels
from catreport.document.figures.layout.scales import linear, logarithmic
from catreport.document.figures.subject import Subject

FILLS = {True: tint(BLUE, 0.45), False: tint(MUTED, 0.15)}  # by significance, and far apart in grey
RUG, RUG_PEN = 4.0, Pen(MUTED, 0.4, faint=True)


def region_figure(subject: Subject, term: str) -> Figure:
    vocabulary = subject.vocabulary
    [row] = vocabulary.rows_by_term("regions", term)
    [curve] = (each for each in subject.plots["effects"] if each["term"] == term)
    step, ratio = vocabulary.step(row["variable"]) if "variable" in row else 1, vocabulary.back.ratio

    def band(xs: list[float]) -> list[list[float]]:
        values = step * np.array(
            [np.interp(xs, curve["x"], curve[field]) for field in ("estimate", "ci_low", "ci_high")]
        )
        return list((ratio(values.clip(-300, 300)) if ratio else values).tolist())

    value, low, high = band(curve["x"])
    null = 1 if ratio else 0
    y = (logarithmic if ratio else linear)([null, *low, *high], null=null)
    canvas = subject.canvas(400)
    legend(canvas, [Key(subject.words("region_key", significant=each), fill=fill) for each, fill in FILLS.items()])
    axes = (
        Axis(linear(curve["x"]), subject.words("number_axis", variable=row["moderator"])),
        Axis(y, subject.words("region_axis", row=row)),
    )
    [panel] = panels(canvas, canvas.room(240), *axes)

    edges = sorted({row["low"], row["high"], *(span[end] for span in row["spans"] for end in ("low", "high"))})
    for start, end in pairwise(edges):
        xs = [start, *(x for x in curve["x"] if start < x < end), end]
        _, below, above = band(xs)
        is_significant = any(span["low"] == start for span in row["spans"])
        canvas.areas([panel.trace(xs + xs[::-1], below + above[::-1])], FILLS[is_significant])
    canvas.lines(panel.rule(null), AXIS)
    canvas.lines([panel.trace(edge, [y.low, y.high]) for edge in edges[1:-1]], REFERENCE)
    canvas.lines([panel.trace(curve["x"], value)], Pen(width=1.25))
    observed = {x for x in subject.plots["points"]["numerics"].get(row["moderator"], ()) if panel.x.holds(x)}
    feet = sorted({round(panel.trace(x, y.low)[0] * 2) / 2 for x in observed})
    canvas.lines([(x, panel.box.bottom, x, panel.box.bottom - RUG) for x in feet], RUG_PEN)
    conditions = Judge(subject.model).along(row)
    return subject.figure(f"regions.{term}", canvas, "region", row=row, boundaries=edges[1:-1], conditions=conditions)
