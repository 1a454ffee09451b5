"""What every report of a build is written with."""

from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from catreport.config.schema import Config
from catreport.wording.sentences import Wording


@dataclass(frozen=True)
class Style:
    config: Config
    folder: Path
    formats: tuple[str, ...]
    overrides: Path | None
    overrides_sha256: str | None


def wording_of(style: Style) -> Wording:
    return _wording(style.overrides, style.overrides_sha256, style.config.report.decimals)


@lru_cache(maxsize=1)
def _wording(overrides: Path | None, sha256: str | None, decimals: int) -> Wording:
    """Compiled once in a process for all groups, and again when the templates' hash says that they were edited."""
    return Wording(overrides, decimals=decimals)
