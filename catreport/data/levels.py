"""A factor's levels: their names, their order, and each row's code."""

import unicodedata
from collections import Counter
from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from catreport.config.spelling import as_number, find, fold, tidy, value_in_yaml
from catreport.data.cell_values import Cells, Mask, is_ascii, respelt
from catreport.data.column import Categories, compact
from catreport.data.column_values import ColumnValues
from catreport.data.readers.table import RawColumn
from catreport.errors import InputError, suggestion

CLOSING_STOPS = ".,;。 "
LONGEST_SCALE = 100


def label_of(raw: RawColumn, text: str, number: float | None) -> str | None:
    equal = (label for code, label in raw.value_labels.items() if number is not None and as_number(code) == number)
    return raw.value_labels.get(text) or next(equal, None)


def declared_levels(values: ColumnValues, names: Mapping[str, str]) -> Categories:
    """A value matches a declared one as typed, else in any case, else as a number, else by the file's label for it."""
    cells, missing, reading, raw = values.cells, values.missing, values.reading, values.raw
    names = {tidy(value): tidy(name) for value, name in names.items()}
    levels = {name: code for code, name in enumerate(dict.fromkeys(names.values()))}
    texts = cells.values.to_pylist()
    present = set(texts)
    by_fold = _unambiguous((fold(value), value) for value in names)
    by_number = _unambiguous((as_number(value), value) for value in names)
    codes = np.full(len(texts), -1)
    file_values = {value: name for value, name in names.items() if value != name}
    for index in np.flatnonzero(~missing):
        text, number = texts[index], float(reading.numbers[index])
        value = text if text in names else by_fold.get(fold(text))
        equal = by_number.get(number)
        # 1.0 is 1, but where the file has both 01 and 1, or 1.1 and 1.10, they are different codes.
        if value is None and equal is not None and (equal not in present or text.rstrip("0") == f"{equal}."):
            value = equal
        if value is None and (label := label_of(raw, text, number)) and (value := find(label, names)):
            file_values[text] = names[value]
        if value is None:
            _, words = values.where(cells.among([text]))
            advice = "Mend the value, or add it to `levels` or to `missing`."
            message = f"{words}, which is not among its `levels`. {suggestion(text, names)} {advice}"
            raise InputError(values.place.problem(message, "levels"))
        codes[index] = levels[names[value]]
    return Categories.listed(levels, cells.by_row(compact(codes, len(levels))), file_values)


def _unambiguous(pairs: Any) -> dict[Any, str]:
    listed = list(pairs)
    counts = Counter(key for key, _ in listed)
    return {key: value for key, value in listed if counts[key] == 1}


def found_levels(values: ColumnValues) -> Categories:
    """The levels of a column without declared ones."""
    cells, missing, raw = values.cells, values.missing, values.raw
    are_numbers = not (values.stray & ~missing).any() and values.reading.two_ways is None
    reading = values.reading if are_numbers else None
    present = np.flatnonzero(~missing)
    texts = (cells.values if reading is None or reading.sign else reading.plain).take(present)
    if reading is None:
        identity, rank = texts, pc.utf8_lower(texts)
    else:
        identity, rank = pc.replace_substring_regex(texts, r"\.0*$", ""), pa.array(reading.numbers[present])
    # An order that is not marked as one may be that of first appearance, which must not shuffle numbers.
    if raw.order and (raw.ordered or reading is None):
        rank = pc.index_in(cells.values.take(present), pa.array([tidy(value) for value in raw.order]))
    keys = pa.table({"rank": rank, "identity": identity, "text": texts})
    order = pc.sort_indices(keys, [(key, "ascending") for key in keys.column_names]).to_numpy()
    # Values that differ only by the spaces around them, or by a closing .0, are one level.
    merged = identity.take(order).dictionary_encode().indices.to_numpy()
    firsts = order[np.unique(merged, return_index=True)[1]]
    names = texts.take(firsts)
    if len(_looks(names).unique()) < len(names):
        _refuse_twins(values)
    codes = np.full(len(cells.values), -1)
    codes[present[order]] = merged

    levels, file_values = names.to_pylist(), {}
    steps = tuple(dict.fromkeys(map(tidy, raw.order))) if raw.ordered and reading is None else ()
    if raw.value_labels:
        numbers = np.full(len(levels), np.nan) if reading is None else reading.numbers[present[firsts]]
        labels = [label_of(raw, text, number) or text for text, number in zip(levels, numbers, strict=True)]
        counts = Counter(map(fold, labels))
        # Codes that share a label stay apart.
        named = [
            f"{label} ({text})" if counts[fold(label)] > 1 else label
            for text, label in zip(levels, labels, strict=True)
        ]
        file_values = {text: name for text, name in zip(levels, named, strict=True) if text != name}
        levels = named
        steps = () if reading is None else _labelled_steps(named, numbers.tolist(), raw)
    ordered = reading is not None or raw.ordered
    return Categories(tuple(levels), cells.by_row(compact(codes, len(levels))), ordered, file_values, steps)


def _labelled_steps(levels: list[str], codes: list[float], raw: RawColumn) -> tuple[str, ...]:
    """The levels, and among them the answers that nobody gave."""
    labels = {number: label for code, label in raw.value_labels.items() if (number := as_number(code)) is not None}
    # A scale that is labelled only at its ends has a step for each whole number.
    if not labels.keys() >= set(codes) and codes[-1] - codes[0] <= LONGEST_SCALE and all(map(float.is_integer, codes)):
        labels = {code: str(code) for code in range(int(codes[0]), int(codes[-1]))} | labels
    unused = {code: label for code, label in labels.items() if code not in codes}
    steps = [(code, f"{label} ({code:g})" if label in levels else label) for code, label in unused.items()]
    return tuple(name for _, name in sorted([*zip(codes, levels, strict=True), *steps]))


def _looks(texts: Any) -> Any:
    """The texts without what a typist varies by accident: case, width and a closing stop."""
    narrow = texts if is_ascii(texts) else respelt(texts, r"[^\x00-\x7f]", partial(unicodedata.normalize, "NFKC"))
    return pc.utf8_rtrim(pc.utf8_lower(narrow), CLOSING_STOPS)


def spellings(cells: Cells, chosen: Mask) -> list[list[str]]:
    """Values that look alike, together, and the commonest of each kind first."""
    texts = cells.values.filter(chosen)
    kinds: dict[str, Counter[str]] = {}
    for text, look, count in zip(texts.to_pylist(), _looks(texts).to_pylist(), cells.times[chosen], strict=True):
        kinds.setdefault(look, Counter())[text] += count
    return [sorted(kinds[look], key=lambda text: (-kinds[look][text], len(text))) for look in sorted(kinds)]


def merging(kinds: list[list[str]]) -> list[str] | dict[str, str]:
    """The `levels` that make one level of each kind. Case needs no mention, as declared levels ignore it."""
    if all(fold(text) == fold(kind[0]) for kind in kinds for text in kind):
        return [kind[0] for kind in kinds]
    return {text: kind[0] for kind in kinds for text in kind}


def _refuse_twins(values: ColumnValues) -> None:
    kinds = spellings(values.cells, ~values.missing)
    if twins := next((kind for kind in kinds if len(kind) > 1), None):
        line = values.place.line(f"levels: {value_in_yaml(merging(kinds)) if len(kinds) <= 20 else '[...]'}")
        _, words = values.where(values.cells.among(twins[1:2]))
        raise InputError(
            values.place.problem(
                f"{words} and also '{twins[0]}', which differ only by case, width "
                f"or a closing stop. If they are one level, add {line}. If not, list both there, each as it is."
            )
        )
