"""Replaces many files in a folder in one atomic step, and leaves them ordinary files.

The folder itself cannot be swapped: it may hold other files, or be someone's working directory. So for a moment each
file becomes a symbolic link through `current`, a link to the old files; one rename points `current` at the new ones;
and each link is made a file again. Whenever the process dies, every name shows the old set or every name the new.

Without symbolic links, the old files all leave before any new one arrives: the set can be incomplete, but never mixed.
"""

import os
import shutil
import stat
from collections.abc import Callable, Collection, Iterator
from contextlib import suppress
from pathlib import Path


class AtomicSwitch:
    """`workplace` is ours alone, and on the same disk as `folder`. The caller holds the folder's lock."""

    def __init__(self, folder: Path, workplace: Path) -> None:
        self.folder = folder
        self.scratch, self.trash = workplace / "switch", workplace / "trash"
        self.old, self.new, self.current, self.spare = (self.scratch / name for name in ("old", "new", "current", "x"))

    def stage(self, name: str, content: bytes) -> None:
        with _with_parents(self.new / name).open("wb") as file:
            file.write(content)
            file.flush()
            os.fsync(file.fileno())  # some disks say that they are full only now

    def publish(self, removed: Collection[str]) -> None:
        """Puts the staged files in place and takes `removed` away, all at once."""
        names = sorted({*_names_in(self.new), *removed})
        present = [name for name in names if (self.folder / name).exists()]
        self.new.mkdir(parents=True, exist_ok=True)
        if self._link_current():
            for name in present:
                _link_or_copy(self.folder / name, _with_parents(self.old / name))
            for name in names:
                self._point(_with_parents(self.folder / name), self._route(name))
            self._point(self.current, self.new.name)
        else:
            for name in present:
                (self.folder / name).replace(_with_parents(self.old / name))
            self.new.rename(self.current)
        self.settle()

    def settle(self) -> None:
        """Finishes a switch past its one rename, or undoes one short of it. It can itself be cut short at any point."""
        self._empty_trash()
        if not self.scratch.exists():
            return
        holder = self.current if os.path.lexists(self.current) else self.old
        for name in sorted({*_names_in(self.old), *_names_in(self.new), *_names_in(holder)}):
            self._restore(name, holder / name)
        # A scratch folder that was half deleted would tell a false story.
        self.scratch.rename(_with_parents(self.trash / os.urandom(4).hex()))
        self._empty_trash()

    def _empty_trash(self) -> None:
        """What cannot go now, as a virus scanner may hold it, is in nobody's way."""
        shutil.rmtree(self.trash, onexc=_remove_read_only)

    def _restore(self, name: str, source: Path) -> None:
        path = self.folder / name
        if path.is_symlink() and path.readlink() == Path(self._route(name)):
            if source.exists():
                self.spare.unlink(missing_ok=True)
                _link_or_copy(source, self.spare)  # not moved, as a reader may be on its way through the link
                self.spare.replace(path)
            else:
                path.unlink()
        elif source.exists() and not os.path.lexists(path):
            source.replace(_with_parents(path))
        with suppress(OSError):
            for parent in Path(name).parents[:-1]:
                (self.folder / parent).rmdir()

    def _link_current(self) -> bool:
        if os.name == "nt":  # Windows cannot rename one link to a folder over another
            return False
        try:
            self.current.symlink_to(self.old.name)
        except OSError:
            return False
        return True

    def _route(self, name: str) -> str:
        return os.path.relpath(self.current / name, (self.folder / name).parent)

    def _point(self, link: Path, target: str) -> None:
        self.spare.symlink_to(target)
        self.spare.replace(link)


def _remove_read_only(failed: Callable[..., object], path: str, error: BaseException) -> None:
    """Windows deletes nothing that is marked read-only."""
    if isinstance(error, PermissionError) and failed in (os.unlink, os.rmdir):
        with suppress(OSError):
            Path(path).chmod(Path(path).stat().st_mode | stat.S_IWRITE)
            failed(path)


def _names_in(folder: Path) -> Iterator[str]:
    for parent, _, files in os.walk(folder):
        yield from (Path(parent, name).relative_to(folder).as_posix() for name in files)


def _with_parents(path: Path) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def _link_or_copy(source: Path, target: Path) -> None:
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)
