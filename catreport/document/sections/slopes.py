"""The table of slopes by group, or at values of a moderator."""

from markupsafe import escape

from catreport.document.blocks import Table
from catreport.document.sections import tabulate
from catreport.document.sections.means import named_cells
from catreport.document.sections.model_view import ModelView


def table(view: ModelView, rows: tabulate.Rows) -> Table:
    term, atom = rows[0]["term"], rows[0]["variable"]
    letters, specific = tabulate.marks(view, rows)
    specific += [] if all(map(view.judge.is_inside, rows)) else [view.wording.phrase("tables.beyond_note")]
    columns = [
        _probes(view, rows) if "moderator" in rows[0] else named_cells(view, rows)[0],
        *tabulate.estimates(view, rows, "slope"),
        *tabulate.tests(view, rows, letters),
    ]
    setting = view.say("claims.averaging", conditions=view.judge.conditions([view.judge.column(atom)], rows[0]))
    note = view.say("tables.slopes_note", atom=atom, setting=setting, df=tabulate.shared_df(rows))
    return tabulate.table(
        view, view.key("slopes", term), view.say("tables.slopes_title", term=term), columns, [note], specific
    )


def _probes(view: ModelView, rows: tabulate.Rows) -> tabulate.Series:
    cells = [view.say("tables.probe_stub", row=row, inside=view.judge.is_inside(row)) for row in rows]
    return tabulate.stub(view, escape(view.vocabulary.label(rows[0]["moderator"])), cells)
