"""Takes as many of the ranked predictors as the rows can bear."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from catreport.data.cell_values import Mask
from catreport.data.column import any_missing
from catreport.data.column_names import names_treatment
from catreport.data.combinations import combined
from catreport.data.sample import Floats, Integers
from catreport.data.starter.entries import Variable
from catreport.data.starter.predictor_ranks import Rank

MOST_PREDICTORS = 6
TRIAL_ROWS, TELLING_ROWS = 5_000, 20
ROWS_PER_COLUMN, ROWS_PER_DESIGN_COLUMN = 5, 1.5
KEPT_SHARE, KEPT_DESIGN_SHARE = 0.85, 0.5  # of the rows that have the outcome and the design's columns
MOST_SHARED_VARIANCE = 0.9  # with the other predictors, which is a VIF of 10
SAME_MEASURE = 0.95  # a correlation with the outcome
SMALLEST_LEVEL, MOST_CONTROL_LEVELS, MOST_CELLS = 3, 8, 24


@dataclass(frozen=True)
class Chooser:
    variables: Mapping[str, Variable]
    ranks: Mapping[str, Rank]
    outcome: Variable
    usable: Mask  # the rows that have an outcome
    cases: Floats  # that each row stands for

    def predictors(self) -> list[str]:
        chosen = [name for name, rank in self.ranks.items() if rank is Rank.FOCUS]
        for name, rank in self.ranks.items():
            if len(chosen) >= MOST_PREDICTORS or self.is_enough(chosen, rank):
                break
            if rank is not Rank.FOCUS and self.is_sound(name, chosen):
                chosen.append(name)
        return chosen

    def is_enough(self, chosen: list[str], rank: Rank) -> bool:
        """What an experiment measured may be an effect of its treatment, and is then no control."""
        ranks = [self.ranks[name] for name in chosen]
        is_treated = any(self.ranks[name].is_design and names_treatment(name) for name in chosen)
        if is_treated or ranks.count(Rank.BALANCED) > 1:
            return rank > Rank.BACKGROUND
        return rank is Rank.DOUBTFUL and any(each is not Rank.DOUBTFUL for each in ranks)

    def complete(self, names: list[str]) -> Mask:
        return self.usable & ~any_missing(self.variables[name].column for name in names)

    def is_sound(self, name: str, chosen: list[str]) -> bool:
        variable, rank = self.variables[name], self.ranks[name]
        is_design = rank.is_design or (rank is Rank.BACKGROUND and variable.is_factor and variable.is_balanced)
        available = self.complete([each for each in chosen if self.ranks[each].is_design]).sum()
        rows = np.flatnonzero(self.complete([*chosen, name]))
        if len(rows) < max(available * (KEPT_DESIGN_SHARE if is_design else KEPT_SHARE), 3):
            return False
        trial = rows if len(rows) <= TRIAL_ROWS else np.random.default_rng(0).choice(rows, TRIAL_ROWS, replace=False)
        own = _columns(variable, trial)
        others = np.hstack([own[:, :0], *(_columns(self.variables[each], trial) for each in chosen)])
        width, shared = own.shape[1] + others.shape[1], _shared_variance(own, others)
        if is_design:
            return shared < 1 - 1e-8 and self.cases[rows].sum() > ROWS_PER_DESIGN_COLUMN * width + 1
        if shared > MOST_SHARED_VARIANCE or self.information(rows) < ROWS_PER_COLUMN * width:
            return False
        if variable.is_factor and not self.has_full_levels(variable, rows):
            return False
        return not self.restates_outcome(variable, trial)

    def information(self, rows: Integers) -> float:
        """A binary outcome tells only as much as its rarer level."""
        if not self.outcome.is_factor:
            return float(self.cases[rows].sum())
        sizes = np.bincount(self.outcome.column.categories.codes[rows], self.cases[rows])
        return float(sizes.sum() - sizes.max())

    def has_full_levels(self, variable: Variable, rows: Integers) -> bool:
        """A level of one or two rows gives a wild estimate, and one with a single outcome an infinite one."""
        codes = combined([variable.column.categories.codes[rows]])
        if codes.max() >= MOST_CONTROL_LEVELS or np.bincount(codes, self.cases[rows]).min() < SMALLEST_LEVEL:
            return False
        if not self.outcome.is_factor:
            return True
        cells = combined([codes, self.outcome.column.categories.codes[rows]])
        return bool(np.bincount(codes[np.unique(cells, return_index=True)[1]]).min() > 1)

    def restates_outcome(self, variable: Variable, rows: Integers) -> bool:
        """As a flag for low birth weight does the weight."""
        is_background = self.ranks[variable.name] is Rank.BACKGROUND
        if len(rows) >= TELLING_ROWS and (_cuts(variable, self.outcome, rows) or _cuts(self.outcome, variable, rows)):
            return True
        shared = _shared_variance(_columns(self.outcome, rows), _columns(variable, rows))
        return shared > (1 - 1e-8 if is_background else SAME_MEASURE**2)

    def crossed(self, chosen: list[str]) -> tuple[str, str] | None:
        """The first two of the design's columns, if the rows have each combination of them more than once."""
        pair = [name for name in chosen if self.ranks[name] <= Rank.BALANCED][:2]
        if len(pair) < 2:
            return None
        first, second = (self.variables[name] for name in pair)
        is_schedule = self.ranks[second.name] is Rank.OCCASION and 0 < len(second.sizes) <= MOST_CELLS
        if not first.is_factor or not (second.is_factor or is_schedule):
            return None
        rows = np.flatnonzero(self.complete(chosen))
        if not len(rows):
            return None
        codes = [combined([each.column.categories.codes[rows]]) for each in (first, second) if each.is_factor]
        sizes = np.bincount(combined(codes), self.cases[rows])
        is_full = len(sizes) == np.prod([each.max() + 1 for each in codes]) and len(sizes) <= MOST_CELLS
        return (pair[0], pair[1]) if is_full and sizes.min() > 1 else None


def _columns(variable: Variable, rows: Integers) -> Floats:
    """An orthonormal basis of what varies in it."""
    if variable.is_factor:
        codes = combined([variable.column.categories.codes[rows]])
        columns = np.eye(codes.max() + 1)[codes, 1:]
    else:
        columns = variable.column.numbers[rows, None]
        columns = columns / np.abs(columns).max() if np.ptp(columns) > 0 else columns[:, :0]
    return np.linalg.qr(columns - columns.mean(axis=0))[0]


def _shared_variance(own: Floats, others: Floats) -> float:
    """The most that the others explain of any contrast in `own`, and 1 where nothing varies in it."""
    if not own.shape[1] or not others.shape[1]:
        return float(not own.shape[1])
    return float(np.linalg.norm(others @ np.linalg.lstsq(others, own)[0], 2) ** 2)


def _cuts(factor: Variable, other: Variable, rows: Integers) -> bool:
    """Whether each level has a range of the other's numbers to itself."""
    if not factor.is_factor or not len(other.numbers):
        return False
    codes, values = factor.column.categories.codes[rows], other.column.numbers[rows]
    in_order = codes[np.lexsort((codes, values))]
    ends = np.flatnonzero(np.diff(in_order))
    return len(ends) == len(np.unique(codes)) - 1 and bool(np.diff(np.sort(values))[ends].all())
