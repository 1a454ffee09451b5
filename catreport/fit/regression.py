"""A likelihood at its maximum, on rows that are taken to be independent. It is the seam's `Likelihood`."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from catreport.coding.plan import Plan
from catreport.coding.term_columns import CONSTANT
from catreport.data.sample import Floats, Integers
from catreport.data.weighting import Cases, cases_of, mean_of
from catreport.errors import InputError
from catreport.fit.design import Design
from catreport.fit.estimator import Likelihood, Residuals
from catreport.fit.family import Family
from catreport.fit.newton import Maximum
from catreport.fit.observations import Observations
from catreport.fit.rank import Span, complement, orthonormal
from catreport.results.model import FitSummary, Interval
from catreport.results.scale import Transform


@dataclass(frozen=True)
class Regression:
    plan: Plan
    family: Family
    design: Design
    rows: Integers | slice  # of the plan's sample
    observations: Observations
    span: Span
    maximum: Maximum

    @property
    def n(self) -> int:
        """The number of cases."""
        return self.observations.n

    @property
    def size(self) -> int:
        """The number of rows."""
        return self.observations.matrix.n

    @property
    def frequencies(self) -> Floats | None:
        return self.observations.frequencies

    @cached_property
    def cases(self) -> Cases:
        return cases_of(self.frequencies)

    @property
    def threshold_count(self) -> int:
        return len(self.maximum.parameters) - self.design.width

    @property
    def df_resid(self) -> int:
        return self.n - len(self.span) - self.threshold_count

    @property
    def deviance(self) -> float:
        return self.maximum.deviance

    @property
    def spans_constant(self) -> bool:
        return bool(self.design.constant.size)

    @property
    def is_unweighted(self) -> bool:
        """Whether every row has the same variance, as in ordinary least squares."""
        return self.family.least_squares and self.observations.prior is None

    @cached_property
    def pearson(self) -> Floats:
        """Its square is a total over the row's cases."""
        if self.is_unweighted:
            return self.maximum.scores if self.frequencies is None else self.maximum.scores / np.sqrt(self.frequencies)
        return self.maximum.scores / np.sqrt(np.maximum(self.maximum.weights, np.finfo(float).tiny))

    @cached_property
    def case_pearson(self) -> Floats:
        return self.pearson if self.frequencies is None else self.pearson / np.sqrt(self.frequencies)

    @cached_property
    def dispersion(self) -> float:
        """As the model has it."""
        return float(self.pearson @ self.pearson) / self.df_resid if self.family.estimates_scale else 1.0

    @property
    def residual_sd(self) -> float | None:
        return float(np.sqrt(self.dispersion)) if self.is_unweighted else None

    @cached_property
    def null(self) -> Floats:
        aliased = np.pad(self.design.aliased, [(0, self.threshold_count), (0, 0)])
        return orthonormal(np.hstack([aliased, self.maximum.diverging]))

    @cached_property
    def nominal_spread(self) -> Floats:
        return self.maximum.root * float(np.sqrt(self.dispersion))

    @cached_property
    def leverage(self) -> Floats:
        """Of one of the row's cases."""
        return self.observations.per_case(self.maximum.weights) * self.observations.matrix.squared_lengths(
            self.maximum.root
        )

    @cached_property
    def residuals(self) -> Residuals:
        return self.family.residuals(self)

    def deviance_where_zero(self, functions: Floats) -> float:
        """Of the smaller model in which these functions are zero."""
        return self.where_zero(functions).deviance if len(functions) else self.deviance

    def where_zero(self, functions: Floats) -> Regression:
        span = self.span_where_zero(functions)
        return replace(self, span=span, maximum=maximise(self.plan, self.family, self.observations, span, self.maximum))

    def span_where_zero(self, functions: Floats) -> Span:
        zero = np.hstack([functions[:, : self.design.width].T, self.design.aliased])
        return Span(self.span.triangle, complement(zero))

    @cached_property
    def null_deviance(self) -> float:
        """With a constant alone, or with nothing where the model spans no constant."""
        rows = self.observations
        if self.family.least_squares:
            outcome = rows.outcome - rows.offset
            return float(rows.weights @ (outcome - mean_of(outcome, rows.weights) * self.spans_constant) ** 2)
        span = Span(np.array([[np.sqrt(self.n)]]), np.ones((1, int(self.spans_constant))))
        return maximise(self.plan, self.family, rows.under(Design((CONSTANT,), {}, {})), span).deviance

    def measures(self) -> FitSummary:
        return self.family.measures(self)

    def criteria(self, loglik: float, further: int = 0) -> FitSummary:
        """`further` counts the parameters besides coefficients and thresholds."""
        count = self.n - self.df_resid + further
        return FitSummary(loglik=loglik, aic=2 * (count - loglik), bic=float(np.log(self.n) * count - 2 * loglik))

    def pseudo_measures(self, loglik: float, further: int = 0) -> FitSummary:
        """The criteria, with McFadden's R²."""
        gain = max(self.null_deviance - self.deviance, 0.0)
        return self.criteria(loglik, further) | FitSummary(pseudo_r2=gain / (gain - 2 * loglik))

    def new_row(self, mean: float, se: float, multiplier: float, back: Transform) -> Interval | None:
        if not self.family.new_row or self.observations.prior is not None:  # the new row's precision is not known
            return None
        return self.family.new_row(self, mean, se, multiplier, back)

    def span_of(self, smaller: Likelihood) -> Floats | None:
        """Judged by the columns rather than the formulas, so that a straight line is nested in a factor."""
        if not isinstance(smaller, Regression) or smaller.plan.options.family != self.plan.options.family:
            return None
        one, other = smaller.observations, self.observations
        pairs = [(one.outcome, other.outcome), (one.weights, other.weights), (one.offset, other.offset)]
        if not all(np.array_equal(*pair) for pair in pairs):
            return None
        inside = np.array([other.sums(one.matrix.times(axis)) for axis in smaller.span.root.T]) @ self.span.root
        return self.span.root @ inside.T if np.allclose((inside**2).sum(axis=1), 1, rtol=0, atol=1e-9) else None


def maximise(
    plan: Plan, family: Family, observations: Observations, span: Span, start: Maximum | None = None
) -> Maximum:
    try:
        return family.maximise(observations, span, start)
    except InputError as error:
        raise plan.refusal(str(error)) from error
