"""Forest plots of coefficients and of pairs. Ratios stand on a log axis."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from catreport.document.blocks import Figure
from catreport.document.figures.estimate_marks import centres, draw_estimates, limits, mark_gaps
from catreport.document.figures.layout.bands import Categories, rows
from catreport.document.figures.layout.canvas import HEIGHT, Canvas
from catreport.document.figures.layout.palette import REFERENCE, SERIES
from catreport.document.figures.layout.panels import Axis
from catreport.document.figures.layout.scales import linear, logarithmic
from catreport.document.figures.subject import Subject, ranked, readable
from catreport.results.model import Coefficient, ModelResults, Test

MOST_ROWS = 120
STRONGEST = 40  # what is drawn of more than that
MOST_AXES = 4
MOST_ROWS_APART = 28  # with more, several axes do not fit on a page


@dataclass(frozen=True)
class Entry:
    """A row of the plot, or a heading where `test` is None."""

    label: str
    test: Test | None = None
    hollow: bool = False


def effects(model: ModelResults) -> list[Coefficient]:
    """Means are left out: they are not on the scale of differences, and zero is nothing to compare them with."""
    return [row for row in model["coefficients"] if row["kind"] != "mean"]


def coefficients_figure(subject: Subject) -> Figure:
    every = effects(subject.model)
    shown = _selection(every)
    # Coefficients in different units get axes of their own, lest a slope in small units look like none.
    units = list(dict.fromkeys(tuple(row["per"]) for row in shown))
    mixed = len(units) > 1 and (len(units) > MOST_AXES or len(shown) > MOST_ROWS_APART)
    parts = [shown] if mixed else [[row for row in shown if tuple(row["per"]) == unit] for unit in units]
    canvas = subject.canvas()
    labels, marked = [row["label"] for row in shown], False
    for part in parts:
        title = subject.words("coefficient_axis", ratio="back" in part[0], per=[] if mixed else part[0]["per"])
        height = (HEIGHT - 60 * len(parts)) * len(part) / len(shown) + 52 if len(parts) > 1 else HEIGHT
        entries = [Entry(row["label"], row) for row in part]
        canvas.extend(canvas.bottom + (0 if part is parts[0] else 7))
        marked |= _draw(subject, canvas, entries, title, height, labels if len(parts) > 1 else ())
    return subject.figure(
        "coefficients",
        canvas,
        "coefficients",
        mixed=mixed,
        axes=len(parts),
        omitted=len(every) < len(subject.model["coefficients"]),
        crossed=any(len(row["own"]) + len(row["per"]) > 1 for row in shown),
        marked=marked,
        **_facts(shown, every),
    )


def pairs_figure(subject: Subject, term: str) -> Figure:
    every = [row for row in subject.model["pairwise"] if row["term"] == term]
    shown, alpha = _selection(every), subject.model["method"]["alpha"]
    entries = []
    families = [(at, list(family)) for at, family in groupby(shown, lambda row: row["at"])]
    headed = len(families) > 1 and len(shown) + len(families) <= STRONGEST
    for at, family in families:
        entries += [Entry(subject.words("cell", levels=at))] if headed else []
        for row in family:
            label = subject.words("pair", row=row, at={} if headed else at)
            entries.append(Entry(label, row, hollow=row["p"] is None or row["p"] >= alpha))
    canvas = subject.canvas()
    marked = _draw(subject, canvas, entries, subject.words("pair_axis", ratio="back" in shown[0]), HEIGHT)
    significant = sum(row["p"] is not None and row["p"] < alpha for row in every)
    facts = {"term": term, "marked": marked, "significant": significant, **_facts(shown, every)}
    by_factor = {row["factor"]: row for row in every}.values()
    others = dict.fromkeys(column for row in by_factor for column in subject.vocabulary.depends_on(row))
    return subject.figure(f"pairs.{term}", canvas, "pairs", depends_on=list(others), **facts)


def _selection[Row: Test](every: list[Row]) -> list[Row]:
    """All rows or, of very many, those farthest from no difference, in their own order."""
    if len(every) <= MOST_ROWS:
        return every
    strength = [-1 if readable(row)["estimate"] is None else abs(row["statistic"] or 0) for row in every]
    return [every[index] for index in sorted(sorted(range(len(every)), key=lambda i: -strength[i])[:STRONGEST])]


def _facts(shown: Sequence[Test], every: Sequence[Test]) -> dict[str, object]:
    known = ranked(shown)
    return {
        "ratio": "back" in shown[0],
        "rows": shown,
        "total": len(every),
        "lowest": known[0],
        "highest": known[-1],
    }


def _draw(
    subject: Subject, canvas: Canvas, entries: Sequence[Entry], title: str, height: float, beside: Sequence[str] = ()
) -> bool:
    """Returns whether it marked a row as not estimable."""
    tests = {position: entry.test for position, entry in enumerate(entries) if entry.test}
    estimates = {position: readable(test) for position, test in tests.items()}
    values = centres(estimates.values()) + limits(estimates.values())
    null = 1 if any("back" in test for test in tests.values()) else 0
    scale = (logarithmic if null else linear)([null, *values], null=null)
    headings = frozenset(range(len(entries))) - tests.keys()
    categories = Categories([entry.label for entry in entries], headings=headings, breadth=16, aligned_with=beside)
    layout = rows(canvas, canvas.room(height), categories, Axis(scale, title))
    canvas.lines(layout.rule(null), REFERENCE)
    for hollow in (False, True):
        own = {position: row for position, row in estimates.items() if entries[position].hollow == hollow}
        draw_estimates(canvas, layout, own, SERIES[0], hollow=hollow)
    lacking = [position for position, row in estimates.items() if row["estimate"] is None]
    zero = float(scale.share(null))
    return mark_gaps(canvas, layout, lacking, subject.words("gap"), zero / 2 if zero > 0.5 else (1 + zero) / 2)
