"""Tasks on a Dask cluster. All that a task needs travels with it, so no disk is shared."""

import logging
import os
import threading
import time
import warnings

from catreport.errors import InputError
from catreport.publish import digests
from catreport.publish.executors import Remote
from catreport.publish.failures import Unavailable, WorkerLost
from catreport.publish.provenance import versions
from catreport.publish.worker import Task, perform

POLL_SECONDS = 1


class DaskCluster(Remote):
    """Dask itself moves the tasks of a worker that dies to the others."""

    def __init__(self, address: str) -> None:
        try:
            import dask
            from distributed import Client
        except ImportError:
            raise InputError("--scheduler needs Dask. Install it with: pip install distributed") from None
        self._address, self._software, self._closed = address, software(), threading.Event()
        # How long to do without the scheduler, or without any worker: Dask's own setting.
        self._patience = dask.utils.parse_timedelta(dask.config.get("distributed.comm.timeouts.connect"))
        # Scattering a large sample would lose it with the worker that held it.
        warnings.filterwarnings("ignore", "Sending large graph")
        try:
            self._client = Client(address, set_as_default=False, name=f"catreport-{os.getpid()}")
        except ValueError as error:
            raise InputError(f"'{address}' is no scheduler's address ({error}). Give one as tcp://HOST:PORT.") from None
        except OSError as error:
            raise Unavailable(f"No Dask scheduler answers at {address}: {error}") from error
        super().__init__(2 * max(2, len(self._client.nthreads())))

    def _exchange(self, task: Task) -> bytes:
        from distributed import KilledWorker

        try:
            future = self._client.submit(_perform_alike, self._software, list(map(bytearray, task)), pure=False)
            last_had_workers = time.monotonic()
            while not self._closed.is_set():
                try:
                    return bytes(future.result(timeout=POLL_SECONDS))
                except TimeoutError:
                    if self._client.nthreads():
                        last_had_workers = time.monotonic()
                    elif time.monotonic() - last_had_workers > self._patience:
                        raise Unavailable(f"The Dask cluster at {self._address} has no workers.") from None
        except KilledWorker:
            raise WorkerLost from None
        except Unavailable:
            raise
        except Exception as error:
            # A task's own errors come back inside its reply, so this one is the cluster's.
            raise Unavailable(
                f"The Dask cluster at {self._address} could not run a task. See that its scheduler is running, and "
                f"that it and its workers have this machine's catreport. Dask said: {type(error).__name__}: {error}"
            ) from error
        raise Unavailable("The build was stopped.")

    def _disconnect(self) -> None:
        self._closed.set()
        # Dask logs a traceback for each attempt to reconnect that closing cuts short.
        log = logging.getLogger("distributed.client")
        disabled, log.disabled = log.disabled, True
        self._client.close()
        log.disabled = disabled


def software() -> dict[str, str]:
    found = versions()
    del found["python"]
    return found | {"catreport's code": digests.of_our_code()[:12]}


def _perform_alike(expected: dict[str, str], task: Task) -> bytes:
    """Other versions could give other numbers than those that the report credits them with."""
    own = software()
    if differences := [f"{name} {own[name]}, not {expected[name]}" for name in own if own[name] != expected[name]]:
        raise Unavailable(f"A Dask worker has {'; '.join(differences)}. Install this machine's versions there.")
    return perform(task)
