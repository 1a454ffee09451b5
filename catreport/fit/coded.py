"""A design's coefficients under some codings: each is its weights applied to the predictions."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import product

import numpy as np

from catreport.coding.contrasts import Coding
from catreport.coding.term_columns import TermLayout
from catreport.config.formula_terms import Atom
from catreport.data.sample import Floats
from catreport.fit.basis import feature_of
from catreport.fit.design import Design
from catreport.results.estimand import Estimand, Weights


@dataclass(frozen=True)
class Choice:
    """One factor's share in a coefficient."""

    weights: Floats
    name: str | None = None
    filler: bool = False


Pick = dict[str, Choice]


@dataclass(frozen=True)
class Coded:
    design: Design
    codings: Mapping[str, Coding]

    def ties(self, term: TermLayout) -> tuple[list[str], list[Atom]]:
        """The further factors and numbers that higher terms make this term's coefficients depend on."""
        own = {*term.contrasted, *term.atoms}
        higher = [other for other in self.design.terms if own <= {*other.factors, *other.atoms}]
        factors = dict.fromkeys(name for other in higher for name in other.factors if name not in term.factors)
        atoms = dict.fromkeys(atom for other in higher for atom in other.atoms if atom not in term.atoms)
        return list(factors), list(atoms)

    def picks(self, term: TermLayout) -> list[Pick]:
        """One for each of the term's coefficients. As in R, the first factor changes fastest."""
        names = term.factors[::-1]
        options = [choices(self.codings[name], name in term.contrasted) for name in names]
        return [dict(zip(names, pick, strict=True)) for pick in product(*options)]

    def coefficients(self, term: TermLayout, picks: list[Pick]) -> tuple[Floats, list[Estimand]]:
        """The rows L, and what each stands for."""
        factors, at_zero = self.ties(term)
        own = {name: np.array([pick[name].weights for pick in picks]) for name in term.factors}
        tied = {name: self.codings[name].weights[:1] for name in factors}
        columns = {atom.column for atom in (*term.atoms, *at_zero)}
        units = {name: self.design.numerics[name].per_unit(feature_of(term.atoms, name)) for name in columns}
        held = {name: row[0] for name, row in tied.items()}
        return self.design.functions(own | tied, units), [
            Estimand(
                term=term.name,
                weights=self.named({name: pick[name].weights for name in term.factors} | held),
                label="",
                meaning="",
                kind=("slope_difference" if term.contrasted else "slope")
                if term.atoms
                else ("difference" if term.contrasted else "mean"),
                own=list(term.factors),
                per=[atom.name for atom in term.atoms],
                at_zero=[atom.name for atom in at_zero],
                names={factor: name for factor in term.factors if (name := pick[factor].name)},
                planned=any(self.codings[name].planned for name in term.contrasted),
            )
            for pick in picks
        ]

    def named(self, vectors: dict[str, Floats]) -> Weights:
        return {
            factor: {self.codings[factor].levels[level]: float(vector[level]) for level in np.flatnonzero(vector)}
            for factor, vector in vectors.items()
        }


def choices(coding: Coding, contrasted: bool) -> list[Choice]:
    if not contrasted:
        return [Choice(row) for row in np.eye(len(coding.levels))]
    rows = enumerate(zip(coding.weights[1:], coding.names, strict=True))
    return [Choice(row, name, position >= coding.presented) for position, (row, name) in rows]
