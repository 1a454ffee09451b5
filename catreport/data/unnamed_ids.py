"""A file with several rows for each person, whose config calls the rows people and names no id."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from catreport.config.spelling import in_yaml
from catreport.data.column_names import names_person
from catreport.data.combinations import combined
from catreport.data.readers.table import RawTable
from catreport.data.sample import Integers
from catreport.data.variables import Dataset
from catreport.errors import refusal

FEWEST_IDS = 10  # `patient` may also be yes or no
REPEATING_SHARE = 0.1  # fewer are slips of the hand


def possible_ids(table: RawTable) -> dict[str, Integers]:
    """Each such column's codes, with −1 for an empty cell."""
    found = {}
    for name, place in table.positions.items():
        if place in table.columns and names_person(name):
            cells = table.columns[place].cells.cast(pa.string())
            values = pc.unique(cells).drop_null()
            found[name] = pc.index_in(cells, values.filter(pc.not_equal(values, ""))).fill_null(-1).to_numpy()
    return found


def refuse_unnamed_id(dataset: Dataset, ids: dict[str, Integers], for_each: str | None) -> None:
    """One column that tells all rows apart is enough, and each report of `for_each` may number its own people."""
    groups: Integers = dataset[for_each].categories.codes if for_each else np.zeros(len(dataset.rows), int)
    repeating = []
    for name, codes in ids.items():
        if codes.max() + 1 >= FEWEST_IDS:
            known = codes >= 0
            sizes = np.bincount(combined([groups[known], codes[known]]))
            if np.mean(sizes > 1) < REPEATING_SHARE:
                return
            repeating.append((in_yaml(name), len(sizes)))
    for name, count in repeating:
        raise refusal(
            f"`rows` says that the {len(dataset.rows):,} rows are {dataset.noun}, but '{name}' has only {count:,} "
            f"different values. If it tells whose a row is, add `id: {name}`. If each group numbers its own "
            f"{dataset.noun}, add `id: [GROUP, {name}]`. If neither holds, remove `rows`.",
            *("datasets", dataset.name, "rows"),
        )
