"""The `catreport` program: `cli.main`, with what may be done only to a process of our own."""

import io
import os
import signal
import sys
from types import FrameType
from typing import NoReturn

from catreport.cli import main
from catreport.garbage import collector_paused, exempt_from_collection
from catreport.publish.blas_threads import ONE_THREAD


class Stopped(KeyboardInterrupt):
    """Unwinds the build, which ends its workers and clears its scratch files."""


def _stop(number: int, frame: FrameType | None) -> None:
    if not isinstance(sys.exception(), Stopped):  # a second Ctrl-C must not cut the clearing up short
        raise Stopped(number)


@collector_paused()
def console() -> NoReturn:
    os.environ.update(ONE_THREAD)
    sys.setswitchinterval(0.0005)  # so that a busy main thread does not keep workers waiting for their tasks
    for name in ("SIGINT", "SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) != signal.SIG_IGN:  # as under nohup
            signal.signal(getattr(signal, name), _stop)
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape")
    try:
        code = main()
        sys.stdout.flush()
    except Stopped as stop:
        print(f"Stopped by {signal.Signals(stop.args[0]).name}.", file=sys.stderr)
        code = 128 + stop.args[0]
    except BrokenPipeError:  # as after `| head`
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        code = 141
    exempt_from_collection()
    sys.exit(code)


if __name__ == "__main__":
    console()
