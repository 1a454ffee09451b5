"""The changes between two builds that call for a notice, with all that one cause brought about put together."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, Literal, TypedDict

from catreport.publish.level_shifts import LevelShift
from catreport.results.tables import grouped


class Entry(TypedDict):
    """Something of a model's that was `old` and is `new`."""

    model: str
    subject: str
    old: Any
    new: Any


class Jump(Entry):
    direction: Literal["rose", "fell"]


class Notice(TypedDict):
    """About one column's levels, or else about jumps alone."""

    dataset: str
    column: str | None
    only_in: list[str]  # the models and tables, unless it holds for all that have the column
    renamed: dict[str, str]
    vanished: dict[str, float | None]  # this and the next: those that were not renamed, each with its rows
    added: dict[str, float | None]
    references: list[Entry]
    events: list[Entry]
    jumps: list[Jump]  # the furthest first


def notices_of(
    shifts: Sequence[LevelShift],
    references: Sequence[Entry],
    events: Sequence[Entry],
    jumps: Sequence[Jump],
    datasets: Mapping[str, str],
    gains: Mapping[str, int],
) -> Iterator[Notice]:
    """`datasets` and `gains`, in rows analyzed, are by model or table. A level that is merely new needs no notice."""
    references, jumps = list(references), sorted(jumps, key=lambda jump: -abs(jump["new"] - jump["old"]))
    for shift in shifts:
        vanished = {level: n for level, n in shift.vanished.items() if level not in shift.renamed}
        added = {level: n for level, n in shift.added.items() if level not in shift.renamed.values()}
        net = sum(n or 0 for n in added.values()) - sum(n or 0 for n in vanished.values())
        explained = [jump for jump in jumps if jump["model"] in shift.owners and _explains(net, gains[jump["model"]])]
        # A jump in the file is that of every model of it.
        explained = [jump for jump in jumps if _kind(jump, datasets) in {_kind(each, datasets) for each in explained}]
        moved, turned = (
            [each for each in entries if each["subject"] == shift.column and each["model"] in shift.owners]
            for entries in (references, events)
        )
        references = [each for each in references if each not in moved]
        jumps = [each for each in jumps if each not in explained]
        if shift.vanished or moved or turned or explained:
            yield Notice(
                dataset=shift.dataset, column=shift.column, only_in=[] if shift.is_everywhere else shift.owners,
                renamed=shift.renamed, vanished=vanished, added=added, references=moved, events=turned, jumps=explained,
            )  # fmt: skip
    for (dataset, column), moved in grouped(
        references, lambda each: (datasets[each["model"]], each["subject"])
    ).items():
        yield _notice(dataset, column, moved, [])
    for (dataset, *_), alike in grouped(jumps, lambda jump: _kind(jump, datasets)).items():
        yield _notice(dataset, None, [], alike)


def _explains(net: float, gain: int) -> bool:
    """Whether the rows of the levels that came and went are at least half of a model's gain or loss."""
    return net * gain > 0 and 2 * abs(net) >= abs(gain)


def _kind(jump: Jump, datasets: Mapping[str, str]) -> tuple[str, str, str]:
    return datasets[jump["model"]], jump["subject"], jump["direction"]


def _notice(dataset: str, column: str | None, references: list[Entry], jumps: list[Jump]) -> Notice:
    return Notice(
        dataset=dataset, column=column, only_in=[], renamed={}, vanished={}, added={}, references=references, events=[],
        jumps=jumps,
    )  # fmt: skip
