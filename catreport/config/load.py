"""Loads a config, and leads each later problem back to its line."""

import hashlib
import json
import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from catreport import limits
from catreport.config.datasets import DatasetSpec
from catreport.config.date_spelling import RELATIVE
from catreport.config.decoding import encoding_of
from catreport.config.described_checks import with_resolved_tables
from catreport.config.models import ModelSpec
from catreport.config.resolve import Resolver
from catreport.config.schema import Config
from catreport.config.spelling import find
from catreport.config.tree import Tree, from_mapping, from_yaml
from catreport.config.validation import validate
from catreport.errors import InputError, KeyPath, Problem, ProblemCollector, refusal


@dataclass(frozen=True)
class Locator:
    file: str | None  # None for a config that was passed as a mapping
    lines: Mapping[KeyPath, int]
    origins: Mapping[KeyPath, KeyPath]

    def __call__(self, error: InputError) -> InputError:
        placed = sorted((self.place(problem) for problem in error.problems), key=lambda pair: pair[0])
        return type(error)(*dict.fromkeys(message for _, message in placed))

    def place(self, problem: Problem) -> tuple[int, str]:
        if not problem.at:
            return 0, problem.message
        at = problem.at
        for length in range(len(at), 0, -1):
            if origin := self.origins.get(at[:length]):
                at = (*origin, *at[length:])
                break
        if self.file is None:
            return 0, f"{'.'.join(map(str, at))}: {problem.message}"
        line = self.lines.get(self.nearest(at), 1)
        return line, f"{self.file}, line {line}: {problem.message}"

    def nearest(self, at: KeyPath) -> KeyPath:
        """As much of the path as was typed, in whatever case."""
        typed: KeyPath = ()
        for step in at:
            if (*typed, step) not in self.lines:
                siblings = [str(path[-1]) for path in self.lines if path[:-1] == typed]
                step = find(str(step), siblings) or step
            if (*typed, step) not in self.lines:
                break
            typed = (*typed, step)
        return typed


@dataclass(frozen=True)
class Loaded:
    config: Config
    folder: Path  # what the config's paths are relative to
    sha256: str
    locate: Locator  # puts the file and line before each problem of an InputError
    counts_from_today: bool = False  # so that the same files may give another report tomorrow, or none


def load_config(source: Path | Mapping[str, Any]) -> Loaded:
    """The checked config with its models resolved, or an InputError that lists every mistake by line."""
    if isinstance(source, Mapping):
        tree, file, folder = from_mapping(source), None, Path.cwd()
        content = json.dumps(tree.data).encode()
    else:
        content, file, folder = _read(source), str(source), source.absolute().parent
        tree = _parse(content, file)
    collector = ProblemCollector()
    collector.problems += tree.problems
    origins: dict[KeyPath, KeyPath] = {}
    locate = Locator(file, tree.lines, origins)
    try:
        resolver = Resolver(validate(tree.data), collector, origins)
        config = with_resolved_tables(resolver.resolve(), resolver.names, collector)
    except InputError as error:
        collector.problems += error.problems
        Resolver(_sound_models(tree.data), collector, origins).resolve_models()
    if collector.problems:
        raise locate(InputError(*collector.problems))
    is_relative = bool(re.search(f'"{RELATIVE}"', json.dumps(tree.data)))
    can_go_stale = any(dataset.max_ages for dataset in config.datasets.values())
    return Loaded(config, folder, hashlib.sha256(content).hexdigest(), locate, is_relative or can_go_stale)


def _read(path: Path) -> bytes:
    try:
        with path.open("rb") as stream:
            content = stream.read(limits.CONFIG_BYTES + 1)
    except OSError as error:
        raise refusal(f"The config {path} cannot be read: {error.strerror}.") from None
    if len(content) > limits.CONFIG_BYTES:
        raise refusal(f"{path} is larger than {limits.CONFIG_BYTES:,} bytes, which is the limit for a config.")
    return content


def _parse(content: bytes, file: str) -> Tree:
    encoding = encoding_of(content)
    tree = from_yaml(content.decode(encoding), file) if encoding else Tree()
    if not isinstance(tree.data, dict):
        raise refusal(
            f"{file} is not a config: it needs the keys `datasets` and `models`, in YAML. "
            "`catreport init DATA` writes one for a data file."
        )
    return tree


def _sound_models(data: dict[str, Any]) -> Config:
    """What can still be checked of a config that breaks the schema, so that its other mistakes are told too."""
    sections: dict[str, Any] = {key: value for key, value in data.items() if isinstance(value, dict)}
    datasets = sections.get("datasets", {})
    models = {}
    for name, keys in sections.get("models", {}).items():
        if isinstance(keys, dict):
            # The formula alone, then all of the model where that is valid.
            for wanted in (("formula", "outcomes", "dataset"), keys):
                with suppress(ValidationError):
                    spec = ModelSpec.model_validate({key: keys[key] for key in wanted if key in keys})
                    models[name] = spec if datasets else spec.model_copy(update={"dataset": None})
    return Config.model_construct(datasets=dict.fromkeys(datasets or ["data"], DatasetSpec()), models=models)
