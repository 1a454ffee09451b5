"""Fits a plan, and puts its likelihood, its covariance and its checks behind the seam."""

from catreport.coding.plan import Plan
from catreport.fit.covariances import COVARIANCES
from catreport.fit.diagnosis import RowDiagnosis
from catreport.fit.estimator import Fit
from catreport.fit.solving import solve


def fit_model(plan: Plan) -> Fit:
    regression = solve(plan)
    estimator = COVARIANCES[plan.options.errors](regression)
    return Fit(plan, regression.family.link, estimator.method, estimator, regression, RowDiagnosis(regression))
