"""The hierarchical table and its sentences. Expected numbers are R's, by the calls in the comments."""

import numpy as np
import pandas as pd
import pytest
from analysing import DATA
from reporting import report_of, says

from catreport.wording.text import legible

CARS = {"am": {"label": "transmission", "levels": {0: "automatic", 1: "manual"}}}
CENTRED = {"scale": {"wt": "center", "hp": "center"}}
KEY = "steps.table.comparison"


def compared(*models, data="cars", variables=CARS, **settings):
    named = {f"m{n}": {"formula": each} if isinstance(each, str) else each for n, each in enumerate(models, 1)}
    return report_of(data, named, variables, comparisons={"steps": {"models": list(named)}}, **settings)


def cells(report):
    """By each row's label, without the blanks."""
    rows = report.rows(KEY)
    assert len({row[0] for row in rows}) == len(rows)
    return {label: [cell for cell in rest if cell] for label, *rest in rows}


def betas(report, model):
    rows = report.results["comparisons"]["steps"]["models"][model]["coefficients"]
    return {row["term"]: row["beta"]["estimate"] for row in rows if "beta" in row}


@pytest.fixture(scope="module")
def three():
    return compared(
        "mpg ~ am", {"formula": "mpg ~ am + wt + hp"} | CENTRED, {"formula": "mpg ~ hp * wt + am"} | CENTRED
    )


def test_the_table_of_three_steps(three):
    # summary(lm()) of each formula, the same on scale()d numbers, confint() of the last,
    # and anova() of each two neighbours
    assert cells(three) == {
        "Intercept": [
            "17.15",
            "1.12",
            "< .001",
            "19.24",
            "0.72",
            "< .001",
            "18.86",
            "0.63",
            "[17.57, 20.16]",
            "< .001",
        ],
        "Transmission: manual − automatic": [
            *("7.24", "1.76", "1.20", "< .001"),
            *("2.08", "1.38", "0.35", ".141"),
            *("0.13", "1.33", "[−2.61, 2.86]", "0.02", ".926"),
        ],
        "Wt": ["−2.88", "0.90", "−0.47", ".004", "−4.07^a", "0.86", "[−5.84, −2.30]", "−0.66", "< .001"],
        "Hp": ["−0.037", "0.010", "−0.43", "< .001", "−0.031^b", "0.009", "[−0.048, −0.013]", "−0.35", ".001"],
        "Hp × wt": ["0.027", "0.008", "[0.010, 0.045]", "0.31", ".003"],
        "R²": [".36", ".84", ".88"],
        "Adjusted R²": [".34", ".82", ".87"],
        "ΔR²": [".36", ".48", ".04"],
        "F for change": ["16.86", "41.98", "10.53"],
        "df₁": ["1", "2", "1"],
        "df₂": ["30", "28", "27"],
        "p": ["< .001", "< .001", ".003"],
    }
    assert "^a With hp at its mean of 146.69. ^b With wt at its mean of 3.22." in three.notes(KEY)
    assert legible(three.table(KEY).title) == "Hierarchical Regression Predicting Mpg (Models 1–3)"
    assert "steps.table.steps" not in three.keys


def test_the_sentences_of_three_steps(three):
    says(
        three,
        "In Model 1, transmission explained 36% of the variance in mpg, R² = .36, F(1, 30) = 16.86, p < .001. "
        "Adding wt and hp (Model 2 vs. Model 1) explained a further 48% of the variance in mpg, ΔR² = .48, "
        "F(2, 28) = 41.98, p < .001.",
    )


def test_beta_is_the_coefficient_among_z_scores():
    # coef(lm(mpg ~ am * wt + wt * hp + I(hp^2))), with mpg, wt and hp scale()d
    report = compared("mpg ~ am", {"formula": "mpg ~ am * wt + wt * hp + I(hp^2)"} | CENTRED)
    expected = {"am": -0.207654555, "wt": -0.271529645, "hp": -0.505662352, "I(hp^2)": 0.199940032}
    assert betas(report, "m2") == pytest.approx(expected | {"am:wt": -0.769257850, "wt:hp": -0.054442673})
    assert "standardized before they are multiplied; groups keep their codes" in report.notes(KEY)


def test_a_coefficient_that_holds_at_zero_has_no_beta():
    report = compared("mpg ~ am", "mpg ~ am * wt + wt * hp + I(hp^2)")
    assert betas(report, "m2") == pytest.approx({"I(hp^2)": 0.199940032, "am:wt": -0.769257850, "wt:hp": -0.054442673})
    assert "It is omitted where a coefficient holds at a value other than a predictor’s mean." in report.notes(KEY)
    assert "With wt at 0, which is outside the data." in report.notes(KEY)


def test_a_lone_square_is_a_predictor_like_any_other():
    # coef(lm(scale(log(mpg)) ~ scale(I(wt^2)) + scale(log(hp))))
    report = compared("log(mpg) ~ I(wt^2)", "log(mpg) ~ I(wt^2) + log(hp)")
    assert betas(report, "m2") == pytest.approx({"I(wt^2)": -0.51894194, "log(hp)": -0.50071893})


def test_a_column_that_was_centred_in_the_file_keeps_its_betas():
    cars = pd.read_csv(DATA / "cars.csv")
    report = compared("mpg ~ wt", "mpg ~ am + wt * hp", data=cars.assign(wt=cars.wt - 3.217, hp=cars.hp - 146.69))
    assert betas(report, "m2")["wt"] == pytest.approx(-0.660488518, abs=1e-4)


def test_a_product_keeps_its_row_in_any_order():
    found = cells(compared("mpg ~ wt * hp", "mpg ~ qsec + hp * wt"))
    assert list(found)[:5] == ["Intercept", "Wt", "Hp", "Wt × hp", "Qsec"]
    assert len(found["Wt × hp"]) == 9


@pytest.mark.parametrize(
    ("change", "labels"),
    [
        ({"scale": {"wt": "sd"}}, ["Wt", "Wt (per SD)"]),
        ({"references": {"am": "manual"}}, ["Transmission: manual − automatic", "Transmission: automatic − manual"]),
        ({"coding": {"am": "sum"}}, ["Transmission: manual − automatic", "Transmission: automatic − grand mean"]),
    ],
)
def test_other_scales_and_codings_have_rows_of_their_own(change, labels):
    found = cells(compared("mpg ~ am + wt", {"formula": "mpg ~ am + wt + hp"} | change))
    assert [len(found[label]) for label in labels] == [4, 4 if "coding" in change else 5]  # which keeps its own table
    assert sum(label.startswith("Intercept, ") for label in found) == 2


def test_a_slope_held_at_two_values_has_two_rows():
    found = cells(compared("mpg ~ wt", "mpg ~ wt * hp", {"formula": "mpg ~ wt * hp + am"} | CENTRED))
    assert found["Wt, with hp at its mean of 146.69"][0] == "−4.07"
    assert [cell for cell in found["Wt"] if cell[1:2] in "58"] == ["−5.34", "−8.22^a"]


def test_many_steps_have_asterisks_for_p():
    report = compared("mpg ~ am", "mpg ~ am + wt", "mpg ~ am + wt + hp", {"formula": "mpg ~ am + wt * hp"} | CENTRED)
    assert cells(report)["Hp"] == [
        "−0.037***",
        "0.010",
        "−0.43",
        "−0.031**^b",
        "0.009",
        "[−0.048, −0.013]",
        "−0.35",
        ".001",
    ]
    assert report.notes(KEY).endswith("*p < .05. **p < .01. ***p < .001.")


def test_a_robust_step():
    # car::linearHypothesis(fit, c("wt", "hp"), white.adjust = "hc3")
    report = compared("mpg ~ am", {"formula": "mpg ~ am + wt + hp", "se": "HC3"})
    assert cells(report)["F for change"] == ["16.86", "32.11"]
    assert "(HC3) in Model 2." in report.notes(KEY)
    assert "an F test (Model 1) or a robust Wald test (Model 2)." in report.notes(KEY)


def test_logistic_steps():
    # anova(test = "LRT"), 1 - deviance / null.deviance and exp(confint.default())
    models = [{"formula": formula, "family": "binomial"} for formula in ("low ~ lwt", "low ~ lwt + smoke")]
    found = cells(compared(*models, data="birth_weight", variables={"smoke": {"levels": {0: "no", 1: "yes"}}}))
    assert found["Smoke: yes − no"][:2] == ["1.97", "[1.04, 3.72]"]
    assert (found["McFadden’s R²"], found["χ² for change"]) == ([".03", ".04"], ["5.98", "4.35"])
    assert (found["df"], found["p"]) == (["1", "1"], [".014", ".037"])


def test_a_survey_has_a_weighted_r2():
    # summary(lm(weights = weight))$r.squared
    survey = {"survey": {"weights": "weight", "clusters": "district"}}
    report = compared("api00 ~ meals", "api00 ~ meals + type", data="school_districts", variables={}, dataset=survey)
    [step] = report.results["comparisons"]["steps"]["steps"]
    assert step["delta_r2"] == pytest.approx(0.77862741 - 0.71348428)
    says(report, "explained 71% of the weighted variance in api00")


def test_unequal_weights_count_as_copies_of_a_row():
    cars = pd.read_csv(DATA / "cars.csv")
    weighted = compared("mpg ~ wt", "mpg ~ wt + hp", data=cars, variables={}, dataset={"survey": {"weights": "carb"}})
    copied = cars.loc[cars.index.repeat(cars.carb)]
    fit = weighted.results["comparisons"]["steps"]["models"]["m1"]["fit"]
    assert fit["r2"] == pytest.approx(copied.mpg.corr(copied.wt) ** 2)
    assert betas(weighted, "m1")["wt"] == pytest.approx(copied.mpg.corr(copied.wt))


def test_a_mixed_model_has_its_random_effects():
    models = "distance ~ age + (1 | Subject)", "distance ~ age + (age | Subject)"
    found = cells(compared(*models, data="jaw_growth", variables={"age": {"type": "numeric"}}))
    # lme4::lmer(REML = FALSE), and anova()
    assert (found["Intercept: SD by Subject"], found["Age: SD by Subject"]) == (["2.07", "2.19"], ["0.21"])
    assert (found["Residual SD"], found["χ² for change"]) == (["1.42", "1.31"], ["4.18"])


def schools():
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"school": list("abcdefghij") * 20} | {name: random.normal(size=200) for name in "uvwxy"})
    return frame.assign(y=frame.y + frame.x)


@pytest.mark.parametrize(("more", "row"), [([], ["Yes", "p"] * 2), ([" + v", " + v + w"], ["Yes"] * 4)])
def test_a_control_of_many_levels_takes_one_row(more, row):
    later = [{"formula": f"y ~ school + x{each}", "focus": ["x"]} for each in ("", *more)]
    report = compared("y ~ school", *later, data=schools(), variables={})
    found = cells(report)
    assert [cell.rstrip("*") if cell[0] == "Y" else "p" for cell in found["School (9 coefficients)"]] == row
    assert not any(label.startswith("School:") for label in found)
    assert "Yes = in the model" in report.notes(KEY)


def test_a_gain_too_small_to_round():
    frame = schools()
    report = compared("y ~ x", "y ~ x + u", data=frame.assign(y=frame.y + 200 * frame.x + frame.u), variables={})
    says(report, "explained less than 0.1% more of the variance in y, ΔR² < .001")


def test_an_uncentred_r2_is_no_share_of_variance():
    report = compared("mpg ~ 0 + wt", "mpg ~ 0 + wt + qsec")
    says(report, "Adding qsec (Model 2 vs. Model 1) improved the fit")
    assert "of the variance" not in report.under("Model Comparison: Steps")


def test_rivals_have_no_change_and_falling_steps_a_table_of_their_own():
    assert list(cells(compared("mpg ~ wt", "mpg ~ hp")))[-4:] == ["R²", "Adjusted R²", "AIC", "BIC"]
    report = compared("mpg ~ am + wt + hp", "mpg ~ am + wt", "mpg ~ am")
    assert "ΔR²" not in cells(report) and len(report.rows("steps.table.steps")) == 2


def test_a_conclusion_that_a_second_analysis_changes_is_marked():
    report = compared("mpg ~ am + wt + hp", {"formula": "mpg ~ hp * wt + am + I(wt^2)"} | CENTRED)
    assert "This conclusion changed without" in report.notes(KEY)


def test_a_step_names_only_what_is_new():
    report = compared("mpg ~ 1", "mpg ~ am / wt", "mpg ~ am * wt + hp")
    says(report, "(Model 2 vs. Model 1) explained 83% of the variance", "Adding hp (Model 3 vs. Model 2)")


def test_a_long_first_step_is_counted():
    controls = "mpg ~ am + wt + hp + drat + disp + wt:hp + am:wt"
    says(compared(controls, f"{controls} + qsec"), "In Model 1, seven terms explained")


def test_only_estimates_that_matter_are_followed_across_steps():
    variables = {"cyl": {"levels": {4: "four", 6: "six", 8: "eight"}}}
    report = compared("mpg ~ cyl + qsec", "mpg ~ cyl + qsec + wt", variables=variables)
    says(
        report,
        "With adjustment for wt, the difference between",
        "] (uncorrected for multiple comparisons)",
        "With the same adjustment",
    )
    assert "“qsec”" not in report.text
