"""Types each variable of a table that was read: its columns, the derived ones, and those that `wide` stacks."""

from dataclasses import replace

import numpy as np
import pyarrow as pa

from catreport.config.datasets import WideSpec
from catreport.config.variable_spec import VariableSpec
from catreport.data.column import Column, Place
from catreport.data.derived import recoded
from catreport.data.deriving import ANY_NUMBER, Deriver
from catreport.data.identities import id_of_codes, id_of_columns
from catreport.data.readers.table import RawColumn, RawTable
from catreport.data.stacking import occasions_of, repeated, stacked
from catreport.data.typer import Typer, made_column
from catreport.data.uses import Uses
from catreport.data.variables import Dataset
from catreport.errors import refusal
from catreport.results.tables import grouped
from catreport.threads import two_at_a_time

ROW_AS_ID = "row of the file"


def type_table(table: RawTable, sha256: str, uses: Uses, name: str) -> Dataset:
    """Empties `table` on the way, since its text is large."""
    typing, parts = _Typing(table, uses, name), uses.spec.id_columns
    columns, identity = typing.columns(), ":".join(parts) or (ROW_AS_ID if uses.spec.wide else None)
    if len(parts) > 1 and columns.keys() >= {*parts}:
        columns[str(identity)] = id_of_columns([columns[part] for part in parts], Place(name, str(identity)))
    elif identity and not parts:
        codes = np.arange(len(table.rows)).repeat(typing.times)
        columns[identity] = id_of_codes(codes, Place(name, identity), uses.spec.rows)
    return Dataset(
        name,
        columns,
        typing.rows,
        sha256,
        identity,
        False,
        table.hidden,
        uses.spec.rows,
        tuple(parts),
        typing.times,
        uses.spec.exclude,
        np.tile(np.arange(typing.times), len(table.rows)) if uses.spec.wide else None,
        table.headerless,
    )


class _Typing:
    def __init__(self, table: RawTable, uses: Uses, dataset: str) -> None:
        self.table, self.uses, self.dataset = table, uses, dataset
        self.occasions = occasions_of(uses.spec.wide)
        self.times = len(self.occasions)
        self.rows = table.rows if self.times == 1 else table.rows.repeat(self.times)
        self.declared: dict[int | str, tuple[str, VariableSpec]] = {}
        for key, spec in uses.spec.variables.items():
            if not spec.sources and (twin := self.declared.setdefault(self.origin(key), (key, spec))[0]) != key:
                raise refusal(f"'{twin}' and '{key}' are one column. Merge their keys.", *Place(dataset, key).at())

    def origin(self, variable: str) -> int | str:
        """Its place in the file, or the name that `wide` makes it under."""
        return self.uses.stacked(variable) or self.table.positions[variable]

    def columns(self) -> dict[str, Column]:
        """Types each variable once, however it is spelt."""
        derived: dict[str, list[str]] = {}
        plain: dict[int | str, list[str]] = {}
        for variable in self.uses.variables:
            if found := self.uses.spec.derived_key(variable):
                derived.setdefault(found, []).append(variable)
            else:
                plain.setdefault(self.origin(variable), []).append(variable)
        columns: dict[str, Column] = {}
        deriver = Deriver(self.dataset, self.uses.spec, self.by_occasion, self.rows)
        for key, spellings in derived.items():
            as_levels = bool(self.uses.as_levels & {*spellings})
            columns |= dict.fromkeys(spellings, self.placed(deriver.derive(key, as_levels), key))
        # Those that `wide` stacks come first, as they read columns of the file that are then let go.
        for origins in grouped(sorted(plain, key=lambda origin: isinstance(origin, int)), type).values():
            typed = two_at_a_time(lambda origin: self.plain(origin, plain[origin]), origins, len(self.rows))
            columns |= {name: column for origin, column in zip(origins, typed, strict=True) for name in plain[origin]}
        return columns

    def plain(self, origin: int | str, spellings: list[str]) -> Column:
        key, spec = self.declared.get(origin, (spellings[0], VariableSpec()))
        if self.uses.weights & {*spellings} and not spec.range:  # a count of 99 among small ones is no code
            spec = spec.model_copy(update={"range": ANY_NUMBER})
        column = self.by_occasion(spellings[0], key, spec, bool(self.uses.as_levels & {*spellings}))
        if isinstance(origin, int):
            del self.table.columns[origin]
        return self.placed(recoded(column, spec, self.rows), spellings[0])

    def placed(self, column: Column, variable: str) -> Column:
        """With its relation to the occasions of a wide file."""
        if not (wide := self.uses.spec.wide):
            return column

        def origins(name: str) -> set[int | str]:
            return {*map(self.origin, self.uses.sources(name))}

        own = origins(variable)
        held = {levels for each in wide.occasions.values() for levels, name in each.items() if own & origins(name)}
        occasions = tuple(place for place, levels in enumerate(self.occasions) if levels in held)
        return replace(column, by_occasion=self.uses.is_by_occasion(variable), occasions=occasions)

    def inheriting(self, origin: int | str, spec: VariableSpec) -> VariableSpec:
        """What is missing or impossible in a column is so in all that is made from it."""
        _, own = self.declared.get(origin, ("", spec))
        update: dict[str, object] = {"missing": own.missing + spec.missing, "range": spec.range or own.range}
        update["numbers"] = {} if spec.levels else own.numbers | spec.numbers
        update["date_order"] = spec.date_order or own.date_order
        return spec if own is spec else spec.model_copy(update=update)

    def in_file(self, source: str, key: str, spec: VariableSpec, as_levels: bool) -> Column:
        position = self.table.positions[source]
        raw, spec = self.table.columns[position], self.inheriting(position, spec)
        column = Typer.of(raw, self.table, self.uses.spec, spec, Place(self.dataset, key), as_levels).column()
        _, own = self.declared.get(position, ("", VariableSpec()))
        return replace(column, numbered={own.label or source: spec.numbers} if spec.numbers else {})

    def by_occasion(self, source: str, key: str, spec: VariableSpec, as_levels: bool) -> Column:
        wide, name = self.uses.spec.wide, self.uses.stacked(source)
        if not wide or not name:
            return repeated(self.in_file(source, key, spec, as_levels), self.times)
        place, spec = Place(self.dataset, key), self.inheriting(name, spec)
        if name in wide.within:
            return self.factor_of_occasions(wide, name, spec, place)
        own = wide.occasions[name]
        sources = [self.measure(own[each], spec, as_levels) if each in own else None for each in self.occasions]
        column = stacked(sources, place)
        return replace(column, declared=spec.declared_type or column.declared, label=spec.label, unit=spec.unit)

    def measure(self, source: str, spec: VariableSpec, as_levels: bool) -> Column:
        """One occasion's column. Its own `levels` come before those of the variable that it is a part of."""
        if found := self.uses.spec.derived_key(source):
            if spec.levels:
                message = f"'{source}' is derived, so `wide` takes it as it is. Give the `levels` there alone."
                raise refusal(message, *Place(self.dataset, found).at())
            return Deriver(self.dataset, self.uses.spec, self.in_file, self.table.rows).derive(found, as_levels)
        key, own = self.declared.get(self.table.positions[source], (source, spec))
        return self.in_file(source, key, spec.model_copy(update={"levels": own.levels or spec.levels}), as_levels)

    def factor_of_occasions(self, wide: WideSpec, name: str, spec: VariableSpec, place: Place) -> Column:
        """It is typed like any column, so that its levels can be renamed, or be taken for numbers."""
        cells = [levels[wide.within.index(name)] for levels in self.occasions]
        listed = spec.model_copy(update={"levels": spec.levels or list(dict.fromkeys(cells))})
        raw = RawColumn(pa.chunked_array([cells]), decimal="point")
        column = made_column(raw, self.rows[: self.times], self.uses.spec, listed, place, True)
        column = replace(column, declared=spec.declared_type, guess="categorical")
        return column.at(np.tile(np.arange(self.times), len(self.table.rows)))
