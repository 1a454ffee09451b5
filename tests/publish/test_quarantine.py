"""Under `for_each`, a bad cell fails its own group alone, and nothing that is published quotes it."""

import pytest
from building import command, simulate, visible

from catreport.publish import fit_jobs, quarantine

SITES = ["north", "south", "west"]
MODEL = {"main": {"formula": "score ~ arm + age + smoker"}}


def rows_with(cells=(), count=1, sites=("south",)):
    rows = [row | {"smoker": index % 2} for index, row in enumerate(simulate(sites=SITES))]
    for site in sites:
        for row in [row for row in rows if row["site"] == site][3 : 3 + count]:
            row.update(cells)
    return rows


def configure(study, models=MODEL, **dataset):
    study.configure(for_each="site", models=models, datasets={"trial": {"path": "data.csv", **dataset}})


def statuses(study):
    return {entry["group"]: entry["status"] for entry in study.json("index.json")["groups"]}


def everything(study):
    return b"".join(path.read_bytes() for path in study.out.rglob("*") if path.is_file())


BAD_CELLS = {
    "stray text": ({"age": "Jo's row 2"}, {}),
    "stray text in the outcome": ({"score": "Jane Doe"}, {}),
    "stray text among codes": ({"smoker": "Jane Doe"}, {}),
    "out of range": ({"age": "987.654321"}, {"variables": {"age": {"range": [18, 99]}}}),
    "undeclared level": ({"arm": "Jane Doe"}, {"variables": {"arm": {"levels": ["d", "b", "c"]}}}),
    "infinity": ({"score": "-Infinity"}, {}),
    "infinity among codes": ({"smoker": "Infinity"}, {}),
    "another spelling": ({"arm": "C"}, {"expect": {"levels": {"arm": ["b"], "site": SITES}, "min_rows": 108}}),
    "a mark among values": ({"age": "40.123456789"}, {"missing": ["40.123456789"]}),
    "a third code": ({"smoker": "987654321"}, {}),
    "another spelling of the site": ({"site": "SOUTH"}, {}),
}


@pytest.mark.parametrize(("cells", "dataset"), BAD_CELLS.values(), ids=BAD_CELLS)
def test_a_bad_cell_fails_its_site_alone(study, cells, dataset):
    configure(study, **dataset)
    study.write(rows_with())
    study.run()
    good = {site: visible(study.out / site) for site in SITES}
    ((column, cell),) = cells.items()
    for count in (1, 5):
        study.write(rows_with(cells, count))
        said = study.run("--quiet", "--force", code=4).err
        assert said.startswith("Left out site 'south': ") and said.count("study.yaml") == 1 and f"'{column}'" in said
        assert statuses(study) == {"north": "built", "south": "failed", "west": "built"}
        assert {site: visible(study.out / site) for site in ("north", "west")} == {
            site: good[site] for site in ("north", "west")
        }
        assert visible(study.out / "south" / "earlier") == good["south"]
        assert "in row" not in study.text("index.html") + study.text("index.json")
        assert len(cell) == 1 or cell.encode() not in everything(study)


def test_several_sites_fail_each_for_its_own_cell(study):
    configure(study)
    rows = rows_with({"age": "Jane Doe"})
    rows[-1]["score"] = "John Doe"
    study.write(rows)
    south, west = study.run("--quiet", code=4).err.splitlines()
    assert "'south'" in south and "'Jane Doe' in row 41" in south and "study.yaml, line" in south
    assert "'west'" in west and "'John Doe' in row 109" in west
    assert [entry["reasons"] for entry in study.json("index.json")["groups"]] == [
        [],
        *([f"The data of '{name}' needs mending. The details are in the build’s log."] for name in ("age", "score")),
    ]


def test_a_stray_code_is_traced_to_one_site_among_many(study, monkeypatch):
    monkeypatch.setattr(quarantine, "MOST_SUSPECTS", 1)
    configure(study, {"main": {"formula": "score ~ smoker"}})
    rows = [row | {"smoker": index % 2} for index, row in enumerate(simulate(sites="abcdefg", each=4))]
    rows[50]["smoker"] = 7
    study.write(rows)
    study.run(code=4)
    assert statuses(study) == dict.fromkeys("abcdefg", "built") | {"e": "failed"}


def test_a_site_that_is_not_declared_is_not_named(study):
    configure(study, variables={"site": {"levels": SITES}})
    study.write(rows_with({"site": "Jane Doe"}))
    assert "'Jane Doe' in row 41" in study.run(code=4).err and b"Jane" not in everything(study)
    assert statuses(study) == dict.fromkeys(SITES, "built") | {"(missing)": "failed"}


def test_a_subset_may_name_what_only_the_failed_site_has(study):
    configure(study, {"main": {"formula": "score ~ age", "subset": {"arm": ["b", "c", "e"]}}})
    study.write(rows_with({"arm": "e", "age": "?"}, 5))
    study.run(code=4)
    assert statuses(study) == {"north": "built", "south": "failed", "west": "built"}


def test_a_bad_cell_does_not_hide_a_broken_extract(study):
    configure(study, expect={"levels": {"arm": ["b"], "site": [*SITES, "east"]}})
    study.write(rows_with({"arm": "C"}))
    assert "'east'" in study.run(code=3).err and not study.out.exists()


@pytest.mark.parametrize(
    ("formula", "rows", "words"),
    [
        ("score ~ age", rows_with({"age": "?"}, sites=SITES), "'?' in row 5"),
        ("score ~ log(arm)", rows_with(), "it is used as a number"),
        ("score ~ smoker", rows_with({"smoker": 2}, sites=SITES), "Are they codes"),
        ("score ~ weight", rows_with(), "no column 'weight'"),
    ],
    ids=["everywhere", "the formula", "the type", "the header"],
)
def test_what_is_no_one_sites_fault_stops_the_build(study, formula, rows, words):
    configure(study, {"main": {"formula": formula}})
    study.write(rows)
    assert words in study.run(code=2).err and not study.out.exists()


@pytest.mark.parametrize("column", ["age", "site"])
def test_the_search_gives_up_where_too_many_are_at_fault(study, monkeypatch, column):
    monkeypatch.setattr(quarantine, "MOST_SUSPECTS", 0)
    configure(study)
    rows = rows_with({column: "SOUTH"})
    rows[-1][column] = "WEST"
    study.write(rows)
    assert "'SOUTH'" in study.run(code=2).err


def test_check_tells_of_a_bad_cell(study):
    configure(study)
    study.write(rows_with({"age": "Jane Doe"}))
    ran = command("check", study.config)
    assert ran.code == 2 and "'Jane Doe' in row 41" in ran.err


@pytest.mark.parametrize("for_each", [{}, {"for_each": "site"}])
def test_a_report_that_lacks_a_model_quotes_no_cell_and_no_exception(study, monkeypatch, for_each):
    fit = fit_jobs.fit_model
    monkeypatch.setattr(fit_jobs, "fit_model", lambda plan: float("Jane Doe") if plan.name == "faulty" else fit(plan))
    formulas = {"plain": "score ~ arm", "faulty": "score ~ arm", "logged": "score ~ log(age)"}
    study.configure(models={name: {"formula": formula} for name, formula in formulas.items()}, **for_each)
    study.write(rows_with({"age": -98.7654321}))
    said = study.run("--keep-going", code=4).err
    for secret in ("Jane Doe", "ValueError", "98.7654321"):
        assert secret in said and secret.encode() not in everything(study)


def test_a_fault_of_ours_in_every_group_is_raised(study, monkeypatch):
    monkeypatch.setattr(fit_jobs, "fit_model", lambda plan: 1 / 0)
    configure(study)
    study.write(rows_with())
    with pytest.raises(ZeroDivisionError):
        study.run()
    assert not study.out.exists()
