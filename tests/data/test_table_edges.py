"""The first and last rows of a table: a header that is none, R's row names, and summaries that are no cases."""

from statistics import mean, stdev

import pytest
from loading import refused, sample_of, values

SCORES = [round(20 + (row * 37 % 23) / 2.1, 1) for row in range(24)]
AGES = [30 + row * 11 % 29 for row in range(24)]
M, SD = (f"{statistic(AGES):.2f},{statistic(SCORES):.2f}" for statistic in (mean, stdev))
NAMES = [f"{first}{last}" for first in ("Al", "Bo", "Cy", "Di") for last in "nrstvz"]


def study(first):
    """A table whose first column holds numbers, names or groups."""
    keys = {"number": range(1, 25), "name": NAMES, "group": "aabb" * 6}[first]
    return "who,age,y\n" + "".join(f"{key},{age},{y}\n" for key, age, y in zip(keys, AGES, SCORES, strict=True))


@pytest.mark.parametrize("first", ["number", "name", "group"])
@pytest.mark.parametrize(
    "summary",
    [
        f"Mean,{M}\nSD,{SD}",
        f"M,{M}\nSD,{SD}",
        f",,\nAverage:,{M}",
        f",{M}\n,{SD}",
        f"Keskiarvo,{M}\nHajonta,{SD}",
        f"Sum,{sum(AGES)},{sum(SCORES):.1f}",
        f"\nMin,{min(AGES)},{min(SCORES)}\nMax,{max(AGES)},{max(SCORES)}\nN,24,24",
        f"\nDescriptives,,\nMean,{M}",
    ],
    ids=lambda summary: summary.strip()[:9],
)
def test_a_summary_is_refused_with_the_footer_that_leaves_it_out(saved, first, summary):
    path = saved(study(first) + summary + "\n")
    footer = sum(bool(line.strip(",")) for line in summary.splitlines())
    refused(f"`footer: {footer}`", sample_of, path, "y ~ age")
    assert values(sample_of(path, "y ~ age", {"footer": footer}), "y") == SCORES


def test_means_by_group_under_the_table(saved):
    text = study("number").replace("\n", ",a\n").replace("y,a", "y,g") + f"Mean,{M},a\n"
    refused("`footer: 1`", sample_of, saved(text), "y ~ age")


def test_subtotals_among_the_cases(saved):
    text = study("number").replace("\n13,", f"\nMean,{M}\n13,") + f"Mean,{M}\n"
    refused(["'Mean'", "also among them"], sample_of, saved(text), "y ~ age")
    refused("more than one place", sample_of, saved(text), "y ~ age", {"footer_from": "Mean"})


@pytest.mark.parametrize(
    ("first", "last"),
    [
        ("group", f"b,41,{mean(SCORES)}"),
        ("group", f"b,,{mean(SCORES):.1f}"),
        ("group", "c,41,22.5"),
        ("group", "SD,41,22.5"),
        ("group", ",41,22.5"),
        ("number", f"25,{mean(AGES):.0f},{mean(SCORES):.1f}"),
        ("name", f"Max,{max(AGES)},22.5"),
        ("name", "Mean Joe,41,22.5"),
        ("name", f"Zoe,41,{mean(SCORES):.1f}"),
    ],
)
def test_a_last_case_that_resembles_a_summary_is_kept_and_is_no_footer(saved, first, last):
    path = saved(f"{study(first)}{last}\n")
    assert sample_of(path, "y ~ 1").flow["read"] == 25
    refused(["`footer: 1` would leave out", "Remove `footer`"], sample_of, path, "y ~ 1", {"footer": 1})


def test_a_level_that_is_named_like_a_statistic(saved):
    rows = [f"{'Total' if row in (200, 399) else 'ab'[row % 2]},{row}.5\n" for row in range(400)]
    assert values(sample_of(saved("g,y\n" + "".join(rows)), "y ~ g"), "g").count("Total") == 2


def test_footer_from_drops_a_total_only_where_there_is_one(saved):
    for text in (study("group"), study("group") + "TOTAL,1,2\n\nBy the office,,\n"):
        assert values(sample_of(saved(text), "y ~ age", {"footer_from": "Total"}), "y") == SCORES


def test_a_footer_of_zero_keeps_every_row(saved):
    assert sample_of(saved(study("name") + f"Mean,{M}\n"), "y ~ age", {"footer": 0}).flow["read"] == 25


@pytest.mark.parametrize("first", ["number", "name", "group"])
def test_a_first_row_of_data_is_no_header(saved, first):
    path = saved(study(first).partition("\n")[2])
    refused(["Row 1", "looks like data", "columns: [...]"], sample_of, path, f"`{SCORES[0]}` ~ `{AGES[0]}`")
    sample = sample_of(path, "y ~ age", {"columns": ["who", "age", "y"]})
    assert (values(sample, "y"), sample.rows[0]) == (SCORES, 1)


@pytest.mark.parametrize("header", ["id,2019,2020", "who,1,2", "1,2,3"])
def test_names_that_are_numbers(saved, header):
    _, x, y = header.split(",")
    assert values(sample_of(saved(study("number").replace("who,age,y", header)), f"`{y}` ~ `{x}`"), y) == SCORES


def test_header_settles_names_that_look_like_data(saved):
    path = saved(study("number").replace("who,age,y", "7,40,22.5"))
    refused("`header: 1`", sample_of, path, "`22.5` ~ `40`")
    assert values(sample_of(path, "`22.5` ~ `40`", {"header": 1}), "22.5") == SCORES
    assert values(sample_of(path, "y ~ age", {"header": 1, "columns": ["who", "age", "y"]}), "y") == SCORES


def written_by_r(separator, quote, names, last=None):
    def quoted(text):
        return f"{quote}{text}{quote}"

    header = [quoted(name) for name in ("age", "y", *(["note"] if last is not None else []))]
    rows = [[quoted(name), age, y] for name, age, y in zip(names, AGES, SCORES, strict=True)]
    rows = [row + ([last] if last is not None else []) for row in rows]
    return "".join(separator.join(map(str, row)) + "\n" for row in [header, *rows])


@pytest.mark.parametrize("separator", [" ", "\t", ",", ";"])
@pytest.mark.parametrize(
    ("quote", "names"), [('"', range(1, 25)), ('"', range(90, 18, -3)), ('"', NAMES), ("", range(1, 25)), ("", NAMES)]
)
def test_the_row_names_of_r_shift_nothing(saved, separator, quote, names):
    sample = sample_of(saved(written_by_r(separator, quote, names)), "y ~ age")
    assert (values(sample, "age"), values(sample, "y")) == (AGES, SCORES)


def test_row_names_beside_an_empty_last_column(saved):
    assert values(sample_of(saved(written_by_r("\t", '"', range(1, 25), last="")), "y ~ age"), "y") == SCORES


@pytest.mark.parametrize(
    ("first", "cells"),
    [("id", range(1, 25)), ("weight", [row + 0.5 for row in range(24)]), ("height", range(150, 174))],
)
def test_a_header_that_lacks_its_last_name_is_not_taken_for_that(saved, first, cells):
    path = saved(
        f"{first}\ty\n" + "".join(f"{cell}\t{y}\tseen\n" for cell, y in zip(cells, SCORES[:12] * 2, strict=True))
    )
    refused(["Row 2", "3 fields", "columns: [...]"], sample_of, path, "y ~ 1")


def test_a_header_on_an_empty_row(saved):
    refused("no column 'y'", sample_of, saved("y\n\n1.5\n2.5\n"), "y ~ 1", {"header": 2})
