"""`compute`, and variables that are derived from one another."""

import numpy as np
import pandas as pd
import pytest
from loading import refused, sample_of, values
from reporting import report_of

A, B = np.array([1.0, 2, 3, 4, 6]), np.array([2.0, 2, 5, 1, 3])
FRAME = pd.DataFrame({"a": [*A, None], "b b": [*B, 0], "y": [0.5, 1.7, 1.1, 3.2, 2.4, 0.3]})


def made(expression, **variables):
    variables["x"] = {"compute": expression, "type": "numeric"}
    return values(sample_of(FRAME, "y ~ x", variables=variables), "x")


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("a - `b b` - 1", (A - B) - 1),
        ("a / `b b` * 2", (A / B) * 2),
        ("-a^2", -(A * A)),
        ("a^2^-1", np.sqrt(A)),
        ("1e-1 + 2 * (a + .5)", 2 * A + 1.1),
        ("a + 1 > `b b` * 2", [0, 0, 0, 1, 1]),
        ("(a != 2) * a^0", [1, 0, 1, 1, 1]),
        ("abs(log2(exp(-a)))", A / np.log(2)),
        ("I(a ** 2)", A * A),
    ],
)
def test_arithmetic(expression, expected):
    assert made(expression) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("a / (a - 3)", "divides by zero in row 4"),
        ("1 / (1 / (a - 3))", "divides by zero in row 4"),
        ("log(a - 1)", "needs log(0), which is undefined or too large, in row 2"),
        ("a ^ 100", "needs 4 ^ 100"),
        ("a.__class__", "no column 'a.__class__' in the DataFrame, which `compute` needs"),
        ("open(a)", "no function 'open'"),
        ("a < 2 < 3", "each comparison in brackets"),
        ("a = 2", "Write `==`"),
        ("(a + 1", "ends where it needs `)`"),
        ("2 + 2", "uses no column"),
        ("-" * 50 + "a", "nests more than 20"),
    ],
)
def test_refused(expression, words):
    refused(words, made, expression)


def test_any_order():
    variables = {
        "side": {"from": "band", "levels": {"low": "end", "mid": "middle", "high": "end"}},
        "band": {"from": "gap", "bands": {"low": 0, "mid": 4, "high": 7}},
        "gap": {"compute": "total - 1"},
        "total": {"sum_of": ["a", "twice"]},
        "twice": {"compute": "a"},
    }
    assert values(sample_of(FRAME, "y ~ side", variables=variables), "side") == ["end", "end", "middle", "end", "end"]


def test_its_own_name_is_the_column_in_the_file():
    assert made("a + 1", a={"compute": "a * 10"}) == pytest.approx(10 * A + 1)


def test_a_circle_or_a_long_chain():
    refused("in a circle: ", made, "z", z={"compute": "x + a"})
    refused("more than 50", made, "v0", **{f"v{n}": {"compute": f"v{n + 1}"} for n in range(60)})


def test_a_result_is_no_code_for_a_missing_value():
    variables = {"x": {"compute": "a + (a == 6) * 993"}}
    assert values(sample_of(FRAME, "y ~ x", {"missing": [999]}, variables), "x") == [1, 2, 3, 4, 999]


def test_the_sentence():
    report = report_of(FRAME, "y ~ gain", {"gain": {"compute": "a - `b b`"}})
    assert "The variable gain was computed as a − b b." in report.text


def test_a_variable_is_not_said_to_be_computed_from_itself():
    report = report_of(FRAME, "y ~ months", {"months": {"compute": "a * 12", "label": "a"}})
    assert "The variable a was computed as the recorded a × 12." in report.text
