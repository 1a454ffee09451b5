"""The checks of a repeated-measures ANOVA, in which a person is left out whole or not at all."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from catreport.fit.checks import influence, shape, variance
from catreport.fit.covariances.cr2 import CR2
from catreport.fit.diagnosis import RowDiagnosis
from catreport.fit.estimator import Estimator, Residuals, SecondAnalysis
from catreport.fit.regression import Regression
from catreport.fit.repeated import Repeated
from catreport.results.model import Check


@dataclass(frozen=True)
class RepeatedDiagnosis(RowDiagnosis):
    repeated: Repeated

    @cached_property
    def residuals(self) -> Residuals:
        standardized = influence.standardized(self.repeated.decorrelated)
        return Residuals(self.fit.maximum.predictor, self.fit.maximum.scores, standardized)

    @cached_property
    def checks(self) -> list[Check]:
        """Occasions may differ in variance, but groups of people may not, over all occasions or on any one."""
        repeated, fit = self.repeated, self.repeated.decorrelated
        between = [name for name in fit.design.factor_names if name not in repeated.within]
        together = np.sum(fit.maximum.scores[repeated.rows] ** 2, axis=1)
        squares = [together, *(self.fit.maximum.scores[repeated.rows] ** 2).T]
        return [
            *variance.equal_in_any(squares, repeated.groups, between),
            *shape.normality(fit),
            *influence.outliers(fit, fit.maximum.scores**2),
        ]

    def second_analyses(self, checks: list[Check]) -> Iterator[SecondAnalysis]:
        people = self.fit.plan.sample.rows[self.repeated.rows]
        for analysis in super().second_analyses(checks):
            rows = np.unique(people[np.isin(people, analysis.rows).any(axis=1)]).tolist()
            yield replace(analysis, rows=rows, estimator=partial(self.without, rows)) if rows else analysis

    def added_terms(self, checks: list[Check]) -> Iterator[SecondAnalysis]:
        """None, as a column would have to belong to a stratum."""
        return iter(())

    def other_errors(self) -> tuple[str, Callable[[], Estimator]]:
        assert self.fit.plan.sample.owners is not None
        return "CR2", partial(CR2, self.fit, self.fit.plan.sample.owners.codes)

    def estimator_of(self, fit: Regression) -> Estimator:
        return Repeated(fit)
