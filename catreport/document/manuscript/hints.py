"""What to say of a name that stands for no result. A guess mends a slip, and never leads to another result."""

import re
from collections.abc import Collection, Iterable
from difflib import SequenceMatcher

from catreport.errors import ELSEWHERE_CALLED, MOST_LISTED, listing

JOINTS = re.compile(r"[,:=*×.−()-]")
ALIKE = 0.75  # of two spellings of one word
MOST_RANKED = 1000  # names; more are listed in their own order


def hint(typed: str, valid: Iterable[str], known: Collection[str] = (), most: int = MOST_LISTED) -> str:
    """`known` are words that mean something else, beside those of the valid names, and so are no slips."""
    names = list(dict.fromkeys(valid))
    if not names:
        return "There are none to choose from."
    words, spelt = _words(typed), {name: _words(name) for name in names}
    sound = {*known, *(word for own in spelt.values() for word in own)}
    meant = [
        name
        for name, own in spelt.items()
        if len(own) == len(words)
        and all(
            word == other or (word not in sound and _is_slip(word, other))
            for word, other in zip(words, own, strict=True)
        )
    ]
    if most < len(names) <= MOST_RANKED:
        names.sort(key=lambda name: -SequenceMatcher(None, typed, name).ratio())
    guess = f"Did you mean '{meant[0]}'? " if len(meant) == 1 else ""
    return f"{guess}The choices are {listing(names, most)}."


def _words(name: str) -> list[str]:
    return [word.strip() for word in JOINTS.split(name)]


def _is_slip(typed: str, word: str) -> bool:
    """Dose 15 is no slip for dose 150, nor arm C for arm B."""

    def marks(spelling: str) -> list[str]:
        return re.findall(r"\d+|(?<![a-z])[a-z](?![a-z])", spelling)

    typed, word = ELSEWHERE_CALLED.get(typed.casefold(), typed.casefold()), word.casefold()
    return marks(typed) == marks(word) and SequenceMatcher(None, typed, word).ratio() >= ALIKE
