"""The far end of an executor. As a script: imports the modules named, then serves tasks until its input closes."""

import os
import pickle
import signal
import sys
import threading
import traceback
from collections.abc import Buffer, Callable
from contextlib import suppress
from importlib import import_module
from queue import SimpleQueue
from typing import BinaryIO

from catreport.garbage import collect_recent, collector_paused, exempt_from_collection
from catreport.publish.lazy_imports import defer_imports

# A pickled function and its arguments, and then the memory of each array among those, which is not copied for this.
type Task = list[Buffer]


def packed(function: Callable[..., object], arguments: tuple[object, ...]) -> Task:
    arrays: Task = []
    return [pickle.dumps((function, arguments), protocol=5, buffer_callback=arrays.append), *arrays]


def perform(task: Task) -> bytes:
    """The function's value and error, pickled."""
    try:
        function, arguments = pickle.loads(task[0], buffers=task[1:])
        return pickle.dumps((function(*arguments), None))
    except Exception as error:
        error.add_note(f"In the worker:\n{traceback.format_exc()}")
        return pickle.dumps((None, error))


@collector_paused()
def serve(modules: list[str]) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent decides
    # Libraries that print or read must not come near the conversation with the parent.
    requests, replies = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    tasks: SimpleQueue[Task] = SimpleQueue()
    threading.Thread(target=_listen, args=(requests, tasks), daemon=True).start()
    if sys.platform == "linux":  # or else ctypes runs a linker for each of the 16 names that WeasyPrint tries in vain
        os.environ["PATH"] = ""
    if modules:  # a worker that only writes has little to gain, and could not load its code ahead
        defer_imports()
    for module in modules:
        with suppress(Exception):  # the task that needs it will raise this where it is heard
            import_module(module)
    exempt_from_collection()
    with suppress(BrokenPipeError):
        _reply(replies, b"")  # says that we are ready
        while True:
            _reply(replies, perform(tasks.get()))
            collect_recent()
    os._exit(0)


def _reply(replies: BinaryIO, reply: bytes) -> None:
    pickle.dump(reply, replies)
    replies.flush()


def _listen(requests: BinaryIO, tasks: SimpleQueue[Task]) -> None:
    """Ends the process with its parent, however that dies, and even in the middle of a fit."""
    try:
        while True:
            tasks.put(pickle.load(requests))
    finally:
        os._exit(0)


if __name__ == "__main__":
    serve(sys.argv[1:])
