"""Fits a plan, and puts its likelihood, its covariance and its checks behind the seam."""

from collections.abc import Callable
from dataclasses import replace

from catreport.coding.plan import Plan
from catreport.fit.bare_likelihood import BareLikelihood
from catreport.fit.covariances import COVARIANCES
from catreport.fit.covariances.survey import Surveyed
from catreport.fit.design import Design
from catreport.fit.diagnosis import RowDiagnosis
from catreport.fit.estimator import Fit
from catreport.fit.families import family_named
from catreport.fit.repeated import Repeated
from catreport.fit.repeated_diagnosis import RepeatedDiagnosis
from catreport.fit.solving import planned_design, solve
from catreport.fit.survey_diagnosis import SurveyDiagnosis
from catreport.results.model import FitSummary, Kind
lazy from catreport.fit.mixed.fitting import with_random_effects
lazy from catreport.fit.pooling.pooled_fit import pooled


def with_independent_rows(plan: Plan, design: Design) -> Fit:
    fit = solve(plan, family_named(plan.options.family), design)
    estimator = COVARIANCES[plan.options.errors](fit)
    return Fit(plan, fit.family.link, estimator.method, estimator, fit, RowDiagnosis(fit))


def with_repeated_measures(plan: Plan, design: Design) -> Fit:
    fit = solve(plan, family_named(plan.options.family), design)
    estimator = Repeated(fit)
    likelihood = BareLikelihood(fit, estimator.df_resid, FitSummary(ss_resid=fit.deviance))
    diagnosis = RepeatedDiagnosis(fit, estimator)
    return Fit(plan, fit.family.link, estimator.method, estimator, likelihood, diagnosis, pairing=estimator)


def with_survey_design(plan: Plan, design: Design) -> Fit:
    fit = solve(plan, family_named(plan.options.family), design)
    estimator, likelihood = Surveyed(fit), BareLikelihood(fit, fit.df_resid, FitSummary())
    return Fit(plan, fit.family.link, estimator.method, estimator, likelihood, SurveyDiagnosis(fit))


KINDS: dict[Kind, Callable[[Plan, Design], Fit]] = {
    "independent": with_independent_rows,
    "within": with_repeated_measures,
    "survey": with_survey_design,
    "mixed": lambda plan, design: with_random_effects(plan, design),  # imported only if it is needed
}


def fit_model(plan: Plan) -> Fit:
    """Every kind starts from the regression, which settles the terms that the data can tell apart."""
    fit_of, design = KINDS[plan.options.kind], planned_design(plan)
    if plan.sample.copies:
        return pooled(plan, lambda sample: fit_of(replace(plan, sample=sample), design))
    return fit_of(plan, design)
