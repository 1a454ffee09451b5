"""`run --watch` and `--open`."""

import os
import signal
import subprocess
import sys
import webbrowser

import pytest
from building import ONE_MODEL, assert_tidy, command, simulate

from catreport.cli import run_command, watching

pytestmark = pytest.mark.quick
SVG = '<svg xmlns="http://www.w3.org/2000/svg" width="200" height="90"><rect width="{}" height="9"/></svg>'
PLUGIN = """
from catreport.coding.scheme import Hypotheses, Scheme, hookimpl
from watched_helper import ROWS

@hookimpl
def catreport_schemes():
    return [Scheme("mine", "My contrasts.", lambda levels: Hypotheses(ROWS))]
"""


class Enough(BaseException):
    pass


@pytest.fixture
def watched(study, monkeypatch):
    """Runs a generator between the builds. One that changed nothing that is watched fails, and does not hang."""

    def watch(steps, *options):
        def next_save(watcher):
            assert not watcher.changes()
            if next(steps, Enough) is Enough:
                raise Enough
            said.seek(0), said.truncate()
            changed = watcher.changes()
            assert changed
            return changed

        def say(run, news):
            nonlocal said
            said = sys.stderr

        said = None
        monkeypatch.setattr(run_command._Run, "say", say)
        monkeypatch.setattr(watching.Watcher, "next_save", next_save)
        with pytest.raises(Enough):
            command("run", study.config, "--watch", *options)

    study.configure(models=ONE_MODEL, output={})
    return watch


def said():
    """Since the last save."""
    return sys.stderr.getvalue()


def save(path, text):
    """As many editors do, by putting another file in its place."""
    path.parent.mkdir(exist_ok=True)
    spare = path.with_name(".saving")
    spare.write_text(text, encoding="utf-8")
    spare.replace(path)


def estimate(study):
    return study.json()["models"]["plain"]["coefficients"][1]["estimate"]


def test_every_kind_of_input_is_watched_even_while_it_is_missing_or_broken(study, watched):
    def steps():
        assert "is not a config" in said()
        study.configure(models=ONE_MODEL, output={}, report={"introduction": "intro.md", "templates": "own"})
        yield
        assert "There is no folder" in said()
        (study.folder / "own").mkdir()
        save(study.folder / "own" / "notes.txt", "None yet.")
        yield
        assert "There is no file" in said()
        save(study.folder / "intro.md", "First words.\n\n![Plan](art/plan.svg)\n")
        yield
        assert "plan.svg" in said()
        save(study.folder / "art" / "plan.svg", SVG.format(10))
        yield
        first = study.text()
        assert "First words." in first and [*study.out.glob("report.*")] == [study.out / "report.html"]
        save(study.folder / "art" / "plan.svg", SVG.format(150))
        yield
        assert study.text() != first
        study.data.unlink()
        yield
        assert "does not exist" in said() and estimate(study) == pytest.approx(2)
        study.write(simulate({"b": 10, "c": 15, "d": 20}))
        yield
        assert estimate(study) == pytest.approx(5)
        save(study.folder / "own" / "pages" / "report.html.j2", "My own page")
        yield
        assert study.text() == "My own page\n"

    study.config.write_text("half typed")
    watched(steps())


def test_a_plugins_helper_is_imported_afresh(study, watched, monkeypatch):
    def steps():
        assert estimate(study) == pytest.approx(2)
        save(study.folder / "watched_helper.py", "ROWS = [[-1, 0, 1], [-1, 1, 0]]  # edited")
        yield
        assert estimate(study) == pytest.approx(10)

    monkeypatch.syspath_prepend(study.folder)
    save(study.folder / "plugin.py", PLUGIN)
    save(study.folder / "watched_helper.py", "ROWS = [[-1, 1, 0], [-1, 0, 1]]")
    study.configure(models=ONE_MODEL, coding={"arm": "mine"})
    watched(steps(), "--plugin", study.folder / "plugin.py")
    del sys.modules["watched_helper"]


def test_a_fault_of_ours_does_not_end_the_watch_and_the_report_is_opened_once(study, watched, monkeypatch):
    def steps():
        with monkeypatch.context() as patch:
            patch.setattr("catreport.publish.pipeline.keep_history", lambda *_: 1 / 0)
            study.configure(models=ONE_MODEL, title="Second")
            yield
        assert "ZeroDivisionError" in said()
        study.configure(models=ONE_MODEL, title="The third")
        yield
        assert "The third" in study.text()

    opened = []
    monkeypatch.setattr(webbrowser, "open", lambda address: opened.append(address) or True)
    watched(steps(), "--open")
    assert opened == [(study.out / "report.html").as_uri()]


def test_a_save_during_a_build_counts_and_an_editors_own_files_do_not(tmp_path):
    watcher = watching.Watcher()
    watcher.note(tmp_path)
    for name in (".page.j2.swp", "page.j2~", "#page.j2#"):
        (tmp_path / name).touch()
    assert not watcher.changes()
    (tmp_path / "page.j2").touch()
    watcher.note(tmp_path)
    assert watcher.next_save() == [tmp_path]


@pytest.mark.skipif(os.name == "nt", reason="needs signals")
def test_the_program_follows_a_save_and_ends_on_ctrl_c(study):
    study.configure(models=ONE_MODEL)
    with study.start(
        "--watch", stdout=subprocess.DEVNULL, preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    ) as process:
        try:
            assert any("Watching" in line for line in process.stderr)
            study.configure(models=ONE_MODEL, title="Second")
            assert any("Built in" in line for line in process.stderr)
        finally:
            process.send_signal(signal.SIGINT)
        assert process.stderr.read().endswith("Stopped by SIGINT.\n")
    assert process.returncode == 130 and "Second" in study.text()
    assert_tidy(study.out)


def test_open_shows_the_index_of_groups_and_says_when_it_cannot(study, monkeypatch):
    opened = []
    monkeypatch.setattr(webbrowser, "open", opened.append)
    study.configure(models=ONE_MODEL, for_each="site")
    study.run()
    assert "No program was found to open" in study.run("--open", "--quiet").err
    assert opened == [(study.out / "index.html").as_uri()]
