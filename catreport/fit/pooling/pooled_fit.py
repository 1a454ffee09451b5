"""Fits every copy, and puts them behind the seam as one."""

from collections.abc import Callable

import numpy as np

from catreport.coding.plan import Plan
from catreport.data.sample import Factor, Sample
from catreport.fit.covariances.classical import Classical
from catreport.fit.estimator import Estimator, Fit
from catreport.fit.pooling.averages import MeanLikelihood, MeanRandomPart
from catreport.fit.pooling.median_checks import MedianDiagnosis
from catreport.fit.pooling.rubin import Pooled


def pooled(plan: Plan, fit_of: Callable[[Sample], Fit]) -> Fit:
    sample = plan.sample
    fits = [fit_of(copy) for copy in sample.copies]
    is_z = fits[0].errors["statistic"] == "z"

    def pool(copies: list[Estimator]) -> Pooled:
        return Pooled(plan, copies, isinstance(copies[0], Classical) or (is_z and bool(fits[0].random)))

    def with_wald_tests(estimator: Estimator) -> Estimator:
        """As the copies have, so that only the data can change a verdict. Two equal copies add no variance."""
        return pool([estimator, estimator])

    def complete_cases() -> Estimator:
        kept = sample.one_copy.at(sample.complete)
        outcome = kept.variables[sample.formula.outcome.column]
        if kept.n < 2 or (isinstance(outcome, Factor) and len(np.unique(outcome.codes)) < len(outcome.levels)):
            raise plan.refusal("The complete cases are too few, or lack a level of the outcome.")
        fit = fit_of(kept)
        return with_wald_tests(fit.estimator) if fit.errors["test"] == "LR" else fit.estimator

    estimator, gapped = pool([fit.estimator for fit in fits]), not sample.complete.all()
    diagnosis = MedianDiagnosis(
        [fit.diagnosis for fit in fits if fit.diagnosis], pool, complete_cases if gapped else None
    )
    parts = [fit.random for fit in fits if fit.random]
    return Fit(
        plan,
        fits[0].link,
        fits[0].errors | {"test": "Wald", "statistic": "t"},
        estimator,
        MeanLikelihood([fit.likelihood for fit in fits if fit.likelihood]),
        diagnosis,
        random=MeanRandomPart(parts, parts[diagnosis.chosen["singular"][0]].vanished) if parts else None,
        pooling=estimator,
    )
