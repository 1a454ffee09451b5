"""Why a column cannot be read, or not as numbers, and what to add to the config."""

import re

from catreport.config.spelling import find, list_in_yaml
from catreport.data.column_values import ColumnValues
from catreport.data.levels import label_of
from catreport.data.missing_codes import are_upper_case_codes
from catreport.errors import Problem


def fault_of(values: ColumnValues) -> Problem | None:
    """What is wrong whichever type the column has."""
    if values.missing.all():
        message = f"'{values.place.name}' has no values: every row is empty or marked as missing."
        return values.place.problem(f"{message} If its cells are formulas, open the workbook and save it again.")
    if values.spec.range:
        low, high = values.spec.range
        outside = ((values.reading.numbers < low) | (values.reading.numbers > high)) & ~values.missing
        if not values.is_numbers or values.reading.two_ways is not None:
            return not_numbers(values)
        if outside.any():
            value, words = values.where(outside)
            advice = f"Mend the value, widen the range, or add `missing: {list_in_yaml([value])}` beside it."
            return values.place.problem(f"{words}, outside its `range` of {low:g} to {high:g}. {advice}", "range")
    return na_among_codes(values)


def na_among_codes(values: ColumnValues) -> Problem | None:
    settled = values.spec.names or find("NA", [*values.dataset.missing, *values.spec.missing])
    if settled or values.mostly_numbers or not (na := values.cells.among(["NA"]) & values.missing).any():
        return None
    if not are_upper_case_codes(values.some_values):
        return None
    levels = list_in_yaml(sorted([*values.some_values, "NA"])) if len(values.some_values) < 20 else "[NA, ...]"
    return values.place.problem(
        f"{values.where(na)[1]}, among codes such as '{values.some_values[0]}'. If it is one of them, as North America "
        f"is, add {values.place.line(f'levels: {levels}')}. If it marks a missing value, add {_marking(values, 'NA')}."
    )


def not_numbers(values: ColumnValues) -> Problem | None:
    if (stray := values.stray & ~values.missing & ~values.skipped).any():
        value, words = values.where(stray)
        if not values.mostly_numbers:
            return values.place.problem(f"{words}, so it is text, but it is used as a number.")
        return values.place.problem(
            f"{words}, among numbers. Mend the value or, if it marks a missing one, add {_marking(values, value)}. "
            "If it stands for a number, as a top code does, give that in `numbers`. "
            "For a factor, add `type: categorical` there."
        )
    if values.reading.two_ways is not None and (two_ways := values.reading.two_ways & ~values.missing).any():
        value, words = values.where(two_ways)
        marks = ("comma", "point") if "," in value else ("point", "comma")
        return Problem(
            f"{words}, which reads two ways. Add `decimal: {marks[0]}` to the dataset if it means "
            f"{value.replace(',', '.')}, or `decimal: {marks[1]}` if it means {re.sub('[.,]', '', value)}.",
            ("datasets", values.place.dataset),
        )
    return _mark_among_values(values) or _labelled_no_answer(values) or far_code(values, as_level=False)


def _mark_among_values(values: ColumnValues) -> Problem | None:
    shared = values.coded(values.unlisted(values.dataset.missing)) & ~values.coded(values.spec.missing)
    if not shared.any():
        return None
    numbers = values.reading.numbers
    low, high = numbers[~values.missing].min(), numbers[~values.missing].max()
    if not (within := shared & (numbers > low) & (numbers < high)).any():
        return None
    value, words = values.where(within)
    return Problem(
        f"{words}, which the dataset's `missing` marks, but it lies among the column's other values ({low:g} to "
        f"{high:g}) and may be a real one. Move the mark to the variables that use it, as in "
        f"{_marking(values, value)}.",
        ("datasets", values.place.dataset, "missing"),
    )


def _labelled_no_answer(values: ColumnValues) -> Problem | None:
    if values.spec.range or not values.no_answers:
        return None
    code, label = next(iter(values.no_answers.items()))
    words = values.where(values.coded([code]))[1]
    codes = [code.removesuffix(".0") for code in values.no_answers]
    return values.place.problem(
        f"{words}, which the file labels '{label}' but does not mark as missing. Add {_marking(values, *codes)}, "
        "or a `range` there if it is a real value."
    )


def far_code(values: ColumnValues, as_level: bool) -> Problem | None:
    """A level that the file labels needs no doubt: its name shows in the report, and `ordering` judges it."""
    codes = [code for code in values.far_codes if not (as_level and label_of(values.raw, code, float(code)))]
    if not codes:
        return None
    numbers, far = values.reading.numbers[~values.missing & ~values.stray], values.coded(codes)
    others = values.reading.numbers[~values.missing & ~values.stray & ~far]
    ends = f"`range: [{numbers.min():.15g}, {numbers.max():.15g}]`"
    return values.place.problem(
        f"{values.where(far)[1]}, far from its other values ({others.min():g} to {others.max():g}), so it looks like "
        f"a code for a missing value. If it is, add {_marking(values, *codes)}. If it is real, add a range that holds "
        f"it there, such as {ends}."
    )


def _marking(values: ColumnValues, *marks: str) -> str:
    return values.place.line(f"missing: {list_in_yaml([*values.spec.missing, *marks])}")
