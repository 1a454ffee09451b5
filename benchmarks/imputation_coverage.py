"""How often 95% intervals hold the true coefficients, with `impute` and in the complete cases.

Values are missing at random: each chance depends only on values that are observed, the outcome among them.
"""

import argparse
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import expit

from catreport.coding.planning import plan_model
from catreport.coding.registry import load_schemes
from catreport.config.load import load_config
from catreport.data.completing import completed
from catreport.data.dataset import load_dataset
from catreport.data.sampling import draw_sample
from catreport.fit.fitted import fit_model
from catreport.fit.imputing.chain import impute_copy
from catreport.inference.coded_coefficients import coefficients
from catreport.publish.blas_threads import one_thread

SCHEMES = load_schemes()
GRADES = ["low", "middle", "high"]


@dataclass(frozen=True)
class Scenario:
    family: str = "gaussian"
    skewed: bool = False
    curve: float = 0.0
    unequal: bool = False
    options: dict[str, Any] = field(default_factory=dict)

    @property
    def truth(self) -> dict[str, float]:
        size = 0.5 if self.family == "poisson" else 1
        terms = {"arm": 0.5, "x": 0.5, "grade": 0.6, "arm:x": 0.6} | ({"I(x^2)": self.curve} if self.curve else {})
        return {term: size * value for term, value in terms.items()}


SCENARIOS = {
    "linear": Scenario(),
    "curved": Scenario(curve=0.4),
    "skewed": Scenario(skewed=True),
    "unequal": Scenario(unequal=True, options={"se": "HC3"}),
    "binomial": Scenario("binomial"),
    "poisson": Scenario("poisson"),
    "ordinal": Scenario("ordinal"),
}


def simulate(scenario: Scenario, rows: int, random: np.random.Generator) -> pd.DataFrame:
    """A third of the rows may lack x, a third the arm and the grade, and a third the outcome."""
    arm, grade = random.integers(2, size=rows), random.integers(3, size=rows)
    noise = (random.gamma(2, size=rows) - 2) / np.sqrt(2) if scenario.skewed else random.normal(size=rows)
    x, true = noise + 0.3 * (grade - 1), scenario.truth
    signal = true["arm"] * arm + (true["x"] + true["arm:x"] * arm) * x + true["grade"] * grade / 2
    signal += scenario.curve * x**2
    latent = signal - 0.5 + random.logistic(size=rows)
    y = {
        "gaussian": signal + random.normal(size=rows) * (0.6 + 0.9 * arm if scenario.unequal else 1),
        "binomial": (latent > 0) * 1.0,
        "poisson": random.poisson(np.exp(0.5 + signal)) * 1.0,
        "ordinal": np.digitize(latent, [-1, 0, 1]) * 1.0,
    }[scenario.family]
    standard, part, chance = (y - y.mean()) / y.std(), random.integers(3, size=rows), random.random(rows)
    proxy = standard + random.normal(size=rows)
    frame = pd.DataFrame({"y": y, "x": x, "arm": np.array(["a", "b"])[arm], "grade": np.array(GRADES)[grade]})
    frame["x"] = frame["x"].mask((part == 0) & (chance < expit(2.5 * standard * (0.2 + arm))))
    frame[["arm", "grade"]] = frame[["arm", "grade"]].mask(
        pd.Series((part == 1) & (chance < expit(2 * standard + x))), axis=0
    )
    frame["y"] = frame["y"].mask((part == 2) & (chance < expit(x + (proxy if scenario == Scenario() else 0))))
    return frame.assign(proxy=proxy)


def estimates(scenario: Scenario, frame: pd.DataFrame, impute: dict[str, Any] | None) -> dict[str, Any]:
    """The last coefficient of each term, which for the grade is high − low."""
    formula = "y ~ arm * x + grade" + " + I(x^2)" * bool(scenario.curve)
    model = {"formula": formula, "family": scenario.family, "impute": impute, **scenario.options}
    variables = {"grade": {"levels": GRADES}, "y": {"range": [-1e4, 1e4]}}
    loaded = load_config({"datasets": {"d": {"variables": variables}}, "models": {"m": model}})
    spec = loaded.config.models["m"]
    plan = plan_model(
        "m", draw_sample(load_dataset(loaded.config, "d", loaded.folder, frame), "m", spec), spec, SCHEMES, 0.05
    )
    if impute:
        fillings = [impute_copy([plan], copy) for copy in range(impute["copies"])]
        plan = plan_model("m", completed(plan.sample, fillings, "m"), spec, SCHEMES, 0.05)
    return {row["term"]: row for row in coefficients(fit_model(plan))[0]}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenarios", nargs="*", default=list(SCENARIOS), help=", ".join(SCENARIOS))
    parser.add_argument("--samples", type=int, default=1_000)
    parser.add_argument("--rows", type=int, default=500)
    parser.add_argument("--copies", type=int, default=5)
    arguments = parser.parse_args()
    print("| Scenario | Term | Bias, imputed | Coverage | Bias, complete cases | Coverage |")
    print("|---|---|--:|--:|--:|--:|")
    for name in arguments.scenarios:
        scenario, random, found = SCENARIOS[name], np.random.default_rng(1), []
        for seed in range(arguments.samples):
            frame = simulate(scenario, arguments.rows, random)
            impute = {"copies": arguments.copies, "seed": seed, "using": ["proxy"] if name == "linear" else []}
            found.append([estimates(scenario, frame, how) for how in (impute, None)])
        for term, true in scenario.truth.items():
            cells = []
            for fits in zip(*found, strict=True):
                rows = pd.DataFrame([fit[term] for fit in fits])
                covered = (rows["ci_low"] < true) & (true < rows["ci_high"])
                cells += [f"{rows['estimate'].mean() / true - 1:+.0%}", f"{covered.mean():.1%}"]
            print(f"| {name} | `{term}` |", " | ".join(cells), "|", flush=True)


if __name__ == "__main__":
    with one_thread():
        main()
