"""What a term's test is a test of."""

from dataclasses import replace

from catreport.claims.judging import Judge
from catreport.claims.kinds import Conditions, TermClaim
from catreport.results.model import TermTest
from catreport.wording.weights import is_contrast


def parts_of(test: TermTest) -> set[str]:
    return {*test["factors"], *test["atoms"]}


def term_claim(judge: Judge, test: TermTest) -> TermClaim:
    model = judge.model
    own = judge.coefficients_of[test["term"]]
    # A factor with a column per level is not compared: the rest of the term is tested within its levels.
    factors = [name for name in test["factors"] if any(is_contrast(row["weights"][name]) for row in own)]
    if not own or not (factors or test["atoms"]):
        factors = test["factors"]
    within = tuple(name for name in test["factors"] if name not in factors)
    parts = judge.by_focus(part for part in judge.parts(test["term"]) if part not in within)
    claim = TermClaim(
        section="tests",
        conditions=_conditions(judge, test, parts, within),
        verdict=judge.verdict(test),
        row=test,
        form=_form(judge, test, parts, bool(own) and own[0]["kind"] == "mean"),  # type: ignore[arg-type]
        parts=parts,
        with_r2=len(model["terms"]) == 1 and bool(model["fit"].get("r2_about_mean")) and "df_untested" not in test,
    )
    curvature = judge.checks.get("curvature")
    if claim.form == "bend" and not claim.verdict.significant and curvature and judge.significant(curvature):
        claim = replace(claim, other_shape=curvature["subjects"] == [judge.column(parts[0])])
    return _with_scope(judge, claim, len(own) - any(row["kind"] == "mean" for row in own))


def _form(judge: Judge, test: TermTest, parts: tuple[str, ...], as_means: bool) -> str:
    all_separated = judge.checks.get("separation", {}).get("statistic") == judge.model["n"]
    if test["p"] is None or (all_separated and not judge.significant(test)):
        return "untestable"
    if any(judge.siblings(atom, parts) for atom in test["atoms"]):
        if _is_tilt(judge, test, parts):
            return "tilt"
        return "interaction" if parts[1:] else "bend" if _is_bend(judge, parts[0]) else "curve"
    if len(parts) == 1:
        return "number" if test["atoms"] else "factor"
    if as_means:
        return "cells"
    return "moderated" if len({*map(judge.column, parts)}) == len(parts) == 2 else "interaction"


def _is_tilt(judge: Judge, test: TermTest, parts: tuple[str, ...]) -> bool:
    """Whether it crosses one factor with a curve's linear term, and so compares slopes at the mean."""
    atom = test["atoms"][0]
    is_linear = len(parts) == 2 and bool(test["factors"]) and not judge.model["atoms"][atom]["function"]
    return is_linear and judge.model["method"]["anova"] == 3 and _is_at_mean(judge, atom, parts)


def _is_bend(judge: Judge, atom: str) -> bool:
    """Whether this is the only function of a number that also enters plainly."""
    return [judge.model["atoms"][other]["function"] for other in judge.siblings(atom)] == [None]


def _conditions(judge: Judge, test: TermTest, parts: tuple[str, ...], within: tuple[str, ...]) -> Conditions:
    terms, anova, own = judge.model["terms"], judge.model["method"]["anova"], parts_of(test)
    higher = (part for other in terms if parts_of(other) > own for part in judge.parts(other["term"]))
    above = dict.fromkeys(judge.column(part) for part in higher if part not in own)
    if anova == 3:
        above |= dict.fromkeys(judge.column(atom) for atom in test["atoms"] if _is_at_mean(judge, atom, parts))
    earlier = terms[: terms.index(test) + 1] if anova == 1 else terms
    before = judge.others(column for other in earlier for column in judge.term_columns[other["term"]])
    tied = [column for column in above if column not in before]
    adjusted = judge.others([*map(judge.column, own), *tied, *before])
    if anova != 3:
        return Conditions(within=within, set_aside=tuple(tied), before=before, adjusted=adjusted)
    factors = tuple(column for column in tied if column in judge.model["factors"])
    numbers = tuple(column for column in tied if column not in factors)
    return Conditions(within=within, averaged=factors, at_means=numbers, adjusted=adjusted)


def _is_at_mean(judge: Judge, atom: str, crossed: tuple[str, ...]) -> bool:
    """So is a power of a number tested, where the model has a higher power and all the lower ones."""
    atoms = judge.model["atoms"]
    forms = [atoms[name] for name in (atom, *judge.siblings(atom, crossed))]
    powers = sorted(form["power"] for form in forms if form["function"] in (None, "power"))
    whole = powers == list(range(1, len(powers) + 1))
    return whole and atoms[atom]["function"] in (None, "power") and atoms[atom]["power"] < len(powers)


def _with_scope(judge: Judge, claim: TermClaim, coefficients: int) -> TermClaim:
    """Says what the test leaves out, where it has fewer df than its term."""
    test, model = claim.row, judge.model
    fillers = sum(row["term"] == test["term"] for row in model["fillers"])
    short = bool(model["rank"]["aliased_terms"]) and test["df"] < coefficients + fillers
    if claim.form == "untestable" or not (short or "df_untested" in test):
        return claim
    if claim.form == "factor" and not claim.conditions.within:
        [factor] = claim.parts
        lone = tuple(cell for cell in model["rank"]["lone_cells"] if list(cell) == [factor])
        if len(lone) == test.get("df_untested"):
            return replace(claim, lone=lone)
        outside = {row["cells"][1].get(factor) for row in model["outside_pairs"]}
        among = tuple(level for level in model["factors"][factor]["levels"] if level not in outside)
        if len(among) - 1 == test["df"]:
            return replace(claim, among=among)
    return replace(claim, partial=not claim.conditions.within or "df_untested" in test)
