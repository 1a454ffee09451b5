"""Mixed models against each other, or against a regression."""

from dataclasses import replace

from scipy.special import chdtrc

from catreport.coding.plan import Plan
from catreport.fit.estimator import Fit


def comparable(plans: list[Plan]) -> list[Plan]:
    """Unless they differ only in their coding, all by maximum likelihood, and under one approximation to it.

    Imputed copies are compared by Wald's test, which needs no such thing.
    """
    shapes = {shape_of(plan) for plan in plans}
    ways = {plan.options.estimation for plan in plans}

    def refitted(plan: Plan) -> Plan:
        if plan.options.estimation == "reml":
            return replace(plan, options=replace(plan.options, estimation="ml", errors="satterthwaite"))
        if plan.options.estimation == "quadrature" and "laplace" in ways:
            return replace(plan, options=replace(plan.options, estimation="laplace"))
        return plan

    return plans if len(shapes) == len(ways) == 1 or plans[0].sample.copies else [refitted(plan) for plan in plans]


def shape_of(plan: Plan) -> object:
    formula, variables = plan.sample.formula, plan.sample.variables
    kinds = frozenset(
        (name, type(variables[name]), getattr(variables[name], "center", 0) != 0) for name in formula.predictors
    )
    return frozenset(map(frozenset, formula.terms)), formula.intercept, frozenset(formula.random), kinds


def parameters(fit: Fit) -> int:
    return fit.design.rank + (fit.random.parameters[1] if fit.random else 0)


def likelihood_ratio(smaller: Fit, larger: Fit, gain: float) -> dict[str, object]:
    """A new variance lies on the boundary. Half of χ² on k df and half on k − 1 is exact for one, and safe for more."""
    df, statistic = parameters(larger) - parameters(smaller), max(2 * gain, 0.0)
    before, after = (fit.random.parameters if fit.random else (0, 0) for fit in (smaller, larger))
    p, boundary = float(chdtrc(df, statistic)), after[0] > before[0]
    if boundary:
        p = (p + (float(chdtrc(df - 1, statistic)) if df > 1 else float(statistic < 1e-9))) / 2
    variances = after[0] - before[0]
    test = {"df": df, "df_resid": None, "statistic": statistic, "p": p}
    return test | {"variances": variances, "correlations": after[1] - before[1] - variances}
