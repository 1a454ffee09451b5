"""The totals of two samples differ by the values of those who are in only one, so these must not be few."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, product

import numpy as np

from catreport.data.cell_values import Mask
from catreport.data.disclosure.cell_sizes import Names, Tabulation, between_blocks, people_text
from catreport.data.sample import Integers
from catreport.errors import KeyPath, refusal
from catreport.results.flow import RowFlow
from catreport.results.tables import grouped

KINDS = {"models": "model", "comparisons": "comparison", "descriptives": "table", "correlations": "table"}
SAME_ROWS = (
    "Give both the same rows: under `subset`, a column's `min` or a list of its levels keeps only those with a value, "
    "and `model: NAME` gives a table a model's rows."
)


@dataclass(frozen=True)
class Release:
    """The rows of one model, comparison or table."""

    at: KeyPath
    table: Tabulation
    per_person: bool  # each has one row here, which stands for all of theirs
    dividers: Names  # the factors by whose levels it gives means
    flow: RowFlow | None = None
    size: int = 0  # of a table

    @property
    def title(self) -> str:
        return f"{KINDS[str(self.at[0])]} '{self.at[1]}'"


def refuse_small_differences(releases: Sequence[Release]) -> None:
    for one in releases:
        others = [other for other in releases if other is not one]
        # Subgroups, such as women and men, can also be taken from the whole together.
        by_columns = grouped((x for x in others if x.table.rule.subset), lambda x: frozenset(x.table.rule.subset))
        for rivals in (*([other] for other in others), *(same for same in by_columns.values() if same[1:])):
            _compare(one, rivals)
    for one, other in combinations(releases, 2):
        if np.array_equal(one.table.rule.records, other.table.rule.records):
            _compare_groups(one, other)


def _compare_groups(one: Release, other: Release) -> None:
    """Such as the arm that was assigned in one model, and the one that was received in another."""
    both = replace(one.table, factors={**other.table.factors, **one.table.factors})
    for pair in product(one.dividers, (name for name in other.dividers if name not in one.dividers)):
        if count := between_blocks(both, pair, np.ones(len(both.rule.records), bool)):
            raise refusal(
                f"'{pair[0]}' in the {one.title} and '{pair[1]}' in the {other.title} part ways in only "
                f"{people_text(count)}. Their values would follow by subtraction, which "
                f"`min_count: {both.rule.min_count}` forbids. Drop one of the two.",
                *other.at,
            )


def _compare(one: Release, rivals: Sequence[Release]) -> None:
    theirs = rivals[0].table.crossings
    crossings = dict.fromkeys(_shared(own, names) for own in one.table.crossings for names in theirs)
    for variable, extra in _only_in_first(one, rivals):
        for names in crossings if extra.any() else ():
            if cell := one.table.small_cell(names, extra):
                lack = f"has no '{variable}' for" if variable else "leave out" if rivals[1:] else "leaves out"
                raise refusal(
                    f"The {one.title} has {cell} whom the {' and the '.join(x.title for x in rivals)} {lack}. Their "
                    f"values would follow by subtraction, which `min_count: {one.table.rule.min_count}` forbids. "
                    + SAME_ROWS,
                    *one.at,
                )


def _shared(own: Names, theirs: Names) -> Names:
    return tuple(name for name in own if name.casefold() in map(str.casefold, theirs))


def _only_in_first(one: Release, rivals: Sequence[Release]) -> Iterator[tuple[str, Mask]]:
    """Among all rows, and then among those with a value of each variable that two releases summarize."""

    def identities(release: Release) -> Integers:
        rule = release.table.rule
        return rule.owners[0] if any(each.per_person for each in (one, *rivals)) else rule.records

    own, theirs = identities(one), np.concatenate([*map(identities, rivals)])
    yield "", ~np.isin(own, theirs)
    their_known = {} if rivals[1:] else {name.casefold(): rows for name, rows in rivals[0].table.known.items()}
    for name, known in one.table.known.items():
        if (rows := their_known.get(name.casefold())) is not None and not (known.all() and rows.all()):
            yield name, known & ~np.isin(own, theirs[rows])
