"""A dataset's latest date, and whether that is recent enough for `expect.max_age_days`."""

from collections.abc import Iterator
from datetime import date

import numpy as np

from catreport.config.datasets import DatasetSpec
from catreport.config.date_spelling import today
from catreport.data.variables import Dataset
from catreport.errors import InputError, Problem, refusal

DAYS_AHEAD = 1  # it may be tomorrow already where the data was recorded


def latest_date(dataset: Dataset, name: str | None) -> date | None:
    """None without a column, and for a group that has no date in it."""
    if name is None or (dataset.is_part and dataset[name].missing.all()):
        return None
    column = dataset[name]
    if column.as_days is None:
        lack = "it is empty in every row" if column.missing.all() else "its values are not such as 2026-07-01"
        raise refusal(f"'{name}' has no dates: {lack}.", *column.place.at())
    return date.fromordinal(int(np.nanmax(column.days)))


def date_shortfalls(dataset: Dataset, spec: DatasetSpec) -> Iterator[Problem]:
    at = ("datasets", dataset.name, "expect", "max_age_days")
    for name, most in spec.max_ages.items():
        try:
            latest, now = latest_date(dataset, name), today()
        except InputError as error:
            yield Problem(f"The age of dataset '{dataset.name}' cannot be told. {error}", (*at, name))
        except ValueError as error:
            raise refusal(f"`max_age_days` {error}.", *at) from None
        else:
            if latest and (fault := _fault(dataset, name, latest, now, most)):
                yield Problem(fault, (*at, name))


def _fault(dataset: Dataset, name: str, latest: date, now: date, most: int) -> str | None:
    if (age := (now - latest).days) > most:
        return (
            f"Dataset '{dataset.name}' is stale: its latest '{name}' is {latest}, {age:,} day{'s' * (age > 1)} before "
            f"today ({now}), but at most {most:,} {'is' if most == 1 else 'are'} expected."
        )
    if age < -DAYS_AHEAD:  # one mistyped year would keep the data fresh for good
        ahead = dataset.rows[dataset[name].days > now.toordinal() + DAYS_AHEAD]
        more = len(np.unique(ahead)) - 1
        return (
            f"'{name}' is later than today ({now}) in row {ahead[0]}{f' and {more:,} more' * bool(more)}, "
            f"so the age of dataset '{dataset.name}' cannot be told."
        )
    return None
