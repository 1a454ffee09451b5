"""Which columns each term of a formula stands for, whatever the coding."""

from collections.abc import Collection
from dataclasses import dataclass
from itertools import combinations

from catreport.config.formula_terms import Atom, Formula, RandomTerm, term_name


@dataclass(frozen=True)
class Part:
    """The contrasts of some factors, crossed with each other and multiplied by some numbers."""

    factors: frozenset[str] = frozenset()
    atoms: frozenset[Atom] = frozenset()


CONSTANT = Part()


@dataclass(frozen=True)
class TermLayout:
    name: str
    factors: tuple[str, ...]
    atoms: tuple[Atom, ...]
    contrasted: frozenset[str]  # the other factors lack their margin, and so have a coefficient per level
    parts: tuple[Part, ...]  # those that no earlier term has
    overlaps: frozenset[str]  # earlier terms whose parts this term's coefficients cover again

    @property
    def columns(self) -> tuple[str, ...]:
        return *self.factors, *(atom.column for atom in self.atoms)

    def contains(self, other: TermLayout) -> bool:
        return {*other.factors, *other.atoms} <= {*self.factors, *self.atoms}


def lay_out(formula: Formula | RandomTerm, factor_names: Collection[str]) -> tuple[TermLayout, ...]:
    """The intercept, where there is one, is the first term."""
    owners: dict[Part, str] = {}
    layouts = []
    for term in [(), *formula.terms] if formula.intercept else formula.terms:
        factors = tuple(atom.column for atom in term if atom.column in factor_names)
        atoms = tuple(atom for atom in term if atom.column not in factor_names)
        subsets = [subset for size in range(len(factors) + 1) for subset in combinations(factors, size)]
        spanned = [Part(frozenset(subset), frozenset(atoms)) for subset in subsets]
        contrasted = frozenset(
            name for name in factors if Part(frozenset(factors) - {name}, frozenset(atoms)) in owners
        )
        overlaps = frozenset(owners[part] for part in spanned if part in owners and contrasted <= part.factors)
        parts = tuple(part for part in spanned if part not in owners)
        owners |= dict.fromkeys(parts, term_name(term))
        layouts.append(TermLayout(term_name(term), factors, atoms, contrasted, parts, overlaps))
    return tuple(layouts)
