"""Whether a predictor's effect varies among groups where the model holds it fixed, which makes its test liberal."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from scipy.special import fdtrc

from catreport.config.formula_terms import RandomTerm, Term, columns_of
from catreport.data.combinations import combined
from catreport.data.sample import Floats, Integers
from catreport.fit.checks.interaction_screen import about_mean, ratio_sum
from catreport.fit.checks.thresholds import DISPERSION, UNLIKELY
from catreport.fit.crossing import factor_of, values_of
from catreport.fit.mixed.conditional import Conditional
from catreport.results.model import Check

LEAST_DF = 5  # left over, without which the slopes could not be told from the residuals


class SlopeTest(NamedTuple):
    p: float
    statistic: float
    df: int
    df_resid: float
    group: str
    term: str


def missing_slope(fit: Conditional) -> Iterator[Check]:
    """Of the focal terms that lack a random slope, the one whose slopes explain the residuals best, and all that fail.

    F is also its size, as the fixed effect varies about so many times as much as the model has it.
    """
    total, tried = float(fit.pearson @ fit.pearson), []
    for group, term, name in lacking(fit):
        explained, df = explained_by_slopes(fit, group, term)
        # Shrinkage leaves residuals even where each group has a single row for each of its effects.
        repeats, left = fit.n - fit.plan.sample.groupings[group].count - df - len(fit.span) + 1, fit.df_resid - df
        if df > 0 and min(left, repeats) >= LEAST_DF and 0 < explained < total:
            statistic = explained / df / ((total - explained) / left)
            tried.append(SlopeTest(float(fdtrc(df, left, statistic)), statistic, df, left, ":".join(group), name))
    if not tried:
        return
    tried.sort(key=lambda each: (each.p, -each.statistic, each))
    failing = [each for each in tried if each.p * len(tried) < UNLIKELY and each.statistic >= DISPERSION]
    worst = (failing or tried)[0]
    yield Check(
        name="missing_slope",
        statistic=worst.statistic,
        df=worst.df,
        df_resid=worst.df_resid,
        p=min(worst.p * len(tried), 1.0),
        size=worst.statistic,
        subjects=[worst.term],
        group=worst.group,
        lacking=[{"group": each.group, "term": each.term} for each in failing],
        failed=bool(failing),
    )


def lacking(fit: Conditional) -> Iterator[tuple[tuple[str, ...], Term, str]]:
    """Terms of one predictor that varies within the groups, and that no finer grouping stands in for."""
    sample, levels = fit.plan.sample, fit.model.levels
    # A moderator's omitted slope makes the test of its interaction liberal.
    studied = {*term.columns for term in fit.design.terms if not fit.plan.options.explored.isdisjoint(term.columns)}
    for level in levels:
        groups = sample.groupings[level.group]
        own = {term for block in level.blocks for term in block.random.terms}
        finer = [
            sample.groupings[other.group]
            for other in levels
            if other is not level and not sample.groupings[other.group].varies_within(groups)
        ]
        for term in sample.formula.terms:
            name, *others = columns_of((term,))
            if others or term[1:] or term in own or name not in studied:
                continue
            variable = sample.variables[name]
            is_fitted = name in (*fit.design.factor_names, *fit.design.numeric_names)
            if is_fitted and groups.varies_within(variable) and all(each.varies_within(variable) for each in finer):
                yield level.group, term, term[0].name


def explained_by_slopes(fit: Conditional, group: tuple[str, ...], term: Term) -> tuple[float, int]:
    """The sum of squares that a slope for each group takes from the residuals, and its df."""
    sample, scores, weights = fit.plan.sample, fit.maximum.scores, fit.maximum.weights
    groups, name = sample.groupings[group].codes.astype(np.intp), term[0].column

    def sums(codes: Integers, values: Floats) -> Floats:
        return np.asarray(np.bincount(codes, values), float)

    score, size = sums(groups, scores), sums(groups, weights).clip(1e-300)
    if name in fit.design.factors:
        factor = factor_of(sample, name)
        cells = combined([groups, factor.codes])
        explained = ratio_sum(sums(cells, scores), sums(cells, weights)) - ratio_sum(score, size)
        return explained, int(cells.max()) + 2 - len(size) - len(factor.levels)
    basis = fit.design.numerics[name]
    x = basis.columns[basis.features.index(frozenset(term)) - 1].of(values_of(sample, name))
    totals = sums(groups, weights * x)
    information = about_mean(sums(groups, weights * x * x), totals, size)
    return ratio_sum(sums(groups, scores * x) - score * totals / size, information), int(np.sum(information > 1e-9)) - 1


def with_slope(fit: Conditional, check: Check) -> list[RandomTerm]:
    """The model's random terms, with all that the check found lacking."""
    terms = list(fit.plan.sample.formula.random)
    for group, term, name in lacking(fit):
        if {"group": ":".join(group), "term": name} in check["lacking"]:
            place = next(index for index, each in enumerate(terms) if each.group == group)
            own = terms[place]
            terms[place] = own.with_slopes(tuple(sorted([*own.terms, term], key=len)))
    return terms
