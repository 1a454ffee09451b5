import os
import signal
import subprocess
import sys
import time
from contextlib import closing

import numpy as np
import pytest
from building import wait_until

from catreport.errors import InputError, Problem, refusal
from catreport.publish.executors import InProcess, LocalProcesses
from catreport.publish.failures import WorkerLost


@pytest.fixture(params=[InProcess, lambda: LocalProcesses(2)], ids=["in process", "local"])
def executor(request):
    with closing(request.param()) as made:
        yield made


@pytest.fixture
def local():
    with closing(LocalProcesses(2)) as made:
        yield made


def test_values_and_errors_come_back(executor):
    assert executor.submit(bytes, 3_000_000).result() == bytes(3_000_000)
    assert executor.submit(print, "noise").result() is None
    with pytest.raises(InputError) as caught:
        executor.submit(exec, "raise error", {"error": refusal("No.", "models", "m")}).result()
    assert caught.value.problems == (Problem("No.", ("models", "m")),)
    with pytest.raises(ZeroDivisionError):
        executor.submit(divmod, 1, 0).result()


def test_a_killed_worker_is_replaced(local):
    first = local.submit(os.getpid).result()
    os.kill(first, signal.SIGTERM)
    assert local.submit(os.getpid).result() not in (first, os.getpid())


def test_a_task_that_kills_its_workers_fails_alone(local):
    with pytest.raises(WorkerLost):
        local.submit(os._exit, 1).result()
    assert local.submit(abs, -1).result() == 1


def test_a_second_worker_joins_when_tasks_wait(local, tmp_path):
    local.submit(exec, f"import os, time\nwhile not os.path.exists({str(tmp_path / 'go')!r}): time.sleep(0.01)")
    local.submit(time.sleep, 0)
    local.submit(os.mkdir, tmp_path / "go").result(timeout=120)
    assert (tmp_path / "go").exists()


def test_a_second_worker_joins_a_steady_stream_of_short_tasks(local):
    def workers_in_a_burst():
        burst = [local.submit(eval, "__import__('time').sleep(0.01) or __import__('os').getpid()") for _ in range(20)]
        return {task.result() for task in burst}

    assert wait_until(lambda: len(workers_in_a_burst()) == 2)


def test_closing_abandons_work_under_way(local, tmp_path):
    busy = local.submit(exec, f"import os, time; os.mkdir({str(tmp_path / 'busy')!r}); time.sleep(3600)")
    wait_until((tmp_path / "busy").exists)
    local.close()
    assert busy.exception() is not None


@pytest.mark.quick
def test_models_are_fitted_on_one_thread():
    script = """
import numpy, scipy.linalg, threadpoolctl
from catreport.publish.blas_threads import one_thread
threadpoolctl.threadpool_limits(2)
with one_thread():
    print({pool["num_threads"] for pool in threadpoolctl.threadpool_info() if pool["user_api"] == "blas"} - {1})
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "set()"


def test_arrays_reach_a_worker_whole(local):
    table = np.arange(600_000.0).reshape(-1, 3)
    for array in (table, table.T, table[::2, 1], np.broadcast_to(1.0, 5), table[:0]):
        np.testing.assert_array_equal(local.submit(np.negative, array).result(), -array)


@pytest.mark.parametrize("count", [0, 1, 5])
def test_shared_work_comes_back_in_order(executor, count):
    assert executor.share(abs, range(0, -count, -1)) == list(range(count))
