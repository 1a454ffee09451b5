"""The model that a figure is about, and its words."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, cast

from catreport.document.blocks import Figure
from catreport.document.figures.layout.canvas import WIDTH, Canvas
from catreport.results.model import Estimate, Interval, ModelResults, OutcomeKind
from catreport.results.plots import Plots
from catreport.wording.sentences import Wording
from catreport.wording.text import Run, Text, legible
from catreport.wording.vocabulary import Vocabulary

OF_ESTIMATES, OF_SUMMARIES = ("coefficients", "pairs", "random", "probabilities"), ("counts",)


def readable(row: Interval) -> Interval:
    """On the scale that people read, where the model's own is another."""
    return cast(Estimate, row).get("back", row)


def ranked[Row: Interval](rows: Iterable[Row]) -> list[Row]:
    """The rows that have a value to draw, from the lowest to the highest."""
    known = [(value, row) for row in rows if (value := readable(row)["estimate"]) is not None]
    return [row for _, row in sorted(known, key=lambda entry: entry[0])]


@dataclass(frozen=True)
class Subject:
    name: str
    model: ModelResults
    plots: Plots
    wording: Wording
    thorough: bool = True

    @property
    def kind(self) -> OutcomeKind:
        return self.model["outcome"]["kind"]

    @property
    def drawn(self) -> int:
        """How many single rows there are to draw: none under `privacy`."""
        return len(self.plots["points"]["rows"])

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.wording, self.model)

    def canvas(self, width: float = WIDTH) -> Canvas:
        groups = [info["levels"] for info in (*self.model["factors"].values(), self.model["outcome"])]
        return Canvas(width, tuple(tuple(levels) for levels in groups if levels))

    def say(self, macro: str, **values: Any) -> Text:
        return self.wording.say(f"figures.{macro}", v=self.vocabulary, **values)

    def words(self, macro: str, **values: Any) -> str:
        return legible(self.say(macro, **values))

    def figure(self, kind: str, canvas: Canvas, topic: str, **facts: Any) -> Figure:
        """The macros TOPIC_title, TOPIC_note and TOPIC_alt all get the same facts about what was drawn."""
        atoms = [atom for name, atom in self.model["atoms"].items() if name in self.vocabulary.predictors]
        facts |= {
            "shortened": canvas.shortened,
            "skipped": canvas.skipped,
            "drawn": self.drawn,
            "numbers": list(dict.fromkeys(atom["column"] for atom in atoms)),
        }
        note = self.say(f"{topic}_note", facts=facts)
        if self.vocabulary.imputation and topic not in OF_ESTIMATES:
            single = self.drawn and topic not in OF_SUMMARIES and facts.get("raw", "points") in ("points", "violins")
            note += (Run(" "), *self.wording.say("imputation.figure", v=self.vocabulary, single=single))
        return Figure(
            key=f"{self.name}.{kind}",
            title=self.say(f"{topic}_title", facts=facts),
            drawing=canvas.finish(),
            alt=self.words(f"{topic}_alt", facts=facts),
            notes=(note,),
        )
