"""A build destroys nothing that it cannot make again, and leaves nothing old that passes for current."""

import shutil
from types import SimpleNamespace

import pytest
from building import ONE_MODEL, PLUGIN, assert_tidy, copies, simulate, visible, without_history

from catreport.inference import characteristics
from catreport.publish import history


@pytest.fixture
def study(study):
    study.configure(models=ONE_MODEL)
    return study


def weekly(study, seeds, *options):
    builds = []
    for seed in seeds:
        study.write(simulate(seed=seed))
        study.run(*options)
        builds.append(without_history(study.files()))
    return builds


@pytest.mark.parametrize("options", [(), ("--force",)])
def test_every_build_that_other_data_replaced_is_kept(study, options):
    builds = weekly(study, range(4), *options)
    assert copies(study.out) == builds[:3]
    assert_tidy(study.out)


def test_a_build_that_can_be_made_again_is_not_kept(study):
    study.run()
    study.configure(title="Retitled")
    study.run("--force")
    assert copies(study.out) == []


@pytest.mark.parametrize("is_edited", [False, True])
def test_a_build_is_kept_once_its_plugin_is_another(study, is_edited):
    plugin, keys = study.folder / "plugin.py", {"models": ONE_MODEL, "coding": {"arm": "against_last"}}
    plugin.write_text(PLUGIN, encoding="utf-8")
    study.configure(**keys)
    study.run("--plugin", plugin)
    before = study.files()
    plugin.write_text(PLUGIN.replace("1 * (", "2 * (") if is_edited else PLUGIN, encoding="utf-8")
    study.configure(**keys, title="Retitled")
    study.run("--plugin", plugin)
    assert copies(study.out) == [before] * is_edited


def test_a_build_is_kept_if_the_same_inputs_now_give_another_table(study, monkeypatch):
    study.configure(models=ONE_MODEL, descriptives={"one": {"variables": ["age"]}})
    study.run()
    before, tabulate = study.files(), characteristics.characteristics
    monkeypatch.setattr(characteristics, "characteristics", lambda sample: tabulate(sample) | {"n": 35})
    study.run("--force")
    assert copies(study.out) == [before]


def test_a_model_whose_dataset_is_lost_keeps_its_last_results(study):
    shutil.copy(study.data, study.folder / "more.csv")
    study.write(simulate(seed=1))
    study.configure(
        datasets={"trial": {"path": "data.csv"}, "more": {"path": "more.csv"}},
        models={name: {"dataset": name, "formula": "score ~ arm"} for name in ("trial", "more")},
    )
    study.run()
    before = study.files()
    (study.folder / "more.csv").unlink()
    study.run("--keep-going", code=4)
    assert copies(study.out) == [before]


def test_history_keeps_the_latest_builds_that_differ(study):
    study.configure(models=ONE_MODEL, output={"formats": ["html"], "history": 2})
    builds = weekly(study, range(4))
    study.run("--force")
    assert copies(study.out) == builds[2:]
    assert_tidy(study.out)
    study.configure(models=ONE_MODEL)
    study.run()
    assert copies(study.out) == builds[2:]


@pytest.mark.parametrize("most", [1, 2])
def test_drafts_do_not_push_the_previous_data_out_of_a_short_history(study, most):
    output = {"formats": ["html"], "history": most}
    study.configure(models=ONE_MODEL, output=output)
    builds = weekly(study, range(2))
    for title in ("A Draft", "Another"):
        study.configure(models=ONE_MODEL, output=output, title=title)
        study.run()
    first, last = copies(study.out)
    assert first == builds[0] and last["report.html"] == study.files()["report.html"]


def test_a_copy_that_was_worked_in_is_not_pruned_and_one_that_was_deleted_is_forgotten(study):
    study.configure(models=ONE_MODEL, output={"formats": ["html"], "history": 2})
    weekly(study, range(2))
    first, second = sorted(study.out.glob("history/*"))
    (first / "report.html").write_text("with my notes")
    shutil.rmtree(second)
    worked_in = visible(first)
    builds = weekly(study, range(2, 5))
    assert copies(study.out) == [worked_in, *builds[1:]]
    assert study.json(".catreport/files.json")["files"].keys() == study.files().keys()


def test_a_copy_of_the_same_second_as_a_deleted_one_is_pruned_in_its_turn(study, monkeypatch):
    study.configure(models=ONE_MODEL, output={"formats": ["html"], "history": 2})
    clock = SimpleNamespace(time=lambda: 4e9)
    monkeypatch.setattr(history, "time", clock)
    weekly(study, [0])
    clock.time = lambda: 4e9 + 1
    weekly(study, [1])
    shutil.rmtree(max(study.out.glob("history/*")))
    builds = weekly(study, range(2, 5))
    assert copies(study.out) == builds[1:]


@pytest.mark.parametrize("options", [(), ("--force",)])
@pytest.mark.needs("font")
def test_a_format_that_is_not_asked_for_stays_while_it_is_current(study, tmp_path, options):
    study.run("--format", "html,docx")
    before = study.files()
    shutil.rmtree(tmp_path / "cache")
    for _ in range(2):
        assert study.run("--format", "html", "--quiet", *options).err == "" and study.files() == before
    (study.out / "report.html").unlink()
    study.run("--format", "html")
    assert study.files() == before


@pytest.mark.parametrize("what", ["data", "config", "section", "template"])
@pytest.mark.needs("font")
def test_a_format_that_is_not_asked_for_moves_once_it_is_out_of_date(study, what):
    keys = {"manuscript": {"sections": ["intro.md", "results"]}, "report": {"templates": "mine"}, "models": ONE_MODEL}
    (study.folder / "mine" / "styles").mkdir(parents=True)
    (study.folder / "intro.md").write_text("First thoughts.")
    study.configure(**keys, title="A Paper")
    study.run("--format", "docx")
    before = study.files()
    {
        "data": lambda: study.write(simulate(seed=1)),
        "config": lambda: study.configure(**keys, title="Retitled"),
        "section": lambda: (study.folder / "intro.md").write_text("Second thoughts."),
        "template": lambda: (study.folder / "mine" / "styles" / "custom.css").write_text("h1 { color: teal }"),
    }[what]()
    said = study.run("--format", "html", "--quiet").err
    assert "report.docx" not in study.files() and copies(study.out) == [before]
    assert "'report.docx'" in said and str(next(study.out.glob("history/*"))) in said


def test_groups_that_vanish_keep_their_reports_and_are_told_of(study):
    study.configure(models=ONE_MODEL, for_each="site")
    study.write(simulate(sites=["north", "south", "west"]))
    study.run()
    good = {site: visible(study.out / site) for site in ("south", "west")}
    study.write(simulate())
    assert "no longer has rows of site 'south', 'west'" in study.run("--quiet").err
    for seed in (1, 2):
        study.write(simulate(seed=seed))
        assert study.run("--quiet").err == ""
        for site, files in good.items():
            assert visible(study.out / site) == {f"earlier/{name}": content for name, content in files.items()}
    assert [entry["group"] for entry in study.json("index.json")["groups"]] == ["north"]
    assert 'Out of date: <a href="south/earlier/report.html">' in study.text("index.html")
    shutil.rmtree(study.out / "west")
    study.write(simulate(sites=["north", "south"], seed=3))
    study.run()
    assert copies(study.out / "south") == [good["south"]] and "west" not in study.text("index.html")
    assert_tidy(study.out)


def test_turning_for_each_on_and_off_loses_no_report(study):
    study.run()
    whole = study.files()
    study.configure(models=ONE_MODEL, for_each="site")
    study.write(simulate(seed=1))
    study.run()
    north = visible(study.out / "north")
    assert visible(study.out / "earlier") == whole and "report.html" not in study.files()
    study.configure(models=ONE_MODEL)
    study.run()
    assert copies(study.out) == [whole] and visible(study.out / "north" / "earlier") == north
    assert "index.html" not in study.files()
