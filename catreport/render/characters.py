"""What text may hold, and how wide it runs."""

import re
import unicodedata
from dataclasses import replace
from functools import lru_cache
from itertools import accumulate, pairwise
from math import ceil

from catreport.wording.text import Run, Text, plain

# Line breaks and control codes arrive in spreadsheet cells; XML and TeX refuse most of them.
UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")
# A left-to-right mark after such words keeps "B − A" in its order, and the numbers that follow in their place.
_LETTER = "[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
RIGHT_TO_LEFT = re.compile(f"{_LETTER}++(?:[ '\"\u200c-]{_LETTER}++)*+(?!\u200e)")
STATISTIC = re.compile(r" [=<>] (?=−?[\d.])|^\(\d+, [\d.]+\)")
INTERVAL = re.compile(r"\[[^\[\]a-zA-Z]{1,24}, [^\[\]a-zA-Z]{1,24}\]")
LINKABLE = re.compile(r"(https?://|mailto:|[^:]*$)", re.IGNORECASE)

# Advance widths of Times, in ems.
WIDTHS = {
    character: width
    for width, characters in {
        0.25: " \xa0\u2009\u202f,.'|",
        0.28: "/:;\\ijlt",
        0.33: "!()-I[]`fr²³",
        0.39: "Js",
        0.44: '"?acez',
        0.5: "#$*0123456789_bdghknopquvxy–†^{}",
        0.564: "+<=>FPS−×~±≤≥",
        0.61: "ELTZ",
        0.67: "BCR",
        0.72: "ADGHKNOQUVXYw",
        0.78: "&m",
        0.94: "%M@W",
        1.0: "—…",
    }.items()
    for character in characters
}
SCRIPT_SCALE = 0.7
BOLD_SCALE = 1.08


def without_controls(text: str) -> str:
    return UNPRINTABLE.sub(" ", text)


def printable(text: str) -> str:
    text = without_controls(text)
    return text if text.isascii() else RIGHT_TO_LEFT.sub("\\g<0>\u200e", text)


def tied(text: Text) -> Text:
    """With no break inside "p = .021", "F(2, 48)" or "[0.21, 2.19]"."""
    runs = tied_intervals(text)
    return tuple(replace(run, text=STATISTIC.sub(_unbroken, run.text)) if " " in run.text else run for run in runs)


def tied_intervals(text: Text) -> Text:
    """A limit with a power of ten takes several runs."""
    words, found = INTERVAL.subn(_unbroken, plain(text))
    if not found:
        return text
    spans = pairwise(accumulate((len(run.text) for run in text), initial=0))
    return tuple(replace(run, text=words[start:end]) for run, (start, end) in zip(text, spans, strict=True))


def _unbroken(match: re.Match[str]) -> str:
    return match[0].replace(" ", "\xa0")


def link_of(run: Run) -> str | None:
    """The run's address, unless following it would run a script or open a local program."""
    return without_controls(run.url) if run.url and LINKABLE.match(run.url) else None


def _character_width(character: str) -> float:
    if unicodedata.combining(character) or character == "\u200e":
        return 0.0
    if unicodedata.east_asian_width(character) in "WF":
        return 1.0
    return 0.75 if character.isupper() else 0.55


@lru_cache(maxsize=8192)
def string_width(text: str) -> float:
    return sum(WIDTHS.get(character) or _character_width(character) for character in text)


def run_scale(run: Run) -> float:
    return (SCRIPT_SCALE if run.subscript or run.superscript else 1) * (BOLD_SCALE if run.bold else 1)


def width_of(text: Text) -> float:
    """In ems, on one line."""
    return sum((0.6 * len(run.text) if run.code else string_width(run.text)) * run_scale(run) for run in text)


def lines_of(text: Text, ems: float, indent: float = 0) -> int:
    """How many lines of this width it takes, if they break at spaces."""
    words = [0.0]
    for run in text:
        first, *rest = (string_width(word) * run_scale(run) for word in run.text.split(" "))
        words[-1] += first
        words += rest
    lines, used = 1, indent + words[0]
    for word in words[1:]:
        lines, used = (lines + 1, word) if used + WIDTHS[" "] + word > ems else (lines, used + WIDTHS[" "] + word)
    return max(lines, ceil(sum(words) / ems))


def stacked(text: Text) -> list[int]:
    """The places of one-character superscripts that stand over the subscript after them, as in partial η²."""
    return [i for i in range(len(text) - 1) if text[i].superscript and text[i + 1].subscript and len(text[i].text) == 1]
