"""Times the costliest models that the limits admit, and clustered errors against classical ones."""

import argparse
import json
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from timing import RUN, measure


@dataclass(frozen=True)
class Shape:
    formula: str
    levels: dict[str, int]  # of each factor, and of `unit`, on which errors are clustered
    options: dict[str, Any] = field(default_factory=dict)
    rows: int = 20_000
    categories: int = 5
    numbers: int = 1


def several(count: int, levels: int) -> dict[str, int]:
    return {f"f{number}": levels for number in range(count)}


def additive(count: int, levels: int, **options: Any) -> Shape:
    return Shape(" + ".join(several(count, levels)), several(count, levels), options)


def numeric(count: int, **options: Any) -> Shape:
    return Shape(" + ".join(f"x{number}" for number in range(count)), {}, options, numbers=count)


def by_unit(formula: str, levels: dict[str, int], clusters: int, rows: int = 20_000, **options: Any) -> Shape:
    return Shape(formula, {**levels, "unit": clusters}, {"se": {"cluster": "unit"}, **options}, rows)


USUAL, USUAL_LEVELS = "a + b * c + x0", {"a": 12, "b": 4, "c": 2}
SHAPES = {
    "8 factors of 12 levels, 2,000 rows": Shape(" + ".join(several(8, 12)), several(8, 12), rows=2_000),
    "500 levels": additive(1, 500),
    "500 levels, Dunnett": additive(1, 500, adjust="dunnett"),
    "200 levels, with slopes": Shape("a * x0", {"a": 200}),
    "2 × 275": Shape("a * b", {"a": 2, "b": 275}),
    "2 × 499, with allow_slow": Shape("a * b", {"a": 2, "b": 499}, {"allow_slow": True}),
    "29 × 29": Shape("a * b", {"a": 29, "b": 29}),
    "19 × 19, Dunnett": Shape("a * b", {"a": 19, "b": 19}, {"adjust": "dunnett"}),
    "five-way, 3 levels each": Shape(" * ".join(several(5, 3)), several(5, 3)),
    "seven-way, 2 levels each": Shape(" * ".join(several(7, 2)), several(7, 2)),
    "18 factors of 50 levels": additive(18, 50),
    "120 factors of 3 levels": additive(120, 3),
    "360 numbers": numeric(360),
    "binomial, 500 levels": additive(1, 500, family="binomial"),
    "binomial, 68 numbers": numeric(68, family="binomial"),
    "negative binomial, 68 numbers": numeric(68, family="negative_binomial"),
    "negative binomial, 10 factors of 20 levels": additive(10, 20, family="negative_binomial"),
    "ordinal, 10 factors of 20 levels": additive(10, 20, family="ordinal"),
    "ordinal, 200 levels": additive(1, 200, family="ordinal"),
    "ordinal, 300 levels, 30 categories": Shape("a + x0", {"a": 300}, {"family": "ordinal"}, categories=30),
    "HC3, 500 levels": additive(1, 500, se="HC3"),
    "CR2, 100 levels in 350 clusters": by_unit("a", {"a": 100}, 350),
    "CR2, 200 levels in 5,000 clusters": by_unit("a", {"a": 200}, 5_000),
    "a million rows, classical": Shape(USUAL, USUAL_LEVELS | {"unit": 100_000}, rows=1_000_000),
    "a million rows, 50 clusters": by_unit(USUAL, USUAL_LEVELS, 50, 1_000_000),
    "a million rows, 100,000 clusters": by_unit(USUAL, USUAL_LEVELS, 100_000, 1_000_000),
}


def write(shape: Shape, folder: Path, seed: int) -> None:
    random = np.random.default_rng(seed)
    data: dict[str, Any] = {f"x{number}": random.normal(size=shape.rows).round(3) for number in range(shape.numbers)}
    signal = np.zeros(shape.rows)
    for name, count in shape.levels.items():
        codes = random.permutation(shape.rows) % count
        data[name] = pd.Categorical.from_codes(codes, [f"{name}_{code}" for code in range(count)])
        signal += random.normal(0, 0.4 / len(shape.levels) ** 0.5, count)[codes]
    latent = signal + random.logistic(size=shape.rows)
    data["y"] = {
        "binomial": (latent > 0).astype(int),
        "ordinal": np.digitize(latent, np.linspace(-2.5, 2.5, shape.categories - 1)),
        "negative_binomial": random.poisson(np.exp(1 + signal) * random.gamma(2, 0.5, shape.rows)),
    }.get(shape.options.get("family", ""), (signal + random.normal(size=shape.rows)).round(3))
    pd.DataFrame(data).to_csv(folder / "data.csv", index=False)
    model = {"formula": f"y ~ {shape.formula}", **shape.options}
    (folder / "config.yaml").write_text(
        json.dumps({"datasets": {"data": {"path": "data.csv"}}, "models": {"m": model}})
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=list(SHAPES), help="; ".join(SHAPES))
    parser.add_argument("--runs", type=int, default=1, help="of which the quickest counts")
    parser.add_argument("--seed", type=int, default=2)
    arguments = parser.parse_args()
    print("| Model | Time | Memory |\n|---|--:|--:|")
    for name in arguments.shapes:
        with tempfile.TemporaryDirectory() as scratch:
            write(SHAPES[name], Path(scratch), arguments.seed)
            command = [*RUN, "--format", "html", "--force"]
            seconds, memory = min(measure(command, Path(scratch)) for _ in range(arguments.runs))
        print(f"| {name} | {seconds:.1f} s | {memory:,.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
