"""A file that stacks imputed copies of the data, taken apart."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from catreport import limits
from catreport.config.datasets import DatasetSpec
from catreport.data.cell_values import Mask
from catreport.data.column import Categories, Column
from catreport.data.combinations import rows_by_code
from catreport.data.designs import with_weights
from catreport.data.sample import Floats, Integers
from catreport.data.selection import Selection
from catreport.data.variables import Dataset
from catreport.errors import KeyPath, Problem, listing, refusal

ORIGINAL = "0"
TELLING_VALUES = 20  # so many different ones are not imputed alike by chance
MOVED_SHARE = 0.2


def with_copies(stack: Dataset, spec: DatasetSpec) -> Dataset:
    name, at = str(spec.imputation), ("datasets", stack.name, "imputation")
    if (unnumbered := stack[name].missing).any():
        message = f"'{name}' is missing in row {stack.rows[unnumbered.argmax()]}. Every row needs its copy's number."
        raise refusal(message, *at)
    numbering = stack[name].categories
    places = rows_by_code(numbering.codes, len(numbering.levels))
    members = {level: own for level, own in zip(numbering.levels, places, strict=True) if len(own)}
    original = numbering.level(ORIGINAL)
    imputed = [level for level in members if level != original]
    if not 2 <= len(imputed) <= limits.COPIES:
        message = f"'{name}' numbers {len(imputed):,} imputed cop{'y' if len(imputed) == 1 else 'ies'}"
        raise refusal(f"{message}, and pooling takes from 2 to {limits.COPIES}.", *at)
    first = members[imputed[0]]
    for level, own in members.items():
        if len(own) != len(first):
            raise refusal(
                f"Copy {level}, from row {stack.rows[own[0]]}, has {len(own):,} rows, but copy {imputed[0]} has "
                f"{len(first):,}. Each copy must hold every case. In Stata, `mi convert flong` saves them so.",
                *at,
            )
    copies = {level: stack.at(in_order_of(first, own, stack, at)) for level, own in members.items()}
    head, *rest = (with_weights(copies[level], spec) for level in imputed)
    for copy in (head, *rest):
        refuse_other_order(copies.get(original or "", head), copy, original in copies, at)
    return replace(head, later_copies=tuple(rest), original=copies.get(original or ""))


def in_order_of(first: Integers, own: Integers, stack: Dataset, at: KeyPath) -> Integers:
    """One copy's places in the stack, matched with those of the first by the id, if there is one."""
    if not stack.id_columns:
        return own
    ids = stack[str(stack.id)].categories.codes
    first_ids, own_ids = ids[first], ids[own]
    order, own_order = np.argsort(first_ids, kind="stable"), np.argsort(own_ids, kind="stable")
    places, partners = own[own_order], first[order]
    if (differs := own_ids[own_order] != first_ids[order]).any():
        pair = [int(each[differs.argmax()]) for each in (places, partners)]
        row = stack.rows[pair[int(ids[pair].argmin())]]
        raise refusal(f"Row {row} has a value of '{stack.id}' that another copy lacks, or holds less often.", *at)
    return np.asarray(places[np.argsort(order)])


def refuse_other_order(first: Dataset, copy: Dataset, is_original: bool, at: KeyPath) -> None:
    """A column that holds the same values in other places shows that a copy was sorted.

    Observed values may also differ from the original's because each copy has computed its own, such as z scores.
    """
    for name, column in first.columns.items():
        one, other = values_of(column), values_of(copy[name])
        if one is None or other is None:
            continue
        moved = (one != other) & ~column.missing
        if is_original:
            is_sorted = bool(moved.sum() > MOVED_SHARE * len(one) and np.isin(one[moved], other).all())
        else:
            is_shuffle = np.array_equal(np.sort(one[moved]), np.sort(other[moved]))
            is_sorted = is_shuffle and len(np.unique(one[moved])) >= TELLING_VALUES
        if is_sorted:
            raise refusal(
                f"The copies list their rows in different orders: row {copy.rows[moved.argmax()]} is not the case of "
                f"row {first.rows[moved.argmax()]}. Sort them alike, or name their `id` column.",
                *at,
            )


def values_of(column: Column) -> Floats | Integers | None:
    if not isinstance(column.as_numbers, Problem):
        return column.as_numbers
    return column.as_categories.codes if isinstance(column.as_categories, Categories) else None


def require_alike(
    copies: Sequence[Dataset], values: Sequence[Mask | Integers], fault: str, advice: str, at: KeyPath
) -> None:
    for copy, own in zip(copies, values, strict=True):
        if (differs := own != values[0]).any():
            row, twin = copy.rows[differs.argmax()], copies[0].rows[differs.argmax()]
            raise refusal(
                f"The copies differ in their rows: rows {twin} and {row} are one case, but {fault}. {advice}", *at
            )


def require_same_rows(copies: Sequence[Dataset], selections: Sequence[Selection], model: str) -> None:
    reasons, at = [each.reasons for each in selections], ("datasets", copies[0].name, "exclude")
    require_alike(copies, reasons, "`exclude` treats them differently", "Keep imputed columns out of it.", at)
    advice = f"Keep imputed columns out of it ({listing(selections[0].rules)})."
    passing = [each.passing for each in selections]
    require_alike(copies, passing, "only one passes the `subset` or has a weight", advice, ("models", model, "subset"))
    lacking = listing(dict.fromkeys(name for each in selections for name in each.missing))
    advice = f"Impute every copy in full. If one is the original, number it {ORIGINAL}."
    require_alike(copies, [each.usable for each in selections], f"only one lacks {lacking}", advice, ("models", model))
