"""The fit's columns, and the linear function of its coefficients that any mean, difference or slope is."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import accumulate
from math import prod

import numpy as np

from catreport.coding.term_columns import CONSTANT, Part, TermLayout
from catreport.config.formula_terms import Atom
from catreport.data.sample import Factor, Floats, Integers, Numeric, Sample
from catreport.data.weighting import case_weights
from catreport.fit.basis import NumericBasis, factor_basis, feature_of, numeric_basis


@dataclass(frozen=True)
class Design:
    """A block of columns per part. A constant that the terms span comes first, even without an intercept.

    It holds no rows, so it serves for any: the sample, a part of it, or another copy.
    """

    parts: tuple[Part, ...]
    factors: Mapping[str, Floats]
    numerics: Mapping[str, NumericBasis]
    terms: tuple[TermLayout, ...] = ()  # without those that earlier ones wholly explain
    added: tuple[Part, ...] = ()  # by a second analysis, for every term to be adjusted for
    # What the data showed, as changes to the coefficients: those that alter no fitted value, with the columns that
    # they stand for, and the one, if any, that raises every fitted value by 1.
    aliased: Floats = field(default_factory=lambda: np.empty((0, 0)))
    dependent: frozenset[int] = frozenset()
    constant: Floats = field(default_factory=lambda: np.empty((0, 0)))

    @cached_property
    def factor_names(self) -> list[str]:
        return list(dict.fromkeys(name for term in self.terms for name in term.factors))

    @cached_property
    def numeric_names(self) -> list[str]:
        return list(dict.fromkeys(atom.column for term in self.terms for atom in term.atoms))

    @cached_property
    def factor_terms(self) -> list[TermLayout]:
        return [term for term in self.terms if term.factors and not term.atoms]

    @cached_property
    def slope_terms(self) -> list[TermLayout]:
        return [term for term in self.terms if term.factors and len(term.atoms) == 1]

    @cached_property
    def widths(self) -> list[int]:
        return [prod(len(self.factors[name]) - 1 for name in part.factors) for part in self.parts]

    @property
    def width(self) -> int:
        return sum(self.widths)

    @property
    def rank(self) -> int:
        return self.width - len(self.dependent)

    @property
    def has_constant(self) -> bool:
        return CONSTANT in self.parts

    @cached_property
    def _ranges(self) -> dict[Part, range]:
        ends = accumulate(self.widths)
        return {part: range(end - width, end) for part, width, end in zip(self.parts, self.widths, ends, strict=True)}

    def columns(self, parts: Iterable[Part]) -> Integers:
        return np.array(sorted({column for part in parts for column in self._ranges.get(part, ())}), dtype=int)

    def functions(self, weights: Mapping[str, Floats], numbers: Mapping[str, Floats] | None = None) -> Floats:
        """Rows L, each the sum of the predictions under some weights.

        `weights` holds rows of weights by level, and `numbers` rows from a NumericBasis; either may have one row for
        all. Factors that are left out get equal weights, and numbers their means.
        """
        vectors = {name: np.eye(1, len(basis)) for name, basis in self.factors.items()}
        for name, rows in weights.items():
            vectors[name] = rows @ self.factors[name]
            vectors[name][:, 0] = np.round(vectors[name][:, 0], 12)  # a contrast must cancel a large covariate exactly
        return self.of_vectors(vectors | self.at_means | dict(numbers or {}))

    def of_vectors(self, vectors: Mapping[str, Floats], count: int = 1) -> Floats:
        """Design rows from each predictor's vectors, of which it may have one for all."""
        rows = np.ones((count, self.width))
        for name in sorted((name for name in vectors if name in self._entries), key=lambda name: len(vectors[name])):
            rows = rows * vectors[name][:, self._entries[name]]
        return rows

    @cached_property
    def at_means(self) -> dict[str, Floats]:
        return {name: basis.at(basis.mean) for name, basis in self.numerics.items()}

    @cached_property
    def _entries(self) -> dict[str, Integers]:
        """A column is a product of one entry of each predictor's vector. These say which. 0 is the constant."""
        entries = {name: np.zeros(self.width, dtype=int) for name in (*self.factors, *self.numerics)}
        for part, columns in self._ranges.items():
            names = [name for name in self.factors if name in part.factors]
            positions = np.indices([len(self.factors[name]) - 1 for name in names])
            for name, position in zip(names, positions, strict=True):
                entries[name][columns] = 1 + position.ravel()
            for name in {atom.column for atom in part.atoms}:
                entries[name][columns] = self.numerics[name].features.index(feature_of(part.atoms, name))
        return entries

    def along(self, name: str, coefficients: Floats, vectors: Mapping[str, Floats]) -> Floats:
        """What multiplies each entry of one predictor's vector in some rows, given all predictors' vectors there.

        For coefficient × set, it is row × entry × set. The constant's entry, which never changes, gets 0.
        """
        own, columns = self._entries[name], np.flatnonzero(self._entries[name])
        products = np.ones((len(vectors[name]), len(columns)))
        for other, entries in self._entries.items():
            if other != name and entries[columns].any():
                products *= vectors[other][:, entries[columns]]
        by_entry = np.eye(vectors[name].shape[1])[own[columns], :, None] * coefficients[columns, None, :]
        return np.asarray(np.tensordot(products, by_entry, 1))

    @cached_property
    def _codes_by_part(self) -> list[tuple[list[str], slice, Floats]]:
        """For each part with factors: those, its columns, and its codes in each of their cells."""
        tables = []
        for part, columns in self._ranges.items():
            if names := [name for name in self.factors if name in part.factors]:
                codes = np.ones((1, 1))
                for name in names:
                    codes = np.asarray(np.kron(codes, self.factors[name][:, 1:]), float)
                shape = [len(self.factors[name]) for name in names]
                tables.append((names, slice(columns.start, columns.stop), codes.reshape(*shape, -1)))
        return tables

    def cell_codes(self, levels: Mapping[str, Integers], count: int) -> Floats:
        """The factors' share of the design row in each of some cells."""
        codes = np.ones((count, self.width))
        for names, columns, table in self._codes_by_part:
            codes[:, columns] = table[tuple(levels[name] for name in names)]
        return codes

    def numbers_of(self, atoms: Collection[Atom], values: Mapping[str, Floats]) -> Floats | float:
        """The numbers' share of the design row, in the columns of a part with these atoms."""
        result: Floats | float = 1.0
        for name in sorted({atom.column for atom in atoms}):
            basis = self.numerics[name]
            result = result * basis.columns[basis.features.index(feature_of(atoms, name)) - 1].of(values[name])
        return result

    def rows(self, levels: Mapping[str, Integers], values: Mapping[str, Floats], count: int) -> Floats:
        """The design matrix of some rows."""
        rows = self.cell_codes(levels, count)
        for part, columns in self._ranges.items():
            if part.atoms:
                rows[:, columns.start : columns.stop] *= np.reshape(self.numbers_of(part.atoms, values), (-1, 1))
        return rows


def design_of(sample: Sample, terms: Sequence[TermLayout], centre_powers: bool) -> Design:
    parts = sorted((part for term in terms for part in term.parts), key=lambda part: part != CONSTANT)
    variables = [sample.variables[name] for name in sample.formula.predictors]
    return Design(
        tuple(parts),
        {factor.name: factor_basis(len(factor.levels)) for factor in variables if isinstance(factor, Factor)},
        {
            number.name: numeric_basis(number, case_weights(sample), dict.fromkeys(parts), centre_powers)
            for number in variables
            if isinstance(number, Numeric)
        },
        tuple(terms),
    )
