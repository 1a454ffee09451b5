"""Times the engine of mixed models and lme4 on the same fits and tests, in CPU seconds on one thread.

R needs the packages lmerTest and jsonlite. The Rscript on the path supplies the data of lme4 and afex.
"""

import argparse
import io
import os
import subprocess
import time
from functools import partial

import numpy as np
import pandas as pd
import patsy
from mixed_cases import Case, ours, theirs, versions
from threadpoolctl import threadpool_limits

from catreport.fit.multilevel.groupings import Grouping


def case_of(data: pd.DataFrame, formula: str, random: dict[str, str], **options) -> Case:
    """A linear model has a test of each term. A generalized one has its standard errors alone."""
    y, x = patsy.dmatrices(formula, data)
    slopes = {name: np.asarray(patsy.dmatrix(terms, data)) for name, terms in random.items()}
    groupings = [Grouping(pd.factorize(data[name])[0], z, (z.shape[1],)) for name, z in slopes.items()]
    tests = [np.eye(x.shape[1])[term] for term in x.design_info.term_slices.values()][1:]
    return Case(np.asarray(x), np.ravel(y), groupings, [] if options else tests, **options)


def from_r(name: str, package: str = "lme4") -> pd.DataFrame:
    code = f"data({name}, package = '{package}'); write.csv({name}, row.names = FALSE)"
    return pd.read_csv(io.BytesIO(subprocess.run(["Rscript", "-e", code], check=True, capture_output=True).stdout))


def simulated(columns: dict, fixed: str, random: dict[str, str]) -> Case:
    draws, data = np.random.default_rng(1), pd.DataFrame(columns)
    case = case_of(data.assign(y=draws.normal(0, 2, len(data))), f"y ~ {fixed}", random)
    for grouping in case.groupings:
        effects = draws.normal(size=(grouping.levels.max() + 1, grouping.columns.shape[1]))
        case.y[:] += (grouping.columns * effects[grouping.levels]).sum(axis=1)
    return case


def maximal() -> Case:
    person, item = np.divmod(np.arange(60 * 48), 48)
    prime, load = np.divmod((person + item) % 4, 2)
    columns = {"person": person, "item": item, "prime": prime - 0.5, "load": load - 0.5}
    return simulated(columns, "prime * load", {"person": "prime * load", "item": "prime * load"})


def panel() -> Case:
    draws, rows = np.random.default_rng(2), 200_000
    columns = {name: draws.integers(0, count, rows) for name, count in {"person": 5_000, "arm": 4, "sex": 2}.items()}
    return simulated(columns | {"age": draws.normal(size=rows)}, "C(arm) * sex + age", {"person": "age"})


def crossed() -> Case:
    draws, rows = np.random.default_rng(3), 100_000
    columns = {name: draws.integers(0, count, rows) for name, count in {"person": 3_000, "item": 2_500}.items()}
    return simulated(columns | {"x": draws.normal(size=rows)}, "x", {"person": "1", "item": "1"})


def nested(moved: float) -> Case:
    draws, rows = np.random.default_rng(4), 50_000
    pupil = np.arange(rows) // 5
    school = np.where(draws.random(rows) < moved, draws.integers(0, 2_000, rows), pupil // 5)
    return simulated(
        {"pupil": pupil, "school": school, "x": draws.normal(size=rows)}, "x", {"pupil": "1", "school": "1"}
    )


def fhch() -> Case:
    data = from_r("fhch2010", "afex").query("correct")
    random = {"id": "stimulus + density + frequency", "item": "task"}
    return case_of(data, "log_rt ~ task * stimulus * density * frequency", random)


def cbpp() -> Case:
    data = from_r("cbpp").rename(columns={"size": "cattle"})
    return case_of(data, "I(incidence / cattle) ~ C(period)", {"herd": "1"}, method="logit", trials=data.cattle.values)


def verbal() -> Case:
    formula = "I(1 * (r2 == 'Y')) ~ scale(Anger) + Gender + btype + situ"
    return case_of(from_r("VerbAgg"), formula, {"id": "1", "item": "1"}, method="logit")


def ticks() -> Case:
    random = dict.fromkeys(["INDEX", "BROOD", "LOCATION"], "1")
    return case_of(from_r("grouseticks"), "TICKS ~ C(YEAR) + scale(HEIGHT)", random, method="log")


# Each with the speed-up to reach.
MODELS = {
    "sleepstudy": (3, lambda: case_of(from_r("sleepstudy"), "Reaction ~ Days", {"Subject": "Days"})),
    "maximal": (30, maximal),
    "fhch2010": (30, fhch),
    "panel": (20, panel),
    "InstEval": (3, lambda: case_of(from_r("InstEval"), "y ~ service", dict.fromkeys(["s", "d", "dept"], "1"))),
    "crossed": (2, crossed),
    "nested": (2, partial(nested, 0)),
    "moved": (2, partial(nested, 0.02)),
    "cbpp": (3, cbpp),
    "VerbAgg": (10, verbal),
    "grouseticks": (2, ticks),
}


def timed(case: Case) -> dict:
    """The best of as many runs as R gets."""
    seconds = []
    while len(seconds) < 9 and sum(seconds) < 3:
        start = time.process_time()
        result = ours(case)
        seconds.append(time.process_time() - start)
    return result | {"seconds": min(seconds)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("models", nargs="*", default=list(MODELS), help=", ".join(MODELS))
    parser.add_argument("--rscript", default="Rscript", help="the R to race")
    arguments = parser.parse_args()
    os.environ |= {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1"}
    threadpool_limits(1)
    print(versions(arguments.rscript), end="\n\n")
    print("| Model | Rows | R | catreport | Speed-up |", "|---" + "|--:" * 4 + "|", sep="\n")
    verdicts = []
    for name in arguments.models:
        target, make = MODELS[name]
        case = make()
        (peer,), own = theirs([case], arguments.rscript, tight=False), timed(case)
        if "error" in peer:
            raise SystemExit(f"{name}: {peer['error']}")
        cells = [f"`{name}`", f"{len(case.y):,}", f"{peer['seconds']:.3f} s", f"{own['seconds']:.3f} s"]
        print("|", " | ".join(cells), f"| {peer['seconds'] / own['seconds']:.1f}× |", flush=True)
        verdicts.append(f"{name}: the target is {target}×; deviance less R's, {own['deviance'] - peer['deviance']:.0e}")
    print("", *verdicts, sep="\n")


if __name__ == "__main__":
    main()
