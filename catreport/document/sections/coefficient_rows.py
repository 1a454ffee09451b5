"""Which coefficients of several models share a row: those of one predictor, on one scale and under one coding."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter

from markupsafe import Markup

from catreport.document.sections.model_view import ModelView
from catreport.results.estimand import Estimand
from catreport.results.tables import grouped
from catreport.wording import meanings

type Settings = dict[str, Hashable]


@dataclass(frozen=True)
class Entry[Effect: Estimand]:
    """One model's coefficient, with what its row's label leaves unsaid of where it holds."""

    row: Effect
    label: Markup
    conditions: Markup
    outside: bool  # the data


def aligned[Effect: Estimand](shown: Mapping[ModelView, Sequence[Effect]]) -> list[dict[ModelView, Entry[Effect]]]:
    """Each row's entries. Intercepts come first.

    A step that adds an interaction makes a coefficient conditional, and it stays in its row. One that another model
    holds at another level or value starts a new row, and the labels say which is which.
    """
    every = [(view, row) for view, rows in shown.items() for row in rows]
    every.sort(key=lambda each: each[1]["term"] != "Intercept")
    rows = []
    for alike in grouped(every, lambda each: _subject(*each)).values():
        effects, settings = dict(alike), {view: _settings(view, row) for view, row in alike}
        disputed = _disputed(settings.values())
        for views in _agreeing(settings):
            labelled = disputed.intersection(*(settings[view] for view in views))
            rows.append({view: _entry(view, effects[view], labelled) for view in views})
    return rows


def _disputed(settings: Iterable[Settings]) -> set[str]:
    distinct = {*each.items() for each in settings}
    return {name for name, ways in grouped(distinct, itemgetter(0)).items() if ways[1:]}


def _agreeing(settings: Mapping[ModelView, Settings]) -> list[list[ModelView]]:
    groups: list[list[ModelView]] = []
    for view in settings:
        if group := next((own for own in groups if not _disputed(settings[each] for each in (*own, view))), None):
            group.append(view)
        else:
            groups.append([view])
    return groups


def _rounded(weights: Mapping[str, float]) -> Hashable:
    return frozenset((level, round(weight, 9)) for level, weight in weights.items())


def _subject(view: ModelView, row: Estimand) -> Hashable:
    def unit(name: str) -> Hashable:
        atom = view.model["atoms"][name]
        numeric = view.model["numerics"][atom["column"]]
        # Centring leaves a slope as it is, but makes another predictor of a function.
        return name, numeric["divisor"], atom["function"] and numeric["center"]

    return frozenset((name, _rounded(row["weights"][name])) for name in row["own"]), frozenset(map(unit, row["per"]))


def _settings(view: ModelView, row: Estimand) -> Settings:
    """Where each other factor and number is held."""
    levels = {name: _rounded(weights) for name, weights in row["weights"].items() if name not in row["own"]}
    return levels | {atom: view.judge.origin(atom) for atom in meanings.zeroed(view.vocabulary, row)}


def _entry[Effect: Estimand](view: ModelView, row: Effect, labelled: set[str]) -> Entry[Effect]:
    vocabulary, zeroed = view.vocabulary, meanings.zeroed(view.vocabulary, row)
    compared, held = meanings.parts_of(vocabulary, row["weights"], row["names"])
    own = meanings.held_levels([part for part in held if part.factor in row["own"]])

    def conditions(in_label: bool) -> Markup:
        parts = [part for part in held if part.factor not in own and (part.factor in labelled) == in_label]
        return meanings.conditions(vocabulary, parts, [x for x in zeroed if (x in labelled) == in_label], in_label)

    label = view.say("meanings.label", row=row, compared=compared, own=own, conditions=conditions(True))
    # Every reader knows that an intercept moves with each predictor.
    unsaid = Markup() if row["kind"] == "mean" else conditions(False)
    return Entry(row, label, unsaid, bool(view.judge.outside([x for x in zeroed if x not in labelled])))
