"""Slopes by group, and their differences."""

from markupsafe import Markup

from catreport.document.blocks import Block, Table
from catreport.document.sections import pairs, tabulate
from catreport.document.sections.changes import flagged, marks
from catreport.document.sections.means import averaged_over, named_cells
from catreport.document.sections.page import Page, grouped, paragraph
from catreport.document.sections.terms import lacks_interaction
from catreport.results.model import Slope

MOST_STATED = 4


def section(page: Page) -> list[Block]:
    by_term = grouped(page.model["slopes"], lambda row: row["term"])
    differences = grouped(page.model["slope_differences"], lambda row: row["term"])
    blocks = []
    for term, rows in sorted(by_term.items(), key=lambda item: -len(item[1][0]["levels"])):
        tables = [_table(page, rows)] if "slopes" in page.table_kinds else []
        figures = page.figures(f"slopes.{term}")
        said = [sentence(page, rows), page.controlled("slope", [term], several=True)]
        if tables and lacks_interaction(page, term):
            said = [page.say("pairs.descriptive", kind="slopes", term=term, several=True), sentence(page, rows, True)]
        slopes = [*paragraph(*page.citing(said, [*tables, *figures])), *flagged(page, rows), *tables, *figures]
        compared = pairs.passage(page, "slope_differences", [differences[term]]) if term in differences else []
        blocks += page.in_order({"slopes": slopes, "slope_differences": compared})
    for term in (key.partition(".")[2] for key in page.offered("slopes")):
        for figure in page.figures(f"slopes.{term}") if term not in by_term else ():
            blocks += [*paragraph(page.say("pairs.curves", figure=figure.key, term=term)), figure]
    return blocks


def sentence(page: Page, rows: list[Slope], brief: bool = False) -> Markup:
    """Each group's slope or, of many, the two extremes."""
    tested = [row for row in rows if row["p"] is not None]
    ranked = sorted(tested, key=lambda row: row["estimate"] or 0)
    return page.say(
        "pairs.slopes",
        rows=tested if len(tested) <= (1 if brief else MOST_STATED) else [ranked[0], ranked[-1]],
        atom=rows[0]["variable"],
        tested=len(tested),
        found=sum(map(page.significant, tested)),
        setting=averaged_over(page, rows[0]["term"]),
        counted=not brief,
    )


def _table(page: Page, rows: list[Slope]) -> Table:
    term = rows[0]["term"]
    letters, specific = marks(page, rows)
    columns = [named_cells(page, rows)[0], *tabulate.estimates(page, rows, "slope")]
    columns += tabulate.tests(page, rows, letters)
    facts = {"atom": rows[0]["variable"], "setting": averaged_over(page, term), "df": tabulate.shared_df(rows)}
    title, note = page.say("tables.slopes_title", term=term), page.say("tables.slopes_note", **facts)
    return tabulate.table(page, page.key("slopes", term), title, columns, [note], specific)
