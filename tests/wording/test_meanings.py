import re

import numpy as np
import pytest
from analysing import ORDERED, SCHEMES, plan_of, results_of, simulated
from reporting import WORDING

from catreport.coding.registry import load_schemes
from catreport.inference.analysis import analyse
from catreport.wording.meanings import describe_contrast, explain
from catreport.wording.weights import Blend, Difference, Trend, read

DOSES = {"dose": [*"AABBBCCCCDDDDD"], "y": [9, 11, 11, 12, 13, 15, 16, 18, 19, 23, 24, 25, 26, 27]}
LEVELS = {"dose": {"levels": [*"ABCD"]}, "y": {"label": "yield", "type": "numeric"}}
GRAND, SAMPLE = "averaged equally over dose", "averaged over dose in the sample’s proportions"


def explained(frame, formula, variables=None, **options):
    rows = explain(WORDING, results_of(frame, formula, variables, **options))["coefficients"]
    return {row["label"]: row["meaning"] for row in rows}


def difference(plus, minus, times="The"):
    return f"{times} difference in mean yield ({plus} minus {minus})."


@pytest.mark.parametrize(
    ("scheme", "intercept", "label", "meaning"),
    [
        ("treatment", "for dose A", "C − A", difference("dose C", "dose A")),
        ("simple", GRAND, "C − A", difference("dose C", "dose A")),
        ("centered", SAMPLE, "C − A", difference("dose C", "dose A")),
        ("sum", GRAND, "B − grand mean", difference("dose B", "the unweighted mean of all levels of dose")),
        (
            "weighted_sum",
            SAMPLE,
            "B − sample mean",
            difference("dose B", "the sample-weighted mean of all levels of dose"),
        ),
        ("helmert", GRAND, "C − mean(A, B)", difference("dose C", "the unweighted mean of doses A and B")),
        (
            "helmert_r",
            GRAND,
            "1/3 × [C − mean(A, B)]",
            difference("dose C", "the unweighted mean of doses A and B", "One third of the"),
        ),
        ("helmert_forward", GRAND, "B − mean(C, D)", difference("dose B", "the unweighted mean of doses C and D")),
        ("successive", GRAND, "C − B", difference("dose C", "dose B")),
        ("staircase", "for dose A", "C − B", difference("dose C", "dose B")),
        (
            "polynomial",
            GRAND,
            "quadratic trend",
            "The quadratic trend in mean yield across the evenly spaced levels of dose "
            "(1/2 × A − 1/2 × B − 1/2 × C + 1/2 × D).",
        ),
    ],
)
def test_the_intercept_and_second_contrast_under_each_scheme(scheme, intercept, label, meaning):
    first, _, second, _ = explained(DOSES, "y ~ dose", LEVELS, coding={"dose": scheme}).items()
    assert first[1].replace(",", "") == f"Mean yield {intercept}."
    assert second == (f"dose: {label}", meaning)


def test_trends_over_uneven_scores_are_recognised_from_their_weights():
    found = explained(DOSES, "y ~ dose", LEVELS, coding={"dose": {"scheme": "polynomial", "scores": [0, 1, 2, 8]}})
    assert list(found)[1:] == ["dose: linear trend", "dose: quadratic trend", "dose: cubic trend"]
    assert "across the unevenly spaced levels" in found["dose: cubic trend"]


def test_a_column_of_codes_is_not_taken_at_its_name():
    matrix = {"any": {"B": 1, "C": 1, "D": 1}, "top": {"D": 1}, "middle": {"C": 1}}
    found = explained(DOSES, "y ~ dose", LEVELS, coding={"dose": {"scheme": "custom", "matrix": matrix}})
    assert found["dose: any = B − A"] == difference("dose B", "dose A")


def test_an_odd_plugin_whose_name_lies(tmp_path):
    # The inverse of [1 | codes] has the rows (2, −1, 0), (−2, 2, 0) and (−0.7, −0.3, 1).
    plugin = tmp_path / "odd.py"
    plugin.write_text(
        "import numpy as np\n"
        "from catreport.coding.scheme import Codes, Scheme, hookimpl\n"
        "@hookimpl\n"
        "def catreport_schemes():\n"
        "    codes = np.array([[0.5, 0], [1, 0], [0.65, 1]])\n"
        "    return [Scheme('polynomial_sum', 'Odd.', lambda levels: Codes(codes))]\n"
    )
    options = {"coding": {"dose": "polynomial_sum"}, "subset": {"dose": [*"ABC"]}}
    plan = plan_of(DOSES, "y ~ dose", LEVELS, load_schemes([plugin]), **options)
    assert [row["meaning"] for row in explain(WORDING, analyse(plan)["results"])["coefficients"]] == [
        "Mean yield for the combination 2 × A − B of the levels of dose.",
        difference("dose B", "dose A", "Twice the"),
        difference("dose C", "the combination 7/10 × A + 3/10 × B of the levels of dose"),
    ]


def weights_of(reading, levels):
    if isinstance(reading, Difference):
        return reading.scale * (weights_of(reading.plus, levels) - weights_of(reading.minus, levels))
    weights = np.array([reading.weights.get(level, 0) for level in levels])
    return (weights != 0) / np.count_nonzero(weights) if getattr(reading, "how", "") in ("level", "equal") else weights


@pytest.mark.parametrize("seed", range(40))
def test_any_matrix_is_read_without_loss_and_its_whole_levels_are_named(seed):
    random = np.random.default_rng(seed)
    levels = [f"L{index}" for index in range(random.integers(2, 10))]
    codes = np.zeros((len(levels), len(levels)))
    while abs(np.linalg.det(codes)) < 0.5:
        codes = np.column_stack(
            [np.ones(len(levels)), random.choice([0, 0, 0, 1, -1, 2], (len(levels), len(levels) - 1))]
        )
    for index, row in enumerate(np.linalg.inv(codes)):
        weights = dict(zip(levels, row.tolist(), strict=True))
        reading = read(weights)
        assert isinstance(reading, Blend) == (index == 0)
        assert weights_of(reading, levels) == pytest.approx(row, abs=1e-9)
        _, meaning = describe_contrast(WORDING, "site", weights)
        assert all(re.search(rf"\b{level}\b", meaning) for level in levels if np.isclose(abs(weights[level]), 1))


def test_many_levels_are_abridged_only_where_that_is_true():
    levels = [f"S{index}" for index in range(1, 11)]

    def label(*weights):
        return describe_contrast(WORDING, "site", dict(zip(levels, weights, strict=True)))[0]

    assert label(*[-1 / 7] * 7, 1, 0, 0) == "S8 − mean(S1 to S7)"
    assert label(*[-1 / 9] * 9, 1) == "S10 − mean of the others"
    assert label(*[-1 / 6] * 3, 1, *[-1 / 6] * 3, 0, 0, 0) == "S4 − mean(S1, S2, S3, S5, S6, S7)"


def test_a_plain_difference_between_the_ends_is_no_trend():
    assert isinstance(read({"A": -1, "B": 0, "C": 1}), Difference)
    assert read({"A": -3, "B": -1, "C": 1, "D": 3}) == Trend(1, True, {"A": -3, "B": -1, "C": 1, "D": 3})


VARIABLES = {
    "a": {"label": "site", **ORDERED["a"]},
    "b": {"label": "batch", **ORDERED["b"]},
    "c": {"label": "shift", **ORDERED["c"]},
    "x": {"label": "age", "unit": "years"},
}


@pytest.mark.parametrize(
    ("formula", "options", "label", "meaning"),
    [
        (
            "y ~ b * c",
            {},
            "shift: c1 − c0, for batch b0",
            "The difference in mean y (shift c1 minus shift c0), for batch b0.",
        ),
        (
            "y ~ b * c + x",
            {"coding": {"b": "sum", "c": "sum"}},
            "shift: c0 − grand mean, averaged over batch",
            "Half the difference in mean y (shift c0 minus shift c1), averaged equally over batch, holding age fixed.",
        ),
        (
            "y ~ a * b * c",
            {},
            "site (a1 − a0) × batch (b2 − b0) × shift (c1 − c0)",
            "The change from shift c0 to shift c1 in the change from batch b0 to batch b2 in the difference in mean y "
            "(site a1 minus site a0).",
        ),
        (
            "y ~ x * c",
            {},
            "shift: c1 − c0, with age at 0 years",
            "The difference in mean y (shift c1 minus shift c0), with age at 0 years.",
        ),
        (
            "y ~ x * c",
            {},
            "age × shift (c1 − c0)",
            "The difference in the slope of mean y per year of age (shift c1 minus shift c0).",
        ),
        ("y ~ c / x", {}, "age, for shift c1", "The change in mean y per year of age, for shift c1."),
        ("y ~ 0 + c", {}, "shift: c1", "Mean y for shift c1."),
        ("y ~ log2(x)", {}, "log₂(age)", "The change in mean y per doubling of age."),
        ("y ~ log(x)", {}, "Intercept, with age at 1 year", "Mean y with age at 1 year."),
        (
            "y ~ x + I(x^2)",
            {},
            "age, with age at 0 years",
            "The change in mean y per year of age, with age at 0 years.",
        ),
        ("y ~ x + I(x^2)", {}, "age²", "The coefficient of age², beside age, in the curve of mean y."),
        (
            "y ~ x * z + I(x^2)",
            {},
            "age × z",
            "The change, per unit of z, in the slope of mean y per year of age.",
        ),
        (
            "log(z) ~ c",
            {},
            "shift: c1 − c0",
            "The difference in the mean of ln(z), as shift c1 minus shift c0. "
            "Its antilog is the ratio of geometric means.",
        ),
        (
            "y ~ c",
            {"scale": {"y": "sd"}},
            "shift: c1 − c0",
            "The difference in mean standardized y (shift c1 minus shift c0).",
        ),
        (
            "y ~ c",
            {"family": "binomial", "event": "0"},
            "shift: c1 − c0",
            "The difference in the log odds of y = 0 (shift c1 minus shift c0). Its antilog is the odds ratio.",
        ),
        (
            "y ~ c",
            {"family": "binomial", "coding": {"c": "sum"}},
            "shift: c0 − grand mean",
            "Half the difference in the log odds of y = 1 (shift c0 minus shift c1). "
            "Its antilog is the odds ratio for one unit of this contrast.",
        ),
        (
            "y ~ x + offset(log(z))",
            {"family": "poisson"},
            "age",
            "The change in the log of the rate of y per unit of z per year of age. Its antilog is the rate ratio.",
        ),
        (
            "y ~ c",
            {"family": "ordinal"},
            "shift: c1 − c0",
            "The difference in the log odds of higher y (shift c1 minus shift c0). Its antilog is the odds ratio.",
        ),
    ],
)
def test_conditions_scales_and_families(formula, options, label, meaning):
    frame = simulated(1, family=options.get("family", "gaussian"))
    variables = {name: keys for name, keys in VARIABLES.items() if name in formula}
    assert explained(frame, formula, variables, **options)[label] == meaning


def test_a_scaled_slope_says_its_step():
    frame = simulated(1)
    found = explained(frame, "y ~ x", {"x": VARIABLES["x"]}, scale={"x": "2sd"})
    assert found["age (per 2 SD)"] == f"The change in mean y per 2-SD increase in age ({2 * frame.x.std():.2f} years)."
    assert f"Mean y with age at its mean of {frame.x.mean():.2f} years." in found.values()


def test_levels_and_labels_stay_text_and_keep_their_case():
    frame = {"g": ["<b>aa", "<b>aa", "A & B", "A & B"], "y": [1.5, 2.5, 4.5, 7.5]}
    found = explained(frame, "y ~ g", {"g": {"label": "pH <i>", "levels": ["<b>aa", "A & B"]}}, schemes=SCHEMES)
    assert found["pH <i>: A & B − <b>aa"] == "The difference in mean y (pH <i> = A & B minus pH <i> = <b>aa)."
