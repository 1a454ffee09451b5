"""The kinds of claim. Each is said by the macro of `sentences/claims.j2` that its `macro` names."""

from dataclasses import dataclass, field
from enum import IntEnum
from typing import ClassVar, Literal

from catreport.results.extents import is_extrapolated
from catreport.results.model import Adjustment, Levels, Sensitivity
from catreport.results.tables import Row, grouped, readable
from catreport.wording.numbers import column_decimals
from catreport.wording.weights import Blend

MOST_PLACES_NAMED = 6

Section = Literal["contrasts", "tests", "means", "pairs", "slopes", "coefficients", "random", "predictions"]


class Importance(IntEnum):
    HEADLINE = 1  # also in the summary
    SUPPORT = 2
    DETAIL = 3  # only in a section that is asked for


@dataclass(frozen=True)
class Probe:
    """A number at some SDs from its mean, or at a value that was given."""

    column: str
    sds: int | None
    value: float
    above: float | None = None  # the share of the values that a mean exceeds, where that is far from half


@dataclass(frozen=True)
class Conditions:
    """What a claim does with every other predictor."""

    at: Levels = field(default_factory=dict)
    probe: Probe | None = None
    within: tuple[str, ...] = ()  # factors within whose levels a test is made
    averaged: tuple[str, ...] = ()  # factors on which the result depends
    equally: bool = True  # whether those have equal weights, or the sample's
    at_means: tuple[str, ...] = ()  # numbers on which it depends
    zeros: tuple[str, ...] = ()  # atoms that a coefficient holds at zero
    set_aside: tuple[str, ...] = ()  # Type I and II: the variables of interactions that the test leaves out
    before: tuple[str, ...] = ()  # Type I: those that it is not adjusted for
    adjusted: tuple[str, ...] = ()  # held fixed, at values that do not matter
    means_at: tuple[str, ...] = ()  # those of the adjusted on whose curves the claim's means lie
    skewed: tuple[str, ...] = ()  # the numbers among them, if the mean of any is no typical value

    @property
    def level(self) -> str:
        """Where it is `at` one factor's."""
        [level] = self.at.values()
        return level


@dataclass(frozen=True)
class Beyond:
    """A number that is held outside its range in some groups."""

    column: str
    cells: tuple[Levels, ...]


@dataclass(frozen=True)
class Extrapolation:
    columns: tuple[str, ...]
    cells: tuple[Levels, ...]
    whole: bool  # the comparison depends on those numbers. Otherwise only the cells' means are extrapolated

    @classmethod
    def of(cls, outside: tuple[Beyond, ...], whole: bool) -> Extrapolation | None:
        cells = {repr(cell): cell for each in outside for cell in each.cells}
        return cls(tuple(each.column for each in outside), tuple(cells.values()), whole) if outside else None


@dataclass(frozen=True)
class Overturn:
    """A second analysis that gives another verdict."""

    analysis: Sensitivity
    p: float | None
    significant: bool
    reversed: bool
    withheld: bool = False  # its p, under `privacy`

    @property
    def tested(self) -> bool:
        return self.p is not None or self.withheld


@dataclass(frozen=True)
class Verdict:
    tested: bool = False
    significant: bool = False
    adjust: Adjustment | None = None  # that its p value really got
    overturns: tuple[Overturn, ...] = ()

    @property
    def overturns_alike(self) -> list[list[Overturn]]:
        """Grouped by the verdict that they give."""
        return list(grouped(self.overturns, lambda each: (each.tested, each.reversed)).values())


@dataclass(frozen=True)
class Turnover:
    """How many of some results a second analysis makes significant, and how many it leaves no longer so."""

    analysis: Sensitivity
    gained: int
    lost: int  # with those that are significant in the other direction

    @classmethod
    def of(cls, overturns: list[Overturn]) -> Turnover:
        gained = sum(each.significant and not each.reversed for each in overturns)
        return cls(overturns[0].analysis, gained, len(overturns) - gained)


@dataclass(frozen=True, kw_only=True)
class Claim:
    macro: ClassVar[str]

    section: Section
    importance: Importance = Importance.SUPPORT
    conditions: Conditions = Conditions()
    verdict: Verdict = Verdict()


@dataclass(frozen=True, kw_only=True)
class TermClaim(Claim):
    """A term's joint test."""

    macro = "term"

    row: Row
    # "tilt" is a factor's interaction with the linear term of a curve.
    form: Literal["factor", "cells", "number", "bend", "curve", "tilt", "moderated", "interaction", "untestable"]
    parts: tuple[str, ...]  # what is compared; in "moderated", the first depends on the second
    among: tuple[str, ...] = ()  # the only levels that the test compares, where empty cells leave others out
    lone: tuple[Levels, ...] = ()  # the groups of one cluster or row that it leaves out
    partial: bool = False  # it leaves out something that neither of those names
    outside: tuple[Beyond, ...] = ()
    with_r2: bool = False
    disputed: bool = False  # its one estimate, tested in another way, has the other verdict
    other_shape: bool = False  # a bend that is not significant, where the residuals show a curve that the model lacks

    @property
    def extrapolation(self) -> Extrapolation | None:
        return Extrapolation.of(self.outside, whole=True)


@dataclass(frozen=True, kw_only=True)
class NoTerms(Claim):
    """Several terms, none of them significant."""

    macro = "no_terms"

    terms: tuple[str, ...]


@dataclass(frozen=True)
class Side:
    """One side of a difference: a cell, a blend of one factor's levels, or an average of cells."""

    levels: Levels
    blend: Blend | None = None
    mean: float | None = None  # on the scale that people read
    cells: tuple[Levels, ...] = ()  # of several factors, which it averages equally
    is_rest: bool = False  # those are all the cells that the other side leaves


@dataclass(frozen=True, kw_only=True)
class Difference(Claim):
    """`first` less `second`, or their ratio."""

    macro = "difference"

    row: Row
    factor: str | None
    first: Side
    second: Side
    higher: bool  # `first` is
    name: str = ""  # of a planned comparison
    is_largest: bool = False  # of several significant differences from the reference, and told for that reason
    outside: tuple[Beyond, ...] = ()
    means: tuple[Row, ...] = ()  # all those of its term, whose precision the sides' share

    @property
    def extrapolation(self) -> Extrapolation | None:
        depends = self.conditions.probe or any(each.column in self.conditions.at_means for each in self.outside)
        return Extrapolation.of(self.outside, bool(depends))

    def decimals(self, least: int) -> int:
        """One more, where a mean would else be called higher than the very same figure."""
        usual, one, other = column_decimals(map(readable, self.means), least), self.first.mean, self.second.mean
        look_alike = one is not None and other is not None and round(one, usual) == round(other, usual)
        return usual + (look_alike and self.verdict.significant)


@dataclass(frozen=True, kw_only=True)
class RiskDifference(Difference):
    """The difference and the ratio of two risks, beside their odds ratio, whose `row` has the test."""

    macro = "risk_difference"

    difference: Row
    ratio: Row
    odds_conditions: Conditions
    agree: bool  # the three intervals lie on the same side of no difference, or all include it
    adjusted_risks: tuple[float, ...]  # of the two sides, which adjustment may have turned round


@dataclass(frozen=True, kw_only=True)
class ObservedRisks(Claim):
    macro = "observed_risks"

    factor: str
    means: tuple[Row, ...]


@dataclass(frozen=True, kw_only=True)
class NoDifferences(Claim):
    """Two levels, which differ significantly in none of several places."""

    macro = "no_differences"

    factor: str
    places: tuple[Conditions, ...]


@dataclass(frozen=True, kw_only=True)
class Places(Claim):
    """Every place, of many, in which one of two levels was significantly higher, or else lower."""

    macro = "places"

    higher: bool
    rows: tuple[Row, ...]  # from the smallest difference to the largest
    places: tuple[Conditions, ...]
    total: int  # places, with those of other verdicts

    @property
    def everywhere(self) -> bool:
        return len(self.places) == self.total

    @property
    def values(self) -> int:
        return len({each.probe for each in self.places})

    @property
    def named(self) -> list[str]:
        """The places, where they are a few levels of one factor."""
        first = self.places[0]
        is_short = len(first.at) == 1 and not first.probe and len(self.places) <= MOST_PLACES_NAMED
        return [each.level for each in self.places] if is_short else []


@dataclass(frozen=True, kw_only=True)
class DoubleDifference(Claim):
    """A planned comparison of how two levels differ in two places."""

    macro = "double_difference"

    row: Row
    name: str
    factor: str
    levels: tuple[str, str]
    places: tuple[Levels, Levels]
    higher: bool  # in the first place
    parts: tuple[Row, ...] = ()  # the difference in each place, where both are known


@dataclass(frozen=True, kw_only=True)
class WeightedSum(Claim):
    """A planned comparison that is no plain difference."""

    macro = "weighted_sum"

    row: Row
    name: str
    weights: dict[str, float]


@dataclass(frozen=True, kw_only=True)
class PairCount(Claim):
    macro = "pair_count"

    factor: str
    versus: str | None  # the level that every pair has
    found: int
    tested: int
    total: int
    within: tuple[str, ...]  # the factors at each of whose levels they are made
    probed: str | None  # the number at some of whose values they are made
    values: int  # how many
    extrapolated: int  # pairs
    changed: tuple[Turnover, ...]
    others: bool = False  # they are those that are left, once the significant ones have been told

    @property
    def partial(self) -> bool:
        return self.tested < self.total


@dataclass(frozen=True)
class Clause:
    levels: tuple[str, ...]
    higher: bool
    than: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class Pattern(Claim):
    """Every significant pair of a family, as levels that were higher or lower than others."""

    macro = "pattern"

    factor: str
    clauses: tuple[Clause, ...]
    places: tuple[Conditions, ...] = ()  # where several families are alike
    count: PairCount | None = None  # of the one family, where that would add only that the rest were not significant


@dataclass(frozen=True, kw_only=True)
class MeanRange(Claim):
    macro = "mean_range"

    lowest: Row
    highest: Row
    reference: Row | None  # where it is neither of those
    several: bool  # there are more than those two
    partial: bool  # further means have no estimate
    outside: tuple[Beyond, ...]
    means: tuple[Row, ...]

    @property
    def extrapolation(self) -> Extrapolation | None:
        return Extrapolation.of(self.outside, whole=False)

    def decimals(self, least: int) -> int:
        return column_decimals(map(readable, self.means), least)


@dataclass(frozen=True, kw_only=True)
class Slope(Claim):
    macro = "slope"

    row: Row
    atom: str
    rises: bool
    is_tangent: bool  # to a curve, so that it holds at one value of its own number
    bent: bool  # a check found a curve that this line misses


@dataclass(frozen=True, kw_only=True)
class SlopeRange(Claim):
    macro = "slope_range"

    atom: str
    lowest: Row
    highest: Row
    tested: int
    found: dict[bool, int] | None  # significant slopes, by whether they rise; None where one needs a caveat


@dataclass(frozen=True, kw_only=True)
class Significance(Claim):
    """Where along a moderator a slope or a difference was significant."""

    macro = "significance"

    region: Row

    @property
    def everywhere(self) -> bool:
        return [(span["low"], span["high"]) for span in self.region["spans"]] == [
            (self.region["low"], self.region["high"])
        ]

    @property
    def figure(self) -> str:
        return f"regions.{self.region['term']}"

    @property
    def is_extrapolated(self) -> bool:
        return is_extrapolated(self.region)

    @property
    def has_boundary(self) -> bool:
        return bool(self.region["spans"]) and not self.everywhere


@dataclass(frozen=True, kw_only=True)
class Curve(Claim):
    """A significant square."""

    macro = "curve"

    row: Row
    column: str
    turn: float | None  # where that lies inside the data, and they show it clearly
    is_monotone: bool  # as fitted. Otherwise, without a `turn`, the data do not show that it does turn
    bends_up: bool
    steepens: bool


@dataclass(frozen=True, kw_only=True)
class WholeCurve(Claim):
    """The joint test of a number's terms."""

    macro = "whole_curve"

    row: Row


@dataclass(frozen=True, kw_only=True)
class Trend(Claim):
    macro = "trend"

    row: Row
    factor: str
    positive: bool


@dataclass(frozen=True, kw_only=True)
class Level(Claim):
    """The intercept."""

    macro = "level"

    row: Row
    alone: bool  # the model has no predictor


@dataclass(frozen=True, kw_only=True)
class OneSample(Claim):
    """The `mean` of a model without predictors, against a value."""

    macro = "one_sample"

    row: Row
    mean: Row
    higher: bool


@dataclass(frozen=True, kw_only=True)
class Meaning(Claim):
    """What one coefficient estimates."""

    macro = "meaning"

    row: Row


@dataclass(frozen=True, kw_only=True)
class Explained(Claim):
    """The model as a whole."""

    macro = "explained"

    row: Row
    inflated: bool  # so many coefficients raise R² well above its adjusted value


@dataclass(frozen=True, kw_only=True)
class Predicted(Claim):
    macro = "predicted"

    row: Row
    value: Row | None  # None where it cannot be estimated
    category: str | None  # the likeliest, of an ordered outcome
    whole: bool  # the offset's column is given a value
