"""A result that turns round under the authors' words."""

import json
import shutil

import pytest
from building import ONE_MODEL, assert_tidy, simulate

import catreport
from catreport.api.running import BuildWarning

PAIR = "plain.pair(arm: c - b)"
STALE = f"We ran a trial. Arm c was\n{{{{ {PAIR}.size }}}} higher. It went well."
UP, DOWN, FLAT = ({"b": 10, "c": c, "d": 20} for c in (12, 8, 10.1))


def write(study, text):
    (study.folder / "text.md").write_text(text)


def published(study, text, **keys):
    write(study, text)
    study.configure(**{"models": ONE_MODEL, "manuscript": {"sections": ["text.md"]}} | keys)
    study.run()


def test_it_is_refused_until_its_own_sentence_is_edited(study):
    published(study, STALE)
    before = study.files()
    study.write(simulate(DOWN))
    said = study.run(code=2).err
    assert f"text.md, line 2: the direction of {PAIR} was positive, and is now negative." in said
    assert "--accept-reversals" in said
    study.run("--force", "--keep-going", code=2)
    write(study, "# New\n\n" + STALE.replace("well", "badly").replace("\n", " ").replace("higher", "*higher*"))
    study.run(code=2)
    assert study.files() == before
    assert_tidy(study.out)
    write(study, STALE.replace("higher", "lower"))
    study.run()
    assert "2.00 lower" in study.text()


def test_the_user_may_accept_it_once(study):
    published(study, STALE)
    study.write(simulate(DOWN))
    assert "was positive, and is now negative" in study.run("--accept-reversals", "--quiet").err
    assert "Nothing has changed" in study.run().err
    study.write(simulate(UP))
    with pytest.raises(catreport.InputError, match="was negative, and is now positive"):
        catreport.run(study.config)
    with pytest.warns(BuildWarning, match="is now positive"):
        catreport.run(study.config, accept_reversals=True)


@pytest.mark.parametrize(
    ("text", "means", "words"),
    [
        ("It differed, {{ PAIR.p }}.", FLAT, "was significant, and is now not significant"),
        ("It was significantly {{ PAIR.direction }}.", FLAT, "the test of"),
        ("It was higher, which was {{ PAIR.verdict }}.", DOWN, "the direction of"),
        ("It was {{ PAIR.direction }}. It rose by {{ PAIR.size }}.", DOWN, "the direction of"),
        ("D was {{ plain.pair(arm: d - b).direction }}, and c {{ PAIR.size }} higher.", DOWN, "the direction of"),
        ("Arms differed, {{ plain.term(arm) }}.", {"b": 10, "c": 10, "d": 10.1}, "the test of plain.term(arm)"),
        ("So.^[It was higher, {{ PAIR }}.]", DOWN, "the direction of"),
        ("Table: T\n\n| H | Result | Test |\n|-|-|-|\n| 1 | Supported | {{ PAIR.p }} |", FLAT, "line 5: the test of"),
        (
            "C ({{ plain.mean(arm = c) }}) beat b ({{ plain.mean(arm = b).estimate }}).",
            DOWN,
            "was (arm = b) < (arm = c), and is now (arm = c) < (arm = b)",
        ),
        ("C ({{ plain.observed(arm = c) }}) beat b ({{ plain.observed(arm = b) }}).", DOWN, "the order of"),
    ],
)
def test_what_words_may_rest_on_is_watched(study, text, means, words):
    published(study, text.replace("PAIR", PAIR))
    study.write(simulate(means))
    assert words in study.run(code=2).err


def test_a_test_with_one_df_stands_for_its_pair(study):
    study.write(simulate({"b": 10, "c": 12}))
    published(study, "C was higher, {{ plain.term(arm) }}.")
    study.write(simulate({"b": 12, "c": 10}))
    assert "the direction behind plain.term(arm)" in study.run(code=2).err


@pytest.mark.parametrize(
    ("text", "means", "expected"),
    [
        ("It was {{ PAIR.size }} {{ PAIR.direction }}, {{ PAIR.p }}.", DOWN, "2.00 lower"),
        ("B was {{ plain.pair(arm: b - c).direction }} by {{ PAIR.size }}.", DOWN, "higher by 2.00"),
        ("It was {{ PAIR.comparison }} b, {{ PAIR }}.", FLAT, "not significantly different from b"),
        ("It was {{ PAIR.size }} higher.", FLAT, "0.10 higher"),
        ("Its mean was {{ plain.mean(arm = c).estimate }}, of {{ plain.n }}.", DOWN, "8.00, of 36"),
    ],
)
def test_words_that_follow_or_still_hold_are_published(study, text, means, expected):
    published(study, text.replace("PAIR", PAIR))
    study.write(simulate(means))
    study.run()
    assert expected in study.text()


def test_an_introduction_is_watched_through_a_change_of_config(study):
    write(study, STALE)
    rows = simulate(UP) + simulate(DOWN, sites=("south", "west"))
    study.write(rows)
    north = {"plain": ONE_MODEL["plain"] | {"subset": {"site": "north"}}}
    study.configure(models=north, report={"introduction": "text.md"})
    study.run()
    study.configure(models=ONE_MODEL, report={"introduction": "text.md"})
    assert "is now negative" in study.run(code=2).err


def test_a_model_that_failed_meanwhile_is_held_to_its_last_result(study):
    published(study, STALE, models=ONE_MODEL | {"other": {"formula": "age ~ arm"}})
    study.write([row | {"score": 1} for row in simulate()])
    study.run("--keep-going", code=4)
    study.write(simulate(DOWN))
    assert "is now negative" in study.run(code=2).err


def test_only_its_own_group_fails(study):
    study.write(simulate(UP, sites=("north", "south")))
    published(study, STALE, for_each="site")
    study.write(simulate(UP, seed=1) + simulate(DOWN, sites=("south",)))
    for _ in range(2):
        assert "Left out site 'south'" in study.run(code=4).err
    assert "has reversed" in study.text("index.html")
    assert not (study.out / "south/report.html").exists()
    assert "In site 'south'" in study.run("--accept-reversals").err


@pytest.mark.parametrize("lost", ["cache", "record", "standings"])
def test_it_survives_a_lost_cache_a_lost_record_and_an_earlier_release(study, tmp_path, lost):
    published(study, STALE)
    record = study.out / ".catreport/files.json"
    if lost == "record":
        record.unlink()
    else:
        shutil.rmtree(tmp_path / "cache")
    if lost == "standings":
        stored = json.loads(record.read_text())
        del stored["quoted"]
        record.write_text(json.dumps(stored))
    study.write(simulate(DOWN))
    assert "is now negative" in study.run(code=2).err
    write(study, STALE.replace("higher", "lower"))
    study.run()
