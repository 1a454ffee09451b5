"""What a family is. Each module of `families/` holds one, as `FAMILY`."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from catreport.data.sample import Floats, Integers
from catreport.fit.estimator import Residuals
from catreport.fit.newton import Maximum
from catreport.fit.observations import Observations
from catreport.fit.rank import Span
from catreport.results.model import Check, FitSummary, Interval, Link
from catreport.results.scale import Transform

if TYPE_CHECKING:
    from catreport.fit.regression import Regression

Checker = Callable[["Regression"], Iterable[Check]]


def weighted_rows(fit: Regression, rows: Integers) -> tuple[Floats, Floats]:
    """The last step of reweighted least squares, which has one working row for each of the sample's."""
    design = fit.observations.matrix.dense(rows)
    if not fit.is_unweighted or fit.frequencies is not None:
        design *= fit.maximum.weights[rows, None] ** 0.5
    return design[:, None, :], fit.pearson[rows, None]


@dataclass(frozen=True)
class Family:
    link: Link
    maximise: Callable[[Observations, Span, Maximum | None], Maximum]  # it may start from a larger model's maximum
    measures: Callable[[Regression], FitSummary]
    residuals: Callable[[Regression], Residuals]
    checks: tuple[Checker, ...]
    # For imputation: rows' deviances from their outcomes, linear predictors and weights, and a draw from the last two.
    row_deviances: Callable[[Regression, Floats, Floats, Floats], Floats]
    draw: Callable[[Regression, Floats, Floats, np.random.Generator], Floats]
    new_row: Callable[[Regression, float, float, float, Transform], Interval] | None = None
    # Rows and residuals of a least-squares problem with the same information and scores: row × working row × ...
    working_rows: Callable[[Regression, Integers], tuple[Floats, Floats]] = weighted_rows
    estimates_scale: bool = False  # then tests are t and F
    least_squares: bool = False  # then a Wald test is exact, and needs no refit
    may_overdisperse: Callable[[Regression], bool] = lambda _: False  # the variance is fixed, but may be exceeded
    if_overdispersed: str | None = None  # the family whose errors allow for that
