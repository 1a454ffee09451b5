"""The models to try, from the best to the plainest."""

import re
from collections.abc import Iterator, Mapping

import numpy as np

from catreport.config.formula import in_formula
from catreport.config.spelling import fold
from catreport.data.column_names import names_treatment
from catreport.data.sample import Floats
from catreport.data.starter.entries import Entry, Variable
from catreport.data.starter.outcome_family import family_entry
from catreport.data.starter.predictor_choice import MOST_PREDICTORS, Chooser
from catreport.data.starter.predictor_ranks import ranked
from catreport.errors import listing, refusal

CONTROL = re.compile(
    r"(control|ctrl|ctl|cont|placebo|pbo|sham|vehicle|untreated|no treatment|wait.?list|(usual|standard( of)?).care"
    r"|tau)( group| arm)?"
)
CONTROL_ARM = re.compile(r"obs|observation|none|standard")  # only in a treatment


def first_models(
    variables: Mapping[str, Variable], outcome: str, focus: list[str], dataset: Entry, cases: Floats
) -> Iterator[tuple[Entry, list[str]]]:
    """Each with its predictors."""
    family = family_entry(variables[outcome], "survey" in dataset.keys)
    ranks = ranked(variables, outcome, focus, "id" in dataset.keys)
    if not ranks:
        raise refusal(f"No other column can serve as a predictor of '{outcome}'.")
    usable = ~variables[outcome].column.missing & (cases > 0)
    if subset := family.keys.get("subset"):
        categories = variables[outcome].column.categories
        usable &= np.isin(categories.codes, [categories.levels.index(level) for level in subset[outcome]])
    chooser = Chooser(variables, ranks, variables[outcome], usable, cases)
    chosen = chooser.predictors()
    pair = chooser.crossed(chosen)
    tries: list[tuple[list[str], tuple[str, str] | None]] = [(chosen, pair)] if pair else []
    tries += [(chosen[:count], None) for count in range(len(chosen), max(len(focus), 1) - 1, -1)]
    tries += [([name], None) for name in list(ranks)[:MOST_PREDICTORS] if not focus and [name] != chosen[:1]]

    for is_last_resort in (False, True) if "id" in dataset.keys and "survey" not in dataset.keys else (False,):
        for predictors, pair in tries:
            model = Entry({"formula": _formula(outcome, predictors, pair)} | family.keys, dict(family.doubts))
            unused = [name for name in ranks if name not in predictors]
            guessed = "the controls are a guess" if focus else "the predictors are a guess"
            model.doubts["formula"] = f"{guessed}, which leaves out {listing(unused)}" if unused else guessed
            if focus:
                model.keys["focus"] = focus
            if controls := _controls([variables[name] for name in predictors]):
                model.guess("references", controls, "this looks like the control")
            if is_last_resort:
                model.guess("se", "classical", "too few ids to cluster on, so the errors may be far too small")
            yield model, predictors


def _formula(outcome: str, predictors: list[str], pair: tuple[str, str] | None) -> str:
    crossed = [" * ".join(map(in_formula, pair))] if pair else []
    alone = [in_formula(name) for name in predictors if name not in (pair or ())]
    return f"{in_formula(outcome)} ~ {' + '.join(crossed + alone)}"


def _controls(predictors: list[Variable]) -> dict[str, str]:
    """The control groups that the order of the levels would not make the reference."""
    found = {}
    for factor in (each for each in predictors if each.is_factor):
        levels = factor.column.categories.levels
        patterns = (CONTROL, CONTROL_ARM) if names_treatment(factor.name) else (CONTROL,)
        controls = [level for level in levels if any(each.fullmatch(fold(level)) for each in patterns)]
        if len(controls) == 1 and controls[0] != levels[0]:
            found[factor.name] = controls[0]
    return found
