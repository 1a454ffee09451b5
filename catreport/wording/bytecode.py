"""Our sentence templates, kept compiled in the user's cache folder by jinja2's bytecode cache."""

import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import CodeType

import jinja2
from jinja2 import Environment
from jinja2.bccache import Bucket, FileSystemBytecodeCache

from catreport.user_cache import cache_root

COMPILED_BY = ("macros.py", "sentences.py", "filters.py")


def compiled(environment: Environment, file: Path, compile_afresh: Callable[[], CodeType]) -> CodeType:
    """A cache that is damaged, or that cannot be written, costs only time."""
    folder = _private_folder()
    if folder is None:
        return compile_afresh()
    store = FileSystemBytecodeCache(str(folder))
    entry = store.get_cache_key(file.name, str(file))
    checksum = store.get_source_checksum(file.read_text(encoding="utf-8") + _compiler())
    bucket = Bucket(environment, entry, checksum)
    with suppress(Exception):  # what a damaged entry raises depends on where the damage is
        store.load_bytecode(bucket)
    if bucket.code is None:
        bucket.code = compile_afresh()
        with suppress(OSError):
            store.dump_bytecode(bucket)
    return bucket.code


@cache
def _compiler() -> str:
    """The code depends on more than the template, which is all that jinja2 would look at."""
    sources = (Path(__file__).with_name(name).read_text(encoding="utf-8") for name in COMPILED_BY)
    return "".join([jinja2.__version__, *sources])


def _private_folder() -> Path | None:
    """What is in it is run, so nobody else may be able to write there."""
    folder = cache_root() / "templates"
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        status = folder.lstat()
    except OSError:
        return None
    return folder if os.name == "nt" or (status.st_uid == os.getuid() and not status.st_mode & 0o022) else None
