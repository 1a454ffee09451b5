"""What reports say of imputed data."""

import re

import numpy as np
import pandas as pd
import pytest
from reporting import SLIPS, report_of
from stacks import TYPES, copy_of, stack, with_gaps

from catreport.document.blocks import Figure
from catreport.wording.text import legible

FULL = {"detail": "full"}


def of_stack(model, frame=None, keys=None, **settings):
    dataset = {"imputation": "copy", "rows": "schools", **(keys or {})}
    return report_of(stack(0) if frame is None else frame, model, TYPES, dataset=dataset, **settings)


def test_the_method_tells_what_was_missing_and_how_it_was_imputed():
    frame = with_gaps()
    report = report_of(frame, {"formula": "y ~ arm * x", "focus": ["arm"], "impute": {"copies": 3, "using": ["proxy"]}})
    incomplete = frame.isna().any(axis=1).sum()
    assert (
        f"used all 300 observations. Of these observations, {incomplete} ({incomplete / 3:.1f}%) lacked" in report.text
    )
    assert "imputed three times from the model’s variables and proxy, by chained equations" in report.text
    assert f"changed in the {300 - incomplete} complete cases" in report.text
    assert re.search(r"so \d0 imputations would give steadier results", report.text)
    assert "no value was missing" not in report.text and "removed" not in report.text
    drug = frame[frame.arm == "drug"]
    sizes, outcome = report.rows("main.table.missing")[:2]
    assert sizes == ["n", "300", *(str(n) for n in frame.groupby("arm", dropna=False).size())]
    assert outcome[3] == f"{drug.y.isna().sum()} ({100 * drug.y.isna().mean():.1f})"
    assert all("include imputed values" in legible(figure.notes[0]) for figure in report.of(Figure))


def test_many_groups_are_the_rows_of_the_table_of_missing_values():
    report, original = of_stack("api00 ~ type"), copy_of(0)
    high = original[original.type == "high"]
    count = high.api00.isna().sum()
    assert ["high", str(len(high)), f"{count} ({100 * count / len(high):.1f})"] == report.rows("main.table.missing")[3][
        :3
    ]


def test_few_variables_without_groups_need_no_table():
    report = of_stack("api00 ~ meals")
    assert "58 (31.7%) lacked a value of api00 (n = 37) or meals (n = 27)." in report.text
    assert "main.table.missing" not in report.keys


def test_many_variables_are_left_to_the_table():
    assert "lacked a value of at least one of five variables" in of_stack("api00 ~ type + meals + ell + awards").text


def test_without_copy_0_nothing_is_said_of_what_was_missing():
    report = of_stack({"formula": "awards ~ type", "family": "binomial"}, stack())
    assert "five imputed data sets, with no record of which values had been missing" in report.text
    assert "On average over the imputations, the outcome" in report.text
    assert "complete cases" not in report.text and "Reiter" not in report.text and "Li et al., 1991" in report.text


def test_the_complete_cases_stand_beside_the_pooled_estimates():
    report = of_stack({"formula": "api00 ~ meals + type", "focus": ["meals"]})
    complete = report_of(copy_of(0), "api00 ~ meals + type", TYPES).results["models"]["main"]["coefficients"][1]
    [row] = report.rows("main.table.complete_cases")
    assert (row[1], row[4]) == ("−2.21", f"{complete['estimate']:.2f}".replace("-", "−"))
    assert "The fraction of missing information in the coefficient for meals was .36" in report.text


def test_a_finding_that_the_complete_cases_overturn_says_so():
    text = of_stack({"formula": "api00 ~ type + meals", "focus": ["type"]}).under()
    assert re.search(
        r"did not differ significantly by type.*however, the test was significant in the 1\d\d complete cases", text
    )


def test_there_may_be_no_complete_case():
    frame = stack(0)
    frame.loc[(frame["copy"] == 0) & frame.api00.notna(), "meals"] = np.nan
    frame.loc[(frame["copy"] == 0) & frame.api00.isna(), "api00"] = np.nan
    assert (
        "could not support a second analysis of complete cases, as there were too few"
        in of_stack("api00 ~ meals", frame).text
    )


def test_separation_in_one_copy_is_not_said_of_the_data():
    frame = stack()
    frame.loc[(frame["copy"] == 3) & (frame.type == "high"), "awards"] = "No"
    text = of_stack({"formula": "awards ~ type", "family": "binomial"}, frame).text
    assert "In at least one imputed data set, the outcome did not vary for the high type (separation)" in text


def test_compared_models_share_their_imputations():
    models = {
        name: {"formula": f"y ~ {terms}", "impute": {"copies": 3}} for name, terms in [("a", "arm"), ("b", "arm * x")]
    }
    report = report_of(with_gaps(), models, comparisons={"c": {"models": ["a", "b"]}}, report=FULL)
    assert (
        "fitted to the same 300 observations with one set of imputations, so their estimates can differ" in report.text
    )
    assert "pooled F(2, " in report.text and "AIC" not in report.text
    assert "tested by a pooled Wald test" in report.notes("c.table.steps")


@pytest.mark.parametrize(
    ("model", "keys"),
    [
        ({"formula": "log(api00) ~ type * meals", "predict": [{"type": "high"}]}, {}),
        ({"formula": "band ~ type + meals", "family": "ordinal"}, {}),
        ({"formula": "ell ~ type + meals", "family": "negative_binomial"}, {"id": "district"}),
        ({"formula": "awards ~ type + (1 | district)", "family": "binomial"}, {}),
        ({"formula": "api00 ~ meals + (1 + meals | district)"}, {}),
        ({"formula": "api00 ~ type"}, {"survey": {"weights": "weight", "clusters": "district"}}),
        ({"formula": "api00 ~ 1"}, {}),
    ],
)
def test_every_kind_of_pooled_model_reads_cleanly_in_full(model, keys):
    text = of_stack(model, stack(0, 3), keys, report=FULL).text
    assert not re.search(SLIPS, text)
    assert "Rubin’s rules" in text and not re.search(
        r"AIC|likelihood-ratio|robust F|χ²\(\d\) = [\d.]+, p.*McFadden", text
    )


def test_imputed_outcomes_far_from_the_observed_ones_get_a_caution():
    random = np.random.default_rng(0)
    age = random.uniform(0, 20, 200)
    frame = pd.DataFrame({"age": age, "y": np.where(age > 10, age + random.normal(size=200), np.nan)})
    assert (
        "so the results rest in part on extrapolation" in report_of(frame, {"formula": "y ~ age", "impute": {}}).under()
    )
    assert "extrapolation" not in report_of(with_gaps(), {"formula": "y ~ arm + x", "impute": {}}).under()


def test_a_clear_disagreement_with_the_complete_cases_stands_beside_the_finding():
    # The stack's values are borrowed from other rows, which weakens the slope from −3.5 to −2.2.
    assert "The complete cases gave clearly different estimates for meals" in of_stack("api00 ~ meals").under()


def test_a_copy_that_a_number_separates_is_not_taken_for_the_data():
    frame = stack()
    frame.loc[frame["copy"] == 3, "awards"] = np.where(frame.meals[frame["copy"] == 3] > 50, "Yes", "No")
    report = of_stack({"formula": "awards ~ meals + ell", "family": "binomial"}, frame)
    assert "perfectly for 183 schools in at least one imputed data set (separation)" in report.text


def test_a_table_of_descriptives_says_that_it_is_after_imputation():
    report = of_stack("api00 ~ meals + ell", report={"tables": ["numerics"]})
    assert "N = 183, after imputation." in report.notes("main.table.numerics")
