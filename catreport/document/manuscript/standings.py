"""How the results stand on which each of the authors' sentences may rest, where its words do not follow them."""

import re
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import groupby

from catreport.claims.judging import Judge
from catreport.document.blocks import Footnote, Table
from catreport.document.manuscript.lookup import Lookup, Quoted
from catreport.document.manuscript.markdown import place_of
from catreport.document.manuscript.names import direction_of, has_direction, tested_by
from catreport.document.manuscript.quoting import JUDGED
from catreport.document.manuscript.sources import Manuscript
from catreport.document.manuscript.table_names import is_significant, level_of
from catreport.document.manuscript.traversal import texts_and_footnotes
from catreport.errors import InputError
from catreport.results.file_format import Results
from catreport.results.tables import Row, key_of, readable, weight_of
from catreport.wording.text import Run, Text, plain

END = re.compile(r"(?:(?<=[.?!])|(?<=[.?!][”’)]))\s+(?=[“‘(]?[A-ZÀ-Þ])")
LEVELS = ("mean", "observed", "events", "probability", "prediction")
STEPS = {"sd": "SD", "2sd": "2 SD"}
UNKNOWN = "not estimable"


@dataclass(frozen=True)
class Standing:
    place: str  # the file and line
    subject: str  # such as "the direction of main.pair(arm: B - A)"
    state: str
    cure: str  # the piece whose words would follow it


def standings_of(manuscript: Manuscript, results: Results) -> dict[str, list[Standing]]:
    """By the words of each sentence that quotes anything."""
    lookup, found = Lookup(results), dict[str, list[Standing]]()
    for source in manuscript.sources.values():
        for block in source.blocks:
            for text in texts_and_footnotes(block):
                for sentence in [text] if isinstance(block, Table) and text not in block.notes else _sentences(text):
                    if names := [run for run in sentence if run.target]:
                        place = place_of(names[0], source.path)
                        words = " ".join(plain(sentence).split())
                        found.setdefault(words, []).extend(
                            Standing(place, *each) for each in _standings(list(_quoted(names, lookup)), words)
                        )
    return found


def _sentences(text: Text) -> list[Text]:
    """An abbreviation may cut one short, which errs towards asking."""
    sentences: list[list[Run]] = [[]]
    for is_name, runs in groupby((run for run in text if not isinstance(run, Footnote)), lambda run: bool(run.target)):
        if is_name:
            sentences[-1] += runs
        else:
            first, *rest = END.split(plain(tuple(runs)))
            sentences[-1].append(Run(first))
            sentences += [[Run(words)] for words in rest]
    return [tuple(sentence) for sentence in sentences]


def _quoted(names: Sequence[Run], lookup: Lookup) -> Iterator[Quoted]:
    for run in names:
        # Tables and failed models have no result, and an earlier release's results may lack a kind.
        with suppress(InputError, KeyError):
            if (owner := lookup.owner(run.text)) not in lookup.failed:
                yield lookup.result(owner, run.text)


def _identity(quoted: Quoted) -> Hashable:
    """The same for a pair either way round."""
    return quoted.owner, quoted.kind, key_of(quoted.row) if "versus" in quoted.row else quoted.which


def _test(quoted: Quoted) -> Hashable:
    return _identity(replace(quoted, kind="pair") if "odds" in quoted.row else quoted)


def _meaning(quoted: Quoted) -> str:
    """What a coding, a reference or a scale can change under a term's name, without labels or means."""
    assert quoted.model is not None
    row, model = quoted.row, quoted.model
    scales = {
        atom: model["numerics"][model["atoms"][atom]["column"]]["scale"] or "" for atom in row["per"] + row["at_zero"]
    }
    parts = [f"per {STEPS.get(scales[atom], 'unit')} of {atom}" for atom in row["per"]]
    for factor, weights in row["weights"].items():
        counts = {group["level"]: weight_of(group) for group in model["factors"][factor]["groups"]}
        parts.append(f"{factor}: {_weighting(weights, counts)}")
    parts += [f"{atom} at {'its mean' if scales[atom] else 0}" for atom in row["at_zero"]]
    return f"'{'; '.join(sorted(parts)) or 'the mean'}'"


def _weighting(weights: Mapping[str, float], counts: Mapping[str, float]) -> str:
    """A weight that is a share of the sample moves with the data, and still means the same."""
    shares = {round(count / sum(counts.values()), 9) for count in counts.values()} - {round(1 / len(counts), 9)}

    def size(weight: float) -> str:
        return "a share of the sample" if {round(weight, 9), round(1 - weight, 9)} & shares else f"{weight:.3g}"

    terms = (f"{'+' if weight > 0 else '−'} {size(abs(weight))} × {level}" for level, weight in sorted(weights.items()))
    return " ".join(terms).removeprefix("+ ")


def _name(quoted: Quoted) -> str:
    return f"{quoted.owner}.{quoted.kind}" + f"({quoted.which})" * bool(quoted.which)


def _standings(quotations: list[Quoted], words: str) -> Iterator[tuple[str, str, str]]:
    directed = {_identity(each): each.owner for each in quotations if each.piece in ("direction", "comparison")}
    judged = {_test(each) for each in quotations if each.piece in ("verdict", "comparison")}
    for each in quotations:
        if each.kind == "coefficient" and each.which == each.row["term"]:
            yield f"the meaning of {_name(each)}", _meaning(each), "it by its label"
        if has_direction(each.kind, each.row) and _identity(each) not in directed:
            yield f"the direction of {_name(each)}", direction_of(each.row) or UNKNOWN, "its .direction"
        elif each.kind == "term" and each.owner not in directed.values() and (tested := _signed_part(each)):
            subject = f"the direction behind {_name(each)}, {tested[0]},"
            yield subject, direction_of(tested[1]) or UNKNOWN, "the .direction of a pair or a slope"
        elif each.kind == "region" and each.piece is None and each.owner not in directed.values():
            yield f"the sign in {_name(each)}", _signs(each.row), "its .positive or .negative"
        shows_test = each.piece in (*JUDGED, "ci") or "signific" in words.lower()
        test = tested_by(each.row)
        if "p" in test and test.get("kind") != "mean" and shows_test and _test(each) not in judged:
            significant = Judge(each.model).significant(test) if each.model else is_significant(test)
            verdict = "significant" if significant else "not significant"
            yield f"the test of {_name(each)}", UNKNOWN if test["p"] is None else verdict, "its .verdict"
    # The cells of a table have no direction of their own, so any model's stands for them.
    yield from _orders(
        [each for each in quotations if (each.owner not in directed.values() if each.model else not directed)]
    )


def _signs(region: Row) -> str:
    return ", then ".join("positive" if span["positive"] else "negative" for span in region["spans"]) or "absent"


def _signed_part(term: Quoted) -> tuple[str, Row] | None:
    """A test with one df has no sign, but "A was higher, F(1, 48) = …" rests on that of one pair or coefficient."""
    assert term.model is not None
    pairs = [row for row in term.model["pairwise"] if row["term"] == term.row["term"]]
    coefficients = [row for row in term.model["coefficients"] if row["term"] == term.row["term"]]
    if len(pairs) == 1:
        return f"{pairs[0]['level']} − {pairs[0]['versus']}", pairs[0]
    return (coefficients[0]["label"], coefficients[0]) if len(coefficients) == 1 else None


def _orders(quotations: list[Quoted]) -> Iterator[tuple[str, str, str]]:
    """Of the means that one sentence sets side by side."""
    alike: dict[str, dict[str, float]] = {}
    for each in quotations:
        if "cell" in each.row:
            statistic, value = level_of(each.row, each.piece) or ("", None)
            if value is not None:
                name = f"the {statistic} of {each.row['variable']['name']} in {each.owner}.{each.kind}"
                alike.setdefault(name, {})[f"({each.which})"] = float(f"{value:.10g}")
        elif (
            each.kind in LEVELS
            and each.piece in (None, "estimate", "size", "mean", "percent")
            and "numeric" not in each.row
        ):
            value = each.row["mean"] if "mean" in each.row else readable(each.row)["estimate"]
            if value is not None:
                alike.setdefault(f"{each.owner}.{each.kind}", {})[f"({each.which})"] = float(f"{value:.10g}")
    for name, values in alike.items():
        if len(values) > 1:
            ranked = groupby(sorted(sorted(values), key=values.__getitem__), values.__getitem__)
            order = " < ".join(" = ".join(tied) for _, tied in ranked)
            yield f"the order of {name}", order, "the .direction of their pair"
