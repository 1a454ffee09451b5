"""The answers behind a questionnaire's score, which stay with it so that each sample gets its own reliability."""

from dataclasses import dataclass, replace

import numpy as np

from catreport.config.variable_spec import VariableSpec
from catreport.data.sample import Floats, Integers


@dataclass(frozen=True)
class Items:
    name: str
    spec: VariableSpec
    answers: Floats  # respondent × item, already reversed, and NaN where there is none
    places: Integers  # of each row's respondent, or −1. A wide file's rows share one, or lack one on other occasions

    def at(self, rows: Integers) -> Items:
        return replace(self, places=self.places[rows])

    def trimmed(self) -> Items:
        """Without the answers that no row refers to."""
        kept = np.unique(self.places[self.places >= 0])
        places = np.where(self.places < 0, -1, np.searchsorted(kept, self.places))
        return replace(self, answers=self.answers[kept], places=places)
