"""A second core for work on long arrays, during which numpy and Arrow leave Python free."""

from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context

MANY_ROWS = 100_000  # below which the threads would mostly wait for each other


def two_at_a_time[Item, Value](function: Callable[[Item], Value], items: Iterable[Item], rows: int) -> list[Value]:
    """The values, or the first error, in the items' order."""
    if rows < MANY_ROWS:
        return list(map(function, items))
    with ThreadPoolExecutor(2) as threads:
        # The context holds numpy's settings for errors.
        futures = [threads.submit(copy_context().run, function, item) for item in items]
        return [future.result() for future in futures]
