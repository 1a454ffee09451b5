"""Phrases that few reports need, said from made-up values. A dict stands in for a model's vocabulary."""

import pytest
from reporting import WORDING

from catreport.claims.kinds import Overturn, Verdict
from catreport.document.sections.participants import Stage
from catreport.wording.text import legible

NOTHING = {"estimate": None, "ci_low": None, "ci_high": None, "p": None}
CALLED = {"a": "Model 1", "b": "Model 2"}
MONTHS = [{"label": "exposure", "unit": "months"}]
KNOWN = {"read": 9, "excluded": 0, "dropped": 0, "subset": {}, "dropped_levels": {}}
SECOND = {"method": "welch", "rows": []}, {"method": "without_rows", "rows": [3]}
GAINED, LOST = (
    Verdict(overturns=tuple(Overturn(each, p, p < 0.05, False) for each, p in zip(SECOND, ps, strict=True)))
    for ps in ((0.01, 0.02), (0.1, 0.2))
)


def vocabulary(model=None, **facts):
    named = {"label": str, "labels": list, "terms": list, "level": lambda _, *levels: " and ".join(levels)}
    return {"alpha": 0.05, "model": model or {}, "at_offset": "", "unit": "", "mean_unit": "", **named, **facts}


def flow(named=False, **facts):
    v = vocabulary({"flow": KNOWN | facts, "dataset": "pilot"}, size="9 mice", noun="mice", imputation=None)
    return {"v": v, "models": "", "named": named, "share": 0, "marked": {}, "people": Stage(9, {}, 0, {})}


def level(style, label, *levels):
    return {"label": label, "levels": levels, "style": style}


def blended(ratios=False, **blend):
    return {"v": vocabulary(ratios=ratios), "factor": "dose", "blend": blend}


def coding(pattern, factors):
    return {"v": None, "scheme": "own", "pattern": pattern, "scaled": False, "factors": factors}


def axis(scale, scaling=None, least=1):
    model = {"offsets": [], "outcome": {"column": "y"}, "numerics": {"y": {"min": least}}}
    outcome = {"label": "gain", "name": "sqrt(gain)", "unit": "g", "scaling": scaling}
    return {"v": vocabulary(model, scale=scale, outcome=outcome)}


def held(factors=(), numbers=(), shown=()):
    v = vocabulary({"factors": factors}, predictors=factors, interactions=True, scale="plain", has_risks=False)
    return {"v": v, "facts": {"numbers": list(numbers)}, "shown": shown, "what": "The means"}


def level_lines(*factors):
    facts = {"variable": "x", "own": None, "factors": factors, "moderator": None, "rising": 0, "falling": 0}
    return {"v": vocabulary(outcome={"label": "y"}), "facts": facts | {"drawn": 20}}


def quoted(row, piece, kind="coefficient", overturns=()):
    verdict = {"overturns": overturns, "adjust": None}
    return {"v": vocabulary(probabilities=False), "kind": kind, "row": row, "piece": piece, "verdict": verdict}


def again(method, p, reversed=False):
    return Overturn({"method": method, "rows": []}, p, significant=reversed, reversed=reversed)


def placed(**facts):
    return {
        "v": vocabulary(**{"probabilities": False} | facts),
        "numbers": [*"abcd"],
        "shares": [],
        "factors": [],
        "alike": True,
        "further": False,
        "observed": None,
    }


def step(**facts):
    step = {"larger": "b", "smaller": "a", **facts}
    return {"v": vocabulary(), "step": step, "added": [], "called": CALLED, "verdict": Verdict()}


PHRASES = [
    (
        "checks.redone",
        {"v": vocabulary({"method": {"within": []}}), "second": {"rows": [3, 5]}, "introducing": True},
        "observations in Rows 3 and 5",
    ),
    (
        "checks.redone",
        {"v": vocabulary({"method": {"within": []}}), "second": {"rows": [3, 5, 7, 9]}, "introducing": True},
        "four extreme observations",
    ),
    ("claims.places_of", {"v": None, "cells": [{}] * 4}, "for four groups"),
    ("names.cell", {"levels": ["arm A", "before"], "styles": ["code", "occasion"]}, "arm A at the “before” occasion"),
    ("names.cell", {"levels": ["arm A", "after surgery"], "styles": ["code", "occasion"]}, "arm A after surgery"),
    ("methods.coding", coding("reference", {"a": "P", "b": "Q"}) | {"scaled": True}, "(P and Q, respectively), each"),
    ("claims.held_at", placed(probabilities=True), "These probabilities are at the mean a, b, c, and d."),
    ("names.cell", {"levels": ["arm A", "Norway"], "styles": ["code", "name"]}, "arm A in Norway"),
    (
        "names.per",
        {
            "function": None,
            "name": "x",
            "x": {"scale": None, "unit": "hundreds of dollars"},
            "step": 10,
            "named": False,
        },
        "per 10 units (in hundreds of dollars)",
    ),
    (
        "claims.separately",
        {
            "v": vocabulary({"factors": {"t": {"within": True}}}, occasions="t"),
            "factors": ["t"],
            "number": None,
            "values": 1,
        },
        "on each occasion",
    ),
    (
        "claims.held_at",
        placed(probabilities=True) | {"shares": [0.8], "factors": ["g", "h"], "further": True},
        "80% of the sample’s values, and also averaged over g and h on the log-odds scale.",
    ),
    (
        "checks.also",
        {"v": vocabulary({"focus": ["a"]}, is_focal=bool), "check": {"also": [["a", "b"], ["c"], ["d"]]}},
        "evidence of an omitted a × b interaction, of an omitted curve in c, and of an omitted curve in d.",
    ),
    (
        "checks.also",
        {"v": vocabulary({"focus": []}), "check": {"also": [["c"], ["a", "b"], ["d"]]}},
        "evidence of an omitted curve in c and of an omitted curve in d.",
    ),
    ("claims.held_at", placed(scale="rate"), "These rates are at"),
    ("methods.coding", coding("reference", {"smoker": "no"}), "the reference level, “no”"),
    (
        "claims.overturned",
        {"v": vocabulary({"method": {}}), "verdict": GAINED, "subject": "it"},
        "p = .010, and without the extreme observation in Row 3, p = .020",
    ),
    (
        "claims.overturned",
        {"v": vocabulary({"method": {}}), "verdict": LOST, "subject": "it"},
        "p = .100, or without the extreme observation in Row 3, p = .200",
    ),
    ("apa.joint", {"row": NOTHING, "alpha": 0.05}, "not estimable"),
    ("apa.ci", {"row": NOTHING, "alpha": 0.05}, "CI not estimable"),
    (
        "apa.coefficient",
        {"v": vocabulary(probabilities=False), "row": {"kind": "mean", "estimate": 3, "ci_low": 2, "ci_high": 4}},
        "3.00, 95% CI [2.00, 4.00]",
    ),
    ("apa.size", {"v": vocabulary({"flow": {"ids": 4}}, size="8 observations of 4 mice")}, "8 observations of 4 mice"),
    (
        "apa.r2",
        {"v": vocabulary(), "fit": {"r2": 0.4, "adj_r2": 0.05, "r2_ci": [0, 0.2]}},
        "R² = .40, adjusted R² = .05",
    ),
    (
        "appendix.provenance",
        {
            "provenance": {
                "date": "2024-03-05T06:07",
                "versions": {"python": "3"},
                "config_sha256": "c0",
                "data_sha256": {},
            }
        },
        "This report was made on 2024-03-05 with Python 3. The SHA-256 hash of the config is c0.",
    ),
    ("comparisons.step", step(added=[], p=None), "Extending Model 1 to Model 2 could not be tested."),
    ("data.restriction", {"label": "age", "kept": {}}, "a known age"),
    ("data.flow", flow(named=True), "The analysis used all 9 mice of the dataset “pilot”; no value was missing."),
    ("data.flow", flow(hidden=1), "The sheet also held 1 hidden row, which was left out."),
    ("data.flow", flow(hidden=2), "The sheet also held 2 hidden rows, which were left out."),
    (
        "data.flow",
        flow(dropped_levels={"cage": list("ABCDEFGHI")}),
        "No mice remained for cage = A, B, C, D, E, or four other levels.",
    ),
    ("data.counts", {"v": vocabulary(noun="mice"), "figures": ["a", "b"]}, "show the number of mice at each level."),
    ("figures.outcome_axis", axis("sqrt", least=-1), "sqrt(gain)"),
    ("figures.outcome_axis", axis("plain", "center"), "Gain (g, centered)"),
    (
        "manuscript.quote",
        {"v": None, "kind": "risk_ratio", "row": NOTHING, "piece": None, "verdict": Verdict()},
        "not estimable",
    ),
    ("figures.adjusted", held(factors=list("abcd")), "The means are averaged over the other factors."),
    (
        "figures.adjusted",
        held(numbers="wxyz", shown=["w"]),
        "The means hold the other numeric predictors at their means.",
    ),
    ("figures.slopes_alt", level_lines("g"), "From start to end, the lines are level."),
    ("figures.slopes_alt", level_lines(), "with a fitted line that ends where it starts."),
    ("manuscript.quote", quoted({"beta": {"estimate": 0.31, "ci_low": 0.1, "ci_high": 0.52}}, "beta"), "β = 0.31"),
    (
        "manuscript.quote",
        quoted({"p": 0.02}, "p", overturns=[again("HC3", None), again("welch", 0.01, reversed=True)]),
        "standard errors, not estimable; and with Welch’s standard errors, p = .010 in the other direction",
    ),
    ("meanings.short_blend", {"b": {"how": "sample", "span": "others"}}, "weighted mean of the others"),
    ("meanings.degree", {"n": 5}, "degree-5"),
    ("methods.coding", coding("reference", {}), "own coding compared each level with a reference level"),
    (
        "methods.coding",
        coding("other", {}),
        "expressed the factors as the contrasts that the coefficients’ labels give",
    ),
    ("names.rate", {"value": "2.5", "base": 1000, "xs": MONTHS}, "2.5 per 1,000 months"),
    ("names.rate", {"value": "2.5", "base": 100, "xs": [{"label": "holders", "unit": None}]}, "2.5 per 100 holders"),
    ("names.noun", {"noun": "mice", "repeated": False}, "mice"),
    ("names.size", {"n": 342, "noun": "participants", "ids": 172}, "342 observations of 172 participants"),
    ("names.blended", blended(how="weighted", weights={"A": 0.25, "B": 0.75}), "with weights 1/4 × A + 3/4 × B"),
    (
        "names.blended",
        blended(True, how="sample", span="all"),
        "the sample-weighted average of all levels of dose",
    ),
    ("names.measure", {"text": "−5", "unit": "$"}, "−$5"),
    ("names.one", {"unit": "%"}, "percentage point"),
    ("names.one", {"unit": "$"}, "$1"),
    ("names.level", level("occasion", "week", "2"), "week 2"),
    ("names.level", level("occasion", "treatment", "after"), "after treatment"),
    ("names.level", level("condition", "cue", "valid", "neutral"), "the valid and neutral conditions"),
    ("names.level", level("group", "diet", "soy", "corn", "oat"), "the soy, corn, and oat groups"),
    (
        "names.levels_of",
        {"v": vocabulary(styles={"time": "occasion"}, occasions="time"), "factor": "time"},
        "occasions",
    ),
    (
        "names.per",
        {
            "function": None,
            "name": "share",
            "x": {"label": "share", "unit": "%", "scale": None},
            "step": 0.01,
            "named": True,
        },
        "per 0.01 percentage points of share",
    ),
    ("names.models", {"runs": [(1, 3), (5, 5), (7, 7)], "several": True}, "Models 1–3, 5, and 7"),
    ("names.sampling_unit", {"v": vocabulary({"method": {"clusters": 9}})}, "cluster"),
    ("tables.pairs_title", {"v": None, "kind": "probes", "term": None, "simple": False}, "Conditional Differences"),
]


@pytest.mark.parametrize(("macro", "values", "words"), PHRASES, ids=[macro for macro, *_ in PHRASES])
def test_a_rare_phrase(macro, values, words):
    assert words in legible(WORDING.say(macro, **values))


def test_one_editor_is_no_plural():
    work = {"authors": [("Author", "A.")], "year": 2020, "title": "A paper", "editors": [("Editor", "E.")]}
    work |= {"proceedings": "Proceedings", "pages": (1, 2), "address": ""}
    assert "In E. Editor (Ed.), Proceedings" in legible(
        WORDING.say("references.conference_paper", work=work, versions={})
    )
