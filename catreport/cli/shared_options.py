"""The options that several commands take."""

from argparse import ArgumentParser, ArgumentTypeError
from pathlib import Path


def add_plugin(parser: ArgumentParser) -> None:
    summary = "load coding schemes from a .py file"
    parser.add_argument("--plugin", type=Path, action="append", default=[], metavar="FILE", help=summary)


def add_data(parser: ArgumentParser) -> None:
    summary = "read a dataset from this file; with one dataset, FILE is enough"
    parser.add_argument("--data", type=_data_file, action="append", default=[], metavar="NAME=FILE", help=summary)


def _data_file(typed: str) -> tuple[str | None, Path]:
    name, file = typed.split("=", 1) if "=" in typed else (None, typed)
    if not file or name == "":
        raise ArgumentTypeError(f"'{typed}' is not a dataset's name and a file, as in trial=week2.csv")
    return name, Path(file).expanduser()
