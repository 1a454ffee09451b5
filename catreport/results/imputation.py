"""What was missing from a model's variables, and how it was imputed."""

from typing import NotRequired, TypedDict


class Gaps(TypedDict):
    """Counts of cases."""

    total: int
    by_level: dict[str, list[int]]  # by factor: at each of its observed levels, and then where it is itself missing


class Chaining(TypedDict):
    rounds: int
    seed: int
    using: list[str]  # the auxiliary columns' labels


class Imputation(TypedDict):
    copies: int
    small_sample: bool  # a single copy's tests have finite df
    chaining: NotRequired[Chaining]  # where catreport imputed
    # The rest are absent for a file without its copy 0.
    cases: NotRequired[Gaps]  # all of them, for the shares
    incomplete: NotRequired[Gaps]
    missing: NotRequired[dict[str, Gaps]]  # by column, for those that lack any value
    lacking: NotRequired[list[str]]  # those columns, where `privacy` withholds the three above
    # A continuous outcome: the share of its imputed values that reach the ends of the observed ones, if that is high.
    extreme: NotRequired[float]
