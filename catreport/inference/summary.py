"""How well the model fits, and its test against a constant alone."""

from typing import cast

from catreport.fit.estimator import Fit
from catreport.inference.effects import share_interval
from catreport.inference.hypotheses import test_beyond
from catreport.results.model import FitSummary


def fit_summary(fit: Fit) -> FitSummary:
    likelihood, constant = fit.likelihood, fit.design.constant
    summary = likelihood.measures() if likelihood else FitSummary()
    if fit.design.rank == constant.shape[1]:
        return summary
    test = test_beyond(fit, constant, likelihood.null_deviance if likelihood else None)
    if likelihood and "r2" in summary and fit.errors["test"] == "F":
        summary["r2_ci"] = share_interval(summary["r2"], test["df"], likelihood.df_resid, fit.plan.alpha)
    return cast(FitSummary, {**test, **summary})
