"""Reads a date as people write it, in the config or in the data."""

import os
import re
from datetime import UTC, date, datetime, timedelta
from typing import Annotated, Literal

from pydantic import BeforeValidator

from catreport.config.spelling import as_number

DateOrder = Literal["day_first", "month_first"]

RELATIVE = r"today(?: ?([+-]) ?([0-9]{1,5})(?: days?)?)?"
TIME = r"[ tT:,]+\d\d?:\d\d.*$"
MONTHS = (  # in English, German, French, Spanish and Dutch
    "jan january januar januari janv janvier ene enero",
    "feb february februar februari febrero fév févr février",
    "mar march mars marzo mär märz mrz mrt maart",
    "apr april abr abril avr avril",
    "may mai mayo mei",
    "jun june juni junio juin",
    "jul july juli julio juil juillet",
    "aug august augustus août ago agosto",
    "sep sept september septembre septiembre",
    "oct october okt oktober octobre octubre",
    "nov november novembre noviembre",
    "dec december dez dezember déc décembre decembre dic diciembre",
)
MONTH_NUMBERS = {name: str(number) for number, names in enumerate(MONTHS, 1) for name in names.split()}
MONTH_NAME = "|".join(MONTH_NUMBERS)
WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? ")
DAY, YEAR, NAME = r"(?P<day>\d\d?)", r"(?P<year>[12]\d{3})", f"(?P<month>{MONTH_NAME})"
PLAIN_FORMS = [
    re.compile(form)
    for form in (
        rf"{YEAR}[-/.年] ?(?P<month>\d\d?)[-/.月] ?{DAY}[.日]?",
        rf"{YEAR}(?P<month>\d\d)(?P<day>\d\d)",
        rf"{DAY}(st|nd|rd|th|\.| de)?[-/ ]?{NAME}[-/., ]*(de )?{YEAR}",
        rf"{NAME}[-. ]+{DAY}(st|nd|rd|th)?[-, ]+{YEAR}",
        rf"{YEAR}[- ]{NAME}[- ]{DAY}",
    )
]
EITHER_ORDER = re.compile(rf"(\d\d?)[-/.] ?(\d\d?)[-/.] ?{YEAR}")


def readings(text: str) -> tuple[date | None, date | None]:
    """With the day first, and with the month first. Most spellings give the same. A time of day is left out."""
    text = WEEKDAY.sub("", re.sub(TIME, "", text).casefold())
    if found := EITHER_ORDER.fullmatch(text):
        return _date(found[3], found[2], found[1]), _date(found[3], found[1], found[2])
    for form in PLAIN_FORMS:
        if found := form.fullmatch(text):
            day = _date(found["year"], MONTH_NUMBERS.get(found["month"], found["month"]), found["day"])
            return day, day
    return None, None


def _date(year: str, month: str, day: str) -> date | None:
    try:
        return date(int(year), int(month), int(day))
    except ValueError:
        return None


def typed_date(text: str) -> date | None:
    """A ValueError's message continues a sentence that starts with the key."""
    found = {each for each in readings(text) if each}
    if len(found) > 1:
        raise ValueError(f"has '{text}', which reads two ways. Write {min(found)} or {max(found)}")
    if found and re.search(TIME, text):
        raise ValueError(f"has '{text}', but dates count in whole days. Write {min(found)}")
    return found.pop() if found else None


def today() -> date:
    if not (seconds := os.environ.get("SOURCE_DATE_EPOCH")):
        return date.today()
    try:
        return datetime.fromtimestamp(int(seconds), UTC).date()
    except ValueError, OverflowError, OSError:
        raise ValueError(f"counts from SOURCE_DATE_EPOCH, but '{seconds}' is not whole seconds since 1970") from None


def _limit(given: object) -> object:
    if isinstance(given, float | int | date):
        return given
    if isinstance(given, str) and (relative := re.fullmatch(RELATIVE, given)):
        return today() + timedelta(days=int("".join(relative.groups("0"))))
    found = None
    if isinstance(given, str):
        found = typed_date(given) if (number := as_number(given)) is None else number
    if found is None:
        raise ValueError(
            f"must be a finite number, or a date such as 2026-07-01 or `today - 90`, not '{str(given)[:60]}'"
        )
    return found


Limit = Annotated[float | date, BeforeValidator(_limit)]


def position(limit: float | date) -> float:
    """A date is its number of days, as a column's dates are."""
    return limit.toordinal() if isinstance(limit, date) else limit


def shown(limit: float | date) -> str:
    return str(limit) if isinstance(limit, date) else f"{limit:g}"
