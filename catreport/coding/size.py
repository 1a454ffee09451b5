"""Refuses a model that is past the limits, before any long work."""

from collections import Counter
from collections.abc import Mapping, Sequence
from math import prod

from catreport import limits
from catreport.coding.term_columns import TermLayout, lay_out
from catreport.config.formula_terms import term_name
from catreport.config.models import ModelSpec
from catreport.data.sample import Factor, Sample
from catreport.errors import refusal

# What other work costs, in pairs. benchmarks/shapes.py has the models that these were measured on.
DUNNETT_COMPARISON, PROBABILITY, TERM_WITH_FACTOR, OTHER_TERM = 150, 6, 1_200, 400
SQUARED_COLUMNS, PRODUCTS_IN_REFITS = 7, 70_000  # so many of these cost one pair
PASS_OVER_NUMBER = 100  # in those products, for each row
TIMED_ROWS = 20_000


def terms_within_limits(
    name: str, sample: Sample, spec: ModelSpec, sizes: dict[str, int], explored: frozenset[str]
) -> tuple[TermLayout, ...]:
    def require(count: int, limit: int, subject: str, things: str) -> None:
        if count > limit:
            message = f"{subject} has {count:,} {things}, and the limit is {limit:,}."
            raise refusal(f"{message} Merge levels or drop interactions.", "models", name, "formula")

    for term in sample.formula.terms:
        counts, subject = [sizes[atom.column] for atom in term if atom.column in sizes], f"The term '{term_name(term)}'"
        require(prod(counts), limits.CELLS_PER_GRID, subject, "cells")
        if any(atom.column in explored for atom in term):
            require(pairs_among(counts, spec), limits.PAIRS_PER_TERM, subject, "pairs")
    terms = lay_out(sample.formula, sizes)
    columns = width_of(terms, sizes)
    require(columns, limits.COLUMNS_PER_MODEL, f"The model '{name}'", "columns")
    if sample.groupings:
        require_room_for_random_terms(name, sample, sizes, columns)
    if not columns:
        raise refusal("The formula leaves nothing to estimate. Add a predictor.", "models", name, "formula")
    pairs = pairs_of([term for term in terms if not explored.isdisjoint(term.columns)], sizes, spec)
    if not spec.allow_slow and work(sample, spec, terms, sizes, columns, pairs) > limits.WORK_PER_MODEL:
        raise refusal(
            f"The model '{name}' is past the limit on a model's work (terms: {len(sample.formula.terms):,}; columns: "
            f"{columns:,}; pairs: {pairs:,}), so it would be slow. Merge levels, drop terms, "
            "name a `focus`, "
            "or add `allow_slow: true` to the model.",
            *("models", name, "formula"),
        )
    return terms


def width_of(terms: Sequence[TermLayout], sizes: Mapping[str, int]) -> int:
    return sum(prod(sizes[factor] - 1 for factor in part.factors) for term in terms for part in term.parts)


def require_room_for_random_terms(name: str, sample: Sample, sizes: dict[str, int], fixed: int) -> None:
    widths: Counter[str] = Counter()
    for random in sample.formula.random:
        widths[random.group_name] += width_of(lay_out(random, sizes), sizes)
    [(group, widest)], columns = widths.most_common(1), fixed + widths.total()
    if widest > limits.RANDOM_COLUMNS:
        message = (
            f"Each level of '{group}' has {widest:,} random effects, and the limit is {limits.RANDOM_COLUMNS}. "
            f"For a factor of many levels, write `(1 | {group}) + (1 | {group}:FACTOR)` in place of its slopes."
        )
    elif len(sample.one_copy.rows) * columns > limits.MIXED_VALUES:
        message = (
            f"A mixed model is limited to {limits.MIXED_VALUES:,} values, and this has {len(sample.one_copy.rows):,} "
            f"rows of {columns:,} columns. Drop terms, or replace the random terms with `se: {{cluster: COLUMN}}`."
        )
    else:
        return
    raise refusal(message, "models", name, "formula")


def pairs_among(counts: Sequence[int], spec: ModelSpec) -> int:
    return sum(prod(counts) * (k - 1) // (k if spec.adjustments.pairs == "dunnett" else 2) for k in counts)


def pairs_of(terms: Sequence[TermLayout], sizes: Mapping[str, int], spec: ModelSpec) -> int:
    """With one number, a term has the pairs of its slopes and those at three of the number's values."""
    sets = {0: 1, 1: 4}
    return sum(sets.get(len(t.atoms), 0) * pairs_among([sizes[name] for name in t.factors], spec) for t in terms)


def work(
    sample: Sample, spec: ModelSpec, terms: Sequence[TermLayout], sizes: Mapping[str, int], columns: int, pairs: int
) -> float:
    """In the time that one pair takes, from the fit to the page."""
    total = pairs * (DUNNETT_COMPARISON if spec.adjustments.pairs == "dunnett" else 1)
    total += sum(TERM_WITH_FACTOR if term.factors else OTHER_TERM for term in terms) + columns**2 // SQUARED_COLUMNS
    outcome = sample.variables[sample.formula.outcome.column]
    if spec.outcome_kind == "ordered" and isinstance(outcome, Factor):
        cells = sum(prod(sizes[name] for name in term.factors) for term in terms if not term.atoms)
        total += cells * len(outcome.levels) * PROBABILITY
    if spec.outcome_kind == "continuous":
        return total
    # The likelihood is maximised again without each term, on rows that the cells reduce.
    numbers = len({term.atoms for term in terms})
    rows = min(len(sample.one_copy.rows), TIMED_ROWS, prod(sizes.values()) * (numbers + 1) + columns)
    fits = len(sample.formula.terms) if spec.se in (None, "classical") and not (sample.cluster or sample.survey) else 1
    return (
        total
        + fits
        * max(rows * columns**2, min(len(sample.one_copy.rows), TIMED_ROWS) * numbers * PASS_OVER_NUMBER)
        / PRODUCTS_IN_REFITS
    )
