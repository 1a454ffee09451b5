"""What `init` makes of simulated studies and of the exports of survey tools."""

import csv
import json
import random
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
import pyreadstat
import pytest
import yaml
from building import command

ROWS = range(120)
AGREEMENT = ["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    random.seed(0)


def picks(*values):
    return random.choices(values, k=len(ROWS))


def in_turn(*values):
    return [values[row % len(values)] for row in ROWS]


def scores():
    return [round(random.gauss(20, 3), 2) for _ in ROWS]


def started(columns, outcome="score", *options, under_header=(), path="d.csv"):
    if columns:
        with Path(path).open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([columns, *under_header, *zip(*columns.values(), strict=True)])
    ran = command("init", path, "--outcome", outcome, *options)
    assert ran.code == 0, ran.err
    text = Path("d.yaml").read_text(encoding="utf-8")
    config = yaml.load(text, yaml.BaseLoader)
    dataset, model = config["datasets"]["data"], config["models"]["main"]
    return SimpleNamespace(
        text=text, out=ran.out, dataset=dataset, variables=dataset["variables"], model=model, formula=model["formula"]
    )


def report():
    assert command("run", "d.yaml", "--format", "html", "--jobs", "1", "--out", "out").code == 0
    return Path("out/report.html").read_text(encoding="utf-8")


def fitted_rows():
    report()
    return json.loads(Path("out/results.json").read_text())["models"]["main"]["n"]


def test_a_qualtrics_export():
    columns = {
        "StartDate": [f"2026-03-{row % 28 + 1:02} 10:00:00" for row in ROWS],
        "Status": ["Survey Preview"] * 4 + ["IP Address"] * 116,
        "IPAddress": [f"192.0.2.{row % 6}" for row in ROWS],
        "Progress": picks(100, 100, 80, 45),
        "Duration (in seconds)": picks(*range(60, 900)),
        "Finished": picks("True", "False"),
        "ResponseId": [f"R_{row}x" for row in ROWS],
        "RecipientLastName": in_turn("Okafor", "Lindqvist"),
        "LocationLatitude": scores(),
        "UserLanguage": picks("EN", "DE"),
        **{f"Q{item}": random.sample(in_turn(1, 2, 3, 4, 5), len(ROWS)) for item in range(1, 7)},
        "Q7_Page Submit": scores(),
        "liking": picks(1, 2, 3, 4, 5),
        "age": picks(*range(18, 70)),
        "condition": picks("plain", "friendly"),
    }
    ids = [json.dumps({"ImportId": name}) for name in columns]
    found = started(columns, "liking", under_header=[list(columns), ids])
    assert (found.formula, found.model["family"], "id" in found.dataset) == (
        "liking ~ condition + age",
        "ordinal",
        False,
    )
    assert found.variables.keys() == {"liking", "condition", "age", *(f"Q{item}" for item in range(1, 7))}
    assert "'Status' marks 4 of the rows as a preview" in found.out
    assert not any(secret in text for secret in ("192.0.2", "Okafor") for text in (found.text, found.out, report()))


def test_a_redcap_export():
    columns = {
        "record_id": [row // 3 + 1 for row in ROWS],
        "redcap_event_name": in_turn("baseline_arm_1", "week_4_arm_1", "week_8_arm_1"),
        "redcap_repeat_instance": picks(1, 2),
        "first_name": [["Ngozi", "Ingrid"][row // 3 % 2] for row in ROWS],
        "randomization": [["drug", "placebo"][row // 60] for row in ROWS],
        "symptom___1": picks(0, 1),
        "symptom___2": picks(0, 1),
        "score": scores(),
        "visit_complete": picks(0, 2, 2),
    }
    found = started(columns)
    assert (found.formula, found.dataset["id"]) == ("score ~ randomization * redcap_event_name", "record_id")
    assert found.model["references"] == {"randomization": "placebo"}
    assert found.variables.keys() == {"score", "randomization", "redcap_event_name", "symptom___1", "symptom___2"}
    assert fitted_rows() == 120


def test_a_google_forms_export():
    columns = {
        "Timestamp": [f"3/{row % 28 + 1}/2026 10:{row % 60:02}:00" for row in ROWS],
        "Email Address": in_turn("a@example.org", "b@example.org"),
        "Please tell us what your first name is": in_turn("Ngozi", "Ingrid", "Kofi"),
        "I enjoy working in a group": picks(*AGREEMENT, "Don't know"),
        "What is your age?": picks("Under 18", "18-24", "25-34", "35+"),
        "Which video were you assigned to?": picks("A", "B"),
    }
    found = started(columns, "I enjoy working in a group")
    assert found.formula == "`I enjoy working in a group` ~ `Which video were you assigned to?` + `What is your age?`"
    assert found.variables["I enjoy working in a group"] == {
        "type": "categorical",
        "levels": AGREEMENT,
        "missing": ["Don't know"],
    }
    assert found.variables["What is your age?"]["levels"] == ["Under 18", "18-24", "25-34", "35+"]
    assert (found.model["family"], len(found.variables), "Ngozi" in report()) == ("ordinal", 3, False)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("v", ["192.0.2.1", "192.0.2.2"]),
        ("v", ["2001:db8::1", "2001:db8::2"]),
        ("v", ["a@example.org", "none"]),
        ("v", ["(202) 555-0101", "(202) 555-0102"]),
        ("v", [2025550101, 2025550102]),
        ("v", ["12 Elm Street", "3 Oak Road"]),
        ("v", ["Alice Okafor", "Kofi Mensah", "Lindqvist, Peter"]),
        ("v", ["Dr Okafor", "Dr Mensah"]),
        ("surname", ["Okafor", "Mensah"]),
        ("Interviewer", ["Okafor", "Mensah"]),
        ("judge", ["Okafor", "Mensah"]),
        ("homeAddress", ["Rose Cottage", "The Mill"]),
        ("zip_code", [20001, 20002, 94110]),
        ("device_id", ["x1", "x2"]),
    ],
)
def test_what_identifies_someone_is_no_predictor_even_for_want_of_another(name, values):
    pd.DataFrame({"score": scores(), name: in_turn(*values)}).to_csv("d.csv", index=False)
    ran = command("init", "d.csv", "--outcome", "score")
    assert (ran.code, ran.err) == (2, "No other column can serve as a predictor of 'score'.\n")
    assert name not in command("init", "d.csv").err.split()


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("condition_name", ["calm", "tense"]),
        ("arm_id", [1, 2, 3]),
        ("phone_use", ["little", "much"]),
        ("status", ["single", "married"]),
        ("patient", ["yes", "no"]),
        ("email", ["yes", "no"]),
        ("animal", ["cat", "dog", "horse", "cow", "pig"]),
        ("site", [1, 2, 3, 4]),
    ],
)
def test_what_only_sounds_like_an_identifier_is_kept(name, values):
    found = started({"score": scores(), name: in_turn(*values)})
    assert (found.formula, "id" in found.dataset) == (f"score ~ {name}", False)


def test_a_column_that_is_set_aside_can_be_named():
    columns = {"Duration (in seconds)": scores(), "UserLanguage": picks("EN", "DE")}
    found = started(columns, "Duration (in seconds)", "--focus", "UserLanguage")
    assert found.formula == "`Duration (in seconds)` ~ UserLanguage"


def test_one_mistyped_id_does_not_cluster_a_trial():
    subjects = [105 if row == 6 else 100 + row for row in ROWS]
    found = started({"subject": subjects, "diet": in_turn("oats", "rice"), "score": scores()})
    assert ("id" in found.dataset, found.formula) == (False, "score ~ diet")
    assert all("'subject' repeats only in rows 7, 8" in text for text in (found.text, found.out))


@pytest.mark.parametrize(("name", "people"), [("subject", 6), ("Rat", 10), ("school", 20), ("Versuchsperson", 30)])
def test_ids_that_repeat_by_design_are_clustered_on(name, people):
    columns = {name: [f"k{row % people}q" for row in ROWS], "week": [row // people for row in ROWS], "score": scores()}
    found = started(columns)
    assert (found.dataset["id"], found.formula, "k1q" in report()) == (name, "score ~ week", False)


def test_people_who_are_counted_off_are_no_quantity():
    found = started({"s": [row // 3 + 1 for row in ROWS], "cue": picks(*"aab"), "score": scores()})
    assert (found.dataset["id"], found.formula) == ("s", "score ~ cue")


def test_an_id_in_the_wrong_case_is_told_of():
    people = ["p3" if row == 7 else f"P{row // 2}" for row in ROWS]
    found = started({"subject": people, "arm": in_turn(*"ab"), "score": scores()})
    assert ("'subject' cannot be read as ids" in found.out, "id" in found.dataset) == (True, False)


def test_an_id_that_is_often_empty_drops_no_rows():
    found = started({"id": [row // 2 if row < 60 else "" for row in ROWS], "arm": picks(*"ab"), "score": scores()})
    assert ("often empty" in found.out, fitted_rows()) == (True, 120)


def test_ids_too_few_to_cluster_on_are_owned_up_to():
    found = started({"subject": in_turn(1, 2, 3), "arm": in_turn(*"abc"), "score": scores()})
    assert "se: classical  # CHECK: too few ids" in found.text


def flags(names, every):
    return {name: [int(row % every == place) for row in ROWS] for place, name in enumerate(names)}


@pytest.mark.parametrize(
    ("columns", "joined"),
    [
        (flags(["diabetes", "pregnant"], 20), {}),
        (flags(["smoker", "abroad"], 3), {}),
        (flags(["history_stroke", "history_cancer"], 20), {}),
        (flags(["job_clerk", "job_cook"], 3), {"job": {"job_clerk": "clerk", "job_cook": "cook"}}),
        (flags(["north", "south"], 2), {"north_or_south": {"north": "north", "south": "south"}}),
    ],
)
def test_flags_make_a_factor_only_where_they_belong_together(columns, joined):
    found = started({"score": scores(), **columns})
    assert {name: own["indicators"] for name, own in found.variables.items() if "indicators" in own} == joined
    assert found.formula == f"score ~ {' + '.join(joined or columns)}"


def test_a_top_code_is_not_dropped_as_missing():
    found = started({"home": in_turn("flat", "care"), "age": picks(*range(61, 90), *["90 or over"] * 4)}, "age")
    assert list(dict.fromkeys(found.variables["age"]["levels"].values()))[-1] == "90 or over"
    assert (found.model["family"], fitted_rows()) == ("ordinal", 120)


def test_what_restates_the_outcome_or_loses_rows_is_no_control():
    score = scores()
    columns = {
        "score": score,
        "passed": [int(value > 18) for value in score],
        "percent": [round(value * 3.3) for value in score],
        "max_score": scores(),
        "sparse": [value if row % 2 else "" for row, value in enumerate(scores())],
        "town": picks("x", "x", "y"),
    }
    assert started(columns).formula == "score ~ town"


def test_a_trial_is_adjusted_only_for_what_came_before():
    columns = {
        "mood": scores(),
        "adhered": picks(0, 1, 1),
        "baseline": scores(),
        "arm": picks(*"ab"),
        "score": scores(),
    }
    assert started(columns).formula == "score ~ arm + baseline"


def test_a_predictor_that_all_but_settles_a_binary_outcome_gives_a_config_that_runs():
    rows = range(3000)
    late = [row - 1500.5 for row in rows]
    started({"town": [*"xxy"] * 1000, "late": late, "died": [int(row > 1500 or row == 0) for row in rows]}, "died")
    assert fitted_rows() == 3000


def test_a_table_of_counts_is_weighted():
    found = started({"sex": [*"ffmm"], "admitted": ["no", "yes"] * 2, "Freq": [12, 99, 15, 9]}, "admitted")
    assert (found.formula, found.dataset["frequency"], fitted_rows()) == ("admitted ~ sex", "Freq", 135)


@pytest.mark.parametrize(
    ("weights", "key", "value", "rows"),
    [
        ([1, 2, 3], "frequency", "w", 240),
        ([0.5, 1.25, 2], "survey", {"weights": "w"}, 120),
        ([850, 1200, 999], "survey", {"weights": "w"}, 120),
        ([1, None, 2], "saved_weight", "ignore", 120),
    ],
)
def test_a_case_weight_that_spss_saved_is_declared(weights, key, value, rows):
    pyreadstat.write_sav(pd.DataFrame({"w": in_turn(*weights), "g": picks(*"ab"), "score": scores()}), "d.sav")
    content = bytearray(Path("d.sav").read_bytes())
    content[76:80] = (1).to_bytes(4, "little")
    Path("d.sav").write_bytes(content)
    found = started(None, path="d.sav")
    assert (found.dataset[key], found.formula, fitted_rows()) == (value, "score ~ g", rows)
    assert any(line.startswith(f"    {key}:") and "# CHECK: SPSS" in line for line in found.text.splitlines())


def uncommented(text, *starts):
    return "\n".join(
        line.replace("# ", "", 1) if line.strip().removeprefix("#").strip().startswith(starts) else line
        for line in text.splitlines()
    )


def test_a_trial_gets_its_control_and_hints_but_no_follow_up_time():
    columns = {"id": [row // 2 for row in ROWS], "rx": in_turn("Lev", "Obs", "Both"), "sex": picks("f", "m")}
    found = started(columns | {"time": random.sample(range(3000), 120), "status": picks(0, 1)}, "status")
    assert found.formula == "status ~ rx + sex" and found.model["references"] == {"rx": "Obs"}
    Path("d.yaml").write_text(uncommented(found.text, "risks:", "descriptives:", "baseline:"), encoding="utf-8")
    config = yaml.safe_load(Path("d.yaml").read_text(encoding="utf-8"))
    assert config["models"]["main"]["risks"] and config["descriptives"]["baseline"]["by"] == "rx"


def test_items_on_two_occasions_suggest_scales_and_wide():
    items = {f"item{number}_t{time}": picks(1, 2, 3, 4) for time in (1, 2) for number in (1, 2, 3)}
    found = started({"arm": in_turn("a", "b"), "y": scores(), **items}, "y")
    assert "# score_t2: {mean_of: [item1_t2..item3_t2]}" in found.text
    text = uncommented(found.text, "wide:", "within:", "values:", "score: {", "score_t")
    Path("d.yaml").write_text(text.replace("y ~ arm", "score ~ arm * time"), encoding="utf-8")
    assert "n = 240 of 240 rows" in command("check", "d.yaml").out


def test_a_measure_on_two_occasions_suggests_wide():
    found = started({"arm": in_turn("a", "b"), "bp_pre": scores(), "bp_post": scores()}, "bp_post")
    assert "#     bp: {bp_pre: [pre], bp_post: [post]}" in found.text and "mean_of" not in found.text
