"""The errors that users are meant to read."""

import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches

KeyPath = tuple[str | int, ...]
MOST_LISTED = 20  # names in a message
# Other programs' names for our choices.
ELSEWHERE_CALLED = {
    "anova": "tests",
    "latex": "tex",
    "linear": "gaussian",
    "logistic": "binomial",
    "logit": "binomial",
    "normal": "gaussian",
    "robust": "hc3",
    "word": "docx",
}


@dataclass(frozen=True)
class Problem:
    """What is wrong and what to type instead. `at` leads to the config key, and so to a line."""

    message: str
    at: KeyPath = ()


class InputError(Exception):
    """The config, the data, a plugin or a template needs mending."""

    def __init__(self, *problems: Problem | str) -> None:
        self.problems = tuple(Problem(problem) if isinstance(problem, str) else problem for problem in problems)
        super().__init__(*self.problems)

    def __str__(self) -> str:
        return "\n".join(problem.message for problem in self.problems)


class BrokenExtract(InputError):
    """The data falls short of its dataset's `expect`: the config may be right, and the export wrong."""


def refusal(message: str, *at: str | int) -> InputError:
    """An error with one problem, at the config key that `at` spells out."""
    return InputError(Problem(message, at))


def or_problem[Value](make: Callable[[], Value]) -> Value | Problem:
    """For a fault that is to be told only if something uses the value."""
    try:
        return make()
    except InputError as error:
        return error.problems[0]


def listing(names: Iterable[str], most: int = MOST_LISTED) -> str:
    """Quoted names for a message, cut short where there are many."""
    quoted = [f"'{name}'" for name in names]
    return ", ".join(quoted[:most]) + (f" and {len(quoted) - most:,} more" if len(quoted) > most else "")


def and_more_rows(count: int, qualifier: str = "") -> str:
    """What follows the first of `count` rows in a message."""
    return f" (and {count - 1:,} more row{'s' * (count > 2)}{qualifier})" if count > 1 else ""


def suggestion(typed: str, valid: Iterable[str]) -> str:
    """The nearest valid name, if one is near, and the choices."""
    names = list(valid)
    by_folded = {name.casefold(): name for name in names}
    meant = re.sub(r"[^.]+$", lambda word: ELSEWHERE_CALLED.get(word[0], word[0]), typed.casefold())
    near = [meant] if meant in by_folded else get_close_matches(typed.casefold(), by_folded, n=1)
    guess = f"Did you mean '{by_folded[near[0]]}'? " if near else ""
    return f"{guess}The choices are {listing(names)}." if names else "There are none to choose from."


class ProblemCollector:
    """Problems gathered from several steps, so that the user hears of them all at once."""

    def __init__(self) -> None:
        self.problems: list[Problem] = []

    def add(self, message: str, *at: str | int) -> None:
        self.problems.append(Problem(message, at))

    @contextmanager
    def gathering(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problems.extend(error.problems)

    def raise_any(self, kind: type[InputError] = InputError) -> None:
        if self.problems:
            raise kind(*dict.fromkeys(self.problems))
