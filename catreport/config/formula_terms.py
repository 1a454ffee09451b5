"""A formula once it is parsed."""

from dataclasses import dataclass, replace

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
        if self.function == "log1p":
            return f"log({self.column} + 1)"
        return f"{self.function}({self.column})" if self.function else self.column


Term = tuple[Atom, ...]


def term_name(term: Term) -> str:
    return ":".join(atom.name for atom in term) or "Intercept"


def columns_of(terms: tuple[Term, ...]) -> tuple[str, ...]:
    return tuple(dict.fromkeys(atom.column for term in terms for atom in term))


@dataclass(frozen=True)
class RandomTerm:
    """`(terms | group)`, or `||` where not `correlated`. The groups are the combinations of the `group` columns."""

    group: tuple[str, ...]
    terms: tuple[Term, ...] = ()
    intercept: bool = True
    correlated: bool = True

    @property
    def group_name(self) -> str:
        return ":".join(self.group)

    def with_slopes(self, terms: tuple[Term, ...]) -> RandomTerm:
        """Without any, it is the intercept alone."""
        return replace(self, terms=terms) if terms else RandomTerm(self.group)


@dataclass(frozen=True)
class Formula:
    """Terms stand in R's order: by degree, then as typed. So do the atoms within a term: by first mention."""

    outcome: Atom
    terms: tuple[Term, ...]
    intercept: bool = True
    offsets: tuple[Atom, ...] = ()
    categorical: frozenset[str] = frozenset()  # columns named in factor() or C()
    random: tuple[RandomTerm, ...] = ()

    @property
    def every_term(self) -> tuple[Term, ...]:
        """The fixed terms, then the random slopes."""
        return *self.terms, *(term for each in self.random for term in each.terms)

    @property
    def predictors(self) -> tuple[str, ...]:
        return columns_of(self.every_term)

    @property
    def predictor_atoms(self) -> tuple[Atom, ...]:
        return tuple(dict.fromkeys(atom for term in self.every_term for atom in term))

    @property
    def offset_columns(self) -> tuple[str, ...]:
        return columns_of((self.offsets,))

    @property
    def grouping_columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(column for each in self.random for column in each.group))
