"""The columns of the random terms. Each term is a small design, whose coefficients vary among its groups."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from catreport.coding.contrasts import Coding
from catreport.coding.plan import Plan
from catreport.coding.term_columns import lay_out
from catreport.config.formula import spelt
from catreport.config.formula_terms import RandomTerm
from catreport.data.combinations import combined
from catreport.data.sample import Floats, Integers
from catreport.fit.coded import Coded
from catreport.fit.crossing import factor_of, values_of
from catreport.fit.design import design_of
from catreport.fit.multilevel.groupings import Grouping
from catreport.fit.rank import TOLERANCE, Span, independent, lengths, r_factor
from catreport.results.estimand import Estimand


@dataclass(frozen=True)
class Block:
    random: RandomTerm
    coded: Coded
    columns: Floats  # as they are fitted
    to_design: Floats  # from their effects to the design's coefficients
    to_coded: Floats  # and to those that are reported; NaN where the data do not settle one
    estimands: list[Estimand]

    @property
    def sizes(self) -> tuple[int, ...]:
        """Of the sets of columns that are correlated."""
        width = self.columns.shape[1]
        return (width,) if self.random.correlated else (1,) * width


@dataclass(frozen=True)
class Level:
    """One grouping, with all of its random terms."""

    levels: Integers
    blocks: Sequence[Block]

    @property
    def group(self) -> tuple[str, ...]:
        return self.blocks[0].random.group

    @cached_property
    def grouping(self) -> Grouping:
        columns = np.hstack([block.columns for block in self.blocks])
        return Grouping(self.levels, columns, tuple(size for block in self.blocks for size in block.sizes))

    def with_places(self) -> Iterator[tuple[Block, slice]]:
        start = 0
        for block in self.blocks:
            yield block, slice(start, start := start + block.columns.shape[1])


def levels_of(plan: Plan, terms: Sequence[RandomTerm], rows: Integers | slice) -> list[Level]:
    by_group: dict[frozenset[str], list[Block]] = {}
    for random in terms:
        by_group.setdefault(frozenset(random.group), []).append(block_of(plan, random, rows))
    levels = [
        Level(combined([plan.sample.groupings[own[0].random.group].codes[rows]]), own) for own in by_group.values()
    ]
    for level in levels:
        columns = level.grouping.columns
        if level.blocks[1:] and len(independent(square_root(columns / lengths(columns.T)))) < columns.shape[1]:
            raise overlapping(plan, [block.random for block in level.blocks])
    return levels


def square_root(columns: Floats) -> Floats:
    return r_factor(np.vstack([columns, np.zeros((columns.shape[1],) * 2)]))


def block_of(plan: Plan, random: RandomTerm, rows: Integers | slice) -> Block:
    """Correlated effects are fitted in the design's own columns. Uncorrelated ones depend on theirs, which are set."""
    sample = plan.sample
    design = design_of(sample, lay_out(random, plan.codings), centre_powers=True)
    codings = plan.codings if random.correlated else {name: helmert(plan.codings[name]) for name in design.factors}
    coded = Coded(design, codings)
    functions, estimands = [], []
    for term in design.terms:
        own, named = coded.coefficients(term, coded.picks(term))
        functions.append(own)
        estimands += named
    to_coded = np.vstack(functions)
    codes = {name: factor_of(sample, name).codes[rows] for name in design.factors}
    numbers = {name: values_of(sample, name)[rows] for name in design.numerics}
    columns = design.rows(codes, numbers, len(sample.rows[rows]))
    triangle = square_root(columns)
    kept = independent(triangle)
    if len(to_coded) > design.width or (len(kept) < design.width and not random.correlated):
        raise overlapping(plan, [random])
    if not random.correlated:
        to_design = np.linalg.inv(to_coded).astype(float)
        return Block(random, coded, columns @ to_design, to_design, np.eye(design.width), estimands)
    to_design = np.eye(design.width)[:, kept]
    aliased = Span(triangle, to_design).aliasing(np.setdiff1d(np.arange(design.width), kept))
    to_coded[lengths(to_coded @ aliased) > TOLERANCE * lengths(to_coded)] = np.nan
    return Block(random, coded, columns[:, kept], to_design, to_coded[:, kept], estimands)


def helmert(coding: Coding) -> Coding:
    """Each level against the mean of those before it. The scale of the codes makes no difference to the fit."""
    k = len(coding.levels)
    earlier = np.tri(k, k=-1)[1:] / np.arange(1, k)[:, None]
    weights = np.vstack([np.full(k, 1 / k), np.eye(k)[1:] - earlier])
    return replace(coding, weights=weights, names=(None,) * (k - 1), presented=k - 1, planned=False)


def overlapping(plan: Plan, terms: Sequence[RandomTerm]) -> Exception:
    return plan.refusal(
        f"Some columns of {' and '.join(f'`{spelt(each)}`' for each in terms)} follow from the others, so their "
        "variances cannot be told apart. Remove a slope that repeats others, or an interaction that has an empty cell, "
        "and cross factors with `*`."
    )
