"""Checks that a model's options suit its family and its formula."""

from catreport import limits
from catreport.config.dependence import faults_of_mixed, faults_of_within
from catreport.config.formula_terms import Formula
from catreport.config.models import ModelSpec
from catreport.config.rules import faults_of_rules
from catreport.config.spelling import find
from catreport.errors import ProblemCollector

TYPE_ONE = "Type I tests need classical standard errors."


def check_options(name: str, spec: ModelSpec, formula: Formula) -> None:
    findings = ProblemCollector()
    outcome = formula.outcome

    def add(message: str, *keys: str) -> None:
        findings.add(message, "models", name, *keys)

    for key in ("event", "trials", "risks"):
        if getattr(spec, key) not in (None, False) and spec.outcome_kind != "binary":
            add(f"`{key}` is for a binomial model. Add `family: binomial`, or remove `{key}`.", key)
    if spec.event is not None and spec.trials is not None:
        add("With `trials`, the outcome counts the events, so it has no `event` level. Remove one of the two.", "event")
    if spec.trials is not None and find(spec.trials, [outcome.column]):
        add(f"'{outcome.column}' counts the successes, so `trials` must name another column.", "trials")
    if spec.risks and formula.random:
        advice = "For risks averaged over the groups, replace the random terms with `se: {cluster: COLUMN}`."
        add(f"A mixed model's probabilities hold within a group. {advice}", "risks")
    if spec.test_value is not None and (formula.terms or spec.outcome_kind == "ordered" or spec.scale):
        add(
            "`test_value` is for the mean of `y ~ 1`, in the file's units: no predictor, `scale` or ordinal.",
            "test_value",
        )
    for moderator, values in spec.probe.items():
        if not 0 < len(values) <= limits.PROBES:
            add(f"Give from 1 to {limits.PROBES} values of '{moderator}'.", "probe", moderator)
    if spec.anova == 1 and spec.se not in (None, "classical"):
        add(f"{TYPE_ONE} Use `anova: 2` or `anova: 3`, or remove `se`.", "anova")
    if spec.outcome_kind != "continuous" and spec.se == "welch":
        add(f"Welch's tests are for a continuous outcome. For a {spec.family} model, use `se: HC1`.", "se")
    if spec.outcome_kind != "continuous" and outcome.function:
        add(f"A {spec.family} model takes its outcome as it is. Write {outcome.column} for {outcome.name}.", "formula")
    if spec.outcome_kind != "continuous" and outcome.column in spec.scale:
        add(f"The outcome of a {spec.family} model cannot be scaled. Remove '{outcome.column}'.", "scale")
    if spec.outcome_kind == "ordered" and not formula.intercept:
        add("An ordinal model has thresholds in place of an intercept. Remove `0 +` or `- 1`.", "formula")

    for atom in (outcome, *formula.predictor_atoms):
        if atom.column in spec.scale and atom.function and (atom.function != "power" or atom.power % 1):
            add(f"`scale` centres '{atom.column}', and {atom.name} needs values above 0. Keep one of them.", "scale")
    for column in [*formula.offset_columns, spec.trials]:
        if column in spec.scale:
            add(f"'{column}' is the offset or the trials, which cannot be scaled. Remove it here.", "scale")

    for message, column in faults_of_rules(spec.subset, "keep"):
        add(message, "subset", column)
    for message, key in (*faults_of_mixed(spec, formula), *faults_of_within(spec, formula)):
        add(message, key)
    findings.raise_any()
