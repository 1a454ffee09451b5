"""From a model's config and its sample to its plan."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

import numpy as np

from catreport.coding.contrasts import Coding, code_factor
from catreport.coding.contrasts_and_points import planned_contrast, point_of, probes_of, value_to_test
from catreport.coding.focus import explored
from catreport.coding.plan import Options, Plan
from catreport.coding.registry import Schemes
from catreport.coding.scheme import Levels
from catreport.coding.size import terms_within_limits, width_of
from catreport.config.models import Clustering, CodingSpec, ModelSpec
from catreport.data.disclosure.model_cells import refuse_small_cells
from catreport.data.ordering import doubt_about_order
from catreport.data.sample import Factor, Sample
from catreport.data.weighting import case_weights, per_copy
from catreport.errors import InputError, Problem
from catreport.results.model import Kind
from catreport.results.variation import Estimation

DEFAULT_SCHEME = "treatment"


def plan_model(
    name: str, sample: Sample, spec: ModelSpec, schemes: Schemes, alpha: float, requests: Iterable[str] | None = ()
) -> Plan:
    """`requests` are as `requests_about` gives them."""
    problems: list[Problem] = []

    @contextmanager
    def under(*keys: str | int) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            problems.extend(Problem(problem.message, ("models", name, *keys)) for problem in error.problems)

    variables = [sample.variables[column] for column in sample.formula.predictors]
    factors = {variable.name: variable for variable in variables if isinstance(variable, Factor)}
    sizes, wanted = {column: len(factor.levels) for column, factor in factors.items()}, explored(sample, spec, requests)
    terms = terms_within_limits(name, sample, spec, sizes, wanted)
    refuse_small_cells(sample, name, width_of(terms, sizes))
    levels = {column: levels_of(factor, sample) for column, factor in factors.items()}
    fixed = {column: levels[column] for term in terms for column in term.factors}
    codings, contrasts, points, probes, tested = {}, [], [], {}, None
    for column, factor in factors.items():
        with under("coding", column):
            codings[column] = coding_of(factor, levels[column], spec.coding.get(column, DEFAULT_SCHEME), schemes)
    for title, by_term in spec.contrasts.items():
        with under("contrasts", title):
            contrasts.append(planned_contrast(title, by_term, fixed))
    for position, typed in enumerate(spec.predict):
        with under("predict", position):
            points.append(point_of(typed, sample, levels))
    for column, values in spec.probe.items():
        with under("probe", column):
            probes[column] = probes_of(column, values, sample, terms)
    with under("test_value"):
        tested = None if spec.test_value is None else value_to_test(spec.test_value, sample, spec.outcome_kind)
    with under("risks"):
        if spec.risks and fixed.keys().isdisjoint(spec.focus or fixed):
            raise InputError("`risks` compares the levels of a factor. Name one in `focus`, or remove `risks`.")
    if problems:
        raise InputError(*problems)
    options = Options(
        title=spec.title,
        dataset=spec.dataset or "",
        formula=spec.formula,
        family=spec.family,
        outcome=spec.outcome_kind,
        errors=errors_of(sample, spec),
        means=spec.means,
        anova=spec.anova,
        adjust=spec.adjustments.pairs,
        adjust_contrasts=spec.adjustments.contrasts,
        focus=tuple(spec.focus),
        explored=wanted,
        allow_slow=spec.allow_slow,
        kind=kind_of(sample),
        estimation=estimation_of(sample, spec),
        risks=spec.risks,
    )
    return Plan(name, sample, options, alpha, codings, terms, tuple(contrasts), tuple(points), probes, tested)


def kind_of(sample: Sample) -> Kind:
    if sample.groupings:
        return "mixed"
    return "within" if sample.within else "survey" if sample.survey else "independent"


def errors_of(sample: Sample, spec: ModelSpec) -> str:
    if isinstance(spec.se, Clustering):
        return spec.se.type
    if sample.groupings and spec.outcome_kind == "continuous":
        return spec.df or "satterthwaite"
    return spec.se or ("CR2" if sample.cluster else "classical")


def estimation_of(sample: Sample, spec: ModelSpec) -> Estimation | None:
    if not (random := sample.formula.random):
        return None
    if spec.outcome_kind == "continuous":
        return spec.estimation or "reml"
    return "laplace" if len(random) > 1 or random[0].terms else "quadrature"


def levels_of(factor: Factor, sample: Sample) -> Levels:
    reference, counts = (
        sample.references.get(factor.name),
        per_copy(sample, np.bincount(factor.codes, case_weights(sample))),
    )
    position = None if reference is None else factor.levels.index(reference)
    return Levels(factor.levels, tuple(counts), position, file_values=factor.file_values, all_names=factor.all_levels)


def coding_of(factor: Factor, levels: Levels, typed: str | CodingSpec, schemes: Schemes) -> Coding:
    choice = CodingSpec(scheme=typed) if isinstance(typed, str) else typed
    offer = schemes.find(choice.scheme)
    if offer.scheme.ordered and (doubt := doubt_about_order(factor)):
        raise InputError(f"The scheme '{offer.scheme.name}' depends on the order of the levels. {doubt}")
    return code_factor(offer, replace(levels, options=choice.options))
