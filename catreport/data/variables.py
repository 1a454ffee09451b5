"""A dataset's variables, typed on all of its rows."""

from collections.abc import Mapping
from dataclasses import dataclass

from catreport.config.datasets import VariableSpec
from catreport.config.spelling import find
from catreport.data.column import Column, Place
from catreport.data.derived import from_indicators, recoded
from catreport.data.readers.table import RawTable
from catreport.data.sample import Integers
from catreport.data.typer import Typer
from catreport.data.uses import Uses
from catreport.errors import refusal, suggestion


@dataclass(frozen=True)
class Dataset:
    name: str
    columns: Mapping[str, Column]  # by every spelling that the config uses
    rows: Integers  # as a spreadsheet numbers them
    sha256: str
    id: str | None = None
    is_part: bool = False  # one group's rows, where a level of the whole may be absent
    hidden: int = 0  # rows that the sheet hides, and that were left out
    noun: str | None = None  # for its rows

    def __getitem__(self, variable: str) -> Column:
        if (found := find(variable, self.columns)) is None:
            raise refusal(f"'{variable}' was not read from the data. {suggestion(variable, self.columns)}")
        return self.columns[found]


def type_variables(table: RawTable, uses: Uses, dataset: str) -> dict[str, Column]:
    """Types each variable once, however it is spelt. Empties `table` on the way, since its text is large."""
    declared: dict[int, tuple[str, VariableSpec]] = {}
    for key, spec in uses.spec.variables.items():
        if not spec.sources and (twin := declared.setdefault(table.positions[key], (key, spec))[0]) != key:
            raise refusal(f"'{twin}' and '{key}' are one column. Merge their keys.", *Place(dataset, key).at())

    def typed(source: str, key: str, spec: VariableSpec, as_levels: bool) -> Column:
        position = table.positions[source]
        _, own = declared.get(position, (source, spec))
        if own is not spec:  # what is missing or impossible in a column is so in all that is made from it
            spec = spec.model_copy(update={"missing": own.missing + spec.missing, "range": spec.range or own.range})
        return Typer.of(table.columns[position], table, uses.spec, spec, Place(dataset, key), as_levels).column()

    derived: dict[str, list[str]] = {}
    plain: dict[int, list[str]] = {}
    for variable in uses.variables:
        if found := uses.derived(variable):
            derived.setdefault(found[0], []).append(variable)
        else:
            plain.setdefault(table.positions[variable], []).append(variable)

    columns: dict[str, Column] = {}
    for key, spellings in derived.items():
        spec = uses.spec.variables[key]
        if spec.indicators:
            sources = {name: typed(name, name, VariableSpec(missing=spec.missing), True) for name in spec.sources}
            column = from_indicators(sources, spec, Place(dataset, key), table.rows)
        else:
            column = recoded(typed(spec.sources[0], key, spec, bool(uses.as_levels & {*spellings})), spec, table.rows)
        columns |= dict.fromkeys(spellings, column)
    for position, spellings in plain.items():
        key, spec = declared.get(position, (spellings[0], VariableSpec()))
        column = recoded(typed(spellings[0], key, spec, bool(uses.as_levels & {*spellings})), spec, table.rows)
        columns |= dict.fromkeys(spellings, column)
        del table.columns[position]
    return columns
