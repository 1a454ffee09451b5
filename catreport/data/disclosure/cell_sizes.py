"""The cells that a model or a table tells something of, and the search for one with too few people."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
lazy from scipy.sparse import coo_array, csgraph

from catreport.data.cell_values import Mask
from catreport.data.combinations import combined
from catreport.data.disclosure.headcount_rule import HeadcountRule
from catreport.data.sample import Factor, Floats, Integers

Names = tuple[str, ...]


@dataclass(frozen=True)
class Tabulation:
    """Some rows, and the ways in which what is published divides them."""

    rule: HeadcountRule
    factors: Mapping[str, Factor]
    crossings: Sequence[Names]
    known: Mapping[str, Mask] = field(default_factory=dict)  # for each number, the rows that it is summarized over

    def cells(self, names: Names) -> Integers:
        return combined([np.zeros(len(self.rule.records), int), *(self.factors[name].codes for name in names)])

    def place(self, names: Names, row: int) -> str:
        """The cell of a row, for a message."""
        factors = [self.factors[name] for name in names]
        return " with " + " and ".join(f"'{x.name}' {x.levels[x.codes[row]]}" for x in factors) if names else ""

    def small_cell(self, names: Names, present: Mask | None = None, counted: Mask | None = None) -> str | None:
        """Such as "2 people with 'arm' = B", for a cell that has rows `present` and too few who are `counted`."""
        cells = self.cells(names)
        present = np.ones(len(cells), bool) if present is None else present
        counted = present if counted is None else counted
        people = self.rule.at(counted).people_in(cells[counted], int(cells.max()) + 1)
        rows = np.flatnonzero(present & (people < self.rule.min_count)[cells])
        return people_text(people[cells[rows[0]]]) + self.place(names, int(rows[0])) if len(rows) else None


def people_text(count: int) -> str:
    return f"{count:,} {'person' if count == 1 else 'people'}"


def as_cells(factor: Factor) -> Factor:
    return Factor(factor.name, factor.label, tuple(f"= {level}" for level in factor.levels), factor.codes, False)


def usual_or_not(name: str, values: Floats) -> Factor | None:
    """A number that has one value in half of its rows divides them as a factor does: its mean counts the others."""
    known = np.sort(values[~np.isnan(values)])
    usual = known[len(known) // 2] if len(known) else np.nan
    if not len(known) <= 2 * np.count_nonzero(known == usual) < 2 * len(known):
        return None
    codes = np.where(np.isnan(values), 2, values != usual)
    return Factor(name, name, (f"= {usual:g}", f"other than {usual:g}", "missing"), codes, False)


def between_blocks(table: Tabulation, pair: Names, complete: Mask) -> int:
    """Where two factors nearly coincide, their groups' totals differ by the values of the few in whom they do not.

    Levels form a block if large cells join them. This is the count of those who alone join a block to the rest.
    """
    cells, (first, second) = table.cells(pair)[complete], (table.factors[name] for name in pair)
    rule, size = table.rule.at(complete), len(first.levels) + len(second.levels)
    is_large = (rule.people_in(cells) >= rule.min_count)[cells]
    if is_large.all():
        return 0
    ends = first.codes[complete].astype(int), second.codes[complete].astype(int) + len(first.levels)
    links = coo_array((np.ones(is_large.sum()), (ends[0][is_large], ends[1][is_large])), (size, size))
    blocks = csgraph.connected_components(links, directed=False)[1]
    crossing = np.flatnonzero(blocks[ends[0]] != blocks[ends[1]])
    counts = rule.at(np.tile(crossing, 2)).people_in(np.concatenate([blocks[end[crossing]] for end in ends]))
    return next(filter(rule.is_small, counts.tolist()), 0)
