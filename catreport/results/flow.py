"""What became of a dataset's rows on the way to a model."""

from typing import Any, Literal, NotRequired, TypedDict

Rules = dict[str, list[str] | dict[str, Any]]  # by column: its levels, those that it is `not`, or `min` and `max`
WITHHELD_RULE = {"withheld": True}  # under `privacy`, in place of one that lists an id or a rare level


class Reason(TypedDict):
    reason: str
    rules: NotRequired[Rules]
    n: int  # without the rows that an earlier reason took


class Exclusions(TypedDict):
    reasons: list[Reason]
    ids: NotRequired[int]  # among the rows read, where some have several
    lost_ids: NotRequired[int]  # those of them that have no row left


class Loss(TypedDict):
    level: str
    dropped: int
    of: int


class Headcount(TypedDict):
    """Of people, or of rows where each is one: read − all reasons − outside − lost = analyzed."""

    read: int
    reasons: dict[str, int]  # those whom each exclusion left no row
    outside: int  # likewise the subset
    lost: int  # for missing values
    analyzed: int


class Records(TypedDict):
    """Where people have several rows: those of the people whom no rule took whole."""

    read: int
    reasons: dict[str, int]
    outside: int
    subset: list[str]  # the labels of the columns that took these
    subset_of_people: list[str]  # and of those that took whole people


class Questionnaire(TypedDict):
    name: str
    label: str
    score: Literal["mean", "sum"]
    items: list[str]
    reversed: list[str]
    responses: list[float] | None
    at_least: int
    n: NotRequired[int]  # of the model's cases, those that answer every item, on which the rest is based
    repeated: bool  # some of them have the same id
    alpha: float | None
    item_rest: dict[str, float | None]  # each item's correlation with the sum of the others
    weighted: NotRequired[bool]  # by a survey's weights
    copies: NotRequired[int]  # imputed ones, over which these two are averaged


class Withheld(TypedDict):
    reasons: list[str]  # all of `exclude`, whether or not they took anyone


class RowFlow(TypedDict):
    """read − excluded − dropped − unshared − incomplete − averaged = n."""

    read: NotRequired[int]
    excluded: NotRequired[int]  # by `exclude` and by `subset`
    dropped: NotRequired[int]  # for a missing value
    unshared: int  # in a comparison: complete here but not in another model
    missing: NotRequired[dict[str, int]]  # column's label: missing values after `subset`, where there are any
    subset: Rules  # by the columns' labels
    dropped_levels: dict[str, list[str]]  # column's label: levels left without rows
    # The first release wrote none of these.
    marks: NotRequired[dict[str, dict[str, int]]]  # column's label: each value taken as missing, with its count
    hidden: NotRequired[int]  # rows that the sheet hides, which are not among those read
    headerless: NotRequired[bool]  # rows are numbered from 1, as the source has no header row
    noun: NotRequired[str | None]  # what the dataset's `rows` calls them
    ids: NotRequired[int | None]  # how many the sample has, where some have several rows
    occasions: NotRequired[int]  # that each row of a wide file holds, and that count as rows here
    repeated_in: NotRequired[int]  # a long file's rows, which only repeat each person's values. People are counted here
    incomplete: NotRequired[int]  # this and the rest: if `within` changed the rows. Those of people who lack a cell
    lost_ids: NotRequired[int]
    averaged: NotRequired[int]  # rows that were merged into another of their person's cell
    unknown: NotRequired[int]  # of the excluded, those that only lack a value of the subset's columns
    weightless: NotRequired[int]  # rows with a weight of 0, which are not among those read
    tallied_in: NotRequired[int]  # under `frequency`, the file's rows. Every other count is of cases
    exclusions: NotRequired[Exclusions]
    dropped_by: NotRequired[dict[str, list[Loss]]]  # by factor
    people: NotRequired[Headcount]  # unless rows belong together and no id says whose they all are
    people_by: NotRequired[dict[str, dict[str, Headcount]]]  # by focal factor and level
    records: NotRequired[Records]
    scales: NotRequired[list[Questionnaire]]  # behind the model's variables
    computed: NotRequired[dict[str, str]]  # likewise, each `compute` by what it makes
    numbers: NotRequired[dict[str, dict[str, float]]]  # likewise, by label, the number that each text stands for
    lacking: NotRequired[list[str]]  # the labels in `missing`, where `privacy` withholds the counts by column and level
    withheld: NotRequired[Withheld]  # where it withholds every count of those left out; `averaged` is then only true


# These depend on a model's variables, and so may differ between models of the same rows.
OF_VARIABLES = ("dropped_by", "people_by", "scales", "computed", "numbers")


def of_rows(flow: RowFlow) -> dict[str, object]:
    return {key: value for key, value in flow.items() if key not in OF_VARIABLES}


def by_reasons(flow: RowFlow) -> int:
    """How many of the excluded rows `exclude` removed."""
    return sum(each["n"] for each in flow["exclusions"]["reasons"]) if "exclusions" in flow else 0


def missing_share(flow: RowFlow) -> float:
    """Of the rows that no rule took, those that were lost for their own missing values or for their person's."""
    return (flow["dropped"] + flow.get("incomplete", 0)) / (flow["read"] - flow["excluded"])


def contrary_items(scale: Questionnaire) -> dict[str, float]:
    """Those that run against the rest, by enough to show in two decimals."""
    return {item: r for item, r in scale["item_rest"].items() if r is not None and r < -0.005}
