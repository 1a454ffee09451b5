"""The letters of a table's specific notes."""

from collections.abc import Iterable, Sequence
from string import ascii_lowercase

from markupsafe import Markup

from catreport.claims.kinds import Overturn
from catreport.document.blocks import Use
from catreport.document.sections.model_view import ModelView


class Lettering:
    """The specific notes, lettered as they are first needed."""

    def __init__(self) -> None:
        self._letters: dict[Markup, str] = {}
        self.uses: set[Use] = set()

    def letters(self, notes: Iterable[Markup]) -> str:
        return ",".join(map(self._letter, notes))

    def marked(self, cell: str, notes: Iterable[Markup]) -> str:
        letters = self.letters(notes)
        return Markup("{}<sup>{}</sup>").format(cell, letters) if letters else cell

    def _letter(self, note: Markup) -> str:
        rounds, place = divmod(len(self._letters), len(ascii_lowercase))
        return self._letters.setdefault(note, ascii_lowercase[place] * (rounds + 1))

    def changed(self, view: ModelView, overturns: Sequence[Overturn]) -> list[Markup]:
        self.uses |= {view.use("second", each.analysis["method"]) for each in overturns}
        return [view.say("comparisons.changed", analysis=each.analysis) for each in overturns]

    @property
    def notes(self) -> list[Markup]:
        return [Markup("<sup>{}</sup> {}").format(letter, note) for note, letter in self._letters.items()]
