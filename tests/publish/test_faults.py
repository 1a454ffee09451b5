"""Real kills, signals, failing writes and rival runs."""

import multiprocessing
import os
import random
import signal
import time
from contextlib import suppress

import psutil
import pytest
from building import MODELS, ONE_MODEL, assert_tidy, simulate, wait_until, without_history
from filelock import FileLock

from catreport.publish import publication

pytestmark = pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")


def two_builds(study):
    """Two states of the inputs, and the files that each must give. The first is published."""

    def enter(state):
        study.write(simulate(seed=state))
        study.configure(models=[ONE_MODEL, MODELS][state])

    expected = []
    for state in (1, 0):
        enter(state)
        study.run()
        expected.insert(0, reports_of(study))
    return enter, expected


def reports_of(study):
    return {name: content for name, content in without_history(study.files()).items() if "changes." not in name}


def test_fifty_kills_at_random_moments(study):
    # Forked with its imports done, a run spends its life on the work, and so that is where the kills fall.
    context = multiprocessing.get_context("forkserver")
    context.set_forkserver_preload(
        ["catreport.publish.pipeline", "catreport.inference.analysis", "catreport.render.html"]
    )
    enter, expected = two_builds(study)
    (study.out / "notes.txt").write_text("mine")
    expected = [files | {"notes.txt": b"mine"} for files in expected]
    words = ["run", str(study.config), "--jobs", "1", "--quiet"]
    setting = {"CATREPORT_CACHE": os.environ["CATREPORT_CACHE"]}

    def start():
        code = f"import os; os.environ.update({setting}); from catreport.cli import main; main({words})"
        process = context.Process(target=exec, args=(code, {}))
        process.start()
        return process

    enter(1)
    process = start()
    begun = time.monotonic()
    process.join()
    lifetime, published, kills, mid_switch = time.monotonic() - begun, 1, 0, 0
    draw, switched = random.Random(6), study.out / ".catreport" / "switch" / "current"
    while kills < 50:
        enter(1 - published)
        stale = switched.is_symlink()
        process = start()
        if kills % 2 and not stale:  # the switch lasts milliseconds, so aim at it too
            wait_until(lambda process=process: switched.is_symlink() or not process.is_alive(), pause=0)
            time.sleep(draw.uniform(0, 0.004))
        else:
            process.join(draw.uniform(0, lifetime))
        process.kill()
        process.join()
        assert process.exitcode in (0, -signal.SIGKILL)
        kills += process.exitcode != 0
        mid_switch += switched.is_symlink()
        assert reports_of(study) in expected
        published = expected.index(reports_of(study))
        if (study.out / "changes.json").exists():
            assert study.json("changes.json")["new"] == study.json()["provenance"]
    assert mid_switch
    enter(1 - published)
    study.run()
    assert reports_of(study) == expected[1 - published]
    assert_tidy(study.out)


def is_gone(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return True


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
@pytest.mark.parametrize("name", ["SIGINT", "SIGTERM", "SIGKILL"])
def test_a_signal_leaves_no_worker_and_no_scratch(study, tmp_path, name):
    number = signal.Signals[name]
    study.configure(for_each="site", models=ONE_MODEL)
    study.run()
    before = study.files()
    study.write(simulate(sites=[f"site{each}" for each in range(100)]))
    (tmp_path / "temp").mkdir()
    process = study.start(
        "--jobs",
        "2",
        env=os.environ | {"TMPDIR": str(tmp_path / "temp")},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a shell ignores it in the background
    )
    assert any("Built" in line for line in process.stderr)
    workers = psutil.Process(process.pid).children(recursive=True)
    process.send_signal(number)
    said = process.communicate(timeout=180)[1]
    assert workers and "Traceback" not in said
    assert study.files() == before and not list((tmp_path / "temp").iterdir())
    if number == signal.SIGKILL:
        wait_until(lambda: all(map(is_gone, workers)))
        study.write(simulate())
        study.run()
    else:
        assert process.returncode == 128 + number and all(map(is_gone, workers))
    assert_tidy(study.out)


def test_a_failing_write_leaves_the_last_good_outputs(study):
    import resource

    enter, expected = two_builds(study)
    before, most = study.files(), len(expected[1]["report.html"]) - 1
    enter(1)
    said = study.launch(code=6, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (most, most))).err
    assert "Could not write" in said and "Traceback" not in said
    assert study.files() == before
    assert_tidy(study.out)
    study.run()
    assert reports_of(study) == expected[1]


@pytest.mark.needs("font")
def test_two_runs_at_once_do_not_mix(study):
    study.run("--format", "html,docx")
    expected = study.files()
    with FileLock(study.out / ".catreport" / "lock"):
        rivals = [study.start("--format", formats, "--force", "--jobs", "1") for formats in ("html", "docx")]
        assert all("Waiting for another run" in rival.stderr.readline() for rival in rivals)
    for rival in rivals:
        rival.communicate(timeout=180)
    assert [rival.returncode for rival in rivals] == [0, 0]
    assert study.files() == expected
    assert_tidy(study.out)


@pytest.mark.needs("font")
def test_two_first_runs_share_a_new_folder(study):
    rivals = [study.start("--format", formats, "--jobs", "1") for formats in ("html", "docx")]
    said = [rival.communicate(timeout=180)[1] for rival in rivals]
    assert [rival.returncode for rival in rivals] == [0, 0], said
    assert len(list(study.out.glob("report.*"))) == 2
    assert_tidy(study.out)


@pytest.mark.quick
def test_a_run_does_not_wait_for_ever(study, monkeypatch):
    study.run()
    monkeypatch.setattr(publication, "LOCK_WAIT_SECONDS", 0.1)
    with FileLock(study.out / ".catreport" / "lock"):
        assert "Another run" in study.run("--force", code=6).err
