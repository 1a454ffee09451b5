"""What must hold of the text whatever the design."""

import re

import numpy as np
import pytest
from analysing import ORDERED, simulated
from reporting import SLIPS, report_of
from scipy import stats

from catreport.document.blocks import Figure, Paragraph, Table
from catreport.wording.text import legible

DESIGNS = [
    ("y ~ a", {"coding": {"a": "polynomial"}}),
    ("y ~ a * b * c", {"coding": {"a": "helmert_r", "b": "sum"}}),
    ("y ~ a / b", {"anova": 1}),
    ("y ~ 0 + b:c", {}),
    ("y ~ 0 + x", {}),
    ("y ~ 1", {}),
    ("y ~ x * z + I(x^2) + c", {"scale": {"x": "center"}}),
    ("y ~ b * (x + I(x^2))", {"se": "HC3"}),
    ("log(z) ~ b * x + c", {"scale": {"x": "2sd"}, "predict": [{"x": 50}]}),
    ("sqrt(z) ~ b + c", {"contrasts": {"ends": {"b": {"b0": 1, "b2": -1}}}}),
    ("y ~ b * c + x", {"family": "binomial", "coding": {"b": "weighted_sum"}}),
    ("y ~ a + c * x + offset(log(z))", {"family": "poisson"}),
    ("y ~ a + x", {"family": "quasipoisson"}),
    ("y ~ a * c", {"family": "negative_binomial", "anova": 2}),
    ("y ~ b + c * x", {"family": "ordinal", "predict": [{"b": "b1"}]}),
]
NUMBER = r"(−?[\d,]+\.\d+)"
TEST = re.compile(rf"\b(F|t|χ²|z)(?:\(([\d, ]+)\))? = {NUMBER}, p ([=<>]) (\.\d+)(?!\d)")


@pytest.fixture(scope="module", params=["short", "full"])
def detail(request):
    return request.param


@pytest.fixture(scope="module", params=range(len(DESIGNS)), ids=[formula for formula, _ in DESIGNS])
def report(request, detail):
    formula, options = DESIGNS[request.param]
    frame = simulated(request.param, 240, options.get("family", "gaussian"))
    variables = {name: keys for name, keys in ORDERED.items() if re.search(rf"\b{name}\b", formula)}
    return report_of(frame, {"formula": formula, "adjust": "none", **options}, variables, report={"detail": detail})


def value(text):
    return float(text.replace("−", "-").replace(",", ""))


def assert_agrees(symbol, df, statistic, relation, printed):
    law = {"F": stats.f, "t": stats.t, "χ²": stats.chi2, "z": stats.norm}[symbol](*df)
    sides = 2 if symbol in "tz" else 1
    least, most = (sides * law.sf(abs(value(statistic)) + half) for half in (0.005, -0.005))
    p = float(printed)
    assert {"<": least < p, ">": most > p, "=": least - 0.0005 <= p <= most + 0.0005}[relation]


def test_every_statistic_in_the_text_agrees_with_its_p(report):
    tests = TEST.findall(report.text)
    assert tests or not report.results["models"]["main"]["terms"]
    for symbol, df, *rest in tests:
        assert_agrees(symbol, [int(each) for each in df.split(", ") if each], *rest)


def test_every_t_and_z_in_a_table_agrees_with_its_p(report):
    checked = 0
    for table in report.of(Table):
        heads = [legible(column.head) for column in table.columns]
        for symbol in {"t", "z"} & {*heads}:
            df = [int(each) for each in re.findall(r"Each t has (\d+) df", report.notes(table.key))]
            for row in (row for row in report.rows(table.key) if len(row) > 1):
                relation, p = re.match(r"([<>]?) ?(\.\d+)", row[heads.index("p")]).groups()
                assert_agrees(symbol, df, row[heads.index(symbol)], relation or "=", p)
                checked += 1
    assert checked or report.results["models"]["main"]["one_sample"]


def test_verdicts_agree_with_the_printed_p(report):
    for sentence in re.split(r"(?<=\.)\s(?=[A-Z])", report.text):
        if "residual" in sentence or "Shapiro" in sentence or "Pearson" in sentence or "score χ²" in sentence:
            continue
        denied = bool(re.search(r"\bnot\b|\bNo\b", sentence.partition("; this R²")[0]))
        for *_, relation, p in TEST.findall(sentence):
            if "model explained" not in sentence and "zeros" not in sentence:
                assert denied == (relation != "<" and float(p) >= 0.05), sentence


def test_the_text_has_no_slips(report):
    # A note may open a sentence with the symbol that it defines.
    notes = [legible(note).replace(". d = ", "; d = ") for table in report.of(Table) for note in table.notes]
    assert [found.group() for text in report.paragraphs + notes if (found := re.search(SLIPS, text))] == []


def test_each_table_and_figure_is_mentioned_before_it_stands_and_in_its_order(report):
    assert not any(text.startswith("See ") for text in report.paragraphs)
    for kind, word in ((Table, "Table"), (Figure, "Figure")):
        labels = [block.label for block in report.of(kind)]
        assert labels == [f"{word} {number + 1}" for number in range(len(labels))]
    first = next(index for index, block in enumerate(report.document.blocks) if isinstance(block, Table | Figure))
    assert isinstance(report.document.blocks[first - 1], Paragraph)


def test_every_table_of_estimates_says_whether_its_p_values_are_adjusted(report):
    for table in report.of(Table):
        if "p" in [legible(column.head) for column in table.columns] and table.key != "main.table.tests":
            assert "adjusted" in report.notes(table.key)


@pytest.mark.parametrize("scheme", ["treatment", "simple", "successive"])
@pytest.mark.parametrize("reference", "ABCD")
def test_directions_agree_with_the_means_under_any_reference(scheme, reference):
    means = {"A": 17, "B": 10, "C": 25, "D": 12}
    frame = {
        "dose": np.repeat(list(means), 4),
        "y": np.repeat(list(means.values()), 4) + np.tile([-0.6, -0.2, 0.2, 0.6], 4),
    }
    model = {"formula": "y ~ dose", "coding": {"dose": scheme}, "references": {"dose": reference}, "adjust": "dunnett"}
    text = report_of(frame, model, {"dose": {"levels": list(means)}}, report={"figures": []}).text
    stated = re.findall(
        rf"(higher|lower) for dose (\w) \({NUMBER}\) than for dose (\w) \({NUMBER}\), difference = {NUMBER}", text
    )
    assert {(level, versus) for _, level, _, versus, *_ in stated} == {(x, reference) for x in means if x != reference}
    for direction, level, mean, versus, other, difference in stated:
        assert (value(mean), value(other)) == (means[level], means[versus])
        assert value(difference) == means[level] - means[versus]
        assert (direction == "higher") == (means[level] > means[versus])
