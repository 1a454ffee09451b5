"""`for_each`: a cell that typing refuses is its group's failure alone.

Types and levels are settled on the whole file, so one such cell spoils its column for all. Its row is set aside and the
rest are typed again, together. A group that is at fault twice is set aside whole.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
import pyarrow.compute as pc

from catreport.config.datasets import Expectations
from catreport.config.schema import Config
from catreport.data.cell_values import Mask
from catreport.data.dataset import Dataset, load_dataset, read_table
from catreport.data.described_kinds import check_tables
from catreport.data.designs import with_weights
from catreport.data.expectations import check_expectations
from catreport.data.latest_dates import latest_date
from catreport.data.readers.table import RawTable
from catreport.data.roles import assign_roles
from catreport.data.splitting import NO_GROUP, groups, split
from catreport.data.subset import apply_exclusions, apply_subset
from catreport.data.table_typing import type_table
from catreport.data.typer import FEW_VALUES
from catreport.data.uses import Uses
from catreport.data.validity import check_size
from catreport.errors import BrokenExtract, InputError, Problem, ProblemCollector
from catreport.publish.failures import variable_of

if TYPE_CHECKING:
    from pandas import DataFrame

# Each costs a typing of the file, and so many are rather the fault of the config.
MOST_SUSPECTS = 100


@dataclass
class Quarantine:
    faults: dict[tuple[str, str], InputError] = field(default_factory=dict)  # by dataset and group
    groups: dict[str, list[str]] = field(default_factory=dict)  # all of them, by each dataset that lost rows

    def load(self, config: Config, name: str, folder: Path, frame: DataFrame | None) -> Dataset:
        """As `load_dataset`, but without the rows of `faults`."""
        if config.for_each is None:
            return load_dataset(config, name, folder, frame)
        try:
            dataset = load_dataset(config, name, folder, frame)
            groups(dataset, config.for_each)  # the cell may be a group's name
            _refuse_retyping_infinity(dataset, config)
            return dataset
        except BrokenExtract:
            raise
        except InputError as error:
            return self._without_faults(config, config.for_each, name, folder, frame, error)

    def _without_faults(
        self, config: Config, column: str, name: str, folder: Path, frame: DataFrame | None, refused: InputError
    ) -> Dataset:
        uses = Uses.of(config, name)
        # Every row of the file belongs to every occasion, and to the design of every domain. Copies must stay alike.
        if uses.is_by_occasion(column) or uses.spec.survey or uses.spec.imputation:
            raise refused
        try:
            search = _Search(config, column, name, uses, *read_table(uses.spec, uses, folder, frame))
            dataset = search.sound_rows()
        except InputError:
            raise refused from None  # a later refusal may be due only to the rows that were set aside
        search.check_expected_levels()
        self.groups[name] = list(search.members)
        self.faults |= {(name, group): InputError(*problems) for group, problems in search.faults.items()}
        return dataset


class _Search:
    def __init__(self, config: Config, column: str, name: str, uses: Uses, table: RawTable, sha256: str) -> None:
        self.config, self.column, self.name = config, column, name
        self.uses, self.table, self.sha256 = uses, table, sha256
        self.kept: Mask = np.ones(len(table.rows), bool)
        self.members: dict[str, np.ndarray] = {}  # each group's places in the table
        self.faults: dict[str, list[Problem]] = {}

    def sound_rows(self) -> Dataset:
        self._find_groups()
        while problems := self._problems(self.kept):
            blamed = list(self._blame(problems))
            if not blamed or len(self.faults) > MOST_SUSPECTS:
                raise InputError(*problems)
            for group, places, problem in blamed:
                self.kept[self.members[group] if group in self.faults else places] = False
                told = self.faults.setdefault(group, [])
                if all(problem.at != each.at for each in told):  # the first already counts the rows like it
                    told.append(problem)
            if self.faults.keys() >= self.members.keys():
                raise InputError(*problems)
        return self._typed(self.kept, self.uses)

    def check_expected_levels(self) -> None:
        """Those that a refused cell hid from the first check. A failed group's levels still count as there."""
        expect = self.uses.spec.expect
        for column, wanted in expect.levels.items() if expect else ():
            check_expectations(self._factor(column)[0], Expectations(levels={column: wanted}))

    def _factor(self, column: str) -> tuple[Dataset, list[tuple[str, Problem]]]:
        """One column, typed without the rows of the values that it refuses, and those values."""
        uses = replace(self.uses, variables={column: self.uses.variables[column]})
        kept = np.ones(len(self.table.rows), bool)
        refused: list[tuple[str, Problem]] = []
        while isinstance(problem := (dataset := self._typed(kept, uses))[column].as_categories, Problem):
            key = self.uses.spec.derived_key(column)
            is_scored = key and len(self.uses.sources(key)) > 1 and not self.uses.spec.variables[key].indicators
            place = None if is_scored or self.uses.is_by_occasion(column) else self._place(problem, kept)
            if place is not None:
                cells = self.table.columns[self.table.positions[self.uses.sources(column)[0]]].cells
                kept &= ~np.asarray(pc.is_in(cells, cells[place : place + 1]))
                refused.append((str(cells[place].as_py()), problem))
            if place is None or len(refused) > MOST_SUSPECTS or not kept.any():
                raise InputError(problem)
        return dataset, refused

    def _find_groups(self) -> None:
        """A refused name counts against the group that it nearly spells, or else against the rows without one."""
        named, misnamed = self._factor(self.column)
        self.kept = np.isin(self.table.rows, named.rows)
        self.members = {group: np.searchsorted(self.table.rows, part.rows) for group, part in split(named, self.column)}
        for cell, problem in misnamed:
            group = next((group for group in self.members if _letters(group) == _letters(cell)), NO_GROUP)
            self.members.setdefault(group, np.array([], int))
            self.faults.setdefault(group, []).append(problem)

    def _blame(self, problems: list[Problem]) -> Iterator[tuple[str, np.ndarray, Problem]]:
        """The group and the rows that each problem is due to, where that can be told."""
        places = {problem: place for problem in problems if (place := self._place(problem, self.kept)) is not None}
        for problem, place in places.items():
            yield next(group for group, own in self.members.items() if place in own), np.array([place]), problem
        # A column can also be refused as a whole, as one of 0 and 1 is once it has a 7.
        for problem in () if places else filter(variable_of, problems):
            if (group := self._sole_cause(problem)) is not None:
                yield group, self.members[group], problem

    def _sole_cause(self, problem: Problem) -> str | None:
        """The one group without which the problem is gone, found by halving."""
        suspects = list(self.members)
        while len(suspects) > 1:
            middle = len(suspects) // 2
            cures = [half for half in (suspects[:middle], suspects[middle:]) if self._is_gone_without(half, problem)]
            if len(cures) != 1:
                return None
            suspects = cures[0]
        return suspects[0] if len(self.members) > 1 else None

    def _is_gone_without(self, names: list[str], problem: Problem) -> bool:
        kept = self.kept.copy()
        kept[np.concatenate([self.members[name] for name in names])] = False
        return bool(kept.any()) and all(each.at != problem.at for each in self._problems(kept))

    def _place(self, problem: Problem, kept: Mask) -> int | None:
        """Of the row that a message points to. The cell that it quotes comes first, and may itself speak of rows."""
        found = re.search(r"' in row (\d+)", problem.message) or re.search(r"\brow (\d+)", problem.message)
        places = np.flatnonzero((self.table.rows == int(found[1])) & kept).tolist() if found else []
        return places[0] if places else None

    def _problems(self, kept: Mask) -> list[Problem]:
        collector = ProblemCollector()
        with collector.gathering():
            dataset = self._typed(kept, self.uses)
            with collector.gathering():
                apply_exclusions(replace(dataset, is_part=not kept.all()))
            with collector.gathering():
                latest_date(dataset, self.uses.spec.dated_by)
            for name, spec in self.config.models.items():
                if spec.dataset == self.name:
                    with collector.gathering():
                        assign_roles(dataset, name, spec)
                    with collector.gathering():  # a level that it names may have been set aside
                        apply_subset(replace(dataset, is_part=not kept.all()), name, spec)
            check_tables(replace(dataset, is_part=not kept.all()), self.config, collector)
            collector.raise_any()
            _refuse_retyping_infinity(dataset, self.config)
        return list(dict.fromkeys(collector.problems))

    def _typed(self, kept: Mask, uses: Uses) -> Dataset:
        columns = {place: replace(raw, cells=raw.cells.filter(kept)) for place, raw in self.table.columns.items()}
        table = replace(self.table, columns=columns, rows=self.table.rows[kept])
        dataset = type_table(table, self.sha256, uses, self.name)
        return with_weights(dataset, uses.spec) if uses is self.uses else dataset


def _refuse_retyping_infinity(dataset: Dataset, config: Config) -> None:
    """Among few values, an infinity would turn a factor into a number for every group, and fail only its own."""
    for name, spec in config.models.items():
        for variable, role in assign_roles(dataset, name, spec).items() if spec.dataset == dataset.name else ():
            column = dataset[variable]
            few = column.distinct is not None and column.distinct <= FEW_VALUES + 2
            if role == "numeric" and few and not column.declared and (endless := np.isinf(column.numbers)).any():
                check_size(variable, column.numbers[endless], dataset.rows[endless], name)


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name.casefold()))
