"""Any text as LaTeX that every engine sets alike. What TeX's standard fonts lack is drawn for it, as lettering."""

import re
import unicodedata
from dataclasses import dataclass, field
from functools import cache
from itertools import groupby
from urllib.parse import quote

from catreport.document.blocks import Footnote
from catreport.render.characters import INTERVAL, link_of, printable, stacked, string_width
from catreport.render.table_sizing import NARROWEST_PROSE
from catreport.wording.text import Run, Text

GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi omicron "
    "pi rho varsigma sigma tau upsilon phi chi psi omega"
)
TEXT_SYMBOLS = {
    "\\": "textbackslash", "~": "textasciitilde", "^": "textasciicircum", "<": "textless", ">": "textgreater",
    "|": "textbar", '"': "textquotedbl", "`": "textasciigrave", "–": "textendash", "—": "textemdash",
    "‘": "textquoteleft", "’": "textquoteright", "“": "textquotedblleft", "”": "textquotedblright", "…": "dots",
    "°": "textdegree", "†": "dag", "‡": "ddag", "§": "S", "©": "copyright", "®": "textregistered", "£": "pounds",
    "•": "textbullet", "¿": "textquestiondown", "¡": "textexclamdown", "«": "guillemotleft", "»": "guillemotright",
    "ß": "ss", "æ": "ae", "Æ": "AE", "œ": "oe", "Œ": "OE", "ø": "o", "Ø": "O", "ł": "l", "Ł": "L", "ı": "i",
    "ð": "dh", "Ð": "DH", "þ": "th", "Þ": "TH", "½": "textonehalf", "¼": "textonequarter", "¾": "textthreequarters",
    "−": "textminus", "×": "texttimes", "±": "textpm", "µ": "textmu",
}  # fmt: skip
MATH_SYMBOLS = {
    "≤": r"\leq", "≥": r"\geq", "≠": r"\neq", "≈": r"\approx", "÷": r"\div",
    "∞": r"\infty", "·": r"\cdot", "→": r"\rightarrow", "√": r"\surd", "′": "'", "Γ": r"\Gamma",
    "Δ": r"\Delta", "Θ": r"\Theta", "Λ": r"\Lambda", "Π": r"\Pi", "Σ": r"\Sigma", "Φ": r"\Phi", "Ω": r"\Omega",
} | {chr(ord("α") + i): rf"\up{name}" for i, name in enumerate(GREEK.split()) if name != "omicron"}  # fmt: skip
SPELLINGS = (
    {character: f"\\{character}" for character in "#$%&_{}"}
    | {character: f"\\{name}{{}}" for character, name in TEXT_SYMBOLS.items()}
    | {character: f"\\ensuremath{{{math}}}" for character, math in MATH_SYMBOLS.items()}
    | {
        "\xa0": "~",
        "\u2009": r"\,",
        "\u202f": r"\,",
        "‑": r"\mbox{-}",
        "\xad": r"\-",
        "\u200b": "",
        "\u200e": "",
        "\u2060": "",
        "\ufeff": "",
    }
)
ACCENTS = dict(
    zip(
        "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327\u0328",
        "`'^~=u.\"rHvdck",
        strict=True,
    )
)
SCRIPTS = {"<super>": "textsuperscript", "<sub>": "textsubscript"}
STYLES = {
    "italic": "textit",
    "bold": "textbf",
    "code": "texttt",
    "subscript": "textsubscript",
    "superscript": "textsuperscript",
}

GREEK_WORD = re.compile("[\u0386-\u03ce]{3,}")
# Words that read leftwards are drawn together, so that they keep their order.
LEFTWARDS = "\u0590-\u08ff"
WORD = re.compile(f"[{LEFTWARDS}]+(?: [{LEFTWARDS}]+){{0,3}}| |[^ {LEFTWARDS}]+")
LIGATURE = re.compile(r"(?<=-)(?=-)|(?<=,)(?=,)|(?<=')(?=')")
BREAK = r"\linebreak[0]{}"


@cache
def spelling(character: str) -> str | None:
    if character in SPELLINGS or character.isascii():
        return SPELLINGS.get(character, character)
    kind, *codes = unicodedata.decomposition(character).split() or [""]
    if kind in SCRIPTS and len(codes) == 1 and (inner := spelling(chr(int(codes[0], 16)))):
        return f"\\{SCRIPTS[kind]}{{{inner}}}"
    letter, *marks = list(unicodedata.normalize("NFD", character))
    if letter.isascii() and letter.isalpha() and len(marks) == 1 and marks[0] in ACCENTS:
        return f"\\{ACCENTS[marks[0]]}{{{letter}}}"
    return " " if character.isspace() else None


@dataclass
class Typesetter:
    """Turns runs into LaTeX, and notes in `lettering` the words that must be drawn."""

    anchors: dict[str, str]
    lettering: dict[str, int] = field(default_factory=dict)

    def text(self, text: Text | str) -> str:
        runs = (Run(text),) if isinstance(text, str) else text
        parts = list(map(self._run, runs))
        for place in stacked(runs):
            parts[place] = f"\\stacked{{{parts[place]}}}"
        source = "".join(parts)
        # After \\, \item or a rule, these would be read as the command's own.
        return "{}" + source if source.lstrip().startswith(("[", "*", "(")) else source

    def _run(self, run: Run) -> str:
        if isinstance(run, Footnote):
            return f"\\footnote{{{self.text(run.note)}}}"
        words = WORD.findall(unicodedata.normalize("NFC", printable(run.text)))
        source = LIGATURE.sub("{}", "".join(map(self._word, words)))
        for style, command in STYLES.items():
            if getattr(run, style):
                source = f"\\{command}{{{source}}}"
        if run.target in self.anchors:
            return f"\\hyperlink{{{self.anchors[run.target]}}}{{{source.replace(' ', '~')}}}"
        if address := link_of(run):
            address = re.sub("[%#&]", r"\\\g<0>", quote(address, safe="/:?=&#%@+,;()!*").replace("~", "%7E"))
            return f"\\href{{{address}}}{{{source}}}"
        return source

    def _word(self, word: str) -> str:
        if re.match(f"[{LEFTWARDS}]", word):
            return self._lettered(word)
        if string_width(word) <= NARROWEST_PROSE or INTERVAL.match(word.replace("\xa0", " ")):
            return self._piece(word)
        # TeX breaks no long word by itself, and would let it run over the next column or off the page.
        parts = re.findall(r"[^/._-]+[/._-]*|[/._-]+", word)
        pieces = [[p] if string_width(p) <= NARROWEST_PROSE else re.findall(".{1,4}", p) for p in parts]
        return BREAK.join(self._piece(piece) for group in pieces for piece in group)

    def _piece(self, piece: str) -> str:
        greek = bool(GREEK_WORD.search(piece))

        def drawn(character: str) -> bool:
            return spelling(character) is None or (greek and "\u0386" <= character <= "\u03ce")

        return "".join(
            self._lettered("".join(group)) if must_draw else "".join(spelling(c) or "" for c in group)
            for must_draw, group in groupby(piece, drawn)
        )

    def _lettered(self, letters: str) -> str:
        return f"\\lettering{{{self.lettering.setdefault(letters, len(self.lettering))}}}{{{letters}}}"
