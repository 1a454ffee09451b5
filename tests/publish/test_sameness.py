"""The same inputs give the same bytes, wherever the work is done: on a real Dask cluster too."""

import os
import socket
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from types import SimpleNamespace

import dask
import pytest
from building import MODELS, PLUGIN, simulate, visible, wait_until
from distributed import Client

from catreport.publish import dask_cluster

TIMEOUT = "DASK_DISTRIBUTED__COMM__TIMEOUTS__CONNECT"


def free_address():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return f"tcp://127.0.0.1:{probe.getsockname()[1]}"


@contextmanager
def running_cluster(folder, workers):
    """Its processes have another working directory, and are given no path of ours."""
    address = free_address()
    with ExitStack() as stack:

        def start(module, *words):
            loopback = ["--no-dashboard", "--dashboard-address", "127.0.0.1:0", "--host"]
            command = [sys.executable, "-m", f"distributed.cli.{module}", *loopback, *words]
            environment = os.environ | {"DASK_TEMPORARY_DIRECTORY": str(folder)}
            process = subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)
            stack.callback(process.wait)
            stack.callback(process.kill)
            return process

        folder.mkdir()
        scheduler = start("dask_scheduler", address)
        started = [start("dask_worker", "127.0.0.1", address, "--no-nanny", "--nthreads", "2") for _ in range(workers)]
        client = stack.enter_context(Client(address, timeout=120, set_as_default=False))
        wait_until(lambda: len(client.nthreads()) == workers, pause=0.1)
        yield SimpleNamespace(
            address=address, client=client, scheduler=scheduler, workers={each.pid: each for each in started}
        )


def tasks_on(remote):
    return remote.client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks))


@pytest.mark.needs("pdf")
@pytest.mark.quick
def test_every_format_has_the_same_bytes_whatever_the_jobs(study, tmp_path, monkeypatch):
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1700000000")
    output = {"formats": ["html", "pdf", "docx", "tex"], "tables": True}
    study.configure(comparisons={"both": {"models": list(MODELS)}}, output=output)
    study.run()
    elsewhere = os.environ | {"PYTHONHASHSEED": "7", "TZ": "Asia/Tokyo", "OPENBLAS_NUM_THREADS": "2"}
    study.launch("--jobs", "3", "--out", tmp_path / "other", env=elsewhere, cwd=tmp_path)
    ours, theirs = study.files(), visible(tmp_path / "other")
    assert ours.keys() == theirs.keys() >= {f"report.{name}" for name in output["formats"]}
    assert [name for name in ours if ours[name] != theirs[name]] == []


@pytest.mark.quick
def test_dask_equals_local_though_a_worker_is_killed_on_the_way(study, tmp_path):
    (study.folder / "plugin.py").write_text(PLUGIN, encoding="utf-8")
    plugin = ("--plugin", study.folder / "plugin.py")
    study.configure(for_each="site", coding={"arm": "against_last"}, comparisons={"both": {"models": list(MODELS)}})
    study.write(simulate(sites="pqrstu") + simulate({"b": 1}, sites=["broken"]))
    study.run(*plugin, code=4)
    with running_cluster(tmp_path / "dask", workers=2) as remote:
        pids = remote.client.run(os.getpid)
        process = study.start(*plugin, "--scheduler", remote.address, "--out", tmp_path / "remote")
        busy = wait_until(lambda: [worker for worker, tasks in remote.client.processing().items() if tasks])
        remote.workers[pids[busy[0]]].kill()
        said = process.communicate(timeout=300)[1]
        assert process.returncode == 4, said
        assert len(remote.client.nthreads()) == 1
        assert visible(tmp_path / "remote") == study.files()

        with pytest.MonkeyPatch.context() as patch:
            software = dask_cluster.software()
            patch.setattr(dask_cluster, "software", lambda: software | {"scipy": "0.1"})
            assert "not 0.1" in study.run(*plugin, "--scheduler", remote.address, "--force", code=6).err
        assert visible(tmp_path / "remote") == study.files()


def test_a_cluster_without_workers_out_of_reach_or_dying_publishes_nothing(study, tmp_path):
    with (
        running_cluster(tmp_path / "dask", workers=0) as remote,
        dask.config.set({"distributed.comm.timeouts.connect": 2}),
    ):
        assert "no workers" in study.run("--scheduler", remote.address, code=6).err
        assert "No Dask scheduler answers" in study.run("--scheduler", free_address(), code=6).err
        wait_until(lambda: not tasks_on(remote))
        process = study.start("--scheduler", remote.address, env=os.environ | {TIMEOUT: "5"})
        wait_until(lambda: tasks_on(remote))
        remote.scheduler.kill()
        said = process.communicate(timeout=300)[1]
        assert process.returncode == 6 and f"{remote.address} could not run" in said
    assert not study.out.exists()


def test_imputations_are_the_same_under_any_number_of_jobs(study, tmp_path):
    study.write([row | {"age": ""} if place % 5 == 0 else row for place, row in enumerate(simulate())])
    models = {name: model | {"impute": {"copies": 4}} for name, model in MODELS.items()}
    study.configure(models=models, comparisons={"both": {"models": list(MODELS)}})
    study.run()
    study.launch("--jobs", "3", "--out", tmp_path / "other", env=os.environ | {"PYTHONHASHSEED": "7"})
    assert "imputed four times" in study.text("report.html")
    assert visible(tmp_path / "other") == study.files()
