import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from catreport.wording import numbers

seeded = settings(derandomize=True, max_examples=200, deadline=None)


def interval(estimate, low, high):
    return {"estimate": estimate, "ci_low": low, "ci_high": high}


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        (-0.001, "0.00"),
        (-0.0, "0.00"),
        (0.125, "0.13"),
        (2.675, "2.68"),
        (-16.333, "−16.33"),
        (23848.534, "23,848.53"),
        (-3.2e15, "−3.20 × 10¹⁵"),
        (None, "—"),
        (float("nan"), "—"),
        (float("inf"), "—"),
    ],
)
def test_number(value, expected):
    assert numbers.number(value) == expected


@pytest.mark.parametrize(
    ("p", "alpha", "expected"),
    [
        (0.0004, 0.05, "< .001"),
        (0.00099999, 0.05, "< .001"),
        (0.0, 0.05, "< .001"),
        (0.001, 0.05, ".001"),
        (0.021, 0.05, ".021"),
        (0.0496, 0.05, ".0496"),
        (0.0504, 0.05, ".0504"),
        (0.049996, 0.05, ".049996"),
        (0.05, 0.05, ".050"),
        (0.0496, 0.01, ".050"),
        (0.0004, 0.0001, ".0004"),
        (0.00004, 0.0001, "< .0001"),
        (0.9996, 0.05, "> .999"),
    ],
)
def test_p_value(p, alpha, expected):
    assert numbers.p_value(p, alpha) == expected


def test_a_starred_p_stays_on_its_side_of_each_star():
    assert numbers.p_value(0.0096, 0.05, stars=True) + numbers.asterisks(0.0096) == ".0096**"


@seeded
@given(st.floats(0, 1), st.sampled_from([0.1, 0.05, 0.01, 0.005, 0.0001]))
def test_a_printed_p_gives_the_same_verdict_as_the_exact_one(p, alpha):
    text = numbers.p_value(p, alpha)
    printed = float(text.lstrip("<> "))
    assert (text.startswith("<") or printed < alpha) == (p < alpha)
    assert printed > 0


@seeded
@given(st.floats(allow_nan=True), st.integers(0, 12))
def test_no_number_prints_as_a_negative_zero_or_a_raw_nan(value, decimals):
    text = numbers.number(value, decimals)
    assert not re.fullmatch(r"−[0.]+", text)
    assert not re.search(r"[a-z-]", text)


@pytest.mark.parametrize(
    ("write", "value", "expected"),
    [
        (numbers.bounded, -0.314, "−.31"),
        (numbers.bounded, 10.5, "10.50"),
        (numbers.share, 0.9987, ".999"),
        (numbers.share, 0.0016, ".002"),
        (numbers.probability, 0.0003, ".0003"),
        (numbers.probability, 1.0, "1.00"),
        (numbers.amount, 0.00041, "0.00041"),
        (numbers.amount, 7.3e-9, "7.30 × 10⁻⁹"),
        (numbers.exact, 1250.5, "1,250.5"),
        (numbers.exact, 2014, "2014"),
        (numbers.rough, 1121.8739, "1,121.87"),
        (numbers.weight, -1 / 3, "−1/3"),
        (numbers.weight, 0.5**0.5, "0.707"),
        (numbers.degrees, 1497.0, "1497"),
        (numbers.degrees, 24.998, "25"),
        (numbers.degrees, 12.956, "12.96"),
        (numbers.percent, 0.99996, "99.996"),
        (numbers.confidence, 0.005, "99.5%"),
        (numbers.threshold, 0.1, ".10"),
        (numbers.words, 9, "nine"),
        (numbers.words, 1500, "1,500"),
    ],
)
def test_each_kind_of_quantity(write, value, expected):
    assert write(value) == expected


@pytest.mark.parametrize(
    ("row", "null", "expected"),
    [
        (interval(0.3305, 0.164, 0.497), 0, "0.33 [0.16, 0.50]"),
        (interval(0.00041, 0.00012, 0.0007), 0, "0.00041 [0.00012, 0.00070]"),
        (interval(0.6, 0.004, 1.196), 0, "0.600 [0.004, 1.196]"),
        (interval(1e-16, -0.5, 0.5), 0, "0.00 [−0.50, 0.50]"),
        (interval(0.9868, 0.9747, 0.9991), 1, "0.987 [0.975, 0.999]"),
        (interval(23848.53, 23038.03, 24659.04), 0, "23,849 [23,038, 24,659]"),
        (interval(0.2137, 0.000076, 599.95), 1, "0.21 [0.00008, 599.95]"),
    ],
)
def test_neither_an_estimate_nor_a_limit_passes_for_the_null_value(row, null, expected):
    decimals = numbers.row_decimals(row, null=null)
    assert f"{numbers.number(row['estimate'], decimals)} {numbers.interval(row, decimals)}" == expected
