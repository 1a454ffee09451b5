"""Times catreport and R Markdown on the same HTML report: whole processes, cold, taking turns.

R needs the packages emmeans, car, report, rmarkdown, ggplot2, data.table, MASS, ordinal and lmerTest.
"""

import argparse
import shutil
import tempfile
from pathlib import Path
from statistics import median

from timing import RUN, measure, prepare
from workloads import CROSSED, GENERAL, PANEL, Workload, model, papers

WORKLOADS = {
    "paper": Workload(1_000, papers(1), prose=True),
    "paper_pdf": Workload(1_000, papers(1), prose=True, config={"output": {"formats": ["html", "pdf"]}}),
    "batch": Workload(5_000, papers(8), prose=True),
    "large": Workload(1_000_000, model("score0 ~ site * arm + region + age + bmi")),
    "logistic": Workload(300_000, model(GENERAL.format("event"), family="binomial")),
    "linear": Workload(300_000, model(GENERAL.format("score0"))),
    "poisson": Workload(300_000, model(GENERAL.format("visits"), family="poisson")),
    "quasipoisson": Workload(300_000, model(GENERAL.format("claims"), family="quasipoisson")),
    "negative_binomial": Workload(300_000, model(GENERAL.format("claims"), family="negative_binomial")),
    "ordinal": Workload(300_000, model(GENERAL.format("rating"), family="ordinal")),
    "crossed": Workload(2_880, model(CROSSED.format("score0"))),
    "panel": Workload(200_000, model(PANEL.format("score0"))),
}
SIZES = {
    "paper": "3 linear models, 1,000 rows",
    "paper_pdf": "the same, with our PDF too",
    "batch": "24 linear models, 5,000 rows",
    "large": "1,000,000 rows, 55 coefficients",
    "crossed": "60 people × 48 items, all slopes",
    "panel": "200,000 rows, 5,000 people's slopes",
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("workloads", nargs="*", default=list(WORKLOADS), help=", ".join(WORKLOADS))
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    print("| Workload | Size | R | catreport | Speed-up |", "|---|---|--:|--:|--:|", sep="\n")
    for name in arguments.workloads:
        workload = WORKLOADS[name]
        render = f"rmarkdown::render('peer.Rmd', params = list(prose = {str(workload.prose).upper()}), quiet = TRUE)"
        formats = ",".join(workload.config.get("output", {}).get("formats", ["html"]))  # R always writes HTML
        commands = [["Rscript", "-e", render], [*RUN, "--format", formats, "--force"]]
        with tempfile.TemporaryDirectory() as scratch:
            prepare(workload, Path(scratch), arguments.seed)
            shutil.copy(Path(__file__).with_name("peer.Rmd"), scratch)
            turns = [[measure(command, Path(scratch)) for command in commands] for _ in range(arguments.runs)]
        peer, ours = (
            (median(run[0] for run in runs), max(run[1] for run in runs)) for runs in zip(*turns, strict=True)
        )
        cells = [f"{seconds:.2f} s, {memory:,.0f} MB" for seconds, memory in (peer, ours)]
        size = SIZES.get(name, f"{workload.rows:,} rows")
        print(f"| `{name}` | {size} | {cells[0]} | {cells[1]} | {peer[0] / ours[0]:.1f}× |", flush=True)


if __name__ == "__main__":
    main()
