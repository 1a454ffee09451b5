"""Type I, II and III tests. They run on the fit's own columns, so no coding or reference can change them."""

from functools import partial
from typing import cast

import numpy as np

from catreport.coding.term_columns import CONSTANT, TermLayout
from catreport.errors import InputError
from catreport.fit.estimator import Fit, Hypothesis, Likelihood, SingularCovariance, Stratum
from catreport.inference.effects import share_interval
from catreport.inference.hypotheses import between, verdict
from catreport.results.model import Sphericity, TermTest
from catreport.threads import two_at_a_time


def anova_type(fit: Fit) -> int:
    """Type III has no meaning once a column is aliased."""
    return 2 if fit.plan.options.anova == 3 and fit.design.dependent else fit.plan.options.anova


def adjusted_for(fit: Fit, term: TermLayout) -> list[TermLayout]:
    terms = fit.plan.terms
    if anova_type(fit) == 1:
        return list(terms[: terms.index(term)])
    return [other for other in terms if other != term and (anova_type(fit) == 3 or not other.contains(term))]


def hypothesis_of(fit: Fit, term: TermLayout) -> Hypothesis:
    others = (part for other in adjusted_for(fit, term) for part in other.parts)
    smaller = fit.design.columns([CONSTANT, *fit.design.added, *others])
    return between(fit, smaller, np.union1d(smaller, fit.design.columns(term.parts)))


def term_tests(fit: Fit) -> list[TermTest]:
    """Each may take a fit of its own."""
    terms = [term for term in fit.design.terms if term.parts != (CONSTANT,)]
    return two_at_a_time(partial(term_test, fit), terms, len(fit.plan.sample.rows))


def term_test(fit: Fit, term: TermLayout) -> TermTest:
    hypothesis = hypothesis_of(fit, term)
    try:
        test = fit.estimator.joint(hypothesis)
    except SingularCovariance:
        raise untestable(fit, term, len(hypothesis.tested)) from None
    atoms = [atom.name for atom in term.atoms]
    row = cast(TermTest, {"term": term.name, "factors": list(term.factors), "atoms": atoms, **verdict(test)})
    if fit.likelihood and test.sum_of_squares is not None and row["p"] is not None:
        add_effect_sizes(row, fit, fit.likelihood, test.sum_of_squares)
    if test.stratum:
        add_own_error(row, test.stratum)
    return row


def add_own_error(row: TermTest, stratum: Stratum) -> None:
    row["ss"], row["mse"] = stratum.effect, stratum.error / stratum.df_resid
    row["eta2_partial"] = stratum.effect / (stratum.effect + stratum.error)
    row["eta2_generalized"] = stratum.effect / (stratum.effect + stratum.every_error)
    if stratum.epsilon:
        row["sphericity"] = Sphericity(epsilon=stratum.epsilon, df=stratum.df, df_resid=stratum.df_resid)


def add_effect_sizes(row: TermTest, fit: Fit, likelihood: Likelihood, sum_of_squares: float) -> None:
    df, df_resid = row["df"], likelihood.df_resid
    excess = max(sum_of_squares / likelihood.deviance * df_resid - df, 0.0)
    row["ss"] = sum_of_squares
    row["eta2_partial"] = sum_of_squares / (sum_of_squares + likelihood.deviance)
    row["eta2_partial_ci"] = share_interval(row["eta2_partial"], df, df_resid, fit.plan.alpha)
    row["omega2_partial"] = excess / (excess + fit.plan.sample.n)
    row["omega2_partial_ci"] = share_interval(row["omega2_partial"], df, df_resid, fit.plan.alpha)


def untestable(fit: Fit, term: TermLayout, df: int) -> InputError:
    if cluster := fit.plan.sample.cluster:
        cause = (
            f"Too few clusters: the {fit.errors['clusters']} values of '{cluster.name}' cannot test the {df} df of "
            f"'{term.name}'. That needs more clusters than coefficients, and several clusters in each group. "
            "Cluster on a finer column"
        )
    else:
        cause = (
            f"With se: {fit.errors['se']}, '{term.name}' cannot be tested, as in some groups the outcome does not "
            "vary. Merge them"
        )
    return fit.plan.refusal(f"{cause}, drop the term, or use se: classical.", "se")
