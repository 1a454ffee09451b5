"""The rules that pick rows, in `subset` and in `exclude`."""

from collections.abc import Iterator, Mapping

from pydantic import Field

from catreport.config.date_spelling import Limit, position, shown
from catreport.config.section import Section


class Bounds(Section):
    """Inclusive limits, or the levels that a value is not."""

    min: Limit | None = None
    max: Limit | None = None
    other_than: list[str] | None = Field(default=None, alias="not", min_length=1)


Rule = list[str] | Bounds


def faults_of_rules(rules: Mapping[str, Rule], verb: str) -> Iterator[tuple[str, str]]:
    """Each message, with its column."""
    for column, rule in rules.items():
        if rule in ([], Bounds()):
            yield f"List the levels of '{column}' to {verb}, or give `min` or `max`, or `not`.", column
        elif isinstance(rule, list):
            continue
        elif rule.other_than and (rule.min, rule.max) != (None, None):
            yield f"The rule for '{column}' has both `not` and a limit. Keep one.", column
        elif rule.min is None or rule.max is None:
            continue
        elif type(rule.min) is not type(rule.max):
            yield f"The limits of '{column}' are a number and a date. Make them alike.", column
        elif position(rule.min) > position(rule.max):
            yield f"No value of '{column}' is at least {shown(rule.min)} and at most {shown(rule.max)}.", column
