"""`catreport schemes`."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator, Sequence
lazy from dataclasses import replace

lazy import yaml

from catreport import limits
from catreport.cli.shared_options import add_plugin
from catreport.errors import InputError
lazy from catreport.coding.contrasts import Coding, code_factor
lazy from catreport.coding.registry import Offer, load_schemes
lazy from catreport.coding.scheme import Levels
lazy from catreport.wording.meanings import describe_contrast
lazy from catreport.wording.numbers import weight
lazy from catreport.wording.sentences import Wording


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("name", nargs="?", help="the scheme whose codes, weights and meanings to print")
    parser.add_argument("--levels", default="a,b,c,d", help="the levels in order, with commas between them")
    parser.add_argument("--reference", help="the reference level")
    parser.add_argument("--options", default="{}", help="the scheme's options in YAML, such as 'scores: [1, 2, 4]'")
    add_plugin(parser)


def execute(arguments: Namespace) -> int:
    schemes = load_schemes(arguments.plugin)
    if arguments.name:
        offer = schemes.find(arguments.name)
        lines = [f"{offer.scheme.name}: {offer.scheme.summary}", *described(coding_of(offer, arguments))]
    else:
        offered = {offer.scheme.name: offer.scheme for offer in schemes.offers.values()}
        names = [", ".join([name, *scheme.aliases]) for name, scheme in offered.items()]
        lines = sorted(
            f"{name:{max(map(len, names))}}  {scheme.summary}"
            for name, scheme in zip(names, offered.values(), strict=True)
        )
    print(*lines, sep="\n")
    return 0


def coding_of(offer: Offer, arguments: Namespace) -> Coding:
    names = tuple(name.strip() for name in arguments.levels.split(","))
    if not all(names) or len(set(names)) < len(names) or not 2 <= len(names) <= limits.LEVELS_PER_FACTOR:
        raise InputError(f"Give --levels 2 to {limits.LEVELS_PER_FACTOR} different names, as in --levels low,mid,high.")
    try:
        options = dict(yaml.load(arguments.options, yaml.BaseLoader))
    except (yaml.YAMLError, TypeError, ValueError) as error:
        raise InputError("Give --options a YAML mapping, as in --options 'scores: [1, 2, 4]'.") from error
    levels = Levels(names, (1,) * len(names), options=options)
    if arguments.reference:
        levels = replace(levels, reference=levels.position(arguments.reference))
    return code_factor(offer, levels)


def described(coding: Coding) -> Iterator[str]:
    symbols = [f"b{position}" for position in range(len(coding.levels))]
    yield from ["", "Codes"]
    yield from table(symbols[1:], coding.levels, [[weight(code) for code in row] for row in coding.codes.tolist()])
    yield from ["", "Weights on the levels' means, for groups of equal size"]
    yield from table(coding.levels, symbols, [[weight(value) for value in row] for row in coding.weights.tolist()])
    yield from ["", "Meanings"]
    wording = Wording()
    for symbol, row, name in zip(symbols[: coding.presented + 1], coding.weights, [None, *coding.names], strict=False):
        weights = dict(zip(coding.levels, row.tolist(), strict=True))
        _, meaning = describe_contrast(wording, "group", weights, name, first=coding.weights[1].tolist())
        yield f"{symbol}  {meaning}"


def table(heads: Sequence[str], stubs: Sequence[str], cells: list[list[str]]) -> Iterator[str]:
    rows = [["", *heads], *([stub, *row] for stub, row in zip(stubs, cells, strict=True))]
    stub_width, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    for stub, *row in rows:
        yield "  ".join([stub.ljust(stub_width), *map(str.rjust, row, widths, strict=False)])
