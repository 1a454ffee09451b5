"""What was missing from an imputed sample."""

import numpy as np

from catreport.coding.plan import Plan
from catreport.data.cell_values import Mask
from catreport.fit.crossing import factor_of, values_of
from catreport.fit.estimator import Pooling
from catreport.results.imputation import Gaps, Imputation

UNUSUAL_SHARE, FEWEST_EXTREME = 0.1, 5


def imputation_of(plan: Plan, pooling: Pooling) -> Imputation:
    sample, found = plan.sample, Imputation(copies=len(plan.sample.copies), small_sample=pooling.small_sample)
    if how := sample.imputing:
        using = [each.label for each in how.auxiliaries.values()]
        found["chaining"] = {"rounds": how.rounds, "seed": how.seed, "using": using}
    factors = [factor_of(sample.one_copy, name) for name in plan.codings if name in plan.options.explored]
    groups = [np.where(sample.gaps.get(each.name, False), len(each.levels), each.codes) for each in factors]

    def tally(rows: Mask) -> Gaps:
        by_level = {
            factor.name: np.bincount(codes[rows], minlength=len(factor.levels) + 1).tolist()
            for factor, codes in zip(factors, groups, strict=True)
        }
        return Gaps(total=int(np.count_nonzero(rows)), by_level=by_level)

    if sample.gaps or how:
        found["cases"], found["incomplete"] = tally(np.ones(sample.n, bool)), tally(~sample.complete)
        found["missing"] = {name: tally(sample.gaps[name]) for name in sample.variables if name in sample.gaps}
    outcome = sample.formula.outcome.column
    if plan.options.outcome == "continuous" and outcome in sample.gaps and not sample.gaps[outcome].all():
        values = values_of(sample, outcome).reshape(len(sample.copies), -1)
        is_observed = ~sample.gaps[outcome]
        ends = (values <= values[0, is_observed].min()) | (values >= values[0, is_observed].max())
        share, usual = float(ends[:, ~is_observed].mean()), float(ends[0, is_observed].mean())
        if share > min(3 * usual, 0.5) + UNUSUAL_SHARE and share * np.count_nonzero(~is_observed) >= FEWEST_EXTREME:
            found["extreme"] = share
    return found
