import math
import subprocess
import sys
from html import unescape

import pandas as pd
import pytest
from building import MODELS, ONE_MODEL, PLUGIN, simulate, visible

import catreport


@pytest.fixture(scope="module")
def report():
    return catreport.run({"title": "<b>Bold</b>", "models": MODELS}, pd.DataFrame(simulate()))


def test_results_are_dataframes(report):
    plain = report["plain"]
    assert plain.coefficients["estimate"].tolist() == pytest.approx([10, 2, 10])
    assert plain.coefficients["weights"][1] == {"arm": pytest.approx({"b": -1, "c": 1})}
    assert plain.means.set_index("arm")["estimate"].to_dict() == pytest.approx({"b": 10, "c": 12, "d": 20})
    assert list(plain.means)[:3] == ["term", "arm", "estimate"]
    assert plain.means["observed_n"].tolist() == [12, 12, 12]
    assert plain.pairwise["d_estimate"][0] == pytest.approx(2 / plain.fit["sigma"][0])
    assert report.terms[["model", "term"]].values.tolist() == [
        ["plain", "arm"],
        ["adjusted", "arm"],
        ["adjusted", "age"],
    ]
    assert report.fit["n"].tolist() == [36, 36] and list(report) == list(MODELS)


def test_a_table_without_rows_still_has_its_columns(report):
    assert report.contrasts.query("p < 0.05")["model"].empty and report["plain"].thresholds["estimate"].empty


def test_a_factor_may_be_named_like_one_of_our_columns():
    frame = pd.DataFrame(simulate()).rename(columns={"arm": "model"})
    means = catreport.run({"models": {"m": {"formula": "score ~ model"}}}, frame).means
    assert means["model"].tolist() == ["m"] * 3 and means["levels_model"].tolist() == ["b", "c", "d"]


def test_what_has_no_value_is_nan_and_ratios_have_columns():
    frame = pd.DataFrame({"arm": list("aabb"), "count": [1, 3, 5, 7]})
    config = {"datasets": {"d": {"variables": {"count": {"type": "numeric"}}}}}
    table = catreport.run(
        config | {"models": {"m": {"formula": "count ~ arm", "family": "poisson"}}}, frame
    ).coefficients
    assert math.isnan(table["df"][0]) and table["back_estimate"].tolist() == pytest.approx([2, 3])


def test_a_notebook_shows_the_report_in_a_frame(report):
    shown = report._repr_html_()
    assert shown.startswith("<iframe") and shown.count("<") == 2 and "allow-scripts" not in shown
    assert "&lt;b&gt;Bold" in unescape(shown) and "<table" in unescape(shown)
    assert "<table" in report["plain"]._repr_html_() and repr(report) == "<Report of plain, adjusted>"


def on_disk(folder):
    """But for our own templates' bytecode, which owes nothing to the data."""
    return {name: content for name, content in visible(folder).items() if not name.startswith("cache/templates/")}


def test_a_mapping_without_a_folder_leaves_no_file(study, tmp_path, monkeypatch):
    monkeypatch.chdir(study.folder)
    before = on_disk(tmp_path)
    report = catreport.run({"datasets": {"trial": {"path": "data.csv"}}, "models": ONE_MODEL})
    assert report.results["models"]["plain"]["n"] == 36 and report.folder is None and on_disk(tmp_path) == before
    with pytest.raises(catreport.InputError, match="out="):
        catreport.run({"models": ONE_MODEL}, pd.DataFrame(simulate()), formats="docx")


def test_a_path_writes_what_the_command_does_and_the_report_stays_as_it_was(study, tmp_path):
    first = catreport.run(str(study.config))
    study.launch("--out", tmp_path / "command")
    assert study.files() == visible(tmp_path / "command") and first.folder == study.out
    assert first.files == [study.out / name for name in sorted(study.files())]
    assert catreport.run(study.config).results == first.results == catreport.read_results(study.out)
    second = catreport.run(study.config, {"trial": pd.DataFrame(simulate(each=8))})
    assert [each.fit["n"][0] for each in (first, second, catreport.run(study.config))] == [36, 24, 36]


def test_a_frame_is_published_only_into_the_folder_that_is_given(study, tmp_path, monkeypatch):
    monkeypatch.chdir(study.folder)
    study.run()
    before, frame = on_disk(tmp_path), pd.DataFrame(simulate(each=14))
    for config in (study.config, {"models": ONE_MODEL, "output": {"dir": "reports/study"}}):
        report = catreport.run(config, frame)
        assert report.fit["n"][0] == 42 and report.folder is None and on_disk(tmp_path) == before
    assert catreport.run(study.config, frame, out="trial").folder == study.folder / "trial"
    assert catreport.read_results("trial")["models"]["plain"]["n"] == 42


def test_an_edited_frame_or_template_is_noticed(study):
    sheet = study.folder / "mine" / "styles" / "custom.css"
    sheet.parent.mkdir(parents=True)
    study.configure(report={"templates": "mine"})
    frame = pd.DataFrame(simulate())
    for intercept, colour in [(11, "teal"), (12, "plum")]:
        frame["score"] += 1
        sheet.write_text(f"h1 {{ color: {colour} }}")
        report = catreport.run(study.config, frame)
        assert report.coefficients["estimate"][0] == pytest.approx(intercept) and colour in report.html


def test_plugins(study):
    (study.folder / "plugin.py").write_text(PLUGIN, encoding="utf-8")
    study.configure(coding={"arm": "against_last"})
    report = catreport.run(study.config, plugins=study.folder / "plugin.py")
    assert report["plain"].coefficients["estimate"].tolist() == pytest.approx([14, -10, -8])


def test_groups_stack_and_failures_warn():
    frame = pd.DataFrame(simulate(sites=["north", "south"]) + simulate({"b": 1}, ["west"]))
    with pytest.warns(catreport.BuildWarning, match="west"):
        report = catreport.run({"for_each": "site", "models": ONE_MODEL}, frame)
    assert report.terms["group"].tolist() == list(report.groups) == ["north", "south"]
    assert "one level left, 'b'" in report.failed["west"] and "one level" not in report.html
    assert list(report.failed) == ["west"] and "<table" in report.groups["north"].html
    with pytest.raises(AttributeError, match="groups"):
        _ = report.results


def test_mistakes_are_told(study, report):
    frame = pd.DataFrame(simulate())
    with pytest.raises(catreport.InputError, match=r"models\.m\.formula: .*'arm'"):
        catreport.run({"models": {"m": {"formula": "score ~ armm"}}}, frame)
    with pytest.raises(catreport.InputError, match="Did you mean 'trial'"):
        catreport.run(study.config, {"trail": frame})
    with pytest.raises(catreport.InputError, match="DataFrame"):
        catreport.run(study.config, {"trial": [1, 2]})
    with pytest.raises(catreport.InputError, match="jobs is 0"):
        catreport.run(study.config, jobs=0)
    with pytest.raises(catreport.InputError, match="several datasets"):
        catreport.run({"datasets": {"a": {}, "b": {}}, "models": {"m": ONE_MODEL["plain"] | {"dataset": "a"}}}, frame)
    with pytest.raises(AttributeError, match="no attribute 'build'"):
        _ = catreport.build
    with pytest.raises(KeyError, match="Did you mean 'plain'"):
        report["plane"]


def test_workers_need_no_main_guard_and_outlive_nothing(study):
    script = study.folder / "script.py"
    script.write_text(
        "import multiprocessing, psutil, catreport\n"
        "multiprocessing.set_start_method('spawn')\n"
        "print('once')\n"
        "print(catreport.run('study.yaml', jobs=2).fit['n'].sum(), psutil.Process().children())\n"
    )
    assert subprocess.check_output([sys.executable, script], cwd=study.folder, text=True).split() == [
        "once",
        "72",
        "[]",
    ]


def test_every_public_name_is_there():
    assert all(getattr(catreport, name).__name__ == name for name in catreport.__all__)
    assert set(catreport.__all__) <= set(dir(catreport))
