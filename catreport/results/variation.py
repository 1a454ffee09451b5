"""The random part of a mixed model's results."""

from typing import Literal, NotRequired, TypedDict

from catreport.results.estimand import Estimand

Estimation = Literal["reml", "ml", "quadrature", "laplace"]


class RandomEffect(Estimand):
    """How a coefficient varies among the groups, on the model's scale. Under `||`, a factor has Helmert's contrasts."""

    group: str
    sd: float | None
    correlations: list[float | None]  # with each of the rows just above, as far as it may correlate with them


class RandomTermInfo(TypedDict):
    slopes: list[str]  # as terms
    intercept: bool
    correlated: bool


class GroupingInfo(TypedDict):
    name: str
    labels: list[str]  # of the columns whose combinations form the groups
    count: int
    fewest_rows: NotRequired[int]
    most_rows: NotRequired[int]
    is_id: bool  # its groups are those of the dataset's id
    nested_in: list[str]  # the other groupings that are constant within its groups
    terms: list[RandomTermInfo]
    variance: float  # that it adds to a row, averaged over the rows
    icc: float  # that, as a share of the variance which the fixed terms leave


class Vanished(TypedDict):
    """A reason for which a fit is singular."""

    group: str
    term: str | None  # None for all of the random term
    wholly: bool  # or else it has no variance beyond what follows from the other effects
    written: str  # the random term
    simpler: str | None  # what to write in its place: empty for nothing, and None where a formula cannot say it
