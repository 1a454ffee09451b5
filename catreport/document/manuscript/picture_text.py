"""Results in the text of an author's figure, which is plain: it has no Markdown, and takes on no styles."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from html import escape
from itertools import accumulate, groupby, pairwise

from catreport.document.blocks import BLANK, Block, Figure, Picture
from catreport.document.manuscript.dialect import NAME
from catreport.document.manuscript.markdown import REFUSALS, quotation
from catreport.document.manuscript.own_files import LineError
from catreport.wording.text import Run, Text, legible, plain

BRACES = re.compile(rf"\\\{{\{{|{NAME.pattern}|\{{\{{", re.DOTALL)


def with_names(stretches: Sequence[str], lines: Sequence[int], file: str = "") -> tuple[Text, ...]:
    """`lines` has each character's. An editor may cut a name into several stretches, and it goes to the first."""
    runs = dict(_runs("".join(stretches), lines, file))
    return tuple(
        _merged(runs[place] for place in range(start, end) if place in runs)
        for start, end in pairwise(accumulate(map(len, stretches), initial=0))
    )


def _merged(runs: Iterable[Run]) -> Text:
    alike = groupby(runs, lambda run: bool(run.target))
    return tuple(run for is_name, own in alike for run in (own if is_name else [Run(plain(tuple(own)))]))


def _runs(words: str, lines: Sequence[int], file: str) -> Iterator[tuple[int, Run]]:
    """Each name and each other character, with its place."""
    start = 0
    for found in BRACES.finditer(words):
        place = found.start()
        if found[0] == "{{":
            raise LineError(lines[place], REFUSALS["unclosed"])
        yield from enumerate(map(Run, words[start:place]), start)
        yield place, Run("{{") if found[1] is None else quotation(found[1], lines[place], file)
        start = found.end()
    yield from enumerate(map(Run, words[start:]), start)


def lettered(block: Block) -> Block:
    """For when every name has become a result or a label."""
    if not (isinstance(block, Figure) and isinstance(picture := block.drawing, Picture)):
        return block
    said = [_plain(stretch) for text in picture.quoting for stretch in text]
    if said:
        around = picture.content.decode().split(BLANK)
        content = "".join(part + escape(words) for part, words in zip(around, [*said, ""], strict=True))
        picture = replace(picture, content=content.encode(), texts=(*picture.texts, *said))
    alt = " ".join(_plain(picture.alt).split()) or block.alt
    return replace(block, drawing=replace(picture, quoting=(), alt=()), alt=alt)


def _plain(text: Text) -> str:
    """A unit may hold a control code, which XML cannot."""
    return re.sub("[\x00-\x1f]", " ", legible(text))
