"""Whose each row is."""

from collections.abc import Sequence

import numpy as np

from catreport.data.column import Categories, Column, Place, any_missing
from catreport.data.combinations import combined
from catreport.data.sample import Integers
from catreport.errors import Problem


def id_of_columns(parts: Sequence[Column], place: Place) -> Column:
    """It is missing where any part is."""
    missing, label = any_missing(parts), place.name
    if fault := next((part.as_categories for part in parts if isinstance(part.as_categories, Problem)), None):
        return Column(place, missing, fault, fault, "categorical")
    if any(part.label for part in parts):
        label = " and ".join(part.label or part.place.name for part in parts)
    codes = np.where(missing, -1, combined([part.categories.codes for part in parts]))
    return id_of_codes(codes, place, label)


def id_of_codes(codes: Integers, place: Place, label: str | None = None) -> Column:
    categories = Categories(tuple(map(str, range(1, codes.max() + 2))), codes, ordered=False)
    no_number = place.problem(f"'{place.name}' is an id, but it is used as a number.")
    return Column(place, codes < 0, no_number, categories, "categorical", "categorical", label)
