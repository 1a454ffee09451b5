"""Every word of direction that a report can print, in both signs."""

import re

import numpy as np
import pandas as pd
import pytest
from document.known_truth import (
    DOSES,
    FULL,
    GRADES,
    HIGHER,
    INCREASED,
    X,
    alt,
    arms,
    both,
    exact,
    figure,
    says,
    signed,
    tallied,
)
from reporting import report_of

# Differences between groups


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(("reference", "other", "turn"), [("A", "B", 1), ("B", "A", -1)])
def test_two_means(sign, reference, other, turn):
    means = {"A": 20, "B": 20 + 5 * sign}
    report = report_of(arms(*means.values()), "y ~ arm", references={"arm": reference})
    word = "higher" if sign == turn else "lower"
    sides = f"{word} for arm {other} ({means[other]}.00) than for arm {reference} ({means[reference]}.00)"
    # The margin is t(6) × √(5/6 × 2/4) = 1.58.
    size = 5 * sign * turn
    for text in (report.under(), report.under("Results")):
        says(text, sides, f"difference = {signed(size)}, 95% CI [{signed(size - 1.58)}, {signed(size + 1.58)}]")


@HIGHER
@pytest.mark.parametrize(
    ("family", "subject", "few", "many", "ratios"),
    [
        ("binomial", "odds of y", {0: 40, 1: 20}, {0: 20, 1: 40}, ("OR = 4.00", "OR = 0.25")),
        ("poisson", "expected y", {1: 20, 3: 20}, {3: 20, 5: 20}, ("RR = 2.00", "RR = 0.50")),
        ("quasipoisson", "expected y", {1: 20, 3: 20}, {3: 20, 5: 20}, ("RR = 2.00", "RR = 0.50")),
        ("negative_binomial", "expected y", {1: 30, 9: 30}, {2: 30, 18: 30}, ("RR = 2.00", "RR = 0.50")),
    ],
)
def test_two_odds_or_rates(sign, word, family, subject, few, many, ratios):
    a, b = (few, many)[::sign]
    report = report_of(tallied(A=a, B=b), {"formula": "y ~ arm", "family": family})
    says(report.under("Results"), subject, f" {word} for arm B", "than for arm A", ratios[sign < 0])


@pytest.mark.parametrize(("event", "word"), [("ill", "higher"), ("well", "lower")])
def test_the_odds_are_those_of_the_event(event, word):
    data = tallied(A={"ill": 20, "well": 40}, B={"ill": 40, "well": 20})
    report = report_of(data, {"formula": "y ~ arm", "family": "binomial", "event": event})
    b, a = ("66.7%", "33.3%")[:: 1 if event == "ill" else -1]
    says(report.under("Results"), f"odds of y being “{event}” were {word} for arm B", b, "than for arm A", a)


@both("word, ratio", ("higher", "2.00"), ("lower", "0.50"))
@pytest.mark.parametrize("function", ["log", "log2", "log10"])
def test_two_geometric_means(sign, word, ratio, function):
    data = arms(30, 30 + 10 * sign)
    report = report_of(data.assign(y=2 ** (data.y / 10)), f"{function}(y) ~ arm")
    says(
        report.under("Results"), "geometric mean", f"was {word} for arm B", "than for arm A (8.00)", f"ratio = {ratio}"
    )


@both("word, ratio, ends", ("higher", "3.00", "AB"), ("lower", "0.33", "BA"))
def test_an_ordinal_outcome(sign, word, ratio, ends):
    # The cumulative odds are 1 and 3 in one arm, and 1/3 and 1 in the other.
    a, b = ({"poor": 40, "fair": 20, "good": 20}, {"poor": 20, "fair": 20, "good": 40})[::sign]
    report = report_of(tallied(A=a, B=b), {"formula": "y ~ arm", "family": "ordinal"}, GRADES, report=FULL)
    says(report.text, f"odds of higher y were {word} for arm B than for arm A, OR = {ratio}")
    says(report.text, "were ordered poor < fair < good.")
    low, high = (f"for arm {arm}" for arm in ends)
    says(report.text, "probability of the top category of y, “good,”", " 25.0%", low, " 50.0%", high)
    says(alt(report, "main.means.arm"), "The highest level is good.")
    says(alt(report, "main.means.arm"), "from .25", low, "to .50", high)
    says(report.notes("main.table.thresholds"), "log odds that y is at or below the first of the two levels")
    cuts = [row[:2] for row in report.rows("main.table.thresholds")]
    assert cuts == [["poor | fair", "0.00" if sign > 0 else "−1.10"], ["fair | good", "1.10" if sign > 0 else "0.00"]]
    says(report.text, f"logit P(y ≤ j) = thresholdj − ({'−' * (sign < 0)}1.09")


@both("top, bottom, word", ("C", "A", "higher"), ("A", "C", "lower"))
def test_several_means(sign, top, bottom, word):
    report = report_of(arms(20 - 4 * sign, 20, 20 + 4 * sign), "y ~ arm", report=FULL)
    says(report.under("Estimated Means"), "ranged from 16.00", f"for arm {bottom} to 24.00", f"for arm {top}")
    says(alt(report, "main.means.arm"), "from 16.00", f"for arm {bottom} to 24.00", f"for arm {top}")
    pairs = report.under("Pairwise Comparisons")
    for level, versus, size in (("B", "A", 4), ("C", "A", 8), ("C", "B", 4)):
        says(pairs, f"{word} for arm {level}", f"than for arm {versus}", f"difference = {signed(size * sign)}")
    assert [row[0] for row in report.rows("main.table.pairs")] == ["B − A", "C − A", "C − B"]
    assert [row[1] for row in report.rows("main.table.pairs")] == [
        "−" * (sign < 0) + f"{size}.00" for size in (4, 8, 4)
    ]


@both("low, high", ("C − B, at 2.00", "C − A, at 7.00"), ("C − A, at −7.00", "C − B, at −2.00"))
def test_the_ends_of_a_forest_plot(sign, low, high):
    report = report_of(arms(20, 20 + 5 * sign, 20 + 7 * sign), "y ~ arm", report={"figures": ["pairs", "coefficients"]})
    says(alt(report, "main.pairs.arm"), f"The lowest is {low}")
    says(alt(report, "main.pairs.arm"), f"The highest is {high}")
    first, last = "BC"[::sign]
    says(alt(report, "main.coefficients"), f"The lowest is arm: {first} − A", f"the highest is arm: {last} − A")


@both("first, last", (["0", "16"], ["16", "0"]), (["16", "0"], ["0", "16"]))
def test_the_tally_of_very_many_pairs(sign, first, last):
    report = report_of(arms(*(100 + 5 * sign * step for step in range(17))), "y ~ arm")
    heads = ["".join(run.text for run in column.head) for column in report.table("main.table.pairs.arm").columns]
    assert heads[1:3] == ["Significantly higher", "Significantly lower"]
    rows = report.rows("main.table.pairs.arm")
    assert (rows[0][:3], rows[-1][:3]) == (["A", *first], ["Q", *last])


@HIGHER
def test_planned_comparisons(sign, word):
    data, weights = arms(20, 20 + 2 * sign, 20 + 6 * sign), {"A": "-1/2", "B": "-1/2", "C": "1"}
    claim = "“new,”", f"{word} for arm C than for the average of", "A and B", f"difference = {signed(5 * sign)}"
    says(report_of(data, {"formula": "y ~ arm", "contrasts": {"new": {"arm": weights}}}).text, *claim)
    coding = {"arm": {"scheme": "custom", "hypotheses": {"new": weights}}}
    says(report_of(data, "y ~ arm", coding=coding).text, *claim)


@pytest.mark.parametrize("sign", [1, -1])
def test_what_a_recoded_coefficient_means(sign):
    models = {"first": {"formula": "y ~ arm"}, "again": {"formula": "y ~ arm", "coding": {"arm": "helmert_forward"}}}
    report = report_of(arms(20, 20 + 2 * sign, 20 + 7 * sign), models, {"arm": {"levels": list("ABC")}})
    says(report.under("Model 2: Again"), f"b = {signed(-4.5 * sign)}", "arm A minus", "B and C")


@pytest.mark.parametrize(
    ("scheme", "words", "estimates"),
    [
        ("helmert", "the mean of the earlier levels", [2, 6, 12]),
        ("helmert_forward", "the mean of the later levels", [-8, -9, -8]),
        ("successive", "the one before it", [2, 5, 8]),
    ],
)
def test_earlier_and_later_levels(scheme, words, estimates):
    levels = {"arm": {"levels": list("ABCD")}}
    report = report_of(arms(10, 12, 17, 25), "y ~ arm", levels, coding={"arm": scheme})
    says(report.text, f"compared each level of arm with {words}")
    assert [row["estimate"] for row in report.results["models"]["main"]["coefficients"][1:]] == pytest.approx(estimates)


@both("a, b", ("higher", "lower"), ("lower", "higher"))
def test_simple_effects_that_cross(sign, a, b):
    data = exact(lambda arm, site: 20 + sign * (arm == "B") * {"N": 3, "S": -5}[site], arm="AB", site="NS")
    report = report_of(data, "y ~ arm * site")
    says(report.text, "For site N", f"{a} for arm B", "than for arm A", f"difference = {signed(3 * sign)}")
    says(report.text, "For site S", f"{b} for arm B", "than for arm A", f"difference = {signed(-5 * sign)}")
    [row] = [row for row in report.results["models"]["main"]["coefficients"] if row["term"] == "arm:site"]
    assert row["estimate"] == pytest.approx(-8 * sign)
    says(row["meaning"], "change from site N to site S", "(arm B minus arm A)")


# Trends and curves


def doses(*means):
    by_dose = dict(zip(DOSES["dose"]["levels"], means, strict=True))
    data = exact(lambda dose: by_dose[dose], dose=by_dose)
    return report_of(data, "y ~ dose", DOSES, coding={"dose": "polynomial"}).under("Results")


@both("word", "rising", "falling")
def test_a_linear_trend(sign, word):
    text = doses(20 - 5 * sign, 20, 20 + 5 * sign)
    says(text, f"a {word} linear trend", f"change = {signed(sign * 5)} per level")
    assert "quadratic trend across" not in text


@both("word", "convex", "concave")
def test_a_quadratic_trend(sign, word):
    text = doses(20, 20 - 5 * sign, 20)
    says(
        text,
        "a significant quadratic trend",
        f"which was {word}",
        f"t(9) = {signed(sign * 80**0.5)}",
    )
    assert not re.search("rising|falling", text)


@pytest.mark.parametrize(
    ("sign", "turn", "words"),
    [
        (1, -2, "steepening as x rose"),
        (-1, -2, "steepening as x rose"),
        (1, 8, "flattening as x rose"),
        (-1, 8, "flattening as x rose"),
        (1, 1, "with a fitted minimum where x was about 1.0"),
        (-1, 5, "with a fitted maximum where x was about 5.0"),
        (1, 3, "with a fitted minimum where x was about 3.0"),
        (-1, 3, "with a fitted maximum where x was about 3.0"),
    ],
)
def test_a_curve(sign, turn, words):
    data = exact(lambda x: 99 + sign * (x - turn) ** 2, x=X)
    summary = report_of(data, "y ~ x + I(x^2)").under()
    says(summary, f"The relation between x and y was curved, {words}.")
    for side, name in ((-1, "−"), (1, "+")):
        slope = 2 * sign * (3 + side * data.x.std() - turn)
        assert re.search(rf"\(M \{name} 1 SD\), the curve for mean y was [\w ]+, b = {signed(slope)}", summary)
        if abs(slope) > 1:
            says(summary, f"(M {name} 1 SD), the curve for mean y was {'rising' if slope > 0 else 'falling'},")


# Slopes


@both("word, end, joint", ("increased", "higher than", "+"), ("decreased", "lower than", "−"))
def test_one_slope(sign, word, end, joint):
    report = report_of(exact(lambda x: 20 + 2 * sign * x, x=X), "y ~ x", report=FULL)
    for text in (report.under(), report.under("Slopes")):
        says(text, f"{word} with x, b = {signed(2 * sign)} per unit")
    says(alt(report, "main.slopes.x"), f"ends {end} it starts")
    says(report.text, "predicted y = 20.00", f" {joint} 2.00", " × x")


@both("start", "20.00", "−20.00")
def test_the_first_sign_of_an_equation(sign, start):
    says(report_of(exact(lambda x: 20 * sign + 2 * x, x=X), "y ~ x", report=FULL).text, f"predicted y = {start}")


@INCREASED
@pytest.mark.parametrize(
    ("function", "base", "step"),
    [("log2", 2, "doubling"), ("log10", 10, "tenfold increase"), ("log", 2, "doubling")],
)
def test_a_slope_along_a_logarithm(sign, word, function, base, step):
    data = exact(lambda x: 20 + 3 * sign * np.log(x) / np.log(base), x=[0.5, 1.5, 7.5, 30.5])
    says(report_of(data, f"y ~ {function}(x)").under(), f"{word} with x, ", f" = {signed(3 * sign)} per {step}")


@both("word, ratio", ("increased", "2.00"), ("decreased", "0.50"))
@pytest.mark.parametrize("function", ["log", "log2", "log10"])
@pytest.mark.parametrize(
    ("term", "xs", "step"),
    [
        ("x", [0.5, 1.5, 2.5, 3.5], "unit"),
        ("x", [50.5, 150.5, 250.5, 350.5], "100 units"),
        ("log(x)", [0.75, 1.5, 3, 6], "doubling"),
    ],
)
def test_a_ratio_along_a_number(sign, word, ratio, function, term, xs, step):
    data = exact(lambda x: 9 * sign * xs.index(x), x=xs)
    report = report_of(data.assign(y=2 ** (data.y / 9)), f"{function}(y) ~ {term}")
    says(report.under(), f"{word} with x, ratio = {ratio}", f" per {step},")


@HIGHER
def test_an_offset_is_taken_from_the_outcome(sign, word):
    data = exact(lambda arm, x: 20 + 2 * sign * (arm == "B"), arm="AB", x=X)
    data["x"] -= 9 * sign * (data.arm == "B")
    report = report_of(data.assign(y=data.y + data.x), "y ~ arm + offset(x)")
    says(report.under(), "y minus x", f"{word} for arm B", "than for arm A", f"difference = {signed(2 * sign)}")


@both("up, down", ("abcd", "efg"), ("efg", "abcd"))
def test_many_slopes(sign, up, down):
    def mean(a, b, c, d, e, f, g):
        return 50 + sign * (a + b + c + d - e - f - g)

    data = exact(mean, **dict.fromkeys("abcdefg", (0.5, 2.5)))
    report = report_of(data, "y ~ a + b + c + d + e + f + g", {name: {"type": "numeric"} for name in "abcdefg"})
    assert re.findall(r"increased with (\w), b = 1.00", report.under("Results")) == list(up)
    assert re.findall(r"decreased with (\w), b = −1.00", report.under("Results")) == list(down)


@INCREASED
def test_one_number_moderates_another(sign, word):
    report = report_of(exact(lambda x, z: 99 + 2 * sign * x * z, x=X, z=X), "y ~ x * z")
    says(report.text, "The slope of mean y on x depended on z")
    sd = np.std(X * 24, ddof=1)
    for z, place in ((3 - sd, "M − 1 SD"), (3, "M"), (3 + sd, "M + 1 SD")):
        says(report.text, f"z at {z:.2f} ({place})", f"{word} with x, b = {signed(2 * sign * z)} per unit")


def lines(*slopes, focus=(), **settings):
    """They meet at the mean of x, 3."""
    by_arm = dict(zip("ABCDEFG", slopes, strict=False))
    data = exact(lambda arm, x: 50 + by_arm[arm] * (x - 3), arm=by_arm, x=X)
    return report_of(data, {"formula": "y ~ arm * x", "focus": list(focus)}, **settings)


@both("a, b", ("decreased", "increased"), ("increased", "decreased"))
def test_slopes_by_group(sign, a, b):
    report = lines(-sign, 3 * sign, report=FULL)
    says(report.under("Slopes"), "For arm A", f"{a} with x, b = {signed(-sign)} per unit")
    says(report.under("Slopes"), "For arm B", f"{b} with x, b = {signed(3 * sign)} per unit")
    [(label, difference, *_)] = report.rows("main.table.slope_differences.arm:x")
    assert "B − A" in label and difference == signed(4 * sign)


@both("low, high", ("A", "E"), ("E", "A"))
def test_the_range_of_many_slopes(sign, low, high):
    text = lines(*(sign * slope for slope in (-4, -2, 1, 2, 4))).under("Results")
    says(text, "ranged from −4.00", f"for arm {low} to 4.00", f"for arm {high}")


@pytest.mark.parametrize(
    ("slopes", "words"),
    [
        ((1, 2, 3), "the lines rise"),
        ((-1, -2, -3), "the lines fall"),
        ((1, 2, -3), "the line rises for two and falls for one"),
        ((-1, -2, 3), "the line rises for one and falls for two"),
    ],
)
def test_lines_in_a_figure(slopes, words):
    says(alt(lines(*slopes), "main.slopes.arm:x"), words)


@both("end", "higher than", "lower than")
def test_the_line_of_an_ordinal_outcome(sign, end):
    counts = [{"poor": 20 - 3 * sign * step, "fair": 10, "good": 20 + 3 * sign * step} for step in range(4)]
    data = pd.concat([tallied(A=of).assign(x=x) for x, of in zip(X, counts, strict=False)], ignore_index=True)
    says(alt(report_of(data, {"formula": "y ~ x", "family": "ordinal"}, GRADES), "main.slopes.x"), f"ends {end} it")


@both("word, ratio", ("increased", "2.00"), ("decreased", "0.50"))
def test_rates_that_run_against_the_counts(sign, word, ratio):
    # Each step of x doubles or halves the rate, while the exposure changes fourfold the other way.
    rows = [(x, base * 4 ** (2 - sign * (x - 2))) for x in range(5) for base in (1, 3, 5)]
    data = pd.DataFrame([{"x": x, "t": t, "y": t * 2 ** (2 + sign * (x - 2))} for x, t in rows])
    variables = {name: {"type": "numeric"} for name in data}
    report = report_of(data, {"formula": "y ~ x + offset(log(t))", "family": "poisson"}, variables)
    says(report.under(), f"rate of y {word} with x, RR = {ratio}", " per unit,")
    [points] = [mark.centres for mark in figure(report, "main.slopes.x").drawing.marks if hasattr(mark, "centres")]
    heights = [-down for _, down in sorted(set(zip(*np.round([points[::2], points[1::2]], 1), strict=True)))]
    assert list(np.sign(np.diff(heights))) == [sign] * 4


@both("outside, inside", ("+", "−"), ("−", "+"))
def test_a_probe_that_leaves_the_data_is_no_finding(sign, outside, inside):
    # The values crowd at one end, which is then less than 1 SD from their mean.
    data = exact(lambda arm, x: 50 + 2 * x * (arm == "B"), arm="AB", x=[sign * x for x in (0.5, 8.5, 9, 9.5, 10)])
    text = report_of(data, {"formula": "y ~ arm * x", "focus": ["arm"]}).under("Results")
    assert f"(M {inside} 1 SD)" in text and f"(M {outside} 1 SD)" not in text


@pytest.mark.parametrize(("term", "origin"), [("x", 0), ("log(x)", 1)])
def test_the_point_that_an_intercept_refers_to(term, origin):
    data = exact(lambda x: 20 + 2 * (np.log(x) if origin else x), x=X if origin else [-1.5, 0.5, 2.5])
    says(report_of(data, f"y ~ {term}", report=FULL).under("Coefficients"), f"with x at {origin}: 20.00")


@both("below, above", ("lower", "higher"), ("higher", "lower"))
def test_one_sd_either_side_of_the_mean(sign, below, above):
    report, sd = lines(0, 2 * sign, focus=["arm"]), np.std(X * 8, ddof=1)
    gap = f"{2 * sd:.2f}"
    says(report.text, f"x at {3 - sd:.2f} (M − 1 SD)", f"{below} for arm B than for arm A", signed(-2 * sd * sign))
    says(report.text, f"x at {3 + sd:.2f} (M + 1 SD)", f"{above} for arm B than for arm A", signed(2 * sd * sign))
    rows = [row for row in report.rows("main.table.probes.arm:x") if "SD" in row[0]]
    assert [(re.search("M . 1 SD", row[0])[0], row[1]) for row in rows] == [
        ("M − 1 SD", "−" * (sign > 0) + gap),
        ("M + 1 SD", "−" * (sign < 0) + gap),
    ]


# Models side by side


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize(
    ("direct", "verb", "words"),
    [(2, "moved", "50% nearer to zero"), (6, "moved", "50% further from zero"), (-2, "changed direction,", "CI")],
)
def test_a_coefficient_after_adjustment(sign, direct, verb, words):
    # x is 1 higher in arm B, and makes up the rest of a crude difference of 4.
    data = exact(lambda arm, x: 50 + sign * (4 * (arm == "B") + (4 - direct) * x), arm="AB", x=[-0.5, 0.25, 0.5] * 9)
    data["x"] += data.arm == "B"
    models = {"crude": {"formula": "y ~ arm"}, "adjusted": {"formula": "y ~ arm + x"}}
    text = report_of(data, models, comparisons={"both": {"models": list(models)}}).text
    says(text, f"{verb} from {signed(4 * sign)} to {signed(direct * sign)}", words)


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize(
    ("slope", "verdict", "best"),
    [(2, "explained a further", "adjusted"), (0, "did not explain significantly more", "crude")],
)
def test_the_better_model(order, slope, verdict, best):
    data = exact(lambda arm, x: 20 + 3 * (arm == "B") + slope * x, arm="AB", x=X)
    models = dict([("crude", {"formula": "y ~ arm"}), ("adjusted", {"formula": "y ~ arm + x"})][::order])
    called = {name: f"Model {number}" for number, name in enumerate(models, 1)}
    text = report_of(data, models, comparisons={"both": {"models": list(models)}}, report={"detail": "full"}).text
    says(text, f"Adding x ({called['adjusted']} vs. {called['crude']}) {verdict}")
    says(text, f"Both AIC and BIC were lowest for {called[best]}.")


def test_aic_and_bic_can_disagree():
    # x lowers −2 log-likelihood by 48 ln(1 + 0.12² × 2.917 / 0.625) = 3.1: more than AIC's 2, less than BIC's ln 48.
    data = exact(lambda arm, x: 20 + 3 * (arm == "B") + 0.12 * x, arm="AB", x=X)
    models = {"crude": {"formula": "y ~ arm"}, "adjusted": {"formula": "y ~ arm + x"}}
    text = report_of(data, models, comparisons={"both": {"models": list(models)}}, report={"detail": "full"}).text
    says(text, "AIC was lowest for Model 2, and BIC for Model 1.")


@pytest.mark.parametrize(("events", "words"), [(40, "fitted"), (20, "did not fit")])
def test_better_than_no_predictors(events, words):
    data = tallied(A={0: 40, 1: 20}, B={0: 60 - events, 1: events})
    data = pd.concat([data.assign(site=site) for site in "NS"], ignore_index=True)
    text = report_of(data, {"formula": "y ~ arm + site", "family": "binomial"}, report=FULL).text
    says(text, f"as a whole {words} significantly better than one without predictors")


# The sample and the checks


@pytest.mark.parametrize(("end", "words", "kept"), [("min", "at least", 16), ("max", "at most", 12)])
def test_the_ends_of_a_subset(end, words, kept):
    report = report_of(exact(lambda x: x, x=X), {"formula": "y ~ x", "subset": {"x": {end: 2.5}}})
    says(report.text, f"x of {words} 2.5")
    assert report.results["models"]["main"]["n"] == kept


@pytest.mark.parametrize(("lost", "words"), [(6, ["25"]), (18, ["75"]), (2, [])])
def test_the_share_of_rows_that_is_missing(lost, words):
    data = exact(lambda x: x, x=X).sample(frac=1, random_state=0, ignore_index=True)
    data.loc[: lost - 1, "y"] = np.nan
    text = report_of(data, "y ~ x", {"y": {"type": "numeric"}}).under()
    assert re.findall(r"Missing values removed (\d+)\.0% of the observations", text) == words


@both("words", "skewness 2.67", "skewness −2.67")
def test_skewness(sign, words):
    # One in ten apart from the rest: (1 − 2p) / √(p(1 − p)) = 0.8 / 0.3.
    of = {20.5: 45, 20.5 + 9 * sign: 5}
    says(report_of(tallied(A=of, B=of), {"formula": "y ~ arm", "family": "gaussian"}).text, words)


@pytest.mark.parametrize("wide", "AB")
def test_the_largest_sd_over_the_smallest(wide):
    data = pd.concat([arms(0, 0)] * 10, ignore_index=True)
    report = report_of(data.assign(y=data.y * np.where(data.arm == wide, 4, 1)), "y ~ arm")
    says(report.text, "with SDs varying 4.0-fold")


@pytest.mark.parametrize(
    ("counts", "spread", "zeros"),
    [
        ({0: 30, 10: 30}, "The counts were overdispersed", "There were more zeros than the model predicts (60 obs"),
        # Pearson’s χ² is 2 × (58 × (1/30)² + 2 × (29/30)²) / (31/30) = 3.74, on 118 df.
        (
            {1: 58, 2: 2},
            "The counts varied 0.03 times as much",
            "There were fewer zeros than the model predicts (0 observed",
        ),
    ],
)
def test_counts_that_vary_more_or_less_than_poisson(counts, spread, zeros):
    data = tallied(A=counts, B=counts)
    text = report_of(data, {"formula": "y ~ arm", "family": "poisson"}, {"y": {"type": "numeric"}}, report=FULL).text
    says(text, spread)
    says(text, zeros)


@pytest.mark.parametrize(("always", "words"), [(0, "always zero"), (10, "at its maximum")])
def test_the_end_at_which_a_group_is_stuck(always, words):
    data = tallied(A={3: 5, 5: 5, 6: 5}, B={always: 15}, C={2: 5, 7: 5}).assign(n=10)
    model = {"formula": "y ~ arm", "family": "binomial", "trials": "n"}
    says(report_of(data, model, {"y": {"type": "numeric"}}).text, f"was {words} for arm B")


@both("r", ".60", "−.60")
def test_one_correlation(sign, r):
    data = exact(lambda x, z: x + z, x=X, z=X)
    data["z"] = 3 * sign * data.x + 4 * data.z
    report = report_of(data, "y ~ x + z", report={"figures": ["correlations"]})
    notes = "".join(run.text for note in figure(report, "main.correlations").notes for run in note)
    says(" ".join(notes.split()), f"r = {r}")


@both("word", "Positive", "Negative")
def test_the_key_to_many_correlations(sign, word):
    random = np.random.default_rng(0)
    data = pd.DataFrame(random.normal(size=(200, 25)), columns=[*(f"x{i}" for i in range(24)), "y"])
    data["x1"] += 9 * sign * data.x0
    report = report_of(data, "y ~ " + " + ".join(data.columns[:-1]), report={"figures": ["correlations"]})
    marks = figure(report, "main.correlations").drawing.marks
    markers = [mark for mark in marks if hasattr(mark, "centres")]
    [label] = [mark for mark in marks if hasattr(mark, "text") and mark.text[0].text == word]
    beside = [mark for mark in markers if abs(mark.centres[1] - label.y) < 8 and mark.centres[0] < label.x]
    key, largest = max(beside, key=lambda mark: mark.centres[0]), max(markers, key=lambda mark: mark.size)
    assert (largest.shape, largest.colour) == (key.shape, key.colour) and largest is not key
