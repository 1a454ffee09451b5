"""Whether a sample can bear its formula's random terms."""

from collections.abc import Iterator

from catreport.config.formula import spelt
from catreport.config.formula_terms import RandomTerm, columns_of
from catreport.config.models import ModelSpec
from catreport.data.sample import Grouping, Numeric, Sample
from catreport.errors import ProblemCollector


def check_random_terms(sample: Sample, name: str, spec: ModelSpec) -> None:
    findings = ProblemCollector()
    for random in sample.formula.random:
        for fault in faults_of(random, sample.groupings[random.group], sample, spec):
            findings.add(fault, "models", name, "formula")
            break
    findings.raise_any()


def faults_of(random: RandomTerm, groups: Grouping, sample: Sample, spec: ModelSpec) -> Iterator[str]:
    remove = f"Remove `{spelt(random)}` from the formula"
    if groups.count == 1:
        yield f"'{groups.name}' has only one level, so nothing can vary among its groups. {remove}, or check `subset`."
    if groups.count == sample.n and not can_overdisperse(sample, spec):
        yield (
            f"'{groups.name}' has one row for each of its {groups.count:,} levels, so its variance cannot be told from "
            f"the residual one. {remove}. If a row holds several measurements, declare them under `wide`."
        )
    constant = {name for name in columns_of(random.terms) if not groups.varies_within(sample.variables[name])}
    if constant:
        kept = tuple(term for term in random.terms if not any(atom.column in constant for atom in term))
        yield (
            f"'{min(constant)}' does not vary within any level of '{groups.name}', so it has no slope there. "
            f"Write `{spelt(random.with_slopes(kept))}`."
        )
    absorbing = [term for term in sample.formula.terms if {*columns_of((term,))} == {*random.group}]
    if absorbing and random.intercept and not any(isinstance(sample.variables[c], Numeric) for c in random.group):
        inner = [each for each in sample.formula.random if each.group[:-1] == random.group]
        advice = f"Write only `{spelt(inner[0])}`" if inner else remove
        yield (
            f"'{groups.name}' is both a fixed term and a grouping, so its variance cannot be estimated. "
            f"{advice}, or remove the fixed term."
        )


def can_overdisperse(sample: Sample, spec: ModelSpec) -> bool:
    """Counts have a variance of their own, which an effect for each row adds to."""
    trials = sample.variables.get(sample.trials or "")
    return spec.outcome_kind == "count" or (isinstance(trials, Numeric) and bool(trials.values.max() > 1))
