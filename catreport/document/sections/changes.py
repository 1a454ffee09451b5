"""Conclusions that a second analysis changes, for flagging wherever they are stated."""

from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from string import ascii_lowercase
from typing import Any

from markupsafe import Markup

from catreport.document.blocks import Block
from catreport.document.sections.model_view import ModelView, grouped, paragraph
from catreport.results.model import Change, Sensitivity
from catreport.results.tables import changed_row, key_of

MOST_LISTED = 6


@dataclass(frozen=True)
class Changed:
    """A row of the declared model beside its second analysis."""

    analysis: Sensitivity
    table: str
    before: Mapping[str, Any]
    after: Change


def beside(view: ModelView, analysis: Sensitivity, changes: list[Change]) -> list[Changed]:
    return [Changed(analysis, change["table"], changed_row(view.model, change), change) for change in changes]


def changes_in(view: ModelView, rows: Sequence[Mapping[str, Any]] | None = None) -> list[Changed]:
    """The changes to these very rows of the model, or else to any."""
    found = [each for analysis in view.model["sensitivity"] for each in beside(view, analysis, analysis["changes"])]
    if rows is None or not found:
        return found
    wanted = set(map(key_of, rows))
    return [change for change in found if key_of(change.before) in wanted]


def by_analysis(changes: list[Changed]) -> list[list[Changed]]:
    return list(grouped(changes, lambda change: change.analysis["method"]).values())


def flagged(view: ModelView, rows: Sequence[Mapping[str, Any]]) -> list[Block]:
    """The caution that follows the sentences about these rows."""
    said = [view.say("checks.flag", changes=each, most=MOST_LISTED) for each in by_analysis(changes_in(view, rows))]
    return paragraph(*said, style="caution")


def marks(view: ModelView, rows: Sequence[Mapping[str, Any]]) -> tuple[list[str], list[Markup]]:
    """Each row's note letters, and the specific notes that explain them."""
    letters: dict[Hashable, list[str]] = {}
    notes = []
    for letter, changes in zip(ascii_lowercase, by_analysis(changes_in(view, rows)), strict=False):
        notes.append(view.say("checks.mark", letter=letter, analysis=changes[0].analysis))
        for change in changes:
            letters.setdefault(key_of(change.before), []).append(letter)
    return [",".join(letters.get(key_of(row), [])) if letters else "" for row in rows], notes
