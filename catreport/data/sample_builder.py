"""One model's variables and row counts, from the rows that were chosen for it."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property

import numpy as np

from catreport import limits
from catreport.config.formula import in_formula, parse_formula
from catreport.config.formula_terms import Formula
from catreport.config.models import ModelSpec
from catreport.data import validity
from catreport.data.attrition import exclusions_of, losses_by_level
from catreport.data.cell_values import Mask
from catreport.data.column import compact
from catreport.data.combinations import combined
from catreport.data.disclosure.counting import rule_for
from catreport.data.random_groups import check_random_terms
from catreport.data.reliability import questionnaires
from catreport.data.repeats import averaging_of
from catreport.data.sample import Factor, Grouping, Integers, Numeric, Rows, Sample, Survey
from catreport.data.selection import Selection
from catreport.data.variables import Dataset
from catreport.errors import InputError, ProblemCollector, listing, refusal, suggestion
from catreport.results.flow import RowFlow


class SampleBuilder:
    def __init__(self, dataset: Dataset, name: str, spec: ModelSpec, selection: Selection, chosen: Mask) -> None:
        self.dataset, self.name, self.spec, self.selection = dataset, name, spec, selection
        self.formula = parse_formula(spec.formula)
        self.used: Rows = slice(None) if chosen.all() else chosen  # a slice copies nothing
        self.frequencies = None if dataset.frequencies is None else dataset.frequencies[chosen]
        self.averaging = averaging_of(dataset, spec, chosen) if spec.within else None
        self.chosen = np.flatnonzero(chosen)[self.averaging.firsts] if self.averaging else self.used
        self.rows: Integers = dataset.rows[self.chosen]
        self.n = len(self.rows) if self.frequencies is None else int(self.frequencies.sum())
        self.dropped_levels: dict[str, list[str]] = {}
        # Variables that share a label could not be told apart in a sentence.
        own = {variable: dataset[variable].label or variable for variable in selection.roles}
        counts = Counter(own.values())
        self.labels = {v: f"{label} ({v})" if counts[label] > 1 and label != v else label for v, label in own.items()}

    def label(self, variable: str) -> str:
        return self.labels.get(variable) or self.dataset[variable].label or variable

    def sample(self) -> Sample:
        findings = ProblemCollector()
        variables: dict[str, Factor | Numeric] = {}
        references = {}
        for variable, role in self.selection.roles.items():
            with findings.gathering():
                variables[variable] = self.numeric(variable) if role == "numeric" else self.factor(variable)
                if isinstance(factor := variables[variable], Factor) and variable in self.spec.references:
                    references[variable] = self.reference(factor)
        findings.raise_any()

        outcome, event = variables[self.formula.outcome.column], None
        if isinstance(outcome, Numeric):
            validity.check_numeric_outcome(outcome, variables, self.rows, self.name, self.spec)
        elif self.spec.outcome_kind == "binary":
            event = validity.event_of(outcome, self.dataset[outcome.name].categories, self.name, self.spec)
        else:
            validity.check_ordinal(outcome, self.dataset[outcome.name], self.name)
            variables[outcome.name] = replace(outcome, ordered=True)
        cluster = self.grouping(self.selection.cluster) if self.selection.cluster else None
        sample = Sample(
            self.formula,
            variables,
            self.rows,
            self.flow(),
            references,
            event,
            self.spec.trials,
            cluster,
            self.owners,
            {each.group: self.grouping(*each.group) for each in self.formula.random},
            tuple(self.spec.within),
            self.survey,
            self.precision(),
            None if self.frequencies is None else self.frequencies.astype(float),
            headcount_rule=rule_for(self.dataset, self.chosen, self.selection.rules, self.label),
        )
        check_random_terms(sample, self.name, self.spec)
        return sample

    def flow(self) -> RowFlow:
        selection = self.selection
        stages = selection.weighted, selection.passing, selection.complete, selection.usable
        read, passing, complete, usable = map(self.dataset.cases, stages)
        used = len(self.averaging.cells) if self.averaging else self.n
        flow: RowFlow = {
            "read": read,
            "excluded": read - passing,
            "dropped": passing - complete,
            "unshared": usable - used,
            "missing": {self.label(variable): count for variable, count in selection.missing.items()},
            "subset": {self.label(variable): rule for variable, rule in selection.rules.items()},
            "dropped_levels": self.dropped_levels,
            "marks": self.marks(),
            "hidden": self.dataset.hidden,
            "noun": None if self.spec.trials and not self.owners else self.dataset.noun,  # it may be the trials'
            "ids": self.owners.count if self.owners else None,
        }
        if selection.exclusions:
            flow["exclusions"] = exclusions_of(self.dataset, selection)
        if flow["dropped"] and (selection.exclusions or self.dataset.noun) and not self.dataset.later_copies:
            factors = [name for name in self.formula.predictors if selection.roles[name] == "categorical"]
            flow["dropped_by"] = {f: own for f in factors if (own := losses_by_level(self.dataset, selection, f))}
        if any(self.dataset[name].scales for name in selection.roles):
            flow["scales"] = questionnaires(self.dataset, selection.roles, np.arange(len(self.dataset.rows))[self.used])
        measured = [name for name in selection.roles if name != self.spec.trials]
        if computed := {key: text for name in measured for key, text in self.dataset[name].expressions.items()}:
            flow["computed"] = computed
        if numbered := {key: own for name in selection.roles for key, own in self.dataset[name].numbered.items()}:
            flow["numbers"] = numbered
        if selection.unknown:
            flow["unknown"] = selection.unknown
        if self.dataset.frequencies is not None:
            flow["tallied_in"] = len(self.dataset.rows)
        if weightless := self.dataset.cases(~selection.weighted):
            flow["weightless"] = weightless
        if self.dataset.headerless:
            flow["headerless"] = True
        if self.dataset.repeated_in:
            flow["repeated_in"] = self.dataset.repeated_in
        if self.dataset.occasions > 1:
            flow["occasions"] = self.dataset.occasions
        if self.spec.within:
            ids = self.dataset[str(self.dataset.id)].categories.codes
            lost = np.setdiff1d(ids[selection.passing & (ids >= 0)], ids[selection.usable])
            if len(lost) or self.averaging:
                flow |= {"incomplete": complete - usable, "lost_ids": len(lost), "averaged": used - len(self.rows)}
        return flow

    def marks(self, imputed: Iterable[str] = ()) -> dict[str, dict[str, int]]:
        """A column of `exclude` meets all rows, one of the subset those left, and the others those that pass it."""
        dataset, selection = self.dataset, self.selection
        met = dict.fromkeys([*selection.missing, *imputed], selection.passing)
        met |= dict.fromkeys(selection.rules, selection.eligible)
        met |= {name: selection.weighted for rules in selection.exclusions.values() for name in rules}
        counts = {
            self.label(name): {mark: n for mark, own in dataset[name].marks.items() if (n := dataset.cases(own & rows))}
            for name, rows in met.items()
        }
        return {label: marks for label, marks in counts.items() if marks}

    def numeric(self, variable: str) -> Numeric:
        column = self.dataset[variable]
        values, rows = column.numbers[self.used], self.dataset.rows[self.used] if self.averaging else self.rows
        validity.check_size(variable, values, rows, self.name)
        numeric = Numeric(variable, self.label(variable), values, column.unit or column.sign)
        if self.averaging:  # then this is the outcome, which is the only number
            validity.check_atoms(Formula(self.formula.outcome, ()), {variable: numeric}, rows, self.name)
            return replace(numeric, values=self.averaging.of(self.formula.outcome, values))
        return numeric

    @cached_property
    def survey(self) -> Survey | None:
        survey = self.dataset.survey and self.dataset.survey.at(self.chosen)
        return survey and replace(survey, weights=survey.weights / survey.weights.mean())

    def precision(self) -> Numeric | None:
        column = self.spec.precision
        return Numeric(column, self.label(column), self.dataset[column].numbers[self.chosen]) if column else None

    def grouping(self, *variables: str) -> Grouping:
        codes = combined([self.dataset[variable].categories.codes[self.chosen] for variable in variables])
        count = int(codes.max()) + 1
        columns = self.dataset.id_columns if variables == (self.dataset.id,) else variables
        return Grouping(":".join(variables), tuple(map(self.label, variables)), compact(codes, count), count, columns)

    @cached_property
    def owners(self) -> Grouping | None:
        """Whose each row is, where the dataset's id is complete and repeats."""
        if self.dataset.id is None or self.dataset[self.dataset.id].missing[self.chosen].any():
            return None
        owners = self.grouping(self.dataset.id)
        return owners if owners.count < self.n else None

    def levels_left(self, variable: str) -> Factor:
        whole, unit = self.dataset[variable].categories, self.dataset[variable].unit
        left = whole.at(self.chosen).present()
        factor = Factor(variable, self.label(variable), left.levels, left.codes, left.ordered, left.file_values, unit)
        return replace(factor, all_levels=whole.steps or whole.levels, declared=whole.declared)

    def factor(self, variable: str) -> Factor:
        factor, column = self.levels_left(variable), self.dataset[variable]
        count, at = len(factor.levels), ("models", self.name, "formula")
        is_outcome = variable == self.formula.outcome.column
        if count == 1 and is_outcome:
            raise validity.constant_outcome(variable, f"'{factor.levels[0]}'", self.name)
        if count == 1:
            message = f"In model '{self.name}', '{variable}' has only one level left, '{factor.levels[0]}'."
            raise refusal(f"{message} Remove it from the formula, or check `subset` and the missing values.", *at)
        if not is_outcome:
            self.refuse_identifier(factor)
        left = set(factor.levels)
        if lost := [level for level in column.categories.levels if level not in left]:
            self.dropped_levels[factor.label] = lost
        return factor

    def auxiliary(self, variable: str) -> Factor:
        factor = self.levels_left(variable)
        self.refuse_identifier(factor, is_auxiliary=True)
        return factor

    def refuse_identifier(self, factor: Factor, is_auxiliary: bool = False) -> None:
        count, rows = len(factor.levels), self.n
        undeclared = self.dataset[factor.name].declared is None
        if count > limits.LEVELS_PER_FACTOR:
            fault = f"but a factor is limited to {limits.LEVELS_PER_FACTOR}"
        elif count == rows or (undeclared and count > 20 and count > 0.9 * rows):
            fault = "so it looks like an ID, a date or free text, and not like groups"
        else:
            return
        message = f"'{factor.name}' has {count:,} levels in {rows:,} rows ({listing(factor.levels, 3)}), {fault}."
        if is_auxiliary:
            raise refusal(f"{message} Remove it from `using`.", "models", self.name, "impute", "using")
        raise refusal(
            f"{message} Remove it from the formula. If it identifies people or sites, name it as the dataset's `id`, "
            f"or write `(1 | {in_formula(factor.name)})` in its place.",
            *("models", self.name, "formula"),
        )

    def reference(self, factor: Factor) -> str:
        typed = self.spec.references[factor.name]
        level = self.dataset[factor.name].categories.level(typed)
        if level is not None and level in factor.levels:
            return level
        raise self.no_reference(factor, typed, known=level is not None or self.dataset.is_part)

    def no_reference(self, factor: Factor, typed: str, known: bool) -> InputError:
        fault = f"has no rows in model '{self.name}'" if known else "is not one of its levels"
        message = f"The reference of '{factor.name}', '{typed}', {fault}. {suggestion(typed, factor.levels)}"
        return refusal(message, "models", self.name, "references", factor.name)
