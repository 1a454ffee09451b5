"""What a mixed fit is given, what it gives, and how it can fail."""

from dataclasses import dataclass

from catreport.data.sample import Floats, Integers


@dataclass(frozen=True)
class Grouping:
    """One grouping factor, with the columns whose coefficients vary among its levels."""

    levels: Integers  # per row, from 0, with every level used
    columns: Floats  # rows × q, of full column rank
    blocks: tuple[int, ...]  # sizes of consecutive sets of columns, correlated within a set and independent between


class MixedFit:
    """All is for the columns as they were given, in the units of the outcome or its link."""

    coefficients: Floats
    spread: Floats  # S, with covariance SS′
    loglik: float  # with all constants
    predictor: Floats  # Xb + Zu, with any offset
    covariances: list[Floats]  # for each grouping, q × q
    ranks: list[tuple[int, ...]]  # for each grouping and block; less than the block's size in a singular fit
    modes: list[Floats]  # for each grouping, levels × q


class NotConverged(Exception):
    """A fit that did not converge is never returned."""


class TooLarge(Exception):
    """Raised before any heavy work."""


class Unidentified(Exception):
    """The design cannot tell some variance parameters apart, whatever the outcome."""

    def __init__(self, groupings: tuple[int, ...]) -> None:
        super().__init__(groupings)
        self.groupings = groupings  # the indices of those involved
