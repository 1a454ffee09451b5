"""What the report holds, and in which order."""

import re

import pytest
from reporting import report_of

from catreport.document.blocks import Heading
from catreport.errors import InputError
from catreport.wording.sentences import Wording
from catreport.wording.text import legible

FULL = {"detail": "full"}
CODINGS = {"plain": {"formula": "count ~ spray"}, "sums": {"formula": "count ~ spray", "coding": {"spray": "sum"}}}


@pytest.mark.parametrize(("detail", "last"), [("short", []), ("full", ["Appendix"])])
def test_the_parts_stand_in_order(detail, last):
    report = report_of("insect_sprays", "count ~ spray", report={"detail": detail})
    parts = [legible(heading.text) for heading in report.of(Heading) if heading.level == 1]
    assert parts == ["Method", "Results", "Checks", "References", *last]


@pytest.mark.parametrize(
    ("detail", "more"), [("short", []), ("full", ["coefficients", "table.coding.spray", "table.meanings"])]
)
def test_what_models_share_is_given_once(detail, more):
    report = report_of("insect_sprays", CODINGS, report={"detail": detail})
    own = {key.removeprefix("sums.") for key in report.keys if key.startswith("sums.")}
    assert own == {"table.coefficients", *more}
    assert "Model 2 has the same fit as Model 1" in report.text
    assert report.under().count("differed by spray") == 1
    assert report.text.count("ordinary least squares") == 1


def test_models_that_differ_only_in_their_fit_share_nothing():
    models = {"raw": {"formula": "Hwt ~ Bwt:Sex"}, "centered": {"formula": "Hwt ~ Bwt:Sex", "scale": {"Bwt": "center"}}}
    assert "same fit" not in report_of("cats", models).text


def test_sections_tables_and_figures_are_chosen_and_ordered():
    choice = {"sections": ["pairs", "tests"], "figures": [], "models": {"sums": {"sections": ["coefficients"]}}}
    report = report_of("insect_sprays", CODINGS, report=choice)
    assert report.keys == ["plain.table.pairs", "plain.table.tests", "sums.table.coefficients"]
    assert "Method" not in report.headings


def test_tables_of_one_section_follow_the_configs_order():
    choice = {"sections": ["coding"], "tables": ["meanings", "coding"]}
    assert report_of("insect_sprays", "count ~ spray", report=choice).keys == [
        "main.table.meanings",
        "main.table.coding.spray",
    ]


def test_without_tables_the_text_mentions_none_and_keeps_its_cautions():
    report = report_of("warpbreaks", "breaks ~ wool * tension", report={"tables": [], "figures": [], **FULL})
    assert "Table" not in report.text
    assert "Figure" not in report.text
    assert "with Welch’s standard errors" in report.under("Pairwise Comparisons")
    assert re.search(r"p = \.055; originally p = \.023", report.under("Checks"))


def test_titles_are_the_users_text():
    report = report_of("insect_sprays", "count ~ spray", report={"titles": {"main.table.means": "Counts <i> & More"}})
    assert legible(report.table("main.table.means").title) == "Counts <i> & More"


def test_a_title_for_nothing_is_refused():
    with pytest.raises(InputError, match=r"Did you mean 'main\.table\.means'") as raised:
        report_of("insect_sprays", "count ~ spray", report={"titles": {"main.table.mean": "Counts"}})
    assert raised.value.problems[0].at == ("report", "titles", "main.table.mean")


def test_a_section_listed_twice_is_refused():
    with pytest.raises(InputError, match="'means' is listed twice"):
        report_of("insect_sprays", "count ~ spray", report={"sections": ["means", "means"]})


def test_decimals_and_stars():
    report = report_of("insect_sprays", "count ~ spray", wording=Wording(decimals=3), report={"stars": True})
    assert "F(5, 66) = 34.702" in report.text
    assert report.rows("main.table.coefficients")[2][1::4] == ["−12.417", "< .001***"]
    assert report.notes("main.table.coefficients").endswith("*p < .05. **p < .01. ***p < .001.")


def test_a_failed_model_keeps_its_place_and_is_named_first():
    report = report_of("insect_sprays", CODINGS, failed={"plain": "No rows are left."}, group={"farm": "North"})
    assert report.paragraphs[:2] == [
        "This report covers only the data with farm = North.",
        "Model 1 (plain) could not be fitted, so this report lacks its results.",
    ]
    assert report.under("Model 1: Plain").endswith("No rows are left.")
    assert "Model 2: Sums" in report.headings


def test_versions_and_hashes_are_shown():
    assert "Python 3.11.2 with catreport 1.2.3" in report_of("insect_sprays", "count ~ spray").under("Method")
    report = report_of("insect_sprays", "count ~ spray", report=FULL)
    assert "c0" * 32 in report.under("Provenance")
    assert "da" * 32 in report.under("Provenance")
