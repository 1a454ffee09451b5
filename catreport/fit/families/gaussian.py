"""The linear model, by least squares."""

from collections.abc import Callable, Iterator

import numpy as np
lazy from statsmodels.regression.linear_model import OLS

from catreport.data.sample import Floats
from catreport.data.weighting import times, total
from catreport.fit.checks import collinearity, influence, lack_of_fit, shape, variance
from catreport.fit.estimator import Residuals
from catreport.fit.family import Family
from catreport.fit.newton import Maximum, split_flat
from catreport.fit.observations import Observations
from catreport.fit.rank import Span
from catreport.fit.regression import Regression
from catreport.results.model import Check, FitSummary, Interval
from catreport.results.scale import Transform


def by_statsmodels(span: Span, reduced: Floats) -> Floats:
    solved = OLS(reduced[:, -1], reduced[:, :-1] @ span.basis, hasconst=False).fit(method="qr")
    return np.asarray(span.basis @ solved.params)


def maximise(
    observations: Observations,
    span: Span,
    start: Maximum | None,
    solver: Callable[[Span, Floats], Floats] = by_statsmodels,
) -> Maximum:
    outcome, reduced = observations.outcome, observations.weighted
    root, unsettled = span.root, span.root[:, :0]
    if observations.prior is not None:  # a replicate's weights may leave a group without any
        _, singular, axes = np.linalg.svd(reduced[:-1, :-1] @ span.root, full_matrices=False)
        root, unsettled = split_flat(span.root @ axes.T, singular**2 / observations.prior.mean())
        root, span = root / np.sqrt(observations.prior.mean()), Span(span.triangle, root)
    coefficients = solver(span, reduced) if len(span) else np.zeros(len(span.triangle))
    errors = outcome - observations.offset - observations.centre - observations.matrix.times(coefficients)
    coefficients[0] += observations.centre
    scores = times(times(errors, observations.prior), observations.frequencies)
    return Maximum(
        coefficients, root, unsettled, outcome - errors, float(scores @ errors), observations.weights, scores
    )


def measures(fit: Regression) -> FitSummary:
    """As in R, the error variance counts as a parameter."""
    gain = max(fit.null_deviance - fit.deviance, 0.0)
    r2 = gain / (gain + fit.deviance) if len(fit.span) > fit.spans_constant else 0.0
    loglik = float(-fit.n / 2 * (np.log(2 * np.pi * fit.deviance / fit.n) + 1))
    loglik += 0 if fit.observations.prior is None else total(np.log(fit.observations.prior), fit.frequencies) / 2
    return fit.criteria(loglik, further=1) | FitSummary(
        r2=r2,
        adj_r2=1 - (1 - r2) * (fit.n - fit.spans_constant) / fit.df_resid,
        r2_about_mean=fit.spans_constant,
        sigma=float(np.sqrt(fit.dispersion)),
        ss_resid=fit.deviance,
    )


def residuals(fit: Regression) -> Residuals:
    standardized, cooks = influence.standardized(fit), influence.cooks_distances(fit)
    plain = fit.case_pearson / np.sqrt(fit.observations.weights.sum() / fit.n)  # as of a case of average precision
    by_row = fit.maximum.predictor, plain, standardized, fit.leverage, cooks
    return Residuals(*(values[fit.cases.rows] for values in by_row))


def outliers(fit: Regression) -> Iterator[Check]:
    return influence.outliers(fit, fit.case_pearson**2)


def new_row(fit: Regression, mean: float, se: float, multiplier: float, back: Transform) -> Interval:
    return prediction_interval(mean, multiplier * np.sqrt(se**2 + fit.dispersion), back)


def prediction_interval(mean: float, margin: float, back: Transform) -> Interval:
    with np.errstate(all="ignore"):
        values = back(np.array([mean, mean - margin, mean + margin]))
    estimate, low, high = (float(each) if np.isfinite(each) else None for each in (values[0], *sorted(values[1:])))
    return Interval(estimate=estimate, ci_low=low, ci_high=high)


FAMILY = Family(
    link="identity",
    maximise=maximise,
    measures=measures,
    residuals=residuals,
    row_deviances=lambda _, outcome, predictor, weights: weights * (outcome - predictor) ** 2,
    draw=lambda fit, predictor, weights, random: random.normal(predictor, np.sqrt(fit.dispersion / weights)),
    new_row=new_row,
    estimates_scale=True,
    least_squares=True,
    checks=(
        variance.equal_variance,
        shape.normality,
        collinearity.collinearity,
        influence.influence,
        outliers,
        *lack_of_fit.OMITTED_TERMS,
    ),
)
