"""The software and the date that a build puts its name to."""

import os
import platform
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version

from catreport.errors import InputError

PACKAGES = ("catreport", "statsmodels", "scipy", "numpy", "pandas")


def versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: _version(name) for name in PACKAGES}}


_version = cache(version)


def source_date() -> str | None:
    """Only SOURCE_DATE_EPOCH gives a date: the clock would make the same inputs give other bytes."""
    typed = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        return f"{datetime.fromtimestamp(int(typed), UTC):%Y-%m-%dT%H:%M:%SZ}" if typed else None
    except ValueError, OverflowError, OSError:
        raise InputError(
            f"SOURCE_DATE_EPOCH is '{typed}'. Set it to whole seconds since 1970, as `date +%s` prints them."
        ) from None
