"""How the variables were made, each told once and in the config's order."""

from collections.abc import Hashable, Iterator, Sequence

from markupsafe import Markup

from catreport.config.schema import Config
from catreport.results.flow import Questionnaire, contrary_items
from catreport.results.tables import Row, grouped
from catreport.wording.sentences import Wording
from catreport.wording.vocabulary import Vocabulary


def _rule(scale: Questionnaire) -> Hashable:
    return scale["score"], len(scale["items"]), len(scale["reversed"]), repr(scale["responses"]), scale["at_least"]


class Measures:
    def __init__(self, config: Config, wording: Wording) -> None:
        self.wording, self.in_paper = wording, config.manuscript is not None
        declared = [each for dataset in config.datasets.values() for each in dataset.variables.items()]
        self.order = {spec.label or name: place for place, (name, spec) in reversed([*enumerate(declared)])}
        self.told: set[Hashable] = set()

    def is_new(self, *what: Hashable) -> bool:
        known = what in self.told
        self.told.add(what)
        return not known

    def place(self, label: str) -> int:
        return self.order.get(label, len(self.order))

    def of(self, flows: Sequence[Row], whose: Hashable, v: Vocabulary | None) -> list[Markup]:
        """A scale's reliability is told again only where `whose` rows they are differs."""
        said = [*self._recoded(flows, v), *self._scales(flows, whose, v)]
        return [sentence for _, sentence in sorted(said, key=lambda each: self.place(each[0]))]

    def _recoded(self, flows: Sequence[Row], v: Vocabulary | None) -> Iterator[tuple[str, Markup]]:
        for flow in flows:
            for label, given in flow.get("numbers", {}).items():
                if self.is_new(label, repr(given)):
                    yield label, self.wording.phrase("data.counted_as", v=v, label=label, given=given)
            for label, text in flow.get("computed", {}).items():
                if self.is_new(label, text):
                    yield label, self.wording.phrase("data.computed", v=v, name=label, expression=text)

    def _scales(self, flows: Sequence[Row], whose: Hashable, v: Vocabulary | None) -> Iterator[tuple[str, Markup]]:
        found = {scale["name"]: scale for flow in flows for scale in flow.get("scales", ())}
        scales = sorted(found.values(), key=lambda scale: self.place(scale["label"]))
        unscored = [scale for scale in scales if self.is_new(scale["label"], *scale["items"], _rule(scale))]
        for first, *others in grouped(unscored, _rule).values():
            yield first["label"], self.wording.phrase("data.scoring", v=v, scale=first, others=others)
        for scale in (scale for scale in scales if self.is_new(scale["name"], whose)):
            facts = {"scale": scale, "contrary": contrary_items(scale), "advise": not self.in_paper}
            yield scale["label"], self.wording.phrase("data.reliability", v=v, **facts)
