"""A column's cells as tidy text. Where values repeat, each rule is applied once to each distinct value."""

import unicodedata
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from catreport.config.spelling import BLANKS, fold
from catreport.data.sample import Integers

Mask = NDArray[np.bool_]

PROBE = 4_000  # rows that show whether a column's values repeat
MAY_COMPOSE = r"[^\x00-\x{2ff}€₹−’\x{202f}]"  # all but Latin letters and the signs that numbers carry


@dataclass(frozen=True)
class Cells:
    values: Any  # an Arrow array of text; of numbers only where the source has numbers and `index` is None
    index: Integers | None  # each row's place in `values`; None where `values` has a place for every row

    @classmethod
    def of(cls, cells: pa.ChunkedArray, distinct: bool) -> Cells:
        """A column of measurements is kept row by row, unless its `distinct` values are asked for."""
        if not distinct and len(cells[:PROBE].unique()) > PROBE // 2:
            return cls(composed(pc.utf8_trim_whitespace(cells)) if cells.type == pa.string() else cells, None)
        encoded = cells.dictionary_encode("encode").combine_chunks()
        values = encoded.dictionary
        if pa.types.is_floating(values.type):
            values = pc.add(values, 0.0)  # so that −0 is 0
        return cls(tidied(values.cast(pa.string())), encoded.indices.to_numpy())

    @property
    def is_text(self) -> bool:
        return bool(self.values.type == pa.string())

    def by_row(self, of_values: NDArray[Any]) -> NDArray[Any]:
        return of_values if self.index is None else of_values.take(self.index)

    def count(self, chosen: Mask) -> int:
        return int(np.count_nonzero(chosen) if self.index is None else self.times[chosen].sum())

    @cached_property
    def times(self) -> Integers:
        """How many rows have each of the values."""
        if self.index is None:
            return np.broadcast_to(1, len(self.values))
        return np.bincount(self.index, minlength=len(self.values))

    def first(self, chosen: Mask) -> tuple[int, str]:
        """The first row that has one of the chosen values, and that value."""
        row = int(np.argmax(self.by_row(chosen)))
        return row, str(self.values[row if self.index is None else int(self.index[row])].as_py())

    def among(self, texts: Collection[str], any_case: bool = False) -> Mask:
        if not texts or not self.is_text:
            return np.zeros(len(self.values), bool)
        wanted = {form for text in texts for form in ((text.lower(), fold(text)) if any_case else (text,))}
        lower = pc.ascii_lower if all(map(str.isascii, wanted)) else pc.utf8_lower  # which takes many times as long
        values = lower(self.values) if any_case else self.values
        return np.array(pc.is_in(values, pa.array(list(wanted), pa.string())))


def respelt(texts: Any, pattern: str, change: Callable[[str], str]) -> Any:
    """An Arrow array with `change` applied to the texts that hold `pattern`, which are expected to be few."""
    texts = texts.combine_chunks() if isinstance(texts, pa.ChunkedArray) else texts
    chosen = pc.match_substring_regex(texts, pattern).fill_null(False)
    changed = pa.array(list(map(change, texts.filter(chosen).to_pylist())), pa.string())
    return pc.replace_with_mask(texts, chosen, changed) if len(changed) else texts


def is_ascii(texts: Any) -> bool:
    return bool(pc.all(pc.string_is_ascii(texts), min_count=0).as_py())


def composed(texts: Any) -> Any:
    """In NFC. Arrow's own utf8_normalize decomposes in most of its versions, whichever form it is asked for."""
    return texts if is_ascii(texts) else respelt(texts, MAY_COMPOSE, partial(unicodedata.normalize, "NFC"))


def tidied(texts: Any) -> Any:
    """`spelling.tidy` for an Arrow array."""
    return pc.utf8_trim(pc.replace_substring_regex(composed(texts), BLANKS, " "), " ")
