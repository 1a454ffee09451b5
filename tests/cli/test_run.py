import os
import re
import subprocess
from contextlib import suppress

import pytest
from building import MODELS, PROGRAM, ROOT, command, simulate

from catreport.cli import COMMANDS, exit_codes

BROKEN = MODELS | {"broken": {"formula": "score ~ arm", "references": {"arm": "z"}}}


def uneven():
    """The spread of one arm is thirty times that of the others."""
    rows = simulate({"b": 0, "c": 0, "d": 0}, each=40)
    return [row | {"score": row["score"] * (30 if row["arm"] == "d" else 1)} for row in rows]


@pytest.mark.parametrize("words", [[], *([name] for name in COMMANDS)])
def test_help_imports_nothing_heavy(words):
    environment = os.environ | {"PYTHONPROFILEIMPORTTIME": "1"}
    ran = subprocess.run([*PROGRAM, *words, "--help"], capture_output=True, text=True, env=environment, check=True)
    imported = set(re.findall(r"\| +(\w+)", ran.stderr))
    assert "usage: catreport" in ran.stdout and "argparse" in imported
    assert not imported & {"pydantic", "pandas", "numpy", "jinja2", "rich"}


def test_version():
    assert re.fullmatch(r"catreport \d\S+\n", subprocess.check_output([*PROGRAM, "--version"], text=True))


@pytest.mark.quick
def test_a_log_gets_plain_lines_and_the_paths_come_last(study):
    ran = study.run()
    assert "[2/3] Fitted adjusted\n" in ran.err and "\x1b" not in ran.err and "\r" not in ran.err
    assert ran.out.splitlines() == [str(study.out / name) for name in ("report.html", "results.json", "figures")]


def test_quiet_says_nothing(study):
    for _ in range(2):
        ran = study.run("--quiet")
        assert ran.out == ran.err == ""


@pytest.mark.skipif(os.name == "nt", reason="needs a pseudo-terminal")
@pytest.mark.quick
def test_a_terminal_gets_a_live_display_that_clears_itself(study):
    ours, theirs = os.openpty()
    process = study.start(stderr=theirs, env=os.environ | {"TERM": "xterm"})
    os.close(theirs)
    shown = b""
    with os.fdopen(ours, "rb", buffering=0) as terminal, suppress(OSError):
        while chunk := terminal.read(4096):
            shown += chunk
    assert "report.html" in process.communicate()[0]
    assert b"100%" in shown and b"\x1b[?25h" in shown and b"[1/3]" not in shown


@pytest.mark.needs("font")
def test_the_folder_and_formats_come_from_the_config_unless_given(study, monkeypatch, tmp_path):
    monkeypatch.chdir(tmp_path)
    study.configure(output={"dir": "built", "formats": ["docx"]})
    assert study.run().out.splitlines()[0] == os.path.normpath("study/built/report.docx")
    assert study.run("--out", "here", "--format", "HTML").out.splitlines()[0] == os.path.normpath("here/report.html")


@pytest.mark.parametrize(("options", "words"), [(["--format", "htm"], "mean 'html'"), (["--plugin", "no.py"], "no.py")])
def test_a_mistaken_option_is_refused(study, options, words):
    assert words in study.run(*options, code=2).err and not study.out.exists()


def test_a_missing_config_is_refused(tmp_path):
    ran = command("run", tmp_path / "none.yaml", "--jobs", "1")
    assert ran.code == 2 and "none.yaml" in ran.err


def test_every_models_mistake_is_told_at_once_with_its_line(study):
    study.configure(models=BROKEN | {"coded": {"formula": "score ~ arm", "coding": {"arm": "summ"}}})
    said = study.run(code=2).err
    assert len(re.findall(r"study.yaml, line \d+: ", said)) == 2 and "Fitted" not in said


def test_a_failed_model_leaves_the_last_good_outputs(study):
    study.run()
    before = study.files()
    study.write([row | {"score": row["age"]} for row in simulate()])  # a perfect fit, which only fitting shows
    assert "study.yaml, line" in study.run(code=2).err
    assert study.files() == before


def test_keep_going_publishes_what_worked_and_marks_the_rest(study):
    study.configure(models=BROKEN, comparisons={"both": {"models": ["plain", "broken"]}})
    for _ in range(2):
        assert "'z'" in study.run("--keep-going", "--quiet", code=4).err
    results = study.json()
    assert list(results["models"]) == list(MODELS) and list(results["failed"]) == ["broken", "both"]
    assert "broken" in study.text() and str(study.folder) not in study.text()
    study.run(code=2)


def test_keep_going_gets_past_a_missing_dataset_but_not_past_all_models(study):
    datasets = {"trial": {"path": "data.csv"}, "lost": {"path": "lost.csv"}}
    models = {name: {"dataset": name, "formula": "score ~ arm"} for name in datasets}
    study.configure(datasets=datasets, models=models)
    study.run("--keep-going", code=4)
    before = study.files()
    study.data.unlink()
    study.run("--keep-going", code=2)
    assert study.files() == before and list(study.json()["failed"]) == ["lost"]


def test_a_broken_extract_stops_even_a_build_that_keeps_going(study):
    study.configure(datasets={"trial": {"path": "data.csv", "expect": {"min_rows": 1000}}})
    assert "study.yaml, line" in study.run("--keep-going", code=3).err and not study.out.exists()


def test_strict_fails_when_a_check_does(study):
    study.configure(models={"plain": MODELS["plain"], "ages": {"formula": "age ~ arm", "subset": {"age": {"max": 35}}}})
    study.write(uneven())
    assert "breusch_pagan" in study.run("--strict", code=5).err and not study.out.exists()
    study.run()
    study.run("--strict", code=5)
    study.run("--strict", "--keep-going", code=4)
    assert list(study.json()["failed"]) == ["plain"]


def test_the_help_and_the_manual_explain_every_exit_code():
    manual = (ROOT / "docs" / "scheduling.md").read_text(encoding="utf-8")
    for code in (exit_codes.DONE, exit_codes.PARTIAL, *exit_codes.OF_ERRORS.values()):
        assert f"\n  {code}  " in exit_codes.EXPLAINED and f"\n| {code} |" in manual
