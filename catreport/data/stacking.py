"""From a column per occasion to a row per occasion. Each of the file's rows is followed by its own other occasions."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from catreport.config.datasets import WideSpec
from catreport.config.spelling import as_number, fold
from catreport.data.column import Categories, Column, Guess, Place, compact
from catreport.errors import Problem


def occasions_of(wide: WideSpec | None) -> list[tuple[str, ...]]:
    """The combinations of levels, in order of first mention. Any other file has one, of no levels."""
    return list(dict.fromkeys(levels for own in wide.occasions.values() for levels in own)) if wide else [()]


def repeated(column: Column, times: int) -> Column:
    return column if times == 1 else column.at(np.arange(len(column.missing)).repeat(times))


def stacked(sources: Sequence[Column | None], place: Place) -> Column:
    """One source for each occasion, or None where the variable was not measured."""
    given = [source for source in sources if source]
    rows = len(given[0].missing)

    def interleaved(parts: Sequence[np.ndarray], absent: object) -> np.ndarray:
        remaining = iter(parts)
        return np.column_stack([next(remaining) if each else np.full(rows, absent) for each in sources]).ravel()

    numbers = [source.as_numbers for source in given]
    arrays = [each for each in numbers if not isinstance(each, Problem)]
    days = [source.as_days for source in given]
    dated = [each for each in days if isinstance(each, np.ndarray)]
    undated = next((each for each in days if isinstance(each, Problem)), None)
    categories = united(given, place)
    if isinstance(categories, Categories):
        codes = [recoding(source.categories, categories)[source.categories.codes] for source in given]
        categories = replace(categories, codes=compact(interleaved(codes, -1), len(categories.levels)))
    distinct = categories.count_present() if isinstance(categories, Categories) else None
    none, nowhere = np.zeros(rows, bool), np.full(rows, -1)
    marks = sorted({mark for source in given for mark in source.marks})
    return Column(
        place,
        interleaved([source.missing for source in given], True),
        next((each for each in numbers if isinstance(each, Problem)), None) or interleaved(arrays, np.nan),
        categories,
        guess_of(given, distinct),
        given[0].declared,
        sign=given[0].sign if all(source.sign == given[0].sign for source in given) else None,
        distinct=distinct,
        marks={mark: interleaved([source.marks.get(mark, none) for source in given], False) for mark in marks},
        false_level=next((source.false_level for source in given if source.false_level), None),
        as_days=interleaved(dated, np.nan) if len(dated) == len(given) else undated,
        scales=tuple(
            replace(each, places=interleaved([each.places if at == own else nowhere for at in range(len(given))], -1))
            for own, source in enumerate(given)
            for each in source.scales
        ),
        numbered={name: own for source in given for name, own in source.numbered.items()},
        expressions={name: text for source in given for name, text in source.expressions.items()},
    )


def recoding(own: Categories, whole: Categories) -> np.ndarray:
    places = {level: place for place, level in enumerate(whole.levels)}
    return np.array([*(places[level] for level in own.levels), -1])


def united(sources: Sequence[Column], place: Place) -> Categories | Problem | None:
    """All of the sources' levels, as yet without codes. An occasion may lack a level that another has."""
    for source in sources:
        if not isinstance(source.as_categories, Categories):
            return source.as_categories
    parts = [source.categories for source in sources]
    names = {level for part in parts for level in part.levels}
    file_values = {value: level for part in parts for value, level in part.file_values.items()}
    for part in parts:
        if names <= {*(order := part.steps or part.levels)}:
            return replace(part, levels=tuple(name for name in order if name in names), file_values=file_values)
    numbers = {name: number for name in names if (number := as_number(name)) is not None}
    are_numbers = len(numbers) == len(names)
    if len({*numbers.values()} if are_numbers else {*map(fold, names)}) < len(names):
        return place.problem(
            f"The columns of '{place.name}' spell one level in several ways. List its levels, as in "
            f"{place.line('levels: [...]')}."
        )
    levels = sorted(numbers, key=numbers.__getitem__) if are_numbers else sorted(names, key=fold)
    return Categories(tuple(levels), np.empty(0, int), are_numbers, file_values)


def guess_of(sources: Sequence[Column], distinct: int | None) -> Guess:
    """Columns of two numbers each pass for factors, which together they may not be."""
    guesses = {source.guess for source in sources}
    pairs = [each.as_numbers for each in sources if isinstance(each.as_numbers, np.ndarray) and each.distinct == 2]
    if "numeric" in guesses or (distinct != 2 and any((numbers % 1 > 0).any() for numbers in pairs)):
        return "numeric"
    return "unclear" if len(guesses) > 1 or (len(pairs) == len(sources) and distinct != 2) else guesses.pop()
