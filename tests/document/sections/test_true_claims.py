"""Each claim is worked out again from the predictions of statsmodels' own fit, on seeded designs, codings and families.

What a claim calls "adjusted" is held at random values, so a condition that it fails to name makes the test fail.
"""

import random
import re
from collections import Counter
from itertools import product

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
from analysing import results_of
from reporting import WORDING
from statsmodels.miscmodels.ordinal_model import OrderedModel

from catreport.claims import kinds
from catreport.claims.judging import Judge
from catreport.claims.orientation import facing_references
from catreport.claims.stories import stories_of
from catreport.document.sections.telling import Voice
from catreport.wording.meanings import explain
from catreport.wording.numbers import words
from catreport.wording.text import legible
from catreport.wording.vocabulary import Vocabulary

LEVELS = {"a": ["a1", "a2", "a3", "a4"], "b": ["b1", "b2"], "c": ["c1", "c2", "c3"]}
# Each as the sum of its crossings. "xx" is the square of x, and "lz" the log of z.
DESIGNS = [
    *("a", "b + x", "a + c + lz", "a*b", "b*c + x", "b*x", "c*x + b", "b*c + b*a", "b*a*c", "x*z + b", "x + xx + b"),
    *("b*c + b*x", "c*lz", "b*c*x"),
]
OUTCOMES = [("gaussian", "y"), ("gaussian", "log(y)"), ("binomial", "y"), ("poisson", "y"), ("ordinal", "y")]
SCHEMES = ["treatment", "sum", "helmert", "polynomial", "successive", "weighted_sum"]
SCALES = {"log(y)": "ratio", "binomial": "OR", "ordinal": "OR", "poisson": "RR"}


def columns_of(frame, design):
    """A design matrix of indicators, with far more columns than its rank."""
    numbers = {"x": frame["x"], "z": frame["z"], "xx": frame["x"] ** 2, "lz": np.log(frame["z"])}
    parts = {name: [1, values] for name, values in numbers.items()}
    parts |= {name: [frame[name] == level for level in levels] for name, levels in LEVELS.items()}
    crossings = (product(*map(parts.get, term.split("*"))) for term in design.split(" + "))
    ones = np.ones(len(frame["x"]))
    return np.array([np.prod([ones * each for each in cell], axis=0) for cells in crossings for cell in cells]).T


class Truth:
    """A seeded study, and the linear predictor that statsmodels finds for it."""

    def __init__(self, seed):
        self.pick, draw, n = random.Random(seed), np.random.default_rng(seed), 700
        self.design, (self.family, self.outcome) = DESIGNS[seed % len(DESIGNS)], self.pick.choice(OUTCOMES)
        self.frame = pd.DataFrame({name: draw.choice(levels, n) for name, levels in LEVELS.items()})
        self.frame = self.frame.assign(x=draw.uniform(-1, 2, n), z=draw.uniform(1, 3, n))
        matrix = columns_of({name: np.array(values) for name, values in self.frame.items()}, self.design)
        signal = matrix @ draw.normal(size=matrix.shape[1])
        signal = 0.7 * (signal - signal.mean()) / signal.std()
        latent = signal + draw.logistic(size=n)
        y = {
            "gaussian": np.exp(latent / 3),
            "binomial": (latent > 0) * 1,
            "poisson": draw.poisson(np.exp(1 + signal)),
            "ordinal": np.digitize(latent, [-1, 1]),
        }[self.family]
        self.frame["y"] = y
        self.coefficients = self.fit(matrix, np.log(y) if self.outcome == "log(y)" else y)
        self.predictors = [name for name in "abcxz" if name in self.design]

    def fit(self, matrix, y):
        """Up to a constant, which no comparison needs."""
        _, sizes, axes = np.linalg.svd(matrix - matrix.mean(axis=0), full_matrices=False)
        basis = (axes.T / sizes * np.sqrt(len(y)))[:, sizes > 1e-8]
        x = (matrix - matrix.mean(axis=0)) @ basis
        if self.family == "ordinal":
            return basis @ OrderedModel(y, x, distr="logit").fit(method="bfgs", gtol=1e-5, disp=0).params[: x.shape[1]]
        family = {"gaussian": sm.families.Gaussian, "binomial": sm.families.Binomial, "poisson": sm.families.Poisson}
        return basis @ sm.GLM(y, sm.add_constant(x), family[self.family]()).fit().params[1:]

    def results(self):
        factors, pick = [name for name in self.predictors if name in LEVELS], self.pick
        options = {
            "family": self.family,
            "coding": {name: pick.choice(SCHEMES) for name in factors},
            "focus": pick.sample(self.predictors, pick.randint(0, min(2, len(self.predictors)))),
            "adjust": pick.choice(["tukey", "holm", "none"]),
        }
        options["references"] = {
            name: pick.choice(LEVELS[name]) for name in factors if options["coding"][name] == "treatment"
        }
        if self.design.startswith("b*c"):
            weights = {"b1:c1": 1, "b2:c1": -1, "b1:c3": -1, "b2:c3": 1}
            options["contrasts"] = {"gap": {"b:c": weights}, "ends": {"c": {"c1": 1, "c3": -1}}}
        formula = f"{self.outcome} ~ {self.design.replace('xx', 'I(x^2)').replace('lz', 'log(z)')}"
        return results_of(self.frame, formula, {name: {"levels": LEVELS[name]} for name in factors}, **options)

    def under(self, conditions):
        """The prediction for some values, under a claim's conditions."""
        fixed = {name: self.pick.choice(levels) for name, levels in LEVELS.items()}
        fixed |= {name: self.pick.uniform(1, 2) for name in "xz"}
        fixed |= {name: self.frame[name].mean() for name in conditions.at_means} | conditions.at
        fixed |= {conditions.probe.column: conditions.probe.value} if conditions.probe else {}
        cells = [
            dict(zip(conditions.averaged, each, strict=True)) for each in product(*map(LEVELS.get, conditions.averaged))
        ]

        def predict(**values):
            rows = [fixed | cell | values for cell in cells]
            frame = {name: np.array([row[name] for row in rows]) for name in fixed}
            return (columns_of(frame, self.design) @ self.coefficients).mean()

        return predict


def close(value):
    return pytest.approx(value, abs=2e-3)


def assert_direction(claim, value, said, up, down):
    if claim.verdict.significant:
        assert (up if value > 0 else down) in said and (down if value > 0 else up) not in said
    else:
        assert re.search("not? (differ )?significant", said) and up not in said and down not in said


def assert_scale(truth, row, said):
    symbol = SCALES.get(truth.outcome) or SCALES.get(truth.family)
    shown = float(re.search(rf"\b{symbol or '(?:difference|b)'} = (−?[\d.]*\d)", said)[1].replace("−", "-"))
    assert shown == pytest.approx(np.exp(row["estimate"]) if symbol else row["estimate"], abs=0.0051)


def check_difference(truth, claim, said):
    predict = truth.under(claim.conditions)
    value = predict(**claim.first.levels) - predict(**claim.second.levels)
    assert claim.row["estimate"] == close(value)
    assert_direction(claim, value, said, " higher for", " lower for")
    first, second = (said.rindex(*side.levels.values()) for side in (claim.first, claim.second))
    assert first < second
    assert_scale(truth, claim.row, said)
    if claim.first.mean is not None:
        assert (claim.first.mean > claim.second.mean) == (value > 0)


def check_double_difference(truth, claim, said):
    predict = truth.under(claim.conditions)
    here, there = (
        np.subtract(*(predict(**place, **{claim.factor: level}) for level in claim.levels)) for place in claim.places
    )
    assert claim.row["estimate"] == close(here - there)
    if claim.parts:
        assert [row["estimate"] for row in claim.parts] == close([here, there])
        assert ("did not differ" in said) != claim.verdict.significant
    else:
        assert_direction(claim, here - there, said, "was higher", "was lower")


def check_places(truth, claim, said):
    row = claim.rows[0]
    for place in claim.places:
        predict = truth.under(place)
        value = predict(**{row["factor"]: row["level"]}) - predict(**{row["factor"]: row["versus"]})
        assert_direction(claim, value, said, "significantly higher", "significantly lower")
        assert all(level in said for level in claim.named)
    assert claim.named or claim.everywhere or f"In {words(len(claim.places))} of the {words(claim.total)} " in said


def check_pattern(truth, claim, said):
    for predict, clause in product(map(truth.under, claim.places or [claim.conditions]), claim.clauses):
        for one, other in product(clause.levels, clause.than):
            assert (predict(**{claim.factor: one}) > predict(**{claim.factor: other})) == clause.higher
    assert re.findall("(higher|lower) for", said) == ["higher" if each.higher else "lower" for each in claim.clauses]


def check_mean_range(truth, claim, said):
    predict = truth.under(claim.conditions)
    values = [predict(**row["levels"]) for row in claim.means]
    assert [predict(**row["levels"]) for row in (claim.lowest, claim.highest)] == close([min(values), max(values)])


def check_slope(truth, claim, said):
    predict, column = truth.under(claim.conditions), "z" if "z" in claim.atom else "x"
    # Half a unit to each side gives a parabola's tangent exactly.
    middle = truth.frame[column].mean() if column in claim.conditions.at_means else truth.pick.uniform(1, 2)
    if claim.conditions.probe and claim.conditions.probe.column == column:
        middle = claim.conditions.probe.value
    ends = np.array([middle + 0.5, middle - 0.5])
    value = np.subtract(*(predict(**{column: end}) for end in (np.exp(ends) if "log" in claim.atom else ends)))
    assert claim.row["estimate"] == close(value)
    assert_direction(
        claim, value, said, *(("was rising", "was falling") if claim.is_tangent else ("increased", "decreased"))
    )
    if "log" not in claim.atom:
        assert_scale(truth, claim.row, said)


def check_significance(truth, claim, said):
    predict, row = truth.under(claim.conditions), claim.region
    if "variable" in row:
        sides, words = [{row["variable"]: value} for value in (2, 1)], ("increased", "decreased")
    else:
        sides, words = [{row["factor"]: row[side]} for side in ("level", "versus")], ("higher", "lower")
    rises = [
        np.subtract(*(predict(**side, **{row["moderator"]: span[end]}) for side in sides)) > 0
        for span in row["spans"]
        for end in ("low", "high")
    ]
    assert rises[::2] == rises[1::2]
    assert re.findall("|".join(words), said.replace("odds of higher", "")) == [words[not each] for each in rises[::2]]


def check_curve(truth, claim, said):
    predict = truth.under(claim.conditions)
    steps = np.diff([predict(x=x) for x in np.linspace(truth.frame.x.min(), truth.frame.x.max(), 9)])
    if "bending" in said:
        assert ("bending upward" in said) == (steps[-1] > steps[0])
    elif claim.turn is None:
        assert len(set(np.sign(steps))) == 1 and ("steepening" in said) == (abs(steps[-1]) > abs(steps[0]))
    else:
        assert predict(x=claim.turn - 0.5) == close(predict(x=claim.turn + 0.5))
        assert ("maximum" if predict(x=claim.turn) > predict(x=claim.turn + 0.5) else "minimum") in said


def check_trend(truth, claim, said):
    predict = truth.under(claim.conditions)
    means = [predict(**{claim.factor: level}) for level in LEVELS[claim.factor]]
    leading = np.polyfit(range(len(means)), means, degree := claim.row["degree"])[0]
    assert degree > 1 or claim.row["estimate"] == close(leading)
    if degree <= 2 and claim.verdict.significant:
        assert (("falling", "rising"), ("concave", "convex"))[degree - 1][int(leading > 0)] in said


CHECKS = {
    kinds.Difference: check_difference,
    kinds.DoubleDifference: check_double_difference,
    kinds.Places: check_places,
    kinds.Pattern: check_pattern,
    kinds.MeanRange: check_mean_range,
    kinds.Slope: check_slope,
    kinds.Significance: check_significance,
    kinds.Curve: check_curve,
    kinds.Trend: check_trend,
}


@pytest.mark.filterwarnings("ignore::RuntimeWarning", "ignore::statsmodels.tools.sm_exceptions.ModelWarning")
def test_every_claim_follows_from_the_predictions():
    met = Counter()
    for seed in range(8 * len(DESIGNS)):
        truth = Truth(seed)
        model = facing_references(explain(WORDING, truth.results()))
        v = Vocabulary(WORDING, model)
        voice = Voice(brief=False, thorough=False, valued=True, warned=False, controls="named")
        for claim in (claim for story in stories_of(Judge(model)) for claim in story.claims if type(claim) in CHECKS):
            said = legible(WORDING.say(f"claims.{claim.macro}", v=v, claim=claim, voice=voice))
            held = claim.conditions
            try:
                CHECKS[type(claim)](truth, claim, said)
                assert all(re.search(rf"[Aa]veraged (equally )?over [^.]*\b{name}\b", said) for name in held.averaged)
                assert all(re.search(rf"the mean {name} of ", said) for name in held.at_means)
                assert all(level in said for level in held.at.values())
                assert bool(held.adjusted) == ("djusted for" in said)
            except AssertionError as error:
                error.add_note(f"Seed {seed}, {truth.design}, {truth.family}: {said}")
                raise
            met[type(claim)] += 1
    assert all(met[kind] >= 2 for kind in CHECKS), met
