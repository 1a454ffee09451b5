"""The pages that a build writes about reports: what changed, and the index of groups."""

from collections.abc import Hashable, Mapping, Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment

from catreport.publish.alerts import Alert, warnings_of
from catreport.publish.causes import Notice
from catreport.publish.result_changes import Changes, Movement
from catreport.results.editions import editions
from catreport.results.file_format import Provenance
from catreport.results.tables import Row, grouped
from catreport.wording import numbers
from catreport.wording.macros import template_errors
from catreport.wording.page_sandbox import sandbox
from catreport.wording.sentences import Wording
from catreport.wording.text import plain


class CompanionPages:
    """Fills the templates in `builds/`, the user's or ours."""

    def __init__(self, overrides: Path | None = None) -> None:
        self.overrides = overrides
        # The user's are compiled afresh, as they may have been edited since the last build of this process.
        self._environment = cache(partial(_environment, overrides)) if overrides else _built_in

    def fill(self, name: str, **values: Any) -> str:
        with template_errors(self.overrides):
            template = self._environment(name.endswith(".html")).get_template(f"builds/{name}.j2")
            return template.render(values, which_data=self.which_data, warnings_in=self._warnings_in)

    def which_data(self, provenance: Provenance) -> str:
        """As under a report's title, or nothing."""
        return plain(self._wording.say("editions.dateline", editions=told)) if (told := editions(provenance)) else ""

    def alerts(self, changes: Changes) -> list[Alert]:
        return list(map(self._alert, changes["notices"]))

    def _alert(self, notice: Notice) -> Alert:
        words, brief = (" ".join(self.fill("notice.txt", notice=notice, brief=each).split()) for each in (False, True))
        return Alert(words, _topic(notice), _pattern(notice), bool(notice["references"]), brief)

    def _warnings_in(self, changes: Changes) -> list[str]:
        return warnings_of({"": self.alerts(changes)})

    @cached_property
    def _wording(self) -> Wording:
        return Wording(self.overrides)


def _topic(notice: Notice) -> Hashable:
    return notice["dataset"], notice["column"] or ("jump", notice["jumps"][0]["subject"])


def _pattern(notice: Notice) -> Hashable:
    """All that it says but its numbers."""
    levels = (frozenset(notice["renamed"].items()), frozenset(notice["vanished"]), frozenset(notice["added"]))
    moves = frozenset((each["old"], each["new"]) for each in (*notice["references"], *notice["events"]))
    return levels, moves, None if notice["column"] else notice["jumps"][0]["direction"]


def _environment(overrides: Path | None, html: bool) -> Environment:
    environment = sandbox(overrides, autoescape=html, keep_trailing_newline=True)
    formats: Mapping[str, Any] = {
        "count": numbers.count,
        "apart": _apart,
        "number": numbers.number,
        "p": numbers.p_value,
        "percent": numbers.percent,
        "related": numbers.related,
        "link": quote,
        "by_models": _by_models,
    }
    environment.filters.update(formats)
    return environment


_built_in = cache(partial(_environment, None))


def _apart(moved: Movement) -> list[str]:
    """The old value and the new, with the decimals that it takes to tell them apart."""
    written = [[numbers.amount(value, decimals) for value in (moved["old"], moved["new"])] for decimals in range(2, 7)]
    return next((pair for pair in written if pair[0] != pair[1]), written[0])


def _by_models(entries: Sequence[Row], *fields: str) -> list[tuple[Row, list[str]]]:
    """Once each entry that differs in some `fields`, or in anything but its model, with the models that have it."""
    alike = grouped(entries, lambda entry: repr([entry[key] for key in fields or entry if key != "model"]))
    return [(same[0], [entry["model"] for entry in same]) for same in alike.values()]
