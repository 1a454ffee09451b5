"""`catreport run`."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from pathlib import Path

from catreport.cli import exit_codes
lazy from catreport.cli.progress import display, summary
lazy from catreport.publish.build import build
lazy from catreport.publish.request import BuildRequest
lazy from catreport.user_cache import cache_root


def configure(parser: ArgumentParser) -> None:
    parser.epilog, parser.formatter_class = exit_codes.EXPLAINED, RawDescriptionHelpFormatter
    add = parser.add_argument
    add("config", type=Path, metavar="CONFIG", help="a YAML file")
    add("--out", type=Path, metavar="DIR", help="by default the config's `output.dir`, or reports/NAME beside it")
    add("--format", metavar="LIST", help="any of html,pdf,docx,tex; by default the config's, or html,pdf")
    add("--plugin", type=Path, action="append", default=[], metavar="FILE", help="load coding schemes from a .py file")
    add("--jobs", type=_positive, metavar="N", help="at most this many workers; 1 starts none; by default one a core")
    add("--scheduler", metavar="ADDRESS", help="fit on a Dask cluster, as in tcp://HOST:8786")
    add("--force", action="store_true", help="ignore anything cached")
    add("--keep-going", action="store_true", help="publish the models that worked, and mark the others")
    add("--strict", action="store_true", help="count a model that fails one of its checks as failed")
    add("--take-over", action="store_true", help="publish into a folder that holds another config's reports")
    add("--accept-reversals", action="store_true", help="publish though a result that your text quotes has reversed")
    add("-q", "--quiet", action="store_true", help="print only errors and warnings")


def execute(arguments: Namespace) -> int:
    request = BuildRequest(
        arguments.config,
        cache_root(),
        out=arguments.out and arguments.out.expanduser(),
        formats=None if arguments.format is None else tuple(arguments.format.lower().replace(",", " ").split()),
        plugins=tuple(arguments.plugin),
        jobs=arguments.jobs or _cores(),
        scheduler=arguments.scheduler,
        force=arguments.force,
        keep_going=arguments.keep_going,
        strict=arguments.strict,
        take_over=arguments.take_over,
        accept_reversals=arguments.accept_reversals,
    )
    with display(arguments.quiet) as progress:
        result = build(request, progress)
    for notice in result.notices:
        print(f"Warning: {notice}", file=sys.stderr)
    for failure in result.failures:
        print(failure, file=sys.stderr)
    if not arguments.quiet:
        if result.unchanged:
            print("Nothing has changed since the last build.", file=sys.stderr)
        print(*summary(result), sep="\n")
    return exit_codes.PARTIAL if result.failures else exit_codes.DONE


def _positive(typed: str) -> int:
    if not typed.isdecimal() or not int(typed):
        raise ArgumentTypeError(f"'{typed}' is not a whole number from 1 up")
    return int(typed)


def _cores() -> int:
    """Those that this process may use, which under a batch system are few of the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
