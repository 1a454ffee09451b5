"""`--data` and `--label`: files that stand in for the config's own paths and queries, and what the data is called."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from catreport.config.load import Loaded
from catreport.config.schema import Config
from catreport.config.spelling import tidy
from catreport.errors import InputError, suggestion

DataFiles = Sequence[tuple[str | None, Path]]  # each with its dataset; None is the only one


def with_data_files(loaded: Loaded, files: DataFiles) -> Loaded:
    """Every other key of a dataset holds as before, `expect` among them."""
    datasets = dict(loaded.config.datasets)
    for name, file in by_dataset(files, loaded.config).items():
        if not file.is_file():
            raise InputError(f"There is no file {file}. The path after --data starts from the working directory.")
        source = {"path": str(file.absolute()), "query": None, "url_env": None}
        datasets[name] = datasets[name].model_copy(update=source)
    return replace(loaded, config=loaded.config.model_copy(update={"datasets": datasets}))


def labels_of(
    config: Config, given: Sequence[tuple[str | None, str]], file_names: Mapping[str, str], frames: Collection[str]
) -> dict[str, str]:
    """The config's label is of its own data. A file in place of that goes by its name, and a frame by none."""
    labels = {name: spec.label for name, spec in config.datasets.items() if spec.label}
    labels |= {name: file for name, file in file_names.items() if name in labels}
    for name in frames:
        if config.datasets[name].path or config.datasets[name].query:
            labels.pop(name, None)
    if len(dict(given)) < len(given):
        raise InputError("--label is given twice for the same data. Keep one.")
    for typed, label in sorted(given, key=lambda each: each[0] is not None):
        if not isinstance(label, str) or not tidy(label):
            raise InputError(f"A label is some text, such as 'Week 12', and not {label!r}.")
        labels |= dict.fromkeys(config.datasets if typed is None else [dataset_named(typed, config, "")], label)
    return {name: tidy(label) for name, label in labels.items() if tidy(label)}


def by_dataset(files: DataFiles, config: Config) -> dict[str, Path]:
    named: dict[str, Path] = {}
    for given, file in files:
        name = dataset_named(given, config, "--data {}=FILE")
        if name in named:
            raise InputError(f"--data gives the dataset '{name}' twice. Keep one.")
        if name not in config.datasets_in_use:
            raise InputError(f"--data gives the dataset '{name}', which no model or table uses.")
        named[name] = file
    return named


def dataset_named(given: str | None, config: Config, example: str) -> str:
    """`example` shows how to name one, with {} for the name."""
    names = list(config.datasets)
    if given is None and len(names) > 1:
        raise InputError(f"The config has several datasets. Say which this is, as in {example.format(names[0])}.")
    if given is not None and given not in names:
        raise InputError(f"The config has no dataset '{given}'. {suggestion(given, names)}")
    return given or names[0]
