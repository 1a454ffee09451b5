import json
import random
from html import unescape

import pytest
from building import ONE_MODEL, ROOT, command, simulate, visible, without_history

import catreport

FORMAT_1 = ROOT / "tests" / "publish" / "results_format_1.json"


def changed(study, rows, **keys):
    """The changes from arms b, c and d with means 10, 12 and 20."""
    study.configure(models=ONE_MODEL, **keys)
    study.run()
    study.write(rows)
    said = study.run("--quiet").err
    return study.json("changes.json"), said


def pairs(entries):
    return {entry["subject"]: entry for entry in entries if entry["table"] == "pairwise"}


def test_rows_estimates_and_conclusions(study):
    changes, said = changed(study, simulate({"b": 10, "c": 10, "d": 5}, each=14))
    assert {entry["subject"]: (entry["old"], entry["new"]) for entry in changes["rows"]} == {
        "read": (36, 42),
        "used": (36, 42),
    }
    turns = {subject: entry["turn"] for subject, entry in pairs(changes["conclusions"]).items()}
    assert turns == {"arm: c vs. b": "lost", "arm: d vs. b": "reversed", "arm: d vs. c": "reversed"}
    moved = pairs(changes["estimates"])["arm: d vs. b"]
    assert (moved["old"], moved["new"]) == pytest.approx((10, -5))
    assert not any(entry["subject"] == "arm = b" for entry in changes["estimates"])
    assert said == "" and not changes["references"] and "No longer significant" in study.text("changes.html")


def test_a_reference_that_shifts_is_flagged_first_and_on_standard_error(study):
    changes, said = changed(study, simulate({"<a>": 0, "b": 10, "c": 12}))
    assert changes["references"] == [{"model": "plain", "subject": "arm", "old": "b", "new": "<a>"}]
    assert changes["levels"] == [{"model": "plain", "subject": "arm", "added": ["<a>"], "vanished": ["d"]}]
    assert "from 'b' to '<a>'" in said and "references" in said
    # c − <a> is no movement of c − b, which stayed where it was.
    assert not changes["estimates"]
    page = study.text("changes.html")
    assert "<a>" not in page and "reference level" in page.split("<main>")[1].split("</p>")[0]


@pytest.mark.parametrize("keys", [{"references": {"arm": "b"}}, {"coding": {"arm": "sum"}}])
def test_a_reference_that_is_named_or_unused_is_not_flagged(study, keys):
    changes, said = changed(study, simulate({"a": 0, "b": 10, "c": 12, "d": 20}), **keys)
    assert changes["levels"] and not changes["references"] and said == ""


def lacking(rows, every):
    return [row | {"score": ""} if index % every == 0 else row for index, row in enumerate(rows)]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (simulate(each=8), "The rows of the dataset behind 'plain' fell from 36 to 24."),
        (simulate() * 2, "The rows of the dataset behind 'plain' rose from 36 to 72."),
        (
            lacking(simulate(), 3),
            "The share of rows that 'plain' drops for a missing value rose from 0.0% to 33.3%. Likewise in 'adjusted'.",
        ),
        (lacking(simulate(), 36), None),
        (simulate()[1:], None),
        (simulate({"b": 10, "c": 12}, each=18), "'arm' lost 'd' (n = 12)."),
    ],
    ids=["cut off", "loaded twice", "emptied", "one missing", "one fewer", "a level gone"],
)
def test_a_jump_is_told_once_even_when_quiet(study, rows, words):
    study.run()
    study.write(rows)
    assert study.run("--quiet").err == (f"Warning: {words}\n" if words else "")
    assert not words or words in unescape(study.text("changes.html"))
    assert study.run("--quiet").err == ""


def test_a_jump_in_the_rows_that_a_subset_keeps_is_told(study):
    study.configure(models={"plain": {"formula": "score ~ arm", "subset": {"age": {"max": 60}}}})
    study.run()
    study.write([row | {"age": 70.5} if index % 2 else row for index, row in enumerate(simulate())])
    assert study.run("--quiet").err == "Warning: The rows analyzed in 'plain' fell from 36 to 18.\n"


def test_a_weighted_coefficient_is_followed_as_its_weights_move(study):
    changes, _ = changed(study, simulate() + simulate({"d": 20}), coding={"arm": "centered"})
    (intercept,) = [entry for entry in changes["estimates"] if entry["table"] == "coefficients"]
    assert (intercept["old"], intercept["new"]) == pytest.approx((14, 15.5))


def test_another_order_of_rows_moves_nothing(study):
    changes, _ = changed(study, random.Random(0).sample(simulate(), 36))
    assert not any(found for found in changes.values() if isinstance(found, list))


def test_a_small_movement_is_shown_with_the_digits_that_it_takes(study):
    changed(study, simulate({"b": 10, "c": 12, "d": 20.002}))
    assert '<td class="number">20.000</td><td class="number">20.002</td>' in study.text("changes.html")


def test_the_report_depends_on_its_inputs_alone(study, tmp_path):
    changed(study, simulate(seed=1))
    study.run("--out", tmp_path / "fresh")
    now = without_history(study.files())
    assert {name: each for name, each in now.items() if "changes" not in name} == visible(tmp_path / "fresh")


@pytest.mark.parametrize("options", [(), ("--force",), ("--format", "html")])
def test_changes_are_current_for_one_build_and_then_earlier(study, options):
    changes, _ = changed(study, simulate(seed=1))
    for _ in range(2):
        study.run(*options)
        assert not list(study.out.glob("changes.*")) and study.json("earlier/changes.json") == changes


def test_a_change_of_config_alone_is_not_news(study):
    study.run()
    study.configure(models=ONE_MODEL)
    study.run()
    assert not any("changes" in name for name in study.files())


def test_diff_gives_what_a_build_does(study, tmp_path):
    study.configure(models=ONE_MODEL)
    study.run("--out", tmp_path / "old")
    changes, _ = changed(study, simulate({"a": 0, "b": 10, "c": 10}))
    both = (tmp_path / "old", study.out / "results.json")
    assert json.loads(command("diff", *both, "--format", "json").out) == changes
    assert command("diff", *both, "--format", "html").out == study.text("changes.html")
    text = command("diff", *both).out
    assert "In the model 'plain', the reference level of 'arm' moved from 'b' to 'a'" in text.splitlines()[0]
    assert "Comparison by arm: c vs. b. No longer significant: p < .001, then p > .999." in text


def test_diff_sees_through_a_reversed_order_and_tells_of_settings(study, tmp_path):
    study.run("--out", tmp_path / "old")
    study.configure(
        datasets={"trial": {"path": "data.csv", "variables": {"arm": {"levels": ["d", "c", "b"]}}}},
        models={"plain": {"formula": "score ~ arm", "adjust": "holm"}, "aged": {"formula": "score ~ age"}},
    )
    study.run()
    changes = json.loads(command("diff", tmp_path / "old", study.out, "--format", "json").out)
    assert not changes["estimates"] and not changes["conclusions"]
    text = command("diff", tmp_path / "old", study.out).out
    assert all(words in text for words in ["'aged' is new", "'adjusted' is gone", "from tukey to holm", "is the same"])


def test_a_results_file_of_the_first_release_opens_whole(study):
    """Never write this file anew: a new format gets a file of its own beside it."""
    assert catreport.read_results(FORMAT_1) == json.loads(FORMAT_1.read_bytes())
    study.configure(models=ONE_MODEL)
    study.write(simulate({"b": 10, "c": 12, "d": 30}))
    study.run()
    changes = json.loads(command("diff", FORMAT_1, study.out, "--format", "json").out)
    moved = pairs(changes["estimates"])["arm: d vs. c"]
    assert (moved["old"], moved["new"]) == pytest.approx((8, 18))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (None, "Cannot read"),
        (b'{"format": 1, "mod', "cut short"),
        (b"\xff\x00\xfe", "not JSON"),
        (b"[]", "not a whole"),
        (b'{"format": 1, "models": {}}', "not a whole"),
        (b'{"format": 2}', "Upgrade"),
        (FORMAT_1.read_bytes().replace(b'"versus"', b'"vs"'), "not a whole"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_diff_refuses_what_is_no_results_file(tmp_path, content, words):
    if content:
        (tmp_path / "other.json").write_bytes(content)
    ran = command("diff", FORMAT_1, tmp_path / "other.json")
    assert ran.code == 2 and words in ran.err and "other.json" in ran.err
