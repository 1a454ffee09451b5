"""How often a report on data that meets the assumptions fails a check, or flags a changed conclusion."""

import argparse
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from catreport.claims.judging import Judge
from catreport.coding.planning import plan_model
from catreport.coding.registry import load_schemes
from catreport.config.families import MIXED_FAMILIES
from catreport.config.load import load_config
from catreport.data.dataset import load_dataset
from catreport.data.sampling import draw_sample
from catreport.errors import InputError
from catreport.inference.analysis import analyse

Case = tuple[pd.DataFrame, dict[str, Any], dict[str, Any]]  # the data, the model, and the dataset's keys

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


def regression(family: str, rows: int, random: np.random.Generator, number: int) -> Case:
    formula = FORMULAS[number % len(FORMULAS)]
    return simulate(random, rows, family, formula), {"formula": f"y ~ {formula}", "family": family}, {}


def repeated(kind: str, people: int, random: np.random.Generator, number: int) -> Case:
    """Two groups of people, measured on two to four occasions, and in half of the mixed models thrice on each."""
    occasions, repeats = 2 + number % 3, 3 if number % 2 and kind != "within" else 1
    person, a, _ = np.indices((people, occasions, repeats)).reshape(3, -1)
    signal = random.normal(0, 0.7, people)[person] + random.normal(0, 0.3, occasions)[a] + 0.3 * (person % 2)
    outcomes = {
        "binomial": (signal + random.logistic(size=len(a)) > 0).astype(int),
        "poisson": random.poisson(np.exp(1.5 + signal)),
    }
    frame = pd.DataFrame({"g": person, "a": [f"a{each}" for each in a], "b": np.where(person % 2, "b1", "b0")})
    frame["y"] = outcomes.get(kind, signal + random.normal(0, 0.7, len(a)))
    model = (
        {"formula": "y ~ a * b", "within": ["a"]}
        if kind == "within"
        else {"formula": "y ~ a + b + (1 | g)", "family": kind}
    )
    return frame, model, {"id": "g"}


def rates(case: Callable[[np.random.Generator, int], Case], seed: int, reports: int) -> str:
    random, schemes, alarms, changes, fitted = np.random.default_rng(seed), load_schemes(), 0, 0, 0
    for number in range(reports):
        frame, model, keys = case(random, number)
        # Without a range, a lone count of 9 can be taken for a missing-value code.
        variables = {"y": {"range": [0, 10_000]}} if model.get("family") in ("poisson", "negative_binomial") else {}
        loaded = load_config({"datasets": {"d": {"variables": variables, **keys}}, "models": {"m": model}})
        dataset, spec = load_dataset(loaded.config, "d", loaded.folder, frame), loaded.config.models["m"]
        with suppress(InputError):  # as is a binary outcome that no person's rows vary in
            results = analyse(plan_model("m", draw_sample(dataset, "m", spec), spec, schemes, 0.05))["results"]
            alarms += any(check["failed"] and check["name"] != "singular" for check in results["checks"])
            changes += any(
                Judge(results).heeds(each) for each in results["sensitivity"] if each["changes"] + each["within_chance"]
            )
            fitted += 1
    return f"{alarms / fitted:.1%} / {changes / fitted:.1%}"


def table(head: str, unit: str, sizes: list[int], names: list[str], case: Callable[..., Case], reports: int) -> None:
    print(f"| {head} |", " | ".join(f"{size:,} {unit}" for size in sizes), "|")
    print("|---|" + "--:|" * len(sizes))
    for name in names:
        print(
            f"| `{name}` |",
            " | ".join(rates(partial(case, name, size), size, reports) for size in sizes),
            "|",
            flush=True,
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--reports", type=int, default=500)
    parser.add_argument("--rows", type=int, nargs="+", default=[20, 40, 100, 1000])
    parser.add_argument("--people", type=int, nargs="+", default=[12, 30, 100])
    parser.add_argument("--only", choices=["independent", "repeated"])
    arguments = parser.parse_args()
    if arguments.only != "repeated":
        table("Family", "rows", arguments.rows, FAMILIES, regression, arguments.reports)
    if arguments.only != "independent":
        table("Model", "people", arguments.people, ["within", *MIXED_FAMILIES], repeated, arguments.reports)


if __name__ == "__main__":
    main()
