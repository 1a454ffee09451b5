"""Where floats stand among the text, so that pages are full. Both keep their own order, and no float moves up.

Heights are estimates, so a place where a small error would leave a large gap counts as a bad one.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

TOLERABLE_GAP = 0.1  # of a page. A larger one costs the square of its excess.
DELAY = 0.04  # the cost of a page of text that goes ahead of a float
PAST_A_HEADING = 0.01
DOUBT = 1.5  # lines, by which an estimate may be wrong
MOST_WAITING = 4
MOST_TRIED = 6  # ways to have set the same pieces


@dataclass(frozen=True)
class Piece:
    """A paragraph or a float, with the headings above it. Nothing moves past one that is "fixed"."""

    height: float
    opening: float  # the part of it that cannot be broken
    kind: Literal["text", "float", "fixed"]
    new_page: bool
    turned: bool
    headed: bool


@dataclass(frozen=True)
class Draft:
    used: float  # of the current page
    cost: float = 0
    turned: bool = False
    last: int = -1  # the place of its last piece
    before: Draft | None = None


def best_order(pieces: Sequence[Piece], page: float, line: float, title: float) -> list[int]:
    """The pieces' places, in the order in which to set them."""
    drafts: dict[tuple[int, ...], list[Draft]] = {(): [Draft(title)]}  # by the floats that wait

    def extended(draft: Draft, place: int, delay: float = 0) -> Draft:
        used, cost = _set(pieces[place], draft, page, line)
        return Draft(used, draft.cost + cost + delay, pieces[place].turned, place, draft)

    def released(waiting: tuple[int, ...], draft: Draft) -> Iterator[tuple[tuple[int, ...], Draft]]:
        yield waiting, draft
        for count, place in enumerate(waiting, 1):
            yield waiting[count:], (draft := extended(draft, place))

    for place, piece in enumerate(pieces):
        found: dict[tuple[int, ...], list[Draft]] = {}
        delay = DELAY * piece.height / page + PAST_A_HEADING * piece.headed
        for waiting, draft in ((waiting, draft) for waiting, alike in drafts.items() for draft in alike):
            if piece.kind == "float":
                ways = list(released((*waiting, place), draft))
            elif piece.kind == "text" or not waiting:
                ways = list(released(waiting, extended(draft, place, delay * len(waiting))))
            else:
                continue
            for left, each in ways:
                found.setdefault(left, []).append(each)
        drafts = {waiting: _best(alike, line) for waiting, alike in found.items() if len(waiting) <= MOST_WAITING}
    order, last = [], drafts[()][0]
    while last.before:
        order.append(last.last)
        last = last.before
    return order[::-1]


def _best(drafts: list[Draft], line: float) -> list[Draft]:
    """The cheapest of those that end at each line."""
    distinct: dict[tuple[int, bool], Draft] = {}
    for draft in sorted(drafts, key=lambda draft: draft.cost):
        distinct.setdefault((round(draft.used / line), draft.turned), draft)
    return list(distinct.values())[:MOST_TRIED]


def _set(piece: Piece, draft: Draft, page: float, line: float) -> tuple[float, float]:
    """How much of its last page is then used, and the cost of the gap that it leaves."""

    def gap(height: float) -> float:
        return max(height / page - TOLERABLE_GAP, 0) ** 2

    left, doubt = page - draft.used, DOUBT * line
    if piece.turned:
        # Text that runs just over a full page would leave the next all but empty.
        return 0, 0 if draft.turned or piece.new_page else gap(left) + gap(page) / 4 * (left < doubt)
    if piece.new_page or draft.turned:
        return piece.height % page, 0
    if piece.opening > left:
        return piece.height % page, gap(left)
    risk = gap(left) / 2 * (piece.opening > left - doubt)
    if piece.height <= left:
        return draft.used + piece.height, risk
    return max((piece.height - left + left % line) % page, 2 * line), risk
