"""One test has one verdict, and one coefficient one β, in whichever table it stands."""

import numpy as np
import pytest
from reporting import report_of

MODELS = {"first": {"formula": "y ~ x"}, "second": {"formula": "y ~ x + arm"}}
TABLES = ["second.table.coefficients", "steps.table.comparison"]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """A small arm with a wide spread, whose difference is significant only if variances are pooled."""
    y = np.r_[np.tile([-1, 1, 1, -1], 15), 2.5 + np.tile([-6, 6, 6, -6], 2)]
    data = {"y": y, "x": np.tile([1.5, 1.5, 4.5, 4.5], 17) + np.arange(68) // 4, "arm": ["a"] * 60 + ["b"] * 8}
    folder = tmp_path_factory.mktemp("text")
    (folder / "text.md").write_text("Quoted {{ second.coefficient(arm).p }}")
    asked = {"tables": ["coefficients"], "introduction": "text.md"}
    return report_of(data, MODELS, comparisons={"steps": {"models": list(MODELS)}}, report=asked, folder=folder)


def arm(report, key):
    [row] = [row for row in report.rows(key) if row[0].startswith("Arm")]
    return row


@pytest.mark.parametrize("key", TABLES)
def test_a_coefficient_is_marked_as_its_pair_is(report, key):
    assert arm(report, key)[-1].endswith("^a") and "^a This conclusion changed with robust" in report.notes(key)
    assert sum(row[-1].endswith("^a") for row in report.rows(key) if row[0] != "p") == 1


def test_and_quoted_with_both_verdicts(report):
    assert "; but with robust" in report.paragraphs[0]


def test_groups_have_the_same_beta_in_both_tables(report):
    model = report.results["models"]["second"]
    beta = model["coefficients"][-1]["estimate"] / model["outcome"]["observed"]["sd"]
    assert all(f"{beta:.2f}" in arm(report, key) for key in TABLES)
    assert "β = standardized slope or difference" in report.notes(TABLES[0])


def test_a_blank_beta_is_explained():
    assert "omitted where a coefficient holds away" in report_of("cars", "mpg ~ wt * hp").notes(
        "main.table.coefficients"
    )
