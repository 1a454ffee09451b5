"""A model's coefficients: the intercept, planned hypotheses, trends and slopes in words, and all in a table."""

from collections import Counter
from dataclasses import dataclass

from markupsafe import Markup

from catreport.document.blocks import Block, Table
from catreport.document.sections import tabulate
from catreport.document.sections.changes import flagged, marks
from catreport.document.sections.model_view import ModelView, grouped, keys, paragraph
from catreport.document.sections.tabulate import series
from catreport.results.model import Coefficient, Pair, TermTest
from catreport.wording import meanings
from catreport.wording.meanings import Contrast
from catreport.wording.weights import Difference

MOST_STATED = 6  # sentences of one sort; more are summarised
MOST_EXAMPLES = 2


@dataclass(frozen=True, eq=False)
class Read:
    """A coefficient with its weights read."""

    view: ModelView
    row: Coefficient
    compared: list[Contrast]
    held: list[Contrast]
    zeros: list[str]

    @property
    def conditions(self) -> Markup:
        return meanings.conditions(self.view.vocabulary, self.held, self.zeros)

    @property
    def estimand(self) -> Markup:
        return meanings.estimand(self.view.vocabulary, self.row, self.compared)

    @property
    def siblings(self) -> list[str]:
        return [other for atom in self.row["per"] for other in meanings.siblings(self.view.vocabulary, self.row, atom)]

    @property
    def difference(self) -> Difference | None:
        """The whole difference between two levels or means, if that is all that the coefficient is."""
        if len(self.compared) != 1 or self.row["per"]:
            return None
        reading = self.compared[0].reading
        return reading if isinstance(reading, Difference) and reading.scale == 1 else None

    @property
    def pair(self) -> Pair | None:
        """The pairwise comparison of the same two levels under the same conditions."""
        if not self.difference or not self.difference.is_pair or self.zeros:
            return None
        sides = {*self.difference.plus.levels, *self.difference.minus.levels}
        wanted = self.compared[0].factor, sides, meanings.held_levels(self.held)
        pairs = self.view.model["pairwise"]
        return next((row for row in pairs if (row["factor"], {row["level"], row["versus"]}, row["at"]) == wanted), None)


def read(view: ModelView, row: Coefficient) -> Read:
    compared, held = meanings.parts_of(view.vocabulary, row["weights"], row["names"])
    return Read(view, row, compared, held, meanings.zeroed(view.vocabulary, row))


def discordant_test(view: ModelView, term: str, row: Coefficient | Pair) -> TermTest | None:
    """The term's own test, where it asks the same of one estimate and answers otherwise."""
    test = next((test for test in view.model["terms"] if test["term"] == term and test["df"] == 1), None)
    tested = test and None not in (test["p"], row["p"])
    return test if test and tested and view.significant(test) != view.significant(row) else None


def section(view: ModelView) -> list[Block]:
    model = view.model
    rows = [read(view, row) for row in model["coefficients"]]
    tables = [_table(view, rows)] if rows and "coefficients" in view.table_kinds else []
    figures = view.figures("coefficients")
    known = [each for each in rows if each.row["estimate"] is not None]
    opening = view.say("results.coefficients", exhibits=keys([*tables, *figures]), unknown=len(rows) - len(known))
    contrasts = [each for each in known if each.compared]
    blocks = [
        *paragraph(opening, _intercept(view, rows), _conditional(view, rows), *_examples(view, contrasts)),
        *paragraph(*_planned(view, contrasts), *_trends(view, contrasts), *_slopes(view, known)),
        *flagged(view, model["coefficients"]),
    ]
    return view.in_order({"coefficients": [*blocks, *tables, *figures], "thresholds": _thresholds(view)})


def _intercept(view: ModelView, rows: list[Read]) -> Markup:
    vocabulary, means = view.vocabulary, [each for each in rows if each.row["kind"] == "mean"]
    if not means:
        return through_zero(view)
    first = means[0]
    if all(each.row["estimate"] is None for each in means):
        return Markup()
    outside = vocabulary.outside(first.zeros)
    if first.row["own"]:
        rest = [part for part in first.held if part.factor not in first.row["own"]]
        conditions = meanings.conditions(vocabulary, rest, first.zeros)
        return view.say("results.cell_means", term=first.row["term"], conditions=conditions, outside=outside)
    with_intercepts = {factor for test in view.model["terms"] if not test["atoms"] for factor in test["factors"]}
    held = [part for part in first.held if part.factor in with_intercepts]
    levels = meanings.held_levels(held)
    at_reference = len(levels) == len(held) and all(
        view.model["factors"][factor]["reference"] == level for factor, level in levels.items()
    )
    return view.say(
        "results.intercept",
        row=first.row,
        conditions=meanings.conditions(vocabulary, held, first.zeros),
        shared=[part.factor for part in first.held if part not in held],
        references=len(levels) if at_reference and not first.zeros else 0,
        outside=outside,
    )


def through_zero(view: ModelView) -> Markup:
    anchored = view.model["thresholds"] or any(row["kind"] == "mean" for row in view.model["coefficients"])
    return Markup() if anchored else view.say("results.no_constant")


def _conditional(view: ModelView, rows: list[Read]) -> Markup:
    """Names the terms whose coefficients hold at one level or value of something else."""
    terms = {}
    for term, (first, *_) in grouped(rows, lambda each: each.row["term"]).items():
        row = first.row
        fixed = [part for part in first.held if part.factor not in row["own"] and meanings.held_levels([part])]
        if row["kind"] != "mean" and (fixed or row["at_zero"]):
            terms[term] = meanings.conditions(view.vocabulary, fixed, row["at_zero"])
    lone = sum(each.row["term"] in terms for each in rows) == 1
    return view.say("results.conditional", terms=terms, lone=lone) if terms else Markup()


def _examples(view: ModelView, contrasts: list[Read]) -> list[Markup]:
    """How a term's coefficients read, shown on the largest. The verdict on levels is left to the pairs."""
    factors, interactions, fractions = [], [], []
    sizes = Counter(row["term"] for row in view.model["coefficients"])
    unsaid = [each for each in contrasts if not each.row["planned"] and not _is_trend(each)]
    for rows in grouped(unsaid, lambda each: each.row["term"]).values():
        largest = max(rows, key=lambda each: abs(each.row["estimate"] or 0))
        part, reading = largest.compared[0], {"each": largest, "only": sizes[largest.row["term"]] == 1}
        scale = max(largest.row["weights"][part.factor].values())
        if view.vocabulary.outside(largest.zeros):
            continue
        if len(largest.compared) + len(largest.row["per"]) > 1:
            interactions.append(view.say("results.reading", **reading))
        elif len(view.model["factors"][part.factor]["levels"]) == 2 and round(scale, 9) != 1:
            fractions.append((part.label, scale))
        elif _is_worth_stating(view, largest):
            factors.append(view.say("results.example", each=largest))
        else:
            factors.append(view.say("results.reading", **reading))
    said = factors[:MOST_EXAMPLES] + interactions[:1]
    for scale, alike in grouped(fractions, lambda each: round(each[1], 9)).items():
        said.append(view.say("results.fraction", labels=[label for label, _ in alike], scale=scale))
    left_out = [read(view, row) for row in view.model["left_out"] if row["p"] is not None]
    wide = [each for each in left_out if each.difference and len(each.difference.minus.levels) > 2]
    return [*said, *(view.say("results.left_out", each=each) for each in wide[:MOST_EXAMPLES])]


def _is_trend(each: Read) -> bool:
    return len(each.compared) == 1 and each.compared[0].is_trend and not each.row["per"]


def _is_worth_stating(view: ModelView, each: Read) -> bool:
    """An unadjusted interval reads as a verdict, so must agree with the pair's. The largest pair is stated anyway."""
    if not each.difference or each.conditions or each.row["p"] is None:
        return False
    if not each.difference.is_pair:
        return True
    pair = each.pair
    if not pair or not view.significant(pair) or len(view.model["terms"]) > 1:
        return False
    return abs(pair["estimate"] or 0) < max(abs(row["estimate"] or 0) for row in view.model["pairwise"])


def _planned(view: ModelView, contrasts: list[Read]) -> list[Markup]:
    planned = [each for each in contrasts if each.row["planned"] and each.row["p"] is not None]
    if len(planned) > MOST_STATED:
        held = [each.row["label"] for each in planned if view.significant(each.row)]
        return [view.say("results.many_planned", total=len(planned), held=held)]
    said = []
    for each in planned:
        pair = each.pair
        differs = pair and pair["p"] is not None and view.significant(pair) != view.significant(each.row)
        said.append(view.say("results.planned", each=each, pair=pair if differs else None))
    return said


def _trends(view: ModelView, contrasts: list[Read]) -> list[Markup]:
    trends = [each for each in contrasts if _is_trend(each) and each.row["p"] is not None and not each.row["planned"]]
    trends = [each for each in trends if not view.vocabulary.outside(each.zeros)]
    families = grouped(trends, lambda each: (each.row["term"], each.conditions)).values()
    return [view.say("results.trends", trends=family) for family in list(families)[:MOST_STATED]]


def _slopes(view: ModelView, known: list[Read]) -> list[Markup]:
    """Numbers that have one slope for all groups. Slopes by group have a section of their own."""
    vocabulary = view.vocabulary
    by_group = {vocabulary.column(row["variable"]) for row in view.model["slopes"]}
    slopes = [
        each
        for each in known
        if each.row["per"]
        and not each.row["weights"]
        and each.row["p"] is not None
        and not vocabulary.outside(each.zeros)
        if len(each.row["per"]) > 1 or vocabulary.column(each.row["per"][0]) not in by_group
    ]
    lone = [each for each in slopes if len(each.row["per"]) == 1 and not each.siblings]
    others = [shape(each) for each in slopes if each not in lone]
    if len(lone) > MOST_STATED:
        held = [each.row for each in lone if view.significant(each.row) and not each.zeros]
        rising, falling = ([row["per"][0] for row in held if sign * (row["estimate"] or 0) > 0] for sign in (1, -1))
        return [
            *others[:MOST_STATED],
            view.say("results.many_slopes", rising=vocabulary.labels(rising), falling=vocabulary.labels(falling)),
            view.controlled("association", [row["term"] for row in held], len(held) > 1),
        ]
    said, again, stated = others[:MOST_STATED], False, []
    for each in lone:
        test = None if each.zeros else discordant_test(view, each.row["term"], each.row)
        # Among several, a slope whose term was just called not significant is left to the table.
        if test or view.significant(each.row) or len(lone) <= MOST_EXAMPLES:
            said.append(view.say("results.slope", each=each, test=test, again=again))
            stated.append(each.row["term"])
            again = not test
    return [*said, view.controlled("slope", stated, len(stated) > 1)]


def shape(each: Read) -> Markup:
    """How one number's slope changes with another number, or with itself. Higher powers are left to the figure."""
    view, atoms = each.view, [each.view.model["atoms"][atom] for atom in (*each.row["per"], *each.siblings)]
    if len(each.row["per"]) == len(atoms) == 2:
        return view.say("results.moderation", each=each)
    is_square = [(atom["function"], atom["power"]) for atom in atoms] == [("power", 2), (None, 1)]
    return view.say("results.curvature", each=each) if is_square else Markup()


def _table(view: ModelView, explained: list[Read]) -> Table:
    model = view.model
    by_term = grouped([*model["coefficients"], *model["left_out"]], lambda row: row["term"])
    rows = [row for each in by_term.values() for row in each]
    letters, specific = marks(view, rows)
    extra = set(map(id, model["left_out"]))
    labels = [Markup("{}<sup>†</sup>").format(row["label"]) if id(row) in extra else row["label"] for row in rows]
    one_unit = not model["atoms"]
    columns = [tabulate.stub(view, "coefficient", labels), *tabulate.estimates(view, rows, "b", one_unit)]
    if betas := any("beta" in row for row in rows):
        standard = [row.get("beta") or tabulate.NOTHING for row in rows]
        decimals = [view.wording.decimals] * len(rows)
        shown = tabulate.values(standard, "estimate", decimals), tabulate.intervals(standard, decimals)
        beta, ci = ([x if "beta" in row else "" for row, x in zip(rows, each, strict=True)] for each in shown)
        columns += [series(view, "beta", beta), series(view, "ci", ci)]
    columns += tabulate.tests(view, rows, letters)
    intercept = next((each for each in explained if each.row["term"] == "Intercept"), None)
    note = view.say("tables.coefficients_note", intercept=intercept, betas=betas, df=tabulate.shared_df(rows))
    if extra:
        specific.append(view.wording.phrase("tables.left_out_note"))
    title = view.say("tables.coefficients_title")
    return tabulate.table(view, view.key("coefficients"), title, columns, [note], specific)


def _thresholds(view: ModelView) -> list[Block]:
    rows = view.model["thresholds"]
    if not rows or "thresholds" not in view.table_kinds:
        return []
    decimals = tabulate.places(view, rows)
    columns = [
        tabulate.stub(view, "threshold", [f"{row['below']} | {row['above']}" for row in rows], levels=True),
        series(view, "estimate", tabulate.values(rows, "estimate", decimals)),
        series(view, "se", tabulate.values(rows, "se", decimals)),
        series(view, "ci", tabulate.intervals(rows, decimals)),
    ]
    _, held = meanings.parts_of(view.vocabulary, rows[0]["weights"], {})
    note = view.say("tables.thresholds_note", conditions=meanings.conditions(view.vocabulary, held, rows[0]["at_zero"]))
    table = tabulate.table(
        view, view.key("thresholds"), view.wording.phrase("tables.thresholds_title"), columns, [note]
    )
    return [*paragraph(view.say("results.thresholds", tables=[table.key])), table]
