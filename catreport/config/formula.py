"""A parser for R's formulas. It knows a fixed grammar and evaluates nothing."""

import re
from collections.abc import Iterable
from dataclasses import replace
from functools import lru_cache
from typing import get_args

from catreport import limits
from catreport.config.formula_terms import Atom, Formula, RandomTerm, Term
from catreport.config.spelling import tidy
from catreport.errors import InputError, refusal, suggestion
from catreport.results.model import Function

RANDOM_TERM = "A random term stands in brackets and is added on its own, as in `y ~ group + (1 | person)`."
BARS = ("|", "||")
TRANSFORMS: dict[str, Function] = {name: name for name in get_args(Function) if name not in ("power", "log1p")}
FACTORS = ("factor", "C", "as.factor")
FUNCTIONS = (*TRANSFORMS, "I", "factor", "C", "offset")
INSTEAD = {
    "poly": "Write `x + I(x^2)`, or give a factor `coding: {x: polynomial}`.",
    "scale": "Use the model's `scale`, as in `scale: {x: sd}`.",
    "center": "Use the model's `scale`, as in `scale: {x: center}`.",
    "relevel": "Use `references`, as in `references: {group: control}`.",
    "cut": "Derive a variable with `bands`.",
    "cbind": "Make the successes the outcome, and add `family: binomial` and `trials: COLUMN`, which counts successes "
    "and failures together. For several outcomes, use `outcomes`.",
    "log1p": "For an outcome write log(y + 1). For a predictor, derive it with `compute`.",
    "ln": "The natural logarithm is `log`.",
    "Error": "For a repeated-measures ANOVA, give the dataset its `id` and the model `within: [FACTOR]`.",
}
# A name runs up to a space or an ASCII sign, so that it may be in any script.
NAME = r"[^\s!-\-/:-@\[-^`{-~]+"
TOKEN = re.compile(rf"`[^`]*`|{NAME}|\*\*|\|\||%in%|\S")
NUMBER = re.compile(r"[0-9]+\.?[0-9]*|\.[0-9]+")

Terms = list[frozenset[Atom]]


@lru_cache(maxsize=limits.MODELS)
def parse_formula(text: str) -> Formula:
    """Raises an InputError without a key path, which the caller knows."""
    if len(text) > limits.FORMULA_CHARACTERS:
        raise refusal(f"The formula is longer than {limits.FORMULA_CHARACTERS:,} characters, which is the limit.")
    return _Parser(TOKEN.findall(text)).formula()


def in_formula(column: str) -> str:
    """A column's name as a formula spells it."""
    return column if _is_name(column) and column[0] != "`" else f"`{column}`"


def spelt(random: RandomTerm) -> str:
    """A random term as one types it."""
    slopes = (":".join(atom.name if atom.function else in_formula(atom.column) for atom in t) for t in random.terms)
    group = ":".join(map(in_formula, random.group))
    return f"({' + '.join([str(int(random.intercept)), *slopes])} {'|' if random.correlated else '||'} {group})"


def _is_name(token: str) -> bool:
    if token.startswith("`"):
        return len(token) > 2
    return bool(re.fullmatch(NAME, token)) and not NUMBER.fullmatch(token) and token != "."


def _distinct(terms: Iterable[frozenset[Atom]]) -> Terms:
    found: dict[frozenset[Atom], None] = {}
    for term in terms:
        found[term] = None
        if len(found) > limits.TERMS_PER_FORMULA:
            raise refusal(
                f"The formula expands to more than {limits.TERMS_PER_FORMULA:,} terms, which is the limit. "
                "Keep to lower interactions, as in `(a + b + c)^2`."
            )
    return list(found)


def _crossed(left: Terms, right: Terms) -> Terms:
    return _distinct(first | second for first in left for second in right)


class _Parser:
    """One method for each level of R's precedence: `+ -`, then `* /`, then `:`, then `^`."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens
        self.position = 0
        self.depth = 0
        self.intercept = True
        self.mentioned: dict[Atom, int] = {}
        self.offsets: list[Atom] = []
        self.categorical: set[str] = set()
        self.random: list[RandomTerm] = []

    def peek(self, ahead: int = 0) -> str:
        return self.tokens[self.position + ahead] if self.position + ahead < len(self.tokens) else ""

    def take(self, *signs: str) -> str | None:
        return self.advance() if self.peek() in signs else None

    def advance(self) -> str:
        self.position += 1
        return self.peek(-1)

    def expect(self, sign: str, wanted: str | None = None) -> None:
        if not self.take(sign):
            raise self.unexpected(wanted or f"`{sign}`")

    def unexpected(self, wanted: str) -> InputError:
        token = self.peek()
        if not token:
            return refusal(f"The formula ends where it needs {wanted}.")
        advice = {
            "%in%": "Write `a / b` for b within a.",
            ".": "Name each predictor.",
            ",": "A function takes one column. Set codings and references with `coding` and `references`.",
            **dict.fromkeys(BARS, RANDOM_TERM),
            "`": "Close the backticks around the name.",
        }.get(token, "A name that holds spaces or signs, or is a number, goes in backticks: `body weight`.")
        after = f" after '{self.peek(-1)}'" if self.position else ""
        return refusal(f"The formula has '{token}'{after}, where it needs {wanted}. {advice}")

    def formula(self) -> Formula:
        if "~" not in self.tokens[1:]:
            raise refusal("A formula has an outcome, `~` and the predictors, as in `score ~ group + age`.")
        outcome = self.outcome()
        self.categorical.clear()  # the family alone sets the outcome's type
        self.expect("~", "`~` (for several outcomes, use the model's `outcomes`)")
        terms = self.sum()
        if self.peek():
            raise self.unexpected("an operator such as `+`")
        if not terms and not self.intercept:
            raise refusal("The formula has neither a predictor nor an intercept. Add one, as in `y ~ group`.")
        formula = Formula(
            outcome, self.in_order(terms), self.intercept, tuple(dict.fromkeys(self.offsets)), random=tuple(self.random)
        )
        if outcome.column in {*formula.predictors, *formula.grouping_columns, *formula.offset_columns}:
            raise refusal(f"'{outcome.column}' is the outcome, so it cannot also stand after `~`. Remove it there.")
        if len(self.random) > limits.RANDOM_TERMS:
            raise refusal(f"The formula has more than {limits.RANDOM_TERMS} random terms, which is the limit.")
        return replace(formula, categorical=frozenset(self.categorical & {*formula.predictors}))

    def sum(self) -> Terms:
        terms: Terms = []
        sign: str | None = self.take("+", "-") or "+"
        while sign:
            if constant := self.take("0", "1"):
                self.intercept = (constant == "1") == (sign == "+")
            elif sign == "+" and not self.depth and (self.peek(), self.peek(1)) == ("offset", "("):
                self.position += 2
                self.offsets.append(self.atom())
                self.expect(")")
            elif sign == "+" and not self.depth and self.opens_random_term():
                self.random += self.random_terms()
            elif sign == "+":
                terms = _distinct(terms + self.product())
            else:
                terms = self.without(terms, self.product())
            sign = self.take("+", "-")
        return terms

    def opens_random_term(self) -> bool:
        """Whether brackets start here that hold a bar, outside any inner ones."""
        depth = 0
        for token in self.tokens[self.position :]:
            depth += (token == "(") - (token == ")")
            if not depth or (depth == 1 and token in BARS):
                return bool(depth)
        return False

    def random_terms(self) -> list[RandomTerm]:
        """One for each grouping, of which `a/b` has two."""
        self.expect("(")
        fixed_intercept, self.intercept, self.depth = self.intercept, True, 1
        terms = self.in_order(self.sum())
        correlated = self.take("|") is not None
        if not correlated:
            self.expect("||", "`|`")
        groups: list[tuple[str, ...]] = [(self.atom_of_group(),)]
        while sign := self.take(":", "/"):
            inner = tuple(dict.fromkeys([*groups[-1], self.atom_of_group()]))
            groups = [*(groups if sign == "/" else groups[:-1]), inner]
        if self.peek() in ("+", "*"):
            raise refusal("Crossed groupings get a term each, as in `(1 | person) + (1 | item)`.")
        self.expect(")")
        if self.peek() in ("*", ":", "/", "^"):
            raise refusal(RANDOM_TERM)
        if not terms and not self.intercept:
            raise refusal("A random term needs an intercept or a slope, as in `(1 | person)`.")
        found = [RandomTerm(group, terms, self.intercept, correlated) for group in groups]
        self.intercept, self.depth = fixed_intercept, 0
        return found

    def atom_of_group(self) -> str:
        if (atom := self.atom()).function:
            raise refusal(f"After `|` stands the column that names the groups. Write {in_formula(atom.column)}.")
        return atom.column

    def in_order(self, terms: Terms) -> tuple[Term, ...]:
        return tuple(tuple(sorted(term, key=self.mentioned.__getitem__)) for term in sorted(terms, key=len))

    def without(self, terms: Terms, removed: Terms) -> Terms:
        if not set(removed) & set(terms):
            names = ", ".join(":".join(sorted(atom.name for atom in term)) for term in removed[:3])
            raise refusal(
                f"The formula removes '{names}', which is not among the terms before it. "
                "A name that holds a hyphen goes in backticks: `pre-test`."
            )
        return [term for term in terms if term not in removed]

    def product(self) -> Terms:
        terms = self.interaction()
        while sign := self.take("*", "/"):
            right = self.interaction()
            if sign == "*":
                terms = _distinct(terms + right + _crossed(terms, right))
            else:
                terms = _distinct(terms + _crossed([frozenset().union(*terms)], right))
        return terms

    def interaction(self) -> Terms:
        terms = self.power()
        while self.take(":"):
            terms = _crossed(terms, self.power())
        return terms

    def power(self) -> Terms:
        base = terms = self.group()
        if self.take("^", "**"):
            degree = self.exponent()
            if len(base) == 1:
                name = in_formula(min(atom.column for atom in base[0]))
                raise refusal(f"In a formula `^` crosses terms, and raises nothing. Write I({name}^{degree:g}).")
            if degree < 1 or degree % 1:
                raise refusal("The `^` after a group of terms takes a whole number, as in `(a + b + c)^2`.")
            for _ in range(int(degree) - 1):
                terms = _crossed(base, terms)
        return terms

    def exponent(self) -> float:
        bracket = self.take("(")
        sign = -1 if self.take("-") else 1
        if not NUMBER.fullmatch(self.peek()):
            raise self.unexpected("a number")
        value = sign * float(self.advance())
        if bracket:
            self.expect(")", "`)` (write a power as a decimal, such as 0.5)")
        if not 0 < abs(value) <= limits.POWER:
            raise refusal(f"A power must not be 0, and its size is limited to {limits.POWER}.")
        return value

    def group(self) -> Terms:
        if not self.take("("):
            atom = self.atom()
            self.mentioned.setdefault(atom, len(self.mentioned))
            return [frozenset([atom])]
        self.depth += 1
        if self.depth > limits.FORMULA_DEPTH:
            raise refusal(f"The formula's brackets nest more than {limits.FORMULA_DEPTH} deep, which is the limit.")
        terms = self.sum()
        self.expect(")")
        self.depth -= 1
        if not terms:
            raise refusal("The formula has brackets with no predictor in them. Remove them.")
        return terms

    def outcome(self) -> Atom:
        start = self.tokens[:6]
        if start[:2] == ["log", "("] and start[3:] == ["+", "1", ")"] and _is_name(start[2]):
            self.position = 2
            column = self.column()
            self.position = 6
            return Atom(column, "log1p")
        return self.atom()

    def atom(self) -> Atom:
        if self.peek(1) != "(" or not _is_name(self.peek()):
            return Atom(self.column())
        function = self.advance()
        if function == "offset":
            raise refusal("An offset is added on its own, as in `y ~ group + offset(log(years))`.")
        if function not in (*FUNCTIONS, *FACTORS):
            advice = INSTEAD.get(function, f"{suggestion(function, FUNCTIONS)} A name with brackets goes in backticks.")
            raise refusal(f"'{function}' is not a function that a formula may use. {advice}")
        self.expect("(")
        if self.peek(1) == "(" and _is_name(self.peek()):
            raise refusal(f"{function}() takes a column's name, not a call to '{self.peek()}'.")
        if function == "I":
            return self.raised()
        column = self.column()
        if self.peek() in ("+", "-", "*", "/", "^"):
            raise refusal(
                f"{function}() takes one column and no arithmetic, apart from an outcome's log(y + 1). "
                "Derive a variable with `compute`."
            )
        self.expect(")", f"`)`, since {function}() takes one column")
        if function in FACTORS:
            self.categorical.add(column)
        return Atom(column, TRANSFORMS.get(function))

    def raised(self) -> Atom:
        if not _is_name(self.peek()) or self.peek(1) not in ("^", "**"):
            raise refusal("I() takes a column to a power, as in I(x^2) or I(x^-1). For anything else, use `compute`.")
        column = self.column()
        self.advance()
        power = self.exponent()
        self.expect(")")
        return Atom(column) if power == 1 else Atom(column, "power", power)

    def column(self) -> str:
        if not _is_name(self.peek()) or not tidy(self.peek().strip("`")):
            raise self.unexpected("a column's name")
        return tidy(self.advance().strip("`"))
