"""Times each feature on a small and a large input, through the command line and through the Python API."""

import argparse
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

from timing import RUN, measure, prepare, rebuild_on_save
from workloads import CROSSED, GENERAL, PANEL, Workload, model, papers

SMALL = 2_000
LINEAR = model(GENERAL.format("score0"))
PLAIN = Workload(300_000, LINEAR)
PAPER = Workload(300_000, papers(1))
PLUGIN = Path(__file__).parent.parent / "configs" / "plugins" / "last_level.py"
WIDE = {"wide": {"within": ["week"], "values": {"score": {f"score{week}": [week] for week in range(4)}}}}
SURVEY = {"survey": {"weights": "weight", "strata": "region", "clusters": "clinic"}}
REPLICATES = {"survey": {"weights": "weight", "replicates": {"columns": "rep1..rep20", "method": "jackknife"}}}
ITEMS = " + ".join(f"item{number:02}" for number in range(30))
DERIVED = {
    "variables": {
        "mood": {"mean_of": [f"answer{number}" for number in range(10)], "responses": [1, 5]},
        "change": {"compute": "(score1 - score0) / sqrt(age^2 + 1)"},
    },
    "exclude": {"late": {"enrolled": {"min": "2026-07-01"}}},
}
TABLES = {
    "descriptives": {"baseline": {"by": "arm", "variables": ["age", "bmi", "visits", "sex", "site"], "smd": True}},
    "correlations": {"measures": {"variables": ["age", "bmi", "score0", "score1", "score2"]}},
}
REQUESTS = {"contrasts": {"first": {"arm": {"arm00": 1, "arm01": -1}}}, "predict": [{"arm": "arm01", "age": 50}]}
EXPECT = {
    "dated_by": "enrolled",
    "expect": {"min_rows": 100, "max_missing": 0.1, "unique": ["serial"], "max_age_days": 36_500},
}
GROUPS = Workload(300_000, model("score0 ~ sex + age"), config={"for_each": "clinic"})
TEXT = "The arms differed, {{ m0.term(arm) }}, as {{ m0.table.means }} shows: {{ m1.pair(arm: arm01 - arm00) }}."
PAGE = '{% extends "report.html.j2" %}{% block footer %}<p>Draft</p>{% endblock %}'
PIECES = "[piece._repr_html_() for pieces in (report.tables, report.figures) for piece in pieces.values()]"
HTML = (*RUN, "--format", "html")


@dataclass(frozen=True)
class Feature:
    large: Workload
    format: str = "html"
    command: tuple[str, ...] = ()  # in place of `run`; it has no counterpart in the API
    script: str = ""  # in place of the API's plain call, `{run}`; it has no counterpart in the command
    earlier: int | None = None  # what is added to the seed for the data of a build that comes first
    plugins: tuple[str, ...] = ()


def given(library: str, reader: str) -> Feature:
    script = f"import {library}; data = {library}.{reader}('data.parquet'); {{run}}"
    return Feature(replace(PLAIN, file="data.parquet"), script=script)


def fitting(formula: str, **options: object) -> Feature:
    return Feature(Workload(300_000, model(formula, **options)))


FEATURES = {
    "Gaussian": Feature(PLAIN),
    "binomial": fitting(GENERAL.format("event"), family="binomial"),
    "Poisson": fitting(GENERAL.format("visits"), family="poisson"),
    "quasi-Poisson": fitting(GENERAL.format("claims"), family="quasipoisson"),
    "negative binomial": fitting(GENERAL.format("claims"), family="negative_binomial"),
    "ordinal": fitting(GENERAL.format("rating"), family="ordinal"),
    "HC3": fitting(GENERAL.format("score0"), se="HC3"),
    "Welch": fitting("score0 ~ arm * sex", se="welch"),
    "clustered": fitting(GENERAL.format("score0"), se={"cluster": "household"}),
    "mixed, slopes": fitting(PANEL.format("score0")),
    "mixed, Kenward–Roger": fitting(PANEL.format("score0"), df="kenward_roger"),
    "mixed, crossed slopes": fitting(CROSSED.format("score0")),
    "mixed, binomial": fitting("event ~ arm + age + (1 | person)", family="binomial"),
    "mixed, Poisson slopes": fitting("visits ~ arm + age + (age | person)", family="poisson"),
    "wide, repeated measures": Feature(Workload(300_000, model("score ~ arm * week", within=["week"]), dataset=WIDE)),
    "survey, binomial": Feature(Workload(300_000, model(GENERAL.format("event"), family="binomial"), dataset=SURVEY)),
    "survey, 20 replicates": Feature(replace(PLAIN, dataset=REPLICATES)),
    "precision": fitting(GENERAL.format("score0"), precision="weight"),
    "frequencies of 1 to 9": Feature(Workload(300_000, LINEAR, dataset={"frequency": "weight"})),
    "five copies, pooled": Feature(Workload(300_000, LINEAR, dataset={"imputation": "copy"})),
    "five copies, imputed": fitting(GENERAL.format("score0"), impute={"copies": 5}),
    "Dunnett": fitting("score0 ~ site * arm", adjust="dunnett"),
    "risks": fitting("event ~ arm + site + age", family="binomial", focus=["arm"], risks=True),
    "a moderator": fitting("score0 ~ arm + age * bmi", probe={"bmi": [22, 27, 32]}),
    "contrasts and predictions": fitting("score0 ~ arm + age", **REQUESTS),
    "one sample": fitting("score0 ~ 1", test_value=20),
    "a plugin's coding": replace(fitting("score0 ~ site * arm", coding={"site": "last_level"}), plugins=(str(PLUGIN),)),
    "100 levels": fitting("score0 ~ clinic + age"),
    "four-way": fitting("score0 ~ arm * sex * region * shift"),
    "six additive factors": fitting("score0 ~ clinic + site + arm + region + sex + shift + age"),
    "30 covariates": fitting(f"score0 ~ arm + {ITEMS}"),
    "comparison": Feature(Workload(300_000, papers(1), config={"comparisons": {"c": {"models": ["m0", "m1"]}}})),
    "scales, compute and exclude": Feature(Workload(300_000, model("change ~ arm + mood"), dataset=DERIVED)),
    "Table 1 and correlations": Feature(replace(PLAIN, config=TABLES)),
    "privacy": Feature(replace(PLAIN, config={"privacy": {"min_count": 5}, **TABLES})),
    "expect and dated_by": Feature(replace(PLAIN, dataset=EXPECT)),
    "new data, with changes and history": Feature(replace(PLAIN, config={"output": {"history": 5}}), earlier=1),
    "for_each, 100 groups and their index": Feature(GROUPS),
    "the same, on new data": Feature(GROUPS, earlier=1),
    "gzip": Feature(Workload(300_000, LINEAR, file="data.csv.gz")),
    "UTF-16, decimal commas": Feature(Workload(300_000, LINEAR, file="data.txt")),
    "Parquet": Feature(Workload(300_000, LINEAR, file="data.parquet")),
    "SPSS": Feature(Workload(300_000, LINEAR, file="data.sav")),
    "Stata": Feature(Workload(300_000, LINEAR, file="data.dta")),
    "Excel": Feature(Workload(100_000, LINEAR, file="data.xlsx")),
    "SQLite": Feature(replace(PLAIN, file="data.db")),
    "a pandas table": given("pandas", "read_parquet"),
    "a Polars table": given("polars", "read_parquet"),
    "an Arrow table": given("pyarrow.parquet", "read_table"),
    "HTML and PDF": Feature(PAPER, "html,pdf"),
    "Word": Feature(PAPER, "docx"),
    "LaTeX": Feature(PAPER, "tex"),
    "full detail": Feature(replace(PAPER, config={"report": {"detail": "full"}})),
    "figures and tables as files": Feature(replace(PAPER, config={"output": {"figures": ["png"], "tables": True}})),
    "a manuscript": Feature(
        replace(PAPER, config={"manuscript": {"sections": ["text.md", "results"]}}, texts={"text.md": TEXT})
    ),
    "own templates": Feature(
        replace(PAPER, config={"report": {"templates": "own"}}, texts={"own/pages/report.html.j2": PAGE})
    ),
    "every table and figure by key": Feature(PAPER, script=f"{{run}}; {PIECES}"),
    "check": Feature(PLAIN, command=("catreport", "check", "config.yaml")),
    "init": Feature(PLAIN, command=("catreport", "init", "data.csv", "--outcome", "score0")),
    "unchanged rebuild": Feature(PLAIN, command=HTML, earlier=0),
    "a save, under --watch": Feature(PLAIN, command=(*HTML, "--watch")),
    "diff": Feature(PLAIN, command=("catreport", "diff", "out", "api"), earlier=0),
    "help": Feature(Workload(SMALL, LINEAR), command=("catreport", "--help")),
    "1,000,000 rows": Feature(Workload(1_000_000, model("score0 ~ site * arm + region + age + bmi"))),
    "10,000,000 rows": Feature(Workload(10_000_000, model("score0 ~ site * arm + region + age + bmi"))),
}


def timings(feature: Feature, workload: Workload, seed: int) -> list[str]:
    """The command's time, the API's, the peak memory and the report's size."""
    options = f"out='api', formats='{feature.format}', plugins={feature.plugins}, force=True"
    call = f"report = catreport.run('config.yaml', data, {options})"
    script = f"import catreport; data = None; {(feature.script or '{run}').replace('{run}', call)}"
    run = [*RUN, "--format", feature.format, "--force", *(f"--plugin={path}" for path in feature.plugins)]
    commands = [
        [] if feature.script else list(feature.command or run),
        [] if feature.command else [sys.executable, "-c", script],
    ]
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        if feature.earlier is not None:
            prepare(workload, folder, seed + feature.earlier)
            for command in (HTML, [sys.executable, "-c", script]):
                measure(list(command), folder)
        prepare(workload, folder, seed)
        timer = rebuild_on_save if "--watch" in feature.command else measure
        taken = [timer(command, folder) if command else None for command in commands]
        size = sum(file.stat().st_size for file in folder.glob("api/report.*" if feature.script else "out/report.*"))
    memory = next(each[1] for each in taken if each)
    times = [f"{each[0]:.2f} s" if each else "" for each in taken]
    return [*times, f"{memory:,.0f} MB", f"{size / 1000:,.0f} kB" if size else ""]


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
