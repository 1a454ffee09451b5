"""Simulated people who are measured many times."""

import numpy as np
import pandas as pd

LEVELS = {"a": {"levels": ["a0", "a1", "a2"]}, "b": {"levels": ["b0", "b1"]}, "c": {"levels": ["c0", "c1", "c2"]}}
PEOPLE = {"id": "g", "rows": "people"}
DIETERS = {"rows": "dieters", "wide": {"within": ["month"], "values": {"loss": {"wl1": [1], "wl2": [2], "wl3": [3]}}}}


def trials(seed, people=18, repeats=3, kept=0.85, slopes=1.0):
    """`a` and `b` vary within the people `g`, and `c` between them. People vary in level and in each slope."""
    random = np.random.default_rng(seed)
    g, a, b, item = np.indices((people, 3, 2, repeats)).reshape(4, -1)
    x = random.normal(5, 2, len(g))
    own = random.normal(size=(people, 5)) * [1, slopes, slopes, slopes, slopes / 3]
    signal = (
        own[g, 0] + own[g, 1 + a] * 0.7 + own[g, 4] * (x - 5) + a / 3 + g % 3 / 4 + random.normal(size=repeats)[item]
    )
    named = {
        name: [f"{name}{code}" for code in codes]
        for name, codes in zip([*"gabc", "item"], [g, a, b, g % 3, item], strict=True)
    }
    frame = pd.DataFrame(named).assign(
        x=x,
        y=signal + random.normal(size=len(g)),
        event=(signal / 2 + random.logistic(size=len(g)) > 0).astype(int),
        count=random.poisson(np.exp(1 + signal / 3)),
    )
    return frame[random.random(len(frame)) < kept].reset_index(drop=True)


def without_variation(frame, column):
    """Every person has the same least-squares line along the column, or the same mean at each of its levels."""
    design = pd.get_dummies(frame[column], drop_first=True, dtype=float) if column == "a" else frame[[column]]
    design = design - design.groupby(frame.g).transform("mean")
    own = np.hstack([design.to_numpy() * (frame.g == g).to_numpy()[:, None] for g in frame.g.unique()])
    return frame.assign(y=frame.y - own @ np.linalg.lstsq(own, frame.y)[0])
