"""An outcome of log(y + 1), whose means are not geometric and whose differences are no ratios."""

import numpy as np
import pandas as pd
import pytest
from loading import refused, sample_of, values
from reporting import report_of

# The mean of log(y + 1) is log(2) in one arm and log(8) in the other.
FRAME = pd.DataFrame({"arm": [*"aaaaaabbbbbb"], "y": [0, 1, 3, 0, 1, 3, 3, 7, 15, 3, 7, 15]})


def test_means_are_transformed_back_and_differences_are_not():
    report = report_of(FRAME, "log(y + 1) ~ arm", report={"detail": "full"})
    model = report.results["models"]["main"]
    assert [row["back"]["estimate"] for row in model["means"]] == pytest.approx([1, 7])
    [pair] = model["pairwise"]
    assert pair["estimate"] == pytest.approx(np.log(4))
    assert "back" not in pair
    assert "analyzed as ln(y + 1), the scale of all differences; only means were transformed back" in report.text
    assert "The mean of ln(y + 1) was higher" in report.text
    assert not {"geometric", "ratio", "ratios", "times"} & {*report.text.split()}


def test_a_persons_rows_are_averaged_on_that_scale():
    frame = pd.concat([FRAME.assign(person=1), FRAME.assign(person=2, y=FRAME.y * 2 + 1)])
    assert values(sample_of(frame, "log(y + 1) ~ arm", {"id": "person"}, within=["arm"]), "y") == pytest.approx(
        [1, 7, 3, 15]
    )


def test_refused():
    refused("write log(y + 1)", sample_of, FRAME, "log(y) ~ arm")
    refused("log(y + 1) is undefined", sample_of, FRAME.assign(y=FRAME.y - 1), "log(y + 1) ~ arm")
    refused("Derive a variable with `compute`", sample_of, FRAME, "log(y + 2) ~ arm")
