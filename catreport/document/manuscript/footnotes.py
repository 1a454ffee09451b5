"""Numbers for footnotes, in the order of their marks."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from catreport.document.blocks import Block, Footnote
from catreport.document.manuscript.traversal import footnotes_in, rewritten
from catreport.wording.sentences import Wording
from catreport.wording.text import Run, Text, plain

FOOTNOTE = "footnote:"  # a run's target, followed by the name of the footnote that it mentions


def with_numbered_footnotes(blocks: Sequence[Block], wording: Wording) -> list[Block]:
    """Each mark becomes its number, and each mention "Footnote 2"."""
    marks = [footnote for block in blocks for footnote in footnotes_in(block)]
    numbers, counter = {FOOTNOTE + mark.name: number for number, mark in enumerate(marks, 1)}, count(1)

    def numbered(run: Run) -> Run:
        if isinstance(run, Footnote):
            return replace(run, text=str(next(counter)))
        if run.target in numbers:
            label = wording.say("manuscript.footnote_label", number=str(numbers[run.target]))
            return replace(run, text=plain(label), target=None)
        return run

    def filled(text: Text) -> Text:
        return tuple(map(numbered, text))

    return [rewritten(block, filled) for block in blocks] if marks else list(blocks)
