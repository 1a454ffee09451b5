"""Fits a plan, and puts its likelihood, its covariance and its checks behind the seam."""

from collections.abc import Callable

from catreport.coding.plan import Plan
from catreport.fit.covariances import COVARIANCES
from catreport.fit.covariances.survey import Surveyed
from catreport.fit.diagnosis import RowDiagnosis
from catreport.fit.estimator import Fit
from catreport.fit.families import family_named
from catreport.fit.repeated import Repeated
from catreport.fit.repeated_diagnosis import RepeatedDiagnosis
from catreport.fit.solving import solve
from catreport.fit.surveyed import PseudoLikelihood, SurveyDiagnosis
from catreport.results.model import Kind
lazy from catreport.fit.mixed.fitting import with_random_effects


def with_independent_rows(plan: Plan) -> Fit:
    fit = solve(plan, family_named(plan.options.family))
    estimator = COVARIANCES[plan.options.errors](fit)
    return Fit(plan, fit.family.link, estimator.method, estimator, fit, RowDiagnosis(fit))


def with_repeated_measures(plan: Plan) -> Fit:
    fit = solve(plan, family_named(plan.options.family))
    estimator = Repeated(fit)
    diagnosis = RepeatedDiagnosis(fit, estimator)
    return Fit(plan, fit.family.link, estimator.method, estimator, estimator, diagnosis, pairing=estimator)


def with_survey_design(plan: Plan) -> Fit:
    fit = solve(plan, family_named(plan.options.family))
    estimator = Surveyed(fit)
    return Fit(plan, fit.family.link, estimator.method, estimator, PseudoLikelihood(fit), SurveyDiagnosis(fit))


KINDS: dict[Kind, Callable[[Plan], Fit]] = {
    "independent": with_independent_rows,
    "within": with_repeated_measures,
    "survey": with_survey_design,
    "mixed": lambda plan: with_random_effects(plan),  # imported only if it is needed
}


def fit_model(plan: Plan) -> Fit:
    """Every kind starts from the regression, which settles the terms that the data can tell apart."""
    return KINDS[plan.options.kind](plan)
