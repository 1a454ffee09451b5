"""The results, model by model."""

from collections.abc import Callable

from catreport.document.blocks import Block, Figure, Table
from catreport.document.sections import coefficients, means, pairs, requests, slopes, terms
from catreport.document.sections.model_view import ModelView, grouped, headed, paragraph

SECTIONS: dict[str, Callable[[ModelView], list[Block]]] = {
    "tests": terms.section,
    "coefficients": coefficients.section,
    "means": means.section,
    "pairs": pairs.section,
    "slopes": slopes.section,
    "contrasts": requests.contrasts,
    "predictions": requests.predictions,
}


def _signature(view: ModelView, section: str) -> str:
    """Equal where two models' sections would be the same, as most are under any coding."""
    model, method = view.model, view.model["method"]
    references = [info["reference"] for info in model["factors"].values() if method["adjust"] == "dunnett"]
    terms_tested = [test["term"] for test in model["terms"]]
    tested = terms_tested, method["anova"] if terms_tested[1:] else None
    compared = method["adjust"], references, tested
    asked = {
        "tests": tested,
        "coefficients": (
            [(row["label"], row["meaning"], row["planned"]) for row in model["coefficients"]],
            model["numerics"],
        ),
        "means": method["means"],
        "pairs": compared,
        "slopes": (compared, [(x["divisor"], x["label"]) for x in model["numerics"].values()]),
    }
    return repr((section, view.fit, asked.get(section, view.name), view.table_kinds, view.figure_kinds))


class ResultsWriter:
    """Writes each model's results, and points back to an earlier model for those that would only be repeated."""

    def __init__(self) -> None:
        self._written: dict[str, tuple[ModelView, list[Block]]] = {}

    def of(self, view: ModelView) -> list[Block]:
        own: dict[str, list[Block]] = {}
        repeated: dict[str, tuple[ModelView, list[Block]]] = {}
        for name in (name for name in view.sections if name in SECTIONS):
            signature = _signature(view, name)
            if signature not in self._written:
                own[name] = SECTIONS[name](view)
                self._written[signature] = view, own[name]
            elif self._written[signature][1] and (name != "slopes" or view.model["slopes"]):
                repeated[name] = self._written[signature]
        if "means" in repeated and "coefficients" in own:
            own["coefficients"] += _marked_means(view)
        opening = [view.opening] if view.number else []
        for earlier, names in grouped(repeated, lambda name: repeated[name][0]).items():
            tables = [block.key for name in names for block in repeated[name][1] if isinstance(block, Table)]
            opening.append(view.say("results.as_before", sections=names, earlier=earlier.called, tables=tables))
        blocks = [*paragraph(*opening), *paragraph(terms.limitations(view), style="caution")]
        for name, body in own.items():
            blocks += headed(view.say("results.heading", section=name), 3 if view.number else 2, body)
        return blocks


def _marked_means(view: ModelView) -> list[Block]:
    """The means of a one-factor model are drawn with its coefficients, so that figure differs with the coding."""
    one_factor = len(view.model["factors"]) == 1 and not view.model["atoms"]
    figures: list[Figure] = means.figures(view) if one_factor else []
    return [block for f in figures for block in (*paragraph(view.say("results.marked_means", figure=f.key)), f)]
