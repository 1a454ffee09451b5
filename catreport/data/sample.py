"""The rows and columns that one model is fitted to."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from catreport.config.formula_terms import Atom, Formula
from catreport.data.disclosure.headcount_rule import HeadcountRule
from catreport.results.flow import RowFlow
from catreport.results.model import Scaling
from catreport.results.scale import OutcomeScale

Floats = NDArray[np.float64]
Integers = NDArray[np.integer]
Rows = Integers | NDArray[np.bool_] | slice


@dataclass(frozen=True)
class Factor:
    """A categorical column. Every level has rows, and `codes` index `levels`."""

    name: str
    label: str
    levels: tuple[str, ...]
    codes: Integers
    ordered: bool  # the order is declared, stored in the file or numeric, so not merely alphabetical
    file_values: Mapping[str, str] = field(default_factory=dict)  # the file's value, to the level's name
    unit: str | None = None
    all_levels: tuple[str, ...] = ()  # in order, with those that have no rows here
    declared: bool = False  # the config lists the levels

    def at(self, rows: Rows) -> Factor:
        return replace(self, codes=self.codes[rows])


@dataclass(frozen=True)
class Numeric:
    """A numeric column. `values` are finite and already scaled: (the file's value − center) / divisor."""

    name: str
    label: str
    values: Floats
    unit: str | None = None
    scale: Scaling | None = None
    center: float = 0.0
    divisor: float = 1.0

    @property
    def in_file(self) -> Floats:
        return self.unscaled(self.values) if self.scale else self.values

    def unscaled[Values: (float, Floats)](self, values: Values) -> Values:
        return values * self.divisor + self.center

    def scaled(self, value: float) -> float:
        return (value - self.center) / self.divisor

    def at(self, rows: Rows) -> Numeric:
        return replace(self, values=self.values[rows])


@dataclass(frozen=True)
class Grouping:
    """Which rows belong together. The groups' names are not needed, and there may be very many."""

    name: str
    labels: tuple[str, ...]  # of the columns whose combinations form the groups
    codes: Integers  # from 0, and each is in use
    count: int
    columns: tuple[str, ...] = ()  # of the file; none where a row of it is a group

    def at(self, rows: Rows) -> Grouping:
        groups, codes = np.unique(self.codes[rows], return_inverse=True)
        return replace(self, codes=codes, count=len(groups))

    def has_groups_of(self, other: Grouping) -> bool:
        return self.count == other.count and not self.varies_within(other)

    def varies_within(self, variable: Factor | Numeric | Grouping) -> bool:
        """Whether some group holds more than one of the variable's values."""
        values = variable.values if isinstance(variable, Numeric) else variable.codes
        return vary_within(self.codes, values)


def vary_within(groups: Integers, values: Floats | Integers) -> bool:
    some = np.empty(groups.max(initial=0) + 1, values.dtype)
    some[groups] = values
    return bool((some[groups] != values).any())


@dataclass(frozen=True)
class Stages:
    """Clusters in strata. The last two arrays are by stratum and of the whole design, whichever rows are kept."""

    units: Integers
    strata: Integers
    sizes: Integers  # in clusters
    corrections: Floats  # of a stratum's sum of squares, for its size and its population's
    clustered: bool
    finite: bool
    lone_clusters: Literal["center", "certain"] | None

    def at(self, rows: Rows) -> Stages:
        return replace(self, units=self.units[rows], strata=self.strata[rows])


@dataclass(frozen=True)
class Replication:
    weights: Floats  # row × replicate
    multiplier: float
    method: Literal["brr", "jackknife"]
    fay: float | None

    def at(self, rows: Rows) -> Replication:
        return replace(self, weights=self.weights[rows])


@dataclass(frozen=True)
class Survey:
    label: str
    weights: Floats
    design: Stages | Replication

    def at(self, rows: Rows) -> Survey:
        return replace(self, weights=self.weights[rows], design=self.design.at(rows))


@dataclass(frozen=True)
class Imputing:
    """How catreport imputes a sample."""

    copies: int
    seed: int
    rounds: int
    auxiliaries: Mapping[str, Factor | Numeric]
    bounds: tuple[float, float]  # of the outcome


@dataclass(frozen=True)
class Sample:
    """Complete rows, in the file's order. Every name is spelt as the formula spells it.

    With `copies`, the rows are theirs one after the other, over which shares and means are taken.
    """

    formula: Formula
    variables: Mapping[str, Factor | Numeric]  # the predictors, the outcome, and the columns of offsets and trials
    rows: Integers  # each row's number in the file, as its own program counts
    flow: RowFlow
    references: Mapping[str, str] = field(default_factory=dict)  # level names, for the factors that were given one
    event: str | None = None  # binomial without trials: the level that is modelled
    trials: str | None = None
    cluster: Grouping | None = None  # from `se`, or from an `id` that repeats where `se` is not given
    owners: Grouping | None = None  # from an `id` that repeats
    groupings: Mapping[tuple[str, ...], Grouping] = field(default_factory=dict)  # of each random term, by its columns
    within: tuple[str, ...] = ()  # each of the owners has one row in each cell of these factors
    survey: Survey | None = None  # its weights have a mean of 1
    precision: Numeric | None = None
    frequencies: Floats | None = None  # whole, and at least 1
    copies: tuple[Sample, ...] = ()
    gaps: Mapping[str, NDArray[np.bool_]] = field(default_factory=dict)  # where values were missing, in one copy's rows
    imputing: Imputing | None = None  # until there are `copies`, the gaps hold stand-ins
    headcount_rule: HeadcountRule | None = None  # under `privacy`

    @property
    def one_copy(self) -> Sample:
        return self.copies[0] if self.copies else self

    @property
    def n(self) -> int:
        """The number of cases."""
        return len(self.one_copy.rows) if self.frequencies is None else int(self.frequencies.sum())

    @property
    def complete(self) -> NDArray[np.bool_]:
        """Which of one copy's rows are not known to have lacked a value of the model's."""
        gaps = [own for name, own in self.gaps.items() if name in self.variables]
        return ~np.logical_or.reduce([np.zeros(self.n, bool), *gaps])

    def at(self, rows: Rows) -> Sample:
        """Of a single copy. Its factors keep every level, and so may have some without rows."""
        return replace(
            self,
            variables={name: each.at(rows) for name, each in self.variables.items()},
            rows=self.rows[rows],
            cluster=self.cluster and self.cluster.at(rows),
            owners=self.owners and self.owners.at(rows),
            groupings={group: each.at(rows) for group, each in self.groupings.items()},
            survey=self.survey and self.survey.at(rows),
            precision=self.precision and self.precision.at(rows),
            frequencies=None if self.frequencies is None else self.frequencies[rows],
            headcount_rule=self.headcount_rule and self.headcount_rule.at(rows),
        )

    @property
    def models_owners(self) -> bool:
        """Whether some random term has the owners for its groups."""
        return any(self.owners and self.owners.has_groups_of(each) for each in self.groupings.values())


def evaluate(atom: Atom, values: Floats) -> Floats:
    """An atom's function applied to values of its column."""
    if atom.function is None:
        return values
    if atom.function == "power":
        return np.power(values, atom.power)
    applied: Floats = getattr(np, atom.function)(values)
    return applied


def invert(atom: Atom, values: Floats) -> Floats:
    """Values of its column at which an atom has these."""
    if ratio := OutcomeScale("identity", atom.function).ratio:
        return ratio(values)
    if atom.function == "log1p":
        return np.expm1(values)
    power = 0.5 if atom.function == "sqrt" else atom.power
    return np.copysign(np.abs(values) ** (1 / power), values)
