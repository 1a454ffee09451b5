"""Simulated people, for reports under `privacy`."""

import numpy as np
import pandas as pd
from reporting import report_of

PRIVACY = {"min_count": 5}


def people(n=120, seed=0):
    """Arms and sexes are balanced, and cross each other."""
    random, place = np.random.default_rng(seed), np.arange(n)
    frame = pd.DataFrame({"id": [f"P{each:04}" for each in place], "arm": np.array(["a", "b", "c"])[place % 3]})
    frame["sex"] = np.array(["female", "male"])[place // 3 % 2]
    frame["age"], frame["dose"] = random.uniform(20, 60, n).round(3), random.normal(10, 2, n).round(3)
    frame["score"] = (50 + 4 * (place % 3) + frame.age / 4 + random.normal(0, 3, n)).round(3)
    frame["ill"] = np.array(["no", "yes"])[place // 6 % 2]
    return frame


def visits(n=30, seed=0):
    frame = people(n, seed).loc[np.arange(n).repeat(3)].reset_index(drop=True)
    frame["visit"] = ["first", "second", "third"] * n
    frame["score"] += (np.tile([0, 2, 4], n) + np.random.default_rng(seed).normal(0, 1, 3 * n)).round(3)
    return frame


def private(data, models, **settings):
    return report_of(data, models, **{"privacy": PRIVACY, **settings})
