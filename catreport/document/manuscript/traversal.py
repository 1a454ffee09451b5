"""The text within blocks: to read it, and to change it."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain

from catreport.document.blocks import Block, Figure, Footnote, Heading, Listing, Paragraph, Picture, Table
from catreport.wording.text import Run, Text

Float = Table | Figure


def texts(block: Block) -> tuple[Text, ...]:
    """The parts of a block that may refer to a table, a figure or a work. A row of an author's table is one."""
    match block:
        case Heading() | Paragraph():
            return (block.text,)
        case Listing():
            return block.items
        case Table(by_author=True):
            heads = ((*column.spanner, *column.head) for column in block.columns)
            rows = (tuple(run for cell in row.cells for run in (*cell, Run(" "))) for row in block.rows)
            return block.title, *heads, *rows, *block.notes
        case Figure(drawing=Picture() as picture):
            return block.title, *((*chain(*text),) for text in picture.quoting), picture.alt, *block.notes
        case _:
            return block.notes


def footnotes_in(block: Block) -> list[Footnote]:
    return [run for text in texts(block) for run in text if isinstance(run, Footnote)]


def texts_and_footnotes(block: Block) -> tuple[Text, ...]:
    return *texts(block), *(footnote.note for footnote in footnotes_in(block))


def runs_in(block: Block) -> Iterator[Run]:
    """In reading order, with each footnote where it is called."""
    for text in texts(block):
        for run in text:
            yield from run.note if isinstance(run, Footnote) else (run,)


def targets(block: Block) -> Iterator[str]:
    return (run.target for run in runs_in(block) if run.target)


def rewritten(block: Block, change: Callable[[Text], Text]) -> Block:
    def with_footnotes(text: Text) -> Text:
        return tuple(replace(run, note=change(run.note)) if isinstance(run, Footnote) else run for run in change(text))

    match block:
        case Heading() | Paragraph():
            return replace(block, text=with_footnotes(block.text))
        case Listing():
            return replace(block, items=tuple(map(with_footnotes, block.items)))
        case Table(by_author=True):
            columns = tuple(replace(c, head=change(c.head), spanner=change(c.spanner)) for c in block.columns)
            rows = tuple(replace(row, cells=tuple(map(change, row.cells))) for row in block.rows)
            block = replace(block, columns=columns, rows=rows)
        case Figure(drawing=Picture() as picture):
            quoting = tuple(tuple(map(change, text)) for text in picture.quoting)
            block = replace(block, drawing=replace(picture, quoting=quoting, alt=change(picture.alt)))
    title = change(block.title) if block.by_author else block.title
    return replace(block, title=title, notes=tuple(map(change, block.notes)))
