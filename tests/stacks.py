"""Stacks of imputed copies, and data with gaps."""

import numpy as np
import pandas as pd
from analysing import DATA

SCHOOLS = pd.read_csv(DATA / "school_districts.csv")
EVERY = {"api00": 5, "ell": 5, "awards": 5, "meals": 7, "type": 11}
TYPES = {"type": {"levels": ["elementary", "high", "middle"]}, "band": {"levels": ["low", "fair", "top"]}}


def copy_of(number):
    """As in inference/pooling.R, every so many values are another row's. In copy 0 they are missing."""
    frame, places = SCHOOLS.assign(copy=number, school=SCHOOLS.index + 1000), SCHOOLS.index
    for name, every in EVERY.items():
        others = np.roll(SCHOOLS[name].to_numpy(), -13 * number) if number else None
        frame[name] = frame[name].mask(places % every == 0, others)
    return frame.assign(band=pd.cut(frame.api00, [0, 600, 700, 1000], labels=TYPES["band"]["levels"]))


def stack(first=1, last=5):
    return pd.concat(map(copy_of, range(first, last + 1)), ignore_index=True)


def with_gaps(n=300, seed=0):
    """A trial in which x, the arm and the outcome each lack values, and a proxy of the outcome lacks none."""
    random = np.random.default_rng(seed)
    arm, x = random.integers(2, size=n), random.normal(size=n)
    y = 0.5 * arm + (0.5 + 0.8 * arm) * x + random.normal(size=n)
    part, chance = random.integers(3, size=n), random.logistic(size=n)
    frame = pd.DataFrame({"y": y, "x": x, "arm": np.array(["control", "drug"])[arm]})
    frame["x"] = frame.x.mask((part == 0) & (chance < 2 * y))
    frame["arm"] = frame.arm.mask((part == 1) & (chance < y - 1))
    frame["y"] = frame.y.mask((part == 2) & (chance < x))
    return frame.assign(proxy=y + random.normal(size=n))
