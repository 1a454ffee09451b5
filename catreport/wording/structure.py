"""How a model's terms, columns and rows hang together. No words are made here."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping
from functools import cache, cached_property
from typing import Any

from catreport.results.extents import extent, origin_of
from catreport.results.model import Coefficient, Contrast, Levels, ModelResults, NumericInfo
from catreport.results.tables import Row, grouped, key_of, rows_of, weight_of
from catreport.wording.weights import Reading, read


class Structure:
    def __init__(self, model: ModelResults) -> None:
        self.model, self.has_risks = model, bool(rows_of(model, "risk_ratios"))
        self.checks: dict[str, Row] = {check["name"]: check for check in model["checks"]}
        self._reading, self._by_term = cache(self._read), cache(self._group_by_term)

    def parts(self, term: str) -> list[str]:
        """The factors and atoms of a term, in its order. A column's own name may hold a colon."""
        parts, pending = [], []
        for piece in term.split(":"):
            pending.append(piece)
            if (name := ":".join(pending)) in self.model["factors"] or name in self.model["atoms"]:
                parts.append(name)
                pending = []
        return parts + ([":".join(pending)] if pending else [])

    def column(self, part: str) -> str:
        return self.model["atoms"][part]["column"] if part in self.model["atoms"] else part

    @cached_property
    def predictors(self) -> list[str]:
        """The factors and atoms of all the terms that were fitted."""
        return list(dict.fromkeys(part for test in self.model["terms"] for part in self.parts(test["term"])))

    @cached_property
    def numeric_predictors(self) -> list[str]:
        return list(dict.fromkeys(self.column(part) for part in self.predictors if part in self.model["atoms"]))

    @cached_property
    def interactions(self) -> list[str]:
        return [test["term"] for test in self.model["terms"] if len(test["factors"]) + len(test["atoms"]) > 1]

    @cached_property
    def _term_parts(self) -> list[set[str]]:
        return [{*test["factors"], *test["atoms"]} for test in self.model["terms"]]

    @cached_property
    def term_columns(self) -> dict[str, list[str]]:
        return {test["term"]: list(map(self.column, self.parts(test["term"]))) for test in self.model["terms"]}

    def is_crossed(self, term: str) -> bool:
        """Whether it is one predictor that also enters an interaction with another."""
        return (
            any({*self.term_columns[term]} < {*each} for each in self.term_columns.values())
            and term not in self.interactions
        )

    def depends_on(self, pair: Mapping[str, Any]) -> list[str]:
        """The predictors that a pair would change with, and which it averages over or holds at their means."""
        compared = {pair["factor"]}
        if "variable" in pair and "sds" not in pair:  # a difference in slopes, not a probe
            compared.add(self.column(pair["variable"]))
        crossed = (columns for columns in self.term_columns.values() if compared <= {*columns})
        own = self.term_columns[pair["term"]]
        return list(dict.fromkeys(column for columns in crossed for column in columns if column not in own))

    def siblings(self, atom: str, crossed: Iterable[str] = ()) -> list[str]:
        """The other functions of the same column, which cannot be held fixed while this one moves.

        Where the atom is `crossed` with other variables, only functions that are crossed with them too count.
        """
        rest = set(crossed) - {atom}
        others = [other for other in self.predictors if other != atom and self.column(other) == self.column(atom)]
        return [other for other in others if any(rest | {other} <= parts for parts in self._term_parts)]

    def origin(self, name: str) -> float:
        return origin_of(self.model["atoms"][name], self.model["numerics"][self.column(name)])

    def outside(self, atoms: list[str]) -> list[NumericInfo]:
        """The columns whose data do not reach the value at which one of these atoms is zero."""
        columns = {self.column(atom): self.model["numerics"][self.column(atom)] for atom in atoms}
        ends = {atom: extent(columns[self.column(atom)]) for atom in atoms}
        beyond = {self.column(atom) for atom, (low, high) in ends.items() if not low <= self.origin(atom) <= high}
        return [numeric for column, numeric in columns.items() if column in beyond]

    def reading(self, factor: str, weights: Mapping[str, float]) -> Reading:
        return self._reading(factor, *weights.items())

    def _read(self, factor: str, *items: tuple[str, float]) -> Reading:
        info, weights = self.model["factors"][factor], dict(items)
        row = dict.fromkeys(info["levels"], 0.0) | weights
        return read(row, {group["level"]: weight_of(group) for group in info["groups"]}, info["weights"][1])

    @cached_property
    def columns(self) -> list[str]:
        return list(dict.fromkeys(map(self.column, self.predictors)))

    def is_focal(self, columns: Iterable[str]) -> bool:
        return not self.model["focus"] or any(column in self.model["focus"] for column in columns)

    @cached_property
    def controls(self) -> list[str]:
        """The columns that no focal term holds."""
        focal = {*columns for columns in self.term_columns.values() if self.is_focal(columns)}
        return [column for column in self.columns if column not in focal]

    @cached_property
    def studied_terms(self) -> list[str]:
        """The terms of the focal predictors, and of those that moderate them."""
        return [term for term, columns in self.term_columns.items() if not {*columns} <= {*self.controls}]

    @cached_property
    def has_shaped_controls(self) -> bool:
        """Whether one enters through a function or an interaction, so that their names alone do not give the model."""
        own = (term for term in self.term_columns if term not in self.studied_terms)
        return any(term not in self.controls for term in own)

    @cached_property
    def curved(self) -> list[str]:
        """The numbers that enter in more than one form."""
        return list(dict.fromkeys(self.column(atom) for atom in self.predictors if self.siblings(atom)))

    @cached_property
    def given_values(self) -> dict[str, set[float]]:
        """Those that the config gives of a moderator, or of the outcome for a one-sample test."""
        rows = [*rows_of(self.model, "probes"), *rows_of(self.model, "marginal_slopes")]
        given = grouped(
            (row for row in rows if row.get("sds", 0) is None), lambda row: row.get("moderator") or row["variable"]
        )
        given[self.model["outcome"]["column"]] = rows_of(self.model, "one_sample")
        return {column: {row["value"] for row in own} for column, own in given.items()}

    def by_focus(self, parts: Iterable[str]) -> tuple[str, ...]:
        """What is compared comes before what moderates it. Where the focus does not say, that is a number's slope."""
        focus = self.model["focus"]

        def rank(part: str) -> tuple[int, bool, bool]:
            column = self.column(part)
            place = focus.index(column) if column in focus else len(focus)
            return place, column in self.given_values, part in self.model["factors"]

        return tuple(sorted(parts, key=rank))

    def reference(self, factor: str) -> str | None:
        """The level that was declared the reference, or that the coding or Dunnett's test compares others with."""
        info = self.model["factors"][factor]
        place = info["levels"].index(info["reference"])
        is_used = all(row[place] == -1 and sum(map(abs, row)) == 2 for row in info["weights"][1:])
        return info["reference"] if place or is_used or self.model["method"]["adjust"] == "dunnett" else None

    def faces_reference(self, pair: Row) -> bool:
        """Whether it is a comparison with the declared reference or, for want of one, with the first level."""
        return bool(pair["versus"] == self.model["factors"][pair["factor"]]["reference"])

    def rows_by_term(self, table: str, term: str) -> list[Any]:
        return self._by_term(table).get(term, [])

    def _group_by_term(self, table: str) -> dict[str, list[Row]]:
        return grouped(rows_of(self.model, table), lambda row: row["term"])

    @cached_property
    def coefficients_of(self) -> Mapping[str, list[Coefficient]]:
        return defaultdict(list, grouped(self.model["coefficients"], lambda row: row["term"]))

    @cached_property
    def planned(self) -> list[Contrast]:
        return [*self.model["hypotheses"], *self.model["contrasts"]]

    @cached_property
    def level_rows(self) -> list[Row]:
        """The means or, of an ordered outcome, the probabilities of its highest level."""
        top = self.model["outcome"]["levels"][-1:]
        return [*self.model["means"], *(row for row in self.model["probabilities"] if [row["category"]] == top)]

    def risks_of(self, pair: Row) -> tuple[Row, Row] | None:
        """The difference and the ratio of the two risks whose odds a pair compares."""
        return self._risks.get(key_of(pair))

    @cached_property
    def _risks(self) -> dict[Hashable, tuple[Row, Row]]:
        both = zip(rows_of(self.model, "risk_differences"), rows_of(self.model, "risk_ratios"), strict=True)
        return {key_of(rows[0]): rows for rows in both}

    def mean_at(self, levels: Levels) -> Row | None:
        return self._means.get(frozenset(levels.items()))

    @cached_property
    def _means(self) -> dict[frozenset[tuple[str, str]], Row]:
        return {frozenset(row["levels"].items()): row for row in self.level_rows}
