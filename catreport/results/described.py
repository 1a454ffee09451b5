"""The tables of the data: the sample's characteristics, and correlations."""

from typing import Literal, NotRequired, TypedDict

from catreport.results.flow import Questionnaire, Rules

Summary = Literal["mean", "median", "counts", "dates"]
CorrelationTest = Literal["t", "survey", "cluster", "pooled"]


class Coverage(TypedDict):
    """Whom a table describes."""

    title: str | None
    dataset: str
    model: str | None  # whose sample it is
    subset: Rules  # by the columns' labels
    after_exclusions: bool  # `exclude` removed some rows
    n: int  # cases, or people if it is `per_person`
    noun: str | None
    per_person: bool  # an id repeats, and each counts once
    ids: int | None  # how many there are, where they repeat and each observation counts
    without_id: NotRequired[int]  # rows that were left out, as they are nobody's
    weights: str | None  # a survey's, which all but the counts have
    before_imputation: bool  # models impute what is missing here
    copies: int | None  # imputed ones, over which everything is averaged
    scales: list[Questionnaire]  # these three are as in a model's flow
    computed: dict[str, str]
    numbers: dict[str, dict[str, float]]
    min_count: NotRequired[int]  # under `privacy`
    withheld: NotRequired[list[str]]  # likewise: which of `without_id` and `incomplete` are absent, and not 0


class Cell(TypedDict):
    """One variable in one group. Counts are fractions only as means over imputed copies."""

    n: NotRequired[float]  # with a value
    missing: NotRequired[float]
    mean: NotRequired[float | None]  # this and the next three: of a number
    sd: NotRequired[float | None]
    min: NotRequired[float | None]
    max: NotRequired[float | None]
    quartiles: NotRequired[list[float] | None]
    counts: NotRequired[dict[str, float]]  # by level
    shares: NotRequired[dict[str, float | None]]  # of those with a value
    dates: NotRequired[list[str] | None]  # the earliest, the median and the latest


class Variable(TypedDict):
    name: str
    label: str
    unit: str | None
    summary: Summary
    levels: list[str]
    yes: str | None  # of yes and no, the level that is shown; among correlations, the level that is 1
    whole: bool  # all of its values are
    averaged: bool  # within each person


class Characteristic(Variable):
    groups: list[Cell]
    total: Cell | None
    smd: NotRequired[float | None]  # without its sign; the mean over all pairs of groups


class Group(TypedDict):
    levels: dict[str, str]
    n: float


class Descriptives(Coverage):
    by: dict[str, str]  # each column's label
    groups: list[Group]
    ungrouped: float  # those that lack a group, and count in the total alone
    overlapping: bool  # a person is in several groups, so that there is no total
    variables: list[Characteristic]


class Correlated(Variable):
    total: Cell
    reliability: float | None  # Cronbach's alpha, if it is a scale


class Correlation(TypedDict):
    between: list[str]
    n: int
    r: float | None
    ci_low: float | None
    ci_high: float | None
    df: float | None
    p: float | None


class Correlations(Coverage):
    method: Literal["pearson", "spearman"]
    missing: Literal["pairwise", "listwise"]
    incomplete: NotRequired[int]  # left out under listwise deletion, and not among `n`
    alpha: float
    test: CorrelationTest | None  # none where no p would be valid
    clusters: list[str]  # the labels of what ties the rows together
    variables: list[Correlated]
    pairs: list[Correlation]
