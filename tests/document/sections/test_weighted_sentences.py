"""What reports say of weights."""

import re

import numpy as np
import pandas as pd
import pytest
from analysing import DATA
from reporting import report_of

SCHOOLS = pd.read_csv(DATA / "school_districts.csv").assign(
    band=lambda each: pd.cut(each.api00, [0, 600, 700, 1000], labels=["low", "fair", "top"]),
    weight=lambda each: 1.0 + 2 * (each.awards == "Yes"),
    half=lambda each: (each.district % 2).where(each.district != 61, 2),
    a=lambda each: each.weight * (1 + 0.5 * (-1.0) ** np.arange(len(each))),
    b=lambda each: 2 * each.weight - each.a,
)
LEVELS = {"band": {"levels": ["low", "fair", "top"]}}
CLUSTERED = {"weights": "weight", "clusters": "district", "population": "districts"}
STRATIFIED = {"weights": "weight", "clusters": "district", "strata": "half"}


def said(model, survey=None, frame=SCHOOLS, report=None, **dataset):
    return report_of(frame, model, LEVELS, dataset={"survey": survey, **dataset}, report=report or {}).text


@pytest.mark.parametrize(
    ("survey", "words"),
    [
        (CLUSTERED, "for 15 clusters, with a finite-population correction, and the design had 14 df."),
        ({"weights": "weight"}, "(Binder, 1983), and the design had 182 df."),
        (
            STRATIFIED | {"lone_clusters": "center"},
            "in 3 strata, and the design had 12 df. A stratum of one cluster was",
        ),
        (STRATIFIED | {"lone_clusters": "certain"}, "A stratum of one cluster added nothing to the variance."),
        (
            {"weights": "weight", "replicates": {"columns": ["a", "b"], "method": "brr", "fay": 0.5}},
            "two balanced repeated replicates with Fay’s factor 0.5, and the design had 1 df.",
        ),
    ],
)
def test_the_method_gives_the_design(survey, words):
    text = said("api00 ~ type + meals", survey)
    assert words in text
    assert "assumed to be independent" not in text
    assert "Assumptions were tested" not in text


def test_a_share_is_weighted_and_its_count_is_not():
    # 130 schools weigh 3 each, and 53 weigh 1.
    text = said({"formula": "awards ~ type", "family": "binomial"}, CLUSTERED)
    assert "occurred in 130 of the observations (88.0%, weighted)" in text


@pytest.mark.parametrize(
    ("formula", "family", "words"),
    [
        ("log(api00) ~ type * meals", "gaussian", "survey-weighted linear regression"),
        ("awards ~ type + meals + ell", "binomial", "survey-weighted logistic regression"),
        ("ell ~ type + meals + offset(log(api00))", "poisson", "survey-weighted Poisson regression"),
        ("band ~ type + meals", "ordinal", "survey-weighted proportional-odds logistic regression"),
    ],
)
def test_a_full_report_of_a_domain_has_no_likelihood(formula, family, words):
    model = {"formula": formula, "family": family, "subset": {"meals": {"min": 10}}}
    text = said(model, CLUSTERED, report={"detail": "full"})
    assert words in text
    assert "The observations left out still counted in the design." in text
    assert not [word for word in ("AIC", "likelihood", "Breusch", "Shapiro") if word in text]


def test_frequencies_precisions_and_weights_of_zero():
    frame = SCHOOLS.assign(weight=SCHOOLS.weight.mask(SCHOOLS.index < 2, 0))
    assert "The data gave them as frequencies, in 183 rows." in said("api00 ~ type", frequency="weight")
    text = said({"formula": "api00 ~ type", "precision": "weight"}, frame=frame)
    assert "with weight as inverse-variance weights" in text
    assert "A further 2 rows had a weight of 0, and so lay outside the sample." in text
    one = SCHOOLS.assign(weight=SCHOOLS.weight.mask(SCHOOLS.index == 0, 0))
    jackknife = {"weights": "weight", "replicates": {"columns": ["a", "b"], "method": "jackknife"}}
    text = said("api00 ~ meals", jackknife, one)
    assert "One further row had a weight of 0" in text
    assert "two jackknife replicate weights" in text


def test_nested_survey_models_are_compared_by_a_design_based_test():
    models = {"short": {"formula": "api00 ~ meals"}, "long": {"formula": "api00 ~ meals + type"}}
    report = report_of(SCHOOLS, models, dataset={"survey": CLUSTERED}, comparisons={"both": {"models": [*models]}})
    [own] = {*re.findall(r"differed by type, (F\(2, 13\) = [\d.]+)", report.text)}
    assert f"design-based {own}" in report.text
    assert "AIC" not in report.text


def test_a_stratified_sample_names_its_units_and_its_weighted_shares():
    text = said("api00 ~ type + awards", {"weights": "weight", "strata": "type"}, rows="schools")
    assert "for 183 schools in 3 strata" in text and "in the sample’s weighted proportions" in text
