"""Models side by side, on the same rows."""

from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import cast

from catreport.coding.plan import Plan
from catreport.data.sample import Floats
from catreport.data.weighting import mean_of, total
from catreport.fit.estimator import Fit
from catreport.fit.fitted import fit_model
from catreport.fit.observations import offset_of, outcome_of
from catreport.inference.analysis import results_of
from catreport.inference.hypotheses import test_beyond
from catreport.inference.likelihood_ratios import comparable, likelihood_ratio, parameters
from catreport.results.comparison import Comparison, Shift, Step
from catreport.results.model import Coefficient, ModelResults


def compare(title: str | None, plans: list[Plan]) -> Comparison:
    fits = [fit_model(plan) for plan in comparable(plans)]
    models = {fit.plan.name: compared_results(fit) for fit in fits}
    first, last = fits[0], fits[-1]
    adjusted = first.design.rank < last.design.rank and within(first, last) is not None
    return Comparison(
        title=title,
        n=first.plan.sample.n,
        models=models,
        steps=[step for neighbours in pairwise(fits) if (step := step_between(*neighbours, models=models))],
        adjusted_for=added_terms(first, last) if adjusted else [],
        shifts=list(shifts(models[first.plan.name], models[last.plan.name])) if adjusted else [],
        refitted=any(fit.plan.options != plan.options for fit, plan in zip(fits, plans, strict=True)),
        same_fit=all(is_same(fit, first) for fit in fits[1:]),
    )


def compared_results(fit: Fit) -> ModelResults:
    """With what a hierarchical table has beyond a model's own: a survey's R²."""
    results, sample = results_of(fit), fit.plan.sample
    is_linear = fit.plan.options.outcome == "continuous" and fit.design.constant.size
    if is_linear and sample.survey and fit.likelihood and not fit.pooling:
        outcome, weights = outcome_of(sample, slice(None)) - offset_of(sample, slice(None)), sample.survey.weights
        variation = total((outcome - mean_of(outcome, weights)) ** 2, weights)
        results["fit"] |= {"r2": max(1 - fit.likelihood.deviance / variation, 0), "r2_about_mean": True}
    return results


def is_same(one: Fit, other: Fit) -> bool:
    return parameters(one) == parameters(other) and within(one, other) is not None


def within(smaller: Fit, larger: Fit) -> Floats | None:
    """The smaller model's columns as coefficients of the larger, if it is nested in that."""
    return larger.likelihood.span_of(smaller.likelihood) if larger.likelihood and smaller.likelihood else None


def added_terms(smaller: Fit, larger: Fit) -> list[str]:
    """By their parts, as a slope for each group already holds the slope that they share."""
    held = {part for term in smaller.design.terms for part in term.parts}
    return [term.name for term in larger.design.terms if term.columns and not held.issuperset(term.parts)]


def step_between(one: Fit, other: Fit, models: dict[str, ModelResults]) -> Step | None:
    """Without random terms, the test takes its error, or its robust covariance, from the larger model."""
    smaller, larger = sorted((one, other), key=parameters)
    if parameters(smaller) == parameters(larger) or (inside := within(smaller, larger)) is None:
        return None
    before, after = models[smaller.plan.name]["fit"], models[larger.plan.name]["fit"]
    test: Mapping[str, object]
    if larger.random and not larger.pooling:
        test = likelihood_ratio(smaller, larger, after["loglik"] - before["loglik"])
    else:
        test = test_beyond(larger, inside, smaller.likelihood.deviance if smaller.likelihood else None)
    names = {"smaller": smaller.plan.name, "larger": larger.plan.name, "added": added_terms(smaller, larger)}
    step = cast(Step, {**names, **test})
    if "r2" in after and before.get("r2_about_mean") == after["r2_about_mean"]:
        step["delta_r2"] = after["r2"] - before["r2"]
    return step


def shifts(first: ModelResults, last: ModelResults) -> Iterator[Shift]:
    """Only coefficients that estimate the same thing, in the same units, are set against each other."""

    def subject(model: ModelResults, row: Coefficient) -> object:
        columns = [model["numerics"][model["atoms"][atom]["column"]] for atom in (*row["per"], *row["at_zero"])]
        return row["weights"], {*row["per"]}, {*row["at_zero"]}, sorted((c["label"], c["scale"] or "") for c in columns)

    later = [subject(last, row) for row in last["coefficients"]]
    for before, row in enumerate(first["coefficients"]):
        if row["kind"] == "mean" or subject(first, row) not in later:
            continue
        after = later.index(subject(first, row))
        old, new = row["estimate"], last["coefficients"][after]["estimate"]
        if old is not None and new is not None:
            relative = (new - old) / old if abs(old) > 1e-9 * (row["se"] or 0) else None
            yield Shift(before=before, after=after, change=new - old, relative_change=relative)
