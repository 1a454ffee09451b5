"""Every value in reference.json and mixed.json, which the R scripts of those names wrote."""

import json
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from analysing import DATA, SCHEMES, analysed
from scipy.special import ndtri

from catreport.coding.planning import plan_model
from catreport.config.load import load_config
from catreport.data.dataset import load_dataset
from catreport.data.sampling import draw_sample
from catreport.inference.model_comparison import compare

HERE = Path(__file__).parent
SOURCES = {"reference.json": "cases.yaml", "mixed.json": "mixed_cases.yaml"}
REFERENCE = {
    (cases, case): paths
    for name, cases in SOURCES.items()
    for case, paths in json.loads((HERE / name).read_text()).items()
}
CONFIGS = {cases: load_config(HERE / cases).config for cases in SOURCES.values()}
ROWS = np.arange(1, 6001)
Z = ndtri((ROWS * 0.618034 + 1e-4) % 1)
GROUPS = {"third": np.array(list("abc"))[(ROWS % 7 > 3) * 1 + (ROWS % 50 == 0)], "couple": ROWS * 2 // 5}
FRAMES = {"simulated": pd.DataFrame({"x": np.sin(ROWS), "y": Z + Z**2 / 100 + Z**3 / 200, **GROUPS})}
MACHINES = pd.read_csv(DATA / "machines.csv").assign(shift=["day", "night", "night"] * 18)
FRAMES["gaps"] = MACHINES.drop(np.array([2, 3, 9, 20, 31, 32, 44]) - 1)

pytestmark = pytest.mark.quick


def plan_of(config, name):
    spec = config.models[name]
    dataset = load_dataset(config, spec.dataset, HERE, FRAMES.get(spec.dataset))
    return plan_model(name, draw_sample(dataset, name, spec), spec, SCHEMES, 0.05)


@cache
def results_of(cases, name):
    config = CONFIGS[cases]
    if name in config.comparisons:
        return compare(None, [plan_of(config, model) for model in config.comparisons[name].models])
    results = analysed(plan_of(config, name))["results"]
    return {**results, "checks": {check["name"]: check for check in results["checks"]}}


def values_at(node, keys):
    if isinstance(node, list):
        return [value for item in node for value in values_at(item, keys)]
    if not keys:
        return [node]
    return values_at(node[keys[0]], keys[1:]) if keys[0] in node else []


@pytest.mark.parametrize(
    ("cases", "case", "path"), [(*case, path) for case, paths in REFERENCE.items() for path in paths]
)
def test_value_agrees_with_r(cases, case, path):
    expected, found = REFERENCE[cases, case][path], values_at(results_of(cases, case), path.split("."))
    assert len(found) == len(expected) > 0
    # Dunnett's integral is good to four decimals. R's qtukey and its tails are no better than the rest allows.
    tolerance = {"rel": 2e-4, "abs": 1e-4} if case == "dunnett" else {"rel": 2e-5, "abs": 1e-9}
    if case == "cr2_many" and path.endswith(("df", "df_resid")):  # among thousands of clusters, df are approximated
        tolerance = {"rel": 1e-3}
    if cases == "mixed_cases.yaml":  # lmerTest and lme4 take their derivatives by differences
        tolerance = {"rel": 1e-3 if case in ("quadrature", "laplace") or path.endswith(".p") else 1e-4, "abs": 1e-7}
    for value, wanted in zip(found, expected, strict=True):
        exact = wanted is None or isinstance(wanted, bool | str)
        assert wanted == "any" or value == (wanted if exact else pytest.approx(wanted, **tolerance))
