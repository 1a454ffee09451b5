"""`catreport.run`."""

import os
import warnings
from collections.abc import Iterable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

lazy from pandas import DataFrame

from catreport.api.built_report import Report, report_of
from catreport.errors import InputError
from catreport.publish.build import build
from catreport.publish.request import BuildRequest, Progress
from catreport.user_cache import cache_root

AnyPath = str | os.PathLike[str]


class BuildWarning(UserWarning):
    """What the command line prints even when quiet: rows that jumped, a model that was left out, and the like."""


def run(
    config: AnyPath | Mapping[str, Any],
    data: DataFrame | Mapping[str, DataFrame] | None = None,
    *,
    out: AnyPath | None = None,
    formats: str | Iterable[str] | None = None,
    plugins: AnyPath | Iterable[AnyPath] = (),
    jobs: int = 1,
    scheduler: str | None = None,
    force: bool = False,
    keep_going: bool = False,
    strict: bool = False,
    take_over: bool = False,
    accept_reversals: bool = False,
) -> Report:
    """Does what `catreport run` does, and returns the report.

    `config` is a YAML file, or a mapping of the same shape. `data` stands in for the config's one dataset, or for
    several by name; a mapping that is given data needs no `datasets`. With `data`, nothing is published but into
    `out`. A mapping that names no folder leaves no file behind either. The other arguments are the command's options.

    Raises InputError where the config or the data needs mending, and Unavailable where the machine is at fault.
    """
    if jobs < 1:
        raise InputError(f"jobs is {jobs}. Give a whole number from 1 up.")
    frames = _frames(data)
    if isinstance(config, Mapping) and frames and "datasets" not in config:
        config = {"datasets": {name or "data": {} for name in frames}, **config}
    if isinstance(formats, str):
        formats = formats.replace(",", " ").split()
    request = BuildRequest(
        config if isinstance(config, Mapping) else Path(config).expanduser(),
        cache_root(),
        frames,
        out=None if out is None else Path(out).expanduser(),
        formats=None if formats is None else tuple(formats),
        plugins=tuple(map(Path, [plugins] if isinstance(plugins, str | os.PathLike) else plugins)),
        jobs=jobs,
        scheduler=scheduler,
        force=force,
        keep_going=keep_going,
        strict=strict,
        take_over=take_over,
        accept_reversals=accept_reversals,
    )
    # A config's own folder holds the report of its own data, which a trial on other rows must not replace.
    kept = out is not None or (not frames and _names_a_folder(config))
    with ExitStack() as stack:
        if not kept:
            if set(request.formats or ()) - {"html"}:
                raise InputError("These formats would be written nowhere. Name a folder, as in out='reports'.")
            scratch = Path(stack.enter_context(TemporaryDirectory(prefix="catreport-")))
            request = replace(request, out=scratch / "out", cache=scratch / "cache", formats=("html",))
        result = build(request, Progress())
        report = report_of(result, kept)
    for message in (*result.notices, *result.failures):
        warnings.warn(message, BuildWarning, stacklevel=2)
    return report


def _frames(data: DataFrame | Mapping[str, DataFrame] | None) -> dict[str | None, DataFrame]:
    if data is None:
        return {}
    frames: dict[str | None, DataFrame] = {}
    for name, frame in data.items() if isinstance(data, Mapping) else [(None, data)]:
        if not isinstance(frame, DataFrame):
            raise InputError(f"data takes a pandas DataFrame, or one for each dataset, not a {type(frame).__name__}.")
        frames[name] = frame
    return frames


def _names_a_folder(config: AnyPath | Mapping[str, Any]) -> bool:
    if not isinstance(config, Mapping):
        return True
    output = config.get("output")
    return isinstance(output, Mapping) and bool(output.get("dir"))
