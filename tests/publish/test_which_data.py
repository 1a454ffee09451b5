"""The label and the latest date, wherever a recipient looks, and what else the index tells of a group."""

import re
import zipfile
from html import unescape
from urllib.parse import unquote

import pandas as pd
import pytest
from building import MODELS, ONE_MODEL, simulate

import catreport


def dated(rows, day):
    return [row | {"seen": f"2026-03-{day - place % 3:02}"} for place, row in enumerate(rows)]


def start(study, rows=None, keys=None, **dataset):
    study.write(rows or dated(simulate(), 9))
    study.configure(**{"models": ONE_MODEL, "datasets": {"trial": {"path": "data.csv", **dataset}}} | (keys or {}))


def words(markup):
    return " ".join(unescape(re.sub("<[^>]+>", "", markup)).split())


def header(study, page="report.html"):
    return words(study.text(page).partition("</h1>")[2].partition("</header>")[0])


def row_of(study, group):
    return study.text("index.html").partition(f'<tr id="{group}">')[2].partition("</tr>")[0]


@pytest.mark.parametrize(
    ("keys", "line"),
    [
        ({}, ""),
        ({"label": "Week <12> & co"}, "Data: Week <12> & co"),
        ({"dated_by": "seen"}, "Data through March 9, 2026"),
        ({"label": "Week 12", "dated_by": "seen"}, "Data: Week 12, through March 9, 2026"),
    ],
)
def test_it_stands_under_the_title(study, keys, line):
    start(study, **keys)
    study.run()
    assert header(study) == line


@pytest.mark.needs("font")
def test_word_and_latex_have_it(study):
    start(study, label="Week 12")
    study.run("--format", "docx,tex")
    assert b"Data: Week 12" in zipfile.ZipFile(study.out / "report.docx").read("word/document.xml")
    assert "Data: Week 12" in study.text("report.tex")


@pytest.mark.parametrize("asked", [False, True])
def test_a_manuscript_has_it_only_if_asked(study, asked):
    start(study, keys={"manuscript": {"data_note": asked}}, label="Week 12")
    study.run()
    assert header(study) == "Author Note Data: Week 12." * asked


def test_datasets_that_differ_are_named(study):
    datasets = {name: {"path": "data.csv"} for name in ("one", "two")}
    study.configure(datasets=datasets, models={name: {"dataset": name, "formula": "score ~ arm"} for name in datasets})
    study.run("--label", "two=May", "--label", "June")
    assert header(study) == "Data: June (one); May (two)"
    study.run("--label", "June")
    assert header(study) == "Data: June"
    for options, told in [(["tow=May"], "Did you mean 'two'"), ([" "], "some text"), (["a", "--label", "b"], "twice")]:
        assert told in study.run("--label", *options, code=2).err


def test_a_new_label_alone_writes_the_report_again(study):
    study.run("--label", "Week 1")
    assert "Nothing has changed" in study.run("--label", "Week 1").err
    assert "Reused plain" in study.run("--label", "Week 2").err and header(study) == "Data: Week 2"


def test_the_api_takes_a_label(study):
    report = catreport.run(study.config, pd.read_csv(study.data), label={"trial": "Week 3"})
    assert report.results["provenance"]["data_labels"] == {"trial": "Week 3"} and "Data: Week 3" in report.html


def test_the_configs_label_is_never_put_on_other_data(study, tmp_path):
    start(study, label="Week 1")
    (other := tmp_path / "week2.csv").write_bytes(study.data.read_bytes())
    study.run("--data", other)
    assert header(study) == "Data: week2.csv"
    assert "Week 1" not in catreport.run(study.config, pd.read_csv(other)).html


def test_changes_history_and_warnings_say_which_data(study):
    start(study, dated_by="seen")
    study.run("--label", "Week 1")
    study.write(dated(simulate(each=8), 16))
    said = study.run("--quiet", "--label", "Week 2").err
    assert said.endswith("fell from 36 to 24. (Data: Week 2, through March 16, 2026)\n")
    assert re.fullmatch("Data: Week 2, through March 16.*Week 1, through March 9, 2026", header(study, "changes.html"))
    assert [copy.name[18:] for copy in study.out.glob("history/*")] == ["--Week-1"]


def test_copies_of_one_second_keep_their_order_whatever_their_labels(study, monkeypatch):
    monkeypatch.setattr("catreport.publish.history.time.time", lambda: 2e9)
    study.configure(models=ONE_MODEL, output={"formats": ["html"], "history": 5})
    for label in "zma":
        study.run("--label", label)
    assert [copy.name[-1] for copy in sorted(study.out.glob("history/*"))] == list("zma")


def test_a_group_has_its_own_latest_date_and_the_index_marks_one_that_lags(study):
    rows = dated(simulate(), 29) + dated(simulate(sites=["south"]), 9) + dated(simulate(sites=["west"]), 25)
    start(study, rows, {"for_each": "site"}, dated_by="seen", expect={"max_age_days": 10})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SOURCE_DATE_EPOCH", "1774915200")  # March 31
        study.run()
    assert header(study, "south/report.html") == "Data through March 9, 2026"
    assert header(study, "index.html") == "Data through March 29, 2026"
    assert [entry["days_behind"] for entry in study.json("index.json")["groups"]] == [None, 20, None]
    assert "20 days before" in row_of(study, "south")


def test_a_bad_date_fails_its_own_group_and_a_group_may_have_none(study):
    rows = dated(simulate(sites=["north", "south"]), 9) + [row | {"seen": ""} for row in simulate(sites=["west"])]
    rows[40]["seen"] = "2026-13-45"
    start(study, rows, {"for_each": "site"}, dated_by="seen")
    assert "Left out site 'south'" in study.run(code=4).err and header(study, "west/report.html") == ""


def test_the_index_has_each_groups_own_sentences_and_warnings_even_if_it_was_not_built_again(study):
    south = [row | {"score": ""} if place % 3 else row for place, row in enumerate(simulate(sites=["south"], each=24))]
    start(study, simulate() + south, {"for_each": "site", "models": MODELS})
    study.run()
    study.write(simulate(seed=1) + south)
    study.run()
    for entry in study.json("index.json")["groups"]:
        report, row = words(study.text(f"{entry['folder']}/report.html")), row_of(study, entry["folder"])
        shown = re.findall("<(?:p|summary)[^>]*>(.*?)</(?:p|summary)>", row.partition('"left"')[2])
        assert len(shown) >= len(entry["findings"]) == 2 and all(words(each) in report for each in shown)
        assert entry["findings"][0]["sentences"][0].startswith("Mean score differed by arm, F(2, ")
    assert "Missing values removed 66.7%" in words(row_of(study, "south")) and "n = 24" in words(row_of(study, "south"))


def test_a_warning_that_every_model_has_is_on_the_index_once(study):
    models = {name: {"formula": model["formula"] + " + twin"} for name, model in MODELS.items()}
    start(study, [row | {"twin": row["arm"] * 2} for row in simulate()], {"for_each": "site", "models": models})
    study.run()
    assert words(study.text("north/report.html")).count("wholly explained") > 1
    assert words(row_of(study, "north")).count("wholly explained") == 1


def test_n_is_of_people(study):
    rows = [row | {"who": place // 3} for place, row in enumerate(simulate())]
    start(study, rows, {"for_each": "site", "models": {"aged": {"formula": "score ~ age"}}}, id="who")
    study.run()
    assert "n = 12 36 observations" in words(row_of(study, "north"))


def test_the_link_to_the_changes_follows_them_and_a_lost_group_shows_no_finding(study):
    start(study, simulate(sites=["north", "south", "west"]), {"for_each": "site"})
    study.run("--label", "Week 1")
    study.write(simulate({"b": 10, "c": 10, "d": 20}, each=8) + simulate({"b": 1}, ["south"]))
    study.run("--label", "Week 2", code=4)
    for group in ("south", "west"):
        assert "(Data: Week 1)" in row_of(study, group) and "differed" not in row_of(study, group)
    study.write(simulate(each=8))
    for page in ("north/changes.html", "north/earlier/changes.html", "north/earlier/changes.html"):
        study.run("--label", "Week 3")
        assert f'"{page}"' in row_of(study, "north") and "conclusions changed" in row_of(study, "north")
        links = re.findall(r'<a href="([^"#]+)"', study.text("index.html"))
        assert all((study.out / unquote(link)).is_file() for link in links)
