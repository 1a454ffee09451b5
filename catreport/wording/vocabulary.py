"""The names that one model's sentences use for its outcome, levels, numbers and terms."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, Literal

from markupsafe import Markup, escape

from catreport.config.spelling import as_number
from catreport.results.model import AtomInfo, ModelResults, NumericInfo
from catreport.results.scale import one, scale_of
from catreport.wording import grammar
from catreport.wording.sentences import Wording
from catreport.wording.weights import Reading, read

Scale = Literal["plain", "log", "sqrt", "power", "odds", "ordinal", "count", "rate"]


class Vocabulary:
    """Templates get this as `v`. Each phrase is said once and then remembered."""

    def __init__(self, wording: Wording, model: ModelResults) -> None:
        self.wording, self.model = wording, model
        self.alpha = model["method"]["alpha"]
        self.scale, self.back = _scale(model), scale_of(model)
        self.ratios = self.back.ratio is not None
        self.kind = model["outcome"]["kind"]
        self.continuous = self.kind == "continuous"
        self.checks = {check["name"]: check for check in model["checks"]}
        self.level, self.atom = cache(self._level), cache(self._atom)
        self.per, self.term = cache(self._per), cache(self._term)
        self._reading = cache(self._read)
        outcome = model["outcome"]
        numeric = model["numerics"].get(outcome["column"])
        self.exposures = [model["atoms"][offset]["column"] for offset in model["offsets"]]
        name = self._written(outcome) if numeric else escape(outcome["label"])
        if model["offsets"] and self.continuous:
            name = wording.phrase("names.less_offset", name=name, offsets=self.labels(model["offsets"]))
        facts: dict[str, Any] = {
            "scale": self.scale,
            "label": outcome["label"],
            "name": name,
            "plural": grammar.is_plural(outcome["label"]),
            "event": outcome["event"],
            # A bare column name, such as `cured`, is often no noun.
            "affirmative": grammar.is_affirmative(outcome["event"] or "") and outcome["label"] != outcome["column"],
            "trials": outcome["trials"] and self.label(outcome["trials"]),
            "per_exposure": wording.phrase("names.per_exposure", xs=[model["numerics"][x] for x in self.exposures]),
            "scaling": numeric and numeric["scale"],
            "unit": numeric and numeric["unit"],
            # A root or a power is undone for means, unless the values had signs.
            "back": self.back.mean is not None and not self.ratios,
        }
        self.outcome = facts
        self.linear = wording.phrase("names.linear", y=facts)  # what the coefficients add up to
        self.compared = wording.phrase("names.compared", y=facts)  # what is higher or lower
        at = self.zeros(model["offsets"]) if self.scale not in ("plain", "rate") else []
        self.at_offset = wording.phrase("names.at_offset", zeros=at)
        self.mean = wording.phrase("names.mean", y=facts, at=self.at_offset)  # once it is transformed back
        # What is predicted where the offset's column is given a value.
        self.whole_mean = wording.phrase("names.whole_mean", y=facts, x=self._written(outcome) if numeric else "")
        self.ratio = wording.phrase("names.ratio", scale=self.scale)
        self.symbol = wording.phrase("names.ratio_symbol", scale=self.scale)
        self.unit = wording.phrase("names.unit", y=facts, difference=True)
        self.mean_unit = wording.phrase("names.unit", y=facts, difference=False)
        plural = self.scale == "plain" and facts["plural"]
        odds = self.scale in ("odds", "ordinal")
        self.was, self.it = (wording.phrase(f"names.{word}", plural=plural or odds) for word in ("was", "it"))
        self.mean_was, self.mean_it = (wording.phrase(f"names.{word}", plural=plural) for word in ("was", "it"))

    def label(self, name: str) -> str:
        """The label of a factor or a numeric column."""
        info = self.model["factors"].get(name) or self.model["numerics"].get(name)
        return info["label"] if info else name

    def labels(self, names: Iterable[str]) -> list[Markup]:
        return [self.atom(name) if name in self.model["atoms"] else escape(self.label(name)) for name in names]

    @cached_property
    def styles(self) -> dict[str, grammar.LevelStyle]:
        factors = self.model["factors"]
        uses = Counter(level for info in factors.values() for level in info["levels"])
        styles = {name: grammar.level_style(info["label"], info["levels"]) for name, info in factors.items()}
        # "The control group" would be ambiguous where two factors have such a level.
        shared = [name for name, info in factors.items() if any(uses[level] > 1 for level in info["levels"])]
        return styles | {name: "value" for name in shared if styles[name] in ("group", "amount")}

    def _level(self, factor: str, *levels: str) -> Markup:
        return self._named(factor, levels, self.styles[factor])

    def _named(self, factor: str, levels: Sequence[str], style: str) -> Markup:
        unit = self.level_unit(factor)
        return self.wording.phrase("names.level", label=self.label(factor), levels=levels, style=style, unit=unit)

    def level_unit(self, factor: str) -> str:
        """The unit of levels that are bare numbers."""
        info = self.model["factors"][factor]
        return info["unit"] or "" if all(as_number(level) is not None for level in info["levels"]) else ""

    def cell(self, levels: Mapping[str, str]) -> Markup:
        """Such as "wool A at low tension"."""
        if len(levels) == 1:
            return self.level(*next(iter(levels.items())))
        # A row is in one group, so at most one level is called a group.
        spelt = len(levels) > 2 or all(self.styles[factor] == "group" for factor in levels)
        order = ("group", "code", "value", "amount", "degree").index
        factors = list(levels) if spelt else sorted(levels, key=lambda factor: order(self.styles[factor]))
        styles = ["value" if spelt else self.styles[factor] for factor in factors]
        parts = [self._named(factor, [levels[factor]], style) for factor, style in zip(factors, styles, strict=True)]
        return self.wording.phrase("names.cell", levels=parts, styles=styles)

    def where(self, levels: Mapping[str, str]) -> Markup:
        """Such as "at low tension" or "for wool A"."""
        if not levels:
            return Markup()
        degree = all(self.styles[factor] in ("degree", "amount") for factor in levels)
        return self.wording.phrase("names.where", cell=self.cell(levels), degree=degree)

    def _written(self, atom: AtomInfo) -> Markup:
        numeric = self.model["numerics"][atom["column"]]
        return self.wording.phrase("names.atom", atom=atom, x=numeric)

    def _atom(self, name: str) -> Markup:
        atom = self.model["atoms"][name]
        return self._written(atom) if atom["function"] else escape(self.label(atom["column"]))

    def _per(self, name: str, each: bool = False) -> Markup:
        atom = self.model["atoms"][name]
        numeric = self.model["numerics"][atom["column"]]
        facts = {"function": atom["function"], "name": self.atom(name), "step": self._step(name) if each else 1}
        return self.wording.phrase("names.per", x=numeric, each=each, **facts)

    def _step(self, name: str) -> float:
        """The rise in an atom for which a ratio is worth reading: per dollar of income, every ratio is 1.0000."""
        atom = self.model["atoms"][name]
        numeric = self.model["numerics"][atom["column"]]
        if atom["function"] == "log" and not numeric["scale"]:
            return math.log(2)
        usable = atom["function"] or numeric["divisor"] != 1 or 0.1 <= numeric["sd"] < 100
        return 1 if usable else 10.0 ** math.floor(math.log10(numeric["sd"]))

    def stepped(self, row: Mapping[str, Any], atom: str) -> Mapping[str, Any]:
        """A slope whose ratio is for the step that `per(atom, each=True)` names."""
        if not (ratio := self.back.ratio) or (step := self._step(atom)) == 1:
            return row
        return {**row, "back": {key: None if row[key] is None else one(ratio, row[key] * step) for key in row["back"]}}

    def adjustment(self, adjust: str) -> str:
        """Tukey's method on Welch's errors has a name of its own."""
        return "games_howell" if (adjust, self.model["method"]["se"]) == ("tukey", "welch") else adjust

    def origin(self, name: str) -> float:
        """The column's value, in the file's units, at which an atom is zero."""
        atom = self.model["atoms"][name]
        numeric = self.model["numerics"][atom["column"]]
        return numeric["center"] + numeric["divisor"] * (atom["function"] or "").startswith("log")

    def outside(self, atoms: list[str]) -> list[NumericInfo]:
        """The columns whose data do not reach the value at which one of these atoms is zero."""
        columns = {self.column(atom): self.model["numerics"][self.column(atom)] for atom in atoms}
        beyond = {
            self.column(atom)
            for atom in atoms
            if not columns[self.column(atom)]["min"] <= self.origin(atom) <= columns[self.column(atom)]["max"]
        }
        return [numeric for column, numeric in columns.items() if column in beyond]

    def zeros(self, atoms: list[str]) -> list[Markup]:
        """Where these atoms are zero, such as "age at 0 years" or "age and weight at their means"."""
        places: dict[float | None, dict[str, NumericInfo]] = {}
        said = []
        for name in atoms:
            atom, origin = self.model["atoms"][name], self.origin(name)
            numeric = self.model["numerics"][atom["column"]]
            # No value of x makes 1/x zero, or both x and log(x).
            if atom["power"] < 0 or any(
                self.origin(other) != origin for other in self.siblings(name) if other in atoms
            ):
                said.append(self.wording.phrase("names.atom_at_zero", name=self.atom(name)))
            else:
                at_mean = numeric["scale"] and origin == numeric["center"]
                places.setdefault(None if at_mean else origin, {})[atom["column"]] = numeric
        return said + [self.wording.phrase("names.at", xs=list(xs.values()), value=at) for at, xs in places.items()]

    def _term(self, term: str) -> Markup:
        return self.wording.phrase("names.term", parts=self.labels(self.parts(term)))

    def terms(self, terms: Iterable[str]) -> list[Markup]:
        return list(map(self.term, terms))

    def column_labels(self, parts: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(self.label(self.column(part)) for part in parts))

    @cached_property
    def interactions(self) -> list[str]:
        return [test["term"] for test in self.model["terms"] if len(test["factors"]) + len(test["atoms"]) > 1]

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
    def _term_parts(self) -> list[set[str]]:
        return [{*test["factors"], *test["atoms"]} for test in self.model["terms"]]

    @cached_property
    def term_columns(self) -> dict[str, list[str]]:
        return {test["term"]: list(map(self.column, self.parts(test["term"]))) for test in self.model["terms"]}

    def depends_on(self, pair: Mapping[str, Any]) -> list[str]:
        """The predictors that a pair would change with, and which it averages over or holds at their means."""
        compared = {pair["factor"]}
        if "variable" in pair and "sds" not in pair:  # a difference in slopes, not a probe
            compared.add(self.column(pair["variable"]))
        crossed = (columns for columns in self.term_columns.values() if compared <= {*columns})
        own = self.term_columns[pair["term"]]
        return list(dict.fromkeys(column for columns in crossed for column in columns if column not in own))

    def controls(self, terms: Iterable[str]) -> Markup:
        """The predictors that results about these terms hold fixed, apart from those that the terms interact with."""
        outside: set[tuple[str, ...]] = set()
        for own in ({*self.term_columns.get(term, ())} for term in terms):
            involved = {column for columns in self.term_columns.values() if own <= {*columns} for column in columns}
            outside.add(
                tuple(self.column_labels(part for part in self.predictors if self.column(part) not in involved))
            )
        if not any(outside):
            return Markup()
        return self.wording.phrase("names.controls", labels=outside.pop() if len(outside) == 1 else ())

    def siblings(self, atom: str, crossed: Iterable[str] = ()) -> list[str]:
        """The other functions of the same column, which cannot be held fixed while this one moves.

        Where the atom is `crossed` with other variables, only functions that are crossed with them too count.
        """
        rest = set(crossed) - {atom}
        others = [other for other in self.predictors if other != atom and self.column(other) == self.column(atom)]
        return [other for other in others if any(rest | {other} <= parts for parts in self._term_parts)]

    def reading(self, factor: str, weights: Mapping[str, float]) -> Reading:
        return self._reading(factor, *weights.items())

    def _read(self, factor: str, *items: tuple[str, float]) -> Reading:
        info, weights = self.model["factors"][factor], dict(items)
        row = dict.fromkeys(info["levels"], 0.0) | weights
        return read(
            row, {group["level"]: group.get("cases", group["n"]) for group in info["groups"]}, info["weights"][1]
        )


def _scale(model: ModelResults) -> Scale:
    kind, function = model["outcome"]["kind"], model["outcome"]["function"]
    if kind == "continuous":
        return "plain" if function is None else function if function in ("sqrt", "power") else "log"
    if kind != "count":
        return "odds" if kind == "binary" else "ordinal"
    exposures = [model["atoms"][offset]["function"] == "log" for offset in model["offsets"]]
    return "rate" if exposures and all(exposures) else "count"
