"""Schemes for levels that have an order."""

import numpy as np
from numpy.typing import NDArray

from catreport.coding.scheme import Codes, Hypotheses, Levels, Scheme, hookimpl, number
from catreport.errors import InputError

TRENDS = ("linear", "quadratic", "cubic", "quartic", "quintic")


def against_earlier(k: int) -> NDArray[np.float64]:
    return np.asarray(np.eye(k)[1:] - np.tri(k - 1, k) / np.arange(1.0, k)[:, None])


def helmert(levels: Levels) -> Hypotheses:
    return Hypotheses(against_earlier(len(levels)))


def helmert_r(levels: Levels) -> Hypotheses:
    return Hypotheses(against_earlier(len(levels)) / np.arange(2, len(levels) + 1)[:, None])


def helmert_forward(levels: Levels) -> Hypotheses:
    return Hypotheses(np.flip(against_earlier(len(levels))))


def successive(levels: Levels) -> Hypotheses:
    return Hypotheses(np.diff(np.eye(len(levels)), axis=0))


def staircase(levels: Levels) -> Codes:
    return Codes(np.tri(len(levels), len(levels) - 1, k=-1))


def given_scores(levels: Levels, typed: object) -> NDArray[np.float64]:
    """They may also cover the levels that have no rows in this model."""
    for names in (levels.names, levels.all_names):
        if isinstance(typed, list) and len(typed) == len(names) > 0:
            return np.array([number(typed[names.index(name)]) for name in levels.names])
    if isinstance(typed, dict):
        absent = set(levels.all_names) - set(levels.names)
        present = {level: score for level, score in typed.items() if level not in absent}
        if len(present) == len(levels):
            return levels.vector(present)
    raise InputError(f"Give 'scores' one number for each of the {len(levels)} levels: {', '.join(levels.names)}.")


def scores_of(levels: Levels) -> NDArray[np.float64]:
    scores = given_scores(levels, levels.options["scores"]) if "scores" in levels.options else levels.scores
    if not np.isfinite(scores).all() or len(set(scores)) < len(scores):
        raise InputError(
            f"The levels ({', '.join(levels.names)}) cannot be spaced: two have the same value, or one has no clear "
            "one. Give each its own number, as in {scheme: polynomial, scores: [...]}."
        )
    return scores


def polynomial(levels: Levels) -> Codes:
    scores = scores_of(levels)
    scores = (scores - scores.mean()) / np.ptp(scores)
    basis = np.full((len(levels), 1), len(levels) ** -0.5)
    for _ in range(1, len(levels)):
        # Each trend is built from the one before, since raw powers lose all accuracy with many levels.
        trend = scores * basis[:, -1]
        for _ in range(2):
            trend -= basis @ (basis.T @ trend)
        basis = np.column_stack([basis, trend / np.linalg.norm(trend)])
    names = [*TRENDS, *(f"degree {degree}" for degree in range(len(TRENDS) + 1, len(levels)))]
    return Codes(basis[:, 1:], names[: len(levels) - 1])


@hookimpl
def catreport_schemes() -> list[Scheme]:
    return [
        Scheme("helmert", "Level − mean of the earlier levels.", helmert, ordered=True),
        Scheme("helmert_r", "As helmert, divided by 2, 3, … (R's contr.helmert).", helmert_r, ordered=True),
        Scheme("helmert_forward", "Level − mean of the later levels.", helmert_forward, ordered=True),
        Scheme("successive", "Level − previous level; the intercept is the grand mean.", successive, ordered=True),
        Scheme("staircase", "Level − previous level; the intercept is the first level.", staircase, ordered=True),
        Scheme("polynomial", "Orthonormal trends (R's contr.poly).", polynomial, ordered=True, options=("scores",)),
    ]
