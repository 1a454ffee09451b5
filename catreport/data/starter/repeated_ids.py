"""Finds the columns that say whose a row is, and which of them to cluster on."""

from collections.abc import Iterator, Mapping

import numpy as np

from catreport.data import column_names as names
from catreport.data.column import Categories
from catreport.data.combinations import combined
from catreport.data.sample import Integers
from catreport.data.starter.declarations import MOST_LEVELS
from catreport.data.starter.entries import Entry, Variable
from catreport.data.typer import FEW_VALUES
from catreport.errors import listing

FEW_IDS = 5
FILLED_SHARE = 0.6  # of the grid of people by occasions


def ids_among(variables: Mapping[str, Variable]) -> list[str]:
    """People come before the places that they are in."""
    found = [name for name, variable in variables.items() if _is_named_as_id(variable) or _counts_people_off(variable)]
    if not any(_repeats_by_design(variables[name]) for name in found):
        occasions = [each for name, each in variables.items() if names.says(name, names.OCCASION) and each.sizes.size]
        followed = (name for name, own in variables.items() if any(_is_followed(own, each) for each in occasions))
        found += [name for name in followed if name not in found][:1]
    return sorted(found, key=lambda name: not names.says(name, names.PERSON, names.CREATURE))


def _is_named_as_id(variable: Variable) -> bool:
    name, count = variable.name, variable.distinct
    if names.says(name, names.PLACE):  # a few sites or blocks are a factor
        return count > FEW_VALUES and _has_codes(variable)
    if names.says(name, names.CREATURE):  # `animal` may also be cat or dog
        is_numbered = len(variable.sizes) >= FEW_IDS and all(map(_has_digit, variable.column.categories.levels))
        return (is_numbered or count > FEW_VALUES) and _has_codes(variable)
    if names.names_treatment(name) or names.says(name, names.OCCASION):  # as `arm_id` is
        return names.names_id(name) and count > FEW_VALUES
    if names.says(name, names.NUMBERING) and variable.is_whole and count > MOST_LEVELS:
        return True
    return names.names_id(name) and (count != 2 or names.says(name, names.ID))  # `patient` may be yes or no


def _counts_people_off(variable: Variable) -> bool:
    """1, 1, 2, 2, 2, 3 and so on down the file, which no measurement does unless the rows are sorted by it."""
    numbers = variable.numbers
    if variable.is_factor or not variable.is_whole or names.says(variable.name, names.OCCASION, names.QUANTITY):
        return False
    return bool(
        numbers[0] == 1 and MOST_LEVELS < numbers[-1] < len(numbers) and np.isin(np.diff(numbers), (0, 1)).all()
    )


def _has_digit(level: str) -> bool:
    return any(map(str.isdigit, level))


def _has_codes(variable: Variable) -> bool:
    return variable.is_whole or not len(variable.numbers)


def _is_followed(variable: Variable, occasion: Variable) -> bool:
    """Whatever it is called, each of its values is met once on most occasions."""
    count, rows = len(variable.sizes), len(variable.column.missing)
    if count <= FEW_VALUES or not _has_codes(variable) or variable.column.guess == "dates":
        return False
    if names.says(variable.name, names.OCCASION) or names.names_treatment(variable.name):
        return False
    if rows < max(1.5, FILLED_SHARE * len(occasion.sizes)) * count:
        return False
    cells = combined([each.column.categories.codes for each in (variable, occasion)])
    return bool(cells.max() + 1 == rows)


def _repeats_by_design(variable: Variable) -> bool:
    """A few repeats are slips of the hand or forms sent twice."""
    return bool((variable.sizes > 1).sum() >= max(3, min(len(variable.sizes) / 10, 30)))


def guess_id(dataset: Entry, ids: list[Variable]) -> None:
    repeating = [each for each in ids if _repeats_by_design(each)]
    # Clustering drops the rows that have no id.
    if known := [each for each in repeating if each.present >= 0.9 * len(each.column.missing)]:
        others = [each.name for each in repeating if each is not known[0]]
        doubt = f"its {len(known[0].sizes):,} values repeat, so standard errors are clustered on it"
        dataset.guess("id", known[0].name, f"{doubt}; or {listing(others)}" if others else doubt)
    elif repeating:
        dataset.notes.append(f"'{repeating[0].name}' repeats but is often empty, so rows are taken as independent")


def doubts_about(ids: list[Variable], rows: Integers) -> Iterator[str]:
    """They give rows and no values, as an id itself may identify someone."""
    for each in (each for each in ids if each.distinct > 2):
        if not isinstance(found := each.column.as_categories, Categories):
            yield (
                f"'{each.name}' cannot be read as ids, as when two differ only by case, so it is not clustered on; "
                "name it as the `id`, and `catreport check` says what to mend"
            )
        elif each.sizes.max() > 1 and not _repeats_by_design(each):
            twins = rows[np.isin(found.codes, np.flatnonzero(found.counts() > 1))]
            shown = ", ".join(map(str, twins[:10])) + (f" and {len(twins) - 10:,} more" if len(twins) > 10 else "")
            yield (
                f"'{each.name}' repeats only in rows {shown}, which looks like a slip, so it is not clustered on; "
                "if it is none, name the column as the `id`"
            )
