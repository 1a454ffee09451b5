"""The pages that a build writes about reports: what changed, and the index of groups."""

from collections.abc import Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any
from urllib.parse import quote

from jinja2 import Environment

from catreport.publish.result_changes import Changes, Movement
from catreport.wording import numbers
from catreport.wording.macros import template_errors
from catreport.wording.sentences import sandbox


class CompanionPages:
    """Fills the templates in `builds/`, the user's or ours."""

    def __init__(self, overrides: Path | None = None) -> None:
        self.overrides = overrides
        # The user's are compiled afresh, as they may have been edited since the last build of this process.
        self._environment = cache(partial(_environment, overrides)) if overrides else _built_in

    def fill(self, name: str, **values: Any) -> str:
        with template_errors(self.overrides):
            template = self._environment(name.endswith(".html")).get_template(f"builds/{name}.j2")
            return template.render(values)

    def reference_warnings(self, changes: Changes) -> list[str]:
        return [self._warning(changes, "reference.txt", shift=shift) for shift in changes["references"]]

    def alerts(self, changes: Changes) -> list[str]:
        """A level that vanished from several models is told once."""
        lost = {(entry["subject"], *entry["vanished"]): entry for entry in changes["levels"][::-1] if entry["vanished"]}
        return [
            *(self._warning(changes, "alert.txt", kind="jumps", entry=entry) for entry in changes["jumps"]),
            *(self._warning(changes, "alert.txt", kind="levels", entry=entry) for entry in lost.values()),
        ]

    def _warning(self, changes: Changes, name: str, **values: Any) -> str:
        group = "".join(f"In {column} '{value}': " for column, value in changes["group"].items())
        return group + " ".join(self.fill(name, **values).split())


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
    }
    environment.filters.update(formats)
    return environment


_built_in = cache(partial(_environment, None))


def _apart(moved: Movement) -> list[str]:
    """The old value and the new, with the decimals that it takes to tell them apart."""
    written = [[numbers.amount(value, decimals) for value in (moved["old"], moved["new"])] for decimals in range(2, 7)]
    return next((pair for pair in written if pair[0] != pair[1]), written[0])
