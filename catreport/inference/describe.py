"""The sample as it was observed, and how it was coded."""

from collections.abc import Callable

import numpy as np

from catreport.config.formula_terms import Atom
from catreport.data.sample import Factor, Numeric
from catreport.fit.model import Fit
from catreport.fit.response import factor
from catreport.fit.response import numbers as column_values
from catreport.inference.estimates import numbers
from catreport.inference.grid import Grid
from catreport.results.model import AtomInfo, FactorInfo, NumericInfo, Observed, Outcome

Observer = Callable[[tuple[str, ...]], list[Observed]]


def observed_by(fit: Fit, factors: tuple[str, ...]) -> list[Observed]:
    """The outcome in each cell of the factors."""
    grid = Grid(fit, factors)
    groups, count = grid.row_cells, len(grid.cells)
    outcome = fit.plan.sample.variables[fit.plan.sample.formula.outcome.column]
    sizes = np.bincount(groups, minlength=count)
    with np.errstate(all="ignore"):
        if fit.family == "ordinal":
            mean = sd = np.full(count, np.nan)
        elif isinstance(outcome, Numeric) and fit.family != "binomial":
            scaled = np.bincount(groups, outcome.values, count) / sizes
            squares = np.bincount(groups, (outcome.values - scaled.take(groups)) ** 2, count)
            sd = np.where(sizes > 1, np.sqrt(squares / (sizes - 1)), np.nan) * outcome.divisor
            mean = scaled * outcome.divisor + outcome.center
        else:
            trials = fit.response.trials
            mean = np.bincount(groups, fit.response.values * trials, count) / np.bincount(groups, trials, count)
            sd = np.full(count, np.nan)
    rows = [Observed(n=n, mean=m, sd=s) for n, m, s in zip(sizes.tolist(), numbers(mean), numbers(sd), strict=True)]
    if isinstance(outcome, Factor):
        k = len(outcome.levels)
        table = np.bincount(groups * k + outcome.codes, minlength=count * k).reshape(count, k)
        for row, counts in zip(rows, table.tolist(), strict=True):
            row["counts"] = dict(zip(outcome.levels, counts, strict=True))
    return rows


def atom_info(atom: Atom) -> AtomInfo:
    return AtomInfo(column=atom.column, function=atom.function, power=atom.power)


def outcome_info(fit: Fit) -> Outcome:
    sample = fit.plan.sample
    outcome = sample.variables[sample.formula.outcome.column]
    return {
        **atom_info(sample.formula.outcome),
        "label": outcome.label,
        "observed": observed_by(fit, ())[0],
        "levels": list(outcome.levels) if isinstance(outcome, Factor) else [],
        "event": sample.event,
        "trials": sample.trials,
        "looks_like_counts": isinstance(outcome, Numeric) and looks_like_counts(outcome),
    }


def looks_like_counts(outcome: Numeric) -> bool:
    """Whole numbers that reach down towards zero. Blood pressures and salaries are whole too, but they do not."""
    values = outcome.values
    return bool(not outcome.unit and 0 <= values.min() <= min(10, values.max() / 5) and (values % 1 == 0).all())


def factor_info(fit: Fit, name: str, observed: list[Observed]) -> FactorInfo:
    variable, coding = factor(fit.plan.sample, name), fit.plan.codings[name]
    return FactorInfo(
        label=variable.label,
        unit=variable.unit,
        levels=list(variable.levels),
        ordered=variable.ordered,
        groups=[{"level": level, **group} for level, group in zip(variable.levels, observed, strict=True)],
        reference=coding.reference,
        scheme=coding.scheme,
        codes=coding.codes.tolist(),
        weights=coding.weights.tolist(),
        names=list(coding.names),
        presented=coding.presented,
    )


def numeric_info(variable: Numeric) -> NumericInfo:
    def unscaled(value: float) -> float:
        # Rounding undoes the error of scaling, so that a least value of 0 is not reported as 1e-15.
        return round(float(value) + variable.center / variable.divisor, 12) * variable.divisor

    values, restore = variable.values, unscaled if variable.scale else float
    return NumericInfo(
        label=variable.label,
        unit=variable.unit,
        mean=float(values.mean() * variable.divisor + variable.center),
        sd=float(values.std(ddof=1) * variable.divisor),
        min=restore(values.min()),
        max=restore(values.max()),
        scale=variable.scale,
        center=variable.center,
        divisor=variable.divisor,
    )


def correlations(fit: Fit) -> dict[str, dict[str, float | None]]:
    if len(fit.numerics) < 2:
        return {}
    with np.errstate(all="ignore"):
        table = np.asarray(np.corrcoef([column_values(fit.plan.sample, name) for name in fit.numerics]))
    return {
        name: dict(zip(fit.numerics, numbers(row), strict=True)) for name, row in zip(fit.numerics, table, strict=True)
    }
