"""Which variance of a singular fit vanished, and the simpler term to try. Neither depends on a coding."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from catreport.coding.term_columns import TermLayout
from catreport.config.formula import spelt
from catreport.config.formula_terms import term_name
from catreport.data.sample import Floats
from catreport.fit.mixed.mixed_model import MixedModel
from catreport.fit.mixed.random_columns import Block
from catreport.results.variation import Vanished

NONE_LEFT = 1e-10  # of the block's variance


def vanished(model: MixedModel) -> Iterator[Vanished]:
    for level, covariance, ranks in zip(model.levels, model.maximum.covariances, model.maximum.ranks, strict=False):
        remaining = iter(ranks)
        for block, own in level.with_places():
            found = [next(remaining) for _ in block.sizes]
            if sum(found) == sum(block.sizes):
                continue
            whole = Vanished(
                group=":".join(level.group), term=None, wholly=True, written=spelt(block.random), simpler=""
            )
            if not any(found):
                yield whole
            elif block.random.correlated:
                term, wholly = weakest(block, covariance[own, own])
                # A slope that varies must stay, or its test would be liberal. It is the correlations that can go.
                simpler = without(block, [term.name]) if wholly else spelt(replace(block.random, correlated=False))
                yield {**whole, "term": term.name, "wholly": wholly, "simpler": simpler}
            else:
                yield from lost_columns(block, found, whole)


def highest(block: Block) -> list[TermLayout]:
    """The slopes that no other contains."""
    terms = block.coded.design.terms
    return [one for one in terms if one.columns and not any(two is not one and two.contains(one) for two in terms)]


def weakest(block: Block, covariance: Floats) -> tuple[TermLayout, bool]:
    """The slope whose columns add the least variance to the others', and whether they add none."""
    design, columns = block.coded.design, block.columns

    def added(term: TermLayout) -> float:
        own = block.to_design[design.columns(part for part in term.parts if part.factors or part.atoms)].any(axis=0)
        new = columns[:, own] - columns[:, ~own] @ np.linalg.lstsq(columns[:, ~own], columns[:, own])[0]
        return float(np.sum(new.T @ new * covariance[np.ix_(own, own)]))

    term = min(highest(block), key=added)
    return term, added(term) <= NONE_LEFT * float(np.sum(columns.T @ columns * covariance))


def lost_columns(block: Block, ranks: list[int], whole: Vanished) -> Iterator[Vanished]:
    """Under `||`. A formula can drop a term only whole, and only with those that contain it."""
    by_term: dict[str, list[int]] = {}
    for estimand, rank in zip(block.estimands, ranks, strict=True):
        by_term.setdefault(estimand["term"], []).append(rank)
    terms = block.coded.design.terms
    gone = [term for term in terms if not any(by_term[term.name])]
    can_go = [
        term.name
        for term in gone
        if all(other in gone for other in terms if other.contains(term) and (other.factors or term.columns))
    ]
    for name, own in by_term.items():
        if not all(own):
            simpler = without(block, can_go) if name in can_go else None
            yield {**whole, "term": name, "wholly": not any(own), "simpler": simpler}


def without(block: Block, names: list[str]) -> str:
    random = replace(block.random, intercept=block.random.intercept and term_name(()) not in names)
    return spelt(random.with_slopes(tuple(term for term in random.terms if term_name(term) not in names)))
