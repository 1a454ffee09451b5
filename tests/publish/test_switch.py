"""The switch is killed before each of its changes to the disk in turn, and so is the recovery."""

import itertools
import os
import subprocess
import sys

import pytest
from building import visible

from catreport.publish.atomic_switch import AtomicSwitch

OLD = {"report.html": b"old", "report.pdf": b"old", "gone/a.svg": b"old", "figures/b.svg": b"old"}
NEW = {"report.html": b"new", "results.json": b"new", "tables/c.csv": b"new", "figures/b.svg": b"new"}
THEIRS = {"notes.txt": b"mine", "figures/photo.png": b"mine"}
DOOMED = f"""
import itertools, os, sys
from pathlib import Path
from catreport.publish.atomic_switch import AtomicSwitch

folder, action, links, fatal = Path(sys.argv[1]), sys.argv[2], sys.argv[3].split(), int(sys.argv[4])
count = itertools.count()

def watch(event, arguments):
    if event in ("os.link", "os.symlink") and event not in links:
        raise PermissionError
    if event in ("os.link", "os.symlink", "os.rename", "os.remove") and next(count) == fatal:
        os._exit(9)

switch = AtomicSwitch(folder, folder / ".catreport")
sys.addaudithook(watch)
if action == "publish":
    for name, content in {NEW}.items():
        switch.stage(name, content)
    switch.publish({list(OLD.keys() - NEW.keys())})
else:
    switch.settle()
"""


def lay_out(folder):
    for name, content in (OLD | THEIRS).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return folder


def killed(folder, action, links, step):
    code = subprocess.run([sys.executable, "-c", DOOMED, folder, action, links, str(step)]).returncode
    assert code in (0, 9)
    return code == 9


def recovered(folder):
    AtomicSwitch(folder, folder / ".catreport").settle()
    assert not list((folder / ".catreport").iterdir())
    assert not any(path.is_symlink() for path in folder.rglob("*"))
    files = visible(folder)
    assert {path.name for path in folder.iterdir()} == {".catreport", *(name.split("/")[0] for name in files)}
    return files


@pytest.mark.skipif(os.name == "nt", reason="Windows has no atomic switch")
@pytest.mark.parametrize("links", ["os.link os.symlink", "os.symlink"])
def test_readers_see_all_of_the_old_or_all_of_the_new(tmp_path, links):
    switched = []
    for step in itertools.count():
        folder = lay_out(tmp_path / str(step))
        was_killed = killed(folder, "publish", links, step)
        seen = visible(folder)
        assert seen in (OLD | THEIRS, NEW | THEIRS)
        if killed(folder, "settle", links, step % 7):
            assert visible(folder) == seen
        assert recovered(folder) == seen
        switched.append(seen == NEW | THEIRS)
        if not was_killed:
            break
    assert switched == sorted(switched) and 10 < sum(switched) < len(switched) - 10


def test_without_links_old_and_new_never_mix_and_the_next_run_completes_one(tmp_path):
    for step in itertools.count():
        folder = lay_out(tmp_path / str(step))
        was_killed = killed(folder, "publish", "", step)
        assert not {b"old", b"new"} <= set(visible(folder).values())
        killed(folder, "settle", "", step % 3)
        assert recovered(folder) in (OLD | THEIRS, NEW | THEIRS)
        if not was_killed:
            break
    assert step > 8 and visible(folder) == NEW | THEIRS
