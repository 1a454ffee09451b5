"""β: a coefficient when the outcome and the numbers are z scores, and factors keep their codes."""

from collections import Counter
from collections.abc import Iterable
from functools import cache
from math import prod

import numpy as np

from catreport.config.formula_terms import Atom
from catreport.data.sample import evaluate
from catreport.data.weighting import case_weights, mean_of, sd_of
from catreport.fit.crossing import values_of
from catreport.fit.estimator import Fit
from catreport.inference.estimates import intervals
from catreport.results.model import Coefficient

CENTRED = 0.1  # SDs from zero, within which lies the mean of a column that was centred before some rows were lost


def standardize(fit: Fit, rows: Iterable[Coefficient]) -> None:
    """Gives each row its `beta`, unless z scores would make it another coefficient, with another test."""
    sample, terms = fit.plan.sample, {term.name: term for term in fit.design.terms}
    weights, plain = case_weights(sample), {atom for term in terms.values() for atom in term.atoms}

    @cache
    def moments(atom: Atom) -> tuple[float, float]:
        values = evaluate(atom, values_of(sample, atom.column))
        return mean_of(values, weights), sd_of(values, weights)

    def powers(atoms: Iterable[Atom]) -> Counter[Atom]:
        """Beside x, x² is a product of x with itself. Alone, it is a predictor like any other."""
        found = Counter[Atom]()
        for atom in atoms:
            is_product = atom.function == "power" and atom.power > 1 and atom.power % 1 == 0
            base = Atom(atom.column) if is_product and Atom(atom.column) in plain else atom
            found[base] += 1 if base is atom else int(atom.power)
        return found

    @cache
    def multiplier(name: str) -> float | None:
        term, own = terms[name], powers(terms[name].atoms)
        higher = [powers(other.atoms) for other in terms.values() if term.contrasted <= {*other.factors}]
        at_zero = {atom for other in higher if own <= other for atom in other - own}
        if any(abs(mean) > CENTRED * sd for mean, sd in map(moments, at_zero)):
            return None
        return prod(moments(atom)[1] ** power for atom, power in own.items()) / moments(sample.formula.outcome)[1]

    for row in rows:
        if row["kind"] != "mean" and (ratio := multiplier(row["term"])) is not None:
            limits = np.array([[row["estimate"]], [row["ci_low"]], [row["ci_high"]]], dtype=float)
            [row["beta"]] = intervals(*limits * ratio)
