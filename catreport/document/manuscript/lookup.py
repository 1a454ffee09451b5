"""Finds the result that a name stands for."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain

from catreport.document.manuscript.names import OF_COMPARISON, OF_MODEL, PIECES, WORDED, Named, pieces_of
from catreport.document.manuscript.table_names import OF_CORRELATIONS, OF_DESCRIPTIVES
from catreport.errors import InputError, suggestion
from catreport.results.file_format import Results
from catreport.results.model import ModelResults
from catreport.results.tables import Row

WITH_WORDS = re.compile(rf"(?P<request>.*\.(?:{'|'.join(WORDED)})) ?\((?P<words>[^()]*)\)")
REQUEST = re.compile(r"(?P<kind>\w+) ?(?:\((?P<which>.*)\))?(?:\.(?P<piece>\w+))?")
# What a word processor makes of a hyphen or an apostrophe, and what is easier to type than × and its kin.
TYPED = str.maketrans({"−": "-", "–": "-", "—": "-", "‘": "'", "’": "'", "×": "*"})


def _loose(which: str) -> tuple[str, ...]:
    """Neither spaces nor the order of the parts matter."""
    return tuple(sorted("".join(unicodedata.normalize("NFKC", which).translate(TYPED).split()).split(",")))


def _looser(which: str, columns: Mapping[str, str]) -> tuple[str, ...]:
    """Nor does a variable's spelling: `columns` has its name by each. Levels keep their case, as it may be all."""
    words = re.split(r"([,:=*])", which.translate(TYPED).replace("`", ""))
    return _loose("".join(columns.get(word.strip().casefold(), word) for word in words))


@dataclass(frozen=True)
class Quoted:
    owner: str
    kind: str
    which: str  # as we spell it
    row: Row
    piece: str | None
    words: tuple[str, ...]  # the authors' own, for a piece that is said in words
    speaker: str  # the name of `model`, whose alpha and vocabulary apply
    model: ModelResults | None  # none for a table of the data


def _words(piece: str, typed: str) -> tuple[str, ...]:
    words = tuple(word.strip(" \"'“”‘’").replace("'", "’") for word in typed.split(","))
    if len(words) != len(WORDED[piece]) or not all(words):
        raise InputError(f"Give {len(WORDED[piece])} wordings, as in .{piece}({', '.join(WORDED[piece])}), or none.")
    return words


class Lookup:
    def __init__(self, results: Results) -> None:
        self.failed = results["failed"]
        self.models: dict[str, ModelResults] = dict(results["models"])
        self.kinds: dict[str, dict[str, Callable[[], Named]]] = defaultdict(dict)
        for name, comparison in results["comparisons"].items():
            self.models |= {f"{name}.{member}": model for member, model in comparison["models"].items()}
            self.kinds[name] |= {kind: partial(rows, comparison) for kind, rows in OF_COMPARISON.items()}
        for name, model in self.models.items():
            self.kinds[name] |= {kind: partial(rows, model) for kind, rows in OF_MODEL.items()}
        self.labels = {
            name: {column: info["label"] for column, info in (*model["factors"].items(), *model["numerics"].items())}
            for name, model in self.models.items()
        }
        descriptives, correlations = results.get("descriptives", {}), results.get("correlations", {})
        self.tables = {*descriptives, *correlations}
        for name, table in descriptives.items():
            self.kinds[name] |= {kind: partial(rows, table) for kind, rows in OF_DESCRIPTIVES.items()}
            self.labels[name] = table["by"] | {each["name"]: each["label"] for each in table["variables"]}
        for name, matrix in correlations.items():
            self.kinds[name] |= {kind: partial(rows, matrix) for kind, rows in OF_CORRELATIONS.items()}
            self.labels[name] = {each["name"]: each["label"] for each in matrix["variables"]}
        self._indexes: dict[tuple[str, str], dict[tuple[str, ...], list[tuple[str, Row]]]] = {}

    def owner(self, name: str) -> str:
        owners = [*self.kinds, *self.failed]
        matches = [owner for owner in owners if name.startswith(f"{owner}.")]
        if not matches:
            first = name.partition(".")[0]
            hint = f"Write what you want of it, as in {first}.n." if first in owners else suggestion(first, owners)
            raise InputError(f"A name starts with a model or a comparison, and a full stop. {hint}")
        return max(matches, key=len)

    def result(self, owner: str, name: str) -> Quoted:
        request = name[len(owner) + 1 :]
        worded = WITH_WORDS.fullmatch(request)
        kinds, found = self.kinds[owner], REQUEST.fullmatch(worded["request"] if worded else request)
        kind = found["kind"] if found else re.split(r"\W", request)[0]
        if kind not in kinds:
            hint = f"It is a piece of one, as in {owner}.fit.r2 or {owner}.term(WHICH).p. " * (kind in PIECES)
            hint = "" if owner in self.tables else hint
            raise InputError(f"'{kind}' is no kind of result. {hint}{suggestion(kind, [*kinds, 'table', 'figure'])}")
        if not found:
            raise InputError(f"Write {owner}.{kind}(WHICH), and for one piece of it {owner}.{kind}(WHICH).PIECE.")
        (which, row), piece = self._row(owner, kind, (found["which"] or "").strip()), found["piece"]
        if piece and piece not in (pieces := row["pieces"] if owner in self.tables else pieces_of(kind, row)):
            raise InputError(f"This result has no piece '{piece}'. {suggestion(piece, pieces)}")
        speaker = f"{owner}.{row['larger']}" if kind == "step" else owner
        model = None if owner in self.tables else self.models.get(speaker) or next(iter(self.models.values()))
        words = _words(piece, worded["words"]) if worded else ()
        return Quoted(owner, kind, which, row, piece, words, speaker, model)

    def _respelt(self, owner: str, kind: str, which: str, named: Iterable[tuple[str, Row]]) -> list[tuple[str, Row]]:
        variables = self.labels.get(owner, {})
        columns = {label.casefold(): name for name, label in variables.items()}
        columns |= {name.casefold(): name for name in variables}
        columns |= dict.fromkeys(":*", ",") if kind == "term" else {}  # so that a:b is b × a
        wanted = _looser(which, columns)
        return [each for each in named if _looser(each[0], columns) == wanted]

    def _row(self, owner: str, kind: str, which: str) -> tuple[str, Row]:
        if (owner, kind) not in self._indexes:
            self._indexes[owner, kind] = defaultdict(list)
            for name, row in self.kinds[owner][kind]():
                self._indexes[owner, kind][_loose(name)].append((name, row))
        index = self._indexes[owner, kind]
        matches = index.get(_loose(which)) or self._respelt(owner, kind, which, chain.from_iterable(index.values()))
        matches = [match for match in matches if match[0] == which] or matches
        if len(matches) == 1:
            return matches[0]
        if matches:
            raise InputError(f"This fits several results. {suggestion(which, [name for name, _ in matches])}")
        names = [name for alike in index.values() for name, _ in alike if name]
        if index and not names:
            raise InputError(f"Write {owner}.{kind} without brackets.")
        raise InputError(f"'{owner}' has no such {kind.replace('_', ' ')}. {suggestion(which, names)}")
