"""The software and the date that a build puts its name to."""

import os
import platform
from collections.abc import Mapping
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version
from pathlib import Path

from catreport.errors import InputError
from catreport.publish import digests
from catreport.results.file_format import Plugin, Results
from catreport.results.tables import grouped
lazy from catreport.coding.registry import Schemes

PACKAGES = ("catreport", "statsmodels", "scipy", "numpy", "pandas")


def versions() -> dict[str, str]:
    return {"python": platform.python_version(), **{name: _version(name) for name in PACKAGES}}


_version = cache(version)


def plugins_used(results: Results, schemes: Schemes, hashes: Mapping[str, str | None]) -> list[Plugin]:
    """`hashes` are those of files, by path. Our own schemes go by catreport's version."""
    factors = (factor for model in results["models"].values() for factor in model["factors"].values())
    plugins = []
    for coded in grouped(factors, lambda factor: schemes.find(factor["scheme"]).plugin).values():
        names = sorted({factor["scheme"] for factor in coded})
        origin = schemes.find(names[0]).origin
        if origin is None:
            # A function's source would miss the notebook's variables that it reads.
            digest = digests.of_value({repr(factor["weights"]) for factor in coded})
            plugins.append(Plugin(kind="object", name=names[0], schemes=names, sha256=digest))
        elif isinstance(origin, Path):
            digest = str(hashes[str(origin.absolute())])
            plugins.append(Plugin(kind="file", name=origin.name, schemes=names, sha256=digest))
        elif origin.name != "catreport":
            plugins.append(Plugin(kind="package", name=origin.name, schemes=names, version=origin.version))
    return plugins


def source_date() -> str | None:
    """Only SOURCE_DATE_EPOCH gives a date: the clock would make the same inputs give other bytes."""
    typed = os.environ.get("SOURCE_DATE_EPOCH")
    try:
        return f"{datetime.fromtimestamp(int(typed), UTC):%Y-%m-%dT%H:%M:%SZ}" if typed else None
    except ValueError, OverflowError, OSError:
        raise InputError(
            f"SOURCE_DATE_EPOCH is '{typed}'. Set it to whole seconds since 1970, as `date +%s` prints them."
        ) from None
