"""The filters that sentence templates may use: the number formatter, and a few for joining words."""

from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any

from markupsafe import Markup, escape

from catreport.results.tables import events_of, is_adjusted
from catreport.wording import grammar, numbers

STYLES = {"i": "italic", "b": "bold", "sub": "subscript", "sup": "superscript", "code": "code"}


def series(items: Iterable[Any], last: str = "and", mark: str = ",") -> Markup:
    """A list in a sentence, with the serial comma. Use ";" as the mark where the items hold commas."""
    parts = [str(escape(item)).strip() for item in items]
    if len(parts) > 1:
        parts[-1] = f"{last} {parts[-1]}"
    return Markup((" " if len(parts) == 2 and mark == "," else f"{mark} ").join(parts))


def opening(text: Any) -> Markup:
    """The start of a sentence. Users' text keeps its case, so no sentence starts with it."""
    markup = str(escape(text)).strip()
    return Markup(markup[:1].upper() + markup[1:])


def quote(text: str) -> str:
    return f"“{text}”"


def reference(key: str) -> Markup:
    return Markup('<ref to="{}"/>').format(key)


def references(keys: Iterable[str]) -> Markup:
    return series(map(reference, keys))


def named(key: str, names: Mapping[str, str]) -> str:
    return names[key]


def roman(number: int) -> str:
    """Up to 3."""
    return "I" * number


def see(keys: Iterable[str]) -> Markup:
    """Such as " (Table 2 and Figure 1)", or nothing where the report shows none of them."""
    mentions = references(keys)
    return Markup(f" ({mentions})") if mentions else mentions


TESTS: dict[str, Callable[..., bool]] = {
    "adjusted": is_adjusted,
    "amount": lambda level: bool(grammar.AMOUNT.fullmatch(level)),
    "quoted": lambda level: grammar.is_answer(level) or grammar.is_phrase(level) or level.lower() in numbers.WORDS,
    "within": lambda value, limits: None not in limits and limits[0] <= value <= limits[1],
}


def filters(decimals: int) -> dict[str, Callable[..., Any]]:
    """Filters by name, for a report with so many decimals."""
    plain: list[Callable[..., Any]] = [
        series,
        opening,
        quote,
        see,
        named,
        roman,
        numbers.rough,
        numbers.rough_in,
        numbers.exact,
        numbers.weight,
        numbers.words,
        numbers.as_percentage,
        numbers.in_points,
        numbers.degrees,
        numbers.percent,
        numbers.confidence,
        numbers.threshold,
        numbers.p_value,
        numbers.related,
        numbers.interval,
        grammar.capitalized,
        grammar.plural,
        grammar.singular,
        grammar.is_answer,
        grammar.is_plural,
        grammar.is_event,
        grammar.is_adjective,
        grammar.occasion_called,
        grammar.is_collective,
        grammar.is_countable,
    ]
    rounded: list[Callable[..., Any]] = [numbers.number, numbers.bounded, numbers.share, numbers.amount]
    rounded += [numbers.row_decimals, numbers.probability, numbers.share_limits, numbers.explained]

    def with_default(function: Callable[..., Any], value: Any, places: int = decimals, **options: Any) -> Any:
        return function(value, places, **options)

    return (
        {function.__name__: function for function in plain}
        | {function.__name__: partial(with_default, function) for function in rounded}
        | {"of_column": partial(numbers.of_column, decimals=decimals)}
        | {"ref": reference, "refs": references, "counted": numbers.count, "events": events_of}
    )
