"""How a mixed model's groups vary: the table of its random effects, and the sentences that sum it up."""

from collections.abc import Sequence

from markupsafe import Markup, escape

from catreport.document.blocks import Block, Table
from catreport.document.sections import tabulate
from catreport.document.sections.model_view import ModelView, paragraph
from catreport.document.sections.tabulate import series
from catreport.results.tables import grouped
from catreport.wording import numbers
from catreport.wording.grammar import capitalized


def summary(view: ModelView, tabled: bool, cited: Sequence[str] = ()) -> list[Block]:
    model = view.model
    if not model["random"]:
        return []
    has_slopes = any(term["slopes"] for each in model["groupings"] for term in each["terms"])
    said = [
        Markup() if tabled else view.say("mixed.spreads", rows=model["random"]),
        view.say("mixed.shares", has_slopes=has_slopes),
        view.say("mixed.explained") if "r2_marginal" in model["fit"] and model["terms"] else Markup(),
        view.say("results.exhibits", tables={"random": list(cited)}, figures=[]) if cited else Markup(),
    ]
    return paragraph(*said, uses=[view.use("model"), view.use("variances")])


def table(view: ModelView) -> Table:
    model, decimals = view.model, view.wording.decimals
    rows, residual = model["random"], [model["fit"]["sigma"]] if "sigma" in model["fit"] else []
    width = max(len(row["correlations"]) for row in rows)
    # A correlation's column is the number, within its grouping, of the other effect.
    places = [place for own in grouped(rows, lambda row: row["group"]).values() for place in range(len(own))]
    labels = [
        f"{place + 1}. {capitalized(row['label'])}" if width else row["label"]
        for place, row in zip(places, rows, strict=True)
    ]
    sds = [*(row["sd"] for row in rows), *residual]
    columns = [
        tabulate.stub(view, "effect", [*labels, *(view.wording.phrase("tables.residual") for _ in residual)]),
        series(view, "sd", [numbers.number(sd, numbers.decimals_for(sd or 1, decimals, 2)) for sd in sds]),
    ]
    by_column = [
        dict(enumerate(row["correlations"], place - len(row["correlations"])))
        for place, row in zip(places, rows, strict=True)
    ]
    for column in sorted({*each for each in by_column}):
        cells = [numbers.share(each[column], decimals) if column in each else "" for each in by_column]
        columns.append(series(view, escape(column + 1), [*cells, *("" for _ in residual)], "correlation"))
    heads = {each["name"]: view.say("mixed.spanner", grouping=each) for each in model["groupings"]}
    groups = [*(heads[row["group"]] for row in rows), *("" for _ in residual)]
    note = view.say(
        "mixed.table_note", conditional=any(row["at_zero"] or len(row["weights"]) > len(row["own"]) for row in rows)
    )
    return tabulate.table(view, view.key("random"), view.say("mixed.table_title"), columns, [note], groups=groups)
