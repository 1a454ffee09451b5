"""The table of a sample's characteristics."""

from collections.abc import Iterable, Iterator

from markupsafe import Markup

from catreport.document.blocks import Column, Row, Table
from catreport.document.sections.described_cells import DATES, cells_of, is_empty, printed
from catreport.results.described import Characteristic, Descriptives
from catreport.wording import numbers
from catreport.wording.sentences import Wording, styled
from catreport.wording.text import Run, Text


def characteristics_table(key: str, table: Descriptives, scope: Markup, wording: Wording) -> Table:
    variables = table["variables"]
    has_total, has_smd = variables[0]["total"] is not None, "smd" in variables[0]
    columns = [Column(wording.say("described.stub_head"), "left")]
    for group in table["groups"]:
        *outer, inner = ((table["by"][name], level) for name, level in group["levels"].items())
        head = wording.say("described.group_head", label=inner[0] if outer else None, level=inner[1], n=group["n"])
        spanner = wording.say("described.group_spanner", label=(outer or [inner])[0][0], level=outer and outer[0][1])
        columns.append(Column(head, "center", spanner))
    columns += [Column(wording.say("described.total_head", n=table["n"]), "center")] * has_total
    columns += [Column(wording.say("described.smd_head"))] * has_smd
    rows = [row for variable in variables for row in _rows(variable, wording)]
    note = wording.phrase(
        "described.characteristics_note",
        table=table,
        scope=scope,
        summaries=[each["summary"] for each in variables],
        lacking=[each["summary"] for each in variables if any(cell.get("missing", True) for cell in cells_of(each))],
        several_levels=any(each["levels"][2:] for each in variables),
        total=has_total,
        smd=has_smd,
    )
    dashes = any(numbers.DASH in run.text for row in rows for cell in row.cells[1:] for run in cell)
    notes = styled(str(wording.phrase("tables.note", text=note, dashes=dashes)))
    title = wording.say("described.characteristics_title", table=table)
    return Table(key, title, tuple(columns), tuple(rows), (notes,) if notes else ())


def _rows(variable: Characteristic, wording: Wording) -> Iterator[Row]:
    cells, summary = cells_of(variable), variable["summary"]
    smd = [numbers.number(variable["smd"], max(wording.decimals, 2))] if "smd" in variable else []

    def row(stub: Text, texts: Iterable[str], is_first: bool = False) -> Row:
        last = smd if is_first else [""] * len(smd)
        return Row((stub, *((Run(text),) if text else () for text in (*texts, *last))), indent=not is_first)

    def filled(pattern: str, level: str | None = None) -> list[str]:
        pieces = (printed(variable, cell, wording.decimals, level) for cell in cells)
        return [
            numbers.DASH if is_empty(cell) else pattern.format(**own) for cell, own in zip(cells, pieces, strict=True)
        ]

    stub, counted = wording.say("described.characteristic", x=variable), "{n} ({percent})"
    if summary in ("mean", "median"):
        texts = filled("{mean} ({sd})" if summary == "mean" else "{median} {iqr}")
        is_shown = [summary == "mean" or "quartiles" in cell for cell in cells]
        yield row(
            stub, [text if shown else numbers.WITHHELD for text, shown in zip(texts, is_shown, strict=True)], True
        )
    elif variable["yes"]:
        yield row(stub, filled(counted, variable["yes"]), True)
    else:
        yield row(stub, [""] * len(cells), True)
        yield from (row((Run(level),), filled(counted, level)) for level in variable["levels"])
        for piece in DATES if summary == "dates" else ():
            yield row(wording.say("described.date_stub", piece=piece), filled(f"{{{piece}}}"))
    if any(cell.get("missing", True) for cell in cells):
        yield row(wording.say("described.missing_stub"), [numbers.tally(cell.get("missing")) for cell in cells])
