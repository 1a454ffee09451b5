"""Models that between them call for every kind of figure, the awkward ones included."""

from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from repeating import trials

from catreport.coding.planning import plan_model
from catreport.coding.registry import load_schemes
from catreport.config.load import load_config
from catreport.data.dataset import load_dataset
from catreport.data.sampling import draw_sample
from catreport.document.figures.catalogue import model_figures
from catreport.inference.analysis import analyse
from catreport.wording.meanings import explain
from catreport.wording.sentences import Wording

DATA = Path(__file__).parents[3] / "configs" / "data"
WORDING = Wording()
SCHEMES = load_schemes()
LONG = [f"Participants who were assigned to the {word} condition after the second screening" for word in "abcdefghijkl"]
ORDER = {"levels": ["Low", "Medium", "High"]}
CARS = {
    "mpg": {"label": "fuel economy", "unit": "mpg"},
    "wt": {"label": "weight", "unit": "1,000 lb"},
    "hp": {"label": "power", "unit": "hp"},
    **{name: {"type": "categorical"} for name in ("cyl", "gear", "carb")},
}
BIRTHS = {"low": {"label": "low birth weight"}, "race": {"levels": {"1": "white", "2": "black", "3": "other"}}}
HOUSING = {"Sat": {"label": "satisfaction", **ORDER}, "Infl": {"label": "influence", **ORDER}}


def analysed(data, formula, variables=None, **options):
    """A model's results and plots, from a file in configs/data or a DataFrame."""
    frame = None if isinstance(data, str) else data
    dataset = {"variables": variables or {}} | ({"path": str(DATA / data)} if frame is None else {})
    config = load_config({"datasets": {"d": dataset}, "models": {"m": {"formula": formula, **options}}}).config
    spec = config.models["m"]
    sample = draw_sample(load_dataset(config, "d", DATA, frame), "m", spec)
    analysis = analyse(plan_model("m", sample, spec, SCHEMES, config.alpha))
    return explain(WORDING, analysis["results"]), analysis["plots"]


def figures_of(*arguments, **options):
    return model_figures("m", *analysed(*arguments, **options), WORDING)


def simulated(rows, numbers=1, size=1.0, origin=0.0, **factors):
    random = np.random.default_rng(1)
    frame = pd.DataFrame({f"x{index}": random.normal(50, 10, rows) for index in range(numbers)})
    for index in range(1, numbers):
        frame[f"x{index}"] += (-1) ** index * frame["x0"] * (index % 4) / 2
    y = random.normal(size=rows) + frame["x0"] / 20
    for name, levels in factors.items():
        codes = random.permutation(rows) % len(levels)
        frame[name] = np.array(levels)[codes]
        y += random.normal(size=len(levels))[codes]
    grade = pd.Categorical(pd.qcut(y, 9, labels=False).map("grade {}".format), ordered=True)
    return frame.assign(y=origin + y * size, grade=grade)


def names(stem, count):
    return [f"{stem} {index:03}" for index in range(count)]


def covariates(count):
    return " + ".join(f"x{index}" for index in range(count))


def separated():
    return pd.DataFrame({"g": np.repeat(list("abc"), 6), "y": [0, 0, 0, 1, 1, 1, 0, 0, 1, 1, 1, 1] + [1] * 6})


def outlier():
    frame = simulated(40, g=["a", "b"])
    frame.loc[7, ["x0", "y"]] = 120, -12
    return frame


def sprays(coding):
    variables = {"count": {"label": "insect count"}, "spray": {"levels": list("ABCDEF")}}
    return analysed("insect_sprays.csv", "count ~ spray", variables, coding={"spray": coding})


CASES = {
    "treatment": lambda: sprays("treatment"),
    "sum": lambda: sprays("sum"),
    "helmert_r": lambda: sprays("helmert_r"),
    "polynomial": lambda: analysed("tooth_growth.csv", "len ~ dose", coding={"dose": "polynomial"}),
    "factorial": lambda: analysed("warpbreaks.csv", "breaks ~ wool * tension", {"tension": {"levels": list("LMH")}}),
    "no_intercept": lambda: analysed("insect_sprays.csv", "sqrt(count) ~ 0 + spray"),
    "intercept_only": lambda: analysed("cars.csv", "mpg ~ 1", CARS),
    "slopes": lambda: analysed("cars.csv", "mpg ~ cyl * wt + hp", CARS, se="HC3", adjust="holm"),
    "curved": lambda: analysed("cars.csv", "mpg ~ wt + I(wt^2) + log(hp) + disp", CARS, scale={"mpg": "sd"}),
    "log": lambda: analysed("cars.csv", "log(mpg) ~ cyl", CARS),
    "empty_cell": lambda: analysed("cars.csv", "mpg ~ cyl * gear", CARS),
    "outlier": lambda: analysed(outlier(), "y ~ g + x0"),
    "logistic": lambda: analysed("birth_weight.csv", "low ~ race * smoke + race * age", BIRTHS, family="binomial"),
    "odds": lambda: analysed("birth_weight.csv", "low ~ race", BIRTHS, family="binomial"),
    "trials": lambda: analysed("esophagus.csv", "ncases ~ alcgp + agegp", family="binomial", trials="total"),
    "rate": lambda: analysed("esophagus.csv", "ncases ~ alcgp + offset(log(total))", family="poisson"),
    "counts": lambda: analysed("absence.csv", "Days ~ Eth * Sex * Age", family="negative_binomial"),
    "separated": lambda: analysed(separated(), "y ~ g", family="binomial"),
    "ordinal": lambda: analysed("housing.csv", "Sat ~ Infl * Type", HOUSING, family="ordinal"),
    "grades": lambda: analysed(simulated(400, g=list("abc")), "grade ~ g + x0", family="ordinal"),
    "large": lambda: analysed(simulated(5000, 2, a=names("arm", 4), s=["f", "m"]), "y ~ a * s + x0 + x1"),
    "long": lambda: analysed(
        simulated(240, g=LONG), "y ~ g", {"y": {"label": LONG[0], "unit": "ms"}, "g": {"label": LONG[1]}}
    ),
    "long_crossed": lambda: analysed(simulated(300, a=LONG[:3], b=LONG[3:7]), "y ~ a * b * x0"),
    "hundred": lambda: analysed(simulated(1500, site=names("Site", 100)), "y ~ site + x0"),
    "crowd": lambda: analysed(simulated(700, site=names("Site", 170)), "y ~ site", adjust="none"),
    "wide": lambda: analysed(
        simulated(1200, site=names("Site", 12), arm=names("arm", 8)), "y ~ site * arm + site * x0"
    ),
    "four_way": lambda: analysed(
        simulated(900, a=list("ab"), b=list("cde"), c=list("fgh"), d=list("ijkl")), "y ~ a*b*c*d"
    ),
    "covariates": lambda: analysed(simulated(300, 32), f"y ~ {covariates(32)}"),
    "several": lambda: analysed(simulated(300, 7), f"y ~ {covariates(7)}"),
    "scripts": lambda: analysed(
        simulated(80, 群=["対照群", "低用量の治療を受けた参加者のグループ", "Контрольная группа", "Ομάδα <β> & $5"]),
        "y ~ 群",
    ),
    "cells_only": lambda: analysed("warpbreaks.csv", "breaks ~ wool:tension"),
    "redundant": lambda: analysed(
        simulated(60, g=list("abc")).assign(h=lambda d: np.where(d.g == "a", "p", "q"), twice=lambda d: 2 * d.x0),
        "y ~ g + h + x0 + twice",
    ),
    "overflow": lambda: analysed(
        simulated(90, g=list("abc")).assign(x0=lambda d: d.x0 / 1e7, y=lambda d: (d.y > 2.5) * 1),
        "y ~ x0 + g",
        family="binomial",
    ),
    "own_means": lambda: analysed(trials(1), "y ~ c * a * b + (a | g) + (1 | item)"),
    "own_slopes": lambda: analysed(trials(2, people=90, repeats=1), "y ~ c * x + (x | g)"),
    "own_fits": lambda: analysed(trials(3, people=250, repeats=1), "event ~ x + a + (1 | g)", family="binomial"),
    "many_effects": lambda: analysed(trials(4, people=40, kept=1), "y ~ a + (a * b * x | g) + (a * b || item)"),
    "tiny": lambda: analysed(simulated(60, size=1e-9, g=list("abc")), "y ~ g"),
    "huge": lambda: analysed(simulated(60, size=1e3, origin=1e9, g=list("abc")), "y ~ g * x0"),
}


@cache
def case(name):
    model, plots = CASES[name]()
    return model, plots, model_figures("m", model, plots, WORDING)
