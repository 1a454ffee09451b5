"""Cohen's d on the outcome's own SD, with no covariate taken out, so that it compares with other papers'."""

from dataclasses import dataclass

import numpy as np

from catreport.data.combinations import combined
from catreport.data.sample import Floats
from catreport.data.weighting import case_weights, mean_of, times
from catreport.fit.crossing import factor_of
from catreport.fit.estimator import Fit
from catreport.fit.observations import offset_of, outcome_of
from catreport.inference.estimates import Estimates, critical, intervals
from catreport.inference.grid import crossed_with
from catreport.results.model import Interval


@dataclass(frozen=True)
class Yardstick:
    sd: Floats | float
    df: float

    def measure(self, differences: Estimates, alpha: float) -> list[Interval]:
        """As emmeans' eff_size, which allows for the error in the SD."""
        d = differences.value / self.sd
        margin = critical(alpha, differences.df) * np.sqrt((differences.se / self.sd) ** 2 + d**2 / (2 * self.df))
        return intervals(d, d - margin, d + margin)


def residual_yardstick(fit: Fit) -> Yardstick | None:
    sd = fit.likelihood.residual_sd if fit.likelihood else None
    return Yardstick(sd, fit.likelihood.df_resid) if sd and fit.likelihood else None


def paired_yardstick(fit: Fit, functions: Floats) -> Yardstick | None:
    """One SD for each function. None where none of them compares occasions."""
    if not fit.pairing or fit.verdicts_only or np.isnan(sds := fit.pairing.paired_sds(functions)).all():
        return None
    return Yardstick(sds, fit.pairing.df_resid)


def pooled_yardstick(fit: Fit, factors: tuple[str, ...]) -> Yardstick | None:
    """Within the cells of these factors and of those that interact with them."""
    sample = fit.plan.sample
    if fit.plan.options.outcome != "continuous" or fit.verdicts_only or sample.precision:  # whose rows share no SD
        return None
    cells = combined([factor_of(sample, name).codes for name in dict.fromkeys([*factors, *crossed_with(fit, factors)])])
    outcome, weights = outcome_of(sample, slice(None)) - offset_of(sample, slice(None)), case_weights(sample)
    means = np.bincount(cells, times(outcome, weights)) / np.bincount(cells, weights)
    residuals, df = outcome - means[cells], sample.n - len(means)
    if df < 1 or np.abs(residuals).max() <= 1e-9 * np.ptp(outcome):
        return None
    tied, survey = fit.pairing or fit.random, fit.errors.get("survey")
    sd = float(np.sqrt(mean_of(residuals**2, weights) * sample.n / df))
    return Yardstick(sd, tied.variance_df if tied else survey["df"] if survey else df)
