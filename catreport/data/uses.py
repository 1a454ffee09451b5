"""Which variables a config uses, and how."""

from dataclasses import dataclass, field

from catreport.config.datasets import DatasetSpec, VariableSpec
from catreport.config.formula import parse_formula
from catreport.config.models import Clustering, ModelSpec
from catreport.config.resolve import unused_defaults
from catreport.config.schema import Config
from catreport.config.spelling import find
from catreport.data.readers.table import Request
from catreport.errors import KeyPath


def has_categorical_outcome(spec: ModelSpec) -> bool:
    return spec.outcome_kind == "ordered" or (spec.outcome_kind == "binary" and spec.trials is None)


def named_as_factors(spec: ModelSpec) -> set[str]:
    return {*spec.references, *spec.coding, *parse_formula(spec.formula).categorical}


@dataclass
class Uses:
    """Of one dataset. Variables are spelt as the config spells them, each with a key that names it."""

    spec: DatasetSpec
    variables: dict[str, KeyPath] = field(default_factory=dict)
    as_levels: set[str] = field(default_factory=set)
    mentioned: dict[str, KeyPath] = field(default_factory=dict)

    @classmethod
    def of(cls, config: Config, name: str) -> Uses:
        uses = cls(config.datasets[name])
        for model, spec in config.models.items():
            if spec.dataset == name:
                uses.add_model(("models", model), spec)
        uses.add(config.for_each, ("for_each",), True)
        uses.add(uses.spec.id, ("datasets", name, "id"), True)
        if expect := uses.spec.expect:
            for column in expect.levels:
                uses.add(column, ("datasets", name, "expect", "levels", column), True)
            for column in expect.max_missing if isinstance(expect.max_missing, dict) else ():
                uses.add(column, ("datasets", name, "expect", "max_missing", column), False)
        for key, variable in uses.spec.variables.items():
            uses.mentioned |= dict.fromkeys(variable.sources or [key], ("datasets", name, "variables", key))
        if len(config.datasets) == 1:
            uses.mentioned |= unused_defaults(config)
        return uses

    def add(self, variable: str | None, at: KeyPath, as_levels: bool) -> None:
        if variable is not None:
            self.variables.setdefault(variable, at)
            if as_levels:
                self.as_levels.add(variable)

    def add_model(self, at: KeyPath, spec: ModelSpec) -> None:
        formula, factors = parse_formula(spec.formula), named_as_factors(spec)
        self.add(formula.outcome.column, (*at, "formula"), has_categorical_outcome(spec))
        for column in (*formula.predictors, *(atom.column for atom in formula.offsets)):
            self.add(column, (*at, "formula"), column in factors)
        self.add(spec.trials, (*at, "trials"), False)
        self.add(spec.se.cluster if isinstance(spec.se, Clustering) else None, (*at, "se"), True)
        for column, rule in spec.subset.items():
            self.add(column, (*at, "subset", column), isinstance(rule, list))

    def derived(self, variable: str) -> tuple[str, VariableSpec] | None:
        """The declaration of a derived variable. `Age: {from: age}` leaves `age` the file's column."""
        declared = self.spec.variables
        key = find(variable, declared)
        if key is None or not declared[key].sources or (key != variable and variable in declared[key].sources):
            return None
        return key, declared[key]

    def request(self, source: str) -> Request:
        columns: dict[str, KeyPath] = {}
        for variable, at in self.variables.items():
            derived = self.derived(variable)
            for column in derived[1].sources if derived else [variable]:
                columns.setdefault(column, self.mentioned[column] if derived else at)
        return Request(columns, self.mentioned, source)
