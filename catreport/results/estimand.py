"""What a coefficient stands for, whether it is a fixed one or varies among groups."""

from typing import Literal, TypedDict

Weights = dict[str, dict[str, float]]  # factor: level: weight, without the zeros


class Estimand(TypedDict):
    """`weights` applied to the predictions, per unit of each atom in `per`, where each atom in `at_zero` is 0."""

    term: str
    weights: Weights
    label: str
    meaning: str
    # A "mean" (the intercept, or a term that stands in for it) tests a level against zero, which is no finding.
    kind: Literal["mean", "difference", "slope", "slope_difference"]
    own: list[str]  # the term's factors; other factors in `weights` are held at a level or averaged over
    per: list[str]
    at_zero: list[str]  # zero after `scale` and after the function: log(x) is zero where x is 1
    names: dict[str, str]  # factor: the name that the user or the scheme gave this contrast, if any
    planned: bool  # a hypothesis of the user's, judged by its own p
