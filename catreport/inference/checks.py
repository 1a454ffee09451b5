"""The checks of a model's assumptions.

A check fails only where the departure is both unlikely by chance and large enough to matter. Chance alone would
raise alarms in large samples, and size alone in small ones.
"""

from collections.abc import Iterator

import numpy as np
from scipy.special import betaincc, chdtrc, ndtr
from scipy.stats import shapiro

from catreport.coding.term_columns import CONSTANT
from catreport.data.sample import Floats, Integers
from catreport.fit.model import FULL_LEVERAGE, Fit
from catreport.fit.rank import r_factor
from catreport.fit.response import factor, numbers
from catreport.inference import thresholds
from catreport.inference.distribution import counts, distribution
from catreport.inference.estimates import number
from catreport.inference.grid import Grid
from catreport.inference.lack_of_fit import curvature, missing_interaction, proportional_odds
from catreport.inference.marginal import factor_terms
from catreport.inference.residuals import Residuals
from catreport.results.model import Check, Inflation

MOST_FOR_SHAPIRO = 5_000
FEWEST_FOR_SD = 3


def checks(fit: Fit, residuals: Residuals, inflations: list[Inflation]) -> Iterator[Check]:
    separated = separation(fit)
    if separated["statistic"] == fit.n:  # no residual is left to check
        yield separated
        return
    if fit.family == "gaussian" and len(fit.span) > fit.spans_constant:
        yield equal_variance(fit)
    if fit.n >= 3 and np.ptp(residuals.plain) > 0:
        yield normality(residuals.plain)
    if fit.df_resid and (fit.family == "poisson" or (fit.family == "binomial" and fit.response.trials.max() > 1)):
        yield dispersion(fit)
    if fit.family in ("poisson", "negative_binomial"):
        yield excess_zeros(fit)
    if fit.family == "ordinal":
        yield from proportional_odds(fit)
    if inflations:
        subjects = [row["term"] for row in inflations if row["gvif_scaled"] > thresholds.GVIF]
        largest = max(row["gvif_scaled"] for row in inflations)
        yield Check(name="collinearity", statistic=largest, p=None, failed=bool(subjects), subjects=subjects)
    if len(residuals.cooks):
        yield influence(fit, residuals.cooks)
    yield from missing_interaction(fit)
    yield from curvature(fit)
    if fit.family != "gaussian":
        yield separated
        yield Check(name="convergence", statistic=fit.maximum.iterations, p=None, failed=False)


def equal_variance(fit: Fit) -> Check:
    """Koenker's form of the Breusch–Pagan test: n times the R² of the squared residuals on the design."""
    squares = fit.maximum.scores**2
    centred = squares - squares.mean()
    projection = fit.matrix.sums(centred) @ fit.span.root
    explained = projection @ projection
    if not fit.spans_constant:
        explained += (fit.constant @ projection) ** 2 / (fit.n - fit.constant @ fit.constant)
    varies = np.ptp(squares) > 1e-9 * squares.mean()
    statistic, df = (
        float(fit.n * explained / (centred @ centred)) if varies else 0.0,
        len(fit.span) - fit.spans_constant,
    )
    p, ratio = float(chdtrc(df, statistic)), max(sd_ratio(squares, groups) for groups in groupings(fit))
    failed = p < thresholds.UNLIKELY and ratio >= thresholds.SD_RATIO
    return Check(name="breusch_pagan", statistic=statistic, df=df, p=p, size=number(ratio), failed=failed)


def groupings(fit: Fit) -> Iterator[Integers]:
    sample = fit.plan.sample
    yield from (factor(sample, name).codes for name in fit.factors)
    yield from (Grid(fit, term.factors).row_cells for term in factor_terms(fit) if len(term.factors) > 1)
    if fit.numerics:
        for values in [fit.maximum.predictor, *(numbers(sample, name) for name in fit.numerics)]:
            low, high = np.sort(values)[[(fit.n - 1) // 3, 2 * (fit.n - 1) // 3]]
            yield (values > low).astype(np.int8) + (values > high)


def sd_ratio(squares: Floats, groups: Integers) -> float:
    groups = groups.astype(np.intp, copy=False)
    sizes, totals = np.bincount(groups), np.bincount(groups, squares)
    variances = totals[sizes >= FEWEST_FOR_SD] / (sizes[sizes >= FEWEST_FOR_SD] - 1)
    if len(variances) < 2:
        return 1.0
    return float(np.sqrt(variances.max() / variances.min())) if variances.min() > 1e-18 * squares.mean() else np.inf


def normality(residuals: Floats) -> Check:
    standard = (residuals - residuals.mean()) / residuals.std()
    squares = standard * standard
    skewness, kurtosis = float(np.mean(squares * standard)), float(np.mean(squares * squares) - 3)
    small = len(residuals) <= MOST_FOR_SHAPIRO
    if small:
        statistic, p = map(float, shapiro(standard))
    else:
        statistic = len(residuals) * (skewness**2 / 6 + kurtosis**2 / 24)
        p = float(chdtrc(2, statistic))
    failed = p < thresholds.UNLIKELY and (
        abs(skewness) >= thresholds.SKEWNESS or not thresholds.KURTOSIS[0] < kurtosis < thresholds.KURTOSIS[1]
    )
    check = Check(name="shapiro_wilk", statistic=statistic, p=p, size=skewness, kurtosis=kurtosis, failed=failed)
    return check if small else {**check, "name": "jarque_bera", "df": 2}


def dispersion(fit: Fit) -> Check:
    statistic = float(fit.pearson @ fit.pearson)
    p, ratio = float(chdtrc(fit.df_resid, statistic)), statistic / fit.df_resid
    failed = p < thresholds.UNLIKELY and ratio >= thresholds.DISPERSION
    return Check(name="dispersion", statistic=statistic, df=fit.df_resid, p=p, size=ratio, failed=failed)


def excess_zeros(fit: Fit) -> Check:
    chances = distribution(fit, fit.maximum.predictor).pmf(0)
    observed, expected = int(np.sum(counts(fit) == 0)), float(chances.sum())
    variance = max(float(chances @ (1 - chances)), 1.0)  # no z test holds where hardly a zero is expected
    z = (observed - expected) / np.sqrt(variance)
    p = float(2 * ndtr(-abs(z)))
    return Check(
        name="excess_zeros",
        statistic=float(z),
        p=p,
        size=observed / expected if expected > 1e-6 else None,
        observed=observed,
        expected=expected,
        failed=p < thresholds.UNLIKELY and observed >= thresholds.ZEROS * expected,
    )


def influence(fit: Fit, cooks: Floats) -> Check:
    largest = float(cooks.max())
    failed = largest > thresholds.COOKS_DISTANCE
    overwhelming = thresholds.OVERWHELMING_DISTANCE * max(1, thresholds.TINY_SAMPLE / max(fit.df_resid, 1))
    if failed and fit.df_resid < thresholds.SMALL_SAMPLE and largest < overwhelming:
        # In a small sample such a distance is ordinary, so it must also be unlikely at these leverages.
        leverage = fit.leverage[(fit.leverage > 1e-12) & (fit.leverage < FULL_LEVERAGE)]
        needed, df = largest * len(fit.span) * (1 - leverage) / leverage, fit.df_resid  # squared standardized residuals
        chances = betaincc(0.5, (df - 1) / 2, np.minimum(needed / df, 1)) if fit.estimates_scale else chdtrc(1, needed)
        failed = chances.sum() < thresholds.UNLIKELY
    rows = fit.plan.sample.rows[cooks > thresholds.COOKS_DISTANCE].tolist()
    return Check(name="influence", statistic=largest, p=None, rows=rows, failed=bool(failed))


def separation(fit: Fit) -> Check:
    diverging = fit.maximum.diverging
    if not diverging.size:
        return Check(name="separation", statistic=0, p=None, failed=False)
    perfect = np.abs(fit.maximum.scores) < 1e-8
    if fit.family != "ordinal":
        perfect &= fit.matrix.squared_lengths(diverging) > 1e-14
    else:
        perfect &= fit.maximum.weights < 1e-8
    cells: list[dict[str, str]] = []
    for term in factor_terms(fit):
        grid = Grid(fit, term.factors)
        rows, values = grid.row_cells, fit.response.values
        for cell in np.setdiff1d(rows[perfect], rows[~perfect]):
            levels = grid.levels[cell]
            if not np.ptp(values[rows == cell]) and not any(known.items() <= levels.items() for known in cells):
                cells.append(levels)
    return Check(name="separation", statistic=int(perfect.sum()), p=None, cells=cells, failed=True)


def inflation(fit: Fit) -> list[Inflation]:
    """Fox and Monette's GVIF, on sum codes and centred numbers, so that an interaction alone does not raise it."""
    tested = {term.name: [part for part in term.parts if part != CONSTANT] for term in fit.terms}
    columns = {name: fit.design.columns(parts) - 1 for name, parts in tested.items() if parts}
    if len(columns) < 2 or fit.null.size or not fit.design.has_constant:
        return []
    root = r_factor(fit.maximum.root[1 : fit.design.width].T).T
    inverse = np.asarray(np.linalg.inv(root).T, float)

    # A term's GVIF is the determinant of its block of the covariance times that of its block of the inverse.
    def log_determinant(rows: Floats) -> float:
        return float(2 * np.log(np.abs(np.diag(r_factor(rows.T)))).sum())

    logs = {name: log_determinant(root[own]) + log_determinant(inverse[own]) for name, own in columns.items()}
    return [
        Inflation(
            term=name,
            df=len(own),
            gvif=float(np.exp(min(logs[name], 700))),
            gvif_scaled=float(np.exp(logs[name] / (2 * len(own)))),
        )
        for name, own in columns.items()
    ]
