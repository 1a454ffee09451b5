"""What a build is asked, what it tells on the way, and what it answers."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pandas import DataFrame

    from catreport.coding.scheme import Scheme
    from catreport.publish.project import Project
    from catreport.results.plots import Plots


@dataclass(frozen=True)
class BuildRequest:
    config: Path | Mapping[str, Any]
    cache: Path
    frames: Mapping[str | None, DataFrame] = field(default_factory=dict)  # by dataset; None is the only one
    out: Path | None = None
    formats: tuple[str, ...] | None = None
    plugins: tuple[Path, ...] = ()
    schemes: tuple[Scheme, ...] = ()
    mentions: tuple[str, ...] = ()  # keys to compute, as if a manuscript had them
    jobs: int = 1
    scheduler: str | None = None
    force: bool = False
    keep_going: bool = False
    strict: bool = False
    take_over: bool = False
    accept_reversals: bool = False
    data_files: tuple[tuple[str | None, Path], ...] = ()  # each with its dataset, as in `frames`
    labels: tuple[tuple[str | None, str], ...] = ()  # each with its dataset; None is every one
    watcher: Callable[[Path], None] | None = None  # hears of each input before it is read
    # Hears what each report is drawn from and no published file holds: with its group, or "", and by model.
    keeper: Callable[[Project, str, dict[str, Plots]], None] | None = None

    def will_read(self, path: Path) -> None:
        if self.watcher:
            self.watcher(path.absolute())


class Progress:
    """Hears how a build is getting on. This one keeps it to itself."""

    def say(self, doing: str) -> None:
        """Something that may take a while has begun."""

    def expect(self, steps: int) -> None:
        """This many calls of `step` will follow."""

    def step(self, done: str) -> None:
        """One of the steps is over."""


@dataclass
class BuildResult:
    """A build that was published."""

    folder: Path
    files: list[str] = field(default_factory=list)  # all that are current, relative to the folder
    unchanged: bool = False  # no input had changed, so nothing was built
    notices: list[str] = field(default_factory=list)  # what must be seen even on a quiet run
    failures: list[str] = field(default_factory=list)  # a message for each group, model or comparison left out
    # In full, as no published file tells them. By group, or "" without any; then by model, or "" for all.
    reasons: dict[str, dict[str, str]] = field(default_factory=dict)
