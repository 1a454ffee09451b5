"""The tables of the data in whole builds: the cache, groups, `check` and the guard against reversals."""

import pytest
from building import ONE_MODEL, command, simulate
from pytest import approx

TABLES = {
    "descriptives": {"base": {"by": "arm", "variables": ["weight"]}},
    "correlations": {"r": {"variables": ["score", "weight"]}},
}


def weighed(slope=1, sites=("north",)):
    return [row | {"weight": round(60 + slope * row["score"] + row["age"] / 10, 2)} for row in simulate(sites=sites)]


def start(study, rows, **keys):
    study.write(rows)
    study.configure(**{"models": ONE_MODEL, **TABLES} | keys)


def mean_weight(results):
    return results["descriptives"]["base"]["variables"][0]["total"]["mean"]


def test_a_rebuild_notices_a_column_that_is_only_described(study):
    start(study, weighed())
    study.run()
    before = mean_weight(study.json())
    study.write([row | {"weight": row["weight"] + 1} for row in weighed()])
    said = study.run().err
    assert mean_weight(study.json()) == approx(before + 1)
    assert "Reused plain" in said and "Reused base" not in said


def test_each_group_has_its_own_tables_and_its_own_faults(study):
    rows = weighed(sites=("north", "south", "west"))
    rows[-1]["weight"] = "heavy"
    start(study, rows, for_each="site")
    assert "'heavy'" in command("run", study.config, "--jobs", "1").err
    assert not (study.out / "west" / "results.json").exists()
    assert mean_weight(study.json("south/results.json")) == approx(sum(row["weight"] for row in rows[36:72]) / 36)


def test_a_table_may_have_a_dataset_that_no_model_uses(study):
    datasets = {"trial": {"path": "data.csv"}, "screened": {"path": "data.csv"}}
    models = {"plain": {"formula": "score ~ arm", "dataset": "trial"}}
    tables = {"base": {"variables": ["weight"], "dataset": "screened"}}
    start(study, weighed(), datasets=datasets, models=models, descriptives=tables, correlations={})
    study.run()
    assert "describes all 36 observations of the dataset “screened”." in study.text()


def test_check_shows_the_tables_and_places_their_mistakes(study):
    start(study, weighed())
    said = command("check", study.config).out
    assert "Descriptives base: n = 36\n  By arm: b; c; d\n  weight: M (SD)\n" in said
    assert "Correlations r: n = 36\n  score: numeric\n" in said
    start(study, weighed(), correlations={"r": {"variables": ["score", "arm"]}})
    checked, lines = command("check", study.config), study.config.read_text().splitlines()
    line = len(lines) - [each.strip() for each in reversed(lines)].index('"variables": [')
    assert checked.code == 2 and f"line {line}: 'arm' has 3 levels" in checked.err
    start(study, weighed(), correlations={"plain": TABLES["correlations"]["r"]})
    assert "is named 'plain' too" in command("check", study.config).err


@pytest.mark.parametrize(
    ("text", "slope", "refusal"),
    [
        ("Weight rose with score, {{ r.correlation(score, weight) }}.", -1, "was positive, and is now negative"),
        ("It was {{ r.correlation(score, weight).direction }}, {{ r.correlation(score, weight).p }}.", -1, None),
        (
            "It was {{ r.correlation(score, weight).direction }}, {{ r.correlation(score, weight).p }}.",
            0,
            "was significant",
        ),
        (
            "Score was {{ r.correlation(score, weight).comparison }} weight, {{ r.correlation(score, weight) }}.",
            0,
            None,
        ),
        (
            "Heavier in d, {{ base.observed(weight, arm = d) }}, than in b, {{ base.observed(weight, arm = b) }}.",
            -1,
            "order",
        ),
        ("Weight was {{ base.observed(weight) }}, and score {{ r.observed(score) }}.", -4, None),
    ],
)
def test_a_quoted_cell_that_reverses_stops_the_build(study, text, slope, refusal):
    (study.folder / "text.md").write_text(text)
    start(study, weighed(), manuscript={"sections": ["text.md"]})
    study.run()
    study.write(weighed(slope))
    said = study.run(code=2 if refusal else 0).err
    assert refusal is None or refusal in said
