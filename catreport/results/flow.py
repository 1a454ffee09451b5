"""What became of a dataset's rows on the way to a model."""

from typing import NotRequired, TypedDict


class RowFlow(TypedDict):
    """read − excluded − dropped − unshared − incomplete − averaged = n."""

    read: int
    excluded: int  # by `subset`
    dropped: int  # for a missing value
    unshared: int  # in a comparison: complete here but not in another model
    missing: dict[str, int]  # column's label: missing values after `subset`, where there are any
    subset: dict[str, list[str] | dict[str, float]]  # column's label: the levels kept, or `min` and `max`
    dropped_levels: dict[str, list[str]]  # column's label: levels left without rows
    # The first release wrote none of these.
    marks: NotRequired[dict[str, dict[str, int]]]  # column's label: each value taken as missing, with its count
    hidden: NotRequired[int]  # rows that the sheet hides, which are not among those read
    noun: NotRequired[str | None]  # what the dataset's `rows` calls them
    ids: NotRequired[int | None]  # how many the sample has, where some have several rows
    occasions: NotRequired[int]  # that each row of a wide file holds, and that count as rows here
    incomplete: NotRequired[int]  # this and the rest: if `within` changed the rows. Those of people who lack a cell
    lost_ids: NotRequired[int]
    averaged: NotRequired[int]  # rows that were merged into another of their person's cell
    unknown: NotRequired[int]  # of the excluded, those that only lack a value of the subset's columns
    weightless: NotRequired[int]  # rows with a weight of 0, which are not among those read
    tallied_in: NotRequired[int]  # under `frequency`, the file's rows. Every other count is of cases
