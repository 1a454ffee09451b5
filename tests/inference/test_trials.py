"""Successes out of trials give what one row for each person gives."""

import numpy as np
import pandas as pd
import pytest
from analysing import column, results_of

pytestmark = pytest.mark.quick

GROUPED = pd.DataFrame(
    {
        "arm": list("AABBAABB"),
        "site": list("NSNSNSNS"),
        "dose": [1.5, 2, 1, 3, 9, 4, 7, 8],
        "cured": [20, 3, 41, 5, 4, 2, 30, 6],
        "treated": [200, 5, 150, 8, 10, 6, 50, 7],
    }
)
PEOPLE = GROUPED.loc[GROUPED.index.repeat(GROUPED.treated)]
PEOPLE = PEOPLE.assign(cured=(PEOPLE.groupby(level=0).cumcount() < PEOPLE.cured).astype(int)).reset_index()


@pytest.mark.parametrize(
    "model",
    [
        {"formula": "cured ~ arm + site + dose", "predict": [{"arm": "A"}]},
        {"formula": "cured ~ arm * dose + site", "scale": {"dose": "sd"}},
        {"formula": "cured ~ arm + site", "coding": {"site": "weighted_sum"}},
    ],
)
def test_grouping_changes_no_estimate(model):
    grouped = results_of(GROUPED, **model, family="binomial", trials="treated")
    people = results_of(PEOPLE, **model, family="binomial")
    for table in ("coefficients", "means", "pairwise", "probes", "slopes", "terms"):
        for field in ["statistic"] if table == "terms" else ["estimate", "se"]:
            np.testing.assert_allclose(column(grouped[table], field), column(people[table], field), rtol=1e-5)
    for one, other in zip(grouped["predictions"], people["predictions"], strict=True):
        assert one["mean"]["estimate"] == pytest.approx(other["mean"]["estimate"])
    if "dose" in people["numerics"]:
        assert grouped["numerics"]["dose"]["mean"] == pytest.approx(PEOPLE.dose.mean())
        assert grouped["numerics"]["dose"]["sd"] == pytest.approx(PEOPLE.dose.std())
