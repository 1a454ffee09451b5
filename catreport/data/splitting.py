"""A dataset's groups under `for_each`."""

import hashlib
import pickle
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from catreport import limits
from catreport.data.column import Categories, Column
from catreport.data.combinations import rows_by_code
from catreport.data.sample import Integers
from catreport.data.variables import Dataset
from catreport.errors import Problem, refusal

NO_GROUP = "(missing)"


def _grouping(dataset: Dataset, column: str) -> Categories:
    """Rows without a value form a group of their own, so that they do not vanish unseen."""
    categories = dataset[column].categories
    if dataset[column].missing.any():
        levels = tuple(dict.fromkeys([*categories.levels, NO_GROUP]))
        codes = np.where(categories.codes < 0, levels.index(NO_GROUP), categories.codes.astype(np.int32))
        categories = Categories(levels, codes, categories.ordered)
    categories = categories.present()
    if len(categories.levels) > limits.GROUPS:
        message = f"'{column}' has {len(categories.levels):,} values, but `for_each` is limited to {limits.GROUPS:,}."
        raise refusal(message, "for_each")
    return categories


def groups(dataset: Dataset, column: str) -> list[str]:
    """The names that `split` yields, in its order."""
    return list(_grouping(dataset, column).levels)


def split(dataset: Dataset, column: str) -> Iterator[tuple[str, Dataset]]:
    """Each group's rows, with the types of the whole. A part holds no other group's values, levels or counts."""
    categories = _grouping(dataset, column)
    members = rows_by_code(categories.codes, len(categories.levels))
    for level, chosen in zip(categories.levels, members, strict=True):
        yield level, _part(dataset, chosen)


def _part(dataset: Dataset, chosen: Integers) -> Dataset:
    """Its hash is published and tells the next build whether the data changed, so it must hold across releases."""
    part = dataset.at(chosen, Column.take)
    digest = hashlib.sha256((part.rows + dataset.headerless).tobytes())  # numbered as under a header
    for column in {id(each): each for each in part.columns.values()}.values():
        digest.update(repr((column.place, column.label, column.guess, column.sign)).encode())
        if isinstance(column.as_days, np.ndarray):
            digest.update(column.as_days.tobytes())
        for items in column.scales:
            digest.update(items.answers.tobytes())
        if not isinstance(column.as_numbers, Problem):
            digest.update(column.as_numbers.tobytes())
        if isinstance(categories := column.as_categories, Categories):
            digest.update(repr((categories.levels, categories.ordered, categories.file_values)).encode())
            digest.update(categories.codes.tobytes())
    digest.update(pickle.dumps(part.survey, protocol=5) if part.survey else b"")
    copies = tuple(_part(copy, chosen) for copy in dataset.later_copies)
    original = dataset.original and _part(dataset.original, chosen)
    digest.update("".join(each.sha256 for each in (*copies, original) if each).encode())
    return replace(part, sha256=digest.hexdigest(), is_part=True, later_copies=copies, original=original)
