"""The table of slopes by group."""

from catreport.document.blocks import Table
from catreport.document.sections import tabulate
from catreport.document.sections.means import named_cells
from catreport.document.sections.model_view import ModelView
from catreport.results.model import Slope


def table(view: ModelView, rows: list[Slope]) -> Table:
    term, atom = rows[0]["term"], rows[0]["variable"]
    letters, specific = tabulate.marks(view, rows)
    columns = [
        named_cells(view, rows)[0],
        *tabulate.estimates(view, rows, "slope"),
        *tabulate.tests(view, rows, letters),
    ]
    setting = view.say("claims.averaging", conditions=view.judge.conditions([view.judge.column(atom)], rows[0]))
    note = view.say("tables.slopes_note", atom=atom, setting=setting, df=tabulate.shared_df(rows))
    return tabulate.table(
        view, view.key("slopes", term), view.say("tables.slopes_title", term=term), columns, [note], specific
    )
