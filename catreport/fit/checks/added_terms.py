"""The model again, with the curve or the interaction that a check found it to lack."""

from dataclasses import replace

import numpy as np

from catreport.coding.term_columns import Part
from catreport.config.formula_terms import Atom
from catreport.data.sample import Floats, Numeric
from catreport.data.weighting import mean_of
from catreport.fit.basis import Feature, FitColumn, NumericBasis
from catreport.fit.checks.additions import columns_of, crossed, shapes_of
from catreport.fit.checks.lack_of_fit import CLEARLY, MOST_EXACT_DF
from catreport.fit.checks.thresholds import LEAST_SHARE
from catreport.fit.regression import Regression
from catreport.fit.solving import solve
from catreport.results.model import Check


def is_worth_adding(check: Check) -> bool:
    if check["name"] not in ("curvature", "missing_interaction") or "lone_row" in check:
        return False
    return (check["p"] or 0) < CLEARLY and (check["size"] or 0) >= LEAST_SHARE and check["df"] <= MOST_EXACT_DF


def with_term(fit: Regression, check: Check) -> Regression:
    """Its columns belong to no term, so every result keeps its meaning and is only adjusted for them."""
    first, *second = check["subjects"]
    columns = _interaction(fit, first, *second) if second else _curve(fit, first, with_bends=check["df"] > 1)
    atoms = [Atom(f"\0{index}") for index in range(len(columns))]  # names that no file can have
    variables = {atom.column: Numeric(atom.column, "", each) for atom, each in zip(atoms, columns, strict=True)}
    bases = {
        atom.column: NumericBasis((Feature(), Feature([atom])), np.eye(2), (FitColumn(Feature([atom])),), 0.0)
        for atom in atoms
    }
    added, sample = tuple(Part(atoms=frozenset([atom])) for atom in atoms), fit.plan.sample
    design = replace(fit.design, parts=fit.design.parts + added, numerics={**fit.design.numerics, **bases}, added=added)
    plan = replace(fit.plan, sample=replace(sample, variables={**sample.variables, **variables}))
    again = solve(plan, fit.family, design)
    if again.null.shape[1] > fit.null.shape[1]:
        raise plan.refusal("An empty or separated cell leaves the term without an estimate.")
    return again


def _interaction(fit: Regression, first: str, second: str) -> list[Floats]:
    """Centred, so that each predictor's effect is that at a number's mean, or over a factor's proportions."""

    def centred(name: str, columns: list[Floats]) -> list[Floats]:
        if basis := fit.design.numerics.get(name):
            return [x - own.of(np.array([basis.mean])) for x, own in zip(columns, basis.columns, strict=False)]
        return [x - mean_of(x, fit.frequencies) for x in columns]

    one, other = map(centred, (first, second), crossed(fit, first, second), strict=True)
    return [x * z for x in one for z in other]


def _curve(fit: Regression, number: str, with_bends: bool) -> list[Floats]:
    """What the number's own columns leave of it, so that their slopes stay averages over its range."""
    roots = np.sqrt(np.ones(fit.size) if fit.frequencies is None else fit.frequencies)[:, None]
    own = np.column_stack([np.ones(fit.size), *columns_of(fit, number)]) * roots
    new = np.column_stack(shapes_of(fit, number, with_bends)) * roots
    axes, sizes, _ = np.linalg.svd(new - own @ np.linalg.lstsq(own, new)[0], full_matrices=False)
    return list((axes[:, sizes > 1e-6 * sizes[0]] * np.sqrt(fit.n) / roots).T)
