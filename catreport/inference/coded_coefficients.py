"""The coefficients under the user's coding: each is its weights applied to the predictions."""

from math import prod
from typing import cast

import numpy as np

from catreport.coding.contrasts import Coding
from catreport.coding.term_columns import TermLayout
from catreport.config.formula_terms import Atom, term_name
from catreport.data.sample import Floats
from catreport.fit.basis import feature_of
from catreport.fit.coded import Choice, Coded, Pick
from catreport.fit.crossing import Crossing
from catreport.fit.estimator import Fit
from catreport.inference.betas import standardize
from catreport.inference.estimates import as_means, estimate_means, numbers, padded, unadjusted, values
from catreport.results.model import Coefficient, Line, Threshold

MOST_LINES = 24
INTERCEPT = TermLayout("Intercept", (), (), frozenset(), (), frozenset())


def coded(fit: Fit) -> Coded:
    return Coded(fit.design, fit.plan.codings)


def left_out_level(coding: Coding) -> Floats | None:
    """Where each contrast is one level minus the intercept, the same for the level that has none."""
    singles = coding.weights[1:] + coding.weights[0]
    levels = singles.argmax(axis=1)
    if not np.allclose(singles, np.eye(len(coding.levels))[levels], rtol=0, atol=1e-9):
        return None
    row: Floats = np.delete(np.eye(len(coding.levels)), levels, axis=0)[0] - coding.weights[0]
    return row if np.abs(row).max() > 1e-9 else None


def overlapping_terms(fit: Fit) -> list[str]:
    names = {name for term in fit.design.terms if term.overlaps for name in (term.name, *term.overlaps)}
    return [term.name for term in fit.design.terms if term.name in names]


def term_coefficients(fit: Fit, term: TermLayout, picks: list[Pick]) -> list[Coefficient]:
    functions, estimands = coded(fit).coefficients(term, picks)
    if term.name in overlapping_terms(fit):
        functions = np.full_like(functions, np.nan)
    tests = unadjusted(fit, functions, fit.scale.mean if estimands[0]["kind"] == "mean" else fit.scale.ratio)
    rows = [cast(Coefficient, {**estimand, **test}) for estimand, test in zip(estimands, tests, strict=True)]
    if fit.pooling:
        for row, share in zip(
            rows, numbers(fit.pooling.missing_information(padded(fit, np.nan_to_num(functions)))), strict=True
        ):
            row["fmi"] = None if row["se"] is None else share
    return rows


def coefficients(fit: Fit) -> tuple[list[Coefficient], list[Coefficient], list[Coefficient]]:
    """Those to present, the left-out levels, and the fillers."""
    presented: list[Coefficient] = []
    left_out: list[Coefficient] = []
    fillers: list[Coefficient] = []
    for term in fit.design.terms:
        if fit.plan.options.outcome == "ordered" and not term.factors and not term.atoms:
            continue
        names, picks = term.factors, coded(fit).picks(term)
        rows = term_coefficients(fit, term, picks)
        for pick, row in zip(picks, rows, strict=True):
            (fillers if any(choice.filler for choice in pick.values()) else presented).append(row)
        if len(names) == 1 and term.contrasted and (omitted := left_out_level(fit.plan.codings[names[0]])) is not None:
            left_out += term_coefficients(fit, term, [{names[0]: Choice(omitted)}])
    if fit.plan.options.outcome == "continuous":
        standardize(fit, [*presented, *left_out, *fillers])
    return presented, left_out, fillers


def thresholds(fit: Fit, categories: tuple[str, ...]) -> list[Threshold]:
    intercept, [held] = coded(fit).coefficients(INTERCEPT, [{}])
    cuts = np.eye(len(categories) - 1)[:, 1:]
    estimates = estimate_means(fit, np.hstack([-intercept.repeat(len(cuts), axis=0), cuts]))
    rows = as_means(fit, estimates)
    return [
        {"below": below, "above": above, "weights": held["weights"], "at_zero": held["at_zero"], **row}
        for below, above, row in zip(categories, categories[1:], rows, strict=False)
    ]


def lines(fit: Fit) -> list[Line]:
    """For an ordinal model, the intercept is what the cell adds to the point that the thresholds refer to."""
    factors, atoms = coded(fit).ties(INTERCEPT)
    if not factors or not atoms or prod(len(fit.plan.codings[name].levels) for name in factors) > MOST_LINES:
        return []
    crossing = Crossing(fit.plan.sample, tuple(factors))
    weights = {name: np.eye(crossing.shape[place])[crossing.cells[:, place]] for place, name in enumerate(factors)}

    def per_cell(term: tuple[Atom, ...]) -> list[float | None]:
        units = {name: basis.per_unit(feature_of(term, name)) for name, basis in fit.design.numerics.items()}
        functions = fit.design.functions(weights, units)
        if fit.plan.options.outcome == "ordered" and not term:
            functions -= coded(fit).coefficients(INTERCEPT, [{}])[0]
        return numbers(values(fit, functions))

    slopes = {term_name(term.atoms): per_cell(term.atoms) for term in fit.design.terms if term.atoms}
    return [
        Line(
            levels=levels,
            intercept=intercept,
            slopes={name: by_cell[row] for name, by_cell in slopes.items()},
        )
        for row, (levels, intercept) in enumerate(zip(crossing.levels, per_cell(()), strict=True))
    ]
