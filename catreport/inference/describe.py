"""The sample as it was observed, and how it was coded."""

from collections.abc import Callable

import numpy as np

from catreport.config.formula_terms import Atom
from catreport.data.sample import Factor, Floats, Numeric, Sample
from catreport.data.weighting import case_weights, cases_of, mean_of, per_copy, row_weights, sd_of, times
from catreport.fit.crossing import Crossing, factor_of, values_of
from catreport.fit.estimator import Fit
from catreport.inference.estimates import numbers
from catreport.results.model import AtomInfo, FactorInfo, NumericInfo, Observed, Outcome

Observer = Callable[[tuple[str, ...]], list[Observed]]

WHOLE_SAMPLE = 10_000
HIGHEST_RATING = 10
LEAST_SKEWNESS = 0.5


def observed_by(sample: Sample, factors: tuple[str, ...]) -> list[Observed]:
    """The outcome in each cell of the factors."""
    crossing, outcome = Crossing(sample, factors), sample.variables[sample.formula.outcome.column]
    groups, count, weights = crossing.row_cells, len(crossing), case_weights(sample)
    sizes, cases = np.bincount(groups, sample.frequencies, count), np.bincount(groups, weights, count)
    mean = sd = np.full(count, np.nan)
    own = row_weights(sample)  # with trials, the outcome is a total already

    def totals(values: Floats) -> Floats:
        return np.asarray(np.bincount(groups, times(values, own), count), float)

    with np.errstate(all="ignore"):
        if isinstance(outcome, Factor):
            k = len(outcome.levels)
            table = np.bincount(groups * k + outcome.codes, sample.frequencies, count * k).reshape(count, k)
            shares = table if own is None else np.bincount(groups * k + outcome.codes, own, count * k).reshape(count, k)
            shares = shares / cases[:, None]
            if sample.event is not None:
                mean = shares[:, outcome.levels.index(sample.event)]
        else:
            scaled = totals(outcome.values) / cases
            mean = outcome.unscaled(scaled)
            if not sample.trials:
                squares = totals((outcome.values - scaled.take(groups)) ** 2) * (sizes / cases)
                df = sizes - max(len(sample.copies), 1)
                sd = np.where(df > 0, np.sqrt(squares / df), np.nan) * outcome.divisor
    columns = per_copy(sample, sizes), numbers(mean), numbers(sd)
    rows = [Observed(n=n, mean=m, sd=s) for n, m, s in zip(*columns, strict=True)]
    totalled = per_copy(sample, cases)
    for cell, row in enumerate(rows):
        if isinstance(outcome, Factor):
            row["counts"] = dict(zip(outcome.levels, per_copy(sample, table[cell]), strict=True))
            if sample.survey:
                row["shares"] = dict(zip(outcome.levels, numbers(shares[cell].astype(float)), strict=True))
        if sample.trials:
            row["cases"] = totalled[cell]
        if sample.survey:
            row["weight"] = float(totalled[cell])
    if owners := sample.owners:
        met = np.unique_values(groups.astype(np.int64) * owners.count + owners.codes) // owners.count
        for row, ids in zip(rows, per_copy(sample, np.bincount(met, minlength=count)), strict=True):
            row["ids"] = ids
    if (offsets := sample.formula.offsets) and all(atom.function == "log" for atom in offsets):
        exposures = np.prod([values_of(sample, atom.column) for atom in offsets], axis=0)
        for row, total in zip(rows, per_copy(sample, totals(exposures)), strict=True):
            row["exposure"] = total
    return rows


def atom_info(atom: Atom) -> AtomInfo:
    return AtomInfo(column=atom.column, function=atom.function, power=atom.power)


def outcome_info(fit: Fit) -> Outcome:
    sample = fit.plan.sample
    outcome = sample.variables[sample.formula.outcome.column]
    return {
        **atom_info(sample.formula.outcome),
        "label": outcome.label,
        "kind": fit.plan.options.outcome,
        "observed": observed_by(sample, ())[0],
        "levels": list(outcome.levels) if isinstance(outcome, Factor) else [],
        "event": sample.event,
        "trials": sample.trials,
        "looks_like_counts": isinstance(outcome, Numeric) and looks_like_counts(fit, outcome),
    }


def looks_like_counts(fit: Fit, outcome: Numeric) -> bool:
    """Whole numbers that reach down towards zero, with a tail to the right and a spread that grows with their mean.

    Blood pressures and salaries are whole too, but stay far from zero. Ratings pile up at a top mark.
    """
    values, top = outcome.values[cases_of(fit.plan.sample.frequencies).rows], outcome.values.max()
    if outcome.unit or top <= HIGHEST_RATING or not 0 <= values.min() <= min(10, top / 5) or (values % 1).any():
        return False
    if np.count_nonzero(values == top) > max(2, len(values) / 100) or top == 100 or not fit.diagnosis:
        return False
    residuals, centred = fit.diagnosis.residuals, values - values.mean()
    grows = (residuals.fitted - residuals.fitted.mean()) @ np.abs(residuals.plain) > 0
    return bool(grows and np.mean(centred**3) > LEAST_SKEWNESS * centred.std() ** 3)


def factor_info(fit: Fit, name: str, observed: list[Observed]) -> FactorInfo:
    sample = fit.plan.sample
    variable, coding = factor_of(sample, name), fit.plan.codings[name]
    return FactorInfo(
        label=variable.label,
        unit=variable.unit,
        levels=list(variable.levels),
        ordered=variable.ordered,
        within=bool(sample.owners and sample.owners.varies_within(variable)),
        within_groups=not sample.owners and any(each.varies_within(variable) for each in sample.groupings.values()),
        groups=[{"level": level, **group} for level, group in zip(variable.levels, observed, strict=True)],
        reference=coding.reference,
        scheme=coding.scheme,
        codes=coding.codes.tolist(),
        weights=coding.weights.tolist(),
        names=list(coding.names),
        presented=coding.presented,
    )


def numeric_infos(sample: Sample) -> dict[str, NumericInfo]:
    """Successes and trials describe a row, and every other number describes each of its cases."""
    infos = {
        name: numeric_info(
            variable,
            (case_weights if name in sample.formula.predictors else row_weights)(sample),
            variable.values[: sample.n][~sample.gaps[name]]
            if name in sample.gaps and not sample.gaps[name].all()
            else variable.values,
        )
        for name, variable in sample.variables.items()
        if isinstance(variable, Numeric)
    }
    if sample.copies and (outcome := infos.get(sample.formula.outcome.column)):  # as a table of groups gives it
        outcome["sd"] *= np.sqrt((len(sample.rows) - 1) / (len(sample.rows) - len(sample.copies))).item()
    return infos


def numeric_info(variable: Numeric, weights: Floats | None, observed: Floats) -> NumericInfo:
    """The range is that of the values which were `observed`, and not imputed."""

    def unscaled(value: float) -> float:
        # Rounding undoes the error of scaling, so that a least value of 0 is not reported as 1e-15.
        return round(float(value) + variable.center / variable.divisor, 12) * variable.divisor

    values, restore = variable.values, unscaled if variable.scale else float
    mean = mean_of(values, weights)
    return NumericInfo(
        label=variable.label,
        unit=variable.unit,
        mean=variable.unscaled(mean),
        sd=sd_of(values, weights) * variable.divisor,
        min=restore(observed.min()),
        max=restore(observed.max()),
        whole=not (np.round(variable.unscaled(observed[:WHOLE_SAMPLE]), 6) % 1).any(),
        below_mean=float(np.average(values < mean, weights=weights)),
        scale=variable.scale,
        center=variable.center,
        divisor=variable.divisor,
    )


def correlations(sample: Sample, names: list[str]) -> dict[str, dict[str, float | None]]:
    if len(names) < 2:
        return {}
    with np.errstate(all="ignore"):
        table = np.cov([values_of(sample, name) for name in names], aweights=case_weights(sample))
        sds = np.sqrt(np.diag(table))
        table = (table / sds[:, None] / sds).clip(-1, 1)
    return {name: dict(zip(names, numbers(row), strict=True)) for name, row in zip(names, table, strict=True)}
