"""One cause makes one notice, and a level that is only renamed is compared with its old self."""

from html import unescape

import pytest
from building import MODELS, ONE_MODEL, command, simulate
from pytest import approx

TABLE_ONE = {"base": {"by": "arm", "variables": ["age"]}}


def renamed(rows, column="arm", **names):
    return [row | {column: names.get(row[column], row[column])} for row in rows]


def after(study, old, new, **keys):
    """The changes, and the lines of standard error."""
    study.configure(**{"models": ONE_MODEL} | keys)
    study.write(old)
    study.run()
    study.write(new)
    said = study.run("--quiet").err.splitlines()
    return study.json("changes.json"), said


def cautions(study, page="changes.html"):
    return unescape(study.text(page)).count('<p class="caution">')


def moved(entries):
    return {entry["subject"]: (entry["old"], entry["new"]) for entry in entries}


def test_a_renamed_level_is_told_once_and_moves_nothing(study):
    rows = [row | {"half": "xy"[place % 2]} for place, row in enumerate(simulate())]
    models = MODELS | {"both": {"formula": "score ~ arm * half"}, "sloped": {"formula": "score ~ arm * age"}}
    changes, said = after(study, rows, renamed(rows, b="active"), models=models, descriptives=TABLE_ONE)
    assert said == ["Warning: The level 'b' of 'arm' is now called 'active'. Results are compared across the renaming."]
    assert cautions(study) == 1 and "gained" not in study.text("changes.html")
    assert not any(changes[kind] for kind in ("references", "estimates", "conclusions", "characteristics"))


def test_every_row_of_a_renamed_level_is_followed_within_an_interaction(study):
    rows = [row | {"half": "xy"[place % 2]} for place, row in enumerate(simulate())]
    later = [row | {"score": row["score"] + (row["arm"] == "c") * (1 + (row["half"] == "x"))} for row in rows]
    keys = {"models": {"both": {"formula": "score ~ arm * half"}}}
    plain, _ = after(study, rows, later, **keys)
    changes, _ = after(study, renamed(rows, c="care"), renamed(later, c="care plus"), **keys)
    assert {"coefficients", "means", "pairwise"} <= {entry["table"] for entry in changes["estimates"]}
    assert [entry["shift"] for entry in changes["estimates"]] == approx([each["shift"] for each in plain["estimates"]])


def test_a_renamed_reference_that_loses_its_place_is_one_notice_and_its_pairs_turn_round(study):
    new = renamed(simulate({"b": 10, "c": 15, "d": 20}), b="usual")
    changes, (said,) = after(study, simulate(), new, models=MODELS)
    assert "'b' of 'arm' is now called 'usual'" in said and cautions(study) == 1
    assert "In the models 'plain' and 'adjusted', the reference level of 'arm' moved from 'usual' to 'c'" in said
    own = [entry for entry in changes["estimates"] if entry["model"] == "plain"]
    assert moved(own)["arm: usual vs. c"] == approx((-2, -5))


def test_a_level_is_known_again_in_data_that_has_grown(study):
    changes, (said,) = after(study, simulate(), renamed(simulate() + simulate(each=4, seed=1), d="high"))
    assert changes["notices"][0]["renamed"] == {"d": "high"} and "rose" not in said


@pytest.mark.parametrize(
    ("new", "words"),
    [
        (renamed(simulate(), c="x", d="y"), "lost 'c' (n = 12), 'd' (n = 12) and gained 'x' (n = 12), 'y' (n = 12)."),
        (simulate({"b": 10, "c": 12}) + simulate({"x": 20}, each=4), "lost 'd' (n = 12) and gained 'x' (n = 4)."),
        (simulate({"b": 10, "c": 12, "x": 20.5}), "lost 'd' (n = 12) and gained 'x' (n = 12)."),
    ],
    ids=["two for two", "far smaller", "other rows"],
)
def test_what_is_in_doubt_is_told_once_and_not_guessed(study, new, words):
    changes, (said,) = after(study, simulate(), new, models=MODELS)
    assert f"'arm' {words} The data does not settle" in said and cautions(study) == 1
    assert not changes["notices"][0]["renamed"]
    assert not any("x" in entry["subject"] for entry in changes["estimates"])


@pytest.mark.parametrize(
    "names",
    [
        ("week 1", "week 2", "week 3", "week 4"),
        ("Jan", "Feb", "Mar", "Apr"),
        ("wave I", "wave II", "wave III", "wave IV"),
    ],
)
def test_a_window_that_moves_on_renames_nothing(study, names):
    old, new = simulate(dict.fromkeys(names[:3], 10)), simulate(dict.fromkeys(names[1:], 10), seed=1)
    changes, (_,) = after(study, old, new)
    assert not changes["notices"][0]["renamed"]


def test_levels_that_are_only_respelt_are_all_known_again(study):
    old = renamed(simulate(), b="low-dose", c="mid", d="top")
    new = renamed(simulate({"b": 10, "c": 12, "d": 30}), b="Low dose", c="Mid", d="Top")
    changes, (said,) = after(study, old, new)
    assert "are now called 'Low dose', 'Mid' and 'Top'" in said
    assert moved(changes["estimates"])["arm = Top"] == approx((20, 30))


@pytest.mark.parametrize(("name", "is_turned"), [("recovered", False), ("better", True)])
def test_a_renamed_outcome(study, name, is_turned):
    rows = [row | {"state": "well" if place % 3 else "ill"} for place, row in enumerate(simulate())]
    models = {"risk": {"formula": "state ~ arm", "family": "binomial", "event": "well"}}
    study.write(rows)
    study.configure(models=models)
    study.run()
    study.write(renamed(rows, "state", well=name))
    study.configure(models={"risk": models["risk"] | {"event": "ill" if is_turned else name}})
    (said,) = study.run("--quiet").err.splitlines()
    assert f"'well' of 'state' is now called '{name}'" in said and ("the event is now 'ill'" in said) == is_turned
    assert bool(study.json("changes.json")["settings"]) == is_turned


def test_a_lost_level_and_the_rows_that_went_with_it_are_one_notice(study):
    _, said = after(study, simulate(), simulate({"b": 10, "c": 12}), models=MODELS)
    assert said == ["Warning: 'arm' lost 'd' (n = 12). The rows of the dataset behind 'plain' fell from 36 to 24."]


def test_a_level_that_only_some_models_lost_is_not_renamed(study):
    new = [row | {"age": ""} if row["arm"] == "d" else row for row in simulate()]
    _, (said,) = after(study, simulate(), new, models=MODELS)
    assert "In 'adjusted', 'arm' lost 'd' (n = 12). The share of rows that 'adjusted' drops" in said


def test_many_groups_make_one_notice(study):
    old = simulate(sites=list("stuvwxyz"), each=4)
    _, (said,) = after(study, old, renamed(old, c="care"), for_each="site", models=MODELS)
    assert "In site 's', 't', 'u', 'v', 'w' and 3 more: The level 'c' of 'arm' is now called 'care'" in said
    assert cautions(study) == cautions(study, "z/changes.html") == 1 and "'s'" not in study.text("z/changes.json")


def test_a_group_that_leaves_a_renaming_in_doubt_shares_the_notice(study):
    old = simulate(sites=["north", "south", "west"])
    new = renamed(old[:72] + simulate({"b": 11, "c": 12, "d": 20}, ["west"]), b="usual")
    _, (said,) = after(study, old, new, for_each="site")
    assert "In site 'north', 'south': The level 'b'" in said and "In site 'west': 'arm' lost 'b' (n = 12)" in said
    assert said.count("To hold it still") == 1 and said.endswith("The reference moved from 'b' to 'c'.")
    assert unescape(study.text("index.html")).count("is now called") == 1


def test_many_edited_files_are_one_notice(study):
    study.run()
    for name in ("report.html", "results.json"):
        (study.out / name).write_text("mine")
    (said,) = study.run("--quiet").err.splitlines()
    assert "was not as catreport last wrote it" in said and "Likewise 're" in said


def test_a_jump_in_every_group_is_one_notice(study):
    old = simulate(sites=["north"]) + simulate(sites=["south"], each=4)
    _, said = after(study, old, old * 2, for_each="site")
    words = "In site 'north': The rows of the dataset behind 'plain' rose from 36 to 72. Likewise in site 'south'."
    assert said == [f"Warning: {words}"]


def test_groups_that_fail_for_one_reason_are_told_together(study):
    study.configure(for_each="site", models=ONE_MODEL, references={"arm": "b"})
    study.write(simulate() + renamed(simulate(sites=["south", "west"]), b="usual"))
    (said,) = study.run("--quiet", code=4).err.splitlines()
    assert said.startswith("Left out site 'south', 'west': ")


@pytest.mark.needs("pdf")
def test_a_format_that_every_group_loses_is_one_notice(study):
    study.configure(for_each="site", models=ONE_MODEL)
    study.write(simulate(sites=["north", "south"]))
    study.run("--format", "html,tex")
    study.write(simulate(sites=["north", "south"], seed=1))
    (said,) = study.run("--quiet").err.splitlines()
    assert "did not write 'report.tex'" in said and said.endswith("Likewise in site 'south'.")


def test_table_one_and_the_correlations_are_compared(study):
    old = [row | {"weight": row["score"] * 2, "sex": "fm"[place % 2]} for place, row in enumerate(simulate())]
    new = [row | {"weight": -row["weight"], "sex": "f" if row["arm"] == "b" else row["sex"]} for row in old]
    tables = {"base": {"by": "arm", "variables": ["weight", "sex"]}}
    changes, said = after(study, old, new, descriptives=tables, correlations={"r": {"variables": ["score", "weight"]}})
    assert not said and moved(changes["characteristics"])["weight, arm = d"] == approx((40, -40))
    assert moved(changes["characteristics"])["sex: f, arm = b"] == approx((50, 100))
    (flip,) = changes["conclusions"]
    assert (flip["table"], flip["turn"], flip["old"], flip["new"]) == (
        "correlations",
        "reversed",
        approx(1),
        approx(-1),
    )
    assert "Mean of weight, arm = d" in study.text("changes.html")
    text = command("diff", *study.out.glob("history/*"), study.out).out
    assert "Correlation of score and weight" in text and "Mean of weight, arm = d: 40.00 to −40.00" in text
