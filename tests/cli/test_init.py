import io
import json
import random
import shlex
from pathlib import Path

import pytest
import yaml
from building import ROOT, command

from catreport import cli


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def started(data, *options):
    assert command("init", data, "--out", "study.yaml", *options).code == 0
    ran = command("run", "study.yaml", "--format", "html", "--jobs", "1", "--out", "out")
    assert ran.code == 0, ran.err
    text = Path("study.yaml").read_text(encoding="utf-8")
    return text, yaml.load(text, yaml.BaseLoader)


@pytest.mark.parametrize(
    ("name", "outcome", "family"),
    [
        ("warpbreaks", "breaks", None),
        ("absence", "days", "quasipoisson"),
        ("birth_weight", "low", "binomial"),
        ("cats", "sex", "binomial"),
        ("cars", "cyl", "ordinal"),
    ],
)
def test_the_config_runs_as_it_is(name, outcome, family):
    _, config = started(ROOT / "configs" / "data" / f"{name}.csv", "--outcome", outcome)
    model = config["models"]["main"]
    assert model["formula"].casefold().startswith(f"{outcome} ~".casefold())
    assert model.get("family") == family


def test_levels_in_no_known_order_are_not_modelled_in_the_alphabets():
    rows = [f"{['bus', 'car', 'car', 'tram', 'tram'][row % 5]},{'ab'[row % 2]}" for row in range(60)]
    Path("d.csv").write_text("\n".join(["travel,town", *rows]))
    text, config = started("d.csv", "--outcome", "travel")
    model = config["models"]["main"]
    assert (model["family"], model["subset"]) == ("binomial", {"travel": ["car", "tram"]})
    assert "write `ordinal` here" in text


def test_predictors_that_the_first_model_lacks_are_named():
    text, config = started(ROOT / "configs" / "data" / "cars.csv", "--outcome", "mpg")
    lacking = [name for name in ("qsec", "wt") if name not in config["models"]["main"]["formula"]]
    assert lacking and all(f"'{name}'" in text.partition("which leaves out")[2] for name in lacking)


def test_each_doubt_about_a_messy_file_is_settled_and_marked(tmp_path):
    draw = random.Random(1)
    lines = ["Participant ID;score: total;site;drink;age;income;job_a;job_b;twice;comment"]
    for row in range(120):
        score, kind = draw.randint(100, 999), row % 3
        age = {7: "4o", 9: 999}.get(row, draw.randint(18, 60))
        drink = "tea" if row == 5 else draw.choice(["Tea", "No"])
        cells = [
            f"p{row // 2}",
            score,
            draw.randint(1, 4),
            drink,
            age,
            f"{draw.randint(1, 99)},{draw.randint(100, 999)}",
        ]
        lines.append(";".join(map(str, [*cells, int(kind == 1), int(kind == 2), 2 * score, f"note {row}"])))
    (tmp_path / "messy.csv").write_text("\n".join([*lines, "Total;1;;;;;;;;"]))
    text, config = started("messy.csv", "--outcome", "score: total")
    dataset = config["datasets"]["data"]
    assert (dataset["id"], dataset["decimal"], dataset["footer"]) == ("Participant ID", "comma", "1")
    variables = dataset["variables"]
    assert (variables["site"]["type"], variables["drink"]["levels"]) == ("categorical", ["No", "Tea"])
    assert (variables["age"]["missing"], variables["job"]["indicators"]) == (
        ["4o", "999"],
        {"job_a": "a", "job_b": "b"},
    )
    assert config["models"]["main"]["formula"] == "`score: total` ~ job + site + age + drink + income"
    marked = [line.split(":")[0].strip() for line in text.splitlines() if "# CHECK:" in line]
    assert marked == ["footer", "decimal", "id", "indicators", "type", "missing", "levels", "formula"]
    assert "Left out: comment (120 different values)" in text
    assert json.loads((tmp_path / "out" / "results.json").read_text())["models"]["main"]["n"] == 118


def test_the_alphabet_is_not_passed_off_as_an_order():
    text, config = started(ROOT / "configs" / "data" / "warpbreaks.csv", "--outcome", "breaks")
    assert "# levels: [H, L, M]" in text
    assert "levels" not in config["datasets"]["data"]["variables"]["tension"]


def test_nothing_is_overwritten_and_a_failure_writes_nothing(tmp_path):
    (tmp_path / "trial.csv").write_text("y,g\n1.5,a\n2,a\n3,b\n5,b\n4,b\n")
    wrong = command("init", "trial.csv", "--outcome", "yy")
    assert (wrong.code, "Did you mean 'y'" in wrong.err, (tmp_path / "trial.yaml").exists()) == (2, True, False)
    assert command("init", "trial.csv", "--outcome", "y").code == 0
    (tmp_path / "trial.yaml").write_text("mine")
    assert (command("init", "trial.csv", "--outcome", "y").code, (tmp_path / "trial.yaml").read_text()) == (2, "mine")


def test_regions_dates_and_stray_stops_are_not_misread():
    rows = [
        f"{row * 7 % 11}.5,{['NA', 'EU'][row % 2]},{['on', 'off', 'off'][row % 3]},2026-03-0{row % 4 + 1}"
        for row in range(24)
    ]
    Path("d.csv").write_text("\n".join(["y,region,arm,day", *rows, "3.5,EU,on.,2026-03-01"]))
    text, config = started("d.csv", "--outcome", "y")
    variables = config["datasets"]["data"]["variables"]
    assert variables["region"]["levels"] == ["EU", "NA"]
    assert variables["arm"]["levels"] == {"off": "off", "on": "on", "on.": "on"}
    assert "Left out: day (dates)" in text


def test_a_file_without_a_header_needs_names():
    Path("d.csv").write_text("".join(f"{row % 2 + 1},{17 + row * 7 % 11}.25\n" for row in range(20)))
    ran = command("init", "d.csv")
    assert (ran.code, "--columns" in ran.err) == (2, True)
    assert (
        started("d.csv", "--columns", "arm,score", "--outcome", "score")[1]["models"]["main"]["formula"]
        == "score ~ arm"
    )
    assert json.loads(Path("out/results.json").read_text())["models"]["main"]["n"] == 20


@pytest.mark.parametrize(("target", "words"), [("absent/study.yaml", "no folder"), ("s" * 300, "Cannot write")])
def test_a_config_that_cannot_be_written(target, words):
    ran = command("init", ROOT / "configs" / "data" / "warpbreaks.csv", "--outcome", "breaks", "--out", target)
    assert (ran.code, words in ran.err) == (2, True)


def test_without_an_outcome_the_candidates_are_listed_ready_to_paste():
    rows = [f"p{row},{'ab'[row % 2]},{row * 7 % 11}.5,{row * 5 % 13}.5" for row in range(24)]
    Path("d.csv").write_text("\n".join(["id,arm,it's $(cost),-y", *rows]))
    ran = command("init", "d.csv")
    assert (ran.code, Path("d.yaml").exists()) == (2, False)
    options = [shlex.split(line, comments=True) for line in ran.err.splitlines()[1:]]
    assert options == [["--outcome", "it's $(cost)"], ["--outcome=-y"], ["--outcome", "arm"]]
    for number, option in enumerate(options):
        assert command("init", "d.csv", *option, "--out", f"{number}.yaml").code == 0


class Terminal(io.StringIO):
    def isatty(self):
        return True


def asked(monkeypatch, typed, *options):
    monkeypatch.setattr("sys.stdin", Terminal(typed))
    monkeypatch.setattr("sys.stderr", screen := Terminal())
    code = cli.main(["init", str(ROOT / "configs" / "data" / "warpbreaks.csv"), *options])
    written = Path("warpbreaks.yaml")
    return code, screen.getvalue(), written.exists() and yaml.safe_load(written.read_text())["models"]["main"]


def test_a_terminal_is_asked_until_it_answers(monkeypatch):
    code, screen, model = asked(monkeypatch, "\nbrakes\n1\nbreaks\n3, wool\n")
    assert (code, model) == (0, {"formula": "breaks ~ tension * wool", "focus": ["tension", "wool"]})
    assert all(words in screen for words in ("1  breaks", "Type a number", "Did you mean", "cannot also be the focus"))


@pytest.mark.parametrize(
    ("typed", "options", "focus"), [("breaks\n\n", [], None), ("1\n", ["--focus", "wool"], ["wool"])]
)
def test_the_focus_need_not_be_answered(monkeypatch, typed, options, focus):
    assert asked(monkeypatch, typed, *options)[2].get("focus") == focus


def test_a_terminal_that_closes_gets_no_config(monkeypatch):
    assert asked(monkeypatch, "")[::2] == (2, False)


@pytest.mark.parametrize("options", [["--focus", "SMOKE,lwt"], ["--focus", "smoke", "--focus", "lwt"]])
def test_the_focus_leads_the_model_and_the_rest_are_controls(options):
    model = started(ROOT / "configs" / "data" / "birth_weight.csv", "--outcome", "bwt", *options)[1]["models"]["main"]
    assert model["formula"].startswith("bwt ~ smoke + lwt + age") and "low" not in model["formula"]
    assert json.loads(Path("out/results.json").read_text())["models"]["main"]["focus"] == ["smoke", "lwt"]


@pytest.mark.parametrize(
    ("focus", "words"),
    [("gg", "Did you mean 'g'"), ("y", "is the outcome"), ("same", "one value only"), ("twice", "perfect fit")],
)
def test_a_focus_that_cannot_be_is_refused(focus, words):
    Path("d.csv").write_text(
        "y,g,same,twice\n" + "".join(f"{n * n}.5,{'ab'[n % 2]},1,{2 * n * n + 1}\n" for n in range(20))
    )
    ran = command("init", "d.csv", "--outcome", "y", "--focus", focus)
    assert (ran.code, words in ran.err, Path("d.yaml").exists()) == (2, True, False)


@pytest.mark.parametrize("name", ["-a b", "~root", "it's #1: $x"])
def test_the_printed_command_runs_whatever_the_file_is_called(name):
    Path(f"{name}.csv").write_text("y,g\n1.5,a\n2,a\n3,b\n5,b\n4,b\n")
    printed = command("init", f"./{name}.csv", "--outcome", "y").out.partition("then: catreport ")[2]
    assert command(*shlex.split(printed), "--format", "html", "--jobs", "1").code == 0
