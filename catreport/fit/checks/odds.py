"""Whether an ordinal model's coefficients are the same at every threshold."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from scipy.linalg import block_diag, pinvh
from scipy.special import chdtrc

from catreport.coding.term_columns import CONSTANT
from catreport.data.sample import Floats
from catreport.fit.design import Design

MOST_PARAMETERS = 600  # of all thresholds together, past which the terms are not tried one by one


@dataclass(frozen=True)
class Cut:
    """The score of one threshold, its information, and the negative of that which it shares with the next."""

    gradient: Floats
    own: Floats
    shared: Floats

    def along(self, root: Floats) -> Cut:
        return Cut(self.gradient @ root, root.T @ self.own @ root, root.T @ self.shared @ root)


def score_statistic(cuts: Iterable[Cut]) -> float:
    """A threshold shares information with its neighbours only, so they are eliminated one after the other."""
    statistic = 0.0
    explained: Floats | float = 0.0
    carried: Floats | float = 0.0
    for cut in cuts:
        inverse, gradient = pinvh(cut.own - explained), cut.gradient + carried
        statistic += float(gradient @ inverse @ gradient)
        explained, carried = cut.shared @ inverse @ cut.shared, cut.shared @ inverse @ gradient
    return statistic


def term_statistics(design: Design, cuts: list[Cut]) -> Iterator[tuple[str, float, int]]:
    """Each term's χ² and df, with its coefficients alone set free. The cuts are in the design's own columns."""
    width, count = design.width, len(cuts)
    below = np.roll(block_diag(*(cut.shared for cut in cuts[:-1]), np.zeros((width, width))), width, axis=0)
    information = block_diag(*(cut.own for cut in cuts)) - below - below.T
    gradient, common = np.concatenate([cut.gradient for cut in cuts]), np.tile(np.eye(width), (count, 1))
    for term in design.terms:
        columns = np.setdiff1d(design.columns([CONSTANT, *term.parts]), list(design.dependent))
        if len(columns) > 1:
            free = np.hstack([common, np.kron(np.eye(count)[:, 1:], np.eye(width)[:, columns])])
            statistic = gradient @ free @ pinvh(free.T @ information @ free, rtol=1e-10) @ (gradient @ free)
            yield term.name, float(statistic), (count - 1) * (len(columns) - 1)


def chances_by_term(design: Design, cuts: list[Cut]) -> dict[str, float]:
    """Each term's p, from the least proportional."""
    tried = [(float(chdtrc(df, statistic)), -statistic, term) for term, statistic, df in term_statistics(design, cuts)]
    return {term: p for p, _, term in sorted(tried)}
