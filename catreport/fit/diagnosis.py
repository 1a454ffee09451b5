"""Runs a family's checks, and chooses the second analyses that they call for. It is the seam's `Diagnosis`."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from catreport.data.weighting import total
from catreport.fit.checks import thresholds
from catreport.fit.checks.added_terms import is_worth_adding, with_term
from catreport.fit.checks.collinearity import inflation
from catreport.fit.checks.separation import separation
from catreport.fit.covariances import COVARIANCES
from catreport.fit.covariances.classical import Classical
from catreport.fit.covariances.cr2 import CR2, SLIGHT_IF_COSTLY, is_affordable
from catreport.fit.covariances.welch import Welch, suits_welch
from catreport.fit.estimator import Estimator, Residuals, SecondAnalysis
from catreport.fit.families import family_named
from catreport.fit.regression import Regression
from catreport.fit.solving import solve
from catreport.results.model import Check, Inflation
from catreport.threads import two_at_a_time

LARGE_ENOUGH = {"breusch_pagan": thresholds.SD_RATIO, "dispersion": thresholds.DISPERSION}
SLIGHT_LEVERAGE = 0.002  # below it every estimate has 500 df or more, so a correction for small groups is idle


@dataclass(frozen=True)
class RowDiagnosis:
    fit: Regression

    @property
    def residuals(self) -> Residuals:
        return self.fit.residuals

    @cached_property
    def inflation(self) -> list[Inflation]:
        return inflation(self.fit)

    @cached_property
    def checks(self) -> list[Check]:
        [separated] = separation(self.fit)
        if separated["statistic"] == self.fit.n:  # no residual is left to check
            return [separated]
        found = two_at_a_time(lambda checker: list(checker(self.fit)), self.fit.family.checks, self.fit.size)
        return [*checks for checks in found]

    def second_analyses(self, checks: list[Check]) -> Iterator[SecondAnalysis]:
        """A departure's size decides, and not its p, as the checks have little power where it does most harm."""
        if self.fit.plan.options.errors == "classical":
            for check in checks:
                size = check.get("size", 0)
                if check["name"] in LARGE_ENOUGH and (size is None or size >= LARGE_ENOUGH[check["name"]]):
                    method, estimator = self.other_errors()
                    yield SecondAnalysis(check["name"], check["failed"], method, [], estimator)
        if naming := [check for check in checks if check.get("rows")]:
            rows = sorted({row for check in naming for row in check["rows"]})
            cause = max(naming, key=lambda check: check["failed"])
            yield SecondAnalysis(cause["name"], cause["failed"], "without_rows", rows, partial(self.without, rows))
        yield from self.added_terms(checks)

    def added_terms(self, checks: list[Check]) -> Iterator[SecondAnalysis]:
        for check in filter(is_worth_adding, checks):
            yield SecondAnalysis(check["name"], True, "with_term", [], partial(self.with_term, check))

    def with_term(self, check: Check) -> Estimator:
        return self.estimator_of(with_term(self.fit, check))

    def other_errors(self) -> tuple[str, Callable[[], Estimator]]:
        """The best of those that need no constant variance."""
        fit = self.fit
        if name := fit.family.if_overdispersed:
            return name, partial(Classical, replace(fit, family=family_named(name)))
        if suits_welch(fit):
            return "welch", partial(Welch, fit)
        heavy, effort = int(total(fit.leverage > SLIGHT_IF_COSTLY, fit.frequencies)), thresholds.SECOND_EFFORT
        if fit.leverage.max() > SLIGHT_LEVERAGE and is_affordable(heavy, len(fit.span), effort):
            return "HC2", partial(CR2, fit, None, effort)
        return "HC3", partial(COVARIANCES["HC3"], fit)

    def without(self, rows: list[int]) -> Estimator:
        plan = self.fit.plan
        named = np.isin(plan.sample.rows, rows)
        if total(named, plan.sample.frequencies) > self.fit.n / 2:
            raise plan.refusal("Most rows are influential, so those that remain are no longer the sample.")
        return self.estimator_of(solve(plan, self.fit.family, self.fit.design, np.flatnonzero(~named)))

    def estimator_of(self, fit: Regression) -> Estimator:
        return COVARIANCES[fit.plan.options.errors](fit)
