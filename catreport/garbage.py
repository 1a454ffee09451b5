"""All control of Python's collector of cycles.

Imports, templates and page layout make objects by the million and free few, so looking for garbage among them costs
much. The collector therefore rests while we work, and is called between one piece of work and the next.
"""

import gc
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def collector_paused() -> Iterator[None]:
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def collect_recent() -> None:
    """Frees what the work since the last call left behind, and looks at nothing older."""
    gc.collect(0)


def exempt_from_collection() -> None:
    """No later collection looks at what exists now, not even the interpreter's last."""
    gc.freeze()
