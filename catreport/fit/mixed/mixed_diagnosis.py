"""The checks of a mixed model. Those of rows are the family's own, on the residuals from each group's prediction."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from typing import cast

import numpy as np

from catreport.data.weighting import times
from catreport.fit.checks import collinearity, influence, shape, variance
from catreport.fit.diagnosis import RowDiagnosis
from catreport.fit.estimator import Estimator, Residuals, SecondAnalysis
from catreport.fit.families import gaussian
from catreport.fit.mixed.conditional import Conditional
from catreport.fit.mixed.missing_slopes import missing_slope, with_slope
from catreport.fit.regression import Regression
from catreport.fit.solving import solve
from catreport.results.model import Check, Inflation


@dataclass(frozen=True)
class MixedDiagnosis(RowDiagnosis):
    fit: Conditional

    @cached_property
    def residuals(self) -> Residuals:
        """A row's influence on the fixed effects is not what its leverage says, so neither is shown."""
        return self.fit.residuals.without_influence()

    @cached_property
    def as_estimated(self) -> Regression:
        return replace(self.fit, maximum=replace(self.fit.maximum, root=self.fit.model.nominal_spread))

    @cached_property
    def inflation(self) -> list[Inflation]:
        return collinearity.inflation(self.as_estimated)

    @cached_property
    def checks(self) -> list[Check]:
        fit, model = self.fit, self.fit.model
        views: dict[object, Regression | None] = {
            influence.influence: None,
            collinearity.collinearity: self.as_estimated,
        }
        if fit.family.least_squares:  # the residuals of small groups are shrunk the most
            evened = replace(
                fit, maximum=replace(fit.maximum, scores=times(influence.standardized(fit), fit.frequencies))
            )
            views |= dict.fromkeys([variance.equal_variance, shape.normality], evened)
            # Leverages are too rough here to say what the fit would be without a row, so they count only that once.
            views[gaussian.outliers] = replace(evened, maximum=replace(evened.maximum, weights=np.zeros(fit.size)))
        else:  # around shrunken effects, quantile residuals are skewed even where the model is true
            views[shape.normality] = None
        if any(level.levels.max() + 1 == fit.n for level in model.levels):  # it models the dispersion
            views[variance.dispersion] = None
        lost = sum(sum(each.blocks) - sum(own) for each, own in zip(model.groupings, model.maximum.ranks, strict=True))
        return [
            *(check for checker in fit.family.checks if (view := views.get(checker, fit)) for check in checker(view)),
            *missing_slope(fit),
            Check(name="singular", statistic=lost, p=None, failed=bool(lost)),
        ]

    def second_analyses(self, checks: list[Check]) -> Iterator[SecondAnalysis]:
        yield from super().second_analyses(checks)
        for check in checks:
            if check["name"] == "missing_slope" and check["failed"]:
                refit = partial(self.estimator_of, self.fit.model.fixed, terms=with_slope(self.fit, check))
                yield SecondAnalysis(check["name"], True, "with_slope", [], refit)

    def other_errors(self) -> tuple[str, Callable[[], Estimator]]:
        return "row_effects", self.with_row_effects

    def with_row_effects(self) -> Estimator:
        """Each case has an effect of its own, and so needs a row of its own."""
        fixed, sample = self.fit.model.fixed, self.fit.plan.sample
        if fixed.frequencies is not None:
            if fixed.cases.weights is not None:
                raise fixed.plan.refusal("There are too many cases to give each an effect.")
            single = replace(sample.at(fixed.cases.rows), frequencies=None)
            fixed = solve(replace(fixed.plan, sample=single), fixed.family, fixed.design)
        return self.estimator_of(fixed, row_effects=True)

    def estimator_of(self, fit: Regression, **changes: object) -> Estimator:
        make = cast(Callable[..., Estimator], type(self.fit.model))
        return make(fit, **{"terms": fit.plan.sample.formula.random} | changes)
