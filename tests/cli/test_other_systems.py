"""What differs on Windows and macOS, and without Pango. scripts/wine.sh also runs these on Windows Python."""

import os
import stat
import subprocess
import sys
from ctypes.macholib import dyld
from pathlib import Path

import pytest
from building import ONE_MODEL, assert_tidy, command, simulate

from catreport.cli import shell_words
from catreport.publish import formats
from catreport.publish.atomic_switch import AtomicSwitch
from catreport.render import outputs, printer

pytestmark = pytest.mark.quick
ON_WINDOWS = os.name == "nt"


@pytest.fixture
def without_pango(tmp_path, monkeypatch):
    (tmp_path / "weasyprint.py").write_text("raise OSError('cannot load library')")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "weasyprint", raising=False)


@pytest.mark.needs("font")
def test_with_no_format_asked_for_and_no_pango_word_stands_in_for_the_pdf(study, without_pango):
    study.configure(models=ONE_MODEL, output={"tables": True})
    said = study.run("--quiet").err
    assert "no PDF" in said and "pango" in said and "--format html,docx" in said
    assert [name for name in sorted(study.files()) if name.startswith("report")] == ["report.docx", "report.html"]
    assert study.run("--quiet", "--format", "html,docx").err == ""


def test_a_worker_that_lacks_pango_says_so_as_the_program_itself_would(study, without_pango):
    study.configure(models=ONE_MODEL, output={})
    assert "need the Pango library" in study.run("--jobs", "2", "--format", "pdf", code=2).err
    assert "no PDF" in study.run("--jobs", "2").err and "report.html" in study.files()


def test_with_no_font_either_there_is_html_and_the_pdf_follows_once_pango_is_there(study, without_pango, monkeypatch):
    monkeypatch.setattr(formats, "has_a_font", lambda: False)
    study.configure(models=ONE_MODEL, output={})
    assert "HTML alone" in study.run().err and "report.docx" not in study.files()
    monkeypatch.setattr(outputs, "load_weasyprint", lambda: None)
    monkeypatch.setattr(outputs, "render_pdf", lambda *_: b"%PDF")
    assert study.run("--quiet").err == "" and "report.pdf" in study.files()


@pytest.mark.parametrize(
    ("output", "options"),
    [({}, ["--format", "html,pdf"]), ({"formats": ["html", "pdf"]}, []), ({"figures": ["pdf"]}, [])],
)
def test_a_pdf_that_was_asked_for_is_never_left_out(study, without_pango, output, options):
    study.configure(output=output)
    assert "need the Pango library" in study.run(*options, code=2).err and not study.out.exists()


@pytest.mark.skipif(ON_WINDOWS, reason="the list of folders is split at colons")
def test_a_mac_finds_homebrews_libraries_after_the_users_own(tmp_path, without_pango, monkeypatch):
    own, brewed = tmp_path / "own", tmp_path / "homebrew"
    for file in (own / "libboth.dylib", brewed / "libboth.dylib", brewed / "libbrewed.dylib"):
        file.parent.mkdir(exist_ok=True)
        file.touch()
    monkeypatch.setattr(sys, "platform", "darwin")
    monkeypatch.setattr(printer, "MAC_LIBRARIES", (str(brewed),))
    monkeypatch.setenv("DYLD_FALLBACK_LIBRARY_PATH", str(own))
    outputs.has_pango()
    assert dyld.dyld_find("libbrewed.dylib") == str(brewed / "libbrewed.dylib")
    assert dyld.dyld_find("libboth.dylib") == str(own / "libboth.dylib")


def test_a_read_only_output_leaves_no_trash(study, monkeypatch):
    unlink = os.unlink

    def as_on_windows(path, *, dir_fd=None):
        if not os.stat(path, dir_fd=dir_fd, follow_symlinks=False).st_mode & stat.S_IWRITE:
            raise PermissionError(13, "Access is denied", path)
        unlink(path, dir_fd=dir_fd)

    study.run()
    (study.out / "report.html").chmod(stat.S_IREAD)
    if not ON_WINDOWS:
        monkeypatch.setattr(os, "unlink", as_on_windows)
    study.configure(title="Second")
    study.run()
    assert "Second" in study.text()
    assert_tidy(study.out)


def test_trash_that_cannot_be_emptied_stops_no_build(study, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(AtomicSwitch, "_empty_trash", lambda _: None)
        for title in ("First", "Second", "Third"):
            study.configure(title=title)
            study.run()
    study.run()
    assert "Third" in study.text()
    assert_tidy(study.out)


def test_an_output_that_is_held_open_is_named_and_nothing_is_lost(study, monkeypatch):
    held, replace = study.out / "results.json", Path.replace  # the last to be moved, so all others must come back

    def as_on_windows(source, target):
        if source == held:
            raise PermissionError(13, "The file is being used by another process", str(source), None, str(target))
        return replace(source, target)

    study.run()
    (study.out / "report.html").write_text("An afternoon of edits")
    before = study.files()
    study.write(simulate(seed=1))
    with held.open("rb"), monkeypatch.context() as patch:
        if not ON_WINDOWS:
            patch.setattr(AtomicSwitch, "_link_current", lambda _: False)
            patch.setattr(Path, "replace", as_on_windows)
        said = study.run(code=6).err
    assert f"Could not replace '{held}'" in said and "close it" in said
    assert study.files() == before
    assert_tidy(study.out)
    study.run()
    assert [path.read_text() for path in study.out.glob("report.edited-*")] == ["An afternoon of edits"]


WORDS = {
    "plain": "plain",
    r"größe\a.yaml": r"größe\a.yaml",
    "my study.yaml": '"my study.yaml"',
    "it's R&D (1) <2": '"it\'s R&D (1) <2"',
    'a 5" nail & b': '"a 5"" nail & b"',
    "a b\\": '"a b\\\\"',
}


@pytest.mark.parametrize(("word", "spelt"), WORDS.items())
def test_words_are_quoted_as_cmd_takes_them(word, spelt, monkeypatch):
    monkeypatch.setattr(shell_words, "on_windows", lambda: True)
    assert shell_words.quoted(word) == spelt
    if ON_WINDOWS:
        line = f'{shell_words.quoted(sys.executable)} -c "import sys; print(ascii(sys.argv[1:]))" {spelt}'
        assert subprocess.check_output(line, shell=True, text=True).strip() == ascii([word])


def test_init_prints_lines_that_can_be_pasted_on_windows(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr(shell_words, "on_windows", lambda: True)
    rows = (f"{row['arm']},{row['score']}\n" for row in simulate())
    Path("my trial.csv").write_text("".join(["arm,total score\n", *rows]))
    assert '--outcome "total score"' in [line.strip() for line in command("init", "my trial.csv").err.splitlines()]
    ran = command("init", "my trial.csv", "--outcome", "total score")
    assert ran.out.endswith('then: py -m catreport run "my trial.yaml"\n')


@pytest.mark.parametrize("path", [r"data\new.csv", r"data\trial.csv", r"data\Patients.csv", r"data\d.csv"])
def test_a_backslash_in_double_quotes_is_not_taken_for_a_missing_file(study, path):
    study.config.write_text(f'datasets:\n  trial:\n    path: "{path}"\nmodels:\n  m:\n    formula: score ~ arm\n')
    said = study.run("--format", "html", code=2).err
    assert "line 3" in said and "backslash" in said and "`/`" in said
