"""Whether the outcome varies as much as the model assumes."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy.special import chdtrc

from catreport.data.sample import Floats, Integers
from catreport.data.weighting import at_ranks, mean_of, times, total
from catreport.fit.checks import thresholds
from catreport.fit.crossing import Crossing, factor_of, values_of
from catreport.fit.regression import Regression
from catreport.results.model import Check

FEWEST_FOR_SD = 3


def equal_variance(fit: Regression) -> Iterator[Check]:
    """Koenker's form of the Breusch–Pagan test: n times the R² of the squared residuals on the design.

    Rows that random effects use up do not count in n.
    """
    df, rows, cases = len(fit.span) - fit.spans_constant, fit.observations, fit.frequencies
    if not df:
        return
    squares = fit.case_pearson**2
    centred = squares - mean_of(squares, cases)
    projection, overall = rows.sums(centred) @ fit.span.root, total(centred * centred, cases)
    explained = projection @ projection
    if not fit.spans_constant:
        constant = rows.sums(np.ones(fit.size)) @ fit.span.root
        explained += (constant @ projection) ** 2 / (fit.n - constant @ constant)
    if fit.plan.sample.groupings:  # the groups' own levels, with which a spread often grows, are not in the design
        new = fit.maximum.predictor - rows.matrix.times(
            fit.span.root @ (rows.sums(fit.maximum.predictor) @ fit.span.root)
        )
        if fit.spans_constant and (size := total(new * new, cases)) > 1e-9 * total(squares, cases):
            explained, df = explained + total(new * centred, cases) ** 2 / size, df + 1
    varies = np.ptp(squares) > 1e-9 * squares.mean()
    statistic = float((fit.df_resid + len(fit.span)) * explained / overall) if varies else 0.0
    if varies and 2 * fit.df_resid <= fit.n and np.isclose(explained, overall):
        return  # in cells of two the squares are equal in pairs, whatever the variances
    ratios = ((sd_ratio(squares, groups, cases), names) for names, groups in groupings(fit))
    yield variance_check(statistic, df, *max(ratios, key=lambda each: each[0]))


def equal_in_any(squares: Sequence[Floats], groups: Integers, subjects: list[str]) -> Iterator[Check]:
    """The clearest of several tests of the same people, with Bonferroni's p."""
    if checks := [check for each in squares for check in equal_among_groups(each, groups, subjects)]:
        clearest = min(checks, key=lambda check: check["p"] or 0)
        p = min((clearest["p"] or 0) * len(checks), 1.0)
        yield clearest | {"p": p, "failed": clearest["failed"] and p < thresholds.UNLIKELY}


def equal_among_groups(squares: Floats, groups: Integers, subjects: list[str]) -> Iterator[Check]:
    """The same test of people, each with the sum of their squared residuals.

    Its n is the residual df, as the residuals of a small group mirror each other.
    """
    sizes = np.bincount(groups)
    kept = sizes[groups] > 1
    squares, groups, df = squares[kept], groups[kept], int(np.sum(sizes > 1)) - 1
    if df < 1:
        return
    unbiased = squares * sizes[groups] / (sizes[groups] - 1)
    centred = unbiased - unbiased.mean()
    explained = float(np.sum(np.bincount(groups, centred, len(sizes)) ** 2 / sizes))
    varies = np.ptp(unbiased) > 1e-9 * unbiased.mean()
    statistic = (len(groups) - df - 1) * explained / float(centred @ centred) if varies else 0.0
    yield variance_check(statistic, df, sd_ratio(squares, groups), subjects)


def variance_check(statistic: float, df: int, ratio: float, subjects: list[str]) -> Check:
    p = float(chdtrc(df, statistic))
    failed = p < thresholds.UNLIKELY and ratio >= thresholds.SD_RATIO
    size = ratio if np.isfinite(ratio) else None
    return Check(name="breusch_pagan", statistic=statistic, df=df, p=p, size=size, subjects=subjects, failed=failed)


def groupings(fit: Regression) -> Iterator[tuple[list[str], Integers]]:
    """By their columns: each factor's levels, each term's cells, and thirds of the fitted values and of each number."""
    sample, design = fit.plan.sample, fit.design
    yield from (([name], factor_of(sample, name).codes) for name in design.factor_names)
    crossed = (term.factors for term in design.factor_terms if len(term.factors) > 1)
    yield from (([*factors], Crossing(sample, factors).row_cells) for factors in crossed)
    if design.numeric_names or sample.groupings:
        for names in [*([name] for name in design.numeric_names), []]:
            values = values_of(sample, names[0]) if names else fit.maximum.predictor
            low, high = at_ranks(values, fit.frequencies, [(fit.n - 1) // 3, 2 * (fit.n - 1) // 3])
            yield names, (values > low).astype(np.int8) + (values > high)


def sd_ratio(squares: Floats, groups: Integers, cases: Floats | None = None) -> float:
    groups = groups.astype(np.intp, copy=False)
    sizes, totals = np.bincount(groups, cases), np.bincount(groups, times(squares, cases))
    variances = totals[sizes >= FEWEST_FOR_SD] / (sizes[sizes >= FEWEST_FOR_SD] - 1)
    if len(variances) < 2:
        return 1.0
    return float(np.sqrt(variances.max() / variances.min())) if variances.min() > 1e-18 * squares.mean() else np.inf


def dispersion(fit: Regression) -> Iterator[Check]:
    if fit.df_resid and fit.family.may_overdisperse(fit):
        statistic = float(fit.pearson @ fit.pearson)
        p, ratio = float(chdtrc(fit.df_resid, statistic)), statistic / fit.df_resid
        failed = p < thresholds.UNLIKELY and ratio >= thresholds.DISPERSION
        yield Check(name="dispersion", statistic=statistic, df=fit.df_resid, p=p, size=ratio, failed=failed)
