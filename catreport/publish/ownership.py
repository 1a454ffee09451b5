"""An output folder belongs to one config, however that is renamed, moved or cloned."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from catreport.config.load import Loaded
from catreport.errors import InputError, Problem, listing
from catreport.publish.failures import FolderObstructed
from catreport.publish.folder_layout import RESULTS, current
from catreport.publish.folder_record import FolderRecord, as_recorded
from catreport.publish.results_file import read_results

MAPPING = ""  # the name of a config that is no file


@dataclass(frozen=True)
class FolderClaim:
    """A config's claim to a folder."""

    folder: Path
    file: Path | None
    loaded: Loaded
    take_over: bool

    @property
    def owner(self) -> str:
        """The way from the folder to the config, which stays the same when the two move together."""
        if self.file is None:
            return MAPPING
        path = self.file.absolute().parent.resolve() / self.file.name
        with suppress(ValueError):  # on Windows, there is no way from one drive to another
            path = Path(os.path.relpath(path, self.folder.resolve()))
        return path.as_posix()

    @property
    def min_count(self) -> int | None:
        privacy = self.loaded.config.privacy
        return privacy.min_count if privacy else None

    def require(self, record: FolderRecord) -> None:
        self._require_private(record)
        if self.take_over or self._holds(record):
            return
        other = f"the config '{self._path(record.owner)}'" if record.owner else "another config"
        raise FolderObstructed(
            f"'{self.folder}' holds the reports of {other}. Choose another folder with --out or `output.dir`. "
            "Or give the folder to this config with --take-over (in Python, take_over=True), which moves those "
            "reports aside and deletes none."
        )

    def _require_private(self, record: FolderRecord) -> None:
        """A private report beside an earlier build, or an edited copy of one, would only look safe."""
        if not self.min_count or (record.min_count or 0) >= self.min_count:
            return
        if held := sorted(path.name for path in self.folder.iterdir() if not path.name.startswith(".")):
            message = (
                f"'{self.folder}' holds {listing(held, 4)}, which may disclose what `min_count: {self.min_count}` "
                "withholds. A private report starts in an empty folder: choose another with --out or `output.dir`, "
                "or move this one away. Nothing in it was changed."
            )
            raise FolderObstructed(Problem(message, ("privacy",)))

    def _holds(self, record: FolderRecord) -> bool:
        if record.owner is None:
            return self._resembles(record)
        if self.file is None or record.owner == MAPPING:
            return record.owner == self.owner and self._resembles(record)
        other = self._path(record.owner)
        try:
            if other.samefile(self.file):
                return True
            content = other.read_bytes()
        except OSError:  # renamed or moved, unless it is on another machine
            return other.name == self.file.name or self._resembles(record)
        # A clone of the project, that publishes where the original does.
        return other.name == self.file.name and as_recorded(content, self.loaded.sha256) is not None

    def _resembles(self, record: FolderRecord) -> bool:
        """Where there are no two files to compare: whether the reports share a model's name or formula with ours."""
        ours = {mark for name, spec in self.loaded.config.models.items() for mark in (name, spec.formula)}
        for name in current(record.files):
            if name.rpartition("/")[2] == RESULTS:
                with suppress(InputError):
                    models = read_results(self.folder / name)["models"]
                    return any({name, model["formula"]} & ours for name, model in models.items())
        return True

    def _path(self, owner: str) -> Path:
        return Path(os.path.normpath(self.folder.resolve() / owner))
