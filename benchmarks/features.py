"""Times each feature on a small and a large input, through the command line and through the Python API."""

import argparse
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from timing import RUN, measure, prepare
from workloads import CROSSED, GENERAL, PANEL, Workload, model, papers

SMALL = 2_000
LINEAR = model(GENERAL.format("score0"))
WIDE = {"wide": {"within": ["week"], "values": {"score": {f"score{week}": [week] for week in range(4)}}}}
SURVEY = {"survey": {"weights": "weight", "strata": "region", "clusters": "clinic"}}
ITEMS = " + ".join(f"item{number:02}" for number in range(30))


@dataclass(frozen=True)
class Feature:
    large: Workload
    format: str = "html"
    command: tuple[str, ...] = ()  # in place of `run`; it has no counterpart in the API


def fitting(formula: str, **options: object) -> Feature:
    return Feature(Workload(300_000, model(formula, **options)))


FEATURES = {
    "Gaussian": Feature(Workload(300_000, LINEAR)),
    "binomial": fitting(GENERAL.format("event"), family="binomial"),
    "Poisson": fitting(GENERAL.format("visits"), family="poisson"),
    "quasi-Poisson": fitting(GENERAL.format("claims"), family="quasipoisson"),
    "negative binomial": fitting(GENERAL.format("claims"), family="negative_binomial"),
    "ordinal": fitting(GENERAL.format("rating"), family="ordinal"),
    "HC3": fitting(GENERAL.format("score0"), se="HC3"),
    "clustered": fitting(GENERAL.format("score0"), se={"cluster": "household"}),
    "mixed, slopes": fitting(PANEL.format("score0")),
    "mixed, Kenward–Roger": fitting(PANEL.format("score0"), df="kenward_roger"),
    "mixed, crossed slopes": fitting(CROSSED.format("score0")),
    "mixed, binomial": fitting("event ~ arm + age + (1 | person)", family="binomial"),
    "mixed, Poisson slopes": fitting("visits ~ arm + age + (age | person)", family="poisson"),
    "wide, repeated measures": Feature(Workload(300_000, model("score ~ arm * week", within=["week"]), dataset=WIDE)),
    "survey, binomial": Feature(Workload(300_000, model(GENERAL.format("event"), family="binomial"), dataset=SURVEY)),
    "precision": fitting(GENERAL.format("score0"), precision="weight"),
    "frequencies of 1 to 9": Feature(Workload(300_000, LINEAR, dataset={"frequency": "weight"})),
    "five copies, pooled": Feature(Workload(300_000, LINEAR, dataset={"imputation": "copy"})),
    "five copies, imputed": fitting(GENERAL.format("score0"), impute={"copies": 5}),
    "Dunnett": fitting("score0 ~ site * arm", adjust="dunnett"),
    "100 levels": fitting("score0 ~ clinic + age"),
    "four-way": fitting("score0 ~ arm * sex * region * shift"),
    "six additive factors": fitting("score0 ~ clinic + site + arm + region + sex + shift + age"),
    "30 covariates": fitting(f"score0 ~ arm + {ITEMS}"),
    "comparison": Feature(Workload(300_000, papers(1), config={"comparisons": {"c": {"models": ["m0", "m1"]}}})),
    "for_each, 100 groups": Feature(Workload(300_000, model("score0 ~ sex + age"), config={"for_each": "clinic"})),
    "gzip": Feature(Workload(300_000, LINEAR, file="data.csv.gz")),
    "UTF-16, decimal commas": Feature(Workload(300_000, LINEAR, file="data.txt")),
    "Parquet": Feature(Workload(300_000, LINEAR, file="data.parquet")),
    "SPSS": Feature(Workload(300_000, LINEAR, file="data.sav")),
    "Stata": Feature(Workload(300_000, LINEAR, file="data.dta")),
    "Excel": Feature(Workload(100_000, LINEAR, file="data.xlsx")),
    "PDF": Feature(Workload(300_000, papers(1)), "pdf"),
    "Word": Feature(Workload(300_000, papers(1)), "docx"),
    "LaTeX": Feature(Workload(300_000, papers(1)), "tex"),
    "check": Feature(Workload(300_000, LINEAR), command=("catreport", "check", "config.yaml")),
    "init": Feature(Workload(300_000, LINEAR), command=("catreport", "init", "data.csv", "--outcome", "score0")),
    "unchanged rebuild": Feature(Workload(300_000, LINEAR), command=(*RUN, "--format", "html")),
    "help": Feature(Workload(SMALL, LINEAR), command=("catreport", "--help")),
    "1,000,000 rows": Feature(Workload(1_000_000, model("score0 ~ site * arm + region + age + bmi"))),
    "10,000,000 rows": Feature(Workload(10_000_000, model("score0 ~ site * arm + region + age + bmi"))),
}


def timings(feature: Feature, workload: Workload, seed: int) -> list[str]:
    call = f"import catreport; catreport.run('config.yaml', out='api', formats=['{feature.format}'], force=True)"
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        prepare(workload, folder, seed)
        if feature.command[1:2] == ("run",):
            measure(list(feature.command), folder)
        seconds, memory = measure(list(feature.command) or [*RUN, "--format", feature.format, "--force"], folder)
        through_api = "" if feature.command else f"{measure([sys.executable, '-c', call], folder)[0]:.1f} s"
        size = sum(file.stat().st_size for file in folder.glob("out/report.*"))
    return [f"{seconds:.2f} s", through_api, f"{memory:,.0f} MB", f"{size / 1000:,.0f} kB" if size else ""]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("features", nargs="*", default=list(FEATURES), help="; ".join(FEATURES))
    parser.add_argument("--seed", type=int, default=2)
    arguments = parser.parse_args()
    print("| Feature | Small: command | API | Large: command | API | Memory | Report, small | large |")
    print("|---|" + "--:|" * 7)
    for name in arguments.features:
        feature = FEATURES[name]
        few = replace(feature.large, rows=SMALL * (5 if "for_each" in feature.large.config else 1))
        small, large = (timings(feature, workload, arguments.seed) for workload in (few, feature.large))
        print("|", " | ".join([name, *small[:2], *large[:3], small[3], large[3]]), "|", flush=True)


if __name__ == "__main__":
    main()
