"""Which figures a model has."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial

from catreport.document.blocks import Figure
from catreport.document.figures.descriptive_plots import correlations_figure, counts_figure
from catreport.document.figures.forest import coefficients_figure, effects, pairs_figure
from catreport.document.figures.mean_plots import means_figure
from catreport.document.figures.probabilities import probabilities_figure
from catreport.document.figures.random_plots import random_figure
from catreport.document.figures.region_plots import region_figure
from catreport.document.figures.residual_plots import diagnostics_figure
from catreport.document.figures.residual_summary import summary_figure
from catreport.document.figures.slope_plots import slopes_figure
from catreport.document.figures.subject import Subject, ranked, readable
from catreport.results.model import Mean, ModelResults, Pair, Probability
from catreport.results.plots import Plots
from catreport.wording.sentences import Wording


class Catalogue(Mapping[str, Figure]):
    """Draws a figure only when it is asked for."""

    def __init__(self, makers: dict[str, Callable[[], Figure]]) -> None:
        self._makers = makers
        self._drawn: dict[str, Figure] = {}

    def __getitem__(self, kind: str) -> Figure:
        if kind not in self._drawn:
            self._drawn[kind] = self._makers[kind]()
        return self._drawn[kind]

    def __contains__(self, kind: object) -> bool:
        return kind in self._makers

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)


def model_figures(
    name: str, model: ModelResults, plots: Plots, wording: Wording, thorough: bool = True
) -> Mapping[str, Figure]:
    """By kind, in the report's order. A kind is absent where there is nothing to draw."""
    subject = Subject(name, model, plots, wording, thorough)
    makers: dict[str, Callable[[], Figure]] = {}

    def offer(kind: str, draw: Callable[[Subject, str], Figure], terms: Iterable[str]) -> None:
        makers.update({f"{kind}.{term}": partial(draw, subject, term) for term in dict.fromkeys(terms)})

    if model["factors"] or model["outcome"]["levels"]:
        makers["counts"] = partial(counts_figure, subject)
    if len(model["correlations"]) > 1:
        makers["correlations"] = partial(correlations_figure, subject)
    offer("means", means_figure, _terms(model["means"]))
    highest = (row for row in model["probabilities"] if row["category"] == model["outcome"]["levels"][-1])
    offer("means", probabilities_figure, _terms(highest))
    offer("slopes", slopes_figure, (curve["term"] for curve in plots["curves"]))
    offer("regions", region_figure, (curve["term"] for curve in plots["effects"]))
    if ranked(effects(model)):
        makers["coefficients"] = partial(coefficients_figure, subject)
    offer("pairs", pairs_figure, _terms(model["pairwise"]))
    if plots["points"]["residual"]:
        makers["diagnostics"] = partial(diagnostics_figure, subject)
    elif "residuals" in plots:
        makers["diagnostics"] = partial(summary_figure, subject)
    if plots["random"]:
        makers["random"] = partial(random_figure, subject)
    return Catalogue(makers)


def _terms(rows: Iterable[Mean | Probability | Pair]) -> Iterator[str]:
    return (row["term"] for row in rows if readable(row)["estimate"] is not None)
