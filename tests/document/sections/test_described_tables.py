"""Table 1 and the correlation table as they are printed, mentioned and quoted."""

import re

import pandas as pd
import pytest
from analysing import DATA
from reporting import SLIPS, report_of, says
from stacks import TYPES, copy_of, stack, with_gaps

from catreport.errors import InputError
from catreport.wording.text import legible

BIRTHS = pd.read_csv(DATA / "birth_weight.csv")
VARIABLES = {
    "bwt": {"label": "birth weight", "unit": "g"},
    "age": {"unit": "years"},
    "race": {"levels": {1: "White", 2: "Black", 3: "other"}},
    "smoke": {"label": "smoking", "levels": {0: "nonsmoker", 1: "smoker"}},
    "ht": {"label": "hypertension", "levels": {0: "no", 1: "yes"}},
}
MOTHERS = {"rows": "mothers"}
BASELINE = {"by": "smoke", "variables": ["age", "lwt", "race", "ht"], "median": "lwt", "smd": True}
TINY = pd.DataFrame(
    {
        "y": [1.5, 2.5, 4.5, 3.5, 6.5, 8.5, 7.5],
        "arm": [*"aaabbb", None],
        "ill": ["yes", "no", None, "no", "no", "no", "yes"],
        "well": [0] * 7,
        "year": [1990, 1995, 2003, 2001, 2002, 2009, 1999],
        "dose": [0.0011, 0.0012, 0.0016, None, None, None, 0.0013],
        "seen": ["2026-01-01", "2026-01-05", "2026-03-01", None, None, None, "2026-02-01"],
        "flat": [2.5] * 7,
    }
)
NUMBERS = {"year": {"type": "numeric"}, "flat": {"type": "numeric"}}


def sound(report):
    for key in (key for key in report.keys if key.endswith(".table")):
        assert not re.search(SLIPS, report.notes(key))
    assert not re.search(SLIPS, report.text)
    return report


def births(formula="bwt ~ smoke + age + lwt", data=BIRTHS, dataset=MOTHERS, **settings):
    return sound(report_of(data, formula, VARIABLES, dataset=dataset, **settings))


def heads(report, key):
    return [
        " / ".join(filter(None, map(legible, (c.spanner, c.head)))).replace("\xa0", " ")
        for c in report.table(key).columns
    ]


def rows(report, key):
    return [" | ".join(row).replace("\xa0", " ").rstrip(" |") for row in report.rows(key)]


def test_table_one():
    report = births(descriptives={"base": BASELINE})
    assert legible(report.table("base.table").title) == "Characteristics of the Mothers by Smoking"
    assert heads(report, "base.table") == [
        "Characteristic",
        "Smoking / nonsmoker (n = 115)",
        "Smoking / smoker (n = 74)",
        "Total (N = 189)",
        "SMD",
    ]
    assert rows(report, "base.table") == [  # from R
        "Age (years), M (SD) | 23.43 (5.47) | 22.95 (5.05) | 23.24 (5.30) | 0.09",
        "Lwt, Mdn [IQR] | 124.0 [112.0, 141.5] | 120.0 [107.3, 137.3] | 121.0 [110.0, 140.0] | 0.09",
        "Race, n (%) |  |  |  | 0.76",
        "White | 44 (38.3) | 52 (70.3) | 96 (50.8)",
        "Black | 16 (13.9) | 10 (13.5) | 26 (13.8)",
        "other | 55 (47.8) | 12 (16.2) | 67 (35.4)",
        "Hypertension, n (%) | 7 (6.1) | 5 (6.8) | 12 (6.3) | 0.03",
    ]
    assert "Table 1 describes all 189 mothers, by smoking." in report.under("Method")
    assert "in its multivariate form for more than two levels; it compares means" in report.notes("base.table")


def test_missing_values_rows_without_a_group_years_small_numbers_and_dates():
    table = {"by": "arm", "variables": ["ill", "well", "year", "dose", "seen"], "median": "year"}
    tables = {"base": table, "groups": table | {"total": False, "variables": ["dose", "year"], "title": "Mine"}}
    report = sound(report_of(TINY, "y ~ 1", NUMBERS, descriptives=tables))
    assert rows(report, "base.table") == [
        "Ill, n (%) | 1 (50.0) | 0 (0.0) | 2 (33.3)",
        "Missing, n | 1 | 0 | 1",
        "Well = 1, n (%) | 0 (0.0) | 0 (0.0) | 0 (0.0)",
        "Year, Mdn [IQR] | 1995.0 [1992.5, 1999.0] | 2002.0 [2001.5, 2005.5] | 2001.0 [1997.0, 2002.5]",
        "Dose, M (SD) | 0.00130 (0.00026) | — | 0.00130 (0.00022)",
        "Missing, n | 0 | 3 | 3",
        "Seen",
        "Earliest | 2026-01-01 | — | 2026-01-01",
        "Median | 2026-01-05 | — | 2026-01-18",
        "Latest | 2026-03-01 | — | 2026-03-01",
        "Missing, n | 0 | 3 | 3",
    ]
    assert (
        "The total includes 1 with no value of arm. Missing values are left out of a variable’s percentages and other "
        "statistics."
    ) in report.notes("base.table")
    assert "Those with no value of arm (n = 1) are not shown." in report.notes("groups.table")
    assert legible(report.table("groups.table").title) == "Mine"
    says(report, "Table 1 describes all 7 observations, by arm. Table 2 describes the same observations, by arm.")


def test_the_correlation_table():
    tables = {
        "stars": {"model": "main"},
        "exact": {"model": "main", "p": "exact"},
        "bare": {"model": "main", "p": "none"},
    }
    report = births(correlations=tables, report={"titles": {"bare.table": "Mine"}})
    assert heads(report, "stars.table") == ["Variable", "M", "SD", "1", "2", "3"]
    assert rows(report, "stars.table") == [  # from R
        "1. Birth weight (g) | 2,944.6 | 729.2 | —",
        "2. Smoking | 0.39 | 0.49 | −.19** | —",
        "3. Age (years) | 23.24 | 5.30 | .09 | −.04 | —",
        "4. Lwt | 129.81 | 30.58 | .19* | −.04 | .18*",
    ]
    assert report.notes("stars.table") == (
        "Note. The table covers the 189 mothers in the analysis. The coefficients are Pearson correlations. "
        "For smoking, 0 = nonsmoker and 1 = smoker. Tests are two-tailed and not adjusted for their number. "
        "*p < .05. **p < .01. ***p < .001."
    )
    assert rows(report, "exact.table")[:2] == [
        "1. Birth weight (g) | 2,944.6 | 729.2 | — | .009 | .216 | .011",
        "2. Smoking | 0.39 | 0.49 | −.19 | — | .545 | .546",
    ]
    assert "*" not in "".join([*rows(report, "bare.table"), report.notes("bare.table"), report.notes("exact.table")])
    assert legible(report.table("bare.table").title) == "Mine"


def test_a_note_says_which_rows_each_correlation_has():
    keys = {"variables": ["y", "dose", "ill", "flat"]}
    tables = {"pairs": keys, "whole": keys | {"missing": "listwise", "subset": {"year": {"min": 1995}}}}
    report = sound(report_of(TINY, "y ~ 1", NUMBERS, correlations=tables))
    assert heads(report, "pairs.table")[1] == "n"
    assert "N = 7. Each correlation is of those with both values (pairwise deletion; n = 3 to 7)." in report.notes(
        "pairs.table"
    )
    assert "A dash off the diagonal" in report.notes("pairs.table")
    assert (
        "covers the 2 observations with year of at least 1995 and with no value missing. Those who lacked any of these "
        "values (n = 4) are left out (listwise deletion)."
    ) in report.notes("whole.table")


def test_ranks_scales_and_computed_variables():
    variables = VARIABLES | {
        "risk": {"sum_of": ["ui", "low"]},
        "kg": {"compute": "lwt / 2.2"},
        "ftv": {"type": "categorical"},
    }
    table = {"variables": ["kg", "race", "ftv", "ht", "risk"], "method": "spearman"}
    report = sound(report_of(BIRTHS, "bwt ~ age", variables, correlations={"r": table}))
    alpha = 2 * (1 - (BIRTHS.ui.var() + BIRTHS.low.var()) / (BIRTHS.ui + BIRTHS.low).var())
    assert report.rows("r.table")[-1][-1] == f"({alpha:.2f})".replace("0.", ".")
    assert report.rows("r.table")[2][1] == f"{BIRTHS.ftv.mean():.2f}"
    assert (
        "Spearman’s rank correlations. Cronbach’s α is in parentheses on the diagonal. "
        "For race, 1 = White to 3 = other; for hypertension, 0 = no and 1 = yes."
    ) in report.notes("r.table")
    says(report, "The score for risk was the sum of two items.", "The variable kg was computed as lwt / 2.2.")


def test_whom_a_table_covers():
    dataset = MOTHERS | {"exclude": {"under 18": {"age": {"max": 17}}}}
    models = {"one": {"formula": "bwt ~ age"}, "two": {"formula": "bwt ~ age", "subset": {"smoke": [1]}}}
    tables = {
        "left": {"variables": ["age"]},
        "fitted": {"model": "two"},
        "some": {"variables": ["age"], "subset": {"race": ["White"], "ht": ["no"]}},
    }
    report, adults = births(models, dataset=dataset, descriptives=tables), BIRTHS[BIRTHS.age > 17]
    says(
        report,
        f"Table 1 describes the {len(adults)} mothers remaining after the exclusions.",
        f"Table 2 describes the {adults.smoke.sum()} mothers in Model 2.",
        f"the {len(adults.query('race == 1 and ht == 0'))} mothers with race = White and with hypertension = no"
        " remaining",
    )


def test_repeated_measures():
    data = pd.read_csv(DATA / "seizures.csv").assign(subject=lambda d: d.subject.mask(d.index == 0))
    tables = {
        "cells": {"variables": ["y"], "by": ["trt", "period"], "smd": True},
        "people": {"variables": ["y", "age"], "average": "y"},
    }
    matrices = {"rows": {"variables": ["y", "age"], "per": "observation"}}
    report = sound(report_of(data, "y ~ trt", dataset={"id": "subject"}, descriptives=tables, correlations=matrices))
    assert heads(report, "cells.table")[1:3] == ["placebo / Period = 1 (n = 27)", "placebo / Period = 2 (n = 28)"]
    assert "counts once in each column in which they were observed." in report.notes("cells.table")
    assert "averaged over all pairs of groups" in report.notes("cells.table")
    assert report.notes("people.table") == (
        "Note. Each of the IDs counts once, with the mean of their values of y. Observations without an ID (n = 1) are "
        "left out."
    )
    assert "covers all 236 observations of 59 different IDs." in report.notes("rows.table")
    assert "and allow for clustering by subject." in report.notes("rows.table")


SCHOOLS = copy_of(0).assign(third=lambda d: d.district % 3, rare=lambda d: d.ell.where(d.district.isin([637, 716])))
SURVEY = {"survey": {"weights": "weight", "clusters": "district"}}
CROSSED = {"a": {"formula": "api00 ~ ell", "se": {"cluster": "district"}}, "b": {"formula": "api00 ~ ell + (1 | type)"}}


@pytest.mark.parametrize(
    ("data", "models", "dataset", "note", "is_tested"),
    [
        (
            SCHOOLS,
            "api00 ~ ell",
            SURVEY,
            "weighted by weight.*allow for the survey’s design. Some correlations rest",
            True,
        ),
        (SCHOOLS, "api00 ~ ell", {"survey": {"weights": "weight", "clusters": "third"}}, "too few degrees", False),
        (SCHOOLS, {"formula": "api00 ~ ell", "se": {"cluster": "third"}}, {}, r"too few clusters \(third\)", False),
        (SCHOOLS, CROSSED, {}, "clustered by district and type at once", False),
        (stack(), "api00 ~ ell", {"imputation": "copy"}, "averaged over five imputed data sets.*Rubin’s rules", True),
        (stack(0), "api00 ~ ell", {"imputation": "copy"}, "as observed, before any imputation", True),
        (stack(), "api00 ~ ell", {"imputation": "copy", **SURVEY}, "both imputed and weighted", False),
        (stack(), CROSSED["a"], {"imputation": "copy"}, "both imputed and clustered", False),
    ],
)
def test_a_p_is_valid_or_absent(data, models, dataset, note, is_tested):
    table = {"variables": ["api00", "meals", "rare" if "rare" in data else "ell"]}
    report = sound(report_of(data, models, {"type": TYPES["type"]}, dataset=dataset, correlations={"r": table}))
    assert re.search(note, report.notes("r.table"))
    assert (
        ("*" in rows(report, "r.table")[1])
        == (report.results["correlations"]["r"]["pairs"][0]["p"] is not None)
        == is_tested
    )


def test_a_model_that_imputes_is_described_as_observed():
    data = with_gaps(60)
    report = report_of(data, {"formula": "y ~ x", "impute": {"copies": 2}}, descriptives={"base": {"model": "main"}})
    assert rows(report, "base.table")[1] == f"Missing, n | {data.x.isna().sum()}"
    assert "covers the 60 observations in the analysis. Values are as observed" in report.notes("base.table")


def test_what_a_table_tells_is_not_told_again():
    formula, full = "bwt ~ smoke + age + lwt + z", {"detail": "full"}
    data, generated = (
        BIRTHS.assign(z=BIRTHS.index**0.5),
        {f"main.table.{kind}" for kind in ("descriptives", "numerics", "correlations")},
    )
    tables = {"descriptives": {"base": {"by": "smoke", "variables": ["bwt"]}}, "correlations": {"r": {"model": "main"}}}
    report = births(formula, data, report=full, **tables)
    assert not generated & {*report.keys} and "Overall, birth weight" not in report.text
    named = births(formula, data, report=full | {"titles": dict.fromkeys(generated, "Mine")}, **tables)
    assert generated <= {*named.keys}
    others = {"correlations": {"r": {"model": "main", "subset": {"ht": ["no"]}}}}
    assert generated <= {*births(formula, data, report=full, **others).keys}


def test_a_table_that_failed_is_said_to_be_lacking():
    report = births(descriptives={"base": BASELINE}, failed={"base": "No row is left."})
    says(report, "The table “base” could not be made", "The reason given was: No row is left.")


def quoted(folder, text, make=births, **tables):
    (folder / "text.md").write_text(text)
    report = make(manuscript={"sections": ["text.md"], "supplement": []}, folder=folder, **tables)
    return report.paragraphs[0].replace("\xa0", " ")


def test_every_cell_can_be_quoted(tmp_path):
    expected = {
        "base.table": "Table 1",
        "base.n": "189",
        "base.n(smoking = smoker)": "74",
        "base.observed(age, smoke = smoker)": "M = 22.95, SD = 5.05",
        "base.observed(age).sd": "5.30",
        "base.observed(age).n": "189",
        "base.observed(lwt)": "Mdn = 121.0, IQR [110.0, 140.0]",
        "base.observed(race = Black)": "26 (13.8%)",
        "base.observed(smoke = smoker, hypertension).percent": "6.8%",
        "base.missing(age, smoke = smoker)": "0",
        "base.missing(smoke)": "0",
        "base.smd(race)": "SMD = 0.76",
        "base.smd(race).estimate": "0.76",
        "r.observed(birth weight).mean": "2,944.6",
        "r.correlation(lwt, bwt)": "r(187) = .19, p = .011",
        "r.correlation(lwt, bwt).estimate": ".19",
        "r.correlation(lwt, bwt).n": "189",
        "r.correlation(lwt, bwt).p": "p = .011",
        "r.correlation(lwt, bwt).ci": "95% CI [.04, .32]",
        "r.correlation(lwt, bwt).direction": "positive",
        "r.correlation(smoke, bwt).direction(more, less)": "less",
        "r.correlation(smoke, bwt).comparison": "negatively correlated with",
        "r.correlation(age, bwt).comparison": "not significantly correlated with",
        "r.correlation(age, bwt).verdict": "not statistically significant",
        "ranks.correlation(lwt, bwt)": "rs(187) = .25, p < .001",
    }
    matrices = {"r": {"model": "main"}, "ranks": {"model": "main", "method": "spearman"}}
    text = "; ".join(f"{{{{ {name} }}}}" for name in expected)
    assert quoted(tmp_path, text, descriptives={"base": BASELINE}, correlations=matrices).split("; ") == [
        *expected.values()
    ]


def test_dates_scales_and_what_is_lacking_can_be_quoted(tmp_path):
    def make(**settings):
        return report_of(
            TINY, "y ~ 1", NUMBERS | {"twice": {"sum_of": ["y", "again"]}, "again": {"compute": "y"}}, **settings
        )

    text = "{{ b.observed(seen) }}; {{ b.observed(dose, arm = b) }}; "
    text += "{{ r.correlation(twice, flat) }}; {{ r.alpha(twice) }}"
    tables = {
        "descriptives": {"b": {"by": "arm", "variables": ["seen", "dose"]}},
        "correlations": {"r": {"variables": ["twice", "flat"]}},
    }
    assert quoted(tmp_path, text, make, **tables) == "2026-01-01 to 2026-03-01; not estimable; not estimable; α = 1.00"


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("base.observed(race)", "has no such observed.*'race = White'"),
        ("base.observed(age).median", "no suffix 'median'"),
        ("base.mean(age)", "'mean' is no kind of result. The choices are 'n', 'observed'"),
        ("base.table.means", "The choices are 'base.table'"),
    ],
)
def test_a_wrong_name_is_refused(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        quoted(tmp_path, f"{{{{ {name} }}}}", descriptives={"base": BASELINE})
