"""An ordinal model's category probabilities: with intervals where they are few, and else as stacked bars."""

from collections.abc import Sequence

from catreport.document.blocks import Figure
from catreport.document.drawing import Pen
from catreport.document.figures.cells import Cells, fitting_width
from catreport.document.figures.estimate_marks import dodges, draw_estimates, join_estimates, limits, mark_gaps
from catreport.document.figures.layout.bands import Bands, bands, rows
from catreport.document.figures.layout.canvas import Canvas
from catreport.document.figures.layout.legend import Key, legend
from catreport.document.figures.layout.palette import SERIES, tint
from catreport.document.figures.layout.panels import Axis
from catreport.document.figures.layout.scales import linear
from catreport.document.figures.subject import Subject, ranked
from catreport.results.model import Probability

MOST_INTERVALS = 72
DARKEST = "#003c5f"


def probabilities_figure(subject: Subject, term: str) -> Figure:
    probabilities = [row for row in subject.model["probabilities"] if row["term"] == term]
    factors, outcomes = list(probabilities[0]["levels"]), subject.model["outcome"]["levels"]
    cells = Cells.along_longest(subject, factors)
    series = [
        {cells.position(row["levels"]): row for row in probabilities if row["category"] == outcome}
        for outcome in outcomes
    ]
    stacked = len(outcomes) > len(SERIES) or len(probabilities) > MOST_INTERVALS
    title, axis = subject.words("legend_title", factor=None), subject.words("probability_axis")
    if stacked:
        canvas = subject.canvas()
        fills = [tint(DARKEST, 0.12 + 0.88 * index / (len(outcomes) - 1)) for index in range(len(outcomes))]
        legend(canvas, [Key(outcome, fill=fill) for outcome, fill in zip(outcomes, fills, strict=True)], title)
        layout = rows(canvas, canvas.room(), cells.categories(16), Axis(linear([0, 1], proportion=True, pad=0), axis))
        _draw_stacks(canvas, layout, series, fills)
    else:
        categories = cells.categories(6 * len(outcomes))
        canvas = subject.canvas(fitting_width(categories))
        legend(
            canvas, [Key(outcome, style, style.pen) for outcome, style in zip(outcomes, SERIES, strict=False)], title
        )
        values = [0, *limits(probabilities), *(row["estimate"] or 0 for row in probabilities)]
        layout = bands(canvas, canvas.room(), categories, Axis(linear(values, proportion=True), axis))
        for own, style, shift in zip(series, SERIES, dodges(layout, len(series)), strict=False):
            draw_estimates(canvas, layout, own, style, shift)
            join_estimates(canvas, layout, own, style, shift, len(categories.labels))
    lacking = {position: row["levels"] for own in series for position, row in own.items() if row["estimate"] is None}
    marked = mark_gaps(canvas, layout, list(lacking), subject.words("gap"))
    top = ranked(series[-1].values())
    return subject.figure(
        f"means.{term}",
        canvas,
        "probabilities",
        term=term,
        factors=factors,
        stacked=stacked,
        lacking=list(lacking.values()),
        marked=marked,
        lowest=top[0],
        highest=top[-1],
    )


def _draw_stacks(canvas: Canvas, layout: Bands, series: Sequence[dict[int, Probability]], fills: Sequence[str]) -> None:
    """A bar needs all of its segments, or those that follow a gap would stand in the wrong place."""
    reached = {position: 0.0 for position in series[0] if all(own[position]["estimate"] is not None for own in series)}
    for own, fill in zip(series, fills, strict=True):
        bars = []
        for position, row in own.items():
            if position in reached and row["estimate"] is not None:
                bars.append(
                    layout.bar(position, reached[position], reached[position] + row["estimate"], layout.pitch * 0.75)
                )
                reached[position] += row["estimate"]
        canvas.areas(bars, fill, Pen("#ffffff", 0.4))
