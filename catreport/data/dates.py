"""Tells a column of dates, which is neither groups nor a quantity until the config says so."""

import re
from collections.abc import Sequence

from catreport.config.date_spelling import MONTH_NAME

FEW_PERIODS = 12
DAY, MONTH, YEAR = r"(0?[1-9]|[12]\d|3[01])", r"(0?[1-9]|1[0-2])", r"(1[6-9]|2[01])\d\d"
NAME = f"({MONTH_NAME})"
TIME = r"([ t:,]+\d\d?[:.]\d\d.*)?"
DATE = re.compile(
    rf"([^\W\d]+\.?,? )?({YEAR}[-/.年] ?{MONTH}[-/.月] ?{DAY}[.日]?|{DAY}[-/.] ?{DAY}[-/.] ?{YEAR}"
    rf"|{DAY}/{DAY}/\d\d|{DAY}(st|nd|rd|th|\.| de)?[-/ ]?{NAME}[-/., ]*(de )?(\d\d|{YEAR})"
    rf"|{NAME}[-. ]+{DAY}(st|nd|rd|th)?[-, ]+{YEAR}|{YEAR}[- ]{NAME}[- ]{DAY}){TIME}"
)
# A few of these may well be groups: quarters, school years, or a fertilizer's 10-10-10.
PERIOD = re.compile(
    rf"{YEAR}[-/m]{MONTH}|{MONTH}[-/]{YEAR}|{YEAR}[- ]?(q[1-4]|w\d\d?)|{NAME}[-. ]*(\d\d?|{YEAR})|{DAY}[-. ]+{NAME}"
    rf"|\d\d[-.]\d\d[-.]\d\d{TIME}|(19|20)\d\d(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])"
)


def are_dates(values: Sequence[str]) -> bool:
    """`values` are some of a column's distinct values."""
    forms = (DATE, PERIOD) if len(values) > FEW_PERIODS else (DATE,)
    dates = sum(any(form.fullmatch(value.casefold()) for form in forms) for value in values)
    return 2 * dates > len(values)
