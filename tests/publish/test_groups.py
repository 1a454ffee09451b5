import json
import re
import subprocess
import sys
from html import unescape
from statistics import median
from urllib.parse import unquote

import pytest
from building import MODELS, ONE_MODEL, assert_tidy, copies, simulate, visible

from catreport.publish import fit_jobs, tasks

NORTH = simulate({"b": 10, "c": 12}, ["north"])
SOUTH = simulate({"b": 7777, "secret": 9999}, ["south"])
BROKEN_SOUTH = simulate({"b": 7777}, ["south"])


@pytest.fixture
def sites(study):
    study.configure(for_each="site", models=ONE_MODEL)
    study.write(NORTH + SOUTH)
    return study


def statuses(study):
    return {entry["group"]: entry["status"] for entry in study.json("index.json")["groups"]}


def assert_links_work(study, page):
    links = re.findall(r'<a href="([^"]*)"', study.text(page))
    assert links
    for link in map(unquote, map(unescape, links)):
        assert f'id="{link[1:]}"' in study.text(page) if link[0] == "#" else (study.out / link).is_file()


def test_each_group_gets_its_own_numbers_and_an_index(sites):
    assert sites.run().out.split() == [str(sites.out / "index.html"), str(sites.out / "index.json")]
    for site, difference in [("north", 2), ("south", 2222)]:
        results = sites.json(f"{site}/results.json")
        assert results["group"] == {"site": site}
        assert results["models"]["plain"]["coefficients"][1]["estimate"] == pytest.approx(difference)
    assert_links_work(sites, "index.html")
    assert_tidy(sites.out)


def test_a_groups_files_owe_nothing_to_other_groups(sites):
    sites.run()
    north = visible(sites.out / "north")
    assert not any(b"secret" in content or b"south" in content for content in north.values())
    sites.write(NORTH + simulate({"x": 1, "y": 2, "z": 3}, ["west", "east"]))
    sites.run("--force")
    assert visible(sites.out / "north") == north
    assert not list((sites.out / "north").rglob(".*")) and not (sites.out / "south" / "report.html").exists()


def test_a_failed_group_stops_no_other_and_its_last_report_is_set_back(sites):
    sites.run()
    good = visible(sites.out / "south")
    sites.write(NORTH + BROKEN_SOUTH + simulate(sites=["west"]))
    for _ in range(2):
        assert "Left out site 'south'" in sites.run("--quiet", code=4).err
        assert statuses(sites) == {"north": "built", "south": "failed", "west": "built"}
        assert [path.name for path in (sites.out / "south").iterdir()] == ["earlier"]
        assert visible(sites.out / "south" / "earlier") == good
    assert "Out of date" in sites.text("index.html")
    assert_links_work(sites, "index.html")
    sites.write(NORTH + simulate({"a": 1, "b": 7777, "secret": 9999}, ["south"]))
    assert "In site 'south': 'arm' gained 'a' (n = 12). In the model 'plain', the reference level" in sites.run().err
    assert not (sites.out / "south" / "earlier").exists() and copies(sites.out / "south") == [good]


def test_when_every_group_fails_nothing_is_written_and_the_cause_is_told_once(sites):
    sites.configure(for_each="site", models=ONE_MODEL, coding={"arm": "summ"})
    said = sites.run(code=2).err
    assert said.count("Did you mean 'sum'") == 1 and "study.yaml, line" in said
    assert not (sites.folder / "reports").exists()


def test_a_fault_of_ours_in_one_group_stops_no_other_and_shows_its_traceback(sites, monkeypatch):
    def fit_all_but_south(plan):
        return tasks.fit_model(plan) if "secret" not in plan.codings["arm"].levels else 1 / 0

    monkeypatch.setattr(fit_jobs, "fit_model", fit_all_but_south)
    said = sites.run(code=4).err
    assert "ZeroDivisionError" in said and "in fit_all_but_south" in said
    assert statuses(sites) == {"north": "built", "south": "failed"} and __file__ not in sites.text("index.html")


def test_each_group_has_a_history_of_its_own(sites):
    sites.configure(for_each="site", models=ONE_MODEL, output={"formats": ["html"], "history": 2})
    for mean in range(3):
        sites.write(NORTH + simulate({"b": 0, "c": mean}, ["south"]))
        sites.run()
    assert [len(list((sites.out / site / "history").iterdir())) for site in ("north", "south")] == [1, 2]


def test_keep_going_holds_within_a_group(sites):
    sites.configure(for_each="site", models=MODELS | {"hidden": {"formula": "age ~ arm", "references": {"arm": "c"}}})
    sites.run(code=4)
    assert statuses(sites) == {"north": "built", "south": "failed"}
    sites.run("--keep-going", code=4)
    assert statuses(sites) == {"north": "built", "south": "partial"}


def test_names_stay_inside_the_folder_and_stay_text(sites, tmp_path):
    names = ["../../up", "a/b", "a b", "index.html", "history", "CON", "<script>alert(1)</script>", "50% #1?", "東京"]
    sites.write(simulate(sites=names, each=4))
    sites.run()
    entries = sites.json("index.json")["groups"]
    assert sorted(sites.json(f"{entry['folder']}/results.json")["group"]["site"] for entry in entries) == sorted(names)
    assert {path.parent.parent for path in tmp_path.rglob("report.html")} == {sites.out}
    assert "<script>" not in sites.text("index.html") and "&lt;script&gt;" in sites.text("index.html")
    assert_links_work(sites, "index.html")


def test_the_overview_tells_which_groups_changed(sites):
    sites.write(NORTH + SOUTH + simulate(sites=["west"]))
    sites.run()
    untouched = (sites.out / "north" / "report.html").stat().st_ino
    sites.write(NORTH + simulate({"b": 7777, "secret": 7777}, ["south"]) + simulate(sites=["east"]))
    sites.run()
    overview = sites.json("changes.json")
    assert (overview["added"], overview["vanished"]) == (["east"], ["west"])
    assert [(entry["group"], entry["conclusions"] > 0) for entry in overview["changed"]] == [("south", True)]
    assert (sites.out / "north" / "report.html").stat().st_ino == untouched
    assert_links_work(sites, "changes.html")
    assert "Nothing has changed" in sites.run().err
    assert {name for name in sites.files() if "changes.html" in name} == {
        "earlier/changes.html",
        "south/earlier/changes.html",
    }


def test_datasets_may_hold_different_groups_in_different_orders(sites):
    sites.write(simulate(sites=["south", "north", "west"], each=8))
    sites.data.rename(sites.folder / "more.csv")
    sites.write(NORTH + SOUTH)
    more = {"path": "more.csv", "variables": {"site": {"levels": ["west", "south", "north"]}}}
    sites.configure(
        for_each="site",
        datasets={"trial": {"path": "data.csv"}, "more": more},
        models={name: {"dataset": name, "formula": "score ~ arm"} for name in ("trial", "more")},
    )
    sites.run("--keep-going", code=4)
    assert statuses(sites) == {"north": "built", "south": "built", "west": "partial"}
    assert list(sites.json("south/results.json")["models"]["trial"]["factors"]["arm"]["levels"]) == ["b", "secret"]


def test_two_hundred_groups_build_in_flat_memory(sites):
    script = """
import json, sys, psutil
from pathlib import Path
from catreport.publish.request import BuildRequest, Progress
from catreport.publish.build import build

class Watch(Progress):
    sizes = []
    def step(self, done):
        main = psutil.Process()
        self.sizes.append([each.memory_info().rss / 2**20 for each in (main, *main.children()[:1])])

build(BuildRequest(Path(sys.argv[1]), Path(sys.argv[2]), jobs=2), Watch())
print(json.dumps(Watch.sizes))
"""
    sites.write(simulate(sites=[f"site{each:03}" for each in range(200)], each=100))
    sizes = json.loads(subprocess.check_output([sys.executable, "-c", script, sites.config, sites.folder / "cache"]))
    assert list(statuses(sites).values()) == ["built"] * 200
    # Holding on to those groups' files alone would cost this much. Caches of a fixed size are still filling meanwhile.
    held = sum(len(content) for content in sites.files().values()) / 2**20 * 150 / 200
    for process in range(2):
        # A thread that starts late is one step up, where a leak would show in each stretch of 50 groups.
        assert 3 * median(sizes[end][process] - sizes[end - 50][process] for end in (99, 149, 199)) < held / 2
