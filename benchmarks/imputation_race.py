"""Times imputing, fitting and pooling against mice: whole processes, cold, taking turns. R needs mice."""

import argparse
import tempfile
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
import yaml
from timing import RUN, measure

OUTCOMES = {"gaussian": "continuous", "binomial": "binary"}
FORMULA = "y ~ arm * x1 + region + sex + grade + x2 + x3 + x4 + x5"
PEER = """data <- read.csv("data.csv", stringsAsFactors = TRUE, na.strings = "")
data$grade <- ordered(data$grade)
copies <- mice::mice(data, m = {copies}, seed = 1, printFlag = FALSE)
print(summary(mice::pool(with(copies, glm({formula}, family = {family})))))"""


def simulate(rows: int, family: str, random: np.random.Generator) -> pd.DataFrame:
    """Ten correlated columns. All but the arm lack a tenth of their values."""
    latent = random.normal(size=(9, rows)) + 0.5 * random.normal(size=rows)
    frame = pd.DataFrame({f"x{number}": latent[number - 1].round(3) for number in range(1, 6)})
    cuts = {"arm": [-0.5, 0.5], "region": [-1, -0.3, 0.3, 1], "sex": [0], "grade": [-0.8, 0, 0.8]}
    for (name, own), values in zip(cuts.items(), latent[5:], strict=True):
        frame[name] = [f"{name}{code}" for code in np.digitize(values, own)]
    signal = 0.3 * latent[:5].sum(axis=0) + 0.3 * latent[0] * (frame["arm"] == "arm1") + 0.3 * (frame["sex"] == "sex1")
    noisy = signal + random.logistic(size=rows)
    frame["y"] = noisy.round(3) if family == "gaussian" else (noisy > 0).astype(int)
    return frame.mask((random.random(frame.shape) < 0.1) & (frame.columns != "arm"))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=5_000)
    parser.add_argument("--copies", type=int, default=20)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--families", nargs="+", choices=OUTCOMES, default=list(OUTCOMES))
    arguments = parser.parse_args()
    print("| Outcome | mice | catreport | Speed-up |", "|---|--:|--:|--:|", sep="\n")
    for family in arguments.families:
        model = {"formula": FORMULA, "family": family, "impute": {"copies": arguments.copies}}
        peer = PEER.format(copies=arguments.copies, formula=FORMULA, family=family)
        commands = [["Rscript", "-e", peer], [*RUN, "--format", "html", "--force"]]
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            simulate(arguments.rows, family, np.random.default_rng(1)).to_csv(folder / "data.csv", index=False)
            config = {"datasets": {"data": {"path": "data.csv"}}, "models": {"main": model}}
            (folder / "config.yaml").write_text(yaml.safe_dump(config))
            turns = [[measure(command, folder)[0] for command in commands] for _ in range(arguments.runs)]
        theirs, ours = map(median, zip(*turns, strict=True))
        print(f"| {OUTCOMES[family]} | {theirs:.1f} s | {ours:.1f} s | {theirs / ours:.1f}× |", flush=True)


if __name__ == "__main__":
    main()
