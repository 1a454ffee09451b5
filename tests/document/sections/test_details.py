"""The methods, notes, equations and comparisons of less common models. Numbers are R's, or follow from the data."""

import re

import numpy as np
import pandas as pd
import pytest
from analysing import DATA, ORDERED, simulated
from reporting import report_of

from catreport.document.blocks import Figure, Table
from catreport.document.manuscript.traversal import texts
from catreport.wording.text import legible

CATS = {"Bwt": {"label": "body weight", "unit": "kg"}, "Hwt": {"label": "heart weight", "unit": "g"}}
CARS = {"cyl": {"type": "categorical"}, "gear": {"type": "categorical"}}
BY_PERSON = {"cluster": "person"}


def full(data, models, variables=None, figures=(), **settings):
    """Every word of the full report, with only these kinds of figure."""
    report = report_of(data, models, variables, report={"detail": "full", "figures": list(figures)}, **settings)
    words = [legible(text) for block in report.document.blocks for text in texts(block)]
    for table in report.of(Table):
        words += [legible(table.title), *(legible(each) for c in table.columns for each in (c.head, c.spanner))]
        words += [" | ".join(row) for row in report.rows(table.key)]
    for figure in report.of(Figure):
        words += [legible(figure.title), figure.alt, *figure.drawing.texts]
    return "\n".join(words).replace("\xa0", " ")


def assert_says(text, *phrases):
    """In a phrase, … stands for any words within one paragraph."""
    missing = [phrase for phrase in phrases if not re.search(".*".join(map(re.escape, phrase.split("…"))), text)]
    assert not missing, f"{missing} not in:\n{text}"


def people():
    frame = simulated(0, 120)
    return frame.assign(person=np.arange(120) % 40)


def test_lines_and_predictions():
    model = {"formula": "Hwt ~ Sex * Bwt", "predict": [{"Sex": "F", "Bwt": 2.5}, {"Bwt": 9}]}
    assert_says(
        full("cats", model, CATS),
        "predicted heart weight = 2.981 − 4.165 × Sex₁ + 2.636 × body weight + 1.676 × body weight × Sex₁",
        "A factor’s name with a subscript stands for that column",
        "gives the equation of each group…estimates one error variance for all groups and can test the differences",
        "The Fitted Equation of Each Group",
        "M | −1.18 | 4.31",
        "Each equation gives mean heart weight, in g.",
        "The predictor body weight averaged 2.72 kg (SD = 0.49, range 2 to 3.9)",
        "Each estimate is …, in g.",
        "Sex = F and body weight = 2.5 kg | 9.57",
        "body weight = 9 kg",
        "An extrapolation beyond the range of the data",
        "Predictions are of mean heart weight, in g. Predictors that are not named are held at their means",
        "PI = prediction interval for a new observation",
        "Collinearity Among the Terms",
        "3.16 corresponds to a variance inflation factor of 10",
    )


def test_scaled_numbers_are_written_out_in_the_equation():
    x = np.arange(-9, 4.0)  # mean −3
    frame = {"x": x, "z": np.cos(x) + 5, "y": -20 + 2 * (x + 3) + (x + 3) ** 2 + np.cos(x)}
    frame["y"] += np.tile([0.01, -0.01, 0], 5)[:13]
    model = {"formula": "y ~ x + I(x^2) + z", "scale": {"x": "center", "z": "sd"}}
    mean, sd = frame["z"].mean(), frame["z"].std(ddof=1)
    assert_says(
        full(frame, model, {"x": {"range": [-9, 3]}}),
        f"predicted y = −20.… × (x + 3.000) + … × (x + 3.000)² + … × (z − {mean:.3f})/{sd:.4f}",
        "and divided by 1 SD",
        "describes the numeric predictors",
        "Descriptive Statistics for the Numeric Predictors",
    )


def test_several_numbers_have_their_correlations_and_scales():
    model = {"formula": "mpg ~ wt + hp + disp + qsec", "scale": {"wt": "2sd", "hp": "2sd", "mpg": "2sd"}}
    assert_says(
        full("cars", model, figures=["slopes"]),
        "Pearson Correlations Among the Numeric Predictors",
        "between wt and disp, was r = .89",
        "were mean-centered and divided by 2 SD",
        "in units of 2 SD",
    )


def test_cell_means_have_indicators_in_their_equation():
    assert_says(
        full(
            "cats",
            {"formula": "Hwt ~ 0 + Sex + Sex:Bwt", "se": "HC3", "scale": {"Bwt": "center"}},
            figures=["coefficients"],
        ),
        "A level in brackets stands for 1 in rows of that level",
        "2.636 × (Bwt − 2.724) × [Sex = F]",
        "unlike separate fits, can test the differences between the groups",
        "Variables are centered or scaled as in the model’s equation",
        "Coefficients that are means are not shown",
    )


def test_an_equation_that_cannot_be_written_says_why():
    models = {"holed": {"formula": "mpg ~ cyl * gear"}, "plain": {"formula": "mpg ~ wt + hp"}}
    assert_says(
        full("cars", models, CARS),
        "The equation of Model 1 is not written out, as some of its coefficients could not be estimated",
        "The fitted equation of Model 2 was",
        "Tables … say in words what each coefficient estimates",
    )


def test_a_control_with_many_levels_takes_one_row_and_no_codes():
    frame = simulated(0, 140).assign(site=[f"s{n % 35}" for n in range(140)])
    model = {"formula": "y ~ c + site", "focus": ["c"]}
    assert_says(
        full(frame, model),
        "The equation is not written out, as it has too many terms",
        "The codes and weights of site are too many to print",
    )
    short = report_of(frame, model, report={"figures": []})
    assert "Site (34 coefficients)" in [row[0] for row in short.rows("main.table.coefficients")]
    assert "The coefficients of site are tested together, F(34, 104)" in short.notes("main.table.coefficients")


def test_an_ordinal_model():
    model = {"formula": "y ~ c * x", "family": "ordinal", "predict": [{"c": "c0", "x": 50}]}
    assert_says(
        full(simulated(0, 120, "ordinal"), model),
        "logit P(y ≤ j) = thresholdj − (…× x × c₁)",
        "Each equation gives the amount that is subtracted from the thresholds",
        "at or below the first of the two levels, for c",
        "Predictions are of the probability of each level of y.",
        "McFadden’s R² = ",
    )


def test_binary_outcomes_and_trials():
    frame = pd.read_csv(DATA / "esophagus.csv").assign(x=np.sin(np.arange(88)), z=np.cos(np.arange(88)))
    assert_says(
        full(frame, {"formula": "ncases ~ tobgp + x + z", "family": "binomial", "trials": "total"}),
        "logit P(success) = ",
        f"N = 88, weighted by their {frame.total.sum():,} trials",
        "ncases out of total",
        "Here n counts observations, and the proportions are of trials",
    )
    weights = {"dark": {"race": {"1": -1, "2": 1}}}
    models = {
        "low": {"formula": "low ~ race", "family": "binomial", "contrasts": weights},
        "g": {"formula": "bwt ~ age"},
    }
    assert_says(
        full("birth_weight", models, {"race": {"type": "categorical"}}),
        "logit P(low = 1) = −1.155 + 0.8448 × race₁ + 0.6362 × race₂",
        "Planned Comparisons",
        "Race: −[1] + [2]",
        "The weights apply to the log odds of low = 1. Each ratio is the estimate’s antilog",
        "randomized quantile residuals (Dunn & Smyth, 1996) outside linear models",
    )


def test_a_lone_term_of_a_quasi_model_has_its_denominator():
    text = full(simulated(0, 60, "poisson"), {"formula": "y ~ b", "family": "quasipoisson"})
    assert_says(text, "The F test for y, with 57 denominator df")


def test_notes_say_where_other_predictors_are_held():
    frame = simulated(0, 200).assign(w=np.sin(np.arange(200)))
    assert_says(
        full(frame, "y ~ b * (c + x + z) + w", figures=["pairs"]),
        "Estimates are of mean y, with numeric predictors at their means",
        "The comparisons are averaged over c. They are made at the means of x and z",
    )
    assert_says(full(frame, "y ~ b * c * x"), "Each estimate is the slope of …, averaged equally over c")


def test_offsets():
    frame = simulated(0, 120, "poisson")
    counts = {"formula": "y ~ c * x + offset(z)", "family": "poisson", "predict": [{"c": "c1"}]}
    assert_says(
        full(frame, counts),
        "ln(expected y) = … + z",
        "Each equation gives the log of the expected y, apart from the offset",
        "with z at 0 unless a value is named",
    )
    assert_says(full(simulated(0, 60), "y ~ c + offset(z)", {"y": {"unit": "cm"}}, ["means"]), "Y minus z (cm)")


@pytest.mark.parametrize(
    ("formula", "se", "phrases"),
    [
        (
            "y ~ b",
            BY_PERSON,
            [
                "clustered on person (40 clusters, assumed independent), with the CR2 correction",
                "approximate Hotelling F tests (HTZ; Pustejovsky & Tipton, 2018)",
                "Standard errors are clustered on person (CR2)",
                "CIs, from cluster-robust standard errors",
            ],
        ),
        (
            "y ~ b",
            BY_PERSON | {"type": "CR1"},
            ["assumed independent; CR1; ", "The Wald test for y, with 39 denominator df"],
        ),
        ("y ~ b", "welch", ["Each group had its own variance", "by Welch’s F tests", "Standard errors are Welch’s"]),
        ("y ~ b * c", "welch", ["Welch–James F tests (Johansen, 1980)"]),
    ],
)
def test_each_kind_of_standard_error_is_named(formula, se, phrases):
    assert_says(full(people(), {"formula": formula, "se": se}, figures=["means"]), *phrases)


def test_who_was_left_out():
    frame = simulated(0, 100).astype({"y": object, "x": object})
    frame.loc[:3, "y"], frame.loc[4, "x"], frame.loc[5, "b"] = [-99, -99, -98, -97], "NA", None
    frame.loc[:9, ["z", "c"]] = 3, "c0"
    subset = {"z": {"min": 2, "max": 4}, "c": ["c0"]}
    kept = (frame.z.between(2, 4) & (frame.c == "c0")).sum()
    assert_says(
        full(frame, {"formula": "y ~ b + x", "subset": subset}, {"y": {"missing": [-99, -98, -97]}}),
        f"Keeping only those with z from 2 to 4 and with c = c0 excluded {100 - kept}.",
        f"Of the rest, 6 …missing value in y (n = 4), b (n = 1), or x (n = 1), which left {kept - 6} observations",
        "mark a missing value were “-97” (n = 1), “-98” (n = 1), and “-99” (n = 2) in y; and “NA” (n = 1) in x.",
    )


def test_a_few_planned_contrasts_leave_columns_that_only_complete_the_coding():
    for rows, words in ((1, "columns only complete"), (2, "column only completes")):
        hypotheses = dict([("first", {"a0": -1, "a1": 1}), ("second", {"a2": -1, "a3": 1})][:rows])
        model = {"formula": "y ~ a", "coding": {"a": {"scheme": "custom", "hypotheses": hypotheses}}}
        assert_says(full(simulated(0, 60), model, {"a": ORDERED["a"]}), f"The remaining {words} the coding")


def test_codings_side_by_side():
    models = {"plain": {"formula": "Hwt ~ Sex"}, "sums": {"formula": "Hwt ~ Sex", "coding": {"Sex": "sum"}}}
    assert_says(
        full("cats", models, CATS, comparisons={"both": {"models": list(models)}}),
        "They are one model expressed in different ways…the fit and the estimated means are the same",
        "Estimated Means Under Each Coding",
        "F | 9.20 | 9.20",
        "Entries estimate mean heart weight, in g.",
    )
    models = {"raw": {"formula": "Hwt ~ Bwt"}, "centered": {"formula": "Hwt ~ Bwt", "scale": {"Bwt": "center"}}}
    assert_says(full("cats", models, comparisons={"both": {"models": list(models)}}), "but the fit is the same.")


def test_steps_name_their_tests_and_their_rows():
    frame = simulated(0, 100)
    frame.loc[:4, "z"] = None
    models = {"a": {"formula": "y ~ x"}, "b": {"formula": "y ~ x + c"}, "c": {"formula": "y ~ x + c + z", "se": "HC3"}}
    assert_says(
        full(frame, models, comparisons={"steps": {"models": list(models)}}),
        "refitted on the 95 observations that all of them can use, so their estimates can differ from those of each "
        "model alone",
        "addition of z (Model 3 vs. Model 2) was not statistically significant",
        "Tests of the Nested Models",
        "N = 95. Each step is tested by an F test on the larger model’s error (Model 2) or a Wald test on the larger "
        "model’s robust errors (Model 3)",
    )


def test_an_odds_ratio_that_grows_with_adjustment_is_not_called_confounded():
    # In both strata of z, which is balanced over x, the odds ratio is 9. Over all it is (.7 / .3)² = 5.44.
    cells = [("a", "p", 1), ("b", "p", 5), ("a", "q", 5), ("b", "q", 9)]
    frame = pd.DataFrame([(x, z, int(n < k)) for x, z, k in cells * 4 for n in range(10)], columns=["x", "z", "y"])
    models = {
        name: {"formula": formula, "family": "binomial"} for name, formula in (("a", "y ~ x"), ("b", "y ~ x + z"))
    }
    assert_says(
        full(frame, models, comparisons={"both": {"models": ["a", "b"]}}),
        "moved from 5.44 to 9.00",
        "can move away from 1 on adjustment even without confounding",
        "Each step is tested by a likelihood-ratio test",
    )


def test_a_year_takes_no_comma():
    year = np.arange(1990, 2021).repeat(2)
    frame = {"year": year, "g": ["a", "b"] * 31, "y": year + np.sin(np.arange(62)) + 3000}
    model = {"formula": "y ~ g * year", "predict": [{"year": 2010}], "subset": {"year": {"min": 1992}}}
    text = full(frame, model, figures=["slopes", "means"])
    assert_says(
        text, "year of at least 1992", "year averaged 2006.0", "range 1992 to 2020", "year = 2010", "averaged 5,00"
    )
    assert not re.findall(r"\b(?:1,99|2,0[0-2])\d\b", text)
