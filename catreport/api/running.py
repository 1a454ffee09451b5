"""`catreport.run`."""

import os
import warnings
from collections.abc import Callable, Iterable, Mapping
from contextlib import ExitStack
from dataclasses import replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from catreport.api.built_report import Report, report_of
from catreport.api.given_data import AnyFrame, frames_in
from catreport.api.given_schemes import distinct, files_and_schemes, with_named_schemes
from catreport.api.shelves import Shelves
from catreport.coding.scheme import Scheme
from catreport.errors import InputError
from catreport.publish.build import build
from catreport.publish.request import BuildRequest, Progress
from catreport.results.file_format import Results
from catreport.results.plots import Plots
from catreport.user_cache import cache_root
lazy from catreport.publish.project import Project

AnyPath = str | os.PathLike[str]


class BuildWarning(UserWarning):
    """What the command line prints even when quiet: rows that jumped, a model that was left out, and the like."""


def run(
    config: AnyPath | Mapping[str, Any],
    data: AnyFrame | Mapping[str, AnyFrame] | None = None,
    *,
    out: AnyPath | None = None,
    formats: str | Iterable[str] | None = None,
    plugins: AnyPath | Scheme | Iterable[AnyPath | Scheme] = (),
    mentions: str | Iterable[str] = (),
    label: str | Mapping[str, str] | None = None,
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
    `out`. A mapping that names no folder leaves no file behind either. `mentions` are keys of results about
    predictors outside a model's `focus`, which are otherwise not computed. The other arguments are the
    command's options.

    Raises InputError where the config or the data needs mending, and Unavailable where the machine is at fault.
    """
    if jobs < 1:
        raise InputError(f"jobs is {jobs}. Give a whole number from 1 up.")
    frames = frames_in(data)
    files, schemes = files_and_schemes(plugins)
    config, inline = with_named_schemes(config)
    if isinstance(config, Mapping) and frames and "datasets" not in config:
        config = {"datasets": {name or "data": {} for name in frames}, **config}
    if isinstance(formats, str):
        formats = formats.replace(",", " ").split()
    shelving: dict[str, Callable[[Results], Shelves]] = {}

    def keep(project: Project, group: str, plots: dict[str, Plots]) -> None:
        shelving[group] = partial(Shelves, plots=plots, style=project.style, manuscript=project.manuscript)

    request = BuildRequest(
        config if isinstance(config, Mapping) else Path(config).expanduser(),
        cache_root(),
        frames,
        out=None if out is None else Path(out).expanduser(),
        formats=None if formats is None else tuple(formats),
        plugins=files,
        schemes=distinct([*schemes, *inline]),
        mentions=(mentions,) if isinstance(mentions, str) else tuple(mentions),
        labels=tuple(label.items()) if isinstance(label, Mapping) else () if label is None else ((None, label),),
        jobs=jobs,
        scheduler=scheduler,
        force=force,
        keep_going=keep_going,
        strict=strict,
        take_over=take_over,
        accept_reversals=accept_reversals,
        keeper=keep,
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
        report = report_of(result, kept, shelving)
    for message in (*result.notices, *result.failures):
        warnings.warn(message, BuildWarning, stacklevel=2)
    return report


def _names_a_folder(config: AnyPath | Mapping[str, Any]) -> bool:
    if not isinstance(config, Mapping):
        return True
    output = config.get("output")
    return isinstance(output, Mapping) and bool(output.get("dir"))
