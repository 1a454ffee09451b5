"""A number's slope over all groups, and at some values of another number with which it interacts."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, cast

import numpy as np

from catreport.coding.term_columns import TermLayout
from catreport.config.formula_terms import Atom
from catreport.data.sample import Floats
from catreport.data.weighting import case_weights, sd_of
from catreport.fit.basis import Feature
from catreport.fit.crossing import numeric_of
from catreport.fit.estimator import Fit
from catreport.inference.estimates import unadjusted
from catreport.inference.grid import explored, lone_numbers
from catreport.results.model import MarginalSlope


def one_step(fit: Fit, atom: Atom) -> Floats:
    """Where a plain column also enters through a function, the slope at its mean."""
    basis = fit.design.numerics[atom.column]
    return basis.per_unit(Feature([atom])) if atom.function else basis.derivative()


class Probe(NamedTuple):
    sds: int | None  # from the mean, unless the value was given
    value: float  # in the file's units
    scaled: float


def around_mean(fit: Fit, column: str) -> list[Probe]:
    """At the mean and 1 SD to each side, wherever the column's functions are defined."""
    basis, variable = fit.design.numerics[column], numeric_of(fit.plan.sample, column)
    sd = sd_of(variable.values, case_weights(fit.plan.sample))
    scaled = {sds: basis.mean + sds * sd for sds in (-1, 0, 1)}
    return [Probe(sds, variable.unscaled(at), at) for sds, at in scaled.items() if np.isfinite(basis.at(at)).all()]


def probed_values(fit: Fit, column: str) -> list[Probe]:
    variable, given = numeric_of(fit.plan.sample, column), fit.plan.probes.get(column, ())
    return [Probe(None, value, variable.scaled(value)) for value in given] or around_mean(fit, column)


def moderations(fit: Fit) -> Iterator[tuple[TermLayout, Atom, str]]:
    """Each term of two numbers, with the one that the question is about, and the other's column."""
    order = [*fit.plan.options.focus, *sorted(fit.design.numeric_names, key=fit.plan.probes.__contains__)]
    for term in explored(fit, fit.design.terms):
        if not term.factors and len(term.atoms) == len({atom.column for atom in term.atoms}) == 2:
            focal, other = sorted(term.atoms, key=lambda atom: order.index(atom.column))
            yield term, focal, other.column


def marginal_slopes(fit: Fit) -> list[MarginalSlope]:
    about: list[dict[str, object]] = []
    numbers: list[Mapping[str, Floats]] = []
    for term in lone_numbers(fit):
        about.append({"term": term.name, "variable": term.atoms[0].name})
        numbers.append({term.atoms[0].column: one_step(fit, term.atoms[0])})
    for term, atom, other in moderations(fit):
        for sds, value, scaled in probed_values(fit, other):
            about.append({"term": term.name, "variable": atom.name, "moderator": other, "sds": sds, "value": value})
            numbers.append({atom.column: one_step(fit, atom), other: fit.design.numerics[other].at(scaled)})
    if not about:
        return []
    tests = unadjusted(fit, np.vstack([fit.design.functions({}, each) for each in numbers]), fit.scale.ratio)
    return [cast(MarginalSlope, {**subject, **test}) for subject, test in zip(about, tests, strict=True)]
