"""The further contrasts and the predictions that a model's config asks for."""

from markupsafe import Markup

from catreport.document.blocks import Block, Table
from catreport.document.sections import tabulate
from catreport.document.sections.changes import flagged, marks
from catreport.document.sections.means import averaged_over, shown
from catreport.document.sections.model_view import ModelView, keys, paragraph
from catreport.document.sections.tabulate import series
from catreport.results.model import Contrast, Prediction
from catreport.wording import meanings
from catreport.wording.text import Text
from catreport.wording.weights import Difference

MOST_CONTRASTS_STATED = 6
MOST_PREDICTIONS_STATED = 3


def _weights(row: Contrast) -> dict[str, float]:
    cells = zip(row["cells"], row["cell_weights"], strict=True)
    return {
        "({})".format(", ".join(cell.values())) if len(cell) > 1 else "".join(cell.values()): w
        for cell, w in cells
        if w
    }


def _contrast(view: ModelView, row: Contrast) -> Markup:
    part = None
    if len(row["cells"][0]) == 1:
        compared, _ = meanings.parts_of(view.vocabulary, {next(iter(row["cells"][0])): _weights(row)}, {})
        whole = [each for each in compared if isinstance(each.reading, Difference) and each.reading.scale == 1]
        part = whole[0] if whole else None
    setting = averaged_over(view, row["term"])
    return view.say("results.contrast", row=row, part=part, weights=_weights(row), setting=setting)


def contrasts(view: ModelView) -> list[Block]:
    rows = view.model["contrasts"]
    if not rows:
        return []
    tables = [_contrasts_table(view, rows)] if "contrasts" in view.table_kinds else []
    held = [row["name"] for row in rows if view.significant(row)]
    stated = len(rows) <= MOST_CONTRASTS_STATED
    said = [view.say("results.contrasts", rows=rows, held=held, stated=stated, tables=keys(tables))]
    said += [_contrast(view, row) for row in rows if stated]
    return [*paragraph(*said), *flagged(view, rows), *tables]


def _contrasts_table(view: ModelView, rows: list[Contrast]) -> Table:
    letters, specific = marks(view, rows)
    weights = [view.say("tables.contrast_weights", term=row["term"], weights=_weights(row)) for row in rows]
    columns = [
        tabulate.stub(view, "comparison", [row["name"] for row in rows]),
        tabulate.stub(view, "weights", weights),
        *tabulate.estimates(view, rows, "estimate"),
        *tabulate.tests(view, rows, letters),
    ]
    note = view.say("tables.contrasts_note", row=rows[0], df=tabulate.shared_df(rows))
    title = view.wording.phrase("tables.contrasts_title")
    return tabulate.table(view, view.key("contrasts"), title, columns, [note], specific)


def predictions(view: ModelView) -> list[Block]:
    rows = view.model["predictions"]
    if not rows:
        return []
    tables = [_predictions_table(view, rows)] if "predictions" in view.table_kinds else []
    stated = rows if len(rows) <= MOST_PREDICTIONS_STATED or not tables else []
    said = [view.say("results.prediction", row=row) for row in stated]
    beyond = list(dict.fromkeys(column for row in rows for column in row["outside_data"]))
    said.append(view.say("results.predictions", tables=keys(tables), beyond=beyond))
    return [*paragraph(*said), *tables]


def _predictions_table(view: ModelView, rows: list[Prediction]) -> Table:
    names = [view.say("tables.prediction_stub", row=row) for row in rows]
    columns = [tabulate.stub(view, "values", names)]
    probability = view.vocabulary.scale in ("odds", "ordinal")
    parts: dict[Text, tabulate.Rows]
    if view.vocabulary.scale == "ordinal":
        levels = view.model["outcome"]["levels"]
        parts = {tabulate.level_head(level): [row["probabilities"][level] for row in rows] for level in levels}
    else:
        parts = {(): [shown(row["mean"]) for row in rows]}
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
