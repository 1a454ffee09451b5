"""Stops a build on an extract that falls short of `expect`."""

from catreport.config.datasets import Expectations
from catreport.data.column import Categories
from catreport.data.variables import Dataset
from catreport.errors import BrokenExtract, ProblemCollector, listing


def check_expectations(dataset: Dataset, expect: Expectations) -> None:
    findings = ProblemCollector()
    at = ("datasets", dataset.name, "expect")
    rows, read = len(dataset.rows), len(dataset.rows) // dataset.occasions
    if expect.min_rows is not None and read < expect.min_rows:
        message = f"Dataset '{dataset.name}' has {read:,} row{'s' * (read != 1)}, but at least {expect.min_rows:,}"
        findings.add(f"{message} are expected.", *at, "min_rows")

    shares = expect.max_missing
    if not isinstance(shares, dict):
        shares = {} if shares is None else dict.fromkeys(dataset.columns, shares)
    for name, most in shares.items():
        column = dataset[name]
        missing = int(column.missing.sum())
        if missing / rows > most:
            findings.add(
                f"'{column.place.name}' is missing in {missing:,} of {rows:,} rows ({missing / rows:.1%}), "
                f"but at most {most * 100:g}% is expected.",
                *at,
                "max_missing",
            )

    for name, wanted in expect.levels.items():
        column = dataset[name]
        if not column.missing.all() and not isinstance(column.as_categories, Categories):
            findings.raise_any(BrokenExtract)  # what is found so far comes before the column's own fault
        present = None if column.missing.all() else column.categories.present()
        if absent := [level for level in wanted if present is None or present.level(level) is None]:
            has = listing(present.levels) if present else "no values"
            findings.add(
                f"'{name}' has no row of {listing(absent)}, which is expected. It has {has}.", *at, "levels", name
            )
    findings.raise_any(BrokenExtract)
