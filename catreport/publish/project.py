"""A config with all that it refers to, read and checked before any model is fitted."""

import sys
import sysconfig
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from catreport.coding.registry import Schemes, load_schemes
from catreport.config.load import Loaded
from catreport.config.schema import Config
from catreport.data.dataset import Dataset, load_dataset
from catreport.data.latest_dates import latest_date
from catreport.errors import BrokenExtract, InputError, refusal
from catreport.publish import digests
from catreport.publish.data_files import by_dataset, dataset_named, labels_of
from catreport.publish.provenance import source_date, versions
from catreport.publish.request import BuildRequest
from catreport.publish.style import Style, wording_of
from catreport.results.file_format import Provenance
lazy from catreport.document.manuscript.sources import read_manuscript

if TYPE_CHECKING:
    from pandas import DataFrame

    from catreport.document.manuscript.sources import Manuscript  # a dataclass would wake a lazy import

Datasets = dict[str, Dataset | InputError]
Loader = Callable[[Config, str, Path, "DataFrame | None"], Dataset]


@dataclass(frozen=True)
class Project:
    loaded: Loaded
    style: Style
    schemes: Schemes
    out: Path
    sources: dict[str, str | None]  # the hashes of all files but the data's, by path
    texts: str | None  # one hash of the user's templates, text, images and tables, wherever they lie
    date: str | None
    manuscript: Manuscript | None
    shortfall: str | None  # why the usual formats are not written
    data_files: dict[str, str]  # by dataset: the name of a file that stands in for the config's own data
    labels: dict[str, str]  # by dataset
    mentions: tuple[str, ...]

    @cached_property
    def quotations(self) -> tuple[str, ...]:
        return (*(self.manuscript.quotations if self.manuscript else ()), *self.mentions)

    @property
    def config(self) -> Config:
        return self.loaded.config

    def provenance(self, datasets: Datasets) -> Provenance:
        read = {name: each for name, each in datasets.items() if isinstance(each, Dataset)}
        hashes = {name: each.sha256 for name, each in read.items()}
        made = Provenance(config_sha256=self.loaded.sha256, data_sha256=hashes, versions=versions(), date=self.date)
        if given := {name: file for name, file in self.data_files.items() if name in hashes}:
            made["data_files"] = given
        if labels := {name: label for name, label in self.labels.items() if name in hashes}:
            made["data_labels"] = labels
        if dates := {name: str(day) for name, each in read.items() if (day := latest_date(each, self._dated_by(name)))}:
            made["data_dates"] = dates
        return made

    def _dated_by(self, dataset: str) -> str | None:
        return self.config.datasets[dataset].dated_by


def open_project(
    request: BuildRequest, loaded: Loaded, formats: tuple[str, ...] = (), shortfall: str | None = None
) -> Project:
    config, folder = loaded.config, loaded.folder
    overrides = folder / config.report.templates if config.report.templates else None
    # Each is hashed before it is read, so that an edit during the build is one that the next build notices.
    sections = [folder / name for name in config.manuscript.files] if config.manuscript else []
    catalogs = [folder / dataset.catalog for dataset in config.datasets.values() if dataset.catalog]
    sources = _hashes([*sections, *catalogs, *([overrides] if overrides else []), *request.plugins], request)
    if overrides and not overrides.is_dir():
        message = f"There is no folder '{overrides}'. `catreport templates DIR` makes one."
        raise refusal(message, "report", "templates")
    texts = [sources[str(path.absolute())] for path in (*sections, overrides) if path]
    schemes = load_schemes(request.plugins, request.schemes)
    sources = _hashes([*schemes.sources, *loose_modules().values()], request) | sources
    if isinstance(request.config, Path):
        sources[str(request.config.absolute())] = loaded.sha256
    style = Style(config, folder, formats, overrides, sources.get(str(overrides)))
    wording_of(style)
    manuscript = read_manuscript(config, folder, request.will_read) if config.has_own_text else None
    if manuscript:
        sources = {**manuscript.included, **sources}
        texts += manuscript.included.values()
    out, texts_sha256 = _out(request, loaded), digests.of_value(texts) if texts else None
    given = {name: file.name for name, file in by_dataset(request.data_files, config).items()}
    labels = labels_of(config, request.labels, given, _frames(request, config))
    return Project(
        loaded,
        style,
        schemes,
        out,
        sources,
        texts_sha256,
        source_date(),
        manuscript,
        shortfall,
        given,
        labels,
        request.mentions,
    )


def read_datasets(request: BuildRequest, project: Project, load: Loader = load_dataset) -> Datasets:
    """Those that a model or a table uses. One that cannot be read is the failure of its models."""
    config = project.config
    frames = _frames(request, config)
    datasets: Datasets = {}
    for name in config.datasets_in_use:
        if path := config.datasets[name].path:
            request.will_read(project.loaded.folder / path)
        try:
            datasets[name] = load(config, name, project.loaded.folder, frames.get(name))
        except BrokenExtract as error:
            label = project.labels.get(name)
            about = (replace(each, message=f"{each.message} (Data: {label})") for each in error.problems)
            raise BrokenExtract(*about if label else error.problems) from None
        except InputError as error:
            if config.for_each:  # without it, the groups are not known
                raise
            datasets[name] = error
    return datasets


def _frames(request: BuildRequest, config: Config) -> dict[str, DataFrame]:
    return {dataset_named(name, config, "data={{'{}': frame}}"): frame for name, frame in request.frames.items()}


def _out(request: BuildRequest, loaded: Loaded) -> Path:
    if request.out:
        return request.out.absolute()
    stem = request.config.stem if isinstance(request.config, Path) else "report"
    return loaded.folder / Path(loaded.config.output.dir or f"reports/{stem}").expanduser()


def _hashes(paths: list[Path], request: BuildRequest) -> dict[str, str | None]:
    for path in paths:
        request.will_read(path)
    return {str(path.absolute()): digests.of_path(path) for path in paths}


def loose_modules() -> dict[str, Path]:
    """Code that no version number stands for, such as a helper that a plugin under development imports."""
    versioned = tuple(sysconfig.get_paths()[key] for key in ("stdlib", "platstdlib", "purelib", "platlib"))
    loose = {}
    for name, module in list(sys.modules.items()):
        file = getattr(module, "__dict__", {}).get("__file__")
        ours = name == "__main__" or name.partition(".")[0] in digests.OUR_PACKAGES
        if isinstance(file, str) and not ours and not file.startswith(versioned) and "-packages" not in file:
            loose[name] = Path(file).absolute()
    return loose
