"""Which predictors a model's means, pairs and slopes are computed for."""

import re
from collections.abc import Iterable

from catreport.config.models import ModelSpec
from catreport.config.schema import Config
from catreport.data.sample import Sample

# How a quotation, a mention or a title's key starts, after the model's name, if it needs any of those.
EXPLORING = re.compile(r"pair|mean|slope|probabilit|observed|events|risk|region|(figure|table)\.")


def requests_about(config: Config, name: str, quotations: Iterable[str]) -> list[str] | None:
    """What the manuscript and the titles ask of a model. None stands for everything."""
    if config.report.detail == "full":
        return None
    requests = (each.partition(f"{name}.")[2] for each in (*quotations, *config.report.titles))
    return [request.casefold() for request in requests if EXPLORING.search(request)]


def explored(sample: Sample, spec: ModelSpec, requests: Iterable[str] | None) -> frozenset[str]:
    """The focal predictors, and any control that a request names."""
    predictors = sample.formula.predictors
    if requests is None or not spec.focus:
        return frozenset(predictors)
    text = "\n".join(requests)
    named = (each for each in predictors if each.casefold() in text or sample.variables[each].label.casefold() in text)
    return frozenset([*spec.focus, *named])
