"""Learns the outcome and the focus for `catreport init`: from its options, or by asking on a terminal."""

import sys
from collections.abc import Callable

from catreport.cli.shell_words import quoted, remark
from catreport.config.spelling import find
from catreport.data.starter.choices import candidates, column_named, focus_named
from catreport.data.starter.exclusions import Exclusions
from catreport.data.starter.inventory import Inventory
from catreport.errors import InputError

MOST_LISTED, WIDEST = 60, 40


def chosen_columns(
    outcome: str | None, focus: list[str], inventory: Inventory, exclusions: Exclusions
) -> tuple[str, list[str]]:
    if outcome is None:
        return _asked(focus, inventory, exclusions)
    name = column_named(outcome, "outcome", inventory, exclusions)
    return name, focus_named(focus, name, inventory, exclusions)


def _asked(focus: list[str], inventory: Inventory, exclusions: Exclusions) -> tuple[str, list[str]]:
    choices = candidates(inventory, exclusions)
    if not choices:
        raise InputError("No column of the file has values that could be modelled. In a workbook, try --sheet.")
    if not (sys.stdin and sys.stdin.isatty() and sys.stderr.isatty()):
        options = {_option(name): values for name, values in choices.items()}
        raise InputError(f"Which column is the outcome? Run the command again with one of these:\n{_table(options)}")
    numbered = {str(number): name for number, name in enumerate(choices, 1)}
    print(_table({f"{number:>2}  {name}": choices[name] for number, name in numbered.items()}), file=sys.stderr)

    def meant(answer: str) -> str:
        return answer if find(answer, inventory.variables) else numbered.get(answer.strip(), answer)

    def as_outcome(answer: str) -> str:
        if not answer:
            raise InputError("Type a number from the list, or a column's name.")
        return column_named(meant(answer), "outcome", inventory, exclusions)

    def as_focus(answer: str) -> list[str]:
        parts = [answer] if find(answer, inventory.variables) else answer.split(",")
        return focus_named(map(meant, parts), outcome, inventory, exclusions)

    outcome = _answer("Which column is the outcome? ", as_outcome)
    if focus:
        return outcome, focus_named(focus, outcome, inventory, exclusions)
    return outcome, _answer("Which predictors is the question about (with commas, or Enter for all)? ", as_focus)


def _answer[Answer](question: str, understood: Callable[[str], Answer]) -> Answer:
    while True:
        print(question, end="", file=sys.stderr, flush=True)
        if not (line := sys.stdin.readline()):
            raise InputError("\nThere was no answer, so nothing was written.")
        try:
            return understood(line.strip())
        except InputError as error:
            print(error, file=sys.stderr)


def _option(name: str) -> str:
    return f"--outcome{'=' if name.startswith('-') else ' '}{quoted(name)}"


def _table(rows: dict[str, str]) -> str:
    """A whole line can be pasted."""
    shown = list(rows)[:MOST_LISTED]
    width = min(max(map(len, shown)), WIDEST)
    more = [f"  and {len(rows) - len(shown):,} more, which can be named too"] if len(rows) > len(shown) else []
    return "\n".join([*(f"  {start:<{width}}{remark(rows[start])}" for start in shown), *more])
