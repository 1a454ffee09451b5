"""What is wrong with a model under its own or its dataset's weights, each with the key at fault."""

from collections.abc import Iterator

from catreport.config.datasets import DatasetSpec
from catreport.config.dependence import NO_TYPE_ONE, Fault
from catreport.config.families import SURVEY_FAMILIES
from catreport.config.formula_terms import Formula
from catreport.config.models import ModelSpec


def kinds_of_weight(column: str) -> str:
    return (
        f"If a row stands for so many cases, add `frequency: {column}` to the dataset. For sampling weights, add "
        f"`survey: {{weights: {column}}}` there. For inverse variances, add `precision: {column}` to the model."
    )


def faults_of_weights(spec: ModelSpec, formula: Formula, dataset: DatasetSpec) -> Iterator[Fault]:
    weighted = "`precision`" if spec.precision else "a `survey`" if dataset.survey else None
    if weighted and (formula.random or spec.within):
        what, key = ("`within`", "within") if spec.within else ("the random terms", "formula")
        yield f"Weights from {weighted} cannot be combined with {what}. Remove those, and cluster on the `id`.", key
    if dataset.frequency and spec.within:
        yield "`within` needs each person's own rows, so it cannot be combined with `frequency`.", "within"
    if spec.precision and dataset.survey:
        yield "`precision` cannot be combined with the dataset's `survey`. Keep one kind of weight.", "precision"
    if spec.precision and spec.outcome_kind != "continuous":
        yield f"`precision` is for a continuous outcome. A {spec.family} model has `trials` or an offset.", "precision"
    if spec.precision and spec.se == "welch":
        yield "Welch's tests estimate each group's variance, and `precision` gives it. Use `se: HC3`.", "se"
    if not dataset.survey:
        return
    if spec.se is not None:
        yield "In a survey, the standard errors come from the design. Remove `se`.", "se"
    if spec.anova == 1:
        yield NO_TYPE_ONE, "anova"
    if spec.trials:
        yield "`trials` cannot be combined with a `survey`. Give each case a row.", "trials"
    if spec.family not in SURVEY_FAMILIES:
        yield "A survey's errors allow for any overdispersion. Use `family: poisson`.", "family"
