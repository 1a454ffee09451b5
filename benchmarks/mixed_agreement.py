"""Fits seeded random mixed models with the engine and with tightly converged lme4, and fails unless they agree.

R needs the packages lmerTest, pbkrtest and jsonlite.
"""

import argparse
from collections import Counter

import numpy as np
from mixed_cases import Case, ours, theirs, versions
from scipy.special import expit
from threadpoolctl import threadpool_limits

from catreport.fit.multilevel.groupings import Grouping, NotConverged

# For the deviance, absolute; for estimates, in standard errors; for errors, F and df, relative.
LINEAR, GENERALIZED = (1e-6, 1e-5, 1e-4), (1e-5, 1e-3, 1e-3)
SHAPES = ["single", "crossed", "nested", "three levels", "nearly nested", "nested and crossed"]


def levels_of(shape: str, draws: np.random.Generator, most_rows: int) -> list[np.ndarray]:
    people = draws.integers(8, 50)
    rows = draws.integers(5 * people, most_rows)
    person = draws.choice(people, rows, p=draws.dirichlet(np.full(people, draws.choice([1, 20]))))
    item, site = draws.integers(0, draws.integers(5, 20), rows), person % draws.integers(3, people // 2)
    groups = {
        "single": [person],
        "crossed": [person, item],
        "nested": [person, site],
        "three levels": [person * 2 + item % 2, person, site],
        "nearly nested": [person, np.where(draws.random(rows) < 0.05, draws.permutation(site), site)],
        "nested and crossed": [site, item, person],
    }
    return [np.unique(group, return_inverse=True)[1] for group in groups[shape]]


def random_case(seed: int, linear: bool) -> Case:
    draws = np.random.default_rng([seed, linear])
    groups = levels_of(SHAPES[seed % len(SHAPES)], draws, 400 if linear else 700)
    rows = len(groups[0])
    arm, between = draws.integers(0, 3, rows), draws.normal(size=groups[0].max() + 1)[groups[0]]
    x = np.column_stack([np.ones(rows), draws.normal(draws.choice([0, 2]), 1, rows), arm == 1, arm == 2, between])
    predictor, groupings = x @ draws.normal(0, 0.3, 5), []
    for levels in groups:
        width = draws.choice([1, 2, 2, 4] if linear and len(groups) < 3 else [1, 1, 2])
        blocks = [(width,), (width,), (1,) * width, (1, width - 1) if width > 1 else (1,)][draws.integers(4)]
        # Some variances are zero and some correlations perfect, so that many fits are singular.
        root = draws.normal(size=(width, width)) * draws.choice([0, 0.3, 1, 3] if linear else [0, 0.3, 0.6], width)
        effects = draws.normal(size=(levels.max() + 1, width)) @ root.T
        predictor = predictor + (x[:, :width] * effects[levels]).sum(axis=1)
        groupings.append(Grouping(levels, x[:, :width], tuple(map(int, blocks))))
    tests = [np.eye(5)[2:4], draws.normal(size=(3, 5))]
    if linear:
        method = "ml" if draws.random() < 0.3 else "reml"
        return Case(x, predictor + draws.normal(size=rows), groupings, tests, method, kenward_roger=method == "reml")
    if draws.random() < 0.4:
        offset = draws.normal(0, 0.3, rows)
        return Case(x, draws.poisson(np.exp(predictor + offset)), groupings, tests[:1], "log", offset=offset)
    trials = draws.integers(1, draws.choice([2, 10]), rows)
    return Case(x, draws.binomial(trials, expit(predictor)) / trials, groupings, tests[:1], "logit", trials)


def verdict(case: Case, peer: dict) -> tuple[str, str]:
    """How the fits compare, and any detail."""
    try:
        own = ours(case)
    except NotConverged as error:
        return "FAILS", str(error)
    if "error" in peer:
        return "has no fit in R", peer["error"]
    for_deviance, for_estimates, relative = LINEAR if case.linear else GENERALIZED
    excess = own["deviance"] - peer["deviance"]
    if abs(excess) > for_deviance:
        return "FAILS" if excess > 0 else "has a better optimum", f"deviance {excess:+.2g}"
    gaps = {"estimates": np.max(np.abs(own["estimates"] - peer["estimates"]) / own["se"]) / for_estimates}
    for name in own.keys() & {"se", "satterthwaite", "kenward_roger"}:
        expected = np.array(peer[name], dtype=float)
        undefined = (expected < 0) & np.isnan(own[name])  # Kenward and Roger's F and df can come out negative
        gaps[name] = np.max(np.abs(own[name] / expected - 1)[~undefined]) / relative
    if not case.linear:
        gaps["reduced"] = np.max(np.subtract(own["reduced"], peer["reduced"])) / for_deviance
    missed = ", ".join(f"{name} by {gap:.2g} tolerances" for name, gap in gaps.items() if not gap <= 1)
    if missed:
        return "FAILS", f"{missed}; deviance {excess:+.2g}"
    return "agrees, singular" if own["singular"] else "agrees", ""


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--linear", type=int, default=100)
    parser.add_argument("--generalized", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0, help="that of the first design")
    parser.add_argument("--rscript", default="Rscript")
    arguments = parser.parse_args()
    threadpool_limits(1)
    print(versions(arguments.rscript))
    failed = False
    for kind in ("linear", "generalized"):
        seeds, tally = range(arguments.seed, arguments.seed + getattr(arguments, kind)), Counter()
        cases = [random_case(seed, kind == "linear") for seed in seeds]
        for seed, case, peer in zip(seeds, cases, theirs(cases, arguments.rscript, tight=True), strict=True):
            outcome, detail = verdict(case, peer)
            tally[outcome] += 1
            if detail:
                print(f"  {kind} {seed} {outcome}: {detail}")
        print(f"{kind}:", "; ".join(f"{count} × {outcome}" for outcome, count in tally.most_common()), flush=True)
        failed |= "FAILS" in tally
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
