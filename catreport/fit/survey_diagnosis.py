"""The checks of a regression on a survey, without those that take its rows for a simple random sample."""

from collections.abc import Iterator
from functools import cached_property

from catreport.fit.checks import collinearity, separation
from catreport.fit.diagnosis import RowDiagnosis
from catreport.fit.estimator import Residuals, SecondAnalysis
from catreport.results.model import Check

OF_THE_FIT = (collinearity.collinearity, *separation.MAXIMUM)


class SurveyDiagnosis(RowDiagnosis):
    @cached_property
    def residuals(self) -> Residuals:
        """Of each respondent alike, whatever the weight."""
        fit = self.fit
        if not fit.family.least_squares:
            return fit.residuals.without_influence()
        errors = fit.observations.outcome - fit.maximum.predictor
        return Residuals(fit.maximum.predictor, errors, errors / errors.std())

    @cached_property
    def checks(self) -> list[Check]:
        return [check for checker in self.fit.family.checks if checker in OF_THE_FIT for check in checker(self.fit)]

    def second_analyses(self, checks: list[Check]) -> Iterator[SecondAnalysis]:
        return iter(())
