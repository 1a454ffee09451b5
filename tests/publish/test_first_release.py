"""Folders as the first release left them open whole. Their names and shapes are spelt out here, never imported."""

import hashlib
import json
from pathlib import Path

import pandas as pd
import pytest
from building import ONE_MODEL, assert_tidy, command, copies, simulate, visible

import catreport

RESULTS = json.loads(Path(__file__).with_name("results_format_1.json").read_bytes())
FIRST, SECOND = "history/2027-01-04T031500Z/", "history/2027-01-11T031500Z/"


def under(folder, files):
    return {folder + name: content for name, content in files.items()}


def report(week, group):
    """A build reads no file of an earlier one but its JSON, so a line stands for each of the others."""
    provenance = RESULTS["provenance"] | {"data_sha256": {"trial": str(week) * 64}}
    others = ("report.html", "report.docx", "figures/plain-means-arm.svg", "tables/plain-table-means.csv")
    files = {name: f"{name} of {group} in week {week}\n".encode() for name in others}
    return files | {"results.json": json.dumps(RESULTS | {"group": group, "provenance": provenance}).encode()}


def after_two_weeks(group):
    latest = report(2, group) | {"changes.html": b"What changed\n", "changes.json": b'{"format":1}\n'}
    return latest | under(FIRST, report(1, group)) | under(SECOND, latest)


def sites():
    """South failed in the second week."""
    south = report(1, {"site": "south"})
    entries = [
        {"group": "north", "folder": "north", "status": "built", "reasons": [], "files": ["north/report.html"]},
        {"group": "south", "folder": "south", "status": "failed", "reasons": ["'Jane Doe' in row 9"], "files": []},
        {"group": "west", "folder": "west", "status": "built", "reasons": [], "files": ["west/report.html"]},
    ]
    index = {"format": 1, "title": None, "for_each": "site", "groups": entries, "provenance": RESULTS["provenance"]}
    return {
        "index.json": json.dumps(index).encode(),
        "index.html": b"'Jane Doe' in row 9\n",
        **under("north/", after_two_weeks({"site": "north"})),
        **under("west/", after_two_weeks({"site": "west"})),
        **under("south/earlier/", south),
        **under(f"south/{FIRST}", south),
    }


def lay_down(folder, files):
    record = {"files": {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}}
    for name, content in (
        files | {".catreport/files.json": json.dumps(record).encode(), ".catreport/lock": b""}
    ).items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def assert_all_on_record(study):
    assert study.json(".catreport/files.json")["files"].keys() == study.files().keys()
    assert_tidy(study.out)


@pytest.mark.parametrize("history", [0, 3])
@pytest.mark.needs("font")
def test_a_report_is_compared_with_and_kept(study, history):
    study.configure(models=ONE_MODEL, output={"formats": ["html", "docx"], "history": history})
    lay_down(study.out, after_two_weeks({}))
    before = copies(study.out)
    study.write(simulate({"b": 10, "c": 15, "d": 20}))
    assert study.run("--quiet").err == ""
    assert copies(study.out)[:2] == before and len(copies(study.out)) == (3 if history else 2)
    assert study.json("changes.json")["estimates"]
    assert catreport.read_results(study.out / FIRST)["models"] == RESULTS["models"]
    assert "arm: c vs. b" in command("diff", study.out / FIRST, study.out).out
    assert_all_on_record(study)


def test_other_numbers_from_the_same_inputs_and_version_are_kept(study):
    study.configure(models=ONE_MODEL)
    study.run()
    provenance = study.json()["provenance"]
    older = json.loads(json.dumps(RESULTS | {"provenance": provenance}))
    older["models"]["plain"]["coefficients"][1]["se"] *= 0.9
    files = report(1, {}) | {"results.json": json.dumps(older).encode()}
    del files["report.docx"]
    out = study.folder / "published"
    lay_down(out, files)
    assert study.run("--quiet", "--out", out).err == "" and copies(out) == [files]


@pytest.mark.needs("font")
def test_groups_that_return_or_vanish_keep_their_reports(study):
    study.configure(models=ONE_MODEL, for_each="site", output={"formats": ["html", "docx"]})
    lay_down(study.out, sites())
    before = {site: copies(study.out / site) for site in ("north", "south", "west")}
    study.write(simulate(sites=["north", "south"]))
    (warning,) = study.run("--quiet").err.splitlines()
    assert "no longer has rows of site 'west'" in warning
    assert {site: copies(study.out / site) for site in before} == before
    assert visible(study.out / "west" / "earlier") == before["west"][-1]
    assert not any(b"Jane Doe" in content for content in study.files().values())
    assert_all_on_record(study)


def test_another_config_is_refused(study):
    lay_down(study.out, after_two_weeks({}))
    before = study.files()
    study.configure(models={"aged": {"formula": "score ~ age"}})
    assert "another config" in study.run(code=2).err and study.files() == before


@pytest.mark.parametrize(
    ("path", "digest"),
    [
        ("data.csv", "df20104f264a98ddc0b6f7274b2ca5143e70cdbc06ec7bfffd4039927ce050a9"),
        ("data.parquet", "908ec586de5e09204c062cdb7cf63ef6ed6b1bc5e0ff92dc46171966a4ad4c21"),
        (None, "a3bc9fea052d1681652dad35a0c9b56b78bb34fe167dc37b9b5c956f7d3ffd74"),
    ],
    ids=["a text file's group", "a Parquet file's group", "a DataFrame"],
)
def test_the_same_rows_have_the_hash_that_they_had(study, path, digest):
    """With another, the first build after an upgrade would say that the data changed."""
    frame = pd.DataFrame({"site": "north", "arm": list("bcbcbcb"), "score": [1.5, 4.0, 2.5, 6.0, 3.0, 5.5, None]})
    frame.to_csv(study.data, index=False, na_rep="NA")
    frame.to_parquet(study.folder / "data.parquet")
    dataset = {"variables": {"arm": {"levels": ["c", "b"]}}}
    if path:
        study.configure(datasets={"trial": dataset | {"path": path}}, models=ONE_MODEL, for_each="site")
        report = catreport.run(study.config).groups["north"]
    else:
        report = catreport.run({"datasets": {"trial": dataset}, "models": ONE_MODEL}, frame, formats=["html"])
    assert report.results["provenance"]["data_sha256"] == {"trial": digest}
