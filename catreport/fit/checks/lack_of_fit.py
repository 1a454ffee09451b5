"""Whether the residuals ask for terms that the model lacks."""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, lru_cache, partial
from itertools import combinations, permutations

import numpy as np
from scipy.special import chdtrc

from catreport.data.sample import Floats, Sample
from catreport.data.weighting import mean_of
from catreport.fit.checks.additions import Additions, Explains, first_column
from catreport.fit.checks.interaction_screen import explained_by_pairs, ratio_sum
from catreport.fit.checks.thresholds import APART_FROM_GROUP, RESIDUAL_SHARE, UNLIKELY
from catreport.fit.crossing import Crossing, values_of
from catreport.fit.regression import Regression
from catreport.results.model import Check, CheckName

PROMISING = 0.1  # a p, before any adjustment
# Past so many df, or rows times df, an interaction keeps the lower bound that screened it.
MOST_EXACT_DF, MOST_EXACT = 30, 500_000
CLEARLY = 0.001  # the p at which bends are tried, or a term is added: so low that either hardly adds to false alarms
SCREENED_ROWS = 50_000  # enough to show any shape that could matter


def missing_interaction(fit: Regression) -> Iterator[Check]:
    design = fit.design
    columns = [[*term.factors, *(atom.column for atom in term.atoms)] for term in design.terms]
    together = {pair for names in columns for pair in permutations(names, 2)}
    apart = [pair for pair in combinations([*design.factor_names, *design.numeric_names], 2) if pair not in together]

    def closer(pair: tuple[str, ...], df: int) -> Explains:
        first, second = pair
        if fit.size * df <= MOST_EXACT and df <= MOST_EXACT_DF:
            return Additions(fit).product(first, second)
        return lambda scores: next(explained_by_pairs(fit, [(first, second)], scores))[1:]

    screened = explained_by_pairs(fit, apart, fit.maximum.scores)
    for check, explains in strongest(fit, "missing_interaction", screened, closer):
        if explains:
            row = int(fit.observations.per_case(add_direction(fit, check)).argmax())
            if rests_on(fit, explains, row):
                check |= {"failed": False, "lone_row": int(fit.plan.sample.rows[row])}
        yield check


def tamed_scores(fit: Regression) -> Floats:
    """With each outlier drawn in to three SDs."""
    limit = APART_FROM_GROUP * np.sqrt(fit.pearson @ fit.pearson / fit.df_resid)
    return np.asarray(fit.maximum.scores * (limit / np.abs(fit.case_pearson).clip(limit)))


def rests_on(fit: Regression, explains: Explains, row: int) -> bool:
    """A score test believes one count in a cell where hardly any were expected, as no refit would."""
    scores = fit.maximum.scores.copy()
    scores[row] -= fit.observations.per_case(scores)[row]
    explained, df = explains(scores)
    total = fit.pearson @ fit.pearson - fit.case_pearson[row] ** 2
    return bool(total > 0 and chdtrc(df, explained / total * fit.df_resid) > fit.plan.alpha)


def add_direction(fit: Regression, check: Check) -> Floats:
    """From the scores of the interaction's columns, each over its standard error. Returns each row's part in it."""
    scores, weights, (first, second) = fit.maximum.scores, fit.maximum.weights, check["subjects"]
    if first not in fit.design.factors:
        x, z = (each - mean_of(each, fit.frequencies) for each in (values_along(fit, first), values_along(fit, second)))
        check["rises"] = bool(scores @ (x * z) > 0)
        return scores * x * z * (1 if check["rises"] else -1)
    crossing = Crossing(fit.plan.sample, (first, second) if second in fit.design.factors else (first,))
    total = partial(np.bincount, crossing.row_cells, minlength=len(crossing))
    if second not in fit.design.factors:
        x = values_along(fit, second)
        x = x - (total(weights * x) / total(weights).clip(1e-300))[crossing.row_cells]
        scores, weights = scores * x, weights * x**2
    errors = np.sqrt(total(weights).clip(1e-9))
    departures = total(scores) / errors
    check["underestimated"] = crossing.levels[int(departures.argmax())]
    check["overestimated"] = crossing.levels[int(departures.argmin())]
    return np.asarray(scores * (departures / errors)[crossing.row_cells])


def values_along(fit: Regression, number: str) -> Floats:
    """Its first column, turned to rise with the number if a negative power makes it fall."""
    column, values = first_column(fit, number), values_of(fit.plan.sample, number)
    return column if column @ (values - values.mean()) >= 0 else -column


def curvature(fit: Regression) -> Iterator[Check]:
    shape = lru_cache(1)(partial(omitted_shape, Additions(fit)))
    shapes = (((name,), *shape(name)(fit.maximum.scores)) for name in fit.design.numeric_names)
    yield from (check for check, _ in strongest(fit, "curvature", shapes, lambda names, _: shape(*names)))


def omitted_shape(additions: Additions, number: str) -> Explains:
    """The next power, with bends if they clearly add to it: a square misses an S, and a few far values can mask it."""
    fit, power = additions.fit, additions.power(number)
    lacks_intercept = not (fit.spans_constant or fit.threshold_count)  # for which the bends would stand in
    if lacks_intercept or (fit.size > SCREENED_ROWS and not varies_along(fit, number)):
        return power
    bent = additions.power(number, with_bends=True)
    (smooth, smooth_df), (explained, df) = power(fit.maximum.scores), bent(fit.maximum.scores)
    return bent if df > smooth_df and chdtrc(df - smooth_df, (explained - smooth) / scale_of(fit)) < CLEARLY else power


def varies_along(fit: Regression, number: str) -> bool:
    """Whether the residuals of an even selection of rows differ among the tenths of a number."""
    some = slice(None, None, fit.size // SCREENED_ROWS)
    x = values_of(fit.plan.sample, number)[some]
    tenths = np.searchsorted(np.quantile(x, np.arange(1, 10) / 10), x)
    scores, weights = (np.bincount(tenths, each[some]) for each in (fit.maximum.scores, fit.maximum.weights))
    return bool(chdtrc(10, ratio_sum(scores, weights) / scale_of(fit)) < UNLIKELY)


def scale_of(fit: Regression) -> float:
    """Never less than a binomial or Poisson model assumes."""
    return max(float(fit.pearson @ fit.pearson) / fit.df_resid, fit.dispersion)


OMITTED_TERMS = (missing_interaction, curvature)


def varies_within_clusters(sample: Sample, name: str) -> bool:
    """A term of what does not would be tested as if each cluster's rows were so many clusters."""
    return sample.cluster is None or sample.cluster.varies_within(sample.variables[name])


def between_groups(sample: Sample, terms: list[tuple[str, ...]]) -> Iterator[bool]:
    """Random intercepts absorb a term that is constant in each group, so that the residuals show little of it."""
    for grouping in (each for each in sample.groupings.values() if each.count < len(each.codes)):
        varying = {name for name in {*term for term in terms} if grouping.varies_within(sample.variables[name])}
        yield any(map(varying.isdisjoint, terms))


def strongest(
    fit: Regression,
    name: CheckName,
    terms: Iterable[tuple[tuple[str, ...], float, int]],
    closer: Callable[[tuple[str, ...], int], Explains],
) -> Iterator[tuple[Check, Explains | None]]:
    """Of some absent terms, each with its sum of squares and df, the one along which the residuals differ most.

    If it has any promise, it gets a `closer` look. That is returned with it, where it is unlikely by chance.
    """
    total = float(fit.pearson @ fit.pearson)
    if total <= 1e-6 * fit.n * fit.dispersion or not fit.df_resid:
        return
    varies = cache(partial(varies_within_clusters, fit.plan.sample))
    scale = scale_of(fit)
    possible = [
        (float(chdtrc(df, explained / scale)), -explained, df, subjects)
        for subjects, explained, df in terms
        if df > 0 and chdtrc(df, fit.df_resid) < UNLIKELY  # or else it could not fail, whatever it explained
    ]
    tried = [each for each in possible if any(map(varies, each[-1]))]
    if not tried:
        return
    p, lost, df, subjects = min(tried)
    explained = -lost
    explains = closer(subjects, df) if p < PROMISING else None
    if explains and (found := explains(fit.maximum.scores))[1]:
        explained, df = found
    p, share = min(float(chdtrc(df, explained / scale)) * len(tried), 1.0), explained / total
    failed = p < UNLIKELY and share >= RESIDUAL_SHARE
    check = Check(name=name, statistic=explained / scale, df=df, p=p, size=share, subjects=[*subjects], failed=failed)
    if len(tried) < len(possible) or any(between_groups(fit.plan.sample, [each[-1] for each in tried])):
        check["partial"] = True
    least = RESIDUAL_SHARE * total
    also = [[*names] for own, lost, _, names in sorted(tried)[1:] if own * len(tried) < UNLIKELY and -lost >= least]
    if failed and also:
        check["also"] = also
    if explains and p < UNLIKELY:
        check["firm"] = bool(2 * explains(tamed_scores(fit))[0] >= explained)
    yield check, explains if p < UNLIKELY else None
