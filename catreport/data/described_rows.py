"""The rows that a table describes, and which of them count as one."""

from dataclasses import dataclass

import numpy as np

from catreport.config.described_keys import TableSpec
from catreport.config.formula import parse_formula
from catreport.config.models import Clustering
from catreport.config.schema import Config
from catreport.data.cell_values import Mask
from catreport.data.column import any_missing
from catreport.data.combinations import combined
from catreport.data.copies import require_alike
from catreport.data.designs import has_weight
from catreport.data.persons import in_none, persons_of, rows_for_persons, with_one_row_each
from catreport.data.sample import Floats, Integers
from catreport.data.selection import select
from catreport.data.subset import apply_exclusions, meeting_rules, removed_by_each_rule
from catreport.data.variables import Dataset
from catreport.errors import KeyPath, refusal


def rows_of(dataset: Dataset, config: Config, spec: TableSpec, at: KeyPath) -> Mask:
    chosen = [_chosen(copy, config, spec, at) for copy in dataset.copies]
    advice = "Keep imputed columns out of `subset` and `exclude`."
    require_alike(dataset.copies, chosen, "the table would have only one", advice, (*at, "subset"))
    if not chosen[0].any():
        raise refusal(f"No row is left for the table '{at[1]}'. Check its `subset`, and `exclude`.", *at, "subset")
    return chosen[0]


def _chosen(dataset: Dataset, config: Config, spec: TableSpec, at: KeyPath) -> Mask:
    chosen, _ = meeting_rules(dataset, spec.subset, (*at, "subset"))
    if spec.model is None:
        return chosen & (apply_exclusions(dataset)[0] < 0) & has_weight(dataset)
    model = config.models[spec.model]
    if (rows := rows_for_persons(dataset, {spec.model: model})) is not None:
        usable = select(with_one_row_each(dataset, rows), spec.model, model).usable
        persons, analysed = persons_of(dataset), rows[usable]
        is_theirs: Mask = np.isin(persons, persons[analysed])
        return chosen & is_theirs & in_none(removed_by_each_rule(dataset, spec.model, model), len(chosen))
    selection = select(dataset, spec.model, model)
    if spec.per == "observation" or not dataset.has_repeats(selection.passing):
        return chosen & selection.usable
    # Someone who was analysed on any occasion is described from all of them.
    ids = dataset[str(dataset.id)].categories.codes
    is_analysed = selection.usable | np.isin(ids, ids[selection.usable & (ids >= 0)], kind="table")
    return np.asarray(chosen & selection.passing & is_analysed)


@dataclass(frozen=True)
class Units:
    """What a table counts: single rows, people, or people in each group that they have rows in."""

    places: Integers  # in the dataset, of the rows that are described
    codes: Integers | None = None  # of each one's unit, unless it is its own

    @property
    def count(self) -> int:
        return len(self.places) if self.codes is None else int(self.codes.max()) + 1

    def sources(self, known: Mask | None = None) -> Integers:
        """For each unit, the place of one of its rows, and of one with a `known` value if it has any."""
        if self.codes is None:
            return self.places
        found = np.empty(self.count, np.intp)
        found[self.codes] = self.places
        if known is not None:
            found[self.codes[known[self.places]]] = self.places[known[self.places]]
        return found

    def one_of(self, values: Floats) -> Floats:
        return values[self.sources(None if self.codes is None else ~np.isnan(values))]

    def mean_of(self, values: Floats) -> Floats:
        own = values[self.places]
        if self.codes is None:
            return own
        with np.errstate(invalid="ignore"):
            return np.bincount(self.codes, np.nan_to_num(own)) / np.bincount(self.codes, ~np.isnan(own))

    def conflict(self, values: Floats) -> tuple[int, int] | None:
        """The places of two rows of one unit that have different values."""
        if self.codes is None:
            return None
        others = self.sources(~np.isnan(values))[self.codes]
        differs = np.abs(values[self.places] - values[others]) > 0
        return (int(self.places[differs.argmax()]), int(others[differs.argmax()])) if differs.any() else None

    def split_by(self, values: Floats) -> Units:
        assert self.codes is not None
        return Units(self.places, combined([self.codes, np.nan_to_num(values[self.places] + 1).astype(int)]))


def people_of(dataset: Dataset, rows: Mask) -> Units:
    """A row without an id is nobody's."""
    identity = dataset[str(dataset.id)]
    places = np.flatnonzero(rows & ~identity.missing)
    return Units(places, combined([identity.categories.codes[places]]))


def groupings_of(dataset: Dataset, config: Config) -> dict[tuple[str, ...], Floats]:
    """What the id, or any model of the dataset, says that rows share: by its columns, each row's group or NaN."""
    named: list[tuple[str, ...]] = [(dataset.id,)] if dataset.id else []
    for model in (each for each in config.models.values() if each.dataset == dataset.name):
        named += [each.group for each in parse_formula(model.formula).random]
        named += [(model.se.cluster,)] if isinstance(model.se, Clustering) else []
    return {
        names: np.where(
            any_missing(dataset[name] for name in names),
            np.nan,
            combined([dataset[name].categories.codes for name in names]),
        )
        for names in dict.fromkeys(named)
    }
