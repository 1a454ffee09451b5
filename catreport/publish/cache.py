"""What one build leaves for the next. Any of it may be lost or damaged at no cost but time.

Fits hold values of single rows, so the cache is private to the user.
"""

import os
import shutil
import time
from collections.abc import Collection
from contextlib import suppress
from pathlib import Path

from catreport.publish import digests

OWNER = "outputs"
IDLE_SECONDS = 30 * 24 * 3600


class Cache:
    """Named entries, each led by its own hash."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    @classmethod
    def of_build(cls, root: Path, identity: object) -> Cache:
        return cls(root / f"build-{digests.of_value(identity)[:32]}")

    def get(self, name: str) -> bytes | None:
        try:
            seal, _, content = (self.folder / name).read_bytes().partition(b"\n")
        except OSError:
            return None
        return content if seal == self._seal(name, content) else None

    def put(self, name: str, content: bytes) -> None:
        # A write that is cut short, or that crosses another, fails its seal.
        with suppress(OSError):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            (self.folder / name).write_bytes(self._seal(name, content) + b"\n" + content)

    def tidy(self, in_use: Collection[str], outputs: Path) -> None:
        """Drops other entries, and the caches of builds whose outputs are gone or that have lain idle for a month."""
        with suppress(OSError):
            for entry in self.folder.iterdir():
                if entry.name not in in_use:
                    entry.unlink()
        self.put(OWNER, os.fsencode(outputs))
        for folder in self.folder.parent.glob("build-" + "[0-9a-f]" * 32):
            with suppress(OSError):
                owner = Cache(folder).get(OWNER)
                orphaned = owner is not None and not Path(os.fsdecode(owner)).exists()
                if orphaned or time.time() - folder.stat().st_mtime > IDLE_SECONDS:
                    shutil.rmtree(folder)

    @staticmethod
    def _seal(name: str, content: bytes) -> bytes:
        return f"{name} {digests.of_bytes(content)}".encode()
