"""What to say of a factor's pairs together: each by itself, as a pattern, or as a count."""

from collections.abc import Hashable, Iterator
from dataclasses import replace

from catreport.claims.differences import outside_of, pair_claim
from catreport.claims.judging import Judge, name_of
from catreport.claims.kinds import (
    Claim,
    Clause,
    Conditions,
    Importance,
    NoDifferences,
    PairCount,
    Pattern,
    Places,
    Turnover,
    Verdict,
)
from catreport.results.model import Pair
from catreport.results.tables import Row, grouped, is_adjusted

MOST_SPELT = 4  # pairs or families that get a sentence each
MOST_PAIRS_SPELT = 3  # significant ones
MOST_COUNTS = 3
MOST_FAMILIES = 8
MOST_CLAUSES = 2
MOST_LEVELS_NAMED = 9
MOST_LETTERS_NAMED = 60


def _place(pair: Pair) -> Hashable:
    return *pair["at"].values(), pair.get("value")


def among_pairs(judge: Judge, pairs: list[Pair]) -> list[Claim]:
    """What was found among one factor's levels, in one family of pairs or in several."""
    families = list(grouped(pairs, _place).values())
    known = [pair for pair in pairs if pair["estimate"] is not None]
    if not known:
        return []
    if len(families) == len(pairs):
        return _two_levels(judge, pairs, known)
    found = [pair for pair in known if judge.significant(pair)]
    # One count over all places would hide a place in which nothing differed, such as the baseline.
    is_by_place = bool(found) and 1 < len(families) <= MOST_COUNTS
    if 0 < len(found) <= MOST_PAIRS_SPELT:
        return [claim for each in (families if is_by_place else [pairs]) for claim in _one_by_one(judge, each)]
    patterns = _patterns(judge, families)
    claims = _summed_up(judge, families, patterns)
    # One pair is singled out only to give the size of a difference from the reference.
    reference = judge.reference(pairs[0]["factor"])
    versus = sorted(
        (pair for pair in found if pair["versus"] == reference), key=lambda pair: -abs(pair["estimate"] or 0)
    )
    widest = next((pair for pair in versus if not pair.get("extrapolated")), None)
    if not widest:
        return claims
    sized = replace(pair_claim(judge, widest), is_largest=len(versus) > 1 and widest is versus[0])
    return [*claims, _ranked(sized, "sds" in widest or bool(patterns and widest["at"]))]


def _patterns(judge: Judge, families: list[list[Pair]]) -> list[Pattern]:
    """Of every family in which something differed, or none where a few sentences cannot tell them all."""
    if len(families) > MOST_FAMILIES:
        return []
    each = [_pattern(judge, family) for family in families if any(map(judge.significant, family))]
    merged = list(_merged([*filter(None, each)])) if all(each) else []
    return merged if len(merged) <= MOST_SPELT else []


def _summed_up(judge: Judge, families: list[list[Pair]], patterns: list[Pattern]) -> list[Claim]:
    """The patterns, and a count of what they leave untold."""
    pairs = [*family for family in families]
    counted, is_one = count(judge, pairs), len(families) == 1
    is_found = any(map(judge.significant, pairs))
    # Otherwise the range of the means sums them up.
    patterns = [_ranked(each, not is_one or pairs[0]["adjust"] == "dunnett") for each in patterns]
    if is_found and not is_one and len(families) <= MOST_COUNTS:
        untold = (each for each in families if not (patterns and any(map(judge.significant, each))))
        return [*(count(judge, each) for each in untold), *patterns]
    if not patterns or counted.changed or counted.extrapolated or counted.partial:
        return [counted, *patterns]
    if is_one:
        return [replace(patterns[0], count=counted)]
    rest = [pair for pair in pairs if not judge.significant(pair)]
    others = [replace(count(judge, rest), others=True)] if rest[1:] else [pair_claim(judge, pair) for pair in rest]
    return [*patterns, *others]


def _merged(patterns: list[Pattern]) -> Iterator[Pattern]:
    """Places that show the same pattern share a sentence."""
    for first, *alike in grouped(patterns, lambda pattern: pattern.clauses).values():
        places = tuple(each.conditions for each in (first, *alike))
        yield replace(first, conditions=_unplaced(first.conditions), places=places) if alike else first


def _unplaced(conditions: Conditions) -> Conditions:
    return replace(conditions, at={}, probe=None, means_at=(), skewed=())


def _one_by_one(judge: Judge, pairs: list[Pair]) -> list[Claim]:
    """The significant pairs, those with the reference first, and then the rest together."""
    if not (found := list(filter(judge.significant, pairs))):
        return [count(judge, pairs)]
    reference, rest = judge.reference(pairs[0]["factor"]), [pair for pair in pairs if not judge.significant(pair)]
    found = sorted(found, key=lambda pair: pair["versus"] != reference and not pair["at"] and "sds" not in pair)
    claims: list[Claim] = [_ranked(pair_claim(judge, pair), True) for pair in found]
    tested = [pair for pair in rest if pair["p"] is not None]
    if len(gained := [pair for pair in tested if judge.overturns(pair)]) == 1:  # a count would leave it unnamed
        claims.append(pair_claim(judge, gained[0]))
        rest, tested = ([pair for pair in each if pair is not gained[0]] for each in (rest, tested))
    if tested[1:]:
        return [*claims, replace(count(judge, rest), others=True)]
    return [*claims, *(pair_claim(judge, pair) for pair in tested)]


def _ranked[Kind: Claim](claim: Kind, leads: bool) -> Kind:
    return replace(claim, importance=Importance.HEADLINE if leads else Importance.SUPPORT)


def _two_levels(judge: Judge, pairs: list[Pair], known: list[Pair]) -> list[Claim]:
    if len(known) > MOST_SPELT:
        places = list(_many_places(judge, pairs))
        is_all = any(isinstance(claim, Places) for claim in places)
        if not is_all:
            return [_ranked(count(judge, pairs), True), *places]
        rest = [pair for pair in known if not judge.significant(pair)]
        return [*places, *(_ranked(pair_claim(judge, pair), True) for pair in rest if not rest[1:])]
    claims = [_ranked(pair_claim(judge, pair), True) for pair in known]
    quiet = [each for each in claims if each.verdict == Verdict(tested=True) and not each.outside]
    if len(quiet) < 2 or len(quiet) == len(claims):
        return [*claims]
    merged = NoDifferences(
        section="pairs",
        importance=Importance.HEADLINE,
        conditions=_unplaced(quiet[0].conditions),
        verdict=quiet[0].verdict,
        factor=pairs[0]["factor"],
        places=tuple(each.conditions for each in quiet),
    )
    return [*(each for each in claims if each not in quiet), merged]


def _many_places(judge: Judge, pairs: list[Pair]) -> Iterator[Claim]:
    """Each direction with its places or, where those need caveats, the two ends."""
    found = list(filter(judge.significant, pairs))
    if any(map(judge.overturns, pairs)) or any(pair_claim(judge, pair).outside for pair in found):
        ends = [pick(found, key=lambda pair: pair["estimate"] or 0) for pick in (min, max)]
        yield from (_ranked(pair_claim(judge, pair), True) for pair in found if pair in ends)
        return
    for higher, alike in grouped(found, lambda pair: (pair["estimate"] or 0) > 0).items():
        first = _ranked(pair_claim(judge, alike[0]), True)
        yield (
            Places(
                section="pairs",
                importance=Importance.HEADLINE,
                conditions=_unplaced(first.conditions),
                verdict=first.verdict,
                total=len(pairs),
                higher=higher,
                rows=tuple(sorted(alike, key=lambda pair: pair["estimate"] or 0)),
                places=tuple(judge.conditions([pair["factor"]], pair) for pair in alike),
            )
            if alike[1:]
            else first
        )


def count(judge: Judge, pairs: list[Pair]) -> PairCount:
    first, tested = pairs[0], [pair for pair in pairs if pair["p"] is not None]
    conditions = judge.conditions([first["factor"]], first)
    overturns = [each for pair in tested for each in judge.overturns(pair)]
    changed = grouped(overturns, lambda each: name_of(each.analysis)).values()
    adjusted = any(map(is_adjusted, pairs))
    is_one_place = len({_place(pair) for pair in pairs}) == 1
    return PairCount(
        section="pairs",
        conditions=conditions if is_one_place else _unplaced(conditions),
        within=() if is_one_place else tuple(first["at"]),
        verdict=Verdict(tested=bool(tested), adjust=first["adjust"] if adjusted else None),
        factor=first["factor"],
        versus=first["versus"] if first["adjust"] == "dunnett" else None,
        found=sum(map(judge.significant, tested)),
        tested=len(tested),
        total=len(pairs),
        probed=first["variable"] if "sds" in first and not is_one_place else None,
        values=len({pair.get("value") for pair in pairs}),
        extrapolated=sum(_is_extrapolated(judge, pair, conditions) for pair in tested),
        changed=tuple(map(Turnover.of, changed)),
    )


def in_brief(judge: Judge, pairs: list[Pair]) -> list[Claim]:
    """Two levels by the places in which each was the higher, and more by a count."""
    is_two = len(judge.model["factors"][pairs[0]["factor"]]["levels"]) == 2
    places = list(_many_places(judge, pairs)) if is_two and any(map(judge.significant, pairs)) else []
    return places if any(isinstance(claim, Places) for claim in places) else [count(judge, pairs)]


def _is_extrapolated(judge: Judge, pair: Pair, conditions: Conditions) -> bool:
    """The difference itself, and not only its means: it depends on a number that is held outside a group's range."""
    if "sds" in pair or not conditions.at_means:
        return bool(pair.get("extrapolated"))
    cells = [pair["at"] | {pair["factor"]: level} for level in (pair["level"], pair["versus"])]
    return any(each.column in conditions.at_means for each in outside_of(judge, cells))


def higher_first(pair: Row) -> tuple[str, str]:
    return (pair["level"], pair["versus"]) if (pair["estimate"] or 0) > 0 else (pair["versus"], pair["level"])


def _pattern(judge: Judge, family: list[Pair]) -> Pattern | None:
    """None where it would take too many words, or would need a caveat for one of its pairs."""
    factor, found = family[0]["factor"], [pair for pair in family if judge.significant(pair)]
    order = judge.model["factors"][factor]["levels"].index
    if len(found) > MOST_LEVELS_NAMED**2 or any(judge.overturns(pair) or pair.get("extrapolated") for pair in found):
        return None
    below = grouped(map(higher_first, found), lambda sides: sides[0])
    alike = grouped(below, lambda higher: tuple(sorted((lower for _, lower in below[higher]), key=order)))
    clauses = sorted(
        ((tuple(sorted(tops, key=order)), lower) for lower, tops in alike.items()), key=lambda c: -len(c[1])
    )
    named = [level for clause in clauses for levels in clause for level in levels]
    if len(clauses) > MOST_CLAUSES or len(named) > MOST_LEVELS_NAMED or sum(map(len, named)) > MOST_LETTERS_NAMED:
        return None
    turned = any(higher == (judge.reference(factor),) for higher, _ in clauses)
    return Pattern(
        section="pairs",
        conditions=judge.conditions([factor], family[0]),
        verdict=judge.verdict(found[0]),
        factor=factor,
        clauses=tuple(
            Clause(lower, False, higher) if turned else Clause(higher, True, lower) for higher, lower in clauses
        ),
    )
