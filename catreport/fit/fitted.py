"""Fits a plan, and puts its likelihood, its covariance and its checks behind the seam."""

from collections.abc import Callable

from catreport.coding.plan import Plan
from catreport.fit.covariances import COVARIANCES
from catreport.fit.diagnosis import RowDiagnosis
from catreport.fit.estimator import Fit
from catreport.fit.regression import Regression
from catreport.fit.repeated import Repeated
from catreport.fit.repeated_diagnosis import RepeatedDiagnosis
from catreport.fit.solving import solve
from catreport.results.model import Kind
lazy from catreport.fit.mixed.fitting import with_random_effects


def with_independent_rows(fit: Regression) -> Fit:
    estimator = COVARIANCES[fit.plan.options.errors](fit)
    return Fit(fit.plan, fit.family.link, estimator.method, estimator, fit, RowDiagnosis(fit))


def with_repeated_measures(fit: Regression) -> Fit:
    estimator = Repeated(fit)
    diagnosis = RepeatedDiagnosis(fit, estimator)
    return Fit(fit.plan, fit.family.link, estimator.method, estimator, estimator, diagnosis, pairing=estimator)


KINDS: dict[Kind, Callable[[Regression], Fit]] = {
    "independent": with_independent_rows,
    "within": with_repeated_measures,
    "mixed": lambda fit: with_random_effects(fit),  # imported only if it is needed
}


def fit_model(plan: Plan) -> Fit:
    """Every kind starts from the regression, which settles the terms that the data can tell apart."""
    return KINDS[plan.options.kind](solve(plan))
