"""Where the body's tables and figures stand."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from catreport.document.blocks import Block, Heading, Table
from catreport.document.manuscript.traversal import Float, targets


def after_first_mention(parts: Sequence[Sequence[Block]], movable: Mapping[str, Float]) -> list[list[Block]]:
    """A float stays where its own part has it, unless an earlier part mentions it or no part has it.

    One of the authors' also moves up to an earlier mention within its part, so that the numbers stay in order.
    """
    placed: set[str] = set()
    arranged = []
    for part in parts:
        own = {block.key for block in part if isinstance(block, Float) and not block.by_author}
        blocks: list[Block] = []
        waiting: list[str] = []
        for block in part:
            if isinstance(block, Float):
                if block.key in placed:
                    continue
                placed.add(block.key)
            blocks.append(block)
            waiting += targets(block)
            while waiting and not isinstance(block, Heading):
                key = waiting.pop(0)
                if key in movable and key not in own and key not in placed:
                    placed.add(key)
                    blocks.append(movable[key])
                    waiting += targets(movable[key])
        arranged.append(blocks)
    return arranged


def at_the_end(blocks: Sequence[Block], order: Sequence[str]) -> list[Block]:
    """The floats alone, one to a page: the tables and then the figures, by number."""
    floats = [block for block in blocks if isinstance(block, Float)]
    floats.sort(key=lambda block: (not isinstance(block, Table), order.index(block.key)))
    return [replace(block, new_page=True) for block in floats]
