"""From a model's config and its sample to its plan."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from math import prod

from catreport import limits
from catreport.coding.contrasts import Coding, code_factor
from catreport.coding.contrasts_and_points import planned_contrast, point_of
from catreport.coding.plan import Options, Plan
from catreport.coding.registry import Schemes
from catreport.coding.scheme import Levels
from catreport.coding.term_columns import TermLayout, lay_out
from catreport.config.formula_terms import term_name
from catreport.config.models import Clustering, CodingSpec, ModelSpec
from catreport.data.ordering import doubt_about_order
from catreport.data.sample import Factor, Sample
from catreport.data.weighting import case_weights, cases_by_level
from catreport.errors import InputError, Problem, refusal

DEFAULT_SCHEME = "treatment"


def plan_model(name: str, sample: Sample, spec: ModelSpec, schemes: Schemes, alpha: float) -> Plan:
    problems: list[Problem] = []

    @contextmanager
    def under(*keys: str | int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            problems.extend(Problem(problem.message, ("models", name, *keys)) for problem in error.problems)

    variables = [sample.variables[column] for column in sample.formula.predictors]
    factors = {variable.name: variable for variable in variables if isinstance(variable, Factor)}
    terms = terms_within_limits(name, sample, spec, {column: len(factor.levels) for column, factor in factors.items()})
    levels = {column: levels_of(factor, sample) for column, factor in factors.items()}
    codings, contrasts, points = {}, [], []
    for column, factor in factors.items():
        with under("coding", column):
            codings[column] = coding_of(factor, levels[column], spec.coding.get(column, DEFAULT_SCHEME), schemes)
    for title, by_term in spec.contrasts.items():
        with under("contrasts", title):
            contrasts.append(planned_contrast(title, by_term, levels))
    for position, typed in enumerate(spec.predict):
        with under("predict", position):
            points.append(point_of(typed, sample, levels))
    if problems:
        raise InputError(*problems)
    options = Options(
        title=spec.title,
        dataset=spec.dataset or "",
        formula=spec.formula,
        family=spec.family,
        outcome=spec.outcome_kind,
        errors=spec.se.type
        if isinstance(spec.se, Clustering)
        else spec.se or ("CR2" if sample.cluster else "classical"),
        means=spec.means,
        anova=spec.anova,
        adjust=spec.adjust,
    )
    return Plan(name, sample, options, alpha, codings, terms, tuple(contrasts), tuple(points))


def levels_of(factor: Factor, sample: Sample) -> Levels:
    reference, counts = sample.references.get(factor.name), cases_by_level(factor.codes, case_weights(sample))
    position = None if reference is None else factor.levels.index(reference)
    return Levels(factor.levels, tuple(counts), position, file_values=factor.file_values, all_names=factor.all_levels)


def coding_of(factor: Factor, levels: Levels, typed: str | CodingSpec, schemes: Schemes) -> Coding:
    choice = CodingSpec(scheme=typed) if isinstance(typed, str) else typed
    offer = schemes.find(choice.scheme)
    if offer.scheme.ordered and (doubt := doubt_about_order(factor)):
        raise InputError(f"The scheme '{offer.scheme.name}' depends on the order of the levels. {doubt}")
    return code_factor(offer, replace(levels, options=choice.options))


def terms_within_limits(name: str, sample: Sample, spec: ModelSpec, sizes: dict[str, int]) -> tuple[TermLayout, ...]:
    def require(count: int, limit: int, subject: str, things: str) -> None:
        if count > limit:
            message = (
                f"{subject} has {count:,} {things}, and the limit is {limit:,}. Merge levels or drop interactions."
            )
            raise refusal(message, "models", name, "formula")

    for term in sample.formula.terms:
        counts = [sizes[atom.column] for atom in term if atom.column in sizes]
        subject = f"The term '{term_name(term)}'"
        require(prod(counts), limits.CELLS_PER_GRID, subject, "cells")
        pairs = sum(prod(counts) * (k - 1) // (k if spec.adjust == "dunnett" else 2) for k in counts)
        require(pairs, limits.PAIRS_PER_TERM, subject, "pairs")
    terms = lay_out(sample.formula, sizes)
    columns = sum(prod(sizes[factor] - 1 for factor in part.factors) for term in terms for part in term.parts)
    require(columns, limits.COLUMNS_PER_MODEL, f"The model '{name}'", "columns")
    return terms
