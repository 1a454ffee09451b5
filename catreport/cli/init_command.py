"""`catreport init`."""

import os
import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from catreport.errors import InputError
lazy from catreport.config.load import load_config
lazy from catreport.data.readers.files import STREAMS
lazy from catreport.data.starter.columns import DATASET, survey_file
lazy from catreport.data.starter.config_text import CHECK, config_text
lazy from catreport.data.starter.first_model import choose_model

DATASET_KEYS = ("sheet", "encoding", "separator", "header", "footer")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", type=Path, help="the data file")
    parser.add_argument("--outcome", metavar="Y", help="the column to explain; by default a guess")
    parser.add_argument("--out", metavar="FILE", type=Path, help="the config to write; by default DATA's name, here")
    for key in DATASET_KEYS:
        parser.add_argument(f"--{key}", help=f"the dataset's `{key}`, where the file needs it")
    parser.add_argument("--columns", metavar="A,B", help="the columns' names, for a file that has no header")


def execute(arguments: Namespace) -> int:
    data: Path = arguments.data
    target: Path = arguments.out or Path(f"{Path(data.stem).stem if data.suffix in STREAMS else data.stem}.yaml")
    if not target.parent.is_dir():
        raise InputError(f"There is no folder {target.parent}. Name another file with --out.")
    taken = InputError(f"{target} exists, and is left as it is. Name another file with --out.")
    if os.path.lexists(target):
        raise taken
    keys: dict[str, object] = {"path": _relative(data, target.parent)}
    keys |= {key: value for key in DATASET_KEYS if (value := getattr(arguments, key)) is not None}
    if arguments.columns:
        keys["columns"] = arguments.columns.split(",")
    load_config({"datasets": {DATASET: keys}, "models": {"trial": {"formula": "y ~ x"}}})  # words a wrong option
    survey = survey_file(target.parent, keys, arguments.outcome)
    text = config_text(survey, choose_model(survey, arguments.outcome))
    try:
        with target.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise taken from None
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}. Name another file with --out.") from None
    print(f"Wrote {target}. Look over the lines marked {CHECK}, then: catreport run {shlex.quote(str(target))}")
    return 0


def _relative(data: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(data.parent.resolve() / data.name, folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return data.absolute().as_posix()
