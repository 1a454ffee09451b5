"""Puts a mixed model behind the seam."""

from catreport.fit.estimator import Fit
from catreport.fit.mixed.conditional import conditional_of
from catreport.fit.mixed.linear_mixed import LinearMixed
from catreport.fit.mixed.mixed_diagnosis import MixedDiagnosis
from catreport.fit.mixed.random_effects import RandomEffects
from catreport.fit.regression import Regression
lazy from catreport.fit.mixed.generalized_mixed import GeneralizedMixed


def with_random_effects(fixed: Regression) -> Fit:
    terms = fixed.plan.sample.formula.random
    model = LinearMixed(fixed, terms) if fixed.family.least_squares else GeneralizedMixed(fixed, terms)
    diagnosis = MixedDiagnosis(conditional_of(model))
    return Fit(fixed.plan, fixed.family.link, model.method, model, model, diagnosis, random=RandomEffects(model))
