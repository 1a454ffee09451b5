"""BLAS on one thread: with more, it sums in an order that depends on the machine, and the last digits differ."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

lazy from threadpoolctl import threadpool_limits

# Set before numpy loads, these spare it starting threads, and they also reach Apple's BLAS, which threadpoolctl cannot.
ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "VECLIB_MAXIMUM_THREADS"), "1")

_turn = threading.Lock()


@contextmanager
def one_thread() -> Iterator[None]:
    """For the libraries loaded so far. The limit is the whole process's, so its threads take turns."""
    with _turn, threadpool_limits(1, "blas"):
        yield
