"""The model's means, or its category probabilities, beside the observed ones."""

from collections.abc import Mapping, Sequence
from typing import Any

from markupsafe import Markup

from catreport.document.blocks import Block, Figure, Table
from catreport.document.sections import tabulate
from catreport.document.sections.model_view import ModelView, paragraph
from catreport.document.sections.tabulate import Rows, Series, series
from catreport.wording import numbers

MOST_STATED = 4  # terms with a sentence each


def shown(row: Mapping[str, Any]) -> Mapping[str, Any]:
    """A mean on the scale that people read."""
    return row.get("back") or row


def named_cells(view: ModelView, rows: Rows) -> tuple[Series, list[Markup]]:
    """The stub of rows that are a term's cells, and their table spanners where there are several terms."""
    terms = [view.vocabulary.term(row["term"]) for row in rows]
    alone = len(set(terms)) == 1
    head = view.wording.phrase("names.term", parts=view.vocabulary.labels(rows[0]["levels"])) if alone else "group"
    return tabulate.stub(
        view, head, [", ".join(row["levels"].values()) for row in rows], levels=True
    ), [] if alone else terms


def averaged_over(view: ModelView, term: str) -> Markup:
    """The predictors on which a term's means, pairs or slopes depend, as the opening of a sentence."""
    averaging = view.model["averaging"].get(term)
    return view.say("results.averaged", over=averaging["interacting"]) if averaging else Markup()


def figures(view: ModelView) -> list[Figure]:
    """A term's means are not drawn again where a higher term's figure shows them."""
    terms = {key: set(view.vocabulary.parts(key.partition(".")[2])) for key in view.offered("means")}
    return view.figures(*(key for key, parts in terms.items() if not any(parts < other for other in terms.values())))


def _rows(view: ModelView) -> Rows:
    """The means or, of an ordinal outcome, the probabilities of its highest level."""
    model = view.model
    return model["means"] or [
        row for row in model["probabilities"] if row["category"] == model["outcome"]["levels"][-1]
    ]


def section(view: ModelView) -> list[Block]:
    rows = _rows(view)
    if not rows:
        return []
    tables = [_table(view) if view.model["means"] else _probabilities(view)] if "means" in view.table_kinds else []
    drawn = figures(view)
    factors = {row["term"]: row["levels"].keys() for row in rows}
    highest = [term for term, own in factors.items() if not any(own < other for other in factors.values())]
    said: list[Markup] = []
    stated = sorted(highest, key=lambda term: -len(factors[term]))[:MOST_STATED]
    for term in stated:
        said.append(
            extremes(view, term, any(said), Markup() if any(said) else view.vocabulary.controls(stated), intervals=True)
        )
    said = said if any(said) else [view.say("results.no_means")]
    return [*paragraph(*view.citing(said, [*tables, *drawn])), *tables, *drawn]


def extremes(view: ModelView, term: str, again: bool, controls: Markup, intervals: bool) -> Markup:
    """A term's lowest and highest mean. `again`: the sentence before had the same subject."""
    cells = [row for row in _rows(view) if row["term"] == term]
    known = [row for row in cells if shown(row)["ci_low"] is not None]
    if len(known) < 2:
        return Markup()
    low, *_, high = sorted(known, key=lambda row: shown(row)["estimate"])
    return view.say(
        "results.range",
        ends=[low, high],
        total=len(known),
        partial=len(known) < len(cells),
        decimals=tabulate.places(view, list(map(shown, known)))[0],
        setting=averaged_over(view, term),
        controls=controls,
        again=again,
        intervals=intervals,
    )


def observed_columns(view: ModelView, rows: Sequence[Mapping[str, Any]], spanner: str = "") -> list[Series]:
    """The outcome as observed in groups of rows: its mean and SD, or the event's proportion."""
    decimals = view.wording.decimals
    if view.vocabulary.scale == "odds":
        return [series(view, "proportion", [numbers.probability(row["mean"], decimals) for row in rows], spanner)]
    decimals = numbers.decimals_for(view.model["outcome"]["observed"]["sd"], decimals)
    return [
        series(view, field, [numbers.number(row[field], decimals) for row in rows], spanner) for field in ("mean", "sd")
    ]


def weightings(view: ModelView) -> dict[str, bool]:
    """Whether any mean averages over another factor with equal weights, and whether any does in proportion."""
    terms = {row["term"] for row in (*view.model["means"], *view.model["probabilities"])}
    each = [view.model["averaging"][term] for term in terms]
    return {"equal": any(one["equal"] for one in each), "proportional": any(one["proportional"] for one in each)}


def _note(view: ModelView) -> Markup:
    numerics = [view.model["numerics"][column] for column in view.vocabulary.numeric_predictors]
    return view.say("tables.means_note", numbers=numerics, **weightings(view))


def _table(view: ModelView) -> Table:
    rows = view.model["means"]
    observed, means = [row["observed"] for row in rows], [shown(row) for row in rows]
    decimals, probability = tabulate.places(view, means), view.vocabulary.scale == "odds"
    cells, groups = named_cells(view, rows)
    head = {"odds": "probability", "rate": "rate"}.get(view.vocabulary.scale, "mean")
    transformed = any("back" in row for row in rows)
    columns = [
        cells,
        series(view, "n", [numbers.count(each["n"]) for each in observed], "observed"),
        *observed_columns(view, observed, "observed"),
        series(view, head, tabulate.values(means, "estimate", decimals, probability), "estimated"),
        *([] if transformed else [series(view, "se", tabulate.values(rows, "se", decimals), "estimated")]),
        series(view, "ci", tabulate.intervals(means, decimals, probability), "estimated"),
    ]
    title = view.say("tables.means_title")
    return tabulate.table(view, view.key("means"), title, columns, [_note(view)], groups=groups)


def _probabilities(view: ModelView) -> Table:
    rows, decimals = view.model["probabilities"], [max(2, view.wording.decimals)] * len(view.model["probabilities"])
    counts = [(row["observed"].get("counts", {}).get(row["category"], 0), row["observed"]["n"]) for row in rows]
    cells, groups = named_cells(view, rows)
    columns = [
        cells,
        tabulate.stub(
            view, Markup.escape(view.model["outcome"]["label"]), [row["category"] for row in rows], levels=True
        ),
        series(view, "n", [numbers.count(count) for count, _ in counts], "observed"),
        series(
            view, "proportion", [numbers.probability(k / n if n else None, decimals[0]) for k, n in counts], "observed"
        ),
        series(view, "probability", tabulate.values(rows, "estimate", decimals, True), "estimated"),
        series(view, "ci", tabulate.intervals(rows, decimals, True), "estimated"),
    ]
    title = view.say("tables.means_title")
    return tabulate.table(view, view.key("means"), title, columns, [_note(view)], groups=groups)
