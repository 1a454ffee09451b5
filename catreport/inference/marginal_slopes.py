"""A number's slope over all groups, and at three values of another number with which it interacts."""

from collections.abc import Iterator, Mapping
from typing import cast

import numpy as np

from catreport.coding.term_columns import TermLayout
from catreport.config.formula_terms import Atom
from catreport.data.sample import Floats
from catreport.data.weighting import case_weights, sd_of
from catreport.fit.basis import Feature
from catreport.fit.crossing import numeric_of
from catreport.fit.estimator import Fit
from catreport.inference.estimates import unadjusted
from catreport.inference.grid import explored
from catreport.results.model import MarginalSlope


def one_step(fit: Fit, atom: Atom) -> Floats:
    """Where a plain column also enters through a function, the slope at its mean."""
    basis = fit.design.numerics[atom.column]
    return basis.per_unit(Feature([atom])) if atom.function else basis.derivative()


def probed_values(fit: Fit, column: str) -> dict[int, float]:
    """By SDs from the mean, on the model's scale, wherever the column's functions are defined."""
    basis, variable = fit.design.numerics[column], numeric_of(fit.plan.sample, column)
    sd = sd_of(variable.values, case_weights(fit.plan.sample))
    return {sds: value for sds in (-1, 0, 1) if np.isfinite(basis.at(value := basis.mean + sds * sd)).all()}


def moderations(fit: Fit) -> Iterator[tuple[TermLayout, Atom, str]]:
    """Each term of two numbers, with the one that the question is about, and the other's column."""
    order = [*fit.plan.options.focus, *fit.design.numeric_names]
    for term in explored(fit, fit.design.terms):
        if not term.factors and len(term.atoms) == len({atom.column for atom in term.atoms}) == 2:
            focal, other = sorted(term.atoms, key=lambda atom: order.index(atom.column))
            yield term, focal, other.column


def marginal_slopes(fit: Fit) -> list[MarginalSlope]:
    about: list[dict[str, object]] = []
    numbers: list[Mapping[str, Floats]] = []
    for term in explored(fit, fit.design.terms):
        if not term.factors and len(term.atoms) == 1:
            about.append({"term": term.name, "variable": term.atoms[0].name})
            numbers.append({term.atoms[0].column: one_step(fit, term.atoms[0])})
    for term, atom, other in moderations(fit):
        variable = numeric_of(fit.plan.sample, other)
        for sds, scaled in probed_values(fit, other).items():
            value = variable.unscaled(scaled)
            about.append({"term": term.name, "variable": atom.name, "moderator": other, "sds": sds, "value": value})
            numbers.append({atom.column: one_step(fit, atom), other: fit.design.numerics[other].at(scaled)})
    if not about:
        return []
    tests = unadjusted(fit, np.vstack([fit.design.functions({}, each) for each in numbers]), fit.scale.ratio)
    return [cast(MarginalSlope, {**subject, **test}) for subject, test in zip(about, tests, strict=True)]
