"""Where tasks run: in this process or in local ones. `dask_cluster` adds Dask behind the same interface."""

import math
import os
import pickle
import subprocess
import sys
import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import IO, Any, cast

from catreport.publish.blas_threads import ONE_THREAD
from catreport.publish.failures import Unavailable, WorkerLost
from catreport.publish.worker import Task, packed

# A worker takes most of a second to start, so more are worth it only if tasks still queue this long after the last did.
PATIENCE_SECONDS = 1.0
ATTEMPTS = 2
# glibc would give each large array's memory back to the system, and take a third of a large fit to get it again.
KEEP_MEMORY = {"MALLOC_MMAP_MAX_": "0", "MALLOC_TRIM_THRESHOLD_": str(2**31 - 1)}


def _each[Item, Value](function: Callable[[Item], Value], items: Sequence[Item]) -> list[Value]:
    return list(map(function, items))


class Executor(ABC):
    """Runs pure functions whose arguments and values can be pickled."""

    width = 1  # how many it can run at once

    @abstractmethod
    def submit[Value](self, function: Callable[..., Value], *arguments: object) -> Future[Value]: ...

    def share[Item, Value](self, function: Callable[[Item], Value], items: Sequence[Item]) -> list[Value]:
        """Does half of them here, while the others are done as one task."""
        half = (len(items) + 1) // 2
        first = self.submit(_each, function, items[:half])
        rest = _each(function, items[half:])
        return first.result() + rest

    @abstractmethod
    def close(self) -> None:
        """Abandons whatever is unfinished."""


class InProcess(Executor):
    def submit[Value](self, function: Callable[..., Value], *arguments: object) -> Future[Value]:
        future: Future[Value] = Future()
        try:
            future.set_result(function(*arguments))
        except Exception as error:
            future.set_exception(error)
        return future

    def close(self) -> None:
        """Nothing is ever unfinished."""


class Remote(Executor):
    """Sends tasks to `worker.perform` somewhere, with a thread to wait for each."""

    def __init__(self, width: int) -> None:
        self.width = width
        self._threads = ThreadPoolExecutor(width)

    def submit[Value](self, function: Callable[..., Value], *arguments: object) -> Future[Value]:
        return self._threads.submit(self._call, function, arguments)

    def close(self) -> None:
        self._threads.shutdown(wait=False, cancel_futures=True)
        self._disconnect()
        self._threads.shutdown()

    def _call(self, function: Callable[..., Any], arguments: tuple[object, ...]) -> Any:
        value, error = pickle.loads(self._exchange(packed(function, arguments)))
        if error:
            raise error
        return value

    @abstractmethod
    def _exchange(self, task: Task) -> bytes: ...

    @abstractmethod
    def _disconnect(self) -> None:
        """Makes every exchange under way fail at once."""


class _Worker:
    """Not multiprocessing's: that would run a script without a `__main__` guard again, or fork a threaded process."""

    def __init__(self, modules: Sequence[str]) -> None:
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "catreport.publish.worker", *modules],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=KEEP_MEMORY | os.environ | ONE_THREAD | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # out of the reach of Ctrl-C while it starts
        )
        self.requests, self.replies = cast(IO[bytes], self.process.stdin), cast(IO[bytes], self.process.stdout)

    def ask(self, task: Task | None) -> bytes | None:
        """The reply to a task or, for none, the greeting. None if the worker is dead."""
        try:
            if task is not None:
                pickle.dump(task, self.requests, protocol=5)
                self.requests.flush()
            return bytes(pickle.load(self.replies))
        except OSError, EOFError, ValueError, pickle.UnpicklingError:
            return None

    def end(self) -> None:
        self.process.kill()
        self.process.wait()
        for pipe in (self.requests, self.replies):
            with suppress(OSError):
                pipe.close()


class LocalProcesses(Remote):
    """Starts one worker at once, so that it imports `modules` while the caller reads; doubles them as tasks queue."""

    def __init__(self, width: int, modules: Sequence[str] = ()) -> None:
        super().__init__(width)
        self._modules = modules
        self._workers: list[_Worker] = []
        self._idle: SimpleQueue[_Worker | None] = SimpleQueue()
        self._guard = threading.Lock()
        self._closed, self._next_start = False, math.inf
        self._start_worker()

    def _exchange(self, task: Task) -> bytes:
        for _ in range(ATTEMPTS):
            worker = self._next_idle()
            if (reply := worker.ask(task)) is not None:
                self._idle.put(worker)
                return reply
            worker.end()
            with self._guard:
                self._workers.remove(worker)
            self._start_worker()
        raise WorkerLost

    def _next_idle(self) -> _Worker:
        while True:
            if self._idle.empty() and time.monotonic() > self._next_start:
                self._next_start = math.inf
                for _ in range(len(self._workers)):
                    self._start_worker()
            try:
                worker = self._idle.get(timeout=PATIENCE_SECONDS / 4)
            except Empty:
                continue
            if worker is None:
                self._idle.put(None)
                raise Unavailable("The build was stopped.")
            return worker

    def _start_worker(self) -> None:
        with self._guard:
            if not self._closed and len(self._workers) < self.width:
                try:
                    self._workers.append(_Worker(self._modules))
                except OSError as error:
                    raise Unavailable(f"Could not start a worker: {error.strerror}. Try --jobs 1.") from error
                threading.Thread(target=self._wait_until_ready, args=(self._workers[-1],), daemon=True).start()

    def _wait_until_ready(self, worker: _Worker) -> None:
        worker.ask(None)
        self._next_start = time.monotonic() + PATIENCE_SECONDS
        self._idle.put(worker)

    def _disconnect(self) -> None:
        with self._guard:
            self._closed = True
            workers = list(self._workers)
        self._idle.put(None)
        for worker in workers:
            worker.end()
