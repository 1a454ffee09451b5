"""Simulated data and configs for the benchmarks."""

import json
import sqlite3
from contextlib import closing
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

FACTORS = {"site": 12, "arm": 4, "region": 6, "sex": 2, "clinic": 100, "shift": 3}
PAPER = ["{} ~ arm", "{} ~ arm + region + age + bmi", "{} ~ arm * sex + age"]
GENERAL = "{} ~ site + arm * sex + age + bmi"
CROSSED = "{} ~ prime * load + (prime * load | person) + (prime * load | word)"
PANEL = "{} ~ arm * sex + age + (age | person)"


@dataclass(frozen=True)
class Workload:
    rows: int
    models: list[dict[str, Any]]
    prose: bool = False  # R's report() refits, so it is spared the large cases
    file: str = "data.csv"
    config: dict[str, Any] = field(default_factory=dict)
    dataset: dict[str, Any] = field(default_factory=dict)
    texts: dict[str, str] = field(default_factory=dict)  # further files, by path


def model(formula: str, **options: Any) -> list[dict[str, Any]]:
    return [{"formula": formula, **options}]


def papers(count: int) -> list[dict[str, Any]]:
    return [{"formula": formula.format(f"score{number}")} for number in range(count) for formula in PAPER]


def simulate(workload: Workload, seed: int) -> pd.DataFrame:
    """Age, body mass and four factors, and any further column that the workload's config names."""
    rows, random = workload.rows, np.random.default_rng(seed)
    named = json.dumps([workload.models, workload.config, workload.dataset])
    data: dict[str, Any] = {"age": random.normal(45, 12, rows).round(1), "bmi": random.normal(27, 4, rows).round(2)}
    signal = 0.2 * data["age"] + 0.4 * data["bmi"]
    for factor, count in FACTORS.items():
        if factor in ("site", "arm", "region", "sex") or factor in named:
            codes = random.choice(count, rows, p=random.dirichlet(np.full(count, 8)))
            data[factor] = pd.Categorical.from_codes(codes, [f"{factor}{code:02}" for code in range(count)])
            signal = signal + random.normal(0, 1.5, count)[codes]
    if "| word" in named:
        signal = signal + crossed_trials(data, rows, random)
    elif "person" in named:
        person = random.integers(0, rows // 40, rows)
        level, slope = (random.normal(0, sd, rows // 40)[person] for sd in (4, 0.2))
        signal, data["person"] = signal + level + slope * (data["age"] - 45), person
    signal -= signal.mean()
    makers = {
        **{f"score{number}": lambda: (20 + signal + random.normal(0, 8, rows)).round(2) for number in range(8)},
        **{f"item{number:02}": lambda: random.normal(size=rows).round(3) for number in range(30)},
        "event": lambda: np.where(signal + random.normal(0, 8, rows) > 4, "yes", "no"),
        "visits": lambda: random.poisson(np.exp(1 + signal / 12)),
        "claims": lambda: random.poisson(np.exp(1 + signal / 12) * random.gamma(2, 0.5, rows)),
        "rating": lambda: 1 + np.digitize(signal / 5 + random.logistic(size=rows), [-2, -0.5, 0.5, 2]),
        "household": lambda: random.integers(0, rows // 5, rows),
        "serial": lambda: np.arange(rows),
        "weight": lambda: random.integers(1, 10, rows),
        "enrolled": lambda: np.datetime64("2025-01-01") + random.integers(0, 700, rows),
        **{
            f"answer{number}": lambda: 1 + np.digitize(signal + random.normal(0, 3, rows), [-4, -1, 1, 4])
            for number in range(10)
        },
    }
    frame = pd.DataFrame(data | {name: make() for name, make in makers.items() if name in named})
    if "replicates" in named:
        left_out = random.integers(1, 21, rows)
        frame = frame.assign(**{f"rep{number}": frame["weight"] * (left_out != number) for number in range(1, 21)})
    if "impute" in named or "imputation" in named:
        gaps = (random.random(frame.shape) < 0.1) & frame.columns.isin(["score0", "bmi", "sex"])
        return frame.mask(gaps) if "impute" in named else stacked(frame, gaps, random)
    return frame


def stacked(frame: pd.DataFrame, gaps: np.ndarray, random: np.random.Generator) -> pd.DataFrame:
    """The original, and five copies whose gaps hold other rows' values."""
    donors = (frame.sample(frac=1, random_state=random).reset_index(drop=True) for _ in range(5))
    copies = [frame.mask(gaps), *(frame.mask(gaps, others) for others in donors)]
    return pd.concat(copy.assign(copy=number) for number, copy in enumerate(copies))


def crossed_trials(data: dict[str, Any], rows: int, random: np.random.Generator) -> np.ndarray:
    """Adds people who each see 48 words in a 2 × 2 Latin square, and gives their effects and the words'."""
    data["person"], data["word"] = person, word = np.divmod(np.arange(rows), 48)
    prime, load = np.divmod((person + word) % 4, 2)
    data["prime"], data["load"] = np.where(prime, "related", "unrelated"), np.where(load, "high", "low")
    columns = np.column_stack([np.ones(rows), prime - 0.5, load - 0.5, (prime - 0.5) * (load - 0.5)])
    effects = sum(random.normal(0, 4, (each.max() + 1, 4))[each] for each in (person, word))
    return np.asarray((columns * effects).sum(axis=1))


def write(workload: Workload, folder: Path, seed: int) -> None:
    frame, path = simulate(workload, seed), folder / workload.file
    source = {"path": workload.file}
    if path.suffix == ".sav":
        import pyreadstat

        pyreadstat.write_sav(frame.astype(dict.fromkeys(frame.select_dtypes("category"), str)), str(path))
    elif path.suffix == ".parquet":
        frame.to_parquet(path)
    elif path.suffix == ".dta":
        frame.to_stata(path, write_index=False)
    elif path.suffix == ".xlsx":
        frame.to_excel(path, index=False)
    elif path.suffix == ".db":
        with closing(sqlite3.connect(path)) as database:
            frame.to_sql("visits", database, index=False)
        source = {"url_env": "BENCHMARK_URL", "query": "SELECT * FROM visits"}
    elif path.suffix == ".txt":
        frame.to_csv(path, index=False, sep=";", decimal=",", encoding="utf-16")
    else:
        frame.to_csv(path, index=False)
    models = {f"m{number}": each for number, each in enumerate(workload.models)}
    config = {"datasets": {"data": source | workload.dataset}, "models": models, **workload.config}
    (folder / "config.yaml").write_text(json.dumps(config))
    for name, text in workload.texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
