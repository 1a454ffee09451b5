"""Which variables a config uses, and how."""

from dataclasses import dataclass, field

from catreport.config.datasets import DatasetSpec
from catreport.config.described_keys import TableSpec
from catreport.config.formula import parse_formula
from catreport.config.models import Clustering, ModelSpec
from catreport.config.resolve import unused_defaults
from catreport.config.rules import Rule
from catreport.config.schema import Config
from catreport.config.spelling import find
from catreport.data.column_names import PEOPLE, names_person, says
from catreport.data.readers.table import Request
from catreport.errors import KeyPath


def has_categorical_outcome(spec: ModelSpec) -> bool:
    return spec.outcome_kind == "ordered" or (spec.outcome_kind == "binary" and spec.trials is None)


def named_as_factors(spec: ModelSpec) -> set[str]:
    return {*spec.references, *spec.coding, *spec.within, *parse_formula(spec.formula).categorical}


@dataclass
class Uses:
    """Of one dataset. Variables are spelt as the config spells them, each with a key that names it."""

    spec: DatasetSpec
    variables: dict[str, KeyPath] = field(default_factory=dict)
    as_levels: set[str] = field(default_factory=set)
    mentioned: dict[str, KeyPath] = field(default_factory=dict)
    weights: set[str] = field(default_factory=set)  # of any kind

    @classmethod
    def of(cls, config: Config, name: str) -> Uses:
        uses = cls(config.datasets[name])
        for model, spec in config.models.items():
            if spec.dataset == name:
                uses.add_model(("models", model), spec)
        for at, table in config.tables.items():
            if table.dataset == name:
                uses.add_table(at, table)
        uses.add(config.for_each, ("for_each",), True)
        for column in uses.spec.id_columns:
            uses.add(column, ("datasets", name, "id"), True)
        uses.add(uses.spec.imputation, ("datasets", name, "imputation"), True)
        uses.add_weights(("datasets", name))
        for reason, rules in uses.spec.exclude.items():
            uses.add_rules(("datasets", name, "exclude", reason), rules)
        if expect := uses.spec.expect:
            for column in expect.levels:
                uses.add(column, ("datasets", name, "expect", "levels", column), True)
            for column in expect.max_missing if isinstance(expect.max_missing, dict) else ():
                uses.add(column, ("datasets", name, "expect", "max_missing", column), False)
            for column in expect.unique_columns:
                uses.add(column, ("datasets", name, "expect", "unique"), False)
        uses.add(uses.spec.dated_by, ("datasets", name, "dated_by"), False)
        for column in uses.spec.max_ages:
            uses.add(column, ("datasets", name, "expect", "max_age_days", column), False)
        for key, variable in uses.spec.variables.items():
            earlier, keys = uses.spec.derived_sources(key), (key, "compute") if variable.compute else (key,)
            named = [each for each in variable.sources or [key] if each not in earlier]
            uses.mentioned |= dict.fromkeys(named, ("datasets", name, "variables", *keys))
        if len(config.datasets) == 1:
            uses.mentioned |= unused_defaults(config)
        uses.mentioned = {column: at for column, at in uses.mentioned.items() if not uses.stacked(column)}
        for key, columns in uses.spec.wide.values.items() if uses.spec.wide else ():
            for column in columns:
                uses.mentioned |= dict.fromkeys(uses.sources(column), ("datasets", name, "wide", "values", key, column))
        return uses

    def add(self, variable: str | None, at: KeyPath, as_levels: bool) -> None:
        if variable is not None:
            self.variables.setdefault(variable, at)
            if as_levels:
                self.as_levels.add(variable)

    def add_weights(self, at: KeyPath) -> None:
        self.add_weight(self.spec.frequency, (*at, "frequency"))
        if survey := self.spec.survey:
            for column in (
                survey.weights,
                survey.population,
                *(survey.replicates.columns if survey.replicates else ()),
            ):
                self.add_weight(column, (*at, "survey"))
            for column in (survey.strata, survey.clusters):
                self.add(column, (*at, "survey"), True)

    def add_weight(self, column: str | None, at: KeyPath) -> None:
        self.add(column, at, False)
        self.weights |= {column} if column else set()

    def add_model(self, at: KeyPath, spec: ModelSpec) -> None:
        formula, factors = parse_formula(spec.formula), named_as_factors(spec)
        self.add(formula.outcome.column, (*at, "formula"), has_categorical_outcome(spec))
        for column in (*formula.predictors, *formula.offset_columns):
            self.add(column, (*at, "formula"), column in factors)
        for column in formula.grouping_columns:
            self.add(column, (*at, "formula"), True)
        self.add_weight(spec.precision, (*at, "precision"))
        for column in spec.impute.using if spec.impute else ():
            self.add(column, (*at, "impute", "using"), False)
        self.add(spec.trials, (*at, "trials"), False)
        self.add(spec.se.cluster if isinstance(spec.se, Clustering) else None, (*at, "se"), True)
        self.add_rules((*at, "subset"), spec.subset)

    def add_table(self, at: KeyPath, spec: TableSpec) -> None:
        for index, column in enumerate(spec.variables):
            self.add(column, (*at, "variables", index), False)
        for column in spec.grouped_by:
            self.add(column, (*at, "by"), True)
        self.add_rules((*at, "subset"), spec.subset)

    def add_rules(self, at: KeyPath, rules: dict[str, Rule]) -> None:
        for column, rule in rules.items():
            self.add(column, (*at, column), isinstance(rule, list) or bool(rule.other_than))

    def sources(self, variable: str) -> list[str]:
        """What it is made from in the end: the file's columns, and those that `wide` stacks."""
        if not (first := self.spec.derived_key(variable)):
            return [variable]
        keys, found = [first], []
        for key in keys:  # which grows
            earlier = self.spec.derived_sources(key)
            found += [name for name in self.spec.variables[key].sources if name not in earlier]
            keys += [other for other in dict.fromkeys(earlier.values()) if other not in keys]
        return list(dict.fromkeys(found))

    def stacked(self, variable: str) -> str | None:
        """The name under which `wide` makes the variable."""
        return find(variable, [*wide.within, *wide.values]) if (wide := self.spec.wide) else None

    def is_by_occasion(self, variable: str) -> bool:
        return any(map(self.stacked, self.sources(variable)))

    def in_file(self, source: str) -> list[str]:
        if not self.spec.wide or not (name := self.stacked(source)):
            return [source]
        return [column for each in self.spec.wide.values.get(name, ()) for column in self.sources(each)]

    @property
    def takes_rows_for_people(self) -> bool:
        spec = self.spec
        return says(spec.rows or "", PEOPLE) and not (spec.has_ids or spec.frequency or spec.imputation)

    def request(self, source: str) -> Request:
        columns: dict[str, KeyPath] = {}
        for variable, at in self.variables.items():
            for column in (column for each in self.sources(variable) for column in self.in_file(each)):
                columns.setdefault(column, at if column == variable else self.mentioned[column])
        also = names_person if self.takes_rows_for_people else None
        return Request(columns, self.mentioned, source, bool(self.weights or self.spec.saved_weight), also)
