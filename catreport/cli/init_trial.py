"""Fits each draft from its own text, as `run` would, so that `init` writes none that fails."""

from collections.abc import Iterable
from pathlib import Path

from catreport.coding.planning import plan_model
from catreport.coding.registry import load_schemes
from catreport.config.load import load_config
from catreport.config.tree import from_yaml
from catreport.data.dataset import load_dataset
from catreport.data.sampling import draw_sample
from catreport.data.starter.config_text import config_text
from catreport.data.starter.drafts import Draft
from catreport.data.starter.entries import DATASET, MODEL
from catreport.errors import InputError
from catreport.publish.results_file import decode
from catreport.publish.tasks import fit_model


def first_that_runs(drafts: Iterable[Draft], folder: Path) -> Draft:
    faults = []
    for draft in drafts:
        try:
            _fit(config_text(draft), folder)
        except InputError as error:
            faults.append(f"With {draft.model.keys['formula']}: {error}")
        else:
            return draft
    raise InputError(f"No model that was tried can be fitted, so nothing was written. {faults[0]}")


def _fit(text: str, folder: Path) -> None:
    config = load_config(from_yaml(text, "The config").data).config
    spec = config.models[MODEL]
    sample = draw_sample(load_dataset(config, DATASET, folder), MODEL, spec)
    results = fit_model(plan_model(MODEL, sample, spec, load_schemes(), config.alpha))
    try:
        decode(results)
    except ValueError:
        raise InputError("The fit gives a number that is not finite.") from None
