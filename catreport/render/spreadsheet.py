"""A table as CSV."""

import csv
import io
import re

from catreport.document.blocks import Table
from catreport.render.characters import without_controls
from catreport.wording.text import Text, plain

NUMBER = re.compile(r"[−-]?(\d+(,\d{3})*(\.\d+)?|\.\d+)")
FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]")


def to_csv(table: Table) -> bytes:
    """One row of heads, then the cells as printed. The byte-order mark tells Excel that this is UTF-8."""
    out = io.StringIO()
    # Unquoted, "a;=1" would become a cell and a formula where the list separator is a semicolon.
    writer = csv.writer(out, quoting=csv.QUOTE_ALL)
    writer.writerow(_label(": ".join(filter(None, (plain(c.spanner), plain(c.head))))) for c in table.columns)
    for row in table.rows:
        cells = [_label(plain(row.cells[0]))]
        for column, cell in zip(table.columns[1:], row.cells[1:], strict=False):
            cells.append(_label(plain(cell)) if column.align == "left" else _value(cell))
        writer.writerow(cells + [""] * (len(table.columns) - len(cells)))
    return out.getvalue().encode("utf-8-sig")


def _label(text: str) -> str:
    text = without_controls(text)
    return f"'{text}" if FORMULA.match(text) else text


def _value(cell: Text) -> str:
    """A bare number is spelt so that a spreadsheet reads it as one."""
    text = "".join(f"^{run.text}" if run.superscript and run.text.strip("*") else run.text for run in cell)
    return text.replace("−", "-").replace(",", "") if NUMBER.fullmatch(text) else _label(text)
