"""A parser for the arithmetic of `compute`. It knows a fixed grammar and evaluates nothing."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import date
from functools import lru_cache

from catreport import limits
from catreport.config.date_spelling import typed_date
from catreport.config.formula import NAME, TRANSFORMS
from catreport.config.spelling import NUMBER, tidy
from catreport.errors import suggestion

FUNCTIONS = (*TRANSFORMS, "abs", "exp")
COMPARISONS = ("<", "<=", ">", ">=", "==", "!=")
SIGNS = {sign: sign for sign in "+/^<>"} | {"-": "−", "*": "×", "**": "^", "<=": "≤", ">=": "≥", "==": "=", "!=": "≠"}
TOKEN = re.compile(rf"`[^`]*`|'[^']*'|\"[^\"]*\"|{NUMBER}(?!{NAME})|{NAME}|\*\*|[<>=!]=|\S")


@dataclass(frozen=True)
class Operation:
    sign: str  # or a function's name
    operands: int


Step = float | date | str | Operation  # a constant, a column's name, or what to do with the latest values


@lru_cache(maxsize=limits.MODELS)
def parse_expression(text: str) -> tuple[Step, ...]:
    """In postfix order. A ValueError's message continues a sentence that starts with the key."""
    if len(text) > limits.FORMULA_CHARACTERS:
        raise ValueError(f"is longer than {limits.FORMULA_CHARACTERS:,} characters, which is the limit")
    parser = _Parser(TOKEN.findall(text.replace("−", "-")))
    parser.comparison()
    if parser.tokens:
        raise parser.unexpected("an operator such as `+`")
    if not any(isinstance(step, str) for step in parser.steps):
        raise ValueError("uses no column. Name one, as in `after - before`")
    return tuple(parser.steps)


def columns_in(text: str) -> list[str]:
    return list(dict.fromkeys(step for step in parse_expression(text) if isinstance(step, str)))


def in_print(text: str, labels: Mapping[str, str]) -> str:
    """As a paper sets it, with each column's label."""
    tokens = TOKEN.findall(text.replace("−", "-"))
    printed = ""
    for before, token, after in zip(["(", *tokens], tokens, [*tokens[1:], ""], strict=False):
        if token in SIGNS:
            is_lone = before == "(" or before in SIGNS or SIGNS[token] == "^"
            printed += SIGNS[token] if is_lone else f" {SIGNS[token]} "
        elif after == "(" and token != "(":
            printed += "" if token == "I" else token
        else:
            bare = tidy(token.strip("`")) if token[0] == "`" else token.strip("'\"")
            printed += labels.get(bare, bare)
    return printed


class _Parser:
    """One method for each level of R's precedence: comparisons, `+ -`, `* /`, a sign, then `^`."""

    def __init__(self, tokens: list[str]) -> None:
        self.tokens = tokens[::-1]
        self.steps: list[Step] = []
        self.depth = 0

    def peek(self) -> str:
        return self.tokens[-1] if self.tokens else ""

    def take(self, *signs: str) -> str | None:
        return self.tokens.pop() if self.peek() in signs else None

    def unexpected(self, wanted: str) -> ValueError:
        if not self.tokens:
            return ValueError(f"ends where it needs {wanted}")
        advice = {
            "=": "Write `==` to compare",
            ",": "A function takes one value, and a decimal has a point",
            **dict.fromkeys("&|", "Multiply comparisons for 'and', as in `(a > 1) * (b > 1)`"),
            **dict.fromkeys(COMPARISONS, "Put each comparison in brackets"),
        }.get(self.peek(), "A name that holds spaces or signs goes in backticks: `body weight`")
        return ValueError(f"has '{self.peek()}' where it needs {wanted}. {advice}")

    def comparison(self) -> None:
        self.sum()
        if sign := self.take(*COMPARISONS):
            self.sum()
            self.steps.append(Operation(sign, 2))

    def sum(self) -> None:
        self.product()
        while sign := self.take("+", "-"):
            self.product()
            self.steps.append(Operation(sign, 2))

    def product(self) -> None:
        self.signed()
        while sign := self.take("*", "/"):
            self.signed()
            self.steps.append(Operation(sign, 2))

    def signed(self) -> None:
        if self.depth > limits.FORMULA_DEPTH:
            raise ValueError(f"nests more than {limits.FORMULA_DEPTH} deep, which is the limit")
        self.depth += 1
        if sign := self.take("+", "-"):
            self.signed()
            self.steps += [Operation("negative", 1)] if sign == "-" else []
        else:
            self.value()
            if self.take("^", "**"):
                self.signed()
                self.steps.append(Operation("^", 2))
        self.depth -= 1

    def value(self) -> None:
        token = self.peek()
        if self.take("("):
            self.bracketed()
        elif token[1:] and token[0] in "'\"":
            if not (day := typed_date(self.tokens.pop()[1:-1])):
                raise ValueError(
                    f"has {token}, but only a date goes in quotes. To recode text, use `from` and `levels`"
                )
            self.steps.append(day)
        elif re.fullmatch(NUMBER, token):
            self.steps.append(float(self.tokens.pop()))
        elif re.fullmatch(rf"{NAME}|`.+`", token) and tidy(token.strip("`")):
            self.tokens.pop()
            if not self.take("("):
                self.steps.append(tidy(token.strip("`")))
            elif token in FUNCTIONS:
                self.bracketed()
                self.steps.append(Operation(token, 1))
            elif token == "I":
                self.bracketed()
            else:
                raise ValueError(f"has no function '{token}'. {suggestion(token, FUNCTIONS)}")
        else:
            raise self.unexpected("a column or a number")

    def bracketed(self) -> None:
        self.comparison()
        if not self.take(")"):
            raise self.unexpected("`)`")
