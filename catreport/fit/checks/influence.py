"""Single rows that sway the fit, or that lie far from it. Both are judged by the dispersion that was found."""

from collections.abc import Iterator

import numpy as np
from scipy.special import betaincc, chdtrc, fdtrc, stdtr

from catreport.data.sample import Floats, Integers
from catreport.data.weighting import times, total
from catreport.fit.checks import thresholds
from catreport.fit.checks.variance import groupings
from catreport.fit.rank import FULL_LEVERAGE
from catreport.fit.regression import Regression
from catreport.results.model import Check

FEWEST_PEERS = 4


def least_dispersion(fit: Regression) -> float | None:
    """The floor of the dispersion that rows are judged by, or None where it can be nothing but 1."""
    if fit.family.estimates_scale:
        return 0.0
    return 1.0 if fit.df_resid and fit.family.may_overdisperse(fit) else None


def remaining(fit: Regression) -> Floats:
    """1 − leverage. A row with leverage 1 is fitted exactly whatever its outcome, so it has no residual to judge."""
    return np.where(fit.leverage < FULL_LEVERAGE, 1 - fit.leverage, np.inf)


def standardized(fit: Regression) -> Floats:
    floor = least_dispersion(fit)
    found = 1.0 if floor is None else max(floor, float(fit.pearson @ fit.pearson) / fit.df_resid)
    return fit.case_pearson / np.sqrt(found * remaining(fit))


def cooks_distances(fit: Regression) -> Floats:
    return standardized(fit) ** 2 * fit.leverage / remaining(fit) / len(fit.span)


def influence(fit: Regression) -> Iterator[Check]:
    cooks = cooks_distances(fit)
    largest = float(cooks.max())
    failed = largest > thresholds.COOKS_DISTANCE
    overwhelming = thresholds.OVERWHELMING_DISTANCE * max(1, thresholds.TINY_SAMPLE / max(fit.df_resid, 1))
    if failed and fit.df_resid < thresholds.SMALL_SAMPLE and largest < overwhelming:
        # In a small sample such a distance is ordinary, so it must also be unlikely at these leverages.
        leverage = fit.leverage[fit.cases.rows]
        leverage = leverage[(leverage > 1e-12) & (leverage < FULL_LEVERAGE)]
        needed, df = largest * len(fit.span) * (1 - leverage) / leverage, fit.df_resid  # squared standardized residuals
        scaled = fit.family.estimates_scale
        chances = betaincc(0.5, (df - 1) / 2, np.minimum(needed / df, 1)) if scaled else chdtrc(1, needed)
        failed = chances.sum() < thresholds.UNLIKELY
    rows = np.unique(fit.plan.sample.rows[cooks > thresholds.COOKS_DISTANCE]).tolist()
    check = Check(name="influence", statistic=largest, p=None, rows=rows, failed=bool(failed))
    yield check | {"partial": True} if fit.leverage.max() >= FULL_LEVERAGE else check


def outliers(fit: Regression, deviances: Floats) -> Iterator[Check]:
    """Bonferroni's test of the studentized residuals, as car's outlierTest. `deviances` has each row's."""
    floor, df, rest = least_dispersion(fit), fit.df_resid - 1, remaining(fit)
    if df < 1:
        return
    squares = fit.case_pearson**2
    overall, judged = total(squares, fit.frequencies), total(np.isfinite(rest), fit.frequencies)
    # The dispersion without the row, lest an outlier hide itself. That of an otherwise perfect fit is rounding error.
    others = 1.0 if floor is None else np.maximum((overall - squares / rest) / df, max(floor, 1e-16 * overall / df))
    sizes = np.sqrt(np.where(np.isfinite(rest), deviances + fit.leverage * squares / rest, 0) / others)

    if fit.family.estimates_scale and df >= thresholds.MANY_ROWS:
        # A count far above a tiny mean has a modest deviance, but can swell the dispersion that every error rests on.
        swelling = np.flatnonzero(squares > thresholds.SWELLING * overall)
        sizes[swelling] = np.maximum(sizes, np.sqrt(squares / rest / others))[swelling]

    def chance(size: Floats) -> Floats:
        tail: Floats = 2 * stdtr(df if fit.family.estimates_scale else np.inf, -size)
        return np.minimum(tail * judged, 1)

    rows: Integers = np.flatnonzero(sizes**2 >= min(thresholds.RESIDUAL_SHARE * df, thresholds.GROSS_OUTLIER**2))
    rows = rows[chance(sizes[rows]) < thresholds.UNLIKELY]
    if len(rows) and floor is not None:
        rows = rows[stand_out(fit, squares, rows)]
    worst = int(sizes.argmax())
    yield Check(
        name="outlier",
        statistic=float(np.copysign(sizes[worst], fit.pearson[worst])),
        p=float(chance(sizes[[worst]])[0]),
        rows=np.unique(fit.plan.sample.rows[rows]).tolist(),
        failed=bool(len(rows)),
    )


def stand_out(fit: Regression, squares: Floats, rows: Integers) -> Integers:
    """Which of the rows are far from the rest of their groups, and not just in one that clearly varies more."""
    peers = times(np.ones(fit.size), fit.frequencies)
    peers[rows] = 0
    spread, count, overall = np.zeros(len(rows)), peers.sum(), squares @ peers
    for _, groups in groupings(fit):
        sizes, totals = np.bincount(groups, peers)[groups[rows]], np.bincount(groups, squares * peers)[groups[rows]]
        own, others = totals / sizes.clip(1), (overall - totals) / (count - sizes).clip(1)
        varies = fdtrc(sizes, count - sizes, own / others.clip(1e-16 * overall + 1e-300)) < thresholds.UNLIKELY
        spread = np.maximum(spread, np.where(varies & (sizes >= FEWEST_PEERS), own, 0))
    return np.flatnonzero(squares[rows] > thresholds.APART_FROM_GROUP**2 * spread)
