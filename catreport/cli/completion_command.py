"""`catreport completion`."""

from argparse import Action, ArgumentParser, Namespace
from collections.abc import Iterator
from typing import get_args

lazy import shtab

from catreport.cli import COMMANDS, exit_codes, parser_of
lazy from catreport.config.output import Format

SHELLS = ("bash", "zsh", "fish", "tcsh", "powershell")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("shell", choices=SHELLS, help="the shell that is to load the script")


def execute(arguments: Namespace) -> int:
    parser = parser_of(COMMANDS)
    paths = {"DIR": shtab.DIRECTORY} | dict.fromkeys(("FILE", "NAME=FILE", "CONFIG", "DATA", "OLD", "NEW"), shtab.FILE)
    for action in _arguments(parser):
        if action.metavar in paths:
            vars(action)["complete"] = paths[str(action.metavar)]
        elif action.metavar == "LIST":
            action.choices = get_args(Format)
    print(shtab.complete(parser, arguments.shell))
    return exit_codes.DONE


def _arguments(parser: ArgumentParser) -> Iterator[Action]:
    for action in parser._actions:
        yield action
        for command in action.choices.values() if isinstance(action.choices, dict) else ():
            yield from _arguments(command)
