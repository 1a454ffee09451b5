"""Finds the result that a name stands for."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from itertools import chain

from catreport.document.manuscript.hints import hint
from catreport.document.manuscript.names import (
    LABELLED,
    OF_COMPARISON,
    OF_MODEL,
    PIECES,
    WORDED,
    Named,
    pieces_of,
    without_results,
)
from catreport.document.manuscript.table_names import OF_CORRELATIONS, OF_DESCRIPTIVES
from catreport.errors import InputError
from catreport.results.file_format import Results
from catreport.results.model import ModelResults
from catreport.results.tables import Row

BARE = ".bare"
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
    bare: bool  # without the piece's label, for a cell whose head has that


def _among(word: str, valid: list[str]) -> str:
    """Kinds and pieces are few enough to list, and one that belongs to another result is no slip."""
    return hint(word, valid, {*OF_MODEL, *OF_COMPARISON, *OF_DESCRIPTIVES, *OF_CORRELATIONS, *PIECES}, len(valid))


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

    def names(self) -> Iterator[str]:
        """Of every whole result, but for spellings that hold a result's value."""
        for owner, kinds in self.kinds.items():
            for kind, named in kinds.items():
                lasting = (which for which, _ in named() if which == without_results(which))
                yield from (f"{owner}.{kind}({which})" if which else f"{owner}.{kind}" for which in lasting)

    @property
    def owners(self) -> list[str]:
        """What a name can start with: the models, comparisons and tables, failed ones too."""
        return [*self.kinds, *self.failed]

    def owner(self, name: str) -> str:
        owners = self.owners
        matches = [owner for owner in owners if name.startswith(f"{owner}.")]
        if not matches:
            first = name.partition(".")[0]
            cure = f"Write what you want of it, as in {first}.n." if first in owners else hint(first, owners)
            raise InputError(f"A name starts with a model or a comparison, and a full stop. {cure}")
        return max(matches, key=len)

    def result(self, owner: str, name: str) -> Quoted:
        request, bare = name[len(owner) + 1 :].removesuffix(BARE), name.endswith(BARE)
        worded = WITH_WORDS.fullmatch(request)
        kinds, found = self.kinds[owner], REQUEST.fullmatch(worded["request"] if worded else request)
        kind = found["kind"] if found else re.split(r"\W", request)[0]
        if kind not in kinds:
            cure = f"It is a suffix, as in {owner}.fit.r2 or {owner}.term(WHICH).p. " * (kind in PIECES)
            cure = "" if owner in self.tables else cure
            raise InputError(f"'{kind}' is no kind of result. {cure}{_among(kind, [*kinds, 'table', 'figure'])}")
        if not found:
            raise InputError(f"Write {owner}.{kind}(WHICH), and for one part of it {owner}.{kind}(WHICH).SUFFIX.")
        (which, row), piece = self._row(owner, kind, (found["which"] or "").strip()), found["piece"]
        if piece and piece not in (pieces := row["pieces"] if owner in self.tables else pieces_of(kind, row)):
            raise InputError(f"This result has no suffix '{piece}'. {_among(piece, pieces)}")
        if bare and piece not in LABELLED:
            raise InputError(f"{BARE} follows a suffix that has a label to leave out, as in .ci{BARE} or .p{BARE}.")
        speaker = f"{owner}.{row['larger']}" if kind == "step" else owner
        model = None if owner in self.tables else self.models.get(speaker) or next(iter(self.models.values()))
        words = _words(piece, worded["words"]) if worded else ()
        return Quoted(owner, kind, which, row, piece, words, speaker, model, bare)

    def _respelt(self, owner: str, kind: str, which: str, named: Iterable[tuple[str, Row]]) -> list[tuple[str, Row]]:
        variables = self.labels.get(owner, {})
        columns = {label.casefold(): name for name, label in variables.items()}
        columns |= {name.casefold(): name for name in variables}
        columns |= dict.fromkeys(":*", ",") if kind in ("term", "coefficient") else {}  # so that a:b is b × a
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
        if matches and all(row is matches[0][1] for _, row in matches):
            return matches[0]
        if matches:
            raise InputError(f"This fits several results. {hint(which, [name for name, _ in matches])}")
        named = [*alike for alike in index.values()]
        names = [name for name, _ in named if name and name == without_results(name)]
        if kind == "coefficient":
            of_term = self._respelt(owner, kind, which, ((row["term"], row) for _, row in named))
            if labels := [without_results(row["label"]) for _, row in of_term]:
                raise InputError(f"This term has several coefficients. {hint(which, labels)}")
        if index and not names:
            raise InputError(f"Write {owner}.{kind} without brackets.")
        raise InputError(
            f"'{owner}' has no such {kind.replace('_', ' ')}. {hint(which, names, self._vocabulary(owner))}"
        )

    def _vocabulary(self, owner: str) -> set[str]:
        factors = self.models[owner]["factors"].values() if owner in self.models else ()
        variables = self.labels.get(owner, {})
        return {*variables, *variables.values(), *(level for each in factors for level in each["levels"])}
