"""Coding schemes that are given as objects. They run while a model is planned, in this process, so need no pickling."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from catreport import limits
from catreport.coding.scheme import Scheme
from catreport.errors import InputError


def files_and_schemes(plugins: object) -> tuple[tuple[Path, ...], list[Scheme]]:
    given: list[Any] = list(plugins) if isinstance(plugins, Iterable) and not isinstance(plugins, str) else [plugins]
    for each in given:
        if not isinstance(each, str | os.PathLike | Scheme):
            raise InputError(f"plugins takes Python files and Scheme objects, not a {type(each).__name__}.")
    files = tuple(Path(each) for each in given if not isinstance(each, Scheme))
    return files, [each for each in given if isinstance(each, Scheme)]


def with_named_schemes[Config](config: Config) -> tuple[Config, list[Scheme]]:
    """A copy with each scheme's name in its place, and the schemes."""
    schemes: list[Scheme] = []

    def named(value: Any, depth: int) -> Any:
        if isinstance(value, Scheme):
            schemes.append(value)
            return value.name
        if isinstance(value, Mapping) and depth < limits.CONFIG_DEPTH:  # a deeper one is refused when it is loaded
            return {key: named(each, depth + 1) for key, each in value.items()}
        return value

    return named(config, 0), schemes


def distinct(schemes: Iterable[Scheme]) -> tuple[Scheme, ...]:
    by_name: dict[str, Scheme] = {}
    for scheme in schemes:
        if by_name.setdefault(scheme.name.casefold(), scheme) != scheme:
            raise InputError(
                f"Two different schemes are called '{scheme.name}'. Rename one or, if you have redefined it, make the "
                "config again."
            )
    return tuple(by_name.values())
