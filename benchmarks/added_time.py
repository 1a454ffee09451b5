"""Times what each step of preparing and reporting adds to a build that lacks it, through the command line."""

import argparse
import tempfile
from dataclasses import replace
from pathlib import Path

from timing import RUN, measure, prepare
from workloads import Workload, model

SIZES = (2_000, 300_000)
PLAIN = Workload(0, model("score0 ~ arm + age + bmi", focus=["arm"]))
BINARY = Workload(0, model("event ~ arm + site + age", family="binomial", focus=["arm"]))
NESTED = Workload(0, [*model("score0 ~ sex"), *model("score0 ~ sex + age + bmi"), *model("score0 ~ sex + age * bmi")])
ANSWERS = [f"answer{number}" for number in range(10)]
DESCRIBED = ["age", "bmi", "score1", "score2", "visits", "sex", "site", "region", "shift", "event"]


def with_outcome(variable: dict[str, object]) -> Workload:
    return Workload(0, model("made ~ arm + age + bmi", focus=["arm"]), dataset={"variables": {"made": variable}})


STEPS = {
    "a scale of ten items": (PLAIN, with_outcome({"mean_of": ANSWERS, "responses": [1, 5]})),
    "compute": (PLAIN, with_outcome({"compute": "(score1 - score0) / sqrt(age^2 + 1)"})),
    "exclude, by a date": (PLAIN, replace(PLAIN, dataset={"exclude": {"late": {"enrolled": {"min": "2026-07-01"}}}})),
    "Table 1 of ten columns": (
        PLAIN,
        replace(
            PLAIN,
            config={"descriptives": {"t": {"by": "arm", "variables": DESCRIBED, "median": "visits", "smd": True}}},
        ),
    ),
    "correlations of ten columns": (
        PLAIN,
        replace(PLAIN, config={"correlations": {"t": {"variables": [f"item{number:02}" for number in range(10)]}}}),
    ),
    "a hierarchy of three steps": (
        NESTED,
        replace(NESTED, config={"comparisons": {"c": {"models": ["m0", "m1", "m2"]}}}),
    ),
    "risks": (BINARY, replace(BINARY, models=[BINARY.models[0] | {"risks": True}])),
    "a moderator, with its region": (
        PLAIN,
        replace(
            PLAIN,
            models=model("score0 ~ arm + age * bmi", probe={"bmi": [22, 27, 32]}),
            config={"report": {"figures": ["slopes", "regions", "diagnostics"]}},
        ),
    ),
}


def seconds(workload: Workload, runs: int, seed: int) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        prepare(workload, Path(scratch), seed)
        return min(measure([*RUN, "--format", "html", "--force"], Path(scratch))[0] for _ in range(runs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("steps", nargs="*", default=list(STEPS), help="; ".join(STEPS))
    parser.add_argument("--runs", type=int, default=3, help="of which the quickest counts")
    parser.add_argument("--seed", type=int, default=2)
    arguments = parser.parse_args()
    known: dict[str, float] = {}

    def timed(workload: Workload, rows: int) -> float:
        sized = replace(workload, rows=rows)
        if repr(sized) not in known:
            known[repr(sized)] = seconds(sized, arguments.runs, arguments.seed)
        return known[repr(sized)]

    print("| Step |", " | ".join(f"{rows:,} rows" for rows in SIZES), "|\n|---|--:|--:|")
    for name in arguments.steps:
        without, with_it = STEPS[name]
        print(
            f"| {name} |",
            " | ".join(f"{timed(with_it, rows) - timed(without, rows):z.2f} s".replace("-", "−") for rows in SIZES),
            "|",
            flush=True,
        )


if __name__ == "__main__":
    main()
