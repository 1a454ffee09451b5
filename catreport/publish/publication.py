"""One build's files on their way into a folder that may hold other people's files too."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Self

from filelock import FileLock, Timeout

from catreport.publish import digests
from catreport.publish.atomic_switch import AtomicSwitch
from catreport.publish.failures import FolderObstructed, Unavailable
from catreport.publish.folder_layout import RECORD, STATE, prefix_of
from catreport.publish.folder_record import FolderRecord, Standings, as_recorded, guess_record, read_record
from catreport.publish.request import Progress

if TYPE_CHECKING:
    from catreport.publish.ownership import FolderClaim

LOCK_WAIT_SECONDS = 600


class Publication:
    """Nothing shows until `commit`, and then whatever was not added or kept goes. Names are relative, with slashes."""

    def __init__(
        self,
        folder: Path,
        remembered: FolderRecord,
        progress: Progress,
        claim: FolderClaim | None = None,
        texts: str | None = None,
    ) -> None:
        """`remembered` stands in for the folder's record, should that be lost. With no claim, the owner stays."""
        self.folder, self._claim = folder, claim
        self.owner, self.texts = (claim.owner, texts) if claim else (remembered.owner, remembered.texts)
        self.last = FolderRecord()
        self.files: dict[str, str] = {}  # this build's, with their hashes
        self.copies: dict[str, list[str]] = defaultdict(list)  # those of them that are new in a history, by prefix
        self.quoted: dict[str, Standings] = {}  # by prefix; a report that is not built anew keeps its last
        self.notices: list[str] = []
        self.edited: dict[Path, str] = {}  # each with the name that it is kept under
        self._remembered, self._progress = remembered, progress
        self._switch = AtomicSwitch(folder, folder / STATE)
        self._by_report: dict[str, list[str]] = defaultdict(list)
        self._held = ExitStack()
        self._locked = self._record_lost = False

    def __enter__(self) -> Self:
        # A run that has to wait reads its data afterwards. A new folder is made only once there is something for it.
        try:
            with self._disk_errors():
                self._read_record()
                if self.recorded or (self.folder / STATE).is_dir():
                    self._lock()
        except BaseException:
            self._held.close()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        with self._disk_errors():
            self._held.close()

    @property
    def recorded(self) -> dict[str, str]:
        """The last build's files and their hashes."""
        return self.last.files

    @property
    def record(self) -> FolderRecord:
        quoted = {prefix: standings for prefix, standings in (self.last.quoted | self.quoted).items() if standings}
        min_count = self._claim.min_count if self._claim else self.last.min_count
        return FolderRecord(self.files, self.owner, self.texts, quoted, min_count)

    @property
    def prefixes(self) -> set[str]:
        """Of the reports that the last build had files of."""
        return set(self._by_report)

    def under(self, prefix: str) -> list[str]:
        """The last build's files of one report."""
        return list(self._by_report.get(prefix, ()))

    def intact(self, name: str) -> bool:
        return name in self.recorded and digests.of_file(self.folder / name) == self.recorded[name]

    def read(self, name: str) -> bytes | None:
        """A file as the last build wrote it."""
        if name not in self.recorded or not (self.folder / name).is_file():
            return None
        with self._disk_errors():
            return as_recorded((self.folder / name).read_bytes(), self.recorded[name])

    def is_edited(self, name: str) -> bool:
        return name in self.recorded and (self.folder / name).is_file() and self.read(name) is None

    def path_of(self, name: str) -> Path:
        """Where a file can be read now: one that is new is still on its way."""
        return self.folder / name if name in self.recorded else self._switch.new / name

    def require_free(self, names: Iterable[str]) -> None:
        with self._disk_errors():
            for name in names:
                self._require_free(name)

    def open(self, names: Iterable[str]) -> None:
        """Takes the folder's lock, making the folder if need be, unless something is in the way of these names."""
        if not self._locked:
            with self._disk_errors():
                if not (self.folder / STATE).is_dir():
                    self.require_free(names)
                self._lock()

    def add(self, files: Mapping[str, bytes]) -> None:
        self.open(files)
        with self._disk_errors():
            for name, content in files.items():
                self._require_free(name)
                self.files[name] = digests.of_bytes(content)
                if digests.of_file(self.folder / name) != self.files[name]:
                    self._save_edits(name)
                    self._switch.stage(name, content)

    def keep(self, names: Iterable[str]) -> None:
        self.files |= {name: self.recorded[name] for name in names}

    def commit(self) -> str:
        """Returns the hash of the folder's new record."""
        self.open([])
        with self._disk_errors():
            gone = [name for name in self.recorded if name not in self.files and self._is_plain_file(name)]
            for name in gone:
                self._save_edits(name)
            record = self.record.encoded()
            if digests.of_file(self.folder / RECORD) != digests.of_bytes(record):
                self._switch.stage(RECORD, record)
            self._switch.publish(gone)
        return digests.of_bytes(record)

    def _lock(self) -> None:
        (self.folder / STATE).mkdir(parents=True, exist_ok=True)
        lock = FileLock(self.folder / STATE / "lock")
        try:
            self._held.enter_context(lock.acquire(blocking=False))
        except Timeout:
            self._progress.say(f"Waiting for another run that is writing to {self.folder}")
            self._held.enter_context(lock.acquire(timeout=LOCK_WAIT_SECONDS))
        self._locked = True
        self._held.callback(self._switch.settle)
        self._switch.settle()
        self._read_record()
        if self._claim:
            self._claim.require(self.last)

    def _read_record(self) -> None:
        record = read_record(self.folder)
        if record is None:
            files = {name: digest for name, digest in self._remembered.files.items() if (self.folder / name).is_file()}
            record = replace(self._remembered, files=files) if files else guess_record(self.folder)
            self._record_lost = not files and bool(record.files)
        self.last = record
        self._by_report.clear()
        for name in self.recorded:
            self._by_report[prefix_of(name)].append(name)

    def _require_free(self, name: str) -> None:
        path = self.folder / name
        obstacle = self._obstacle(name)
        if not obstacle and path.exists() and not self._record_lost and self._hash_on_record(name) is None:
            obstacle = path
        if obstacle:
            raise FolderObstructed(
                f"'{obstacle}' is in the way of the output '{name}', and catreport did not write it. "
                "Move it, or choose another folder with --out."
            )

    def _obstacle(self, name: str) -> Path | None:
        """A file where a folder belongs or the reverse, or a link, which could lead out of the folder."""
        path = self.folder / name
        parents = [self.folder / parent for parent in PurePosixPath(name).parents[:-1]]
        found = [
            *(each for each in (path, *parents) if each.is_symlink()),
            *(each for each in (*parents, self.folder) if each.exists() and not each.is_dir()),
            *([path] if path.is_dir() else []),
        ]
        return found[0] if found else None

    def _is_plain_file(self, name: str) -> bool:
        return (self.folder / name).exists() and not self._obstacle(name)

    def _hash_on_record(self, name: str) -> str | None:
        if name in self.recorded:
            return self.recorded[name]
        # On a disk that ignores case, a file of ours may be on record under another spelling.
        for other, digest in self.recorded.items():
            path = self.folder / other
            if other.casefold() == name.casefold() and path.exists() and path.samefile(self.folder / name):
                return digest
        return None

    def _save_edits(self, name: str) -> None:
        """A file that is about to go may hold someone's work, as a report edited in Word does."""
        path = self.folder / name
        digest = digests.of_file(path)
        if digest is not None and as_recorded(path.read_bytes(), self._hash_on_record(name)) is None:
            copy = PurePosixPath(name).with_stem(f"{path.stem}.edited-{digest[:8]}")
            if not os.path.lexists(self.folder / copy):
                self._switch.stage(str(copy), path.read_bytes())
            elif digests.of_file(self.folder / copy) != digest:
                raise FolderObstructed(f"'{path}' was edited, and '{copy.name}' is taken. Rename one of them.")
            self.edited[path] = copy.name

    @contextmanager
    def _disk_errors(self) -> Iterator[None]:
        try:
            yield
        except Timeout:
            raise Unavailable(
                f"Another run has been writing to '{self.folder}' for over {LOCK_WAIT_SECONDS // 60} minutes. "
                "Let it finish, or end it."
            ) from None
        except OSError as error:
            raise Unavailable(self._account_of(error)) from error

    def _account_of(self, error: OSError) -> str:
        """Names the output that was refused, if it was one."""
        paths = [Path(name) for name in (error.filename, error.filename2) if name]
        outputs = [path for path in paths if path.is_file() and not path.is_relative_to(self.folder / STATE)]
        if isinstance(error, PermissionError) and outputs:
            return (
                f"Could not replace '{outputs[0]}', so nothing was published. If it is open in Word or another "
                "program, close it and run again. Otherwise, see that you may write to it and to its folder."
            )
        return f"Could not write to '{self.folder}': {error.strerror or error}."
