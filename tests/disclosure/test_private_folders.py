"""`privacy` as a user meets it: the commands, the output folder and the cache."""

import shutil

import pytest
from building import ONE_MODEL, command, simulate
from private_studies import PRIVACY

import catreport

RARE = {"site": "north", "arm": "UNICORN", "age": 33.3, "score": 11.1}


def everything(folder):
    return b"".join(path.name.encode() + path.read_bytes() for path in folder.rglob("*") if path.is_file())


@pytest.mark.parametrize("name", ["run", "check"])
def test_a_small_cell_is_refused_with_its_line(study, name):
    study.write([*simulate(), RARE])
    study.configure(privacy=PRIVACY, models=ONE_MODEL)
    line = next(number for number, text in enumerate(study.config.read_text().splitlines(), 1) if "formula" in text)
    ran = command(name, study.config)
    assert ran.code == 2
    assert f"line {line}: Model 'plain' has only 1 person with 'arm' = UNICORN" in ran.err
    assert not study.out.exists()


def test_keep_going_publishes_neither_the_cell_nor_its_count(study):
    study.write([*simulate(), RARE])
    study.configure(privacy=PRIVACY, models={**ONE_MODEL, "by_age": {"formula": "score ~ age"}})
    assert "UNICORN" in study.run("--keep-going", code=4).err
    assert study.json()["failed"].keys() == {"plain"}
    assert b"UNICORN" not in everything(study.out)
    assert b"1 person" not in everything(study.out)


def test_the_index_names_no_group_that_was_refused(study):
    rows = [*simulate(sites=["north", "south"]), *({**RARE, "site": "ATLANTIS", "arm": arm} for arm in "bbc")]
    rows[-1]["score"] = 3
    study.write(rows)
    study.configure(privacy=PRIVACY, for_each="site")
    assert "Will fail" in command("check", study.config).out
    assert "ATLANTIS" in study.run(code=4).err
    assert [entry["group"] for entry in study.json("index.json")["groups"]] == ["north", "south"]
    study.write(rows[1:])
    study.run(code=4)
    assert b"ATLANTIS" not in everything(study.out)


@pytest.mark.parametrize("before", [{}, {"privacy": {"min_count": 3}}])
def test_a_folder_of_less_private_builds_is_refused_and_left_alone(study, before):
    study.configure(**before)
    study.run()
    study.write(simulate(seed=1))
    study.run()
    held = study.files()
    study.configure(privacy=PRIVACY)
    for options in ([], ["--take-over", "--force", "--keep-going"]):
        assert "A private report starts in an empty folder" in study.run(*options, code=2).err
    shutil.rmtree(study.out / ".catreport")
    study.run(code=2)
    assert study.files() == held
    study.out.rename(study.folder / "before")
    study.run()
    assert study.json()["models"]["plain"]["min_count"] == 5


def test_a_folder_is_private_no_longer_once_the_key_was_off(study):
    study.configure(privacy=PRIVACY)
    study.run()
    study.configure()
    study.run()
    assert "min" in study.json()["models"]["plain"]["numerics"]["score"]  # and so no private fit was reused
    study.configure(privacy=PRIVACY)
    study.run(code=2)


def test_a_fit_is_not_reused_under_the_key(study):
    study.run()
    shutil.rmtree(study.out)
    study.configure(privacy=PRIVACY)
    study.run()
    assert "min" not in study.json()["models"]["plain"]["numerics"]["score"]


def test_new_data_gives_warnings_but_no_page_of_changes(study):
    table = {"model": "plain", "by": "arm", "variables": ["weight", "age"], "median": ["age"]}
    study.configure(privacy=PRIVACY, descriptives={"one": table})
    study.write([row | {"weight": 60.5 + place} for place, row in enumerate(simulate())])
    study.run()
    rows = [row | {"weight": 70.5 + place} for place, row in enumerate(simulate(each=8))]
    rows[0]["score"] = rows[1]["weight"] = ""
    study.write(rows)
    assert "from 36 to 23" in study.run().err
    assert not any("changes" in name for name in study.files())
    [earlier] = study.out.glob("history/*")
    assert command("diff", earlier, study.out).code == 0
    study.run()


def test_new_data_for_groups_is_named_in_the_warning_and_has_no_page_of_changes(study):
    study.configure(privacy=PRIVACY, for_each="site", models=ONE_MODEL)
    study.run()
    study.write(simulate({"b": 20, "c": 12, "d": 10}, each=8))
    assert "from 36 to 24. (Data: Week 2)" in study.run("--label", "Week 2").err
    assert not any("changes" in name for name in study.files())
    assert "changes.html" not in study.text("index.html")
    assert study.json("index.json")["warnings"] == []


def test_the_api_gives_the_same_private_results(study):
    study.configure(privacy=PRIVACY)
    report = catreport.run(study.config)
    assert "max" not in report["adjusted"].results["numerics"]["age"]
    assert len(report.coefficients) == 7
