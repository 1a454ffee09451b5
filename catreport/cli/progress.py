"""What `run` shows: a live line on a terminal, plain lines in a log, and the outputs' paths at the end."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

lazy from rich import console, progress
lazy from rich.progress import Progress as RichProgress

from catreport.publish.folder_layout import INDEX_PAGE
from catreport.publish.request import BuildResult, Progress


class LogProgress(Progress):
    def __init__(self) -> None:
        self.done = self.steps = 0

    def say(self, doing: str) -> None:
        print(_printable(doing), file=sys.stderr, flush=True)

    def expect(self, steps: int) -> None:
        self.steps = steps

    def step(self, done: str) -> None:
        self.done += 1
        self.say(f"[{self.done}/{self.steps}] {done}")


class TerminalProgress(Progress):
    """It starts with the first news, as a build with nothing to do is over before rich could be imported."""

    started = False

    @cached_property
    def bar(self) -> RichProgress:
        bar = progress.Progress(
            progress.SpinnerColumn(),
            progress.BarColumn(20),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
            progress.TextColumn("{task.description}", markup=False),
            console=console.Console(stderr=True),
            transient=True,
            redirect_stdout=False,
        )
        bar.add_task("", total=None)
        self.started = True
        bar.start()
        return bar

    def say(self, doing: str) -> None:
        self.bar.update(self.bar.task_ids[0], description=_printable(doing))

    def expect(self, steps: int) -> None:
        self.bar.update(self.bar.task_ids[0], total=steps)

    def step(self, done: str) -> None:
        self.bar.update(self.bar.task_ids[0], advance=1, description=_printable(done))


@contextmanager
def display(quiet: bool) -> Iterator[Progress]:
    if quiet or not sys.stderr.isatty():
        yield Progress() if quiet else LogProgress()
        return
    live = TerminalProgress()
    try:
        yield live
    finally:
        if live.started:
            live.bar.stop()


def summary(result: BuildResult) -> list[Path]:
    """The files at the top of the folder, then its folders, unless they are the groups'."""
    tops = dict.fromkeys(name.partition("/")[0] for name in sorted(result.files, key=lambda name: "/" in name))
    shown = [top for top in tops if top in result.files] if INDEX_PAGE in tops else tops
    near = result.folder.is_relative_to(Path.cwd())
    return [(result.folder.relative_to(Path.cwd()) if near else result.folder) / top for top in shown]


def _printable(text: str) -> str:
    """A group's name comes from the data, and must not steer the terminal or forge a line of the log."""
    return "".join(character if character.isprintable() else " " for character in text)
