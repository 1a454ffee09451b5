"""Centres and scales the numbers under `scale`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np

from catreport.data.sample import Numeric, Sample
from catreport.data.weighting import case_weights, mean_of, sd_of
from catreport.errors import refusal
from catreport.results.model import Scaling


def scaled(copies: Sequence[Sample], scales: Mapping[str, Scaling], model: str) -> list[Sample]:
    """All copies by one mean and one SD."""
    for name, scale in scales.items():
        own = [variable for copy in copies if isinstance(variable := copy.variables[name], Numeric)]
        values, weights = np.concatenate([each.in_file for each in own]), [*map(case_weights, copies)]
        if values.min() == values.max():
            message = f"'{name}' is {values[0]:g} in every row of model '{model}', so it cannot be scaled."
            raise refusal(message, "models", model, "scale", name)
        cases = None if weights[0] is None else np.concatenate([each for each in weights if each is not None])
        center = mean_of(values, cases)
        divisor = 1.0 if scale == "center" else sd_of(values, cases) * (2 if scale == "2sd" else 1)
        own = [
            replace(x, values=(x.in_file - center) / divisor, scale=scale, center=center, divisor=divisor) for x in own
        ]
        copies = [replace(copy, variables={**copy.variables, name: x}) for copy, x in zip(copies, own, strict=True)]
    return list(copies)
