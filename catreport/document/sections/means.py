"""The table of the model's means, or its category probabilities, beside the observed ones."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from markupsafe import Markup

from catreport.document.blocks import Table
from catreport.document.sections import tabulate
from catreport.document.sections.model_view import ModelView
from catreport.document.sections.tabulate import Rows, Series, series
from catreport.results.tables import readable, share_of, weight_of
from catreport.wording import numbers


def named_cells(view: ModelView, rows: Rows) -> tuple[Series, list[Markup]]:
    """The stub of rows that are a term's cells, and their table spanners where there are several terms."""
    terms = [view.vocabulary.term(row["term"]) for row in rows]
    alone = len(set(terms)) == 1
    head = view.wording.phrase("names.term", parts=view.vocabulary.labels(rows[0]["levels"])) if alone else "group"
    return tabulate.stub(
        view, head, [", ".join(row["levels"].values()) for row in rows], levels=True
    ), [] if alone else terms


def people(view: ModelView, rows: Sequence[Mapping[str, Any]], spanner: str = "") -> list[Series]:
    """How many of those studied each group holds, where they have several observations each."""
    if "ids" not in rows[0]:
        return []
    return [series(view, view.say("tables.people_head"), [numbers.count(row["ids"]) for row in rows], spanner)]


def observed_columns(view: ModelView, rows: Sequence[Mapping[str, Any]], spanner: str = "") -> list[Series]:
    """The outcome as observed in groups of rows: its mean and SD, the event's proportion, or its rate."""
    decimals = view.wording.decimals
    if view.vocabulary.scale == "odds":
        return [series(view, "proportion", [numbers.probability(row["mean"], decimals) for row in rows], spanner)]
    if view.vocabulary.scale == "rate":
        events, exposures = [(row["mean"] or 0) * weight_of(row) for row in rows], [row["exposure"] for row in rows]
        rates = [count / time if time else None for count, time in zip(events, exposures, strict=True)]
        places = numbers.column_decimals([{"ci_low": 0, "ci_high": rate} for rate in rates if rate], decimals)
        totals = [
            series(view, "events", [numbers.count(round(each)) for each in events], spanner),
            series(view, "exposure", list(map(numbers.rough, exposures)), spanner),
        ]
        return [
            *(totals if "weight" not in rows[0] else []),  # weighted, they would count nothing
            series(view, "rate", [numbers.number(rate, places) for rate in rates], spanner),
        ]
    decimals = numbers.decimals_for_spread(view.model["outcome"]["observed"]["sd"], decimals)
    return [
        series(view, field, [numbers.number(row[field], decimals) for row in rows], spanner) for field in ("mean", "sd")
    ]


def table(view: ModelView, rows: Rows) -> Table:
    cells, groups = named_cells(view, rows)
    specific = []
    if outside := list(dict.fromkeys(column for row in rows for column in row["outside"])):
        marked = (
            Markup("{}<sup>a</sup>").format(cell) if row["outside"] else cell
            for cell, row in zip(cells.cells, rows, strict=True)
        )
        cells, specific = Series(cells.column, list(marked)), [view.say("tables.extrapolated_note", columns=outside)]
    columns = _probabilities(view, rows) if "category" in rows[0] else _means(view, rows)
    numerics = [view.model["numerics"][column] for column in view.judge.numeric_predictors]
    subgroups = any(len(row["levels"]) > 1 for row in rows)
    note = view.say(
        "tables.means_note", numbers=numerics, subgroups=subgroups, **weightings(view, {row["term"] for row in rows})
    )
    title, uses = view.say("tables.means_title"), [view.use("means")]
    return tabulate.table(view, view.key("means"), title, [cells, *columns], [note], specific, groups, uses=uses)


def weightings(view: ModelView, terms: Iterable[str]) -> dict[str, bool]:
    """Whether any of these terms' means averages over a factor equally, and whether any does so in proportion."""
    each = [view.model["averaging"][term] for term in terms]
    return {"equal": any(one["equal"] for one in each), "proportional": any(one["proportional"] for one in each)}


def _sample(view: ModelView) -> str:
    return "sample" if view.vocabulary.imputation else "observed"


def _means(view: ModelView, rows: Rows) -> list[Series]:
    observed, means = [row["observed"] for row in rows], [readable(row) for row in rows]
    decimals, probability = tabulate.places(view, means), view.vocabulary.kind == "binary"
    head = {"odds": "probability", "rate": "rate"}.get(view.vocabulary.scale, "mean")
    transformed = any("back" in row for row in rows)
    return [
        series(view, "n", [numbers.count(each.get("cases", each["n"])) for each in observed], _sample(view)),
        *people(view, observed, _sample(view)),
        *observed_columns(view, observed, _sample(view)),
        series(view, head, tabulate.values(means, "estimate", decimals, probability), "estimated"),
        *([] if transformed else [series(view, "se", tabulate.values(rows, "se", decimals), "estimated")]),
        series(view, "ci", tabulate.intervals(means, decimals, probability), "estimated"),
    ]


def _probabilities(view: ModelView, rows: Rows) -> list[Series]:
    decimals = [max(2, view.wording.decimals)] * len(rows)
    counts = [row["observed"]["counts"].get(row["category"], 0) for row in rows]
    shares = [numbers.probability(share_of(row["observed"], row["category"]), decimals[0]) for row in rows]
    return [
        tabulate.stub(
            view, Markup.escape(view.model["outcome"]["label"]), [row["category"] for row in rows], levels=True
        ),
        series(view, "n", [numbers.count(count) for count in counts], _sample(view)),
        series(view, "proportion", shares, _sample(view)),
        series(view, "probability", tabulate.values(rows, "estimate", decimals, True), "estimated"),
        series(view, "ci", tabulate.intervals(rows, decimals, True), "estimated"),
    ]
