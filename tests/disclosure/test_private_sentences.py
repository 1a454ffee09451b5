"""What a private report says in place of what it withholds."""

import re

import numpy as np
import pytest
from private_studies import people, private, visits
from reporting import SLIPS, WORDING, report_of, says

from catreport.document.blocks import Figure
from catreport.wording.text import legible
from catreport.wording.vocabulary import Vocabulary

FULL = {"detail": "full"}
MODEL = "score ~ arm + age + dose"
MODERATED = {"formula": "score ~ sex * age", "focus": ["sex"]}


def told(report, *sentences):
    says(report, *sentences)
    assert not re.search(SLIPS, report.text)


def model_of(report):
    return report.results["models"]["main"]


def quoted(tmp_path, text, *args, **settings):
    (tmp_path / "own.md").write_text(text)
    return private(*args, folder=tmp_path, report={"introduction": "own.md"}, **settings).paragraphs[0]


def test_one_small_count_withholds_the_whole_flow(tmp_path):
    frame = people()
    frame.loc[:29, "age"] = None
    dataset = {"id": "id", "exclude": {"withdrew": {"id": ["P0100"]}, "underage": {"age": {"max": 18}}}}
    model = {"formula": MODEL, "subset": {"id": {"not": ["P0101"]}}}
    report = private(frame, model, dataset=dataset)
    told(
        report,
        "The analysis used 88 observations, keeping only those with selected values of id. The grounds for exclusion "
        "were: withdrew; underage. Those with a missing value in age were left out. Counts of any who were left out "
        "are withheld.",
    )
    assert not {"read", "excluded", "dropped", "people", "exclusions"} & model_of(report)["flow"].keys()
    names = "{{main.people}}; {{main.n_read}}; {{main.n_dropped}}; {{main.people_excluded(withdrew)}}"
    assert quoted(tmp_path, names, frame, model, dataset=dataset) == "88; [withheld]; [withheld]; [withheld]"


def test_large_totals_are_told_without_their_small_parts(tmp_path):
    frame = people()
    frame.loc[:10, "age"], frame.loc[11, "dose"] = None, None
    report = private(frame, MODEL, dataset={"rows": "patients"})
    told(report, "Of these, 12 (10.0%) were left out for a missing value in age or dose, which left 108 patients.")
    assert "By arm" not in report.text
    names = "{{main.people_lost}}; {{main.people_lost(arm = a)}}; {{main.people(arm = a)}}"
    assert quoted(tmp_path, names, frame, MODEL, dataset={"rows": "patients"}) == "12; [withheld]; 36"


def test_large_counts_are_told_as_ever():
    frame = people()
    frame.loc[:17, "age"], frame.loc[18:35, "dose"] = None, None
    report = private(frame, MODEL, dataset={"rows": "patients"})
    told(report, "age (n = 18) or dose (n = 18)", "Missing values removed 12 of 40 patients for arm a")


def test_a_count_is_withheld_where_another_models_flow_would_give_it_away():
    frame = people()
    frame.loc[0, "score"], frame.loc[:35, "age"] = None, None
    report = private(frame, {"plain": {"formula": "score ~ arm"}, "adjusted": {"formula": "dose ~ arm + age"}})
    assert "120" not in report.text
    told(report, "Model 1 used 119 observations.", "Model 2 used 84 observations.")


def test_the_flow_of_repeated_measures():
    frame = visits().drop(0)
    model = {"formula": "score ~ visit", "within": ["visit"]}
    told(private(frame, model, dataset={"id": "id"}), "The ANOVA took only IDs with a value in every cell. Counts")
    twice = frame.loc[[*frame.index, 5]]
    told(private(twice, model, dataset={"id": "id"}), "every cell, and averaged repeated observations in a cell.")


def test_a_withheld_flow_names_its_dataset():
    frame = people()
    frame.loc[0, "age"] = None
    vocabulary = Vocabulary(WORDING, model_of(private(frame, MODEL)))
    said = legible(WORDING.say("privacy.flow", v=vocabulary, models="", named=True))
    assert said.startswith("The analysis used 119 observations of the dataset “data”.")


def test_counts_of_imputed_values():
    frame, model = people(), {"formula": "score ~ arm + age", "impute": {"copies": 2}}
    frame.loc[:1, "age"] = None
    report = private(frame, model)
    told(report, "Some of these observations lacked a value of age; their counts are withheld.")
    assert "the complete cases" not in report.text
    frame.loc[:8, "age"] = None  # three in each arm
    report = private(frame, model)
    told(report, "Of these observations, 9 (7.5%) lacked a value of age.")
    assert model_of(report)["imputation"]["missing"] == {"age": {"total": 9, "by_level": {}}}
    assert not any("coefficients" in each for each in model_of(report)["sensitivity"])


def swayed(count):
    """Arms that differ significantly only without the extreme rows."""
    frame = people().query("arm != 'c'").reset_index(drop=True)
    frame.loc[[0, 2][:count], "score"] += 130 / count
    return frame


@pytest.mark.parametrize(
    ("count", "flagged", "without"),
    [(1, "one observation", "the one extreme observation"), (2, "two observations", "the two extreme observations")],
)
def test_outliers_are_counted_and_an_analysis_without_them_keeps_only_its_verdicts(count, flagged, without, tmp_path):
    report = private(swayed(count), "score ~ arm", report=FULL)
    told(report, f"The check of outliers flagged {flagged}.", f"was significant without {without}")
    assert report.rows("main.table.changes")[-1][-1] == "significant"
    unlisted = private(swayed(count), "score ~ arm", report=FULL | {"tables": []})
    assert re.search(r"became significant \(originally p = \.\d+\)", unlisted.text)
    [second] = (each for each in model_of(report)["sensitivity"] if each["rows"])
    assert second["rows"] == [-1, -2][:count]
    assert {(each["estimate"], each["statistic"], each["p"]) for each in second["changes"]} == {(None, None, None)}
    assert f"without {without}, significant" in quoted(tmp_path, "{{main.term(arm)}}", swayed(count), "score ~ arm")


def test_a_finding_that_is_lost_without_an_influential_row():
    frame = people(60).assign(score=np.random.default_rng(1).normal(size=60))
    frame.loc[0, ["age", "score"]] = 150, 12
    report = private(frame, "score ~ age", report=FULL)
    told(report, "Cook’s distance exceeded 0.5 for one observation.", "or without the one extreme observation")
    assert report.rows("main.table.changes")[-1][-2:] == ["", "not significant"]


def test_an_estimate_without_one_row_is_not_given():
    frame = people(60)
    frame.loc[0, ["age", "score"]] = 120, 130
    report = private(frame, "score ~ age")
    told(report, "the slope of age remained significant but moved by more than its standard error.")
    assert f"{np.polyfit(frame.age[1:], frame.score[1:], 1)[0]:.4f}"[:-1] not in repr(report.results)


def test_passed_checks_give_no_extreme():
    report = private(people(), MODEL, report=FULL)
    told(report, "No Cook’s distance exceeded 0.5.", "No observation was extreme enough to count as an outlier.")
    assert [len(row) for row in report.rows("main.table.numerics")] == [3, 3]


def test_an_omitted_interaction_names_no_cell():
    frame = people()
    frame.loc[(frame.arm == "a") & (frame.sex == "male"), "score"] += 15
    model = {"formula": "score ~ arm + sex", "focus": ["arm"]}
    assert "predictions were too low" in report_of(frame, model).text
    report = private(frame, model)
    told(report, "An omitted arm × sex interaction explained")
    assert "too low" not in report.text


def test_a_few_zeros_are_not_counted():
    frame = people().assign(n=[0, 0, *(20 + np.arange(118) % 7)])
    report = private(frame, {"formula": "n ~ arm", "family": "poisson"}, report=FULL)
    [check] = (each for each in model_of(report)["checks"] if each["name"] == "excess_zeros")
    assert check == {"name": "excess_zeros", "statistic": None, "p": None, "failed": False}
    assert "2 observed" not in report.text


def moderated():
    frame = people(240)
    frame["score"] += np.where(frame.sex == "male", frame.age - 40, 0)
    return frame


def test_regions_are_sought_within_the_inner_range(tmp_path):
    frame = moderated()
    ages = np.sort(frame.age)
    ends = f"({np.ceil(ages[4]):.0f} to {np.floor(ages[-5]):.0f})"
    report = private(frame, MODERATED, report=FULL)
    told(report, f"within the central range {ends}.")
    assert "% of the observations" not in report.text
    flat = quoted(tmp_path, "{{main.region(sex, age)}}", people(240), MODERATED)
    assert flat == f"at no value in the central range {ends}"


def test_groups_ranges_are_not_given():
    frame = moderated()
    frame.loc[frame.sex == "male", "age"] += 15
    told(private(frame, MODERATED, report=FULL), "The two groups covered different ranges of age")


def test_a_value_that_only_a_few_reach_is_still_inside_the_data():
    frame = people()
    frame.loc[0, "age"] = -1
    for make in (report_of, private):
        assert make(frame, "score ~ arm + age").rows("main.table.coefficients")[0][0] == "Intercept"
        assert make(people(), "score ~ arm + age").rows("main.table.coefficients")[0][0] != "Intercept"


def test_notes_say_what_figures_leave_out():
    frame = people()
    frame.loc[:6, "arm"] = "d"
    notes = {each.key: legible(each.notes[0]) for each in private(frame, "score ~ arm * age", report=FULL).of(Figure)}
    assert "over each group’s own range less its extremes." in notes["main.slopes.arm:age"]
    assert "Groups that are too small, or whose line cannot be estimated, have none." in notes["main.slopes.arm:age"]
    assert "without the extremes of age" in notes["main.slopes.age"]
    assert not any("observations." in note and "Points are" in note for note in notes.values())
    [only] = private(people(), {"formula": "score ~ 1", "test_value": 50}).of(Figure)
    assert only.alt.startswith("Diagnostic plots in one panel:")


def test_table_one_withholds_small_counts_of_missing_numbers_and_extreme_quartiles(tmp_path):
    frame = people(45)
    frame.loc[0, "dose"] = None
    tables = {"one": {"by": "arm", "variables": ["dose", "age"], "median": ["age"]}}
    report = private(frame, "score ~ arm", descriptives=tables, privacy={"min_count": 6})
    dose, missing, age = report.rows("one.table")
    assert dose[1].startswith(f"{frame.dose[frame.arm == 'a'].mean():.2f}")
    assert missing[1:] == ["[withheld]"] * 4
    assert age[1:4] == ["[withheld]"] * 3
    assert age[4].startswith(f"{frame.age.median():.1f}")
    names = "{{one.missing(dose)}}; {{one.observed(dose).n}}; {{one.observed(dose).mean}}"
    assert quoted(tmp_path, names, frame, "score ~ arm", descriptives=tables) == (
        f"[withheld]; [withheld]; {frame.dose.mean():.2f}"
    )


def test_tables_do_not_count_the_few_that_they_leave_out():
    frame = visits()
    frame.loc[:2, ["age", "score"]] = None
    frame.loc[3:5, ["id", "score"]] = None
    tables = {"r": {"variables": ["age", "dose"], "missing": "listwise"}}
    notes = private(frame, "score ~ visit", dataset={"id": "id"}, correlations=tables).notes("r.table")
    assert "Those who lacked any of these values are left out (listwise deletion)." in notes
    assert "Observations without an ID are left out." in notes


@pytest.mark.parametrize(("frame", "among"), [(people(), "among those"), (visits(), "among observations")])
def test_a_scales_complete_answers_are_not_counted(frame, among):
    random = np.random.default_rng(0)
    frame = frame.assign(**{item: frame.age / 10 + random.normal(size=len(frame)) for item in ("q1", "q2", "q3")})
    variables = {"mood": {"mean_of": ["q1", "q2", "q3"]}}
    told(private(frame, "mood ~ arm", variables=variables, dataset={"id": "id"}), f"({among} with no item missing)")
