"""A rebuild does no work that it need not, and never passes off an old result as new."""

import os
import re
import sqlite3
import subprocess
import sys

import pytest
from building import MODELS, ONE_MODEL, PLUGIN, simulate, without_history

UNCHANGED = "Nothing has changed"


def fitted(ran):
    return re.findall(r"Fitted (\w+)", ran.err)


def test_an_unchanged_rebuild_imports_nothing_heavy_and_touches_nothing(study):
    study.launch("--jobs", "1")
    times = {path: path.stat().st_mtime_ns for path in study.out.rglob("*")}
    study.data.touch()
    ran = study.launch(env=os.environ | {"PYTHONPROFILEIMPORTTIME": "1"})
    imported = set(re.findall(r"\| +(\w+)", ran.err))
    assert UNCHANGED in ran.err and "report.html" in ran.out and "hashlib" in imported
    assert not imported & {"pydantic", "pandas", "numpy", "jinja2", "yaml", "rich", "filelock"}
    assert times == {path: path.stat().st_mtime_ns for path in study.out.rglob("*")}


def test_the_main_process_never_imports_statsmodels(study):
    script = "import sys; from catreport.cli import main; print(main(sys.argv[1:]), 'statsmodels' in sys.modules)"
    words = ["run", study.config, "--jobs", "2", "--quiet"]
    assert subprocess.check_output([sys.executable, "-c", script, *words], text=True).split() == ["0", "False"]


def test_editing_one_model_refits_only_that_one(study):
    assert fitted(study.launch()) == ["plain", "adjusted"]
    study.configure(models=MODELS | {"adjusted": {"formula": "score ~ arm * age"}}, title="Retitled")
    assert fitted(study.launch(env=os.environ | {"PYTHONHASHSEED": "1"})) == ["adjusted"]
    cached = study.files()
    assert fitted(study.run("--force")) == ["plain", "adjusted"]
    assert study.files() == cached


def test_data_is_judged_by_content_and_not_by_size_or_time(study):
    study.run()
    status = study.data.stat()
    study.data.write_text(study.data.read_text().replace('"d"', '"e"'))
    os.utime(study.data, ns=(status.st_atime_ns, status.st_mtime_ns))
    study.run()
    assert study.json()["models"]["plain"]["factors"]["arm"]["levels"] == ["b", "c", "e"]


def test_a_link_to_the_latest_extract_is_followed_anew(study):
    for rows in (12, 14):
        study.write(simulate(each=rows))
        study.data.rename(study.folder / f"{rows}.csv")
    for rows in (12, 14):
        study.data.unlink(missing_ok=True)
        study.data.symlink_to(f"{rows}.csv")
        study.run()
        assert study.json()["models"]["plain"]["n"] == 3 * rows


def test_templates_are_noticed_when_added_edited_and_removed(study):
    styles = study.folder / "mine" / "styles"
    styles.mkdir(parents=True)
    study.configure(report={"templates": "mine"})
    study.run()
    for colour in ("teal", "plum"):
        (styles / "custom.css").write_text(f"h1 {{ color: {colour} }}")
        assert not fitted(study.run()) and colour in study.text()
    (styles / "custom.css").unlink()
    study.run()
    assert "plum" not in study.text()


def test_an_authors_section_is_noticed(study):
    study.configure(manuscript={"sections": ["intro.md", "results"]}, title="A Paper")
    for words in ("First thoughts.", "Second thoughts."):
        (study.folder / "intro.md").write_text(words)
        study.run()
        assert words in study.text()
    assert UNCHANGED in study.run().err


def test_a_plugin_and_what_it_imports_are_noticed(study):
    plugin, helper = study.folder / "plugin.py", study.folder / "helper.py"
    study.configure(models=ONE_MODEL, coding={"arm": "against_last"})
    environment = os.environ | {"PYTHONPATH": str(study.folder), "PYTHONDONTWRITEBYTECODE": "1"}
    for formula, size, expected in [("SIZE", 1, -10), ("2 * SIZE", 1, -20), ("2 * SIZE", 3, -60)]:
        plugin.write_text("from helper import SIZE\n" + PLUGIN.replace("1 * (", f"{formula} * ("), encoding="utf-8")
        helper.write_text(f"SIZE = {size}")
        study.launch("--plugin", plugin, env=environment)
        assert study.json()["models"]["plain"]["coefficients"][1]["estimate"] == pytest.approx(expected)
    study.run(code=2)


def test_a_new_version_of_any_package_is_noticed(study, tmp_path, monkeypatch):
    metadata = tmp_path / "site" / "something-1.0.dist-info"
    metadata.mkdir(parents=True)
    (metadata / "METADATA").write_text("Name: something\n")
    monkeypatch.syspath_prepend(metadata.parent)
    study.run()
    assert UNCHANGED in study.run().err
    metadata.rename(metadata.with_name("something-1.1.dist-info"))
    assert fitted(study.run()) == ["plain", "adjusted"]


@pytest.mark.needs("font")
def test_options_and_the_date_are_noticed(study, monkeypatch):
    study.run()
    assert not fitted(study.run("--format", "html,docx")) and "report.docx" in study.files()
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "86400")
    study.run("--format", "html,docx")
    assert study.json()["provenance"]["date"] == "1970-01-02T00:00:00Z"
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "today")
    assert "SOURCE_DATE_EPOCH" in study.run(code=2).err


def test_a_querys_result_is_noticed(study, monkeypatch):
    database = sqlite3.connect(study.folder / "trial.db", isolation_level=None)
    database.execute("create table trial (site, arm, age, score)")
    database.executemany("insert into trial values (:site, :arm, :age, :score)", simulate())
    monkeypatch.setenv("TRIAL_URL", f"sqlite:///{study.folder / 'trial.db'}")
    study.configure(datasets={"trial": {"query": "select * from trial", "url_env": "TRIAL_URL"}})
    study.run()
    assert UNCHANGED in study.run().err
    database.execute("update trial set score = score + 1")
    database.close()
    study.run()
    assert study.json()["models"]["plain"]["coefficients"][0]["estimate"] == pytest.approx(11)
    monkeypatch.delenv("TRIAL_URL")
    assert "study.yaml, line" in study.run(code=2).err


def test_a_cache_that_is_behind_the_folder_vouches_for_nothing(study, tmp_path):
    """As after a kill between publishing and noting it down, when the data then goes back to what it was."""
    study.run()
    before, entries = study.files(), {entry: entry.read_bytes() for entry in (tmp_path / "cache").glob("build-*/*")}
    study.write(simulate(seed=1))
    study.run()
    for entry, content in entries.items():
        entry.write_bytes(content)
    study.write(simulate())
    study.run()
    assert before.items() <= study.files().items()


def test_another_config_in_the_same_folder_is_noticed(study):
    study.run()
    before, other = study.files(), study.config.with_name("other.yaml")
    other.write_text(study.config.read_text().replace("arm + age", "age + arm"))
    mine, study.config = study.config, other
    study.run("--out", study.out, "--take-over")
    study.config = mine
    assert "other.yaml" in study.run(code=2).err
    study.run("--take-over")
    assert without_history(study.files()) == before


@pytest.mark.parametrize("pattern", ["report.html", "results.json", "figures/*"])
def test_a_deleted_output_is_rebuilt(study, pattern):
    study.run()
    before = study.files()
    next(study.out.glob(pattern)).unlink()
    assert not fitted(study.run())
    assert study.files() == before


@pytest.mark.parametrize("damage", [lambda old: old[:-9], lambda old: old.replace(b"36", b"63"), lambda old: b""])
def test_a_damaged_cache_is_rebuilt(study, tmp_path, damage):
    study.run()
    before = study.files()
    for entry in (tmp_path / "cache").glob("build-*/*"):
        entry.write_bytes(damage(entry.read_bytes()))
    (study.out / "report.html").unlink()
    assert fitted(study.run()) == ["plain", "adjusted"]
    assert study.files() == before


def test_a_cache_that_cannot_be_written_costs_only_time(study, tmp_path):
    (tmp_path / "cache").write_text("not a folder")
    study.run()
    assert fitted(study.run()) == ["plain", "adjusted"]


def test_the_cache_is_private_and_keeps_only_what_is_in_use(study, tmp_path):
    study.run()
    (folder,) = (tmp_path / "cache").glob("build-*")
    entries = len(list(folder.iterdir()))
    assert os.name == "nt" or folder.stat().st_mode & 0o077 == 0
    study.write(simulate(seed=1))
    study.run()
    assert len(list(folder.iterdir())) == entries
    study.out.rename(tmp_path / "moved")
    study.run("--out", tmp_path / "other")
    assert not folder.exists()
