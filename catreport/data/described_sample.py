"""The values that a table of the data is computed from, with one for each case or person."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from catreport import limits
from catreport.config.described_keys import DescriptivesSpec, TableSpec
from catreport.config.schema import Config
from catreport.config.spelling import in_yaml, list_in_yaml
from catreport.data.cell_values import Mask
from catreport.data.column import BINARY_PAIRS, affirmative
from catreport.data.combinations import combined
from catreport.data.described_kinds import summaries_of, values_for
from catreport.data.described_rows import Units, groupings_of, people_of, rows_of
from catreport.data.disclosure.cell_sizes import Tabulation
from catreport.data.disclosure.counting import rule_for
from catreport.data.disclosure.described_cell_sizes import Columns, by_groups, checked
from catreport.data.disclosure.headcount_rule import HeadcountRule
from catreport.data.reliability import mean_reliability, questionnaires
from catreport.data.sample import Floats, Integers, Replication, Stages
from catreport.data.subset import apply_exclusions, apply_rules
from catreport.data.variables import Dataset
from catreport.errors import InputError, KeyPath, ProblemCollector, refusal
from catreport.results.described import Coverage, Summary, Variable
from catreport.results.flow import Questionnaire


@dataclass(frozen=True)
class Measured:
    variable: Variable
    copies: tuple[Floats, ...]  # a number, a day or the place of a level, and NaN where there is none


@dataclass(frozen=True)
class DescribedSample:
    coverage: Coverage
    variables: list[Measured]
    frequencies: Floats | None
    design: Stages | Replication | None  # a survey's
    weights: tuple[Floats | None, ...]  # in each copy: the survey's, or the frequencies
    headcount_rule: HeadcountRule | None  # these two: under `privacy`
    tabulation: Tabulation | None = None


@dataclass(frozen=True)
class GroupedSample:
    sample: DescribedSample
    by: dict[str, str]  # each column's label
    groups: list[dict[str, str]]
    members: tuple[Integers, ...]  # in each copy, the place of each one's group, or −1
    overlapping: bool
    smd: bool
    total: bool


class Describer:
    """One table's way from its dataset."""

    def __init__(self, dataset: Dataset, config: Config, spec: TableSpec, at: KeyPath) -> None:
        self.dataset, self.config, self.spec, self.at = dataset, config, spec, at
        self.copies = _copies_to_describe(dataset)
        self.summaries = summaries_of(dataset, config, spec, at)
        self.rows = rows_of(dataset, config, spec, at)
        self.people = people_of(dataset, self.rows) if dataset.has_repeats(self.rows) else None
        self.is_per_person = self.people is not None and spec.per == "person"
        self.units = self.people if self.people and self.is_per_person else Units(np.flatnonzero(self.rows))
        for name in spec.grouped_by:
            if self.units.conflict(groups := values_for(self.copies[0][name], "counts")):
                self.units = self.units.split_by(groups)

    @property
    def frequencies(self) -> Floats | None:
        given = self.dataset.frequencies
        return None if given is None or self.is_per_person else given[self.units.places].astype(float)

    def label(self, name: str) -> str:
        """Variables that share one could not be told apart."""
        own = self.dataset[name].label or name
        is_shared = sum((self.dataset[other].label or other) == own for other in self.summaries) > 1
        return f"{own} ({name})" if is_shared and own != name else own

    def variables(self, names: Sequence[str]) -> list[Measured]:
        findings, found = ProblemCollector(), []
        for name in names:
            with findings.gathering():
                found.append(self.measured(name, self.summaries[name]))
        findings.raise_any()
        return found

    def measured(self, name: str, summary: Summary) -> Measured:
        is_averaged, copies = name in self.spec.average and self.is_per_person, []
        for copy in self.copies:
            values = values_for(copy[name], summary)
            if not is_averaged and (conflict := self.units.conflict(values)):
                raise self.varying(name, conflict, may_average=summary in ("mean", "median"))
            copies.append(self.units.mean_of(values) if is_averaged else self.units.one_of(values))
        column, levels = self.dataset[name], list[str]()
        if summary == "counts":
            levels, copies = _levels_left(column.categories.levels, copies)
        variable = Variable(
            name=name,
            label=self.label(name),
            unit=column.unit or column.sign,
            summary=summary,
            levels=levels,
            yes=_yes_of(levels),
            whole=not any((np.floor(each) < each).any() for each in copies),
            averaged=is_averaged,
        )
        return Measured(variable, tuple(copies))

    def varying(self, name: str, conflict: tuple[int, int], may_average: bool = False) -> InputError:
        first, second = sorted(self.dataset.rows[list(conflict)])
        where = f"between the occasions of row {first}" if first == second else f"in rows {first} and {second}"
        ways = ["choose one occasion with `subset`"]
        ways += ["give each a column with `by`"] * isinstance(self.spec, DescriptivesSpec)
        ways += [f"take each person's mean with `average: [{in_yaml(name)}]`"] * may_average
        return refusal(
            f"The table '{self.at[1]}' counts each '{self.dataset.id}' once, but '{name}' differs within one, {where}. "
            f"If that is no slip, {', '.join(ways)}, or count every row with `per: observation`.",
            *(*self.at, "variables"),
        )

    def sample(self, variables: list[Measured], kept: Mask | slice = slice(None)) -> DescribedSample:
        """Of the units that are `kept`."""
        dataset, places = self.dataset, self.units.sources()[kept]
        if dataset.survey and (conflict := self.units.conflict(dataset.survey.weights)):
            raise self.varying(dataset.survey.label, conflict)
        if dataset.id is None and "per" not in self.spec.model_fields_set:
            self.refuse_unnamed_people(variables)
        frequencies = None if self.frequencies is None else self.frequencies[kept]
        people = dataset.count_ids(places) if self.people else 0
        cases = len(places) if frequencies is None else int(frequencies.sum())
        columns = [dataset[each.variable["name"]] for each in variables]
        _, rules = apply_rules(dataset, self.spec.subset, self.at)
        imputes = any(each.impute and each.dataset == dataset.name for each in self.config.models.values())
        coverage = Coverage(
            title=self.spec.title,
            dataset=dataset.name,
            model=self.spec.model,
            subset={self.label(name): rule for name, rule in rules.items()},
            after_exclusions=bool((apply_exclusions(dataset)[0] >= 0).any()),
            n=people if self.is_per_person else cases,
            noun=dataset.noun,
            per_person=self.is_per_person,
            ids=people if self.people and not self.is_per_person else None,
            without_id=dataset.cases(self.rows & dataset[str(dataset.id)].missing) if self.is_per_person else 0,
            weights=dataset.survey.label if dataset.survey else None,
            before_imputation=not self.copies[1:] and (bool(dataset.original) or imputes),
            copies=len(self.copies) if self.copies[1:] else None,
            scales=self.scales(variables, kept),
            computed={key: text for column in columns for key, text in column.expressions.items()},
            numbers={key: own for column in columns for key, own in column.numbered.items()},
        )
        return DescribedSample(
            coverage,
            [replace(each, copies=tuple(copy[kept] for copy in each.copies)) for each in variables],
            frequencies,
            dataset.survey.design.at(places) if dataset.survey else None,
            tuple(copy.survey.weights[places] if copy.survey else frequencies for copy in self.copies),
            rule_for(dataset, places, rules, self.label),
        )

    def refuse_unnamed_people(self, variables: list[Measured]) -> None:
        """A value that all rows of a model's group share would count once for each of them."""
        for names, groups in groupings_of(self.dataset, self.config).items():
            own = groups[self.units.places]
            if not len(known := np.flatnonzero(~np.isnan(own))):
                continue
            members = Units(known, combined([own[known].astype(int)]))
            for each in variables if members.count < len(known) else ():
                values = each.copies[0]
                if np.fmin.reduce(values) < np.fmax.reduce(values) and not members.conflict(values):
                    raise refusal(
                        f"'{each.variable['name']}' has one value for each '{':'.join(names)}', which the table "
                        f"'{self.at[1]}' would count once in every row. If those are people, add "
                        f"`id: {list_in_yaml(names)}` to the dataset. If the rows are, add `per: observation` here.",
                        *self.at,
                    )

    def scales(self, variables: list[Measured], kept: Mask | slice) -> list[Questionnaire]:
        """Each on the rows that its scores come from. A mean of several scores has a reliability of its own."""
        names = [each.variable["name"] for each in variables if not each.variable["averaged"]]
        copies = []
        for copy in self.copies:
            found = {
                scale["name"]: scale
                for name in names
                if copy[name].scales
                for scale in questionnaires(copy, [name], self.units.sources(~copy[name].missing)[kept])
            }
            copies.append(list(found.values()))
        return mean_reliability(copies) if copies[1:] else copies[0]


def _copies_to_describe(dataset: Dataset) -> list[Dataset]:
    """The original, if the file has it, unless each imputed copy has weights of its own."""
    copies = dataset.copies
    weights = [copy.survey.weights for copy in copies if copy.survey]
    if dataset.original is None or any((each != weights[0]).any() for each in weights):
        return copies
    return [replace(dataset.original, survey=dataset.survey, frequencies=dataset.frequencies)]


def grouped_sample(dataset: Dataset, config: Config, name: str) -> GroupedSample:
    spec, at = config.descriptives[name], ("descriptives", name)
    describer = Describer(dataset, config, spec, at)
    sample = describer.sample(describer.variables(list(describer.summaries)))
    by = [describer.measured(column, "counts") for column in spec.by]
    shape = [len(each.variable["levels"]) for each in by]
    cells = [np.full(describer.units.count, 0 if by else np.nan) for _ in describer.copies]
    for each, size in zip(by, shape, strict=True):
        cells = [cell * size + copy for cell, copy in zip(cells, each.copies, strict=True)]
    present, members = _levels_left(list(np.ndindex(*shape)), cells)
    if len(present) > limits.DESCRIBED_GROUPS:
        message = f"`by` makes {len(present)} groups, but a table is limited to {limits.DESCRIBED_GROUPS}."
        raise refusal(message, *at, "by")
    if by and not present:
        raise refusal(f"No row of the table '{name}' has a group. Check `by` and `subset`.", *at, "by")
    if rule := sample.headcount_rule:
        tables = [
            by_groups(rule, in_copy(sample.variables, copy), in_copy(by, copy)) for copy in range(len(describer.copies))
        ]
        sample = replace(sample, tabulation=checked(tables, [each.variable for each in sample.variables], at))
    overlapping = describer.is_per_person and describer.units.count > sample.coverage["n"]
    return GroupedSample(
        sample,
        {each.variable["name"]: each.variable["label"] for each in by},
        [
            {each.variable["name"]: each.variable["levels"][i] for each, i in zip(by, cell, strict=True)}
            for cell in present
        ],
        tuple(np.nan_to_num(each, nan=-1).astype(np.int8) for each in members),
        overlapping,
        spec.smd and len(present) > 1,
        spec.total and not overlapping,
    )


def in_copy(variables: Sequence[Measured], copy: int) -> Columns:
    return [(each.variable, each.copies[copy]) for each in variables]


def _levels_left[Level](levels: Sequence[Level], copies: list[Floats]) -> tuple[list[Level], list[Floats]]:
    """Those that some copy has, and the places among them."""
    codes = [np.nan_to_num(each, nan=len(levels)).astype(int) for each in copies]
    kept = np.sum([np.bincount(each, minlength=len(levels) + 1)[:-1] for each in codes], axis=0) > 0
    places = np.append(np.cumsum(kept) - 1, np.nan)
    return [level for level, is_kept in zip(levels, kept, strict=True) if is_kept], [places[each] for each in codes]


def _yes_of(levels: list[str]) -> str | None:
    """Of a variable that holds only yes and no, or their like. It may be a level that nobody has."""
    answers = [affirmative(level) for level in levels]
    if answers == [False]:
        return dict(BINARY_PAIRS).get(levels[0].casefold(), "1")
    return levels[answers.index(True)] if answers in ([True], [True, False], [False, True]) else None
