"""Makes each derived variable once, after those that it is made from."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow as pa

from catreport import limits
from catreport.config.datasets import DatasetSpec
from catreport.config.expression import in_print
from catreport.config.spelling import find
from catreport.config.variable_spec import VariableSpec
from catreport.data.cell_values import Mask
from catreport.data.column import Column, Place, any_missing
from catreport.data.computing import computed
from catreport.data.derived import from_indicators, recoded
from catreport.data.readers.table import RawColumn
from catreport.data.sample import Floats, Integers
from catreport.data.scale_items import Items
from catreport.data.scoring import answers_of, scores_of
from catreport.data.typer import made_column
from catreport.errors import InputError

Reader = Callable[[str, str, VariableSpec, bool], Column]  # from a source, a key, its declaration and `as_levels`

ANY_NUMBER = [-limits.MAGNITUDE, limits.MAGNITUDE]  # as a `range`, it says that 99 is no code


@dataclass
class Deriver:
    dataset: str
    spec: DatasetSpec
    read: Reader
    rows: Integers
    made: dict[tuple[str, bool], Column] = field(default_factory=dict)

    def derive(self, key: str, as_levels: bool) -> Column:
        if (key, as_levels) not in self.made:
            self.made[key, as_levels] = self.make(key, as_levels)
        return self.made[key, as_levels]

    def make(self, key: str, as_levels: bool) -> Column:
        spec, place, earlier = self.spec.variables[key], Place(self.dataset, key), self.spec.derived_sources(key)
        if spec.source and not earlier:
            return recoded(self.read(spec.source, key, spec, as_levels), spec, self.rows)
        are_levels = bool(spec.indicators)
        sources = {
            name: self.derive(earlier[name], are_levels) if name in earlier else self.plain(name, spec)
            for name in spec.sources
        }
        scales = tuple({each.name: each for source in sources.values() for each in source.scales}.values())
        expressions = {name: text for source in sources.values() for name, text in source.expressions.items()}
        numbered = {name: own for source in sources.values() for name, own in source.numbered.items()}
        if spec.items and spec.numbers:  # told once, and not for each item
            numbered = {name: own for name, own in numbered.items() if own != spec.numbers}
            numbered[spec.label or key] = spec.numbers
        try:
            if spec.indicators:
                column = from_indicators(sources, spec, place, self.rows)
            elif spec.source and spec.numbers:
                message = f"'{spec.source}' is derived, and `numbers` is for text in the file. Give it to that column."
                raise InputError(place.problem(message, "numbers"))
            elif spec.source:
                column = self.copy(sources[spec.source], spec, place, as_levels)
            elif spec.compute:
                column = self.of_numbers(computed(spec.compute, sources, place, self.rows), spec, place, as_levels)
                labels = {name: self.label(name, key, source) for name, source in sources.items()}
                # "Age was computed as age × 12" would be a circle.
                labels |= {name: f"the recorded {label}" for name, label in labels.items() if label == self.label(key)}
                expressions[self.label(key)] = in_print(spec.compute, labels)
            else:
                answers = answers_of(sources, spec, place, self.rows)
                column = self.of_scores(scores_of(answers, spec), spec, place, as_levels)
                scales += (Items(key, spec, answers, np.arange(len(answers))),)
        except InputError as error:  # it is told where the variable is used, like a fault in a file's column
            missing = any_missing(sources.values())
            return Column(place, missing, error.problems[0], error.problems[0], "numeric", spec.declared_type)
        column = replace(column, marks=marks_of([*sources.values(), column]), scales=scales, expressions=expressions)
        return recoded(replace(column, numbered=numbered), spec, self.rows)

    def label(self, name: str, user: str | None = None, source: Column | None = None) -> str:
        """In its `user`'s own definition, a name means the file's column. A shared label tells nothing apart."""
        key, declared = find(name, self.spec.variables), self.spec.variables
        label = declared[key].label if key and key != user else None
        if label and sum(each.label == label for each in declared.values()) > 1:
            return f"{label} ({name})"
        return label or (source and source.label) or name

    def plain(self, name: str, user: VariableSpec) -> Column:
        own = self.spec.variables.get(find(name, self.spec.variables) or "")
        is_settled = user.responses and not (own and own.range)
        spec = VariableSpec(missing=user.missing, numbers=user.numbers, range=ANY_NUMBER if is_settled else None)
        if user.compute and own and own.type == "numeric":  # however much it looks like dates
            spec = spec.model_copy(update={"type": own.type})
        return self.read(name, name, spec, bool(user.indicators))

    def copy(self, source: Column, spec: VariableSpec, place: Place, as_levels: bool) -> Column:
        if isinstance(source.as_numbers, np.ndarray):
            column = self.of_numbers(source.as_numbers, spec, place, as_levels)
            return replace(column, guess=source.guess, as_days=source.as_days)
        levels = source.categories
        cells = pa.array(levels.levels, pa.string()).take(pa.array(levels.codes, mask=source.missing))
        raw = RawColumn(pa.chunked_array([cells]), order=levels.levels, ordered=levels.ordered)
        return replace(made_column(raw, self.rows, self.spec, spec, place, True), as_days=source.as_days)

    def of_scores(self, scores: Floats, spec: VariableSpec, place: Place, as_levels: bool) -> Column:
        column = self.of_numbers(scores, spec.model_copy(update={"missing": []}), place, as_levels)
        if spec.responses and not spec.range:
            low, high = (end * (len(spec.items) if spec.sum_of else 1) for end in spec.responses)
            column = replace(column, bounds=(low, high))
        return replace(column, guess="numeric")

    def of_numbers(self, numbers: Floats, spec: VariableSpec, place: Place, as_levels: bool) -> Column:
        """They are a quantity, unless there are just two of them."""
        if np.isnan(numbers).all():
            raise InputError(place.problem(f"'{place.name}' has no values: every row lacks too much of its sources."))
        raw = RawColumn(pa.chunked_array([pa.array(numbers, from_pandas=True)]), decimal="point")
        column = made_column(
            raw, self.rows, self.spec, spec.model_copy(update={"range": spec.range or ANY_NUMBER}), place, as_levels
        )
        bounds = column.bounds if spec.range else (-np.inf, np.inf)
        return replace(column, guess="categorical" if column.distinct == 2 else "numeric", bounds=bounds, as_days=None)


def marks_of(sources: Iterable[Column]) -> dict[str, Mask]:
    marks: dict[str, Mask] = {}
    for source in sources:
        marks |= {mark: marks.get(mark, marked) | marked for mark, marked in source.marks.items()}
    return marks
