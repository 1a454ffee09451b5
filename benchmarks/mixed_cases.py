"""A mixed model as plain arrays, and its fit by catreport's engine and by lme4, for the two mixed benchmarks."""

import json
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from catreport.fit.multilevel.generalized import fit_generalized
from catreport.fit.multilevel.groupings import Grouping
from catreport.fit.multilevel.linear import fit_linear

PACKAGES = ["lme4", "lmerTest", "pbkrtest"]


@dataclass(frozen=True)
class Case:
    x: np.ndarray
    y: np.ndarray
    groupings: list[Grouping]
    tests: list[np.ndarray]  # each a matrix L
    method: str = "reml"  # or ml, logit or log
    trials: np.ndarray | float = 1.0
    offset: np.ndarray | float = 0.0
    kenward_roger: bool = False

    @property
    def linear(self) -> bool:
        return self.method in ("reml", "ml")


def ours(case: Case) -> dict:
    if case.linear:
        fit = fit_linear(case.x, case.y, case.groupings, case.method == "reml")
    else:
        fit = fit_generalized(case.x, case.y, case.trials, case.offset, case.groupings, case.method)
    values = {"deviance": -2 * fit.loglik, "estimates": fit.coefficients, "se": np.linalg.norm(fit.spread, axis=1)}
    values["singular"] = fit.ranks != [grouping.blocks for grouping in case.groupings]
    if not case.linear:
        rests = [np.linalg.svd(test).Vh[len(test) :].T for test in case.tests]
        return values | {"reduced": [-2 * fit.loglik_within(rest) for rest in rests]}
    for name in ["satterthwaite", "kenward_roger"][: 1 + case.kenward_roger]:
        method = getattr(fit, name)
        errors, df = np.linalg.norm(method.spread, axis=1), method.df(np.eye(case.x.shape[1]))
        values[name] = np.concatenate([errors, df, *map(method.test, case.tests)])
    return values


def write_job(case: Case, path: Path) -> dict:
    columns = {"y": case.y, "trials": case.trials, "shift": case.offset}
    terms = ["0", *(f"x{index}" for index in range(case.x.shape[1]))]
    columns |= dict(zip(terms[1:], case.x.T, strict=True))
    for number, grouping in enumerate(case.groupings):
        names = [f"z{number}_{index}" for index in range(sum(grouping.blocks))]
        columns |= {f"g{number}": grouping.levels, **dict(zip(names, grouping.columns.T, strict=True))}
        for block in np.split(names, np.cumsum(grouping.blocks)[:-1]):
            parts = ["1", *block[1:]] if np.all(columns[block[0]] == 1) else ["0", *block]
            terms.append(f"({' + '.join(parts)} | g{number})")
    np.array(np.broadcast_arrays(*columns.values()), dtype=float).tofile(path)
    job = {"path": str(path), "columns": list(columns), "terms": terms, "method": case.method}
    return job | {"tests": [test.tolist() for test in case.tests], "kenward_roger": case.kenward_roger}


def theirs(cases: list[Case], rscript: str, tight: bool) -> list[dict]:
    """With `tight`, lme4 is run to full convergence. Otherwise it has its defaults, and is timed."""
    with tempfile.TemporaryDirectory() as scratch:
        jobs = [write_job(case, Path(scratch, str(index))) | {"tight": tight} for index, case in enumerate(cases)]
        path = Path(scratch, "jobs.json")
        path.write_text(json.dumps(jobs))
        subprocess.run([rscript, Path(__file__).with_name("mixed_peer.R"), path], check=True)
        return json.loads(path.read_text())


def versions(rscript: str) -> str:
    packages = ", ".join(f"', {name} ', packageDescription('{name}')$Version" for name in PACKAGES)
    code = f"cat('R ', format(getRversion()), {packages}, sep = '')"
    return subprocess.run([rscript, "-e", code], check=True, capture_output=True, text=True).stdout
