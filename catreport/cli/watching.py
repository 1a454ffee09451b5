"""`run --watch`: builds again whenever a file that a build has read is saved.

It looks at those few files by name, many times a second. The system's own notices would have to follow each editor's
way of replacing a file, and do not come from a network drive.
"""

import os
import sys
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from catreport.cli import exit_codes
from catreport.garbage import collect_recent
from catreport.publish.project import loose_modules
from catreport.publish.request import BuildRequest
from catreport.publish.tasks import FITTING_MODULES

PAUSE_SECONDS = 0.03
State = dict[str, tuple[int, ...]]


class Watcher:
    def __init__(self) -> None:
        self.seen: dict[Path, State] = {}

    def note(self, path: Path) -> None:
        """Before the file is read, so that a save during the build is not missed. It need not exist yet."""
        if path not in self.seen:
            self.seen[path] = _state_of(path)

    def changes(self) -> list[Path]:
        """Since the last call."""
        before, self.seen = self.seen, {path: _state_of(path) for path in self.seen}
        return [path for path in before if before[path] != self.seen[path]]

    def next_save(self) -> list[Path]:
        """Waits for changes, and then until they stop, as a save may take several steps."""
        changed: list[Path] = []
        while (more := self.changes()) or not changed:
            changed += more
            time.sleep(PAUSE_SECONDS)
        return list(dict.fromkeys(changed))


def watch(request: BuildRequest, build: Callable[[BuildRequest], object], say: Callable[[str], None]) -> NoReturn:
    """Until the process is stopped."""
    watcher, modules_before = Watcher(), set(sys.modules)
    while True:
        started = time.monotonic()
        try:
            build(replace(request, watcher=watcher.note))
            outcome = f"Built in {time.monotonic() - started:.1f} s."
        except Exception as error:
            is_told = isinstance(error, tuple(exit_codes.OF_ERRORS))
            print(error if is_told else traceback.format_exc(), file=sys.stderr)
            outcome = "Nothing was published."
        _import_fitting()
        collect_recent()
        say(f"{outcome} Watching for changes; Ctrl-C ends it.")
        changed = watcher.next_save()
        say(f"\n{time.strftime('%H:%M:%S')} Changed: {', '.join(path.name for path in changed)}")
        # A plugin's helpers would otherwise run on as they were first imported.
        helpers = {name: path for name, path in loose_modules().items() if name not in modules_before}
        if not set(changed).isdisjoint(helpers.values()):
            for name in helpers:
                del sys.modules[name]


def _import_fitting() -> None:
    """A build from cached fits has not, and the first save should be as quick as the rest."""
    for module in FITTING_MODULES:
        import_module(module)


def _state_of(path: Path) -> State:
    """Of a file, or of all in a folder but what editors keep there for themselves."""
    files = [] if path.is_dir() else [str(path)]
    for parent, folders, names in os.walk(path, followlinks=True):
        folders[:] = [name for name in folders if not name.startswith(".")]
        files += [f"{parent}/{name}" for name in names if not name.startswith((".", "#")) and not name.endswith("~")]
    state: State = {}
    for file in files:
        with suppress(OSError, ValueError):
            found = Path(file).stat()
            state[file] = (found.st_mtime_ns, found.st_ctime_ns, found.st_size, found.st_ino)
    return state
