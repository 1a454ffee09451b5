"""The tables of the contrasts and the predictions that a model's config asks for."""

from catreport.document.blocks import Table
from catreport.document.sections import tabulate
from catreport.document.sections.model_view import ModelView
from catreport.document.sections.tabulate import series
from catreport.results.model import Contrast, Prediction
from catreport.results.tables import readable
from catreport.wording.text import Text


def _weights(row: Contrast) -> dict[str, float]:
    cells = zip(row["cells"], row["cell_weights"], strict=True)
    return {
        "({})".format(", ".join(cell.values())) if len(cell) > 1 else "".join(cell.values()): w
        for cell, w in cells
        if w
    }


def contrasts(view: ModelView, rows: list[Contrast]) -> Table:
    letters, specific = tabulate.marks(view, rows)
    weights = [view.say("tables.contrast_weights", term=row["term"], weights=_weights(row)) for row in rows]
    columns = [
        tabulate.stub(view, "comparison", [row["name"] for row in rows]),
        tabulate.stub(view, "weights", weights),
        *tabulate.estimates(view, rows, "estimate"),
        *tabulate.tests(view, rows, letters),
        *tabulate.effect_sizes(view, rows),
    ]
    note = view.say("tables.contrasts_note", row=rows[-1], df=tabulate.shared_df(rows))
    uses = {*tabulate.adjustments(view, "contrasts", rows), *(view.use("d") for row in rows if "cohens_d" in row)}
    title = view.wording.phrase("tables.contrasts_title")
    return tabulate.table(view, view.key("contrasts"), title, columns, [note], specific, uses=uses)


def predictions(view: ModelView, rows: list[Prediction]) -> Table:
    names = [view.say("tables.prediction_stub", row=row) for row in rows]
    columns = [tabulate.stub(view, "values", names)]
    probability = view.vocabulary.scale in ("odds", "ordinal")
    parts: dict[Text, tabulate.Rows]
    if view.vocabulary.scale == "ordinal":
        levels = view.model["outcome"]["levels"]
        parts = {tabulate.level_head(level): [row["probabilities"][level] for row in rows] for level in levels}
    else:
        parts = {(): [readable(row["mean"]) for row in rows]}
    for spanner, estimates in parts.items():
        decimals = tabulate.places(view, estimates)
        cells = tabulate.values(estimates, "estimate", decimals, probability)
        columns.append(series(view, "probability" if probability else "estimate", cells, spanner))
        columns.append(series(view, "ci", tabulate.intervals(estimates, decimals, probability), spanner))
    if new_rows := any("new_row" in row for row in rows):
        counted = view.vocabulary.scale in ("count", "rate")
        limits = [row.get("new_row") or tabulate.NOTHING for row in rows]
        columns.append(series(view, "pi", tabulate.intervals(limits, [0] * len(rows) if counted else decimals)))
    partial = any(
        len(row["at"]) < len({view.vocabulary.column(part) for part in view.vocabulary.predictors}) for row in rows
    )
    note = view.say("tables.predictions_note", new_rows=new_rows, partial=partial)
    specific = [view.wording.phrase("tables.outside_note")] if any(row["outside_data"] for row in rows) else []
    title = view.wording.phrase("tables.predictions_title")
    return tabulate.table(view, view.key("predictions"), title, columns, [note], specific)
