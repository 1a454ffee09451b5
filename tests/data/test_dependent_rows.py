"""The samples of repeated-measures ANOVAs and mixed models, and their refusals. The data are made up."""

import numpy as np
import pandas as pd
import pytest
from analysing import plan_of
from loading import loaded, refused, sample_of, values

from catreport import limits
from catreport.data.sampling import shared_samples

FRAME = pd.DataFrame(
    {
        "who": np.repeat(list("abcdef"), 4),
        "arm": np.repeat(["drug", "placebo"], 12),
        "phase": ["before", "before", "after", "after"] * 6,
        "x": np.sin(np.arange(24)),
        "y": 2 + np.cos(np.arange(24) * 2),
        "k": np.arange(24) % 5,
        "row": np.arange(24),
    }
)
ID = {"id": "who"}


def test_rows_in_one_cell_are_averaged_and_people_who_lack_one_are_dropped():
    frame = FRAME.assign(y=FRAME.y.mask(FRAME.row.isin([2, 3, 4])))
    sample = sample_of(frame, "y ~ arm * phase", ID, within=["phase"])
    assert values(sample, "y") == pytest.approx(frame[4:].groupby(["who", "phase"], sort=False).y.mean().tolist())
    counts = {key: sample.flow[key] for key in ("read", "dropped", "incomplete", "lost_ids", "averaged", "ids")}
    assert counts == {"read": 24, "dropped": 3, "incomplete": 2, "lost_ids": 1, "averaged": 9, "ids": 5}
    assert sample.cluster is None


@pytest.mark.parametrize(
    ("written", "function"), [("log10(y)", np.log10), ("sqrt(y)", np.sqrt), ("I(y^-1)", np.reciprocal)]
)
def test_a_function_of_the_outcome_is_applied_before_averaging(written, function):
    sample = sample_of(FRAME, f"{written} ~ phase", ID, within=["phase"])
    assert function(sample.variables["y"].values) == pytest.approx(
        function(FRAME.y.to_numpy()).reshape(-1, 2).mean(axis=1)
    )


def test_shared_rows_keep_people_whole():
    frame = FRAME.assign(z=FRAME.y.mask(FRAME.row < 2))
    models = {name: {"formula": f"{name} ~ phase", "within": ["phase"]} for name in "yz"}
    config, data = loaded(frame, models, ID)
    assert [sample.flow["ids"] for sample in shared_samples(data, config.models).values()] == [5, 5]


@pytest.mark.parametrize(
    ("formula", "options", "words"),
    [
        ("y ~ arm + phase", {}, "`arm * phase`"),
        ("y ~ 0 + phase", {}, "all of their interactions"),
        ("y ~ x * phase", {}, ["'x' is a number", "`+ (1 | who)`"]),
        ("y ~ arm * phase", {"within": ["arm", "phase"]}, "'arm' has one level for each 'who'"),
        ("y ~ factor(k) * phase", {}, ["`within: [phase, k]`", "`id: [k, who]`", "row 2"]),
        ("y ~ factor(k) * phase", {"within": ["k", "phase"]}, ["all 10 cells", "nobody has"]),
        ("y ~ phase + (1 | who)", {}, "Keep one"),
        ("k ~ phase", {"family": "poisson"}, "continuous outcome"),
        ("y ~ phase", {"se": "HC3"}, "own error terms"),
        ("y ~ phase", {"anova": 1}, "Type I"),
        ("y ~ arm", {}, "not in this model's formula"),
    ],
)
def test_mistakes_in_an_anova(formula, options, words):
    refused(words, sample_of, FRAME, formula, ID, **{"within": ["phase"]} | options)


def test_an_anova_needs_an_id_and_is_compared_only_with_its_like():
    refused("Add `id: COLUMN`", sample_of, FRAME, "y ~ phase", within=["phase"])
    models = {"one": {"formula": "y ~ phase", "within": ["phase"]}, "two": {"formula": "y ~ phase + (1 | who)"}}
    refused("no likelihood", loaded, FRAME, models, ID, comparisons={"both": {"models": ["one", "two"]}})


def test_random_terms_take_the_place_of_clustering():
    frame = FRAME.assign(site=["north", "south", None] * 8)
    sample = sample_of(frame, "y ~ arm + (x | site/who)", ID)
    assert sample.cluster is None
    assert {group: each.count for group, each in sample.groupings.items()} == {("site",): 2, ("site", "who"): 12}
    assert sample.flow["missing"] == {"site": 8}


def test_a_grouping_needs_no_type_and_has_no_limit_on_levels():
    count = limits.LEVELS_PER_FACTOR + 1
    frame = pd.DataFrame({"g": np.arange(2 * count) // 2 + 1, "y": np.sin(np.arange(2 * count))})
    assert sample_of(frame, "y ~ (1 | g)").groupings["g",].count == count


@pytest.mark.parametrize(
    ("formula", "options", "words"),
    [
        ("y ~ arm + (arm | who)", {}, ["'arm' does not vary within any level of 'who'", "Write `(1 | who)`"]),
        ("y ~ arm + (arm * phase || who)", {}, "Write `(1 + phase || who)`"),
        ("y ~ x + (1 | row)", {}, ["one row for each of its 24 levels", "Remove `(1 | row)`"]),
        ("y ~ x + (1 | arm)", {"subset": {"arm": ["drug"]}}, ["only one level", "Remove `(1 | arm)`"]),
        ("y ~ who + (1 | who)", {}, "both a fixed term and a grouping"),
        ("y ~ x + (1 | who) + (x | who)", {}, ["both hold the intercept", "`0 +`"]),
        ("y ~ x + (0 + x | who:arm) + (x | arm:who)", {}, "both hold a slope"),
        ("y ~ x + (phase | who)", {"contrasts": {"c": {"phase": {"after": 1, "before": -1}}}}, "cannot use 'phase'"),
        ("y ~ x + (1 | whom)", {}, "Did you mean 'who'"),
        ("y ~ x + (1 | who)", {"se": "HC3"}, "Remove `se`"),
        ("y ~ x + (1 | who)", {"anova": 1}, "Type I"),
        ("y ~ x + (1 | who)", {"df": "kenward_roger", "estimation": "ml"}, "needs REML"),
        ("y ~ x", {"df": "kenward_roger"}, "for a linear mixed model"),
        ("k ~ x + (1 | who)", {"family": "poisson", "estimation": "reml"}, "for a linear mixed model"),
        ("k ~ x + (1 | who)", {"family": "negative_binomial"}, ["`family: poisson`", "`se: {cluster: COLUMN}`"]),
        ("k ~ x + (1 | who)", {"family": "ordinal"}, "gaussian, binomial or poisson"),
        ("y ~ x + (factor(k) * factor(k2) | arm)", {}, ["25 random effects", "`(1 | arm) + (1 | arm:FACTOR)`"]),
    ],
)
def test_mistakes_in_a_mixed_model(formula, options, words):
    refused(words, plan_of, FRAME.assign(k2=FRAME.row // 5), formula, **options)


def test_counts_may_have_an_effect_for_each_row():
    assert sample_of(FRAME, "k ~ x + (1 | row)", family="poisson").groupings["row",].count == 24


def test_a_mixed_model_past_the_limit_on_values(monkeypatch):
    monkeypatch.setattr(limits, "MIXED_VALUES", 70)
    refused("24 rows of 3 columns", plan_of, FRAME, "y ~ x + (1 | who)")
