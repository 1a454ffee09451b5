import pytest
from loading import refused

from catreport import limits
from catreport.config.formula import in_formula, parse_formula, spelt
from catreport.config.formula_terms import Atom, term_name

# From R 4.2: t <- terms(as.formula(text)); attr(t, "term.labels"); attr(t, "intercept")
FROM_R = [
    ("y ~ a*b*c", "a b c a:b a:c b:c a:b:c", True),
    ("y ~ a + b:c + d", "a d b:c", True),
    ("y ~ (a+b+c)^2", "a b c a:b a:c b:c", True),
    ("y ~ (a+b+c+d)^3", "a b c d a:b a:c a:d b:c b:d c:d a:b:c a:b:d a:c:d b:c:d", True),
    ("y ~ a/b/c", "a a:b a:b:c", True),
    ("y ~ (a+b)/c", "a b a:b:c", True),
    ("y ~ a/(b+c)", "a a:b a:c", True),
    ("y ~ b:a + a + b", "a b b:a", True),
    ("y ~ a*b - a:b", "a b", True),
    ("y ~ a*b*c - a:b:c", "a b c a:b a:c b:c", True),
    ("y ~ (a+b):(c+d)", "a:c a:d b:c b:d", True),
    ("y ~ (a+b)*(c+d)", "a b c d a:c a:d b:c b:d", True),
    ("y ~ a*b/c", "a b a:b a:b:c", True),
    ("y ~ a/b*c", "a c a:b a:c a:b:c", True),
    ("y ~ a:b*c", "c a:b a:b:c", True),
    ("y ~ 0 + a + b", "a b", False),
    ("y ~ a - 1", "a", False),
    ("y ~ -1 + a", "a", False),
    ("y ~ a + 0 + 1", "a", True),
    ("y ~ c*(b+a) - c", "b a c:b c:a", True),
    ("y ~ (a + b:c + d)^2", "a d a:d b:c a:b:c b:c:d", True),
    ("y ~ a + a + a:a", "a", True),
    ("y ~ a*b*c*d - (a+b):c", "a b c d a:b a:d b:d c:d a:b:c a:b:d a:c:d b:c:d a:b:c:d", True),
    ("y ~ a:(b+c)^2", "a:b a:c a:b:c", True),
    ("y ~ (a*b + c)^2", "a b c a:b a:c b:c a:b:c", True),
    ("y ~ a + (b - 1)", "a b", False),
]


@pytest.mark.parametrize(("text", "terms", "intercept"), FROM_R)
def test_terms_and_their_order_are_those_of_r(text, terms, intercept):
    formula = parse_formula(text)
    assert [term_name(term) for term in formula.terms] == terms.split()
    assert formula.intercept == intercept


def test_a_power_past_the_number_of_terms_gives_every_interaction():
    assert len(parse_formula("y ~ (a+b+c+d+e+f)^8").terms) == 2**6 - 1


@pytest.mark.parametrize(
    ("text", "fixed", "random"),
    [
        ("y ~ x + (1 | g)", "x", ["(1 | g)"]),
        ("y ~ (x|g) + x", "x", ["(1 + x | g)"]),
        ("y ~ (1 + x * a | g)", "", ["(1 + x + a + x:a | g)"]),
        ("y ~ x + (0 + x | g) + (1 | g)", "x", ["(0 + x | g)", "(1 | g)"]),
        ("y ~ x + (x - 1 || g)", "x", ["(0 + x || g)"]),
        ("y ~ x + ((a + b)^2 | g)", "x", ["(1 + a + b + a:b | g)"]),
        ("y ~ x + (log(x) | a/b/c)", "x", ["(1 + log(x) | a)", "(1 + log(x) | a:b)", "(1 + log(x) | a:b:c)"]),
        ("y ~ (a + b) + (1 | a:`the site`)", "a b", ["(1 | a:`the site`)"]),
        ("y ~ x + (1 | factor(g))", "x", ["(1 | g)"]),
    ],
)
def test_random_terms(text, fixed, random):
    formula = parse_formula(text)
    assert [term_name(term) for term in formula.terms] == fixed.split()
    assert [spelt(each) for each in formula.random] == random
    assert formula.intercept


def test_functions_factors_and_offsets():
    formula = parse_formula("log(y) ~ factor(class) * log2(a.1) + I(x^2) + I(x**-0.5) + C(g) + offset(log(years))")
    assert formula.outcome == Atom("y", "log")
    names = ["class", "log2(a.1)", "I(x^2)", "I(x^-0.5)", "g", "class:log2(a.1)"]
    assert [term_name(term) for term in formula.terms] == names
    assert formula.categorical == {"class", "g"}
    assert formula.offsets == (Atom("years", "log"),)


@pytest.mark.parametrize(
    "name",
    ["body weight (kg)", "class", "my.var", "2020", "µg", "C", "I", "log", "offset", "a-b", "年齢", "आयु", "1", "a|b"],
)
def test_any_column_can_be_named(name):
    assert parse_formula(f"y ~ {in_formula(name)} + z").predictors == (name, "z")


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("y ~ x + I(print('ran'))", "print"),
        ("y ~ __import__('os')", "not a function"),
        ("y ~ x + 1 | id", "stands in brackets"),
        ("y ~ x * (1 | id)", "added on its own"),
        ("y ~ (1 | id) * x", "added on its own"),
        ("y ~ x - (1 | id)", "added on its own"),
        ("y ~ x + (1 | id + item)", "a term each"),
        ("y ~ x + (0 | id)", "an intercept or a slope"),
        ("y ~ x + (1 | log(id))", "Write id"),
        ("y ~ x + (1 | )", "a column's name"),
        ("y ~ x + (| id)", "a column's name"),
        ("y ~ x + (1 | id", "ends where it needs"),
        ("y ~ x + (1 | id | item)", "stands in brackets"),
        ("y ~ x + (y | id)", "is the outcome"),
        ("y ~ x + (1 | y)", "is the outcome"),
        ("y ~ x + Error(id/x)", "`within: [FACTOR]`"),
        ("y ~ " + "+".join(f"(1 | g{n})" for n in range(30)), f"{limits.RANDOM_TERMS} random terms"),
        ("y ~ x + x^2", "I(x^2)"),
        ("y ~ x + x**2", "I(x^2)"),
        ("y ~ pre-test", "backticks"),
        ("y ~ body weight", "backticks"),
        ("y ~ x + 2020", "backticks"),
        ("y ~ `x", "Close the backticks"),
        ("y ~ .", "Name each predictor"),
        ("y ~ C(g, Sum)", "`coding`"),
        ("y ~ poly(x, 2)", "I(x^2)"),
        ("y ~ sqtr(x)", "Did you mean 'sqrt'"),
        ("y ~ log(x + 1)", "no arithmetic"),
        ("y ~ I(x * z)", "I(x^2)"),
        ("y ~ I(x^0)", "must not be 0"),
        ("y ~ (a + b)^1.5", "whole number"),
        ("y ~ a:offset(x)", "on its own"),
        ("y ~ (a + b", "ends"),
        ("y ~", "ends"),
        ("y ~ 0", "neither"),
        ("~ a", "outcome"),
        ("y = a", "`~`"),
        ("y + z ~ a", "`outcomes`"),
        ("log(y) ~ y", "is the outcome"),
        ("y ~ I(x^99)", str(limits.POWER)),
        ("y ~ " + "*".join(f"x{n}" for n in range(40)), "1,000 terms"),
        ("y ~ (" + "+".join(f"x{n}" for n in range(900)) + ")^10", "1,000 terms"),
        ("y ~ " + "(" * 5000 + "x" + ")" * 5000, "deep"),
        ("y ~ " + "x + " * 9000 + "x", "characters"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_mistakes_say_what_to_type(text, words):
    refused(words, parse_formula, text)
