"""Makes each model stand alone: its dataset named, the defaults merged in, one outcome each."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from catreport import limits
from catreport.config.dependence import fault_of_comparison
from catreport.config.formula import TRANSFORMS, in_formula, parse_formula
from catreport.config.formula_terms import Formula, columns_of
from catreport.config.imputation_keys import fault_of_pooled_comparison, faults_of_imputation
from catreport.config.models import ComparisonSpec, ModelSpec
from catreport.config.options import check_options
from catreport.config.report_spec import ReportSpec
from catreport.config.rules import faults_of_rules
from catreport.config.schema import Config
from catreport.config.spelling import find, repeated_name, tidy
from catreport.config.weight_kinds import faults_of_weights
from catreport.errors import InputError, KeyPath, ProblemCollector, refusal, suggestion

CALL = re.compile(rf"({'|'.join([*TRANSFORMS, 'I'])})\(.*\)|`.*`")


@dataclass
class Resolver:
    """Resolves one config. `origins` leads from a key that it made to the key that was typed."""

    config: Config
    collector: ProblemCollector
    origins: dict[KeyPath, KeyPath] = field(default_factory=dict)
    models: dict[str, ModelSpec] = field(default_factory=dict)
    expansions: dict[str, dict[str, str]] = field(default_factory=dict)  # typed name: outcome: resolved name

    def resolve(self) -> Config:
        self.check_exclusions()
        self.resolve_models()
        comparisons: dict[str, ComparisonSpec] = {}
        # What follows would repeat a model's mistake in other words.
        if not self.collector.problems:
            self.check_defaults()
        for name, comparison in self.config.comparisons.items():
            with self.collector.gathering():
                comparisons |= self.comparisons(name, comparison)
        update = {"models": self.models, "comparisons": comparisons, "report": self.report()}
        return self.config.model_copy(update=update)

    @property
    def names(self) -> list[str]:
        """Of the models once they are expanded, faulty ones included."""
        return [name for typed in self.config.models for name in self.expansions.get(typed, {"": typed}).values()]

    def report(self) -> ReportSpec:
        """What is chosen for a model with `outcomes` holds for each of them."""
        chosen, names = self.config.report.models, self.names
        for name in chosen.keys() - {*names, *self.expansions}:
            self.collector.add(f"No model is named '{name}'. {suggestion(name, names)}", "report", "models", name)
        shared = {name: chosen[typed] for typed in chosen for name in self.expansions.get(typed, {}).values()}
        own = {name: contents for name, contents in chosen.items() if name in names}
        return self.config.report.model_copy(update={"models": shared | own})

    def check_exclusions(self) -> None:
        for name, dataset in self.config.datasets.items():
            for reason, rules in dataset.exclude.items():
                at = ("datasets", name, "exclude", reason)
                if not rules or not reason:
                    self.collector.add("An exclusion has a reason and a rule, as in `withdrew: {person: [16]}`.", *at)
                for message, column in faults_of_rules(rules, "exclude"):
                    self.collector.add(message, *at, column)

    def resolve_models(self) -> None:
        if sum(len(spec.outcomes) or 1 for spec in self.config.models.values()) > limits.MODELS:
            self.collector.add(f"The config has more than {limits.MODELS:,} models, which is the limit.", "models")
            return
        for typed, spec in self.config.models.items():
            with self.collector.gathering():
                for name, single in self.by_outcome(typed, spec).items():
                    with self.collector.gathering():
                        self.models[name] = self.model(name, single)

    def by_outcome(self, typed: str, spec: ModelSpec) -> dict[str, ModelSpec]:
        if not spec.outcomes:
            return {typed: spec}
        if not spec.formula.lstrip().startswith("~"):
            raise refusal(
                "With `outcomes`, the formula starts with `~`, as in `~ group + age`.", "models", typed, "formula"
            )
        sides = {outcome: outcome if CALL.fullmatch(outcome) else in_formula(outcome) for outcome in spec.outcomes}
        columns = {outcome: parsed(f"{side} ~ 1", typed, "outcomes").outcome.column for outcome, side in sides.items()}
        names = self.expansions[typed] = {}
        singles: dict[str, ModelSpec] = {}
        for outcome in spec.outcomes:
            word = re.sub(r"\W+", "_", outcome).strip("_") if CALL.fullmatch(outcome) else outcome
            name = names[outcome] = f"{typed}_{word}"
            if name in singles or name in self.models or name in self.config.models:
                raise refusal(f"Two models would be named '{name}'. Rename or remove one.", "models", typed, "outcomes")
            self.origins["models", name] = ("models", typed)
            others = set(columns.values()) - {columns[outcome]}
            update: dict[str, Any] = {
                "formula": f"{sides[outcome]} {spec.formula.strip()}",
                "outcomes": [],
                "title": spec.title and f"{spec.title}: {outcome}",
                "scale": {column: how for column, how in spec.scale.items() if not find(column, others)},
            }
            singles[name] = spec.model_copy(update=update)
        return singles

    def model(self, name: str, spec: ModelSpec) -> ModelSpec:
        update: dict[str, Any] = {}
        with self.collector.gathering():
            update["dataset"] = dataset_meant(self.config, spec.dataset, ("models", name))
        formula = parsed(spec.formula, name, "formula")
        predictors, outcome = formula.predictors, formula.outcome.column
        takers = [column for column in predictors if not self.is_numeric_only_here(column, update.get("dataset"))]
        for key in ("references", "coding"):
            own = {k: value for k, value in getattr(spec, key).items() if k in predictors or not find(k, [outcome])}
            update[key] = self.with_defaults(name, key, self.respelt(own, predictors, name, key), takers)
        update["focus"] = list(self.respelt(dict.fromkeys(spec.focus), columns_of(formula.terms), name, "focus"))
        update["within"] = list(self.respelt(dict.fromkeys(spec.within), predictors, name, "within"))
        update["scale"] = self.respelt(spec.scale, [outcome, *predictors], name, "scale")
        update["probe"] = self.respelt(spec.probe, predictors, name, "probe")
        if spec.test_value is None and self.is_one_sample(name, spec, formula):
            update["test_value"] = 0.0
        known = [*predictors, *formula.offset_columns]
        update["predict"] = [{find(k, known) or k: value for k, value in row.items()} for row in spec.predict]
        update["contrasts"] = {
            title: {_term(term, predictors): weights for term, weights in terms.items()}
            for title, terms in spec.contrasts.items()
        }
        if spec.trials is not None:
            update["trials"] = find(spec.trials, known) or tidy(spec.trials)
        if spec.within and "dataset" in update and not self.config.datasets[update["dataset"]].has_ids:
            message = "`within` needs to know whose each row is. Add `id: COLUMN` to the dataset."
            self.collector.add(message, "models", name, "within")
        alone = [each.group_name for each in formula.random]
        if (column := self.config.for_each) and find(column, [outcome, *predictors, *alone]):
            message = f"Under `for_each`, '{column}' has one value in each report. Remove it from the formula."
            self.collector.add(message, "models", name, "formula")
        resolved = spec.model_copy(update=update)
        for faults in (faults_of_weights, faults_of_imputation) if "dataset" in update else ():
            for message, key in faults(resolved, formula, self.config.datasets[update["dataset"]]):
                self.collector.add(message, "models", name, key)
        check_options(name, resolved, formula)
        return resolved

    def is_one_sample(self, name: str, spec: ModelSpec, formula: Formula) -> bool:
        """The intercept alone is also the baseline of a comparison or of an ICC, where zero is no hypothesis."""
        typed = next((typed for typed, names in self.expansions.items() if name in names.values()), name)
        is_baseline = formula.random or any({name, typed} & {*each.models} for each in self.config.comparisons.values())
        is_plain = spec.outcome_kind == "continuous" and not (formula.outcome.function or spec.scale)
        return is_plain and not (formula.terms or is_baseline)

    def is_numeric_only_here(self, column: str, dataset: str | None) -> bool:
        """A default may be meant for another dataset's factor of the same name. With one dataset it cannot be."""
        declared = self.config.datasets[dataset].variables if dataset and len(self.config.datasets) > 1 else {}
        return (key := find(column, declared)) is not None and declared[key].type == "numeric"

    def respelt(self, given: Mapping[str, Any], columns: Collection[str], name: str, key: str) -> dict[str, Any]:
        result: dict[str, Any] = {}
        for typed, value in given.items():
            column = find(typed, columns)
            if column is None:
                message = f"`{key}` names '{typed}', which is not in this model's formula. {suggestion(typed, columns)}"
                self.collector.add(message, "models", name, key, typed)
            elif column in result:
                self.collector.add(f"`{key}` names '{column}' twice. Remove one.", "models", name, key, typed)
            else:
                result[column] = value
        return result

    def with_defaults(self, name: str, key: str, own: dict[str, Any], predictors: Collection[str]) -> dict[str, Any]:
        defaults = getattr(self.config, key)
        for column in predictors:
            typed = find(column, defaults)
            if typed is not None and column not in own and find(typed, predictors) == column:
                own[column] = defaults[typed]
                self.origins["models", name, key, column] = (key, typed)
        return own

    def check_defaults(self) -> None:
        """With one dataset, reading it shows whether an unused default names a column. With several, nothing would."""
        if len(self.config.datasets) > 1:
            predictors = {c: None for spec in self.models.values() for c in parse_formula(spec.formula).predictors}
            for typed, at in unused_defaults(self.config.model_copy(update={"models": self.models})).items():
                self.collector.add(f"No model uses '{typed}'. {suggestion(typed, predictors)}", *at)

    def comparisons(self, name: str, spec: ComparisonSpec) -> dict[str, ComparisonSpec]:
        """The comparison, or one per outcome where its models list the same `outcomes`."""
        at = ("comparisons", name, "models")
        expanded = [self.expansions.get(model, {}) for model in spec.models]
        lists = {name: spec.models}
        if expanded[0] and all(names.keys() == expanded[0].keys() for names in expanded):
            suffixes = {outcome: model.removeprefix(spec.models[0]) for outcome, model in expanded[0].items()}
            lists = {name + suffix: [names[outcome] for names in expanded] for outcome, suffix in suffixes.items()}
        valid = self.names
        result = {}
        for key, models in lists.items():
            for model in models:
                if model not in valid:
                    raise refusal(f"No model is named '{model}'. {suggestion(model, valid)}", *at)
            if (twin := repeated_name(models)) is not None:
                raise refusal(f"The comparison lists '{twin}' twice. Remove one.", *at)
            specs = [self.models[model] for model in models if model in self.models]
            datasets = {each.dataset for each in specs if each.dataset is not None}
            if len(datasets) > 1:
                raise refusal("Models are compared on the same rows, so they must use one dataset.", *at)
            pooled = (
                fault_of_pooled_comparison(specs, self.config.datasets[each])
                for each in datasets & self.config.datasets.keys()
            )
            if fault := fault_of_comparison(specs) or next(pooled, None):
                raise refusal(fault, *at)
            if key != name:
                if key in self.config.comparisons:
                    raise refusal(f"Two comparisons would be named '{key}'. Rename one.", *at)
                self.origins["comparisons", key] = ("comparisons", name)
            title = spec.title and (spec.title if key == name else f"{spec.title}: {key[len(name) + 1 :]}")
            result[key] = spec.model_copy(update={"models": models, "title": title})
        return result


def dataset_meant(config: Config, typed: str | None, at: KeyPath) -> str:
    datasets = config.datasets
    if typed is None and len(datasets) == 1:
        return next(iter(datasets))
    if found := find(typed or "", datasets):
        return found
    fault = "There are several datasets, so add `dataset:`." if typed is None else f"No dataset is named '{typed}'."
    raise refusal(f"{fault} {suggestion(typed or '', datasets)}", *at, "dataset")


def parsed(text: str, name: str, key: str) -> Formula:
    try:
        return parse_formula(text)
    except InputError as error:
        raise refusal(str(error), "models", name, key) from None


def unused_defaults(config: Config) -> dict[str, KeyPath]:
    """Top-level references and codings of variables that no formula or dataset names: left over, or misspelt."""
    formulas = [parse_formula(spec.formula) for spec in config.models.values()]
    known = {column for formula in formulas for column in (formula.outcome.column, *formula.predictors)}
    known |= {name for dataset in config.datasets.values() for name in dataset.variables}
    return {
        typed: (key, typed)
        for key in ("references", "coding")
        for typed in getattr(config, key)
        if not any(find(typed, [name]) for name in known)
    }


def _term(typed: str, predictors: Collection[str]) -> str:
    return find(typed, predictors) or ":".join(find(part.strip("` "), predictors) or part for part in typed.split(":"))
