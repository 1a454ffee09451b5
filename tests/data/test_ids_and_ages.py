"""`expect.unique` and `expect.max_age_days`."""

from datetime import date

import pytest
from building import ONE_MODEL, command, simulate

from catreport.data import latest_dates

ROWS = [row | {"who": f"Doe{place}", "seen": f"2026-03-{place % 9 + 1:02}"} for place, row in enumerate(simulate())]


@pytest.fixture(autouse=True)
def today(monkeypatch):
    def set_to(day):
        monkeypatch.setattr(latest_dates, "today", lambda: date(2026, 3, day))

    set_to(10)
    return set_to


def checked(study, rows, expect, keys=None, **dataset):
    study.write(rows)
    datasets = {"trial": {"path": "data.csv", "expect": expect, **dataset}}
    study.configure(models=ONE_MODEL, datasets=datasets, **keys or {})
    return command("check", study.config)


def edited(column, *values):
    return [row | {column: value} for row, value in zip(ROWS, values, strict=False)] + ROWS[len(values) :]


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (edited("who", "Doe5"), "'who' is expected to be unique, but row 7 repeats row 2.\n"),
        (edited("who", "Doe5", "Doe5"), "row 3 repeats row 2. In all, 2 rows repeat an earlier one."),
        (edited("who", " Doe5 "), "row 7 repeats row 2"),
        (edited("who", "DOE5"), "row 7 repeats row 2, but for case"),
        (edited("who", "Doe 5"), "row 7 repeats row 2, but for case, spaces"),
        (edited("who", "7", "7.0"), "row 3 repeats row 2, but for"),
        (ROWS * 2, "row 38 repeats row 2. Every one occurs 2 times"),
        (edited("who", ""), "'who' is missing in row 2, but"),
        (edited("who", "NA", ""), "'who' is missing in 2 rows, first in row 2"),
        ([row | {"who": ""} for row in ROWS], "'who' is missing in 36 rows"),
    ],
)
def test_an_id_that_repeats_or_is_missing_is_placed_and_never_quoted(study, rows, words):
    ran = checked(study, rows, {"unique": "who"}, id="who")
    assert ran.code == 3 and words in ran.err and "doe" not in ran.err.lower() and "study.yaml, line" in ran.err


def test_ids_may_be_unique_together_and_zeros_count(study):
    assert checked(study, edited("who", "007", "7", "70", "1.10", "1.1"), {"unique": "who"}).code == 0
    rows = [row | {"who": place % 12} for place, row in enumerate(ROWS)]
    assert checked(study, rows, {"unique": ["arm", "who"]}).code == 0
    ran = checked(study, [*rows, rows[1]], {"unique": ["arm", "who"]})
    assert "Together, 'arm', 'who' are expected to be unique, but row 38 repeats row 3." in ran.err


def test_each_imputed_copy_may_hold_an_id_again(study):
    rows = [row | {"copy": copy} for copy in (1, 2) for row in ROWS]
    assert checked(study, rows, {"unique": "who"}, imputation="copy").code == 0


def test_mistakes_in_the_config(study):
    for expect, words in [
        ({"unique": "whoo"}, "'whoo'"),
        ({"unique": "twice"}, "the file's own columns"),
        ({"max_age_days": 7}, "needs `dated_by: COLUMN`"),
        ({"max_age_days": {"seen": -1}}, "at least 0"),
    ]:
        ran = checked(study, ROWS, expect, variables={"twice": {"compute": "2 * age"}})
        assert ran.code == 2 and words in ran.err


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        (ROWS, None),
        (edited("seen", ""), None),
        (edited("seen", "2026-03-11T00:30:00+13:00"), None),
        ([row | {"seen": "2026-03-08 23:59"} for row in ROWS], "latest 'seen' is 2026-03-08, 2 days before today"),
        (edited("seen", "2026-03-12", "2062-03-01"), "later than today (2026-03-10) in row 2 and 1 more"),
        ([row | {"seen": ""} for row in ROWS], "'seen' has no dates: it is empty in every row."),
        ([row | {"seen": "soon"} for row in ROWS], "'seen' has no dates: its values"),
        (edited("seen", "2026-02-30"), "in row 2, which is no date"),
    ],
)
def test_the_age_of_the_data(study, rows, words):
    ran = checked(study, rows, {"max_age_days": {"seen": 1}})
    assert (ran.code, words in ran.err) == (3, True) if words else ran.code == 0


def test_an_unchanged_extract_goes_stale_and_the_last_report_stays(study, today):
    checked(study, ROWS, {"max_age_days": 7}, dated_by="seen")
    study.run("--label", "Week 10")
    before = study.files()
    today(16)
    study.run("--label", "Week 10")
    today(17)
    said = study.run("--label", "Week 10", code=3).err
    assert "8 days before today (2026-03-17), but at most 7" in said and "Week 10" in said and study.files() == before


def test_a_bad_cell_in_one_group_hides_neither(study, today):
    rows = [row | {"site": "ns"[place % 2], "times": 1} for place, row in enumerate(edited("who", "Doe5"))]
    rows[3]["times"] = -1
    checked(study, rows, {"unique": "who", "max_age_days": {"seen": 0}}, {"for_each": "site"}, frequency="times")
    said = study.run(code=3).err
    assert "repeats row 2" in said and "is stale" in said
