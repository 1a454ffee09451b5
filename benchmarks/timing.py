"""Times a whole process."""

import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ProcessPoolExecutor
from contextlib import suppress
from functools import cache
from pathlib import Path

import psutil
from workloads import Workload, papers, write

RUN = ["catreport", "run", "config.yaml", "--out", "out"]
CACHE = tempfile.TemporaryDirectory()


def prepare(workload: Workload, folder: Path, seed: int) -> None:
    """In another process, whose memory the timed ones then do not inherit."""
    with ProcessPoolExecutor(1) as pool:
        pool.submit(write, workload, folder, seed).result()


@cache
def environment() -> dict[str, str]:
    """With a cache of its own that holds the compiled templates, as a user's does after the first run."""
    settings = os.environ | {"XDG_CACHE_HOME": CACHE.name, "BENCHMARK_URL": "sqlite:///data.db"}
    prepare(Workload(100, papers(1)), Path(CACHE.name), seed=0)
    subprocess.run([*RUN, "--format", "html", "--quiet"], cwd=CACHE.name, env=settings, check=True)
    return settings


def rebuild_on_save(command: list[str], folder: Path) -> tuple[float, float]:
    """Seconds from a save of the data to the next report, and the memory in MB that the watching process then has."""
    with psutil.Popen(command, cwd=folder, env=environment(), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE) as run:
        builds = (time.perf_counter() for line in run.stderr if b"Watching" in line)
        next(builds)
        data = folder / "data.csv"
        data.write_text("".join(data.read_text().splitlines(keepends=True)[:-1]))
        saved = time.perf_counter()
        taken = next(builds) - saved, run.memory_info().rss / 2**20
        run.terminate()
    return taken


def measure(command: list[str], folder: Path) -> tuple[float, float]:
    """Seconds on the clock, and the peak resident memory in MB of the process and its children together."""
    settings, peak = environment(), 0
    with tempfile.TemporaryFile("w+") as log:
        start = time.perf_counter()
        process = psutil.Popen(command, cwd=folder, env=settings, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
        family, polls = [process], 0
        while process.poll() is None:
            with suppress(psutil.Error):
                if polls % 20 == 0:
                    family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(each.memory_info().rss for each in family))
            polls += 1
            time.sleep(0.01)
        seconds = time.perf_counter() - start
        if process.returncode:
            log.seek(0)
            sys.exit(f"{log.read()[-2000:]}\n{' '.join(command)} failed")
    return seconds, peak / 2**20
