"""The command line. Each command is a module `NAME_command` with `configure(parser)` and `execute(arguments)`."""

import argparse
import sys
from collections.abc import Collection, Sequence
from importlib import import_module
lazy from importlib.metadata import version

from catreport.cli import exit_codes

COMMANDS = {
    "run": "fit a config's models and write the report",
    "check": "check a config against its data, without fitting",
    "init": "write a config for a data file",
    "diff": "say what changed between two results.json",
    "schemes": "list the coding schemes, or show one",
    "templates": "copy the templates out, to customize them",
    "schema": "print the config's JSON Schema",
    "completion": "print a script with which a shell completes these commands",
}


class _Version(argparse.Action):
    def __call__(self, parser: argparse.ArgumentParser, *_: object, **__: object) -> None:
        print(f"catreport {version('catreport')}")
        parser.exit()


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    arguments = parser_of(words[:1]).parse_args(words or ["--help"])
    try:
        return int(arguments.execute(arguments))
    except tuple(exit_codes.OF_ERRORS) as error:
        print(error, file=sys.stderr)
        return next(code for kind, code in exit_codes.OF_ERRORS.items() if isinstance(error, kind))


def parser_of(chosen: Collection[str]) -> argparse.ArgumentParser:
    """Only the chosen commands are imported, and get their options."""
    parser = argparse.ArgumentParser(
        prog="catreport",
        description="Regression with categorical predictors, reported in APA style.",
        epilog="Start with `catreport init DATA`. `catreport COMMAND --help` tells more.",
    )
    parser.add_argument("--version", action=_Version, nargs=0, help="show the version and exit")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=f"{summary[0].upper()}{summary[1:]}.")
        if name in chosen:
            module = import_module(f"catreport.cli.{name}_command")
            module.configure(command)
            command.set_defaults(execute=module.execute)
    return parser
