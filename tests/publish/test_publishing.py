"""We remove or overwrite only what we wrote, and nothing of an earlier build passes for current."""

import json
import shutil
from pathlib import Path

import pytest
from building import ONE_MODEL, assert_tidy, copies, simulate, visible, without_history
from needs import needing


def test_outputs_are_ordinary_files_beside_the_config(study):
    study.run()
    assert {"report.html", "results.json"} < study.files().keys()
    assert any(name.startswith("figures/") for name in study.files())
    assert_tidy(study.out)


@pytest.mark.needs("font")
def test_a_smaller_build_leaves_nothing_of_a_larger_one(study, tmp_path):
    study.configure(output={"formats": ["html", "docx"], "tables": True})
    study.run()
    study.configure(models=ONE_MODEL)
    study.run()
    study.run("--out", tmp_path / "fresh")
    assert without_history(study.files()) == visible(tmp_path / "fresh")
    assert_tidy(study.out)


@pytest.mark.needs("pdf")
def test_the_folder_may_be_the_working_directory_and_hold_the_config(study, monkeypatch):
    (study.folder / "figures").mkdir()
    (study.folder / "figures" / "photo.svg").write_text("mine")
    (study.folder / "report.docx").write_text("mine too")
    theirs, inode = visible(study.folder), study.folder.stat().st_ino
    monkeypatch.chdir(study.folder)
    study.run("--out", ".")
    study.configure(title="Retitled")
    theirs["study.yaml"] = study.config.read_bytes()
    study.run("--out", ".", "--format", "tex")
    assert theirs.items() < visible(study.folder).items()
    assert "report.html" not in visible(study.folder) and study.folder.stat().st_ino == inode


@pytest.mark.parametrize("name", ["report.html", "results.json", "figures", "report.html/inside"])
def test_someone_elses_file_in_the_way_stops_the_build(study, name):
    (study.out / name).parent.mkdir(parents=True)
    (study.out / name).write_text("mine")
    before = sorted(study.out.rglob("*"))
    assert name.split("/")[0] in study.run("--force", code=2).err
    assert sorted(study.out.rglob("*")) == before and study.text(name) == "mine"


def test_a_link_is_not_followed_out_of_the_folder(study, tmp_path):
    study.out.mkdir(parents=True)
    (tmp_path / "elsewhere").mkdir()
    (study.out / "figures").symlink_to(tmp_path / "elsewhere")
    assert "figures" in study.run(code=2).err
    assert not list((tmp_path / "elsewhere").iterdir())


def test_a_file_named_as_the_folder_is_refused(study):
    assert "data.csv" in study.run("--out", study.data, code=2).err


@pytest.mark.parametrize("formats", ["html", needing("tex", "pdf")])
def test_an_edited_output_is_kept_whether_it_is_replaced_or_removed(study, formats):
    study.run()
    (study.out / "report.html").write_text("an evening's work")
    study.configure(title="Retitled")
    said = study.run("--format", formats, "--quiet").err
    (copy,) = study.out.glob("report.edited-*.html")
    assert copy.name in said
    study.run("--force")
    assert copy.read_text() == "an evening's work" and "<table" in study.text()


def test_a_refused_run_makes_no_folder(study):
    study.configure(models={"plain": {"formula": "score ~ amr"}})
    study.run(code=2)
    assert not (study.folder / "reports").exists()


def test_a_refused_run_changes_nothing(study):
    study.run()
    before = study.files()
    study.write(simulate({"b": 1}))
    study.run(code=2)
    assert study.files() == before
    assert_tidy(study.out)


def test_a_copied_folder_still_knows_which_files_are_ours(study, tmp_path):
    study.run()
    shutil.copytree(study.out, tmp_path / "copy")
    study.configure(models=ONE_MODEL)
    assert study.run("--quiet", "--out", tmp_path / "copy").err == ""
    assert not any("adjusted" in name for name in without_history(visible(tmp_path / "copy")))


def test_the_cache_stands_in_for_a_damaged_record(study):
    study.run()
    (study.out / ".catreport" / "files.json").write_text("{")
    study.configure(models=ONE_MODEL)
    assert study.run("--quiet").err == ""
    assert not any("adjusted" in name for name in study.files())


def test_without_record_or_cache_nothing_is_lost(study, tmp_path):
    study.run()
    before = study.files()
    shutil.rmtree(study.out / ".catreport")
    shutil.rmtree(tmp_path / "cache")
    study.write(simulate(seed=1))
    study.run()
    assert set(before.values()) < set(study.files().values())
    assert study.files()["report.html"] != before["report.html"]


@pytest.mark.needs("font")
def test_without_record_or_cache_nothing_old_passes_for_current(study, tmp_path):
    study.configure(models=ONE_MODEL, for_each="site")
    study.write(simulate(sites=["north", "south"]))
    study.run("--format", "html,docx")
    before = study.files()
    shutil.rmtree(study.out / ".catreport")
    shutil.rmtree(tmp_path / "cache")
    study.write(simulate(seed=1))
    study.run()
    assert set(before.values()) < set(study.files().values())
    assert not {"north/report.docx", "south/report.html", "south/results.json"} & study.files().keys()


def test_an_edit_whose_copy_cannot_be_named_stops_the_build(study):
    study.run()
    (study.out / "report.html").write_text("an evening's work")
    study.run()
    (copy,) = study.out.glob("report.edited-*.html")
    copy.write_text("a second evening's")
    (study.out / "report.html").write_text("an evening's work")
    assert "Rename one of them" in study.run(code=2).err and copy.read_text() == "a second evening's"


@pytest.mark.parametrize("ending", [b"\r\n", b"\n"])
def test_line_endings_that_git_changed_are_no_edit(study, ending):
    study.configure(models=ONE_MODEL, output={"formats": ["html"], "tables": True})
    study.run()
    before = study.files()
    for seed in (0, 1):
        for path in filter(Path.is_file, study.out.rglob("*")):
            path.write_bytes(path.read_bytes().replace(b"\r\n", b"\n").replace(b"\n", ending))
        assert study.files() != before
        study.write(simulate(seed=seed))
        assert study.run("--quiet").err == "" and not list(study.out.rglob("*edited*"))
    assert copies(study.out) == [before]


def test_a_record_cannot_name_files_outside_its_folder(study):
    study.run()
    record = study.json(".catreport/files.json")
    digest = study.json()["provenance"]["data_sha256"]["trial"]
    record["files"] |= {"../../data.csv": digest, str(study.data): digest}
    (study.out / ".catreport" / "files.json").write_text(json.dumps(record))
    study.run("--force")
    assert study.data.exists()
