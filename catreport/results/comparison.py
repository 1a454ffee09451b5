"""Several models on the same rows."""

from typing import NotRequired, TypedDict

from catreport.results.model import ModelResults, Verdict


class Step(Verdict):
    """The test of what `larger` adds to its neighbour `smaller`."""

    smaller: str
    larger: str
    added: list[str]
    delta_r2: NotRequired[float]
    variances: NotRequired[int]  # this and the next: in a likelihood-ratio test of a mixed model, how many it adds
    correlations: NotRequired[int]


class Shift(TypedDict):
    """One comparison or slope in the first model and in the last: the indices of its rows in their `coefficients`."""

    before: int
    after: int
    change: float  # after − before, on the model's scale
    relative_change: float | None  # that over `before`: −0.25 is a quarter nearer to zero


class Comparison(TypedDict):
    title: str | None
    n: int
    models: dict[str, ModelResults]  # refitted on the shared rows
    steps: list[Step]  # for neighbours of which one is nested in the other
    adjusted_for: list[str]  # the terms that the last model adds to the first, where it holds them all
    shifts: list[Shift]
    refitted: bool  # some by another likelihood than their own, so that all can be compared
    same_fit: bool  # one model under several codings or references
