"""One warning for one cause, however many models and groups it shows in."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

from catreport.errors import listing
from catreport.results.tables import grouped

MOST_NAMED, MOST_PATTERNS = 5, 4


@dataclass(frozen=True)
class Alert:
    words: str
    topic: Hashable  # those of one topic make one warning
    pattern: Hashable = None  # and those of one pattern differ only in their numbers, so one speaks for the rest
    moves_reference: bool = False
    brief: str = ""  # for use after another that has said what a moved reference means


def warnings_of(by_group: Mapping[str, Sequence[Alert]], column: str | None = None) -> list[str]:
    """`column` is that of `for_each`."""
    raised = [(group, alert) for group, alerts in by_group.items() for alert in alerts]
    warnings = []
    for of_topic in grouped(raised, lambda each: each[1].topic).values():
        patterns = sorted(grouped(of_topic, lambda each: each[1].pattern).values(), key=len, reverse=True)
        shown, rest = (patterns[:MOST_PATTERNS], patterns[MOST_PATTERNS:]) if column else (patterns, [])
        is_explained = shown[0][0][1].moves_reference
        said = [_told(alike, column, is_brief=is_explained and alike is not shown[0]) for alike in shown]
        if others := [group for alike in rest for group, _ in alike]:
            said.append(f"It changed in other ways in {named(column, others)}.")
        warnings.append(" ".join(said))
    return warnings


def _told(alike: list[tuple[str, Alert]], column: str | None, is_brief: bool) -> str:
    first = alike[0][1]
    words = first.brief if is_brief else first.words
    if column is None:
        return words
    same, others = ([group for group, alert in alike if (alert == first) is wanted] for wanted in (True, False))
    return f"In {named(column, same)}: {words}" + (f" Likewise in {named(column, others)}." if others else "")


def named(column: str | None, groups: Sequence[str]) -> str:
    return f"{column} {listing(dict.fromkeys(groups), MOST_NAMED)}"
