"""How well the model fits, and its test against a constant alone."""

from typing import cast

import numpy as np

from catreport.coding.term_columns import CONSTANT
from catreport.fit.design import Design
from catreport.fit.matrix import Matrix
from catreport.fit.model import Fit, maximise
from catreport.fit.rank import span_of
from catreport.inference.distribution import loglik
from catreport.inference.effects import share_interval
from catreport.inference.estimates import number
from catreport.inference.hypotheses import by_wald, verdict, wald_beyond
from catreport.results.model import FitSummary


def null_deviance(fit: Fit) -> float:
    """With a constant alone, or with nothing where the model spans no constant."""
    if fit.family == "gaussian":
        outcome = fit.response.values - fit.response.offset
        return float(np.sum((outcome - outcome.mean() * fit.spans_constant) ** 2))
    matrix = Matrix(Design((CONSTANT,), {}, {}), {}, fit.rows)
    span = span_of(np.array([[np.sqrt(fit.n)]]), np.arange(int(fit.spans_constant)))
    return maximise(fit.plan, matrix, fit.response, span).deviance


def overall_test(fit: Fit, gain: float) -> FitSummary:
    df = len(fit.span) - fit.spans_constant
    if not df:
        return FitSummary()
    chi_square = gain / fit.dispersion
    if by_wald(fit):
        chi_square = wald_beyond(fit, fit.constant[:, None][:, : int(fit.spans_constant)])
    return cast(FitSummary, verdict(fit, chi_square, df))


def fit_summary(fit: Fit) -> FitSummary:
    deviance = fit.maximum.deviance
    gain = max(null_deviance(fit) - deviance, 0.0)
    summary = overall_test(fit, gain)
    if fit.family == "quasipoisson":
        return summary | FitSummary(deviance=deviance, dispersion=fit.dispersion)
    # As in R, the error variance and θ count as parameters.
    count, likelihood = fit.parameter_count + (fit.family in ("gaussian", "negative_binomial")), loglik(fit)
    summary |= FitSummary(
        loglik=likelihood, aic=2 * (count - likelihood), bic=float(np.log(fit.n) * count - 2 * likelihood)
    )
    if fit.family == "gaussian":
        r2 = gain / (gain + deviance) if "df" in summary else 0.0
        adjusted = 1 - (1 - r2) * (fit.n - fit.spans_constant) / fit.df_resid
        sigma = float(np.sqrt(fit.dispersion))
        summary |= FitSummary(r2=r2, adj_r2=adjusted, r2_about_mean=fit.spans_constant, sigma=sigma, ss_resid=deviance)
        if fit.errors == "classical" and "df" in summary:
            summary["r2_ci"] = share_interval(r2, summary["df"], fit.df_resid, fit.plan.alpha)
        return summary
    summary["pseudo_r2"] = gain / (gain - 2 * likelihood)
    if fit.family == "negative_binomial":
        summary["theta"] = number(fit.maximum.theta)
    elif fit.family != "ordinal":
        summary["deviance"] = deviance
    return summary
