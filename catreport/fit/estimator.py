"""The seam: all that `inference` knows of a fitted model, whatever its family, its errors or its way of fitting."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

import numpy as np

from catreport.coding.plan import Plan
from catreport.data.sample import Floats, Numeric
from catreport.fit.design import Design
from catreport.results.model import Check, CheckName, ErrorMethod, FitSummary, Inflation, Interval, Link
from catreport.results.scale import OutcomeScale, Transform
from catreport.results.variation import GroupingInfo, RandomEffect, Vanished


@dataclass(frozen=True)
class Hypothesis:
    """That the functions `tested` are zero, in the model in which those `given` are."""

    tested: Floats
    given: Floats
    deviance: float | None = None  # of the model that it leaves, where that has been fitted already


@dataclass(frozen=True)
class Stratum:
    """The sums of squares behind a test against an error of its own, with its df before any correction."""

    effect: float
    error: float
    every_error: float
    df: int
    df_resid: int
    epsilon: float | None  # Greenhouse and Geisser's, where the error has several dimensions


@dataclass(frozen=True)
class JointTest:
    """F or, where `df_resid` is infinite, χ². NaN stands for what does not exist."""

    df: float
    df_resid: float
    statistic: float = np.nan
    df_untested: int = 0  # further dimensions of the hypothesis, which rest on one cluster or row
    sum_of_squares: float | None = None
    stratum: Stratum | None = None


class SingularCovariance(Exception):
    """A robust covariance is too poor in rank for a joint test, or no one error suits the whole hypothesis."""


class Estimator(Protocol):
    """A function is a row L, with a column per coefficient. Its estimate is Lb, and its variance LSS'L'."""

    @property
    def design(self) -> Design: ...

    @property
    def coefficients(self) -> Floats:
        """b: one per column of the design, then any thresholds."""

    @property
    def spread(self) -> Floats:
        """S."""

    @property
    def nominal_spread(self) -> Floats:
        """S if the model's assumptions held, by which a robust error is seen to be mere rounding error."""

    @property
    def lone_spread(self) -> Floats:
        """The part of that which rests on single clusters or rows, and which a robust S lacks."""

    @property
    def null(self) -> Floats:
        """An orthonormal basis of the directions along which the data settle nothing."""

    def df(self, functions: Floats, spread: Floats) -> Floats:
        """One for each row, and infinite for z. NaN leaves a row without an error. `spread` is LS, which is at hand."""

    def joint(self, hypothesis: Hypothesis) -> JointTest: ...


class Likelihood(Protocol):
    """Opens measures of fit, effect sizes, prediction intervals and comparisons of models."""

    @property
    def deviance(self) -> float: ...

    @property
    def null_deviance(self) -> float | None: ...

    @property
    def df_resid(self) -> int: ...

    @property
    def residual_sd(self) -> float | None: ...

    def measures(self) -> FitSummary: ...

    def new_row(self, mean: float, se: float, multiplier: float, back: Transform) -> Interval | None:
        """The prediction interval, from a mean on the model's scale."""

    def span_of(self, smaller: Likelihood) -> Floats | None:
        """Another model's columns as coefficients of this one's, if it is nested in this one."""


@dataclass(frozen=True)
class Residuals:
    """What each of `cases_of` the sample leaves unexplained, and how much it sways the fit."""

    fitted: Floats  # on the model's own scale
    plain: Floats  # raw for a continuous outcome, else quantile residuals
    standardized: Floats
    leverage: Floats = field(default_factory=lambda: np.empty(0))  # this and the next are empty where rows have none
    cooks: Floats = field(default_factory=lambda: np.empty(0))

    def without_influence(self) -> Residuals:
        return Residuals(self.fitted, self.plain, self.standardized)


@dataclass(frozen=True)
class SecondAnalysis:
    """The same hypotheses, in the way that a departure from the assumptions calls for."""

    check: CheckName | None  # None for the complete cases, which no check calls for
    failed: bool  # otherwise the departure is large, but may be chance
    method: str
    rows: list[int]  # that it leaves out
    estimator: Callable[[], Estimator]


class Diagnosis(Protocol):
    """Opens the checks, the plots of rows and the second analyses."""

    @property
    def residuals(self) -> Residuals: ...

    @property
    def checks(self) -> list[Check]: ...

    @property
    def inflation(self) -> list[Inflation]: ...

    def second_analyses(self, checks: list[Check]) -> Iterator[SecondAnalysis]:
        """Those that these checks call for. Under imputation they are of all copies, and not its own."""


class Pairing(Protocol):
    """Opens effect sizes on the SD of people's own differences."""

    @property
    def df_resid(self) -> float: ...

    @property
    def variance_df(self) -> float:
        """Of the outcome's variance within cells, which has fewer than if the rows were independent."""

    def paired_sds(self, functions: Floats) -> Floats:
        """NaN for a function that compares no occasions."""


class RandomPart(Protocol):
    """Opens the account of how groups vary, and likelihood-ratio tests between models."""

    @property
    def effects(self) -> list[RandomEffect]: ...

    @property
    def predicted(self) -> list[Floats]:
        """For each of the `effects`, its value in each group."""

    @property
    def groupings(self) -> list[GroupingInfo]: ...

    @property
    def vanished(self) -> list[Vanished]: ...

    @property
    def parameters(self) -> tuple[int, int]:
        """The variances, and those together with the covariances."""

    @property
    def variance_df(self) -> float: ...

    def new_group_sd(self, weights: Mapping[str, Floats], numbers: Mapping[str, Floats]) -> float:
        """Of a new group's departure from the mean, under these weights by level and at these scaled values."""


class Pooling(Protocol):
    """Opens the account of what imputation cost."""

    @property
    def small_sample(self) -> bool:
        """Whether a single copy's df are finite."""

    def missing_information(self, functions: Floats) -> Floats:
        """Its fraction, for each function."""


@dataclass(frozen=True)
class Fit:
    plan: Plan
    link: Link
    errors: ErrorMethod
    estimator: Estimator
    likelihood: Likelihood | None = None
    diagnosis: Diagnosis | None = None
    pairing: Pairing | None = None
    random: RandomPart | None = None
    pooling: Pooling | None = None
    verdicts_only: bool = False  # as of a second analysis, which spares it the search for simultaneous intervals

    @property
    def design(self) -> Design:
        return self.estimator.design

    @cached_property
    def scale(self) -> OutcomeScale:
        atom = self.plan.sample.formula.outcome
        outcome = self.plan.sample.variables[atom.column]
        if not isinstance(outcome, Numeric):
            return OutcomeScale(self.link)
        signed = bool(outcome.scale or outcome.values.min() < 0)
        return OutcomeScale(self.link, atom.function, atom.power, signed)
