"""Puts results, and the labels of tables and figures, in the place of their names."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain

from catreport.claims.judging import Judge
from catreport.claims.kinds import Verdict
from catreport.document.blocks import Block, Figure, Listing, Paragraph, Use
from catreport.document.manuscript.markdown import QUOTE
from catreport.document.manuscript.names import OF_COMPARISON, OF_MODEL, PIECES, Named, pieces_of
from catreport.document.manuscript.numbering import Float, rewritten
from catreport.document.manuscript.sources import Source
from catreport.errors import InputError, ProblemCollector, suggestion
from catreport.results.file_format import Results
from catreport.results.model import ModelResults
from catreport.results.tables import Row
from catreport.wording.sentences import Wording
from catreport.wording.text import Run, Text
from catreport.wording.vocabulary import Vocabulary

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


USES = {
    "term": "tests",
    "fit": "tests",
    "mean": "means",
    "probability": "means",
    "prediction": "means",
    "coefficient": "coefficients",
    "slope": "slopes",
    "step": "compared",
}


def _uses(model: str, kind: str, row: Row, piece: str | None, verdict: Verdict) -> set[Use]:
    uses = {
        Use(model, USES.get(kind, "model")),
        *(Use(model, "second", each.analysis["method"]) for each in verdict.overturns),
    }
    if "adjust" in row:
        is_adjusted = row["family_size"] > 1 and piece in (None, "test", "p", "ci")
        uses.add(Use(model, "contrasts" if kind == "contrast" else "pairs", row["adjust"] if is_adjusted else ""))
    if "eta2_generalized" in row and piece is None:
        uses.add(Use(model, "sizes", "eta"))
    if row.get("d_z", {}).get("estimate") is not None and piece in (None, "dz"):
        uses.add(Use(model, "sizes", "d"))
    if "r2_marginal" in row and piece in (None, "icc"):
        uses.add(Use(model, "variances"))
    if row.get("variances"):
        uses.add(Use(model, "boundary"))
    return uses | ({Use(model, "d")} if "cohens_d" in row and piece in (None, "d") else set())


class Quoter:
    def __init__(self, results: Results, floats: Mapping[str, Float], wording: Wording) -> None:
        self.wording, self.failed = wording, results["failed"]
        self.models: dict[str, ModelResults] = dict(results["models"])
        self.fitted = set(self.models)
        self._uses: set[Use] = set()
        self.kinds: dict[str, dict[str, Callable[[], Named]]] = defaultdict(dict)
        for name, comparison in results["comparisons"].items():
            self.models |= {f"{name}.{member}": model for member, model in comparison["models"].items()}
            self.kinds[name] |= {kind: partial(rows, comparison) for kind, rows in OF_COMPARISON.items()}
        for name, model in self.models.items():
            self.kinds[name] |= {kind: partial(rows, model) for kind, rows in OF_MODEL.items()}
        self.keys = {self._name_of(block): key for key, block in floats.items()}
        self._indexes: dict[tuple[str, str], dict[tuple[str, ...], list[tuple[str, Row]]]] = {}

    def _name_of(self, block: Float) -> str:
        """A table's key says that it is one. A figure's does not."""
        if not isinstance(block, Figure):
            return block.key
        owner = self._owner(block.key)
        return f"{owner}.figure{block.key[len(owner) :]}"

    def _owner(self, name: str) -> str:
        owners = [*self.kinds, *self.failed]
        matches = [owner for owner in owners if name.startswith(f"{owner}.")]
        if not matches:
            first = name.partition(".")[0]
            hint = f"Write what you want of it, as in {first}.n." if first in owners else suggestion(first, owners)
            raise InputError(f"A name starts with a model or a comparison, and a full stop. {hint}")
        return max(matches, key=len)

    def fill(self, source: Source, findings: ProblemCollector, *, refers: bool) -> list[Block]:
        """`refers` is whether the text may mention tables and figures."""

        def filled(text: Text) -> Text:
            runs: list[Run] = []
            for run in text:
                try:
                    runs += self._quote(run, refers) if run.target else [run]
                except InputError as error:
                    line = (run.target or "").removeprefix(QUOTE)
                    findings.add(f"{source.path}, line {line}: {{{{ {run.text} }}}}: {error}")
            return tuple(runs)

        blocks = []
        for block in source.blocks:
            self._uses = set()
            block = rewritten(block, filled)
            blocks.append(
                replace(block, uses=frozenset(self._uses)) if isinstance(block, Paragraph | Listing) else block
            )
        return blocks

    def _quote(self, run: Run, refers: bool) -> list[Run]:
        owner = self._owner(run.text)
        request = run.text[len(owner) + 1 :]
        if owner in self.failed:
            said = self.wording.say("manuscript.unavailable", name=owner)
        elif request.partition(".")[0] in ("table", "figure"):
            if not refers:
                raise InputError("The abstract and the author note stand alone, so they mention no table or figure.")
            said = (Run("", target=self._key(owner, run.text)),)
        else:
            said = self._result(owner, request)
        # Within italics, a symbol that is italic stands upright.
        return [replace(part, italic=part.italic != run.italic, bold=part.bold or run.bold) for part in said]

    def _key(self, owner: str, name: str) -> str:
        if name not in self.keys:
            start = name[: len(owner) + len(".table")]
            choices = [key for key in self.keys if key.startswith(start)] or list(self.keys)
            raise InputError(f"The report shows no such table or figure. {suggestion(name, choices)}")
        return self.keys[name]

    def _result(self, owner: str, request: str) -> Text:
        kinds, found = self.kinds[owner], REQUEST.fullmatch(request)
        kind = found["kind"] if found else re.split(r"\W", request)[0]
        if kind not in kinds:
            hint = f"It is a piece of one, as in {owner}.fit.r2 or {owner}.term(WHICH).p. " * (kind in PIECES)
            raise InputError(f"'{kind}' is no kind of result. {hint}{suggestion(kind, [*kinds, 'table', 'figure'])}")
        if not found:
            raise InputError(f"Write {owner}.{kind}(WHICH), and for one piece of it {owner}.{kind}(WHICH).PIECE.")
        row, piece = self._row(owner, kind, (found["which"] or "").strip()), found["piece"]
        if piece and piece not in (pieces := pieces_of(row)):
            raise InputError(f"This result has no piece '{piece}'. {suggestion(piece, pieces)}")
        speaker = f"{owner}.{row['larger']}" if kind == "step" else owner
        model = self.models.get(speaker) or next(iter(self.models.values()))
        verdict = Judge(model).verdict({"p": None, **row})
        verdict = verdict if piece in (None, "test", "p") else replace(verdict, overturns=())
        self._uses |= _uses(
            speaker if speaker in self.fitted else speaker.rpartition(".")[2], kind, row, piece, verdict
        )
        vocabulary = Vocabulary(self.wording, model)
        return self.wording.say("manuscript.quote", v=vocabulary, kind=kind, row=row, piece=piece, verdict=verdict)

    def _respelt(self, owner: str, kind: str, which: str, named: Iterable[tuple[str, Row]]) -> list[tuple[str, Row]]:
        model = self.models.get(owner)
        variables = {**model["factors"], **model["numerics"]} if model else {}
        columns = {info["label"].casefold(): name for name, info in variables.items()}
        columns |= {name.casefold(): name for name in variables}
        columns |= dict.fromkeys(":*", ",") if kind == "term" else {}  # so that a:b is b × a
        wanted = _looser(which, columns)
        return [each for each in named if _looser(each[0], columns) == wanted]

    def _row(self, owner: str, kind: str, which: str) -> Row:
        if (owner, kind) not in self._indexes:
            self._indexes[owner, kind] = defaultdict(list)
            for name, row in self.kinds[owner][kind]():
                self._indexes[owner, kind][_loose(name)].append((name, row))
        index = self._indexes[owner, kind]
        matches = index.get(_loose(which)) or self._respelt(owner, kind, which, chain.from_iterable(index.values()))
        matches = [match for match in matches if match[0] == which] or matches
        if len(matches) == 1:
            return matches[0][1]
        if matches:
            raise InputError(f"This fits several results. {suggestion(which, [name for name, _ in matches])}")
        names = [name for alike in index.values() for name, _ in alike if name]
        if index and not names:
            raise InputError(f"Write {owner}.{kind} without brackets.")
        raise InputError(f"'{owner}' has no such {kind.replace('_', ' ')}. {suggestion(which, names)}")
