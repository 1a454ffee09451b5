"""A dataset's variables, typed on all of its rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from catreport.config.rules import Rule
from catreport.config.spelling import find
from catreport.data.cell_values import Mask
from catreport.data.column import Column
from catreport.data.disclosure.headcount_rule import Privacy
from catreport.data.sample import Integers, Rows, Survey
from catreport.errors import refusal, suggestion


@dataclass(frozen=True)
class Dataset:
    name: str
    columns: Mapping[str, Column]  # by every spelling that the config uses
    rows: Integers  # as the source's own program numbers them; in a wide file, once for each occasion
    sha256: str
    id: str | None = None
    is_part: bool = False  # one group's rows, where a level of the whole may be absent
    hidden: int = 0  # rows that the sheet hides, and that were left out
    noun: str | None = None  # for its rows
    id_columns: tuple[str, ...] = ()
    occasions: int = 1  # that a row of the file holds
    exclude: Mapping[str, Mapping[str, Rule]] = field(default_factory=dict)  # by reason; its rows are still here
    occasion: Integers | None = None  # of each row, in a wide file
    headerless: bool = False
    repeated_in: int | None = None  # the rows of a long file, where only one of each person's is here
    frequencies: Integers | None = None
    survey: Survey | None = None
    # A stack of imputations is its first copy, with these beside it. All list their rows in the same order.
    later_copies: tuple[Dataset, ...] = ()
    original: Dataset | None = None
    privacy: Privacy | None = None

    def at(self, rows: Integers, take: Callable[[Column, Integers], Column] = Column.at) -> Dataset:
        """Spellings of one variable stay one column."""
        taken = {key: take(column, rows) for key, column in {id(each): each for each in self.columns.values()}.items()}
        return replace(
            self,
            columns={name: taken[id(column)] for name, column in self.columns.items()},
            rows=self.rows[rows],
            occasion=None if self.occasion is None else self.occasion[rows],
            frequencies=None if self.frequencies is None else self.frequencies[rows],
            survey=self.survey and self.survey.at(rows),  # a domain, whose errors depend on the whole design
        )

    @property
    def copies(self) -> list[Dataset]:
        """Itself, and any further imputed ones."""
        return [self, *self.later_copies]

    def count_ids(self, rows: Rows) -> int:
        return self[str(self.id)].categories.at(rows).count_present()

    def has_repeats(self, rows: Mask) -> bool:
        """Whether some id has several cases among these rows."""
        return self.id is not None and self.cases(rows & ~self[self.id].missing) > self.count_ids(rows)

    def cases(self, rows: Mask) -> int:
        return int(np.count_nonzero(rows) if self.frequencies is None else self.frequencies[rows].sum())

    def __getitem__(self, variable: str) -> Column:
        if (found := find(variable, self.columns)) is None:
            raise refusal(f"'{variable}' was not read from the data. {suggestion(variable, self.columns)}")
        return self.columns[found]
