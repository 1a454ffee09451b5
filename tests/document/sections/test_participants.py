"""The Method's account of who was analyzed, and of how the variables were made. The data are made up."""

import numpy as np
import pandas as pd
import pytest
from reporting import report_of

from catreport.config.expression import in_print
from catreport.document.manuscript.people_names import OF_PEOPLE

RANDOM = np.random.default_rng(2)
# Odd numbers had tea. Numbers 1 to 3 withdrew, 4 is under age, and 5 and 7 lack the second score.
WIDE = pd.DataFrame({"who": range(1, 21), "arm": ["tea", "water"] * 10, "age": [30, 31, 32, 17, *range(20, 36)]})
WIDE = WIDE.assign(pre=RANDOM.normal(size=20), post=RANDOM.normal(size=20))
WIDE = WIDE.assign(post=WIDE.post.mask(WIDE.who.isin([5, 7])))
LONG = WIDE.melt(["who", "arm", "age"], var_name="time", value_name="score")
EXCLUDE = {"withdrew": {"who": [1, 2, 3]}, "under 18": {"age": {"max": 17}}}
PEOPLE = {"id": "who", "rows": "patients"}
BY_ARM = "The exclusions took 2 of 10 patients for the tea arm and 2 of 10 for the water arm."


def said(models, exclude=EXCLUDE, frame=LONG, **dataset):
    return report_of(frame, models, dataset=PEOPLE | {"exclude": exclude} | dataset).under("Method")


def test_people_are_counted_where_they_are_excluded_whole():
    assert (
        "The analysis started from 20 patients. Of these, 4 were excluded (withdrew, n = 3; under 18, n = 1). Of the "
        "32 observations of the rest, 2 (6.3%) were left out for a missing value in score, which left 30 observations "
        f"of 16 patients. {BY_ARM} Missing values removed 2 of 16 observations for the tea arm and 0 of 16 for the "
        "water arm."
    ) in said("score ~ arm + time")


def test_observations_are_counted_where_their_people_stay():
    exclude = {"withdrew": {"who": [1]}, "asleep": {"who": [2, 4], "time": ["pre"]}}
    assert (
        "20 patients. Of these, 1 was excluded (withdrew). Keeping only those with age of at most 34 excluded a "
        "further 1. Of the 36 observations of the rest, 2 were excluded (asleep). Of the remaining 34 observations, 2 "
    ) in said({"formula": "score ~ time", "subset": {"age": {"max": 34}}}, exclude)
    thrice = pd.concat([LONG, LONG.query("time == 'pre'").assign(time="later")]).dropna()
    assert (
        "started from 20 IDs. Keeping only the observations with time other than later excluded 20 of 58, "
        "which left 38 "
    ) in said({"formula": "score ~ time", "subset": {"time": {"not": "later"}}}, {}, thrice, rows=None)


def test_picking_a_record_excludes_nobody():
    opening = "started from 20 patients. Of these, 1 was excluded (lost), which left 19 patients. "
    # The rule meets the record that is used of 6, and only the other record of 8.
    frame = LONG.assign(lost=(LONG.who == 6) & (LONG.time == "pre") | (LONG.who == 8) & (LONG.time == "post"))
    lost, other = {"lost": {"lost": [True]}}, {"second visit": {"time": ["post"]}}
    assert f"{opening}Only one observation of each of the patients was used, and the others were set aside" in said(
        "score ~ arm", other | lost, frame
    )
    picked = {"formula": "score ~ arm", "subset": {"time": ["pre"]}}
    assert f"{opening}Only one observation of each of the patients was used, that with time = pre" in said(
        picked, lost, frame
    )
    assert "no value was missing. Only one observation of each of the patients was used, that" in said(picked, {})


def test_exclusions_are_told_once_and_an_anova_has_one_share():
    models = {"aged": {"formula": "age ~ arm"}, "anova": {"formula": "score ~ arm * time", "within": ["time"]}}
    text = said(models)
    assert "which left 16 patients. Each counted once, as the variables did not differ" in text
    assert (
        "After the same exclusions, Model 2 started from 16 patients. Of their 32 observations, 2 were left out for a "
        "missing value in score. The ANOVA therefore left out two of the 16 patients for lack of a value in some "
        "cell, so that "
        "missing values removed 12.5% of the observations in all. This left 28 observations of 14 patients. "
        "Missing values removed 2 of 8 patients for the tea arm and 0 of 8 for the water arm."
    ) in text
    assert text.count("withdrew") == text.count(BY_ARM) == 1


def test_the_counts_can_be_quoted():
    model = {"formula": "score ~ arm * time", "within": ["time"], "subset": {"age": {"max": 34}}}
    model = report_of(LONG, model, dataset=PEOPLE | {"exclude": EXCLUDE}).results["models"]["main"]
    counts = {kind: {which: row["count"] for which, row in names(model)} for kind, names in OF_PEOPLE.items()}
    assert counts["people_read"] == {"": "20", "arm = tea": "10", "arm = water": "10"}
    assert counts["people_lost"] == {"": "2", "arm = tea": "2", "arm = water": "0"}
    assert counts["people"] == {"": "13", "arm = tea": "6", "arm = water": "7"}
    expected = {"": "5", "withdrew": "3", "subset": "1", "withdrew, arm = tea": "2", "arm = water": "3"}
    assert counts["people_excluded"].items() >= expected.items()


def test_measures_are_told_once_and_in_the_configs_order():
    frame = WIDE.assign(**{item: WIDE.who // 7 + RANDOM.integers(1, 4, 20) for item in ("a1", "a2", "b1", "b2")})
    scored = {"responses": [1, 5], "at_least": 1}
    variables = {
        "one": {"label": "early mood", "mean_of": ["a1", "a2"], **scored},
        "two": {"label": "late mood", "mean_of": ["b1", "b2"], **scored},
        "gain": {"label": "gain in mood", "compute": "two-one"},
    }
    models = {"all": {"formula": "gain ~ arm"}, "fewer": {"formula": "gain ~ post"}}
    text = report_of(frame, models, variables).under("Method")
    assert (
        "The scores for early mood and late mood were each the mean of two items, answered from 1 to 5. Each needed at "
        "least one answer. Cronbach’s α for early mood"
    ) in text
    assert "missing). The variable gain in mood was computed as late mood − early mood." in text
    assert (text.count("The score"), text.count("Cronbach"), text.count("computed")) == (1, 2, 1)


@pytest.mark.parametrize(
    ("typed", "printed"),
    [
        ("a*(b<=1095)", "age × (b ≤ 1095)"),
        ("-log(`a`)**2 / I(b - -1)", "−log(age)^2 / (b − −1)"),
        ("(b - '2026-01-01' != 0) * (a == 1e-3)", "(b − 2026-01-01 ≠ 0) × (age = 1e-3)"),
    ],
)
def test_a_formula_in_print(typed, printed):
    assert in_print(typed, {"a": "age"}) == printed


def test_rows_of_trials_are_not_called_people():
    frame = {"arm": ["tea", "water"] * 2, "ill": [3, 5, 4, 8], "well": [27, 15, 16, 22]}
    model = {"formula": "ill ~ arm", "family": "binomial", "trials": "total"}
    text = report_of(frame, model, {"total": {"compute": "ill + well"}}, dataset={"rows": "infants"}).under("Method")
    assert "used all 4 observations" in text and "occurred in 20 of 100 cases (20.0%)" in text
    assert "infants" not in text and "computed" not in text
