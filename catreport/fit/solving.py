"""From a plan to a likelihood's maximum: which terms and columns the data can tell apart, then the fit on those."""

from dataclasses import replace

import numpy as np

from catreport.coding.plan import Plan
from catreport.coding.term_columns import CONSTANT, TermLayout
from catreport.data.sample import Floats, Integers
from catreport.fit.crossing import Crossing
from catreport.fit.design import Design, design_of
from catreport.fit.family import Family
from catreport.fit.observations import Observations, observations_of
from catreport.fit.rank import Span, independent, orthonormal
from catreport.fit.regression import Regression, maximise

EVERY_ROW = slice(None)


def planned_design(plan: Plan) -> Design:
    return design_of(plan.sample, plan.terms, plan.options.anova == 3)


def solve(plan: Plan, family: Family, design: Design, rows: Integers | slice = EVERY_ROW) -> Regression:
    """On some of the rows or on one copy, the results still refer to the means and contrasts of the `design`."""
    observations = observations_of(plan.sample, design, rows)
    kept = independent(observations.reduced[:-1, :-1])
    if redundant := [term for term in plan.terms if is_redundant(term, plan, design, kept)]:
        design = without_terms(design, redundant)
        if not design.parts:
            raise plan.refusal("Every predictor is zero in every row. Choose others.")
        observations = observations.under(design)
        kept = independent(observations.reduced[:-1, :-1])
    span = Span(observations.reduced[:-1, :-1], np.eye(design.width)[:, kept])
    dependent = np.setdiff1d(np.arange(design.width), kept)
    design = replace(
        design,
        aliased=orthonormal(span.aliasing(dependent)),
        dependent=frozenset(dependent.tolist()),
        constant=constant_of(observations, span),
    )
    thresholds = int(observations.outcome.max()) - 1 if plan.options.outcome == "ordered" else 0
    if len(span) + thresholds >= observations.n and not plan.sample.trials:
        raise plan.refusal(
            f"The model has a coefficient for each of its {observations.n:,} rows, which leaves no residual "
            "degrees of freedom. Drop terms or merge levels, or add rows."
        )
    fit = Regression(plan, family, design, rows, observations, span, maximise(plan, family, observations, span))
    if family.estimates_scale and is_perfect(fit):
        raise plan.refusal(
            "The model is a perfect fit, so no standard error or test exists. "
            "Check whether the outcome was computed from a predictor, and drop that predictor."
        )
    return fit


def is_redundant(term: TermLayout, plan: Plan, design: Design, kept: Integers) -> bool:
    """An interaction that an empty cell leaves without a column is not: dropping it would invent that cell's mean."""
    if CONSTANT in term.parts or np.isin(design.columns(term.parts), kept).any():
        return False
    return not (len(term.factors) > 1 and Crossing(plan.sample, term.factors).empty())


def without_terms(design: Design, redundant: list[TermLayout]) -> Design:
    """A term's columns stay where a higher term needs them as its margin."""
    terms = tuple(term for term in design.terms if term not in redundant)
    unused = {part for term in redundant if not any(other.contains(term) for other in terms) for part in term.parts}
    return replace(design, parts=tuple(part for part in design.parts if part not in unused), terms=terms)


def constant_of(observations: Observations, span: Span) -> Floats:
    """The columns may span a constant that no term stands for, as shares that sum to one do."""
    matrix = observations.matrix
    if matrix.design.has_constant:
        return np.eye(matrix.design.width, 1)
    projected = observations.sums(np.ones(matrix.n)) @ span.root
    return np.asarray(span.root @ projected[:, None])[:, : int(projected @ projected > observations.n * (1 - 1e-12))]


def is_perfect(fit: Regression) -> bool:
    outcome = fit.observations.outcome
    return bool(
        np.abs(fit.maximum.scores / fit.observations.weights).max()
        <= max(1e-9 * np.ptp(outcome), 1e-14 * np.abs(outcome).max())
    )
