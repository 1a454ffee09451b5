"""One model, fitted: coefficients, their covariance, and what cannot be estimated."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from catreport.coding.plan import Plan
from catreport.coding.term_columns import CONSTANT, TermLayout
from catreport.data.sample import Floats, Integers
from catreport.errors import InputError, refusal
from catreport.fit.design import Design, design_of
from catreport.fit.glm import centred, fit_binomial, fit_gaussian, fit_negative_binomial, fit_poisson
from catreport.fit.matrix import Matrix
from catreport.fit.newton import Maximum
from catreport.fit.ordinal import fit_ordinal, threshold_scores
from catreport.fit.rank import Span, r_factor, span_of
from catreport.fit.response import Response, factor, response_of
from catreport.results.model import Errors, Family

FITTERS: dict[Family, Callable[[Matrix, Response, Span, Maximum | None], Maximum]] = {
    "binomial": fit_binomial,
    "poisson": fit_poisson,
    "quasipoisson": fit_poisson,
    "negative_binomial": fit_negative_binomial,
    "ordinal": fit_ordinal,
}
FULL_LEVERAGE = 1 - 1e-8


@dataclass(frozen=True)
class Fit:
    plan: Plan
    family: Family
    errors: Errors
    terms: tuple[TermLayout, ...]  # without the redundant ones
    rows: Integers
    matrix: Matrix
    response: Response
    span: Span
    maximum: Maximum

    @property
    def design(self) -> Design:
        return self.matrix.design

    @cached_property
    def factors(self) -> list[str]:
        return list(dict.fromkeys(name for term in self.terms for name in term.factors))

    @cached_property
    def numerics(self) -> list[str]:
        return list(dict.fromkeys(atom.column for term in self.terms for atom in term.atoms))

    @property
    def n(self) -> int:
        return len(self.rows)

    @property
    def parameter_count(self) -> int:
        return len(self.span) + len(self.maximum.parameters) - self.design.width

    @property
    def df_resid(self) -> int:
        return self.n - self.parameter_count

    @property
    def estimates_scale(self) -> bool:
        return self.family in ("gaussian", "quasipoisson")

    @cached_property
    def pearson(self) -> Floats:
        return self.maximum.scores / np.sqrt(np.maximum(self.maximum.weights, np.finfo(float).tiny))

    @cached_property
    def dispersion(self) -> float:
        return float(self.pearson @ self.pearson) / self.df_resid if self.estimates_scale else 1.0

    @cached_property
    def clusters(self) -> Integers:
        assert self.plan.sample.cluster is not None
        return self.plan.sample.cluster.codes[self.rows]

    @cached_property
    def cluster_count(self) -> int:
        return int(np.count_nonzero(np.bincount(self.clusters)))

    @property
    def df(self) -> float:
        """For t and F. Infinite where the tests are z and χ²."""
        if not self.estimates_scale:
            return np.inf
        return self.cluster_count - 1 if self.errors == "cluster" else self.df_resid

    @cached_property
    def null(self) -> Floats:
        """An orthonormal basis of the directions along which the data settle nothing."""
        aliased = np.pad(self.span.null, [(0, len(self.maximum.parameters) - self.design.width), (0, 0)])
        return np.linalg.qr(np.hstack([aliased, self.maximum.diverging])).Q

    @cached_property
    def leverage(self) -> Floats:
        return self.maximum.weights * self.matrix.squared_lengths(self.maximum.root)

    @cached_property
    def constant(self) -> Floats:
        """A column of ones, projected on the span's orthonormal basis."""
        return self.matrix.sums(np.ones(self.n)) @ self.span.root

    @property
    def spans_constant(self) -> bool:
        return self.design.has_constant or bool(self.constant @ self.constant > self.n * (1 - 1e-12))

    @cached_property
    def spread(self) -> Floats:
        """S, such that the parameters' covariance is SS'."""
        root = self.maximum.root
        if self.errors == "classical":
            return root * float(np.sqrt(self.dispersion))
        return root @ (self.reduced_scores() @ root).T

    def reduced_scores(self) -> Floats:
        """The R factor of the sandwich's filling."""
        scores = self.maximum.scores
        if self.errors in ("HC2", "HC3"):
            self.require_leverage_below_one()
            scores = scores / (1 - self.leverage) ** (1 if self.errors == "HC3" else 0.5)
        correction = self.n / self.df_resid if self.errors == "HC1" else 1.0
        if self.errors == "cluster":
            count = self.cluster_count
            correction = count / (count - 1) * (self.n - 1) / self.df_resid
        elif self.family != "ordinal":
            return self.matrix.triangle(scores**2 * correction)
        groups = self.clusters if self.errors == "cluster" else np.arange(self.n)
        cuts = threshold_scores(self.maximum, self.matrix, self.response) if self.family == "ordinal" else []
        totals = np.column_stack([self.matrix.sums_by(scores, groups), *(np.bincount(groups, cut) for cut in cuts)])
        return r_factor(totals * float(np.sqrt(correction)))

    def require_leverage_below_one(self) -> None:
        if self.family == "ordinal":
            raise self.refusal(f"An ordinal model has no leverages, which {self.errors} needs. Use se: HC1.", "se")
        rows = self.plan.sample.rows[self.rows[self.leverage > FULL_LEVERAGE]]
        if len(rows):
            raise self.refusal(
                f"{self.errors} errors are undefined where a row has leverage 1, as it has when it is alone in its "
                f"group. That holds for {len(rows)} of the rows, first row {rows[0]}. "
                "Merge or exclude those groups, or use se: HC1.",
                "se",
            )

    def refusal(self, message: str, key: str = "formula") -> InputError:
        return refusal(message, "models", self.plan.name, key)

    def refit(self, span: Span) -> Maximum:
        """The likelihood's maximum on fewer columns. Least squares needs no refit."""
        return maximise(self.plan, self.matrix, self.response, span, self.maximum)


def maximise(plan: Plan, matrix: Matrix, response: Response, span: Span, start: Maximum | None = None) -> Maximum:
    try:
        return FITTERS[plan.options.family](matrix, response, span, start)
    except InputError as error:
        raise refusal(str(error), "models", plan.name, "formula") from error


def fit_model(plan: Plan, rows: Integers | None = None) -> Fit:
    """On some of the rows, the means and contrasts that the results refer to stay those of the whole sample."""
    sample, options = plan.sample, plan.options
    rows = np.arange(len(sample.rows)) if rows is None else rows
    design = design_of(sample, plan.terms, centre_powers=options.anova == 3)
    codes = {name: factor(sample, name).codes[rows] for name in design.factors}
    response = response_of(sample, rows)

    def reduce(design: Design) -> tuple[Matrix, Floats, Span]:
        """One pass over the rows gives the rank and, in its last column, all that least squares needs."""
        matrix = Matrix(design, codes, rows)
        reduced = matrix.triangle(outcome=centred(matrix, response)[0])
        return matrix, reduced, span_of(reduced[:-1, :-1])

    matrix, reduced, span = reduce(design)
    redundant = [term for term in plan.terms if is_redundant(term, plan, design, span)]
    terms = tuple(term for term in plan.terms if term not in redundant)
    if redundant:
        # A term's columns stay where a higher term needs them as its margin.
        unused = [term for term in redundant if not any(other.contains(term) for other in terms)]
        design = design.without([part for term in unused for part in term.parts])
        if not design.parts:
            raise refusal("Every predictor is zero in every row. Choose others.", "models", plan.name, "formula")
        matrix, reduced, span = reduce(design)
    thresholds = int(response.values.max()) - 1 if options.family == "ordinal" else 0
    if len(span) + thresholds >= len(rows) and (options.family in ("gaussian", "quasipoisson") or not sample.trials):
        raise refusal(
            f"The model has a coefficient for each of its {len(rows):,} rows, which leaves no residual degrees of "
            "freedom. Drop terms or merge levels, or add rows.",
            *("models", plan.name, "formula"),
        )
    gaussian = options.family == "gaussian"
    maximum = fit_gaussian(matrix, response, span, reduced) if gaussian else maximise(plan, matrix, response, span)
    fit = Fit(plan, options.family, options.errors, terms, rows, matrix, response, span, maximum)
    require_error(fit)
    return fit


def is_redundant(term: TermLayout, plan: Plan, design: Design, span: Span) -> bool:
    """An interaction that an empty cell leaves without a column is not: dropping it would invent that cell's mean."""
    if CONSTANT in term.parts or np.isin(design.columns(term.parts), span.columns).any():
        return False
    return not (len(term.factors) > 1 and empty_cells(plan, term.factors))


def empty_cells(plan: Plan, factors: tuple[str, ...]) -> list[dict[str, str]]:
    variables = [factor(plan.sample, name) for name in factors]
    shape = [len(variable.levels) for variable in variables]
    filled = np.zeros(shape, dtype=bool)
    filled[tuple(variable.codes for variable in variables)] = True
    return [
        {variable.name: variable.levels[level] for variable, level in zip(variables, cell, strict=True)}
        for cell in np.argwhere(~filled)
    ]


def require_error(fit: Fit) -> None:
    """Tests need something left over to judge the estimates by."""
    if fit.estimates_scale:
        values = fit.response.values
        if np.abs(fit.maximum.scores).max() <= max(1e-9 * np.ptp(values), 1e-14 * np.abs(values).max()):
            raise fit.refusal(
                "The model is a perfect fit, so no standard error or test exists. "
                "Check whether the outcome was computed from a predictor, and drop that predictor."
            )
    if fit.errors != "classical" and not fit.df_resid:
        raise fit.refusal("Robust errors need more rows than coefficients. Use se: classical.", "se")
    if fit.errors == "cluster" and fit.cluster_count < 2:
        raise fit.refusal(
            "Too few clusters: all rows lie in one. Cluster on another column, or use se: classical.", "se"
        )
