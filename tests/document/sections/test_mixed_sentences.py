"""What reports say of mixed models. Numbers are R's, from tests/inference/mixed.json."""

import random
import re
from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
from analysing import DATA
from repeating import DIETERS, LEVELS, PEOPLE, trials, without_variation
from reporting import SLIPS, WORDING, report_of, says

from catreport.document.blocks import Figure
from catreport.document.drawing import Lines
from catreport.errors import InputError
from catreport.wording.text import legible

JAWS = {"distance": {"unit": "mm"}, "age": {"unit": "years"}, "Subject": {"label": "child"}}
BACTERIA = {"y": {"label": "infection", "levels": {"n": "no", "y": "yes"}}, "week": {"type": "numeric"}}
FULL = {"detail": "full"}


def figure(report, key):
    [found] = [each for each in report.of(Figure) if each.key == key]
    return found


def note(report, key):
    return legible(figure(report, key).notes[0])


def test_a_growth_model():
    report = report_of("jaw_growth", "distance ~ age * Sex + (age | Subject)", JAWS)
    says(
        report,
        "The outcome was analyzed by a linear mixed model, fitted by restricted maximum likelihood.",
        "Each of the 27 children had a random intercept and a random slope for age, which could correlate.",
        "approximated by Satterthwaite’s method (Satterthwaite, 1946).",
        "67% lay between children (ICC = .67, slopes included).",
        "The marginal R², of the predictors alone, was .41, and the conditional R², with the random effects, was .81.",
    )
    assert "assumed to be independent" not in report.text
    assert report.rows("main.table.random") == [
        ["Children (n = 27)"],
        ["1. Intercept, with age at 0 years", "2.41", ""],
        ["2. Age", "0.18", "−.67"],
        ["Residual", "1.31", ""],
    ]
    assert "Faint lines are the observed values of the 27 children." in note(report, "main.slopes.age:Sex")
    assert "main.random" in report.keys


def test_each_faint_line_is_one_persons_own():
    frame = pd.read_csv(DATA / "jaw_growth.csv")
    drawing = figure(report_of(frame, "distance ~ age + (1 | Subject)", JAWS), "main.slopes.age").drawing
    [lines] = [mark for mark in drawing.marks if isinstance(mark, Lines) and mark.pen.faint]
    heights = np.array(lines.traces)[:, 1::2]
    observed = frame.pivot(index="Subject", columns="age", values="distance").to_numpy()
    assert np.corrcoef(heights.ravel(), observed.ravel())[0, 1] == pytest.approx(-1)


def test_crossed_and_nested_groupings_are_told_apart():
    crossed = report_of(
        "priming_simulated",
        {"formula": "rt ~ prime * frequency + (prime | person) + (prime | word)", "df": "kenward_roger"},
        dataset={"id": "person", "rows": "readers"},
    )
    says(
        crossed,
        "Each of the 32 words had a random intercept and a random slope for prime, which could correlate. "
        "The readers were crossed with the words.",
        "adjusted by Kenward and Roger’s method",
        "(together, ICC = .57, slopes included)",
    )
    assert [row[1:] for row in crossed.rows("main.table.random") if row[1:]] == [
        ["51.71", ""],
        ["20.81", "−.02"],
        ["25.93", ""],
        ["25.05", "−.09"],
        ["53.57", ""],
    ]
    nested = report_of(trials(1), "y ~ a + (1 | c) + (1 | g) + (1 | g:a)", {"g": {"label": "school class"}})
    says(
        nested,
        "Each of the three levels of c had a random intercept. Each of the 18 school classes, nested in levels of c, "
        "had a random intercept. Each of the 54 combinations of school class and a had a random intercept.",
    )
    assert "crossed" not in nested.text


@pytest.mark.parametrize(
    ("terms", "words"),
    [
        ("(a * b || g)", "18 people had a random intercept and random slopes for a, b, and a × b, which were uncorr"),
        ("(a || g)", "The uncorrelated slopes for a used normalized Helmert codes"),
        ("(1 | g) + (0 + x | g)", "a random intercept and a random slope for x, which were uncorrelated"),
        ("(b | g) + (0 + x | g)", "a random slope for b and, uncorrelated with that, a random slope for x."),
        ("(0 + a | g)", "a random intercept at each level of a, which could correlate"),
        ("(0 + a + x | g)", "a random intercept at each level of a and random effects of x, which could"),
        ("(0 + x | g)", "The SD of the effect “x” among people was"),
        ("(1 | item)", "No random effect allows for the repeated observations of the same people"),
    ],
)
def test_random_terms_in_words(terms, words):
    says(report_of(trials(2), f"y ~ a + x + {terms}", dataset=PEOPLE), words)


def test_without_an_id_a_factor_within_groups_names_no_group():
    frame = (
        trials(3).replace({"b": {"b0": "primed", "b1": "unprimed"}}).assign(y=lambda each: each.y + each.b.eq("primed"))
    )
    assert " group" not in report_of(frame, "y ~ b + (1 | g)").under()


def test_a_logistic_model_speaks_of_a_typical_child():
    model = {"formula": "y ~ trt + week + (1 | ID)", "family": "binomial", "focus": ["trt"]}
    report = report_of("bacteria", model, BACTERIA, dataset={"id": "ID", "rows": "children"})
    says(
        report,
        "mixed-effects logistic regression, which gives odds ratios (OR), with adaptive Gauss–Hermite quadrature",
        "Estimates are for a typical child, whose random effects are zero",
        "probability of infection for a typical child ranged from",
        "The SD of the intercepts among children was 1.20 on the log-odds scale.",
        "31% lay between children (ICC = .31)",
        "On the log-odds scale, the marginal R², of the predictors alone, was .12",
    )
    assert "probabilities for a typical child" in note(report, "main.means.trt")
    assert "for a typical child" in report.notes("main.table.means")


def test_every_mean_of_a_count_is_for_a_typical_group():
    frame = trials(4).assign(years=2.5, row=lambda each: each.index)
    model = {"formula": "count ~ a + x + offset(log(years)) + (1 | g) + (1 | item)", "family": "poisson"}
    report = report_of(frame, model | {"predict": [{"a": "a1", "years": 1}]}, dataset=PEOPLE, report=FULL)
    sentences = [each for each in re.split(r"(?<=\.) ", report.under("Estimated Means")) if "rate" in each]
    assert sentences and all("for a typical person and item" in each.casefold() for each in sentences)
    says(report, "Laplace’s approximation", "The fit was not singular.", "without its random effects, was")
    assert "for a typical person" in report.under("Predictions") + report.notes("main.table.predictions")
    assert "fitted values of the 18 people" in note(report, "main.slopes.x")
    rows = report_of(frame, {"formula": "count ~ a + (1 | row)", "family": "poisson"})
    says(rows, "for a typical observation")
    assert "ICC =" not in rows.text


def test_a_model_without_predictors_gives_the_share_of_the_outcome():
    says(report_of(trials(5), {"formula": "y ~ (1 | g)", "estimation": "ml"}, dataset=PEOPLE), "Of the variance in y,")


def singular(frame, formula, **options):
    return report_of(frame, {"formula": formula, **options}, LEVELS, dataset=PEOPLE)


def test_a_singular_fit_says_what_vanished_what_to_try_and_what_follows():
    frame = trials(11, kept=1)
    level = frame.assign(y=frame.y - frame.groupby("g").y.transform("mean"))
    lone = singular(level, "y ~ a + (1 | g)")
    says(
        lone,
        "The variance among the people was estimated as zero. A simpler model would omit (1 | g). Kenward and",
    )
    assert "The fit was singular, so the degrees of freedom may be too large." in lone.under()
    adjusted = singular(without_variation(frame, "a"), "y ~ a + (a | g)", df="kenward_roger")
    says(
        adjusted, "the slope for a had no variance. A simpler model would replace (1 + a | g) with (1 | g). Kenward and"
    )
    assert "singular" not in adjusted.under()
    apart = singular(
        level.assign(y=level.y - level.groupby("item").y.transform("mean")), "y ~ a + (a || g) + (1 | item)"
    )
    says(apart, "Among the people, the intercept had no variance; and the variance among the items was estimated")
    assert "Not shown: two further effects without variance." in note(apart, "main.random")
    tied = frame.assign(y=without_variation(frame, "x").y + frame.groupby("g").y.transform("mean") * frame.x)
    says(
        singular(tied, "y ~ x + (x | g)"),
        "two random effects correlated perfectly (r = 1). A simpler model would replace (1 + x | g) with (1 + x || g)",
    )


def test_several_singular_terms_and_a_slope_that_lost_a_part():
    lost = {"term": "a", "wholly": False, "group": "g", "simpler": None}
    v = {
        "model": {"vanished": [lost], "random": [], "method": {}},
        "groupings": {"g": {"labels": ["g"]}},
        "group_noun": lambda _: ("person", "people"),
        "term": str,
        "simpler_terms": {"(1 | a)": "", "(1 | b)": "", "(x | c)": "(1 | c)"},
    }
    assert legible(WORDING.say("mixed.singular", v=v)) == (
        "The fit was singular: Among the people, the slope for a lost part of its variance. "
        "A simpler model would omit (1 | a), omit (1 | b), and replace (x | c) with (1 | c)."
    )


def test_a_lost_direction_among_three_random_effects_is_no_one_correlation():
    v = {
        "model": {"random": [{"group": "g"}] * 3},
        "groupings": {"g": {"labels": ["g"]}},
        "group_noun": lambda _: ("person", "people"),
        "term": str,
    }
    said = WORDING.say("mixed.lost", v=v, each={"term": "a", "wholly": False, "group": "g", "simpler": "(a || g)"})
    assert "a combination of the slope for a and the other random effects had no variance" in legible(said)


def test_every_omitted_slope_is_named_with_its_grouping_and_retried():
    frame = trials(12, repeats=6)
    frame["y"] += 3 * frame.x * (frame.item.astype("category").cat.codes % 2)
    report = singular(frame, "y ~ a + x + (1 | g) + (1 | item)")
    says(report, "So did that of", "with random slopes for ", "for x among items and for x among people")


def test_nested_groups_keep_their_own_noun_and_a_factor_within_people_does_not():
    frame = trials(12).assign(visit=lambda each: each.a)
    says(singular(frame, "y ~ x + (1 | g/visit)"), "54 visits, nested in people, had a random intercept")
    says(singular(frame, "y ~ visit + (1 | g/visit)"), "54 combinations of g and visit")


def test_an_omitted_slope_and_overdispersion_stand_beside_the_findings():
    report = singular(trials(12, repeats=6), "y ~ a + b + (x | g)")
    assert (
        "a random slope for a, which the model omits, so intervals that involve a may be too narrow." in report.under()
    )
    says(
        report,
        "the effect of a varied among the people",
        "with a random slope for a",
        "after adding omitted random slopes",
    )
    counts = trials(14, slopes=0)
    counts["count"] = np.random.default_rng(0).poisson(20 * np.exp(np.random.default_rng(1).normal(size=len(counts))))
    says(
        singular(counts, "count ~ a + (1 | g)", family="poisson"), "a random intercept for each observation would allow"
    )


def test_a_slight_omitted_slope_and_none():
    says(singular(trials(1, people=900, repeats=2, slopes=0.55), "y ~ a + (1 | g)"), "varied slightly among the people")
    report = report_of(trials(1, slopes=0), "y ~ a + (1 | g)", report=FULL)
    says(report, "no clear need for another random slope", "gives the random effects")


def test_comparisons_name_what_is_added_and_allow_for_the_boundary():
    parts = ["age + Sex", "age + Sex + (1 | Subject)", "age * Sex + (1 | Subject)"]
    parts += ["age * Sex + (age || Subject)", "age * Sex + (age | Subject)"]
    models = {f"m{index}": {"formula": f"distance ~ {part}"} for index, part in enumerate(parts)}
    report = report_of("jaw_growth", models, JAWS, comparisons={"steps": {"models": list(models)}})
    says(
        report,
        "all were fitted by maximum likelihood here",
        "Adding a random intercept for each child (Model 2 vs. Model 1) improved the fit, χ²(1) = 45.83, p < .001.",
        "Adding age × Sex (Model 3 vs. Model 2) improved the fit, χ²(1) = 6.22, p = .013.",
        "a random slope for age for each child (Model 4 vs. Model 3) did not significantly improve the fit, "
        "χ²(1) = 0.53, p = .233.",
        "Adding correlations among the random effects (Model 5 vs. Model 4)",
        "a 50:50 mixture of χ²",
    )
    assert "likelihood-ratio" in report.notes("steps.table.comparison")


def test_comparisons_of_counts_share_an_approximation_and_codings_keep_their_fit():
    frame, poisson = trials(6), {"family": "poisson"}
    models = {"one": {"formula": "count ~ a + (1 | item)"}, "two": {"formula": "count ~ a + (1 | item) + (a + x | g)"}}
    both = {"both": {"models": list(models)}}
    report = report_of(frame, {name: each | poisson for name, each in models.items()}, comparisons=both)
    says(
        report,
        "by Laplace’s approximation here",
        "a random intercept and random slopes for a and x for each level of g",
    )
    for model, dataset in [({"formula": "y ~ a + (a | g)"}, None), ({"formula": "y ~ a", "within": ["a"]}, PEOPLE)]:
        codings = {"one": model, "two": model | {"coding": {"a": "sum"}}}
        report = report_of(frame, codings, dataset=dataset, comparisons=both)
        says(report, "Model 2 has the same fit as Model 1", "They are one model expressed in different ways.")
        assert "maximum likelihood here" not in report.text


def test_quotations(tmp_path):
    quoted = "m.random(Subject: age)", "m.random(Subject: age).sd", "m.n_groups(Subject)", "m.fit.icc", "m.fit"
    (tmp_path / "text.md").write_text("; ".join("{{ " + each + " }}" for each in quoted))
    paper = {"manuscript": {"sections": ["text.md", "analysis"]}, "folder": tmp_path}
    report = report_of("jaw_growth", {"m": {"formula": "distance ~ age * Sex + (age | Subject)"}}, JAWS, **paper)
    says(report, "SD = 0.18; 0.18; 27; ICC = .67; marginal R² = .41, conditional R² = .81, F(3,", "Nakagawa")
    (tmp_path / "text.md").write_text("{{ m.pair(month: 3 - 1).dz }}; {{ m.pair(month: 1 - 3).dz }}")
    model = {"formula": "loss ~ month", "within": ["month"]}
    says(
        report_of("weight_loss", {"m": model}, dataset=DIETERS, **paper),
        "= −2.09; d",
        "= 2.09",
        "the mean of the paired differences",
    )


def test_a_random_effect_that_cannot_be_estimated():
    row = {"term": "Intercept", "group": "g", "sd": None}
    v = {
        "model": {"fit": {}},
        "scale": "plain",
        "groupings": {"g": {"labels": ["g"]}},
        "group_noun": lambda _: (None, None),
    }
    assert "among levels of g could not be estimated." in legible(WORDING.say("mixed.spreads", v=v, rows=[row]))
    quoted = WORDING.say("manuscript.quote", v=v, kind="random", row=row, piece=None, verdict={"overturns": ()})
    assert legible(quoted) == "not estimable"


FIXED = ["1", "a", "a * b", "a * c", "a * x", "x + I(x^2)", "0 + a", "a / b"]
RANDOM = ["(1 | g)", "(a | g)", "(x || g)", "(1 | g/a)", "(b | g) + (1 | item)", "(0 + x | g)", "(1 | c/g)"]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("first", range(0, 40, 10))
def test_a_report_without_slips_or_a_refusal(first):
    written = 0
    for seed in range(first, first + 10):
        pick = random.Random(seed)
        frame = trials(seed, pick.choice([3, 6, 12]), pick.choice([1, 2]), pick.choice([0.7, 1]), pick.choice([0, 1]))
        outcome, family = pick.choice([("y", "gaussian")] * 3 + [("event", "binomial"), ("count", "poisson")])
        model = {"formula": f"{outcome} ~ {pick.choice(FIXED)} + {pick.choice(RANDOM)}", "family": family}
        with suppress(InputError):
            report = report_of(frame, model, LEVELS, dataset=pick.choice([PEOPLE, None]))
            assert [slip.group() for text in report.paragraphs if (slip := re.search(SLIPS, text))] == [], seed
            written += 1
    assert written > 5


def test_many_omitted_slopes_and_one_lost_observation():
    lacking = [{"group": "g", "term": term} for term in "abcd"]
    v = {
        "model": {"groupings": [{}], "flow": {"noun": "people"}, "outcome": {}},
        "groupings": {"g": {"labels": ["g"]}},
        "group_noun": lambda _: ("person", "people"),
        "term": str,
        "alpha": 0.05,
        "size": "8 observations",
    }
    check = {"lacking": lacking, "subjects": ["a"], "group": "g", "df": 5, "df_resid": 9, "statistic": 30, "p": 1e-5}
    assert legible(WORDING.say("mixed.lacking", v=v, check=check)) == "random slopes for a, for b, for c, and for d"
    assert legible(WORDING.say("mixed.missing_slope", v=v, checked={"grade": "failed"}, check=check)).endswith(
        "So did that of b among the people, that of c among the people, and that of d among the people."
    )
