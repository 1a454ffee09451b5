"""A formula once it is parsed."""

from dataclasses import dataclass

from catreport.results.model import Function


@dataclass(frozen=True)
class Atom:
    """A column, perhaps inside a function. `factor(x)` is the plain atom `x`."""

    column: str
    function: Function | None = None
    power: float = 1

    @property
    def name(self) -> str:
        if self.function == "power":
            return f"I({self.column}^{self.power:g})"
        return f"{self.function}({self.column})" if self.function else self.column


Term = tuple[Atom, ...]


def term_name(term: Term) -> str:
    return ":".join(atom.name for atom in term) or "Intercept"


@dataclass(frozen=True)
class Formula:
    """Terms stand in R's order: by degree, then as typed. So do the atoms within a term: by first mention."""

    outcome: Atom
    terms: tuple[Term, ...]
    intercept: bool = True
    offsets: tuple[Atom, ...] = ()
    categorical: frozenset[str] = frozenset()  # columns named in factor() or C()

    @property
    def predictors(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(atom.column for term in self.terms for atom in term))
