"""`catreport init`."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from catreport.cli.shell_words import program, quoted
from catreport.errors import InputError
lazy from catreport.cli.init_questions import chosen_columns
lazy from catreport.cli.init_trial import first_that_runs
lazy from catreport.config.load import load_config
lazy from catreport.data.readers.files import STREAMS
lazy from catreport.data.starter.config_text import CHECK, config_text
lazy from catreport.data.starter.drafts import drafts
lazy from catreport.data.starter.entries import DATASET
lazy from catreport.data.starter.exclusions import exclusions_of
lazy from catreport.data.starter.inventory import inventory_of

DATASET_KEYS = ("sheet", "encoding", "separator", "header", "footer")


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("data", metavar="DATA", type=Path, help="the data file")
    parser.add_argument("--outcome", metavar="Y", help="the column to explain; without it, init asks or lists them")
    parser.add_argument(
        "--focus",
        metavar="X",
        action="append",
        default=[],
        help="a predictor that the report is about; may be repeated",
    )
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
    keys: dict[str, object] = {"path": _as_path(_relative(data, target.parent))}
    keys |= {key: value for key in DATASET_KEYS if (value := getattr(arguments, key)) is not None}
    if arguments.columns:
        keys["columns"] = arguments.columns.split(",")
    load_config({"datasets": {DATASET: keys}, "models": {"trial": {"formula": "y ~ x"}}})  # words a wrong option
    inventory = inventory_of(target.parent, keys)
    exclusions = exclusions_of(inventory.variables)
    outcome, focus = chosen_columns(arguments.outcome, arguments.focus, inventory, exclusions)
    draft = first_that_runs(drafts(inventory, exclusions, outcome, focus), target.parent)
    try:
        with target.open("x", encoding="utf-8") as file:
            file.write(config_text(draft))
    except FileExistsError:
        raise taken from None
    except OSError as error:
        raise InputError(f"Cannot write {target}: {error.strerror}. Name another file with --out.") from None
    print(f"Wrote {target}, with the model {draft.model.keys['formula']}")
    for note in draft.dataset.notes:
        print(f"{CHECK}: {note}.")
    print(f"Look over the lines marked {CHECK}, then: {program()} run {quoted(_as_path(str(target)))}")
    return 0


def _relative(data: Path, folder: Path) -> str:
    try:
        return Path(os.path.relpath(data.parent.resolve() / data.name, folder.resolve())).as_posix()
    except ValueError:  # on another drive
        return data.absolute().as_posix()


def _as_path(path: str) -> str:
    """So that it is read neither as an option nor as someone's home."""
    return f"./{path}" if path.startswith(("-", "~")) else path
