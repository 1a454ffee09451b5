"""A folder belongs to one config, wherever that goes."""

import shutil

import pandas as pd
import pytest
from building import ONE_MODEL, Study, command, copies, simulate, visible

import catreport

OTHER = {"aged": {"formula": "score ~ age"}}


@pytest.fixture
def study(study):
    study.configure(models=ONE_MODEL, output={"formats": ["html"], "dir": "reports/study"})
    study.run()
    return study


@pytest.mark.parametrize("place", ["study/other.yaml", "elsewhere/study.yaml"])
def test_a_second_config_is_refused_until_it_takes_the_folder_over(study, tmp_path, place):
    before, other = study.files(), tmp_path / place
    Study(tmp_path / "elsewhere")
    other.write_text(study.config.read_text().replace("score ~ arm", "score ~ arm + age"))
    words = ["run", other, "--out", study.out, "--jobs", "1"]
    refused = command(*words, "--force")
    assert refused.code == 2 and str(study.config) in refused.err and "--take-over" in refused.err
    assert study.files() == before
    assert command(*words, "--take-over").code == 0 and copies(study.out) == [before]
    assert command(*words, "--force").code == 0
    assert str(other) in study.run(code=2).err


def test_a_renamed_config_keeps_its_folder(study):
    study.config = study.config.rename(study.folder / "renamed.yaml")
    study.configure(output={"formats": ["html"], "dir": "reports/study"})
    assert study.run("--quiet").err == "" and "adjusted" in study.json()["models"]


def test_an_unrelated_config_does_not_inherit_the_folder_of_one_that_is_out_of_sight(study):
    study.config = study.config.rename(study.folder / "unrelated.yaml")
    study.configure(models=OTHER)
    assert "--take-over" in study.run("--out", study.out, code=2).err


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_project_that_is_moved_or_cloned_keeps_its_folder(study, tmp_path, carry):
    carry(study.folder, tmp_path / "clone")
    clone = Study(tmp_path / "clone")
    clone.configure(models=OTHER)
    assert clone.run("--quiet").err == "" and list(clone.json()["models"]) == ["aged"]


@pytest.mark.parametrize("carry", [shutil.move, shutil.copytree])
def test_a_project_that_is_moved_or_cloned_keeps_a_folder_outside_it(study, tmp_path, carry):
    study.run("--out", tmp_path / "site")
    before = visible(tmp_path / "site")
    carry(study.folder, tmp_path / "clone")
    study.config = tmp_path / "clone" / "study.yaml"
    assert study.run("--quiet", "--out", tmp_path / "site").err == "" and visible(tmp_path / "site") == before


def test_the_record_names_no_path_of_this_machine(study):
    assert study.json(".catreport/files.json")["owner"] == "../../study.yaml"


def test_a_mapping_may_be_edited_but_is_not_another(study, tmp_path):
    frame, out = pd.DataFrame(simulate()), tmp_path / "notebook"
    with pytest.raises(catreport.InputError, match="take_over=True"):
        catreport.run({"models": ONE_MODEL}, frame, out=study.out, formats="html")
    for formula in ("score ~ arm", "log(score) ~ arm"):
        catreport.run({"models": {"main": {"formula": formula}}}, frame, out=out, formats="html")
    with pytest.raises(catreport.InputError, match="another config"):
        catreport.run({"models": OTHER}, frame, out=out, formats="html")
    assert list(catreport.run({"models": OTHER}, frame, out=out, formats="html", take_over=True)) == ["aged"]
    assert len(copies(out)) == 1
