"""Type I, II and III tests. They run on the fit's own columns, so no coding or reference can change them."""

from collections.abc import Iterator
from functools import cache
from typing import cast

import numpy as np

from catreport.coding.term_columns import CONSTANT, TermLayout
from catreport.data.sample import Integers
from catreport.errors import InputError
from catreport.fit.model import Fit
from catreport.fit.rank import Span, independent
from catreport.inference.effects import share_interval
from catreport.inference.hypotheses import SingularCovariance, by_wald, coordinates, verdict, wald
from catreport.results.model import TermTest


def anova_type(fit: Fit) -> int:
    """Type III has no meaning once a column is aliased."""
    return 2 if fit.plan.options.anova == 3 and len(fit.span) < fit.design.width else fit.plan.options.anova


def adjusted_for(fit: Fit, term: TermLayout) -> list[TermLayout]:
    terms = fit.plan.terms
    if anova_type(fit) == 1:
        return list(terms[: terms.index(term)])
    return [other for other in terms if other != term and (anova_type(fit) == 3 or not other.contains(term))]


def compared_columns(fit: Fit, term: TermLayout) -> tuple[Integers, Integers]:
    """The independent columns of the model without the term, and those that the term adds."""
    smaller = fit.design.columns([CONSTANT, *(part for other in adjusted_for(fit, term) for part in other.parts)])
    added = np.setdiff1d(fit.design.columns(term.parts), smaller)
    if len(fit.span) == fit.design.width:
        return smaller, added
    kept = independent(fit.span.triangle, np.concatenate([smaller, added]))
    return np.intersect1d(kept, smaller), np.intersect1d(kept, added)


def term_tests(fit: Fit) -> Iterator[TermTest]:
    @cache
    def deviance(*columns: int) -> float:
        if len(columns) == len(fit.span):
            return fit.maximum.deviance
        return fit.refit(Span(fit.span.triangle, np.array(columns, dtype=int))).deviance

    located = coordinates(fit)
    for term in fit.terms:
        if term.parts == (CONSTANT,):
            continue
        smaller, added = compared_columns(fit, term)
        try:
            if by_wald(fit):
                chi_square = wald(fit, located[:, smaller], located[:, added])
            else:
                chi_square = (deviance(*smaller) - deviance(*np.union1d(smaller, added))) / fit.dispersion
        except SingularCovariance:
            raise untestable(fit, term, len(added)) from None
        test = verdict(fit, chi_square, len(added))
        atoms = [atom.name for atom in term.atoms]
        row = cast(TermTest, {"term": term.name, "factors": list(term.factors), "atoms": atoms, **test})
        if fit.family == "gaussian" and fit.errors == "classical" and test["statistic"] is not None:
            add_effect_sizes(row, fit, chi_square)
        yield row


def add_effect_sizes(row: TermTest, fit: Fit, chi_square: float) -> None:
    df, excess = row["df"], max(chi_square - row["df"], 0.0)
    row["ss"] = chi_square * fit.dispersion
    row["eta2_partial"] = chi_square / (chi_square + fit.df_resid)
    row["eta2_partial_ci"] = share_interval(row["eta2_partial"], df, fit.df_resid, fit.plan.alpha)
    row["omega2_partial"] = excess / (excess + fit.n)
    row["omega2_partial_ci"] = share_interval(row["omega2_partial"], df, fit.df_resid, fit.plan.alpha)


def untestable(fit: Fit, term: TermLayout, df: int) -> InputError:
    cluster = fit.plan.sample.cluster
    if fit.errors == "cluster" and cluster:
        cause = (
            f"Too few clusters: the {fit.cluster_count} values of '{cluster.name}' cannot test the {df} df of "
            f"'{term.name}'. That needs more clusters than coefficients, and several clusters in each group. "
            "Cluster on a finer column"
        )
    else:
        cause = f"{fit.errors} errors cannot test '{term.name}': in some groups the outcome does not vary. Merge them"
    return fit.refusal(f"{cause}, drop the term, or use se: classical.", "se")
