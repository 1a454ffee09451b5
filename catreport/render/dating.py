"""Keeps the clock out of the files that libraries write."""

import os
from collections.abc import Iterator
from contextlib import contextmanager

EARLIEST_ZIP_DATE = "315532800"  # 1980


@contextmanager
def fixed_date() -> Iterator[None]:
    """fontTools and zipfile stamp the time that this variable names, and zipfile fails on one before 1980."""
    before = os.environ.get("SOURCE_DATE_EPOCH")
    os.environ["SOURCE_DATE_EPOCH"] = EARLIEST_ZIP_DATE
    try:
        yield
    finally:
        if before is None:
            del os.environ["SOURCE_DATE_EPOCH"]
        else:
            os.environ["SOURCE_DATE_EPOCH"] = before
