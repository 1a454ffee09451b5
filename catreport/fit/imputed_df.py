"""Barnard and Rubin's df, for whatever is pooled over imputed copies."""

import numpy as np
from numpy.typing import ArrayLike

from catreport.data.sample import Floats


def small_sample_df(large: ArrayLike, complete: ArrayLike, share: ArrayLike) -> Floats:
    """From the df of a `large` sample and of `complete` data, and the `share` of the variance between copies."""
    large, complete, share = np.asarray(large, float), np.asarray(complete, float), np.asarray(share, float)
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.asarray(1 / (1 / large + 1 / (complete * (1 - 2 / (complete + 3)) * (1 - share))))
