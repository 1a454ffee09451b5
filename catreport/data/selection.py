"""The rows that a model can use: those that are not excluded, pass its subset and lack nothing."""

from dataclasses import dataclass

from catreport.config.formula import parse_formula
from catreport.config.imputation_keys import cannot_respect
from catreport.config.models import Clustering, ModelSpec
from catreport.config.options import TYPE_ONE
from catreport.data.cell_values import Mask
from catreport.data.column import any_missing
from catreport.data.designs import has_weight, weights_of
from catreport.data.repeats import with_every_cell
from catreport.data.roles import Roles, assign_roles, grouping_columns
from catreport.data.sample import Integers
from catreport.data.subset import apply_exclusions, apply_subset
from catreport.data.variables import Dataset
from catreport.data.wide_rows import check_wide_rows
from catreport.errors import ProblemCollector, refusal
from catreport.results.flow import Rules


@dataclass(frozen=True)
class Selection:
    roles: Roles
    rules: Rules
    cluster: str | None
    weighted: Mask  # the rows whose weight is not 0, which alone are in the sample
    passing: Mask  # of those, the subset of the rows that are not excluded
    complete: Mask  # of those, the rows without a missing value
    usable: Mask  # of those, under `within`, the rows of people who lack no cell
    missing: dict[str, int]
    unknown: int  # cases that fail the subset only for a missing value
    reasons: Integers  # each row's place among `exclusions`, or −1
    exclusions: dict[str, Rules]

    @property
    def eligible(self) -> Mask:
        return self.weighted & (self.reasons < 0)


def select(dataset: Dataset, name: str, spec: ModelSpec) -> Selection:
    if spec.impute and dataset.occasions > 1:
        raise refusal(cannot_respect("repeated measures"), "models", name, "impute")
    findings = ProblemCollector()
    with findings.gathering():
        roles = assign_roles(dataset, name, spec)
    with findings.gathering():
        possible, rules = apply_subset(dataset, name, spec)
    with findings.gathering():
        reasons, exclusions = apply_exclusions(dataset)
    findings.raise_any()
    if (reasons >= 0).all():
        raise refusal(
            "`exclude` leaves no row. Its rules name the rows to remove.", "datasets", dataset.name, "exclude"
        )
    possible &= reasons < 0
    passing = possible & ~any_missing(dataset[variable] for variable in rules)
    weighted = with_weight(dataset, name, spec, passing)
    passing = passing & weighted
    if not passing.any():
        row = "row that `exclude` leaves" if exclusions else "row"
        raise refusal(f"No {row} passes the `subset` of model '{name}'. Widen it.", "models", name, "subset")

    # Trials say how much a row was observed, and so are not imputed.
    used = [variable for variable in roles if not spec.impute or variable == spec.trials]
    complete = passing & ~any_missing(dataset[variable] for variable in used)
    is_modelled = bool(spec.within or parse_formula(spec.formula).random)
    cluster = None if is_modelled or dataset.survey else cluster_of(dataset, name, spec, complete)
    for column in grouping_columns(dataset, spec) if is_modelled or cluster else ():
        if not any(dataset[column] is dataset[variable] for variable in used):
            complete &= ~dataset[column].missing
            used.append(column)
    missing = {variable: count for variable in used if (count := dataset.cases(dataset[variable].missing & passing))}
    if not complete.any():
        counts = ", ".join(f"'{variable}' in {count:,}" for variable, count in missing.items())
        message = f"No rows are left for model '{name}': each of its {passing.sum():,} rows lacks a value ({counts})."
        raise refusal(f"{message} Drop a predictor, or check `missing` and `subset`.", "models", name, "formula")
    check_wide_rows(dataset, name, spec, roles, complete)
    usable = with_every_cell(dataset, name, spec, roles, complete) if spec.within else complete
    return Selection(
        roles,
        rules,
        cluster,
        weighted,
        passing,
        complete,
        usable,
        missing,
        dataset.cases(possible & weighted & ~passing),
        reasons,
        exclusions,
    )


def with_weight(dataset: Dataset, name: str, spec: ModelSpec, passing: Mask) -> Mask:
    weighted = has_weight(dataset)
    if spec.precision and passing.any():
        weighted &= weights_of(dataset, spec.precision, ("models", name, "precision"), passing) != 0
    return weighted


def cluster_of(dataset: Dataset, name: str, spec: ModelSpec, complete: Mask) -> str | None:
    if isinstance(spec.se, Clustering):
        return spec.se.cluster
    if (spec.se is not None and not spec.impute) or not dataset.has_repeats(complete):
        return None
    if spec.impute:
        raise refusal(cannot_respect(f"that the id '{dataset.id}' repeats"), "models", name, "impute")
    if spec.anova == 1:
        message = f"The id '{dataset.id}' repeats, so errors are clustered on it. {TYPE_ONE}"
        raise refusal(f"{message} Use `anova: 2` or `anova: 3`, or add `se: classical`.", "models", name, "anova")
    return dataset.id
