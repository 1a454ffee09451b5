"""People's own lines, for drawing behind the means or the fitted curves."""

from collections.abc import Iterator, Sequence

import numpy as np

from catreport.data.combinations import combined, rows_by_code
from catreport.data.sample import Factor, Floats, Grouping, Integers
from catreport.data.weighting import mean_of
from catreport.fit.crossing import factor_of
from catreport.fit.estimator import Fit
from catreport.fit.observations import offset_of, outcome_of
from catreport.results.plots import OwnLine, OwnLines

MOST_PEOPLE = 80
MOST_JOINED = 25  # values of a number; along more, a person gets a straight line
LINE_POINTS = 9


def own_lines(fit: Fit, term: str, candidates: Sequence[str], factors: Sequence[str]) -> Iterator[OwnLines]:
    """Along the first of the `candidates` that varies within people, or else within some other groups."""
    sample = fit.plan.sample
    modelled = [sample.owners] if sample.owners and (fit.pairing or sample.models_owners) else []
    choices = ((groups, name) for groups in (*modelled, *sample.groupings.values()) for name in candidates)
    groups, name = next((each for each in choices if each[0].varies_within(sample.variables[each[1]])), (None, ""))
    if groups is None or fit.diagnosis is None:
        return
    variable, others = sample.variables[name], [factor_of(sample, each) for each in factors if each != name]
    rows = drawn_rows(groups)
    is_observed = fit.link == "identity"  # single successes and small counts would only zigzag
    y = (outcome_of(sample, rows) if is_observed else fit.diagnosis.residuals.fitted[rows]) - offset_of(sample, rows)
    x = variable.codes[rows] if isinstance(variable, Factor) else variable.unscaled(variable.values[rows])
    cases = np.ones(len(rows)) if sample.frequencies is None else sample.frequencies[rows]
    is_joined = isinstance(variable, Factor) or len(np.unique(x)) <= MOST_JOINED
    owners, lines = combined([groups.codes[rows], *(each.codes[rows] for each in others)]), []
    for own in rows_by_code(owners):
        if np.ptp(x[own]):
            places, heights = (joined if is_joined else straight)(x[own].astype(float), y[own], cases[own])
            row = int(rows[own[0]])
            levels = {each.name: each.levels[each.codes[row]] for each in others}
            lines.append(OwnLine(levels=levels, x=places.tolist(), y=(fit.scale.mean or np.positive)(heights).tolist()))
    averaged = len(np.unique(np.column_stack([owners, x]), axis=0)) < len(x) or sample.flow.get("averaged")
    if lines:
        yield OwnLines(
            term=term,
            along=name,
            group=groups.name,
            drawn=min(groups.count, MOST_PEOPLE),
            total=groups.count,
            of="fitted" if not is_observed else "slopes" if not is_joined else "means" if averaged else "values",
            lines=lines,
        )


def drawn_rows(groups: Grouping) -> Integers:
    chosen = np.zeros(groups.count, bool)
    chosen[np.random.default_rng(0).permutation(groups.count)[:MOST_PEOPLE]] = True
    return np.flatnonzero(chosen[groups.codes])


def joined(x: Floats, y: Floats, cases: Floats) -> tuple[Floats, Floats]:
    places, codes = np.unique(x, return_inverse=True)
    return places, np.bincount(codes, y * cases) / np.bincount(codes, cases)


def straight(x: Floats, y: Floats, cases: Floats) -> tuple[Floats, Floats]:
    places, middle = np.linspace(x.min(), x.max(), LINE_POINTS), mean_of(x, cases)
    pulls = cases * (x - middle)
    return places, mean_of(y, cases) + (places - middle) * (pulls @ y) / (pulls @ (x - middle))
