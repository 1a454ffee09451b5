"""Slopes by group, and their differences."""

from markupsafe import Markup

from catreport.document.blocks import Block, Table
from catreport.document.sections import pairs, tabulate
from catreport.document.sections.changes import flagged, marks
from catreport.document.sections.means import averaged_over, named_cells
from catreport.document.sections.model_view import ModelView, grouped, paragraph
from catreport.document.sections.terms import lacks_interaction
from catreport.results.model import Slope

MOST_STATED = 4


def section(view: ModelView) -> list[Block]:
    by_term = grouped(view.model["slopes"], lambda row: row["term"])
    differences = grouped(view.model["slope_differences"], lambda row: row["term"])
    blocks = []
    for term, rows in sorted(by_term.items(), key=lambda item: -len(item[1][0]["levels"])):
        tables = [_table(view, rows)] if "slopes" in view.table_kinds else []
        figures = view.figures(f"slopes.{term}")
        said = [sentence(view, rows), view.controlled("slope", [term], several=True)]
        if tables and lacks_interaction(view, term):
            said = [view.say("pairs.descriptive", kind="slopes", term=term, several=True), sentence(view, rows, True)]
        slopes = [*paragraph(*view.citing(said, [*tables, *figures])), *flagged(view, rows), *tables, *figures]
        compared = pairs.passage(view, "slope_differences", [differences[term]]) if term in differences else []
        blocks += view.in_order({"slopes": slopes, "slope_differences": compared})
    for term in (key.partition(".")[2] for key in view.offered("slopes")):
        for figure in view.figures(f"slopes.{term}") if term not in by_term else ():
            blocks += [*paragraph(view.say("pairs.curves", figure=figure.key, term=term)), figure]
    return blocks


def sentence(view: ModelView, rows: list[Slope], brief: bool = False) -> Markup:
    """Each group's slope or, of many, the two extremes."""
    tested = [row for row in rows if row["p"] is not None]
    ranked = sorted(tested, key=lambda row: row["estimate"] or 0)
    return view.say(
        "pairs.slopes",
        rows=tested if len(tested) <= (1 if brief else MOST_STATED) else [ranked[0], ranked[-1]],
        atom=rows[0]["variable"],
        tested=len(tested),
        found=sum(map(view.significant, tested)),
        setting=averaged_over(view, rows[0]["term"]),
        counted=not brief,
    )


def _table(view: ModelView, rows: list[Slope]) -> Table:
    term = rows[0]["term"]
    letters, specific = marks(view, rows)
    columns = [named_cells(view, rows)[0], *tabulate.estimates(view, rows, "slope")]
    columns += tabulate.tests(view, rows, letters)
    facts = {"atom": rows[0]["variable"], "setting": averaged_over(view, term), "df": tabulate.shared_df(rows)}
    title, note = view.say("tables.slopes_title", term=term), view.say("tables.slopes_note", **facts)
    return tabulate.table(view, view.key("slopes", term), title, columns, [note], specific)
