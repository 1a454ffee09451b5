"""Where catreport keeps what it can make again."""

import os
from pathlib import Path

from platformdirs import user_cache_path


def cache_root() -> Path:
    return Path(os.environ.get("CATREPORT_CACHE") or user_cache_path("catreport", appauthor=False))
