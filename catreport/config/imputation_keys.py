"""What is wrong with a model under `impute` or its dataset's `imputation`, each with the key at fault."""

from collections.abc import Iterator, Sequence

from catreport.config.datasets import DatasetSpec
from catreport.config.dependence import Fault
from catreport.config.formula import parse_formula
from catreport.config.formula_terms import Formula
from catreport.config.models import Clustering, ModelSpec


def cannot_respect(what: str) -> str:
    return (
        f"`impute` takes the rows to be independent and alike, so it cannot respect {what}. Impute with a program "
        "that can, such as mice, and name the column that numbers its copies as the dataset's `imputation`."
    )


def faults_of_imputation(spec: ModelSpec, formula: Formula, dataset: DatasetSpec) -> Iterator[Fault]:
    if dataset.imputation and spec.within:
        yield "An ANOVA's tests cannot be pooled over imputations. Replace `within` with `+ (1 | ID)`.", "within"
    if not spec.impute:
        return
    if dataset.imputation:
        yield "The dataset is imputed already. Remove `impute`.", "impute"
        return
    ties = {
        "the `survey`": dataset.survey,
        "the random terms": formula.random,
        "repeated measures": spec.within,
        "clusters": isinstance(spec.se, Clustering),
        "`precision`": spec.precision,
    }
    if what := next((what for what, holds in ties.items() if holds), None):
        yield cannot_respect(what), "impute"
    if dataset.frequency:
        yield "Each case is imputed by itself, so `impute` needs a row for each, and no `frequency`.", "impute"


def fault_of_pooled_comparison(specs: Sequence[ModelSpec], dataset: DatasetSpec) -> str | None:
    formulas = [parse_formula(spec.formula) for spec in specs]
    if dataset.imputation and len({frozenset(formula.random) for formula in formulas}) > 1:
        return "Imputed copies have no one likelihood, so only models with the same random terms can be compared."
    if not any(spec.impute for spec in specs):
        return None
    if any(spec.impute != specs[0].impute for spec in specs):
        return "Models are compared on the same copies of the data, so give them all the same `impute`."
    outcomes = {(one.outcome, one.offsets, spec.family, spec.trials) for spec, one in zip(specs, formulas, strict=True)}
    if len(outcomes) > 1:
        return "Under `impute`, models are compared only if they have the same outcome, family and offset."
    return None
