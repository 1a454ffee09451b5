"""Reads the files that the authors' text includes, from the config's folder or below and from nowhere else."""

import hashlib
import os
from collections.abc import Callable
from pathlib import Path

from catreport.config.decoding import encoding_of
from catreport.errors import InputError, refusal, suggestion
from catreport.limits import OWN_FILE_BYTES


class LineError(InputError):
    """A mistake at a line, from a reader that does not know its file's name."""

    def __init__(self, line: int, reason: str) -> None:
        super().__init__(reason)
        self.line = line


def decoded(data: bytes, path: Path, *key: str | int) -> str:
    encoding = encoding_of(data)
    if encoding is None:
        raise refusal(f"{path} is not text. Save it as plain text in UTF-8.", *key)
    return data.decode(encoding).removeprefix("\ufeff")


class OwnFiles:
    """`hashes` has those of the very bytes that were read, so that the next build notices any edit since."""

    def __init__(self, folder: Path, will_read: Callable[[Path], None]) -> None:
        self.folder, self._will_read = folder, will_read
        self.hashes: dict[str, str] = {}
        self._bytes = 0

    def read(self, path: Path, most: int) -> bytes:
        try:
            real = self._confined(path)
            self._will_read(path)
            if not real.is_file():
                others = sorted(file.name for file in real.parent.glob(f"*{path.suffix}") if file.is_file())
                hint = suggestion(path.name, others) if others else "A path starts from the file in which it stands."
                raise InputError(f"There is no file {path}. {hint}")
            with real.open("rb") as stream:
                content = stream.read(most + 1)
        except OSError as error:
            raise InputError(f"{path} cannot be read: {error.strerror}.") from None
        if len(content) > most:
            raise InputError(f"{path} is larger than the limit of {most:,} bytes.")
        self._bytes += len(content)
        if self._bytes > OWN_FILE_BYTES:
            raise InputError(f"With {path}, the images and tables pass the limit of {OWN_FILE_BYTES:,} bytes in all.")
        self.hashes[str(path.absolute())] = hashlib.sha256(content).hexdigest()
        return content

    def _confined(self, path: Path) -> Path:
        if "\0" in str(path):
            raise InputError("This path holds a control character. Type it again.")
        real, home = Path(os.path.realpath(path)), Path(os.path.realpath(self.folder))
        if real == home or not real.is_relative_to(home):
            raise InputError(f"{path} leads out of the config's folder. Copy the file into {self.folder}, or below it.")
        return real
