"""Runs the stages up to the results, without building a report."""

from pathlib import Path

import numpy as np
import pandas as pd

from catreport.coding.planning import plan_model
from catreport.coding.registry import load_schemes
from catreport.config.load import load_config
from catreport.data.completing import completed
from catreport.data.dataset import load_dataset
from catreport.data.sampling import draw_sample
from catreport.fit.imputing.chain import impute_copy
from catreport.inference.analysis import analyse
from catreport.publish.blas_threads import one_thread

DATA = Path(__file__).parents[1] / "configs" / "data"
SCHEMES = load_schemes()


def plan_of(frame, formula, variables=None, schemes=SCHEMES, dataset=None, **options):
    models = {"main": {"formula": formula, **options}}
    config = load_config(
        {"datasets": {"data": {"variables": variables or {}, **(dataset or {})}}, "models": models}
    ).config
    spec = config.models["main"]
    sample = draw_sample(load_dataset(config, "data", DATA, pd.DataFrame(frame)), "main", spec)
    return planned({"main": sample}, config, schemes)[0]


def planned(samples, config, schemes=SCHEMES, requests=()):
    """The plans of some models, with their missing values imputed where they ask for that."""
    plans = [
        plan_model(name, own, config.models[name], schemes, config.alpha, requests) for name, own in samples.items()
    ]
    if not (imputing := plans[0].sample.imputing) or plans[0].sample.copies:
        return plans
    with one_thread():
        fillings = [impute_copy(plans, copy) for copy in range(imputing.copies)]
    return planned({name: completed(own, fillings, name) for name, own in samples.items()}, config, schemes, requests)


def results_of(frame, formula, variables=None, **options):
    return analysed(plan_of(frame, formula, variables, **options))["results"]


def analysed(plan):
    """On one thread, as in a build: beside other tests, more make the small steps of a mixed fit ten times slower."""
    with one_thread():
        return analyse(plan)


def column(rows, field):
    return np.array([row[field] for row in rows], dtype=float)


def check_of(results, name):
    [check] = [check for check in results["checks"] if check["name"] == name]
    return check


def simulated(seed, n=150, family="gaussian"):
    """Three unbalanced factors and two numbers, with an outcome that meets the family's assumptions."""
    random = np.random.default_rng(seed)
    frame = pd.DataFrame({"x": random.normal(50, 10, n), "z": random.uniform(1, 5, n)})
    signal = (frame.x - 50) / 40
    for name, k in {"a": 4, "b": 3, "c": 2}.items():
        codes = random.choice(k, n, p=random.dirichlet(np.full(k, 40)))
        frame[name] = [f"{name}{code}" for code in codes]
        signal += random.normal(0, 0.3, k)[codes]
    latent, mean = signal + random.logistic(size=n), np.exp(1 + signal)
    frame["y"] = {
        "gaussian": signal + random.normal(size=n),
        "binomial": (latent > 0).astype(int),
        "ordinal": np.digitize(latent, [-1, 0, 1]),
        "poisson": random.poisson(mean),
    }.get(family, random.poisson(mean * random.gamma(2, 0.5, n)))
    return frame


ORDERED = {name: {"levels": [f"{name}{code}" for code in range(k)]} for name, k in {"a": 4, "b": 3, "c": 2}.items()}
