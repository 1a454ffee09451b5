"""Each coefficient's label and meaning, made from its weights and never from a scheme's name."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, cast

from markupsafe import Markup

from catreport.results.estimand import Estimand, Weights
from catreport.results.model import ModelResults
from catreport.wording import grammar
from catreport.wording.sentences import Wording
from catreport.wording.text import legible
from catreport.wording.vocabulary import Vocabulary
from catreport.wording.weights import Blend, Difference, Reading, Trend, is_contrast, read


@dataclass(frozen=True)
class Contrast:
    """One factor's part in a coefficient."""

    label: str
    style: grammar.LevelStyle
    reading: Reading
    name: str | None = None
    factor: str = ""
    unit: str = ""

    @property
    def is_trend(self) -> bool:
        return isinstance(self.reading, Trend)

    @property
    def halved(self) -> Contrast:
        assert isinstance(self.reading, Difference)
        plus, minus = self.reading.plus, self.reading.minus
        other = Blend("level", {level: 1 for level in minus.weights if level not in plus.weights})
        return replace(self, reading=Difference(plus, other, 0.5))


def parts_of(
    vocabulary: Vocabulary, weights: Weights, names: Mapping[str, str]
) -> tuple[list[Contrast], list[Contrast]]:
    """The factors that the weights compare, and those that they hold at a level or average over."""
    parts = [
        Contrast(
            vocabulary.label(factor),
            vocabulary.styles[factor],
            vocabulary.reading(factor, row),
            names.get(factor),
            factor,
            vocabulary.level_unit(factor),
        )
        for factor, row in weights.items()
    ]
    compared = [part for part in parts if not isinstance(part.reading, Blend)]
    return compared, [part for part in parts if isinstance(part.reading, Blend)]


def held_levels(held: list[Contrast]) -> dict[str, str]:
    readings = ((part.factor, part.reading) for part in held)
    return {factor: blend.levels[0] for factor, blend in readings if isinstance(blend, Blend) and blend.how == "level"}


def siblings(vocabulary: Vocabulary, row: Estimand, atom: str) -> list[str]:
    """The other functions of the atom's column that bear on this coefficient."""
    return vocabulary.siblings(
        atom, [*row["per"], *(name for name, weights in row["weights"].items() if is_contrast(weights))]
    )


def zeroed(vocabulary: Vocabulary, row: Estimand) -> list[str]:
    return [*row["at_zero"], *(atom for atom in row["per"] if is_tangent(vocabulary, row, atom))]


def is_tangent(vocabulary: Vocabulary, row: Estimand, atom: str) -> bool:
    """Beside its own higher powers, a number's coefficient is its slope at zero."""
    atoms, others = vocabulary.model["atoms"], siblings(vocabulary, row, atom)
    return bool(others) and not atoms[atom]["function"] and all(atoms[other]["power"] > 1 for other in others)


def conditions(vocabulary: Vocabulary, held: list[Contrast], at_zero: list[str], brief: bool = False) -> Markup:
    """Where a coefficient holds, such as "at low tension, with age at 0 years"."""
    if not held and not at_zero:
        return Markup()
    levels = held_levels(held)
    blends = [(part, part.reading) for part in held if isinstance(part.reading, Blend) and part.factor not in levels]
    return vocabulary.wording.phrase(
        "meanings.conditions",
        where=vocabulary.where(levels),
        blended=[part for part, blend in blends if blend.span != "all"],
        equal=[part.label for part, blend in blends if blend.span == "all" and blend.how == "equal"],
        sampled=[part.label for part, blend in blends if blend.span == "all" and blend.how == "sample"],
        zeros=vocabulary.zeros(at_zero),
        brief=brief,
    )


def estimand(vocabulary: Vocabulary, row: Estimand, compared: list[Contrast]) -> Markup:
    """What a coefficient is, as a noun phrase that grows outwards from the outcome."""
    phrase = vocabulary.linear
    for depth, atom in enumerate(row["per"]):
        beside = [] if is_tangent(vocabulary, row, atom) else siblings(vocabulary, row, atom)
        nested = len(row["per"]) - depth > 1 or bool(compared)
        phrase = vocabulary.wording.phrase(
            "meanings.slope", of=phrase, v=vocabulary, atom=atom, beside=beside, nested=nested
        )
    for depth, part in enumerate(sorted(compared, key=lambda part: part.is_trend)):
        phrase = vocabulary.wording.phrase("meanings.contrast", of=phrase, part=part, outer=depth > 0)
    return phrase


def _describe[Row: Estimand](vocabulary: Vocabulary, row: Row) -> Row:
    compared, held = parts_of(vocabulary, row["weights"], row["names"])
    at_zero = zeroed(vocabulary, row)
    involved = {vocabulary.column(part) for part in (*row["weights"], *row["per"], *at_zero)}
    others = dict.fromkeys(
        vocabulary.label(column)
        for part in vocabulary.predictors
        if (column := vocabulary.column(part)) not in involved
    )
    differences = [part.reading for part in compared if isinstance(part.reading, Difference)]
    whole = len(differences) == len(compared) and all(each.scale == 1 and not each.is_half for each in differences)
    facts: dict[str, Any] = {"v": vocabulary, "row": row, "compared": compared}
    meaning = vocabulary.wording.say(
        "meanings.meaning",
        estimand=estimand(vocabulary, row, compared),
        conditions=conditions(vocabulary, held, at_zero),
        others=list(others),
        whole=whole and not any(siblings(vocabulary, row, atom) for atom in row["per"]),
        **facts,
    )
    own = held_levels([part for part in held if part.factor in row["own"]])
    rest = [part for part in held if part.factor not in own]
    if row["kind"] == "mean" and (own or len(rest) + len(at_zero) > 1):
        rest, at_zero = [], []  # too long for a label; the table's note gives the meaning
    label = vocabulary.wording.say(
        "meanings.label", own=own, conditions=conditions(vocabulary, rest, at_zero, brief=True), **facts
    )
    return cast(Row, {**row, "label": legible(label), "meaning": legible(meaning)})


def explain(wording: Wording, model: ModelResults) -> ModelResults:
    """The model with every coefficient's `label` and `meaning` filled in."""
    vocabulary = Vocabulary(wording, model)
    explained = model.copy()
    for table in ("coefficients", "left_out", "fillers"):
        explained[table] = [_describe(vocabulary, row) for row in model[table]]
    explained["random"] = [_describe(vocabulary, row) for row in model["random"]]
    return explained


def describe_contrast(
    wording: Wording,
    factor_label: str,
    weights: Mapping[str, float],
    name: str | None = None,
    counts: Mapping[str, float] | None = None,
    first: Sequence[float] = (),
) -> tuple[str, str]:
    """The label and meaning of one row of a factor's weights, which has every level in order, zeros included.

    The levels' `counts` let it tell a sample mean, and the coding's `first` contrast an unevenly spaced trend.
    """
    part = Contrast(factor_label, grammar.level_style(factor_label, list(weights)), read(weights, counts, first), name)
    facts = {"part": part, "mean": isinstance(part.reading, Blend)}
    return legible(wording.say("meanings.lone_label", **facts)), legible(wording.say("meanings.lone_meaning", **facts))
