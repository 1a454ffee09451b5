"""A regression on a survey, without the measures and checks that take its rows for a simple random sample."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from catreport.data.sample import Floats
from catreport.fit.checks import collinearity, separation
from catreport.fit.diagnosis import RowDiagnosis
from catreport.fit.estimator import Likelihood, Residuals, SecondAnalysis
from catreport.fit.regression import Regression
from catreport.results.model import Check, FitSummary
from catreport.results.scale import Transform

OF_THE_FIT = (collinearity.collinearity, *separation.MAXIMUM)


@dataclass(frozen=True)
class PseudoLikelihood:
    """The seam's `Likelihood`, so far as to tell nested models."""

    fit: Regression
    residual_sd = null_deviance = None

    @property
    def deviance(self) -> float:
        return self.fit.deviance

    @property
    def df_resid(self) -> int:
        return self.fit.df_resid

    def measures(self) -> FitSummary:
        return FitSummary()

    def new_row(self, mean: float, se: float, multiplier: float, back: Transform) -> None:
        return None

    def span_of(self, smaller: Likelihood) -> Floats | None:
        return self.fit.span_of(smaller.fit) if isinstance(smaller, PseudoLikelihood) else None


class SurveyDiagnosis(RowDiagnosis):
    @cached_property
    def residuals(self) -> Residuals:
        """Of each respondent alike, whatever the weight."""
        fit, none = self.fit, np.empty(0)
        if not fit.family.least_squares:
            return replace(fit.residuals, leverage=none, cooks=none)
        errors = fit.observations.outcome - fit.maximum.predictor
        return Residuals(fit.maximum.predictor, errors, errors / errors.std(), none, none)

    @cached_property
    def checks(self) -> list[Check]:
        return [check for checker in self.fit.family.checks if checker in OF_THE_FIT for check in checker(self.fit)]

    def second_analyses(self, checks: list[Check]) -> Iterator[SecondAnalysis]:
        return iter(())
