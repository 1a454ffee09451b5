"""Questionnaire scales. Each alpha is R's k / (k - 1) * (1 - sum(diag(C)) / sum(C)), with C = cov(na.omit(items))."""

import numpy as np
import pandas as pd
import pytest
from building import Study, command
from loading import loaded, refused, sample_of, values
from reporting import report_of

from catreport.config.variable_spec import VariableSpec
from catreport.data.sampling import draw_sample
from catreport.data.splitting import split

ANSWERS = pd.DataFrame(
    {
        "q1": [1, 2, 3, 4, 5, 4, 2, 5, 3, 1],
        "q2": [5, 4, 4, 1, 2, 2, 5, 1, None, None],
        "q3": [2, 2, 3, 5, 4, 3, 1, 4, 3, None],
        "w": [1, 2, 3, 1, 2, 3, 1, 2, 3, 1],
        "arm": ["a", "b"] * 5,
    }
)
SCORING = {"reversed": ["q2"], "responses": [1, 5]}
WORRY = {"mean_of": ["q1", "q2", "q3"], **SCORING}
TOTALS = np.array([4, 6, 8, 14, 13, 11, 4, 14])
ALPHA, WEIGHTED_ALPHA, ALPHA_WITHOUT_FIRST = 0.949806949807, 0.940363636364, 0.948979591837


def drawn(scale=WORRY, frame=ANSWERS, dataset=None, **options):
    return sample_of(frame, "worry ~ arm", dataset, {"worry": scale}, **options)


def said(scale=WORRY, frame=ANSWERS, **dataset):
    return report_of(frame, "worry ~ arm", {"worry": scale}, dataset=dataset).text


def test_a_score_needs_every_item():
    assert values(drawn(), "worry") == pytest.approx(TOTALS / 3)


def test_a_sum_is_prorated():
    scale = {"sum_of": ["q1", "q2", "q3"], "at_least": 2, **SCORING}
    assert values(drawn(scale), "worry") == [*TOTALS, 9]
    assert "It needed at least two answers, and was prorated where any were missing." in said(scale)


@pytest.mark.parametrize(
    ("dataset", "options", "alpha", "n"),
    [
        ({}, {}, ALPHA, 8),
        ({}, {"impute": {}}, ALPHA, 8),
        ({"frequency": "w"}, {}, WEIGHTED_ALPHA, 15),
        ({"survey": {"weights": "w"}}, {}, WEIGHTED_ALPHA, 8),
        ({"exclude": {"calm": {"q1": [1]}}}, {}, ALPHA_WITHOUT_FIRST, 7),
    ],
)
def test_alpha(dataset, options, alpha, n):
    [scale] = drawn(dataset=dataset, **options).flow["scales"]
    assert (scale["alpha"], scale["n"]) == (pytest.approx(alpha), n)


def test_alpha_is_averaged_over_copies():
    whole = ANSWERS[:8]
    stack = pd.concat([whole.assign(copy=1), whole.assign(copy=2, q2=6 - whole.q2)])
    assert drawn(frame=stack, dataset={"imputation": "copy"}).flow["scales"][0]["alpha"] == pytest.approx(
        (ALPHA - 6) / 2
    )
    assert "(averaged over the imputed data sets; n = 8 with" in said(frame=stack, imputation="copy")


def test_each_group_has_its_own_alpha_and_answers():
    frame = pd.concat([ANSWERS.assign(site="east"), ANSWERS[1:].assign(site="west")])
    config, data = loaded(frame, {"main": {"formula": "worry ~ arm"}}, {"variables": {"worry": WORRY}}, for_each="site")
    parts = [part for _, part in split(data, "site")]
    alphas = [draw_sample(part, "main", config.models["main"]).flow["scales"][0]["alpha"] for part in parts]
    assert alphas == pytest.approx([ALPHA, ALPHA_WITHOUT_FIRST])
    assert [len(part["worry"].scales[0].answers) for part in parts] == [10, 9]


def test_a_wide_file_has_a_scale_for_each_occasion():
    variables = {"before": WORRY, "after": {"mean_of": ["q1", "q2", "q3"]}, "twice": {"compute": "2 * worry"}}
    wide = {"within": ["time"], "values": {"worry": {"before": "pre", "after": "post"}}}
    sample = sample_of(ANSWERS, "twice ~ time", {"wide": wide}, variables)
    assert values(sample, "twice")[::2] == pytest.approx(2 * TOTALS / 3)
    assert [(each["alpha"], each["n"]) for each in sample.flow["scales"]] == [
        (pytest.approx(ALPHA), 8),
        (pytest.approx(-6), 8),
    ]


def test_the_sentences():
    assert (
        "The score for worry was the mean of three items, each from 1 to 5, with q2 reversed. Cronbach’s α for worry "
        "was .95 (n = 8 with no item missing).\n"
    ) in said()
    assert "was .94 (weighted; n = 8 with" in said(survey={"weights": "w"})
    assert "(n = 8 observations with" in said(id="w")


def test_items_that_run_against_the_rest():
    assert (
        "In worry, q1 (r = −.64), q2 (r = −.95), and q3 (r = −.46) each correlated negatively with the sum of the other"
    ) in said({"mean_of": ["q1", "q2", "q3"]})


def test_too_few_complete_answers():
    frame = ANSWERS.assign(q2=[1, 2, *[None] * 8])
    assert "α for worry could not be estimated" in said(WORRY | {"at_least": 1}, frame)


def test_an_answer_outside_the_responses():
    frame = ANSWERS.assign(q1=[1, 2, 99, 4, 5, 4, 2, 5, 3, 1])
    refused("'q1' has '99' in row 4, outside the `responses` of 'worry', 1 to 5", drawn, frame=frame)
    assert drawn(WORRY | {"missing": [99]}, frame).n == 7


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"responses": None}, "needs the ends of its `responses`"),
        ({"responses": [5, 1]}, "least value first"),
        ({"reversed": ["q4"]}, "not among its items"),
        ({"at_least": 4}, "`at_least` cannot be 4"),
        ({"mean_of": ["q2", "Q2"]}, "twice"),
        ({"mean_of": None}, "goes with `mean_of` or `sum_of`"),
        ({"compute": "q1"}, "both `compute` and `mean_of`"),
        ({"mean_of": ["q2", "arm"]}, "so it is text"),
    ],
)
def test_refused(change, words):
    refused(words, drawn, WORRY | change)


def test_check_names_exclusions_and_contrary_items(tmp_path):
    study = Study(tmp_path)
    ANSWERS.to_csv(study.data, index=False)
    variables = {"worry": {"mean_of": ["q1", "q2", "q3"]}, "half": {"compute": "worry / 2"}}
    dataset = {"path": "data.csv", "variables": variables, "exclude": {"too calm": {"q1": {"max": 1}, "arm": ["b"]}}}
    study.configure(datasets={"trial": dataset}, models={"main": {"formula": "half ~ arm"}})
    assert (
        "  n = 8 of 10 rows; 1 excluded, 0 outside the subset, 1 with a missing value (half: 1)\n"
        "  Excluded, too calm: 1\n"
        "  Scale worry: 3 items, alpha = -6.00 (8 with every answer)\n"
        "    q1 runs against the other items (r = -0.64). Check `reversed`.\n"
    ) in command("check", study.config).out


def test_a_wrong_answer_fails_only_its_group(tmp_path):
    study = Study(tmp_path)
    pd.concat([ANSWERS.assign(site="east"), ANSWERS.replace({"q3": {5: 6}}).assign(site="west")]).to_csv(study.data)
    dataset = {"path": "data.csv", "variables": {"worry": WORRY}}
    study.configure(datasets={"trial": dataset}, models={"main": {"formula": "worry ~ arm"}}, for_each="site")
    assert "'q3' has '6' in row 15" in command("run", study.config, "--jobs", "1").err
    assert study.json("east/results.json")["models"]["main"]["flow"]["scales"][0]["alpha"] == pytest.approx(ALPHA)


def test_many_reversed_items_are_counted():
    items = {f"r{n}": ANSWERS.q1 for n in range(9)}
    scale = {"mean_of": ["q2", *items], "reversed": [*items], "responses": [1, 5]}
    assert "10 items, each from 1 to 5, with nine of them reversed." in said(scale, ANSWERS.assign(**items))


@pytest.mark.parametrize(
    ("typed", "items"),
    [
        (["q9..q11", "last"], ["q9", "q10", "q11", "last"]),
        (["i09_t1 .. i10_t1"], ["i09_t1", "i10_t1"]),
        (["t1_q1..t1_q3"], ["t1_q1", "t1_q2", "t1_q3"]),
    ],
)
def test_a_span_stands_for_its_items(typed, items):
    spec = VariableSpec(sum_of=typed, reversed=typed, responses=[1, 5])
    assert spec.items == spec.reversed_items == items


@pytest.mark.parametrize("span", ["q3..q1", "q1..q1", "q1..q999999999"])
def test_a_span_that_makes_no_scale(span):
    with pytest.raises(ValueError, match=r"upwards|from 2 to 1,000 items"):
        VariableSpec(mean_of=[span])
