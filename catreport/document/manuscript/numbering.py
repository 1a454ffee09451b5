"""Numbers for tables and figures, in the order of their first mention."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from catreport.document.blocks import Block, Table
from catreport.document.manuscript.traversal import Float, rewritten, targets
from catreport.errors import InputError, suggestion
from catreport.wording.sentences import Wording
from catreport.wording.text import Run, Text, plain

# A text's runs are spelt with a letter each, r for a mention, to find "A and B" and "A, B, and C" among them.
JOINTS = {", ": ",", " and ": "&", ", and ": "+"}
LIST = re.compile(r"r&r|r(?:,r)+[&+]r")


@dataclass(frozen=True)
class Number:
    key: str
    kind: str  # "table" or "figure"
    letter: str
    count: int

    def __str__(self) -> str:
        return f"{self.letter}{self.count}"


class Numbering:
    """`series` gives the letter of the floats that count apart, as in S1. `numbers` is in order of first mention."""

    def __init__(self, blocks: Sequence[Block], series: Mapping[str, str], wording: Wording) -> None:
        self.wording = wording
        self.numbers: dict[str, Number] = {}
        floats = {block.key: block for block in blocks if isinstance(block, Float)}
        counts: Counter[tuple[str, str]] = Counter()
        for block in blocks:
            for key in [block.key] if isinstance(block, Float) else targets(block):
                if key in floats and key not in self.numbers:
                    row = "table" if isinstance(floats[key], Table) else "figure", series.get(key, "")
                    counts[row] += 1
                    self.numbers[key] = Number(key, *row, counts[row])

    def apply(self, block: Block) -> Block:
        """The block with its own label, and with the labels of what it refers to."""
        block = rewritten(block, self._filled)
        return replace(block, label=self._label(block.key)) if isinstance(block, Float) else block

    def _number(self, key: str | None) -> Number:
        if key not in self.numbers:
            raise InputError(
                f"A sentence template refers to '{key}', which is no table or figure of this report. "
                + suggestion(str(key), self.numbers)
            )
        return self.numbers[key]

    def _label(self, key: str) -> str:
        number = self._number(key)
        return plain(self.wording.say(f"manuscript.{number.kind}_label", number=str(number)))

    def _filled(self, text: Text) -> Text:
        runs = [replace(run, text=self._label(run.target)) if run.target else run for run in text]
        shape = "".join("r" if run.target else JOINTS.get(run.text, "-") for run in text)
        for found in reversed(list(LIST.finditer(shape))):
            numbers = [self._number(run.target) for run in text[found.start() : found.end() : 2]]
            if len({number.kind for number in numbers}) == 1:
                runs[found.start() : found.end()] = self._together(numbers, text[found.start()])
        return tuple(runs)

    def _together(self, numbers: list[Number], style: Run) -> list[Run]:
        """Such as "Tables 1 and 2" or "Figures 3–6"."""
        ordered = sorted(set(numbers), key=lambda number: (number.letter, number.count))
        spans: list[list[str]] = []
        for _, members in groupby(ordered, lambda number: (number.letter, number.count - ordered.index(number))):
            keys = [number.key for number in members]
            spans += [[keys[0], keys[-1]]] if len(keys) > 2 else [[key] for key in keys]
        said = self.wording.say("manuscript.several_labels", kind=numbers[0].kind, spans=spans)
        return [
            replace(style, text=str(self.numbers[run.target]) if run.target else run.text, target=run.target)
            for run in said
        ]
