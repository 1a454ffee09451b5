"""The sample: rows per level, and the correlations among its numbers."""

from collections.abc import Mapping
from itertools import combinations

from catreport.document.blocks import Figure
from catreport.document.drawing import INK, Pen
from catreport.document.figures.layout.bands import Categories, rows
from catreport.document.figures.layout.canvas import NORMAL, SMALL, WIDTH, Canvas, rectangle
from catreport.document.figures.layout.legend import Key, legend
from catreport.document.figures.layout.metrics import LEADING, width
from catreport.document.figures.layout.palette import BLUE, MUTED, SERIES, VERMILLION, Style, tint
from catreport.document.figures.layout.panels import Axis, panels
from catreport.document.figures.layout.scales import linear
from catreport.document.figures.raw_points import scatter
from catreport.document.figures.subject import Subject
from catreport.wording import numbers
from catreport.wording.text import Text

MOST_NUMBERS = 30
LEAST_FOR_DIGITS = 22.0  # a cell's side
POSITIVE, NEGATIVE = Style(BLUE, "circle"), Style(VERMILLION, "square")


def counts_figure(subject: Subject) -> Figure:
    model = subject.model
    variables = [
        (factor["label"], {group["level"]: group["n"] for group in factor["groups"]})
        for factor in model["factors"].values()
    ]
    if counts := model["outcome"]["observed"].get("counts"):
        variables.insert(0, (model["outcome"]["label"], counts))
    labels: list[str] = []
    margins: list[Text] = []
    bars = {}
    for label, counts in variables:
        labels.append(subject.words("counts_heading", label=label))
        margins.append(())
        for level, count in counts.items():
            bars[len(labels)] = count
            labels.append(level)
            margins.append(subject.say("counts_value", count=count, share=count / subject.model["n"]))
    headings = frozenset(range(len(labels))) - bars.keys()
    canvas = subject.canvas(WIDTH if len(labels) > 40 or max(width(label, NORMAL) for label in labels) > 90 else 360)
    axis = Axis(linear([0, max(bars.values())], pad=0, whole=True), subject.words("counts_axis"))
    layout = rows(canvas, canvas.room(), Categories(labels, margins=margins, headings=headings), axis)
    breadth = min(layout.pitch * 0.7, 13)
    canvas.areas([layout.bar(row, 0, count, breadth) for row, count in bars.items()], tint(BLUE, 0.45), Pen(BLUE, 0.6))
    return subject.figure("counts", canvas, "counts", variables=variables)


def correlations_figure(subject: Subject) -> Figure:
    table = subject.model["correlations"]
    pairs = [(first, second, r) for first, second in combinations(table, 2) if (r := table[first][second]) is not None]
    pairs.sort(key=lambda pair: -abs(pair[2]))
    strongest = set(list(dict.fromkeys([*(name for pair in pairs for name in pair[:2]), *table]))[:MOST_NUMBERS])
    names = [name for name in table if name in strongest]
    canvas, form = (
        (_scatter(subject, *names), "scatter") if len(names) == 2 and subject.drawn else _matrix(subject, names, table)
    )
    return subject.figure(
        "correlations", canvas, "correlations", form=form, names=names, strongest=pairs[0] if pairs else None
    )


def _scatter(subject: Subject, across: str, up: str) -> Canvas:
    """One correlation is no matrix, and its rows say more than its value."""
    canvas, values = subject.canvas(320), subject.plots["points"]["numerics"]
    x, y = (Axis(linear(values[name]), subject.words("number_axis", variable=name)) for name in (across, up))
    (panel,) = panels(canvas, canvas.room(220), x, y)
    scatter(canvas, panel.trace(values[across], values[up]), SERIES[0], len(values[up]))
    return canvas


def _matrix(subject: Subject, names: list[str], table: Mapping[str, Mapping[str, float | None]]) -> tuple[Canvas, str]:
    """The lower triangle, with columns numbered as in an APA table. Small cells get a marker in place of digits."""
    count = len(names)
    labels = [f"{number}. {subject.words('number_name', variable=name)}" for number, name in enumerate(names, 1)]
    indent = min(max(width(label, NORMAL) for label in labels), WIDTH - 16 - (count - 1) * 12, 170) + 10
    side = min(36, (WIDTH - 6 - indent) / (count - 1))
    digits, size = side >= LEAST_FOR_DIGITS, NORMAL if side >= 26 else SMALL
    canvas = subject.canvas(indent + side * (count - 1) + 6)
    if not digits:
        keys = [
            Key(subject.words("correlation_key", positive=True), POSITIVE),
            Key(subject.words("correlation_key", positive=False), NEGATIVE),
        ]
        legend(canvas, keys)
    tall = min(side, 26)
    area = canvas.room()
    for row, lines in enumerate(canvas.fit(labels, size, indent - 9.9, 2 if digits else 1)):
        y = area.top + (row + 0.5) * tall
        canvas.stack(lines, area.left, y - len(lines) * size * LEADING / 2, size, "start")
        for column in range(row):
            x, r = area.left + indent + (column + 0.5) * side, table[names[row]][names[column]]
            style = NEGATIVE if (r or 0) < 0 else POSITIVE
            fill = tint(style.colour, round(0.62 * abs(r or 0), 1) if digits else 0)
            canvas.areas([rectangle(x - side / 2, y - tall / 2, x + side / 2, y + tall / 2)], fill, Pen("#bfbfbf", 0.5))
            if digits:
                canvas.text(numbers.share(r, 2), x, y, size, "middle", MUTED if r is None else INK)
            elif r:
                canvas.markers(style.markers((x, y), max(0.5, round((side - 2) * abs(r) ** 0.5 * 2) / 2)))
    foot = area.top + count * tall + 3
    for column in range(count - 1):
        canvas.stack([str(column + 1)], area.left + indent + (column + 0.5) * side, foot, size, "middle")
    canvas.extend(foot + size * LEADING)
    return canvas, "digits" if digits else "markers"
