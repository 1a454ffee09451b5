"""What is wrong with the keys of a mixed model or a repeated-measures ANOVA, each with the key at fault."""

from collections.abc import Iterator, Sequence
from itertools import combinations

from catreport.config.families import MIXED_FAMILIES
from catreport.config.formula import in_formula, parse_formula, spelt
from catreport.config.formula_terms import Formula, columns_of
from catreport.config.models import ModelSpec

Fault = tuple[str, str]

NO_TYPE_ONE = "Type I tests are for independent rows. Use `anova: 2` or `anova: 3`."


def is_linear_mixed(spec: ModelSpec) -> bool:
    return bool(parse_formula(spec.formula).random) and spec.outcome_kind == "continuous"


def faults_of_mixed(spec: ModelSpec, formula: Formula) -> Iterator[Fault]:
    for key in ("estimation", "df"):
        if getattr(spec, key) and not is_linear_mixed(spec):
            yield f"`{key}` is for a linear mixed model, such as `y ~ group + (1 | person)`. Remove it.", key
    if not formula.random:
        return
    if spec.family not in MIXED_FAMILIES:
        counts = "For overdispersed counts, use `family: poisson` and `(1 | ROW)`, where a column numbers the rows. "
        advice = f"{counts if spec.outcome_kind == 'count' else ''}To keep this family, remove the random terms"
        families = f"{', '.join(MIXED_FAMILIES[:-1])} or {MIXED_FAMILIES[-1]}"
        yield f"A mixed model is {families}. {advice} and add `se: {{cluster: COLUMN}}`.", "family"
    if spec.se not in (None, "classical"):
        yield "The standard errors of a mixed model come from its random terms. Remove `se`, or those terms.", "se"
    if spec.anova == 1:
        yield NO_TYPE_ONE, "anova"
    if spec.df == "kenward_roger" and spec.estimation == "ml":
        yield "Kenward and Roger's method needs REML. Remove `estimation`, or `df`.", "df"
    for one, other in combinations(formula.random, 2):
        shared = {*map(frozenset, one.terms)} & {*map(frozenset, other.terms)}
        if {*one.group} == {*other.group} and (shared or (one.intercept and other.intercept)):
            advice = "Remove it from one" if shared else "Remove one, or start its slopes with `0 +`"
            what = "a slope" if shared else "the intercept"
            yield f"{spelt(one)} and {spelt(other)} both hold {what}. {advice}.", "formula"


def faults_of_within(spec: ModelSpec, formula: Formula) -> Iterator[Fault]:
    if not spec.within:
        return
    if formula.random:
        yield "`within` asks for an ANOVA, and random terms for a mixed model. Keep one of them.", "within"
        return
    if spec.outcome_kind != "continuous":
        yield f"An ANOVA needs a continuous outcome. For a {spec.family} model, remove `within`.", "within"
    if spec.se not in (None, "classical"):
        yield "A repeated-measures ANOVA has its own error terms. Remove `se`, or `within`.", "se"
    if spec.anova == 1:
        yield NO_TYPE_ONE, "anova"
    columns = columns_of(formula.terms)
    if len(formula.terms) != 2 ** len(columns) - 1 or not formula.intercept or formula.offsets:
        yield (
            (
                "A repeated-measures ANOVA takes factors with all of their interactions, as in "
                f"`{' * '.join(map(in_formula, columns))}`. For any other model, as with a covariate, replace "
                "`within` with a random term, such as `(1 | ID)` for the dataset's `id`."
            ),
            "formula",
        )


def fault_of_comparison(specs: Sequence[ModelSpec]) -> str | None:
    shapes = {(frozenset(spec.within), frozenset(parse_formula(spec.formula).predictors)) for spec in specs}
    if len(shapes) > 1 and any(spec.within for spec in specs):
        return (
            "A repeated-measures ANOVA has no likelihood, so it stands only beside others of the same factors. "
            "To compare models, give each a random term, such as `(1 | person)`, in place of `within`."
        )
    return None
