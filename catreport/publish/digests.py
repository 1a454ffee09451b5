"""Hashes of content: of bytes, files, folders, objects and the installed software."""

import hashlib
import os
import sys
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields, is_dataclass
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import Any

OUR_PACKAGES = ("catreport", "catreport_plugins", "catreport_templates")


def of_bytes(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def of_file(path: Path | str) -> str | None:
    """None where there is no file to read."""
    try:
        with open(path, "rb") as file:  # noqa: PTH123 - a Path for each of thousands of files takes too long
            return hashlib.file_digest(file, "sha256").hexdigest()
    except OSError:
        return None


def of_path(path: Path) -> str | None:
    """A file's hash, or one of the names and contents of all that is in a folder."""
    if not path.is_dir():
        return of_file(path)
    found: list[tuple[str, str | None]] = []
    for parent, folders, files in os.walk(path, followlinks=True):
        folders[:] = [name for name in folders if name != "__pycache__"]
        inside = Path(parent).relative_to(path).as_posix()
        found += [(f"{inside}/{name}", of_file(f"{parent}/{name}")) for name in files]
    return of_value(sorted(found))


def of_value(value: object) -> str:
    """Of plain data, dataclasses and arrays. Equal values have one hash in every process, whatever they share."""
    digest = hashlib.sha256()
    for piece in _pieces(value):
        digest.update(piece)
    return digest.hexdigest()


def _pieces(value: Any) -> Iterator[bytes | memoryview]:
    if value is None or isinstance(value, str | int | float):
        yield f"{value!a},".encode()
    elif hasattr(value, "dtype") and not value.dtype.hasobject:  # numpy's, which is not imported here
        yield f"{value.dtype.str}{value.shape}".encode()
        yield value.ravel().view("uint8").data
    else:
        yield f"{type(value).__name__}(".encode()
        for part in _parts(value):
            yield from _pieces(part)
        yield b")"


def _parts(value: object) -> Iterable[object]:
    if isinstance(value, list | tuple):
        return value
    if isinstance(value, Mapping):
        return value.items()
    if isinstance(value, set | frozenset):
        return sorted(map(of_value, value))  # a set's order differs from process to process
    if is_dataclass(value):
        return (getattr(value, field.name) for field in fields(value))
    raise TypeError(f"A {type(value).__name__} is not plain data, and has no hash of its content.")


@cache
def of_our_code() -> str:
    """Two installs from git can differ under one version number."""
    specs = [find_spec(package) for package in OUR_PACKAGES]
    return of_value([of_path(Path(spec.origin).parent) for spec in specs if spec and spec.origin])


def of_software() -> str:
    """Python, our code, and every installed distribution's name, version and entry points.

    The names of the metadata folders hold the versions, and listing them is many times quicker than importlib.metadata.
    """
    installed = {
        (name, of_file(f"{place}/{name}/entry_points.txt") or "")
        for place in map(Path, sys.path)
        if place.is_dir() and os.access(place, os.R_OK)
        for name in (entry.name for entry in place.iterdir())
        if name.endswith((".dist-info", ".egg-info"))
    }
    return of_value((sys.version, of_our_code(), sorted(installed)))
