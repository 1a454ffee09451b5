"""The further contrasts and the predictions that a model's config asks for."""

from markupsafe import Markup

from catreport.document.blocks import Block, Table
from catreport.document.sections import tabulate
from catreport.document.sections.changes import flagged, marks
from catreport.document.sections.means import averaged_over, shown
from catreport.document.sections.page import Page, keys, paragraph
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


def _contrast(page: Page, row: Contrast) -> Markup:
    part = None
    if len(row["cells"][0]) == 1:
        compared, _ = meanings.parts_of(page.v, {next(iter(row["cells"][0])): _weights(row)}, {})
        whole = [each for each in compared if isinstance(each.reading, Difference) and each.reading.scale == 1]
        part = whole[0] if whole else None
    setting = averaged_over(page, row["term"])
    return page.say("results.contrast", row=row, part=part, weights=_weights(row), setting=setting)


def contrasts(page: Page) -> list[Block]:
    rows = page.model["contrasts"]
    if not rows:
        return []
    tables = [_contrasts_table(page, rows)] if "contrasts" in page.table_kinds else []
    held = [row["name"] for row in rows if page.significant(row)]
    stated = len(rows) <= MOST_CONTRASTS_STATED
    said = [page.say("results.contrasts", rows=rows, held=held, stated=stated, tables=keys(tables))]
    said += [_contrast(page, row) for row in rows if stated]
    return [*paragraph(*said), *flagged(page, rows), *tables]


def _contrasts_table(page: Page, rows: list[Contrast]) -> Table:
    letters, specific = marks(page, rows)
    weights = [page.say("tables.contrast_weights", term=row["term"], weights=_weights(row)) for row in rows]
    columns = [
        tabulate.stub(page, "comparison", [row["name"] for row in rows]),
        tabulate.stub(page, "weights", weights),
        *tabulate.estimates(page, rows, "estimate"),
        *tabulate.tests(page, rows, letters),
    ]
    note = page.say("tables.contrasts_note", row=rows[0], df=tabulate.shared_df(rows))
    title = page.wording.phrase("tables.contrasts_title")
    return tabulate.table(page, page.key("contrasts"), title, columns, [note], specific)


def predictions(page: Page) -> list[Block]:
    rows = page.model["predictions"]
    if not rows:
        return []
    tables = [_predictions_table(page, rows)] if "predictions" in page.table_kinds else []
    stated = rows if len(rows) <= MOST_PREDICTIONS_STATED or not tables else []
    said = [page.say("results.prediction", row=row) for row in stated]
    beyond = list(dict.fromkeys(column for row in rows for column in row["outside_data"]))
    said.append(page.say("results.predictions", tables=keys(tables), beyond=beyond))
    return [*paragraph(*said), *tables]


def _predictions_table(page: Page, rows: list[Prediction]) -> Table:
    names = [page.say("tables.prediction_stub", row=row) for row in rows]
    columns = [tabulate.stub(page, "values", names)]
    probability = page.v.scale in ("odds", "ordinal")
    parts: dict[Text, tabulate.Rows]
    if page.v.scale == "ordinal":
        levels = page.model["outcome"]["levels"]
        parts = {tabulate.level_head(level): [row["probabilities"][level] for row in rows] for level in levels}
    else:
        parts = {(): [shown(row["mean"]) for row in rows]}
    for spanner, estimates in parts.items():
        decimals = tabulate.places(page, estimates)
        cells = tabulate.values(estimates, "estimate", decimals, probability)
        columns.append(series(page, "probability" if probability else "estimate", cells, spanner))
        columns.append(series(page, "ci", tabulate.intervals(estimates, decimals, probability), spanner))
    if new_rows := any("new_row" in row for row in rows):
        counted = page.v.scale in ("count", "rate")
        limits = [row.get("new_row") or tabulate.NOTHING for row in rows]
        columns.append(series(page, "pi", tabulate.intervals(limits, [0] * len(rows) if counted else decimals)))
    partial = any(len(row["at"]) < len({page.v.column(part) for part in page.v.predictors}) for row in rows)
    note = page.say("tables.predictions_note", new_rows=new_rows, partial=partial)
    specific = [page.wording.phrase("tables.outside_note")] if any(row["outside_data"] for row in rows) else []
    title = page.wording.phrase("tables.predictions_title")
    return tabulate.table(page, page.key("predictions"), title, columns, [note], specific)
