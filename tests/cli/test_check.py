import sys

from building import PLUGIN, command, simulate


def test_it_shows_rows_levels_references_and_comparisons_and_writes_nothing(study):
    rows = simulate()
    rows[0]["age"] = ""
    study.write(rows)
    study.configure(references={"arm": "c"}, comparisons={"steps": {"models": ["plain", "adjusted"]}})
    ran = command("check", study.config)
    assert ran.code == 0
    for words in (
        "n = 36 of 36",
        "n = 35 of 36",
        "(age: 1)",
        "b (11), c (12), d (12)",
        "reference c",
        "d − c",
        "35 shared",
    ):
        assert words in ran.out
    assert sorted(path.name for path in study.folder.iterdir()) == ["data.csv", "study.yaml"]


def test_a_scheme_without_a_reference_shows_none_and_plugins_load(study):
    (plugin := study.folder / "plugin.py").write_text(PLUGIN, encoding="utf-8")
    study.configure(coding={"arm": "against_last"})
    out = command("check", study.config, "--plugin", plugin).out
    assert "b − d" in out
    assert "reference b" not in out


def test_it_says_which_data_it_read(study):
    study.write([row | {"seen": "2026-03-09"} for row in simulate()])
    study.configure(datasets={"trial": {"path": "data.csv", "label": "Week 12", "dated_by": "seen"}})
    assert command("check", study.config).out.startswith("Data: Week 12, through March 9, 2026\n")
    assert command("check", study.config, "--data", study.data).out.startswith("Data: data.csv, through")


def test_it_refuses_to_date_data_by_a_column_without_dates(study):
    study.configure(datasets={"trial": {"path": "data.csv", "dated_by": "site"}})
    ran = command("check", study.config)
    assert ran.code == 2
    assert "'site' has no dates" in ran.err


def test_it_needs_no_pango(study, monkeypatch):
    monkeypatch.setitem(sys.modules, "weasyprint", None)
    study.configure(output={"formats": ["pdf"], "figures": ["pdf"]})
    assert command("check", study.config).code == 0


def test_the_mistakes_of_all_models_come_at_once(study):
    models = {"one": {"formula": "score ~ arm", "references": {"arm": "z"}}}
    study.configure(models=models | {"two": {"formula": "score ~ arm", "coding": {"arm": "helmet"}}})
    ran = command("check", study.config)
    assert (ran.code, ran.out, ran.err.count("study.yaml, line ")) == (2, "", 2)


def test_a_broken_extract_keeps_its_exit_code(study):
    study.configure(datasets={"trial": {"path": "data.csv", "expect": {"min_rows": 99}}})
    assert command("check", study.config).code == 3


def test_it_names_the_groups_that_will_fail(study):
    study.write(simulate() + simulate({"b": 1}, sites=["south"]))
    study.configure(for_each="site")
    ran = command("check", study.config)
    assert ran.code == 0
    assert "north: plain n = 36, adjusted n = 36\n  south: none\n    Will fail: " in ran.out


def test_it_gives_the_choices_where_the_id_repeats(study):
    study.write([{**row, "who": index % 12, "ward": index % 4} for index, row in enumerate(simulate())][1:])

    def checked(**model):
        study.configure(datasets={"trial": {"path": "data.csv", "id": "who"}}, models={"main": model})
        return command("check", study.config).out

    plain = checked(formula="score ~ arm")
    assert all(words in plain for words in ("clustered errors", "add `+ (1 | who)`", "add `within: [arm]`"))
    assert "within" not in checked(formula="score ~ arm + age")
    mixed = checked(formula="score ~ arm + (1 | who)")
    assert "Random term (1 | who): 12 groups of 2 to 3 rows" in mixed and "repeats" not in mixed
    assert "no random term allows for that. Add `+ (1 | who)`" in checked(formula="score ~ arm + (1 | ward)")
    assert "within who (11)\n    Left out for lack of a cell: 1." in checked(formula="score ~ arm", within=["arm"])
