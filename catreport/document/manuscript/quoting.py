"""Puts results, and the labels of tables and figures, in the place of their names."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import accumulate

from catreport.claims.judging import Judge
from catreport.claims.kinds import Verdict
from catreport.claims.same_test import overturns_of
from catreport.document.blocks import Block, Figure, Heading, Use
from catreport.document.manuscript.footnotes import FOOTNOTE
from catreport.document.manuscript.hints import hint
from catreport.document.manuscript.lookup import Lookup, Quoted
from catreport.document.manuscript.markdown import place_of
from catreport.document.manuscript.names import WORDED, direction_of, tested_by
from catreport.document.manuscript.sources import Source
from catreport.document.manuscript.table_names import is_significant
from catreport.document.manuscript.traversal import Float, footnotes_in, rewritten
from catreport.document.sections.described_cells import is_empty, printed
from catreport.errors import InputError, ProblemCollector
from catreport.results.file_format import Results
from catreport.results.tables import Row, events_of
from catreport.wording import numbers
from catreport.wording.sentences import Wording
from catreport.wording.text import Run, Text, plain
from catreport.wording.vocabulary import Vocabulary

JUDGED = (None, "test", "p", "verdict", "comparison")  # the pieces that tell a test's outcome
LABEL = re.compile(r"[^;]*?(?:= |(?=[<>\[]))")  # as in "p = .021", "p < .001" and "95% CI [0.21, 2.19]"
USES = {
    "term": "tests",
    "fit": "tests",
    "mean": "means",
    "probability": "means",
    "prediction": "means",
    "coefficient": "coefficients",
    "slope": "slopes",
    "step": "compared",
    "risk_difference": "risks",
    "risk_ratio": "risks",
    "region": "regions",
}


def _uses(model: str, kind: str, row: Row, piece: str | None, verdict: Verdict) -> set[Use]:
    uses = {
        Use(model, USES.get(kind, "model")),
        *(Use(model, "second", each.analysis["method"]) for each in verdict.overturns),
    }
    if "adjust" in row:
        is_adjusted = row["family_size"] > 1 and piece in (*JUDGED, "ci")
        uses.add(Use(model, "contrasts" if kind == "contrast" else "pairs", row["adjust"] if is_adjusted else ""))
    if kind == "one_sample":
        return uses | {Use(model, kind, "d" if "cohens_d" in row and piece in (None, "d") else "")}
    if "eta2_generalized" in row and piece is None:
        uses.add(Use(model, "sizes", "eta"))
    if row.get("d_z", {}).get("estimate") is not None and piece in (None, "dz"):
        uses.add(Use(model, "sizes", "d"))
    if "r2_marginal" in row and piece in (None, "icc"):
        uses.add(Use(model, "variances"))
    if row.get("variances"):
        uses.add(Use(model, "boundary"))
    return uses | ({Use(model, "d")} if "cohens_d" in row and piece in (None, "d") else set())


def _of_events(vocabulary: Vocabulary, row: Row, piece: str) -> Text:
    if piece == "percent":
        return (Run(numbers.as_percentage(row["mean"])),)
    if not vocabulary.counts_events:
        raise InputError("Under survey weights or imputation, events have no count. Quote their .percent.")
    count, total = events_of(row)
    return (Run(numbers.count(count if piece == "count" else total)),)


def _without_label(text: Text) -> Text:
    cut = found.end() if (found := LABEL.match(plain(text))) else 0
    starts = accumulate((len(run.text) for run in text), initial=0)
    runs = (replace(run, text=run.text[max(cut - start, 0) :]) for run, start in zip(text, starts, strict=False))
    return tuple(run for run in runs if run.text)


class Quoter:
    """`floats` are the generated ones, and `own` all of the authors' blocks."""

    def __init__(self, results: Results, floats: Mapping[str, Float], own: Iterable[Block], wording: Wording) -> None:
        self.wording, self.lookup, self.fitted = wording, Lookup(results), set(results["models"])
        self._uses: set[Use] = set()
        self.keys = {self.name_of(block): key for key, block in floats.items()}
        self.own_names: Counter[str] = Counter()
        for block in own:
            self.own_names.update([block.key] if isinstance(block, Float) else [])
            self.own_names.update(f"footnote.{each.name}" for each in footnotes_in(block) if each.name)

    def name_of(self, block: Float) -> str:
        """A table's key says that it is one. A figure's does not."""
        if block.by_author or not isinstance(block, Figure):
            return block.key
        owner = self.lookup.owner(block.key)
        return f"{owner}.figure{block.key[len(owner) :]}"

    def fill(self, source: Source, findings: ProblemCollector, *, refers: bool) -> list[Block]:
        """`refers` is whether the text may mention tables and figures."""

        def filled(text: Text) -> Text:
            runs: list[Run] = []
            for run in text:
                try:
                    runs += self._quote(run, refers) if run.target else [run]
                except InputError as error:
                    findings.add(f"{place_of(run, source.path)}: {{{{ {run.text} }}}}: {error}")
            return tuple(runs)

        blocks = []
        for block in source.blocks:
            self._uses = set()
            block = rewritten(block, filled)
            blocks.append(block if isinstance(block, Heading) else replace(block, uses=frozenset(self._uses)))
        return blocks

    def _quote(self, run: Run, refers: bool) -> list[Run]:
        said = self.said(run.text)
        if not refers and any(part.target for part in said):
            raise InputError("The abstract and the author note stand alone, so they mention no table or figure.")
        # Within italics, a symbol that is italic stands upright.
        return [replace(part, italic=part.italic != run.italic, bold=part.bold or run.bold) for part in said]

    def said(self, name: str) -> Text:
        first = name.partition(".")[0]
        if name in self.own_names or (first in ("table", "figure", "footnote") and first not in self.lookup.owners):
            return (Run("", target=self._own(first, name)),)
        owner = self.lookup.owner(name)
        if owner in self.lookup.failed:
            return self.wording.say("manuscript.unavailable", name=owner)
        if name[len(owner) + 1 :].partition(".")[0] in ("table", "figure"):
            return (Run("", target=self._key(owner, name)),)
        quoted = self.lookup.result(owner, name)
        return _without_label(self._result(quoted)) if quoted.bare else self._result(quoted)

    def _own(self, kind: str, name: str) -> str:
        if name not in self.own_names:
            choices = [each for each in self.own_names if each.startswith(kind)]
            generated = f" A generated one is MODEL.{kind}.KIND." * (kind != "footnote")
            raise InputError(f"Your text has no such {kind}. {hint(name, choices)}{generated}")
        if self.own_names[name] > 1:
            raise InputError("Several files have a footnote of this name. Rename the one that you mean.")
        return FOOTNOTE + name.partition(".")[2] if kind == "footnote" else name

    def _key(self, owner: str, name: str) -> str:
        if name not in self.keys:
            start = name[: len(owner) + len(".table")]
            choices = [key for key in self.keys if key.startswith(start)] or list(self.keys)
            raise InputError(f"The report shows no such table or figure. {hint(name, choices)}")
        return self.keys[name]

    def _of_table(self, quoted: Quoted) -> Text:
        kind, row, piece, wording = quoted.kind, quoted.row, quoted.piece, self.wording
        if "cell" in row:
            pieces = printed(row["variable"], row["cell"], wording.decimals, row["level"])
            summary, empty = row["variable"]["summary"], is_empty(row["cell"])
            return wording.say("described.cell", summary=summary, pieces=pieces, piece=piece, empty=empty)
        if piece not in WORDED:
            return wording.say("described.quote", kind=kind, row=row, piece=piece, decimals=max(wording.decimals, 2))
        values = {"v": None, "kind": kind, "piece": piece, "words": quoted.words}
        verdict = Verdict(row.get("p") is not None, is_significant(row))
        direction = None if piece == "verdict" else direction_of(row)
        return wording.say("manuscript.in_words", **values, verdict=verdict, direction=direction)

    def _result(self, quoted: Quoted) -> Text:
        if quoted.model is None:
            return self._of_table(quoted)
        kind, row, piece, speaker = quoted.kind, quoted.row, quoted.piece, quoted.speaker
        judge, test = Judge(quoted.model), tested_by(row) if piece in ("verdict", "comparison") else row
        overturns = overturns_of(judge, test) if piece in JUDGED and "p" in test else ()
        verdict = replace(judge.verdict({"p": None, **test}), overturns=overturns)
        self._uses |= _uses(
            speaker if speaker in self.fitted else speaker.rpartition(".")[2], kind, row, piece, verdict
        )
        values = {"v": Vocabulary(self.wording, quoted.model), "kind": kind, "piece": piece, "verdict": verdict}
        if piece in WORDED:
            direction = None if piece == "verdict" else direction_of(test)
            return self.wording.say("manuscript.in_words", **values, direction=direction, words=quoted.words)
        if kind == "events" and piece:
            return _of_events(Vocabulary(self.wording, quoted.model), row, piece)
        if "odds" in row:
            row = {**row, "covariates": judge.others([row["factor"], *row["at"]])}
        return self.wording.say("manuscript.quote", **values, row=row)
