"""`--data`, for `run` and `check`."""

import hashlib
from pathlib import Path

import pytest
from building import ONE_MODEL, command, copies, simulate

pytestmark = pytest.mark.quick


@pytest.fixture
def week(study, tmp_path, monkeypatch):
    """A second extract, in the working directory, which is not the config's. Its c − b is 5, and the first's is 2."""
    monkeypatch.chdir(tmp_path)
    study.write(simulate({"b": 10, "c": 15, "d": 20}, each=14))
    study.data.rename("week 2.csv")
    study.write(simulate())
    study.configure(models=ONE_MODEL)
    return Path("week 2.csv")


def difference(study):
    return study.json()["models"]["plain"]["coefficients"][1]["estimate"]


def test_each_build_is_of_the_file_that_it_was_given(study, week):
    study.run()
    study.run("--data", f"trial={week}")
    provenance = study.json()["provenance"]
    assert difference(study) == pytest.approx(5) and "changes.html" in study.files() and len(copies(study.out)) == 1
    assert provenance["data_sha256"] == {"trial": hashlib.sha256(week.read_bytes()).hexdigest()}
    assert provenance["config_sha256"] == hashlib.sha256(study.config.read_bytes()).hexdigest()
    assert provenance["data_files"] == {"trial": "week 2.csv"}
    assert "Nothing has changed" in study.run("--data", f"trial={week}").err
    study.run()
    assert difference(study) == pytest.approx(2) and "data_files" not in study.json()["provenance"]


def test_an_edit_to_the_given_file_is_noticed(study, week):
    study.run("--data", week)
    week.write_bytes(study.data.read_bytes())
    study.run("--data", week)
    assert difference(study) == pytest.approx(2)


def test_a_file_stands_in_for_a_query_and_must_meet_its_expectations(study, week):
    query = {"query": "SELECT * FROM trial", "url_env": "NO_SUCH_DATABASE", "expect": {"min_rows": 40}}
    study.configure(models=ONE_MODEL, datasets={"trial": query})
    assert "n = 42 of 42 rows" in command("check", study.config, "--data", week).out
    study.run("--data", study.data, code=3)
    study.run("--data", week)
    assert difference(study) == pytest.approx(5)


@pytest.mark.parametrize("name", ["run", "check"])
@pytest.mark.parametrize(
    ("given", "words"),
    [
        (["trail=week 2.csv"], "mean 'trial'"),
        (["week 2.csv"], "as in --data trial=FILE"),
        (["trial=data.csv"], "starts from the working directory"),
        (["trial="], "as in trial="),
        (["trial=week 2.csv"] * 2, "twice"),
        (["spare=week 2.csv"], "no model or table uses"),
    ],
)
def test_a_mistake_is_refused(study, week, name, given, words):
    models = {"plain": ONE_MODEL["plain"] | {"dataset": "trial"}}
    study.configure(models=models, datasets={"trial": {"path": "data.csv"}, "spare": {"path": "data.csv"}})
    ran = command(name, study.config, *(f"--data={each}" for each in given), *["--jobs=1"] * (name == "run"))
    assert ran.code == 2 and words in ran.err and not study.out.exists()
