"""How often a report on data that meets the assumptions fails a check, or flags a changed conclusion."""

import argparse

import numpy as np
import pandas as pd

from catreport.coding.planning import plan_model
from catreport.coding.registry import load_schemes
from catreport.config.load import load_config
from catreport.data.dataset import load_dataset
from catreport.data.sampling import draw_sample
from catreport.inference.analysis import analyse

FORMULAS = ["a", "a + x", "a * b", "a + b + x", "b * x"]
FAMILIES = ["gaussian", "binomial", "poisson", "negative_binomial", "ordinal"]


def simulate(random: np.random.Generator, rows: int, family: str, formula: str) -> pd.DataFrame:
    frame = pd.DataFrame({"x": random.normal(size=rows)})
    signal = 0.3 * frame["x"] * ("x" in formula)
    for factor, count in {"a": 3, "b": 2}.items():
        codes = random.choice(count, rows, p=random.dirichlet(np.full(count, 40)))
        frame[factor] = [f"{factor}{code}" for code in codes]
        signal += random.normal(0, 0.3, count)[codes] * (factor in formula)
    latent, mean = signal + random.logistic(size=rows), np.exp(1.5 + signal)
    outcomes = {
        "gaussian": signal + random.normal(size=rows),
        "binomial": (latent > 0).astype(int),
        "poisson": random.poisson(mean),
        "negative_binomial": random.poisson(mean * random.gamma(2, 0.5, rows)),
        "ordinal": np.digitize(latent, [-1, 0, 1]),
    }
    return frame.assign(y=outcomes[family])


def rates(family: str, rows: int, reports: int) -> str:
    random, schemes, alarms, changes = np.random.default_rng(rows), load_schemes(), 0, 0
    for number in range(reports):
        formula = FORMULAS[number % len(FORMULAS)]
        model = {"formula": f"y ~ {formula}", "family": family}
        # Without a range, a lone count of 9 can be taken for a missing-value code.
        variables = {"y": {"range": [0, 10_000]}} if family in ("poisson", "negative_binomial") else {}
        loaded = load_config({"datasets": {"d": {"variables": variables}}, "models": {"m": model}})
        dataset = load_dataset(loaded.config, "d", loaded.folder, simulate(random, rows, family, formula))
        spec = loaded.config.models["m"]
        results = analyse(plan_model("m", draw_sample(dataset, "m", spec), spec, schemes, 0.05))["results"]
        alarms += any(check["failed"] for check in results["checks"])
        changes += any(again["changes"] for again in results["sensitivity"])
    return f"{alarms / reports:.1%} / {changes / reports:.1%}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=500)
    parser.add_argument("--rows", type=int, nargs="+", default=[20, 40, 100, 1000])
    arguments = parser.parse_args()
    print("| Family |", " | ".join(f"{rows:,} rows" for rows in arguments.rows), "|")
    print("|---|" + "--:|" * len(arguments.rows))
    for family in FAMILIES:
        print(f"| `{family}` |", " | ".join(rates(family, rows, arguments.reports) for rows in arguments.rows), "|")


if __name__ == "__main__":
    main()
