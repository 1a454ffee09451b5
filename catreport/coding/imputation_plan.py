"""The one model from which some models' missing values are imputed."""

from collections.abc import Sequence
from dataclasses import replace

from catreport import limits
from catreport.coding.plan import Plan
from catreport.coding.size import width_of
from catreport.coding.term_columns import lay_out
from catreport.config.formula_terms import Atom
from catreport.data.sample import Factor, Numeric, Sample
from catreport.data.stand_ins import rounds_for

MOST_MODELLED_LEVELS = 10


def imputation_plan(plans: Sequence[Plan]) -> Plan:
    """It has the terms of them all, and one more for each auxiliary column."""
    plan = max(plans, key=lambda each: len(each.terms))
    samples = [plan.sample, *(each.sample for each in plans if each is not plan)]
    assert plan.sample.imputing is not None
    variables: dict[str, Factor | Numeric] = {}
    for name, variable in (item for sample in samples for item in sample.variables.items()):
        if type(variables.setdefault(name, variable)) is not type(variable):
            raise plan.refusal(
                f"'{name}' is a factor in one of the compared models and a number in another, so it cannot be imputed "
                "for both.",
                "impute",
            )
    further = {name: x for name, x in plan.sample.imputing.auxiliaries.items() if name not in variables}
    every = [*(term for sample in samples for term in sample.formula.terms), *((Atom(name),) for name in further)]
    terms = tuple(sorted({frozenset(term): term for term in every}.values(), key=len))
    formula = replace(plan.sample.formula, terms=terms, intercept=True)
    gaps = {name: own for sample in samples for name, own in sample.gaps.items()}
    imputing = replace(plan.sample.imputing, rounds=rounds_for(gaps), auxiliaries=further)
    sample = replace(plan.sample, formula=formula, variables=variables | further, gaps=gaps, imputing=imputing)
    sizes = {
        name: len(x.levels)
        for name, x in sample.variables.items()
        if isinstance(x, Factor) and name in formula.predictors
    }
    # Any model's robust errors say that the variances may differ.
    errors = next((each.options.errors for each in plans if each.options.errors != "classical"), "classical")
    joint = replace(plan, sample=sample, terms=lay_out(formula, sizes), options=replace(plan.options, errors=errors))
    require_within_limits(joint, sizes, imputing.copies, imputing.rounds)
    return joint


def modelled_auxiliaries(sample: Sample) -> list[str]:
    """A factor of many levels, such as a site, is no measure of the outcome, and so is imputed as a predictor is."""
    further = sample.imputing.auxiliaries if sample.imputing else {}
    return [name for name, x in further.items() if isinstance(x, Numeric) or len(x.levels) <= MOST_MODELLED_LEVELS]


def require_within_limits(plan: Plan, sizes: dict[str, int], copies: int, rounds: int) -> None:
    sample = plan.sample
    if (values := copies * sample.n * len(sample.variables)) > limits.IMPUTED_VALUES:
        message = f"The copies would hold {values:,} values, and the limit is {limits.IMPUTED_VALUES:,}."
        raise plan.refusal(f"{message} Ask for fewer `copies`.", "impute")
    widths = {name: max(sizes.get(name, 2) - 1, 1) for name in sample.formula.predictors}
    regressions = [
        width_of(plan.terms, sizes),
        *(widths.get(name, 0) * sum(widths.values()) for name in {*sample.gaps, *modelled_auxiliaries(sample)}),
    ]
    work = copies * rounds * sum((sample.n + width) * width**2 for width in regressions)
    if work > limits.IMPUTING_WORK and not plan.options.allow_slow:
        raise plan.refusal(
            "The imputation is past the limit on its work, so it would be slow. Merge the levels of the largest "
            "factors, ask for fewer `copies`, or add `allow_slow: true` to the model.",
            "impute",
        )
