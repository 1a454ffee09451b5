"""The names that one model's sentences use for its outcome, levels, numbers and terms."""

import math
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property
from typing import Any, Literal

from markupsafe import Markup, escape

from catreport.config.spelling import as_number
from catreport.results.model import AtomInfo, Coefficient, ModelResults, NumericInfo
from catreport.results.scale import one, scale_of
from catreport.results.tables import Row, events_of, readable
from catreport.results.variation import GroupingInfo
from catreport.wording import grammar, numbers
from catreport.wording.sentences import Wording
from catreport.wording.structure import Structure
lazy from catreport.wording import meanings

Scale = Literal["plain", "log", "log1p", "sqrt", "power", "odds", "ordinal", "count", "rate"]


IN_A_CELL = (
    "group",
    "kind",
    "adjective",
    "code",
    "name",
    "value",
    "condition",
    "amount",
    "degree",
    "moment",
    "occasion",
)
PREPOSITIONS = {"degree": "at", "amount": "at", "occasion": "at", "condition": "in"}


class Vocabulary(Structure):
    """Templates get this as `v`. Each phrase is said once and then remembered."""

    def __init__(self, wording: Wording, model: ModelResults) -> None:
        super().__init__(model)
        self.wording, self.decimals = wording, wording.decimals
        self.alpha = model["method"]["alpha"]
        self.scale, self.back = _scale(model), scale_of(model)
        self.ratios = self.back.ratio is not None
        self.kind = model["outcome"]["kind"]
        self.probabilities = self.kind in ("binary", "ordered")  # are what it estimates
        self.continuous = self.kind == "continuous"
        self.level, self.atom = cache(self._level), cache(self._atom)
        self.per, self.term = cache(self._per), cache(self._term)
        outcome = model["outcome"]
        numeric = model["numerics"].get(outcome["column"])
        self.exposures = [model["atoms"][offset]["column"] for offset in model["offsets"]]
        name = self._written(outcome) if numeric else escape(outcome["label"])
        if model["offsets"] and self.continuous:
            name = wording.phrase("names.less_offset", name=name, offsets=self.labels(model["offsets"]))
        says_yes = grammar.is_affirmative(outcome["event"] or "")
        is_counted = bool(outcome["trials"]) and grammar.is_one_event(outcome["label"])
        facts: dict[str, Any] = {
            "scale": self.scale,
            "label": outcome["label"],
            "name": name,
            "plural": grammar.is_plural(outcome["label"]),
            "event": outcome["event"],
            # A bare column name, such as `cured`, is often no noun.
            "affirmative": ((says_yes or is_counted) and outcome["label"] != outcome["column"])
            or grammar.is_noun_of(outcome["label"], outcome["event"] or ""),
            "affirmative_level": says_yes,
            "trials": outcome["trials"] and self.label(outcome["trials"]),
            "per_exposure": wording.phrase("names.per_exposure", xs=[model["numerics"][x] for x in self.exposures]),
            "scaling": numeric and numeric["scale"],
            "unit": numeric and numeric["unit"],
            # A root or a power is undone for means, unless the values had signs.
            "back": self.back.mean is not None and not self.ratios,
        }
        self.outcome = facts
        flow, self.imputation = model["flow"], model.get("imputation")
        # Without a record of what was missing, any column may have been.
        self.imputed_outcome = bool(
            self.imputation and outcome["column"] in self.imputation.get("missing", [outcome["column"]])
        )
        self.noun = wording.phrase("names.noun", noun=flow.get("noun"), repeated=bool(flow.get("ids")))  # for the rows
        self.size = wording.phrase("names.size", n=model["n"], noun=flow.get("noun"), ids=flow.get("ids"))
        self.linear = wording.phrase("names.linear", y=facts)  # what the coefficients add up to
        self.compared = wording.phrase("names.compared", y=facts)  # what is higher or lower
        at = self.zeros(model["offsets"]) if self.scale not in ("plain", "rate") else []
        self.at_offset = wording.phrase("names.at_offset", zeros=at)
        self.groupings = {each["name"]: each for each in model["groupings"]}
        # An effect for each row is residual variance.
        self.groupings_of_several = [each for each in model["groupings"] if each["count"] < model["n"]]
        self.typical = wording.phrase("mixed.typical", v=self) if model["random"] and not self.continuous else Markup()
        held = Markup(" ").join([self.typical, self.at_offset])
        self.mean = wording.phrase("names.mean", y=facts, at=held)  # once it is transformed back
        # What is predicted where the offset's column is given a value.
        self.whole_mean = wording.phrase(
            "names.whole_mean", y=facts, x=self._written(outcome) if numeric else "", at=self.typical
        )
        self.ratio = wording.phrase("names.ratio", scale=self.scale)
        self.symbol = wording.phrase("names.ratio_symbol", scale=self.scale)
        self.unit = wording.phrase("names.unit", y=facts, difference=True)
        self.mean_unit = wording.phrase("names.unit", y=facts, difference=False)
        plural = self.scale == "plain" and facts["plural"]
        odds = self.scale in ("odds", "ordinal")
        self.was = wording.phrase("names.was", plural=plural or odds)
        self.mean_was = wording.phrase("names.was", plural=plural)

    def per_many(self, rate: float, decimals: int, with_unit: bool = True) -> Markup:
        """A rate for as many units of exposure as make the model's largest one at least 1."""
        rates = [readable(row)["estimate"] or 0 for row in self.level_rows]
        digits = max(0, -math.floor(math.log10(max(rates, default=0) or 1)))
        digits = 0 if digits < 2 else digits
        value = numbers.number(rate * 10**digits, max(decimals - digits, 1))
        xs = [self.model["numerics"][x] for x in self.exposures]
        return self.wording.phrase("names.rate", value=value, base=10**digits, xs=xs) if with_unit else Markup(value)

    @property
    def counts_events(self) -> bool:
        """Whether an observed proportion is simply some events out of some cases."""
        return not self.imputation and "survey" not in self.model["method"]

    def observed_risk(self, observed: Row) -> str:
        """Such as "50/408 (12.3%)"."""
        share = numbers.as_percentage(observed["mean"])
        return "{}/{} ({})".format(*map(numbers.count, events_of(observed)), share) if self.counts_events else share

    def group_noun(self, grouping: GroupingInfo) -> tuple[str | None, str | None]:
        """For one of the groups and for several, as far as its label or the dataset's `rows` gives a noun."""
        label, noun = grouping["labels"][-1], grouping["is_id"] and self.model["flow"].get("noun")
        outer, _, inner = grouping["name"].rpartition(":")
        if noun:
            return grammar.one_of(noun) or (label if label != inner else None), noun
        # Broods within locations are broods, but a person's conditions are not the conditions.
        if outer and (inner in self.model["factors"] or inner in self.groupings or outer not in self.groupings):
            return None, None
        several = grammar.groups_called(label)
        return label if several else None, several

    @cached_property
    def simpler_terms(self) -> dict[str, str]:
        """What to write in place of each singular random term, where a formula can say it."""
        return {each["written"]: each["simpler"] for each in self.model["vanished"] if each["simpler"] is not None}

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
        styles = {
            name: (grammar.within_style if info["within"] else grammar.level_style)(info["label"], info["levels"])
            for name, info in factors.items()
        }
        for name in (name for name, info in factors.items() if info["within_groups"]):
            styles[name] = grammar.nested_style(factors[name]["label"], factors[name]["levels"])
        # Nothing is in two groups at once.
        for columns in self.term_columns.values():
            groups = [name for name in columns if styles.get(name) == "group"]
            groups = [name for name in groups if not all(map(grammar.is_collective, factors[name]["levels"]))]
            things = (
                name for name in groups if grammar.takes_adjectives(factors[name]["label"], factors[name]["levels"])
            )
            styles |= dict.fromkeys(things if groups[1:] else (), "adjective")
        # Only one factor's levels can be "conditions", or two factors would pass for one.
        for name in [name for name in styles if styles[name] == "condition"][:-1]:
            is_thing = grammar.takes_adjectives(factors[name]["label"], factors[name]["levels"])
            styles[name] = "adjective" if is_thing else "value"
        # "The control group" would be ambiguous where two factors have such a level.
        shared = [name for name, info in factors.items() if any(uses[level] > 1 for level in info["levels"])]
        amounts = [name for name in styles if styles[name] == "amount"]
        shared += amounts if amounts[1:] else []  # as would "at 10 mm"
        styles |= {name: "value" for name in shared if styles[name] in ("group", "amount")}
        plain = (name for name in styles if styles[name] == "group")
        return styles | {name: grammar.group_style(factors[name]["label"], factors[name]["levels"]) for name in plain}

    @cached_property
    def occasions(self) -> str | None:
        """The factor whose levels may be called so, as they are the only times in the model."""
        timed = [name for name, style in self.styles.items() if style in grammar.TIMED]
        return timed[0] if len(timed) == 1 else None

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
        factors = sorted(levels, key=lambda factor: IN_A_CELL.index(self.styles[factor]))
        styles = [self.styles[factor] for factor in factors]
        if len(levels) > 2:
            factors, styles = list(levels), ["value"] * len(levels)
        elif {*styles} <= {"group", "kind"}:
            # A row is in one group, so at most one level is called a group. Members, such as "women", may be in it.
            factors = sorted(levels, key=lambda factor: not grammar.is_collective(levels[factor]))
            is_members = grammar.is_collective(levels[factors[0]])
            styles = [self.styles[factors[0]], self.styles[factors[1]] if is_members else "value"]
        parts = [self._named(factor, [levels[factor]], style) for factor, style in zip(factors, styles, strict=True)]
        return self.wording.phrase("names.cell", levels=parts, styles=styles)

    def where(self, levels: Mapping[str, str]) -> Markup:
        """Such as "at low tension" or "for wool A"."""
        if not levels:
            return Markup()
        return self._placed(self.cell(levels), levels)

    def at(self, factor: str, *levels: str) -> Markup:
        """Such as "at medium and high tension"."""
        return self._placed(self.level(factor, *levels), [factor])

    def _placed(self, cell: Markup, factors: Iterable[str]) -> Markup:
        prepositions = {PREPOSITIONS.get(self.styles[factor], "for") for factor in factors}
        bare = cell.casefold().partition(" ")[0] in ("before", "after")
        return self.wording.phrase(
            "names.where", cell=cell, preposition="" if bare else "for" if len(prepositions) > 1 else prepositions.pop()
        )

    def _written(self, atom: AtomInfo) -> Markup:
        numeric = self.model["numerics"][atom["column"]]
        return self.wording.phrase("names.atom", atom=atom, x=numeric)

    def _atom(self, name: str) -> Markup:
        atom = self.model["atoms"][name]
        return self._written(atom) if atom["function"] else escape(self.label(atom["column"]))

    def along(self, name: str) -> Markup:
        """What rises with an atom: its column, unless a power may turn that round."""
        atom = self.model["atoms"][name]
        return self.atom(name) if atom["function"] == "power" else escape(self.label(atom["column"]))

    def _per(self, name: str, each: bool = False, named: bool = True) -> Markup:
        """Such as "per year of age" or, where the sentence has `named` the column already, "per year"."""
        atom = self.model["atoms"][name]
        numeric = self.model["numerics"][atom["column"]]
        facts = {"function": atom["function"], "name": self.atom(name), "step": self.step(name) if each else 1}
        return self.wording.phrase("names.per", x=numeric, named=named, **facts)

    def step(self, name: str) -> float:
        """The rise in an atom for which a ratio is worth reading: per dollar of income, every ratio is 1.0000."""
        atom = self.model["atoms"][name]
        numeric = self.model["numerics"][atom["column"]]
        if atom["function"] == "log" and not numeric["scale"]:
            return math.log(2)
        usable = not self.ratios or atom["function"] or numeric["divisor"] != 1 or 0.1 <= numeric["sd"] < 30
        # A curve keeps its slope only over a short step.
        return 1 if usable else 10.0 ** (math.floor(math.log10(numeric["sd"])) - bool(self.siblings(name)))

    def stepped(self, row: Mapping[str, Any], atom: str) -> Mapping[str, Any]:
        """A slope, or its ratio, for the step that `per(atom, each=True)` names."""
        if (step := self.step(atom)) == 1:
            return row
        limits = {key: row[key] and row[key] * step for key in ("estimate", "ci_low", "ci_high")}
        if not (ratio := self.back.ratio):
            return {**row, **limits, "se": row["se"] and row["se"] * step}
        return {**row, "back": {key: None if value is None else one(ratio, value) for key, value in limits.items()}}

    def size_of(self, row: Mapping[str, Any], estimate: float) -> float:
        """An estimate in a row's place, as the text gives that: as a ratio if it has one, and a slope for its step."""
        is_slope = "variable" in row and "versus" not in row
        size = estimate * self.step(row["variable"]) if is_slope else estimate
        return one(self.back.ratio, size) if self.back.ratio else size

    def held(self, row: Coefficient) -> Markup:
        """The conditions of an intercept, to follow what it estimates."""
        conditions = meanings.conditions(self, meanings.parts_of(self, row["weights"], {})[1], row["at_zero"])
        return (
            Markup(", " if conditions.startswith(("averaged", "with")) else " ") + conditions
            if conditions
            else conditions
        )

    def estimand(self, row: Coefficient) -> Markup:
        """What a coefficient is, with its conditions."""
        compared, held = meanings.parts_of(self, row["weights"], row["names"])
        phrases = meanings.estimand(self, row, compared), meanings.conditions(self, held, meanings.zeroed(self, row))
        return Markup(", ").join(filter(None, phrases))

    def adjustment(self, adjust: str) -> str:
        """Tukey's method on Welch's errors has a name of its own."""
        return "games_howell" if (adjust, self.model["method"]["se"]) == ("tukey", "welch") else adjust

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


def _scale(model: ModelResults) -> Scale:
    kind, function = model["outcome"]["kind"], model["outcome"]["function"]
    if kind == "continuous":
        return "plain" if function is None else function if function in ("log1p", "sqrt", "power") else "log"
    if kind != "count":
        return "odds" if kind == "binary" else "ordinal"
    exposures = [model["atoms"][offset]["function"] == "log" for offset in model["offsets"]]
    return "rate" if exposures and all(exposures) else "count"
