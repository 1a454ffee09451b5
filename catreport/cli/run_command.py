"""`catreport run`."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace, RawDescriptionHelpFormatter
from pathlib import Path
lazy import webbrowser

from catreport.cli import exit_codes
from catreport.cli.shared_options import add_data, add_plugin
lazy from catreport.cli.progress import display, summary
lazy from catreport.cli.watching import watch
lazy from catreport.publish.build import build
lazy from catreport.publish.folder_layout import INDEX_PAGE, REPORTS
lazy from catreport.publish.request import BuildRequest, BuildResult
lazy from catreport.user_cache import cache_root


def configure(parser: ArgumentParser) -> None:
    parser.epilog, parser.formatter_class = exit_codes.EXPLAINED, RawDescriptionHelpFormatter
    add = parser.add_argument
    add("config", type=Path, metavar="CONFIG", help="a YAML file")
    add("--out", type=Path, metavar="DIR", help="by default the config's `output.dir`, or reports/NAME beside it")
    add("--format", metavar="LIST", help="any of html,pdf,docx,tex; by default the config's, or html,pdf")
    add_data(parser)
    summary = "say which data it is, under the title; without NAME=, of every dataset"
    add("--label", type=_label, action="append", default=[], metavar="NAME=TEXT", help=summary)
    add("--open", action="store_true", help="open the report when it is written")
    add("--watch", action="store_true", help="build again on each save of the config, data or text, until Ctrl-C")
    add_plugin(parser)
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
        data_files=tuple(arguments.data),
        labels=tuple(arguments.label),
        plugins=tuple(arguments.plugin),
        # Workers start anew for each build, which takes longer than a small report does.
        jobs=arguments.jobs or (1 if arguments.watch else os.process_cpu_count() or 1),
        scheduler=arguments.scheduler,
        force=arguments.force,
        keep_going=arguments.keep_going,
        strict=arguments.strict,
        take_over=arguments.take_over,
        accept_reversals=arguments.accept_reversals,
    )
    run = _Run(arguments.quiet, arguments.open)
    return watch(request, run.once, run.say) if arguments.watch else run.once(request)


class _Run:
    def __init__(self, quiet: bool, is_to_open: bool) -> None:
        self.quiet, self.is_to_open = quiet, is_to_open

    def once(self, request: BuildRequest) -> int:
        with display(self.quiet) as progress:
            result = build(request, progress)
        for notice in result.notices:
            print(f"Warning: {notice}", file=sys.stderr)
        for failure in result.failures:
            print(failure, file=sys.stderr)
        if result.unchanged:
            self.say("Nothing has changed since the last build.")
        if not self.quiet:
            print(*summary(result), sep="\n", flush=True)
        if self.is_to_open:
            self.is_to_open = False
            _open(result, request.formats or ())
        return exit_codes.PARTIAL if result.failures else exit_codes.DONE

    def say(self, news: str) -> None:
        if not self.quiet:
            print(news, file=sys.stderr)


def _open(result: BuildResult, formats: tuple[str, ...]) -> None:
    names = (INDEX_PAGE, *(f"report.{name}" for name in formats), *REPORTS)
    path = result.folder / next(name for name in names if name in result.files)
    if not webbrowser.open(path.as_uri()):
        print(f"Warning: No program was found to open '{path}'.", file=sys.stderr)


def _label(typed: str) -> tuple[str | None, str]:
    name, sign, text = typed.partition("=")
    return (name, text) if sign else (None, typed)


def _positive(typed: str) -> int:
    if not typed.isdecimal() or not int(typed):
        raise ArgumentTypeError(f"'{typed}' is not a whole number from 1 up")
    return int(typed)
