"""Model means with their intervals: over the raw data for one factor, and as an interaction plot for several."""

from collections.abc import Sequence
from itertools import groupby
from typing import Literal

import numpy as np

from catreport.document.blocks import Figure
from catreport.document.drawing import INK
from catreport.document.figures.cells import Cells, fitting_width, series_factor
from catreport.document.figures.coefficient_marks import ARROW, Marks, coefficient_marks, draw_marks
from catreport.document.figures.estimate_marks import centres, dodges, draw_estimates, join_estimates, limits, mark_gaps
from catreport.document.figures.layout.bands import Bands, Categories, bands
from catreport.document.figures.layout.canvas import Canvas
from catreport.document.figures.layout.legend import Key, legend
from catreport.document.figures.layout.palette import REFERENCE, SERIES, Style
from catreport.document.figures.layout.panels import Axis
from catreport.document.figures.outcome import outcome_scale
from catreport.document.figures.own_line_marks import faint, heights, own_lines_of
from catreport.document.figures.raw_points import CROWDED, strip, violins
from catreport.document.figures.subject import Subject, ranked, readable
from catreport.results.model import Mean
from catreport.results.plots import OwnLines
from catreport.wording import numbers
from catreport.wording.text import Text

Raw = Literal["points", "violins", "proportions", "lines", "none"]
MEAN = Style(INK, "diamond")
MOST_POINTS_AMONG_LINES = 300


def means_figure(subject: Subject, term: str) -> Figure:
    means = [row for row in subject.model["means"] if row["term"] == term]
    factors = list(means[0]["levels"])
    own_lines = own_lines_of(subject, term)
    along = [own_lines["along"]] if own_lines else []
    series = series_factor(subject, [name for name in factors if name not in along]) if len(factors) > 1 else None
    groups = Cells(subject, [series] if series else [])
    cells = Cells.along_longest(subject, [name for name in factors if name not in (series, *along)])
    cells = Cells(subject, [*cells.factors, *along])
    marks = coefficient_marks(subject.model, term)
    raw = "lines" if own_lines else _raw(subject, means, interaction=len(factors) > 1)

    categories = _categories(subject, cells, marks, 7 * len(groups) + 4)
    canvas = subject.canvas(max(fitting_width(categories), 390 if marks or series else 0))
    styles = SERIES if series else [MEAN]
    if series:
        keys = [Key(level, style, style.pen) for level, style in zip(groups.levels[0], styles, strict=False)]
        legend(canvas, keys, subject.words("legend_title", factor=series))
    elif marks:
        intercept = Key(subject.words("intercept_key", row=marks.intercept), pen=REFERENCE)
        legend(canvas, [Key(subject.words("mean_key"), MEAN), intercept, Key(subject.words("arrow_key"), pen=ARROW)])

    estimates = [readable(row) for row in means]
    shown = centres(estimates) + (heights(own_lines) if own_lines else _raw_values(subject, means, raw))
    shown += [end for arrow in marks.arrows for end in (arrow.start, arrow.end)] if marks else []
    scale = outcome_scale(subject, shown, limits(estimates))
    layout = bands(canvas, canvas.room(), categories, Axis(scale, subject.words("outcome_axis")))

    for group, (style, shift) in enumerate(zip(styles, dodges(layout, len(groups)), strict=False)):
        own = {cells.position(row["levels"]): row for row in means if groups.position(row["levels"]) == group}
        rows = {position: readable(row) for position, row in own.items()}
        draw_estimates(canvas, layout, rows, style, shift)
        if series:
            join_estimates(canvas, layout, rows, style, shift, len(categories.labels))
        if raw == "proportions":
            _draw_proportions(canvas, layout, own, style if series else SERIES[0], shift)
    if raw in ("points", "violins"):
        _draw_rows(subject, canvas, layout, cells, groups, raw)
    if own_lines:
        _draw_own_lines(canvas, layout, cells, groups, own_lines)
    if marks:
        draw_marks(canvas, layout, marks, centres([readable(marks.intercept)])[0], len(cells))
    lacking = [row["levels"] for row in means if readable(row)["estimate"] is None]
    gaps = [] if series else [cells.position(levels) for levels in lacking]
    marked = mark_gaps(canvas, layout, gaps, subject.words("gap"))

    known = ranked(means)
    return subject.figure(
        f"means.{term}",
        canvas,
        "means",
        term=term,
        factors=factors,
        series=series,
        raw=raw,
        own=own_lines,
        marks=marks,
        lacking=lacking,
        marked=marked,
        hidden=any(0 < np.ptp(scale.share(ends)) < 0.025 for row in estimates if (ends := limits([row]))),
        cut=not all(map(scale.holds, limits(estimates))),
        lowest=known[0],
        highest=known[-1],
    )


def _categories(subject: Subject, cells: Cells, marks: Marks | None, breadth: float) -> Categories:
    if not marks:
        return cells.categories(max(breadth, 16))
    more = [arrow.coefficient["label"] for arrow in marks.arrows if arrow.position >= len(cells)]
    margins: list[Text] = [()] * (len(cells) + len(more))
    rows = [readable(arrow.coefficient) for arrow in marks.arrows]
    decimals = numbers.column_decimals(rows, subject.wording.decimals, null=subject.vocabulary.ratios)
    for arrow in marks.arrows:
        margins[arrow.position] = subject.say("coefficient_value", row=arrow.coefficient, decimals=decimals)
    return cells.categories(32, margins, more)


def _raw(subject: Subject, means: Sequence[Mean], *, interaction: bool) -> Raw:
    if subject.kind == "binary":
        return "proportions"
    if not (drawn := subject.drawn):
        return "none"
    if interaction:
        # Many rows would bury the lines, and their range would flatten them.
        return "points" if drawn <= MOST_POINTS_AMONG_LINES else "none"
    return "violins" if drawn / len(means) > CROWDED else "points"


def _raw_values(subject: Subject, means: Sequence[Mean], raw: Raw) -> list[float]:
    if raw == "proportions":
        return [row["observed"]["mean"] for row in means if row["observed"]["mean"] is not None]
    return [] if raw == "none" else subject.plots["points"]["outcome"]


def _draw_proportions(canvas: Canvas, layout: Bands, means: dict[int, Mean], style: Style, shift: float) -> None:
    observed = {place: row["observed"]["mean"] for place, row in means.items() if row["observed"]["mean"] is not None}
    if observed:
        beside = shift - min(layout.pitch * 0.12, 6)
        canvas.markers(style.markers(layout.trace(list(observed), list(observed.values()), beside), 4.5, hollow=True))


def _draw_own_lines(canvas: Canvas, layout: Bands, cells: Cells, groups: Cells, own: OwnLines) -> None:
    shifts = dodges(layout, len(groups))
    for line in own["lines"]:
        group, first = (
            groups.position(line["levels"]),
            cells.position({own["along"]: cells.levels[-1][0], **line["levels"]}),
        )
        places = [first + int(level) for level in line["x"]]
        for _, joined in groupby(zip(places, line["y"], strict=True), lambda point: point[0] // layout.per_box):
            positions, values = zip(*joined, strict=True)
            canvas.lines([layout.trace(positions, values, shifts[group])], faint(SERIES[group]))


def _draw_rows(subject: Subject, canvas: Canvas, layout: Bands, cells: Cells, groups: Cells, raw: Raw) -> None:
    points = subject.plots["points"]
    values, places, group = np.array(points["outcome"]), cells.of_points(), groups.of_points()
    if raw == "violins":
        violins(canvas, layout, places, values, np.array(points["extreme"]), SERIES[0], min(layout.pitch * 0.3, 22))
        return
    reach = min(layout.pitch * 0.22 / len(groups), 3 if groups.factors else 14)
    for index, shift in enumerate(dodges(layout, len(groups))):
        strip(canvas, layout, places[group == index], values[group == index], SERIES[index], reach, shift)
