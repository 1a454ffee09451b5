"""Gathers all that is reported of one model."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from operator import call
from typing import Any

import numpy as np

from catreport.coding.plan import Plan
from catreport.data.sample import Stages
from catreport.fit.crossing import Crossing, broadest
from catreport.fit.estimator import Fit
from catreport.fit.fitted import fit_model
from catreport.inference import describe, marginal
from catreport.inference.categories import probabilities
from catreport.inference.coded_coefficients import lines, overlapping_terms, thresholds
from catreport.inference.missingness import imputation_of
from catreport.inference.plot_data import plots_of
from catreport.inference.regions import ModeratedEffect, moderated_effects
from catreport.inference.requested import prediction
from catreport.inference.risks import risk_tables
from catreport.inference.sensitivity import sensitivity
from catreport.inference.summary import fit_summary
from catreport.inference.term_tests import anova_type
from catreport.inference.tested import tested_tables
from catreport.inference.withholding.of_models import screened_model
from catreport.inference.withholding.of_plots import screened_plots
from catreport.results.model import Levels, Method, ModelResults, Rank
from catreport.results.plots import Analysis
from catreport.threads import two_at_a_time


def analyse(plan: Plan) -> Analysis:
    fit = fit_model(plan)
    effects = moderated_effects(fit)
    curves, rule = [each.curve() for each in effects], plan.sample.headcount_rule
    draw = partial(screened_plots, fit, curves, rule) if rule else partial(plots_of, fit, curves)
    tasks: list[Callable[[], Any]] = [partial(results_of, fit, effects), draw]
    results, plots = two_at_a_time(call, tasks, len(plan.sample.rows))
    return Analysis(results=results, plots=plots)


def results_of(fit: Fit, effects: Sequence[ModeratedEffect] = ()) -> ModelResults:
    plan, sample, ordered = fit.plan, fit.plan.sample, fit.plan.options.outcome == "ordered"
    outcome, tested, terms = describe.outcome_info(fit), tested_tables(fit), fit.design.terms
    categories, observed = tuple(outcome["levels"]), cache(partial(describe.observed_by, sample))
    atoms = [*sample.formula.predictor_atoms, *sample.formula.offsets]
    risks = risk_tables(fit, observed)
    results: ModelResults = {
        "title": plan.options.title,
        "dataset": plan.options.dataset,
        "formula": plan.options.formula,
        "focus": list(plan.options.focus),
        "n": sample.n,
        "n_dropped": sample.flow["dropped"],
        "flow": sample.flow,
        "method": method_of(fit),
        "outcome": outcome,
        "factors": {name: describe.factor_info(fit, name, observed((name,))) for name in plan.codings},
        "numerics": describe.numeric_infos(sample),
        "atoms": {atom.name: describe.atom_info(atom) for atom in atoms if atom.column not in plan.codings},
        "offsets": [atom.name for atom in sample.formula.offsets],
        "correlations": describe.correlations(sample, fit.design.numeric_names),
        "rank": rank_of(fit, observed),
        "fit": fit_summary(fit),
        **tested,  # type: ignore[typeddict-item]  # mypy takes this to need every optional key
        "thresholds": thresholds(fit, categories) if ordered else [],
        "averaging": {term.name: marginal.averaging(fit, term) for term in terms if term.factors or term.atoms},
        "means": risks.means if plan.options.risks else [] if ordered else list(marginal.means(fit, observed)),
        "risk_differences": risks.differences,
        "risk_ratios": risks.ratios,
        "probabilities": list(probabilities(fit, categories, observed)) if ordered else [],
        "predictions": [prediction(fit, point, categories) for point in plan.points],
        "regions": [each.region() for each in effects],
        "lines": lines(fit),
        "random": fit.random.effects if fit.random else [],
        "groupings": fit.random.groupings if fit.random else [],
        "vanished": fit.random.vanished if fit.random else [],
        "unmodeled_id": bool(sample.owners and sample.groupings and not sample.models_owners),
        "checks": fit.diagnosis.checks if fit.diagnosis else [],
        "inflation": fit.diagnosis.inflation if fit.diagnosis else [],
        "sensitivity": list(sensitivity(fit, tested)),
    }
    if fit.pooling:
        results["imputation"] = imputation_of(plan, fit.pooling)
    return screened_model(results, fit, sample.headcount_rule) if sample.headcount_rule else results


def method_of(fit: Fit) -> Method:
    options = fit.plan.options
    return {
        "kind": options.kind,
        "within": list(fit.plan.sample.within),
        "estimation": options.estimation,
        "precision": fit.plan.sample.precision.label if fit.plan.sample.precision else None,
        "family": options.family,
        "link": fit.link,
        "alpha": fit.plan.alpha,
        **fit.errors,
        "anova": anova_type(fit),
        "anova_asked": options.anova,
        "adjust": options.adjust,
        "means": options.means,
        "risks": options.risks,
        "intercept": fit.plan.sample.formula.intercept,
    }


def rank_of(fit: Fit, observed: describe.Observer) -> Rank:
    sample, design, lone_df = fit.plan.sample, fit.design, fit.estimator.lone_spread.shape[1]
    aliased = [term for term in design.terms if design.dependent.intersection(design.columns(term.parts).tolist())]
    crossings = [Crossing(sample, term.factors) for term in aliased if len(term.factors) > 1]
    return Rank(
        redundant_terms=[term.name for term in fit.plan.terms if term not in design.terms],
        aliased_terms=[term.name for term in aliased],
        empty_cells=broadest([cell for crossing in crossings for cell in crossing.empty()]),
        overlapping_terms=overlapping_terms(fit),
        separated=[
            {"levels": cell, "observed": observed(tuple(cell))[Crossing(sample, tuple(cell)).levels.index(cell)]}
            for check in (fit.diagnosis.checks if fit.diagnosis else ())
            for cell in check.get("cells", ())
        ],
        lone_df=lone_df,
        lone_cells=lone_cells(fit) if lone_df else [],
    )


def lone_cells(fit: Fit) -> list[Levels]:
    sample, cells = fit.plan.sample.one_copy, []
    stages = sample.survey.design if sample.survey else None
    units = stages.units if isinstance(stages, Stages) else sample.cluster.codes if sample.cluster else None
    places = np.arange(float(len(sample.rows))) if units is None else units.astype(float)
    for term in fit.design.factor_terms:
        crossing = Crossing(sample, term.factors)
        lows, highs = crossing.ranges(places)
        alone = (lows == highs) & (
            units is not None or np.bincount(crossing.row_cells, sample.frequencies, len(crossing)) == 1
        )
        cells += [crossing.levels[cell] for cell in np.flatnonzero(alone)]
    return broadest(cells)
