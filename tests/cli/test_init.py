import json
import random
from pathlib import Path

import pytest
import yaml
from building import ROOT, command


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
        ("warpbreaks", None, None),
        ("birth_weight", "low", "binomial"),
        ("cats", "sex", "binomial"),
        ("cars", "cyl", "ordinal"),
    ],
)
def test_the_config_runs_as_it_is(name, outcome, family):
    _, config = started(ROOT / "configs" / "data" / f"{name}.csv", *(["--outcome", outcome] if outcome else []))
    model = config["models"]["main"]
    assert model["formula"].casefold().startswith(f"{outcome or 'breaks'} ~".casefold())
    assert model.get("family") == family


def test_levels_in_no_known_order_are_not_modelled_in_the_alphabets():
    text, config = started(ROOT / "configs" / "data" / "housing.csv", "--outcome", "Sat")
    model = config["models"]["main"]
    assert (model["family"], model["subset"]) == ("binomial", {"Sat": ["High", "Low"]})
    assert "write `ordinal` here" in text


def test_predictors_that_the_first_model_lacks_are_named():
    text, config = started(ROOT / "configs" / "data" / "cars.csv", "--outcome", "mpg")
    lacking = [name for name in ("qsec", "wt") if name not in config["models"]["main"]["formula"]]
    assert lacking and all(f"'{name}'" in text.partition("which leaves out")[2] for name in lacking)


def test_each_doubt_about_a_messy_file_is_settled_and_marked(tmp_path):
    draw = random.Random(1)
    lines = ["Participant ID;score: total;site;drink;age;income;a;b;twice;comment"]
    for row in range(60):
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
    assert (variables["age"]["missing"], variables["a_or_b"]["indicators"]) == (["4o", "999"], {"a": "a", "b": "b"})
    assert config["models"]["main"]["formula"] == "`score: total` ~ site + drink + a_or_b + age + income"
    marked = [line.split(":")[0].strip() for line in text.splitlines() if "# CHECK:" in line]
    assert marked == ["footer", "decimal", "id", "type", "levels", "missing", "indicators", "formula"]
    assert "Left out: comment (60 different values)" in text
    assert json.loads((tmp_path / "out" / "results.json").read_text())["models"]["main"]["n"] == 58


def test_the_alphabet_is_not_passed_off_as_an_order():
    text, config = started(ROOT / "configs" / "data" / "warpbreaks.csv")
    assert "# levels: [H, L, M]" in text
    assert "levels" not in config["datasets"]["data"]["variables"]["tension"]


def test_nothing_is_overwritten_and_a_failure_writes_nothing(tmp_path):
    (tmp_path / "trial.csv").write_text("y,g\n1.5,a\n2,a\n3,b\n5,b\n4,b\n")
    wrong = command("init", "trial.csv", "--outcome", "yy")
    assert (wrong.code, "Did you mean 'y'" in wrong.err, (tmp_path / "trial.yaml").exists()) == (2, True, False)
    assert command("init", "trial.csv").code == 0
    (tmp_path / "trial.yaml").write_text("mine")
    assert (command("init", "trial.csv").code, (tmp_path / "trial.yaml").read_text()) == (2, "mine")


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
    assert started("d.csv", "--columns", "arm,score")[1]["models"]["main"]["formula"] == "score ~ arm"
    assert json.loads(Path("out/results.json").read_text())["models"]["main"]["n"] == 20


@pytest.mark.parametrize(("target", "words"), [("absent/study.yaml", "no folder"), ("s" * 300, "Cannot write")])
def test_a_config_that_cannot_be_written(target, words):
    ran = command("init", ROOT / "configs" / "data" / "warpbreaks.csv", "--out", target)
    assert (ran.code, words in ran.err) == (2, True)
