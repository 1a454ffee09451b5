"""Reads a whole file, settles what is in doubt about it, and types each of its columns."""

import re
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Any

from catreport.config.datasets import DatasetSpec
from catreport.config.spelling import find
from catreport.config.variable_spec import VariableSpec
from catreport.data.column import Place
from catreport.data.column_names import CREATURE, NUMBERING, PLACE, names_id, says
from catreport.data.readers.files import read_file
from catreport.data.readers.table import HiddenRows, NoData, RawTable, Request, SavedWeight, TotalsRow
from catreport.data.starter.declarations import declared
from catreport.data.starter.entries import DATASET, Entry, Variable
from catreport.data.typer import Typer


@dataclass
class Inventory:
    table: RawTable
    dataset: Entry
    saved_weight: str | None = None  # the column that SPSS weights the cases by
    variables: dict[str, Variable] = field(default_factory=dict)

    def typer(self, name: str, entry: Entry) -> Typer:
        raw = self.table.columns[self.table.positions[name]]
        dataset, spec = DatasetSpec.model_validate(self.dataset.keys), VariableSpec.model_validate(entry.keys)
        return Typer.of(
            raw,
            self.table,
            dataset,
            spec,
            Place(DATASET, name),
            names_id(name) or says(name, PLACE, CREATURE, NUMBERING),
        )

    def variable(self, name: str, entry: Entry) -> Variable:
        return Variable(entry, self.typer(name, entry).column())

    def as_id(self, name: str) -> Variable:
        """As a run reads the dataset's `id`: as levels, with nothing declared of them."""
        return self.variable(name, Entry({"type": "categorical"}))


def inventory_of(folder: Path, keys: dict[str, Any]) -> Inventory:
    """`keys` are the dataset's, as far as they are known."""
    inventory = _read(folder, Entry(dict(keys)))
    if not len(inventory.table.rows):
        raise NoData(f"There is a header but no rows in {keys['path']}.")
    for name in inventory.table.positions:
        _guess_decimal(inventory, inventory.typer(name, Entry()))
    inventory.variables = {name: declared(partial(inventory.typer, name)) for name in inventory.table.positions}
    return inventory


def _read(folder: Path, dataset: Entry) -> Inventory:
    weight: str | None = None
    while True:
        request = Request(source=dataset.keys["path"], weights_settled=weight is not None)
        try:
            table, _ = read_file(folder, DatasetSpec.model_validate(dataset.keys), request)
        except TotalsRow as error:
            dataset.guess("footer", error.footer, "the last rows look like a summary; 0 keeps them")
        except HiddenRows:
            dataset.guess("hidden_rows", "keep", "the sheet hides or filters out rows; drop leaves them out")
        except SavedWeight as error:
            weight = error.column
        else:
            return Inventory(table, dataset, weight and find(weight, table.positions))


def _guess_decimal(inventory: Inventory, typer: Typer) -> None:
    if typer.reading.two_ways is not None and typer.mostly_numbers:
        value = typer.cells.first(typer.reading.two_ways)[1]
        mark, other = ("comma", "point") if inventory.table.dots_may_group else ("point", "comma")
        meant = value.replace(",", ".") if ("," in value) == (mark == "comma") else re.sub("[.,]", "", value)
        inventory.dataset.guess("decimal", mark, f"so {value} in '{typer.place.name}' is {meant}; or {other}")
