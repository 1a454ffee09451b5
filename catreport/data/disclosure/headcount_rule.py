"""How many people some rows are, and whether that is enough."""

from dataclasses import dataclass, replace
from math import ceil, floor, log10
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from catreport.results.flow import Rules

Floats = NDArray[np.float64]
Integers = NDArray[np.integer]
Rows = Integers | NDArray[np.bool_] | slice
Told = Literal["none", "totals", "all"]

FIRST_TRIED = 1_000


@dataclass(frozen=True)
class Privacy:
    """What holds for every sample of a dataset."""

    min_count: int
    owners: tuple[tuple[str, ...], ...]  # the id or, for want of one, the columns of each grouping that may be people
    told: Told = "none"  # of the counts of those who were left out


@dataclass(frozen=True)
class HeadcountRule:
    """For the rows of one sample, or of one of its imputed copies."""

    min_count: int
    told: Told
    subset: Rules  # by label, as it may be published
    records: Integers  # the same for a row in every sample of its dataset
    owners: tuple[Integers, ...]  # several ways to tell whose each row is, of which the one with the fewest counts
    cases: Floats | None  # without owners, how many people each row stands for

    def at(self, rows: Rows) -> HeadcountRule:
        return replace(
            self,
            records=self.records[rows],
            owners=tuple(each[rows] for each in self.owners),
            cases=None if self.cases is None else self.cases[rows],
        )

    def is_small(self, count: float) -> bool:
        return 0 < count < self.min_count

    def people_in(self, cells: Integers, size: int = 0) -> Integers:
        """By cell, for cells that are numbered from 0."""
        counts = [np.bincount(cells, self.cases, size).astype(int)]
        for owners in self.owners if len(cells) else ():
            span = int(owners.max()) + 1
            pairs = np.sort(cells.astype(np.int64) * span + owners)
            counts.append(np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] // span, minlength=size))
        return np.asarray(np.min(counts, axis=0))

    def people(self, rows: Rows = slice(None)) -> int:
        chosen = self.at(rows)
        return int(chosen.people_in(np.zeros(len(chosen.records), int), 1)[0])

    def are_enough(self, rows: Rows) -> bool:
        return self.people(rows) >= self.min_count

    def inner_range(self, values: Floats) -> tuple[float, float] | None:
        """Round numbers, with at least `min_count` people at or beyond each. None where there are too few for that."""
        low, high = self._reached(values), -self._reached(-values)
        if not low < high:
            return None
        grain = grain_for(high - low)
        # The tolerance undoes the error of scaling, so that an end of 18 does not become 19.
        low, high = ceil(low / grain - 1e-6) * grain, floor(high / grain + 1e-6) * grain
        return float(f"{low:.15g}"), float(f"{high:.15g}")

    def _reached(self, values: Floats, tried: int = FIRST_TRIED) -> float:
        """The least value that `min_count` people are at or below. It is sought among the `tried` lowest first."""
        lowest = np.argpartition(values, tried)[:tried] if tried < len(values) else np.arange(len(values))
        order = lowest[np.argsort(values[lowest])]
        met = [np.arange(1, len(order) + 1) if self.cases is None else self.cases[order].cumsum()]
        for owners in self.owners:
            is_first = np.zeros(len(order), bool)
            is_first[np.unique(owners[order], return_index=True)[1]] = True
            met.append(is_first.cumsum())
        enough = np.flatnonzero(np.min(met, axis=0) >= self.min_count)
        if len(enough):
            return float(values[order[enough[0]]])
        return self._reached(values, 10 * tried) if tried < len(values) else np.inf


def grain_for(spread: float) -> float:
    """A power of ten, which parts the spread into 10 to 100 steps."""
    return 10.0 ** (floor(log10(spread)) - 1)
