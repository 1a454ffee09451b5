"""Puts a mixed model behind the seam."""

from dataclasses import replace
from functools import partial

from catreport.coding.plan import Plan
from catreport.fit.design import Design
from catreport.fit.estimator import Fit
from catreport.fit.families import family_named, gaussian
from catreport.fit.mixed.conditional import conditional_of
from catreport.fit.mixed.linear_mixed import LinearMixed
from catreport.fit.mixed.mixed_diagnosis import MixedDiagnosis
from catreport.fit.mixed.random_effects import RandomEffects
from catreport.fit.rank import Span
from catreport.fit.solving import solve
lazy from catreport.fit.mixed.generalized_mixed import GeneralizedMixed

# Here least squares only starts the fit and checks it, which is not worth the time that statsmodels takes to import.
LINEAR = replace(gaussian.FAMILY, maximise=partial(gaussian.maximise, solver=Span.solve))


def with_random_effects(plan: Plan, design: Design) -> Fit:
    terms, family = plan.sample.formula.random, family_named(plan.options.family)
    fixed = solve(plan, LINEAR if family.least_squares else family, design)
    model = LinearMixed(fixed, terms) if family.least_squares else GeneralizedMixed(fixed, terms)
    diagnosis = MixedDiagnosis(conditional_of(model))
    return Fit(plan, family.link, model.method, model, model, diagnosis, random=RandomEffects(model))
