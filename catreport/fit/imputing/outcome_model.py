"""The analysis model, with parameters that are drawn from their posterior."""

from dataclasses import dataclass, replace

import numpy as np

from catreport.coding.plan import Plan
from catreport.data.sample import Floats, Integers
from catreport.fit.design import Design
from catreport.fit.families import family_named
from catreport.fit.regression import Regression, maximise
from catreport.fit.solving import solve

WIDEST_LOG_RATIO = 5.0  # of a row's variance to the average one


@dataclass(frozen=True)
class OutcomeModel:
    fit: Regression
    # Column × 2: of the linear predictor, and of the log of a row's relative precision.
    coefficients: Floats
    log_precision: float  # what the draw of the dispersion adds to that

    def weights(self, predictors: Floats, trials: Floats) -> Floats:
        return trials * np.exp(predictors[..., 1].clip(-WIDEST_LOG_RATIO, WIDEST_LOG_RATIO) + self.log_precision)

    def loglik(self, outcome: Floats, predictors: Floats, trials: Floats) -> Floats:
        """Up to a constant for each row. The last axis of `predictors` is that of `coefficients`."""
        fit, weights = self.fit, self.weights(predictors, trials)
        deviances = fit.family.row_deviances(fit, outcome, predictors[..., 0], weights)
        return np.asarray(np.log(weights) - deviances / fit.dispersion) / 2

    def draw(self, predictors: Floats, trials: Floats, random: np.random.Generator) -> Floats:
        return self.fit.family.draw(self.fit, predictors[:, 0], self.weights(predictors, trials), random)


def outcome_model(plan: Plan, design: Design, rows: Integers, random: np.random.Generator) -> OutcomeModel:
    """Where the analysis does not rely on the family's variance, the imputations must not impose it."""
    family, is_robust = family_named(plan.options.family), plan.options.errors != "classical"
    if is_robust and family.if_overdispersed:
        family = family_named(family.if_overdispersed)
    fit = solve(plan, family, design, rows)
    precision = np.zeros(fit.design.width)
    if is_robust and family.least_squares:
        precision = -log_variances(fit, random)
        logs = fit.observations.matrix.times(precision).clip(-WIDEST_LOG_RATIO, WIDEST_LOG_RATIO)
        weighted = replace(fit.observations, prior=np.exp(logs))
        fit = replace(fit, observations=weighted, maximum=maximise(plan, family, weighted, fit.span))
    ratio = random.chisquare(fit.df_resid) / fit.df_resid if family.estimates_scale else 1.0
    spread = fit.nominal_spread / np.sqrt(ratio)
    parameters = fit.maximum.parameters + spread @ random.normal(0, 1, (spread.shape[1],))
    fit = replace(fit, maximum=replace(fit.maximum, parameters=parameters))
    coefficients = np.zeros((design.width, 2))  # the fit may have dropped a redundant term
    coefficients[design.columns(fit.design.parts)] = np.column_stack([parameters[: fit.design.width], precision])
    return OutcomeModel(fit, coefficients, float(np.log(ratio)))


def log_variances(fit: Regression, random: np.random.Generator) -> Floats:
    """Coefficients of a log-linear model of the squared residuals, over their mean."""
    squares = fit.residuals.standardized**2
    squares = np.where(squares > 0, squares / squares.mean(), 1)  # a row that is fitted exactly says nothing
    rows = replace(fit.observations, outcome=squares, offset=np.zeros(fit.n))
    maximum = maximise(fit.plan, family_named("quasipoisson"), rows, fit.span)
    scatter = np.std(squares / np.exp(maximum.predictor))
    return np.asarray(maximum.parameters + fit.span.root @ random.normal(0, scatter, len(fit.span)))
