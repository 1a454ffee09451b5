"""Dates in rules, bands and `compute`."""

from datetime import date

import pandas as pd
import pytest
from building import Study, simulate
from loading import loaded, refused, sample_of, values
from reporting import report_of

from catreport.config import date_spelling
from catreport.config.date_spelling import typed_date
from catreport.data.sampling import draw_sample
from catreport.data.splitting import split

DAYS = pd.to_datetime(["2024-02-01", "2024-02-28", "2024-03-01", "2024-03-02", "2025-01-01", None])
FRAME = pd.DataFrame({"seen": DAYS, "y": [0.5, 1.7, 1.1, 3.2, 2.4, 0.3]})
SINCE = {"days": {"compute": "seen - '2024-01-31'"}}
ELAPSED = [1, 28, 30, 31, 336]


def elapsed(source, **variables):
    return values(sample_of(source, "y ~ days", variables=SINCE | variables), "days")


@pytest.mark.parametrize("text", ["2026/7/1", "1 July 2026", "Wed, Jul 1st, 2026", "01JUL2026", "1 de julio de 2026"])
def test_spellings(text):
    assert typed_date(text) == date(2026, 7, 1)


@pytest.mark.parametrize("form", ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%Y%m%d", "%d %b %Y", "%Y-%m-%dT23:59:00"])
def test_a_column_in_a_file(table, form):
    assert elapsed(table(seen=DAYS.strftime(form).fillna(""))) == ELAPSED


def test_a_month_that_makes_a_column_dates_is_also_read(table):
    assert elapsed(table(seen="1 fév 2024|28 fév 2024|1 mars 2024|2 mars 2024|31 decembre 2024|")) == [
        1,
        28,
        30,
        31,
        335,
    ]


@pytest.mark.parametrize(
    "form", ["5 {} 2024", "5th {} 2024", "5 de {} de 2024", "05{}2024", "{} 5, 2024", "2024-{}-05"]
)
def test_every_month_in_every_form(form):
    for month, names in enumerate(date_spelling.MONTHS, 1):
        assert {typed_date(form.format(name.title())) for name in names.split()} == {date(2024, month, 5)}


def test_typed_dates():
    assert elapsed(FRAME) == ELAPSED


def test_a_column_that_reads_two_ways(table):
    path = table(seen="01/02/2024|02/02/2024|01/03/2024")
    refused(["'01/02/2024' in row 2", "date_order: day_first"], elapsed, path)
    assert elapsed(path, seen={"date_order": "day_first"}) == [1, 2, 30]
    assert elapsed(path, seen={"date_order": "month_first"}) == [-29, 2, -28]


@pytest.mark.parametrize(
    ("cells", "words"),
    [
        ("13/01/2024|14/01/2024|01/15/2024", "'01/15/2024' in row 4, which is no date with the day first"),
        ("2023-02-27|2023-02-28|2023-02-29", "'2023-02-29' in row 4, which is no date"),
        ("13/01/24|14/01/24|15/01/24", "a year of four digits"),
    ],
)
def test_refused_cells(table, cells, words):
    refused(words, elapsed, table(seen=cells))


def test_the_whole_file_settles_the_order_for_each_group(table):
    path = table(seen="01/02/2024|01/03/2024|01/04/2024|13/03/2024", site="a|a|a|b")
    model = {"formula": "y ~ 1", "subset": {"seen": {"min": "2024-03-01"}}}
    config, data = loaded(path, {"main": model}, for_each="site")
    assert draw_sample(next(split(data, "site"))[1], "main", config.models["main"]).rows.tolist() == [3, 4]


def test_a_limit_includes_its_day_and_a_missing_date_is_not_excluded():
    sample = sample_of(FRAME, "y ~ 1", {"exclude": {"late": {"seen": {"min": date(2024, 3, 2)}}}})
    assert sample.rows.tolist() == [2, 3, 4, 7]


def test_stacked_dates():
    frame = FRAME.assign(again=DAYS + pd.Timedelta(days=2), z=FRAME.y**2)
    stacked = {"score": {"y": "pre", "z": "post"}, "on": {"seen": "pre", "again": "post"}}
    sample = sample_of(
        frame, "score ~ time", {"wide": {"within": ["time"], "values": stacked}}, subset={"on": {"max": "2024-03-01"}}
    )
    assert sample.rows.tolist() == [2, 2, 3, 3, 4]


def test_bands():
    def banded(start):
        variables = {"period": {"from": "seen", "bands": {"early": start, "late": "2024-03-01"}}}
        return values(sample_of(FRAME, "y ~ period", variables=variables), "period")

    assert banded("2024-01-01") == ["early", "early", "late", "late", "late"]
    refused("has 2024-02-01 in row 2, below its first band", banded, "2024-02-02")
    refused("both numbers and dates", banded, 0)


@pytest.mark.parametrize("expression", ["seen", "seen - 2024-01-31", "seen + seen", "log(seen)", "y > '2024-01-01'"])
def test_a_date_is_no_number(expression):
    refused("takes a date for a number", elapsed, FRAME, days={"compute": expression})


@pytest.mark.parametrize(
    ("subset", "words"),
    [
        ({"seen": {"min": "01/02/2024"}}, "Write 2024-01-02 or 2024-02-01"),
        ({"seen": {"min": "2024-02-01 12:00"}}, "whole days"),
        ({"seen": {"min": "soon"}}, "must be a finite number, or a date"),
        ({"seen": {"min": 3, "max": "2024-01-01"}}, "a number and a date"),
        ({"y": {"min": "2024-01-01"}}, "'y' does not hold dates"),
    ],
)
def test_refused_limits(subset, words):
    refused(words, sample_of, FRAME, "y ~ 1", subset=subset)


@pytest.mark.parametrize(
    ("limits", "words"),
    [
        ({"min": "2024-02-28"}, "seen on or after February 28, 2024, excluded 2 (1 of them for a missing value)"),
        ({"max": "2024-12-31"}, "seen on or before December 31, 2024, excluded 2 "),
        ({"min": "2024-01-05", "max": "2024-03-02"}, "seen from January 5, 2024, to March 2, 2024, excluded 2 "),
    ],
)
def test_the_sentences(limits, words):
    assert words in report_of(FRAME, {"formula": "y ~ 1", "subset": {"seen": limits}}).text


def test_the_last_days_move_with_the_clock(tmp_path, monkeypatch):
    study = Study(tmp_path)
    study.write([row | {"seen": f"2024-03-{place % 12 + 1:02}"} for place, row in enumerate(simulate())])
    study.configure(models={"main": {"formula": "score ~ arm", "subset": {"seen": {"min": "today - 9 days"}}}})
    for day, n in [(12, 30), (14, 24)]:
        monkeypatch.setattr(date_spelling, "today", lambda day=day: date(2024, 3, day))
        study.run()
        assert study.json()["models"]["main"]["n"] == n
        assert f"on or after March {day - 9}, 2024" in study.text()


def test_today_is_the_builds_date(monkeypatch):
    subset = {"seen": {"min": "today-2", "max": "today"}}
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "1709251200")  # 2024-03-01
    assert sample_of(FRAME, "y ~ 1", subset=subset).rows.tolist() == [3, 4]
    monkeypatch.setenv("SOURCE_DATE_EPOCH", "noon")
    refused("'noon' is not whole seconds", sample_of, FRAME, "y ~ 1", subset=subset)


def test_times_stay_apart_as_levels_and_as_marks(table):
    path = table(seen="2024-02-01 09:00|2024-02-01 17:00|2024-02-01 09:00|2024-02-01 17:00|2024-02-02 00:00")
    assert len(sample_of(path, "y ~ factor(seen)").variables["seen"].levels) == 3
    assert elapsed(path, seen={"missing": ["2024-02-01 17:00"]}, days=SINCE["days"] | {"type": "numeric"}) == [1, 1, 2]
