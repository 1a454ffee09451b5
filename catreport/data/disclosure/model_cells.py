"""A model is refused if any of its cells has too few people."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np

from catreport.data.cell_values import Mask
from catreport.data.disclosure.cell_sizes import Names, Tabulation, as_cells, between_blocks, people_text, usual_or_not
from catreport.data.disclosure.headcount_rule import HeadcountRule
from catreport.data.sample import Factor, Floats, Numeric, Sample
from catreport.data.weighting import times
from catreport.errors import refusal

MERGE = "Merge levels under the variable's `levels`, drop the term, or leave those rows out with `exclude`."
WITHOUT_ID = " Without an `id`, each cluster or random group counts as one person."


def tabulation_of(sample: Sample, rule: HeadcountRule) -> Tabulation:
    """Of one copy. Each term's cells are divided further by a categorical outcome."""
    found = {
        name: as_cells(x) if isinstance(x, Factor) else usual_or_not(name, x.in_file)
        for name, x in sample.variables.items()
        if not (sample.trials and name == sample.formula.outcome.column)
    }
    factors = {name: factor for name, factor in found.items() if factor}
    terms = [(), *sample.formula.every_term, *((atom,) for atom in sample.formula.offsets)]
    crossings = [[atom.column for atom in term if atom.column in factors] for term in terms]
    outcome = [name for name in [sample.formula.outcome.column] if name in factors]
    named = [tuple(dict.fromkeys([*names, *further])) for further in ([], outcome) for names in crossings]
    everyone = np.ones(len(rule.records), bool)
    return Tabulation(rule, factors, list(dict.fromkeys(named)), dict.fromkeys(sample.variables, everyone))


def refuse_small_cells(sample: Sample, name: str, coefficients: int = 0) -> None:
    if not (rule := sample.headcount_rule):
        return
    for copy in sample.copies or [sample]:
        if fault := next(_faults(sample, copy, tabulation_of(copy, rule), coefficients), None):
            what, cure = fault
            how = " Only those with no imputed value count." if sample.gaps else ""
            how += WITHOUT_ID if not sample.owners and rule.people() < sample.n else ""
            message = f"Model '{name}' has {what}, which `min_count: {rule.min_count}` forbids.{how} {cure}"
            raise refusal(message, "models", name, "formula")


def _faults(sample: Sample, copy: Sample, table: Tabulation, coefficients: int) -> Iterator[tuple[str, str]]:
    """What is wrong, and what to do."""
    outcome, complete = copy.variables[copy.formula.outcome.column], _with_values(sample, tuple(sample.variables))
    for names in table.crossings:
        # A stand-in for a missing value is in no cell yet.
        if cell := table.small_cell(names, _with_values(sample, () if sample.copies else names), complete):
            yield f"only {cell}", MERGE if names else "It needs more rows."
        if outcome.name not in names:
            yield from _of_outcome(copy, table, names, complete)
    predictors = [name for name in copy.formula.predictors if name in table.factors]
    for pair in combinations(predictors, 2):
        if count := between_blocks(table, pair, complete):
            yield f"only {people_text(count)} in whom '{pair[0]}' and '{pair[1]}' part ways", "Drop one of the two."
    if (spare := copy.n - coefficients) < table.rule.min_count:
        yield f"only {max(spare, 0)} more rows than coefficients", "Drop some terms."


def _with_values(sample: Sample, names: Names) -> Mask:
    gaps = [sample.gaps[name] for name in names if name in sample.gaps]
    return ~np.logical_or.reduce([np.zeros(len(sample.one_copy.rows), bool), *gaps])


def _of_outcome(copy: Sample, table: Tabulation, names: Names, complete: Mask) -> Iterator[tuple[str, str]]:
    """Where all of a cell have one outcome, to know that someone is in it is to know theirs."""
    outcome, cells = copy.variables[copy.formula.outcome.column], table.cells(names)
    values: Floats = outcome.codes.astype(float) if isinstance(outcome, Factor) else outcome.values
    if copy.trials and isinstance(trials := copy.variables[copy.trials], Numeric):
        for kind, counts in (("successes", values), ("failures", trials.values - values)):
            totals = np.bincount(cells, times(counts * complete, copy.frequencies))[cells]
            people = table.rule.at(having := complete & (counts > 0)).people_in(cells[having], cells.max() + 1)[cells]
            few = np.minimum(totals, people) if copy.owners else totals
            for row in np.flatnonzero(complete & (few < table.rule.min_count))[:1]:
                yield f"too few {kind} among those{table.place(names, int(row)) or ' analyzed'}", MERGE
        return
    some = np.zeros(cells.max() + 1)
    some[cells[complete]] = values[complete]
    varies = np.bincount(cells, complete & (values != some[cells])) > 0
    for row in np.flatnonzero(complete & ~varies[cells])[:1]:
        yield f"the same '{outcome.name}' for everyone{table.place(names, int(row))}", MERGE
