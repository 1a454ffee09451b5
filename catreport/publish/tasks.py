"""The work that executors run. Each task imports what it needs, so only a process that fits loads statsmodels."""

from catreport.publish.blas_threads import one_thread
from catreport.publish.results_file import encode
lazy from catreport.coding.plan import Plan
lazy from catreport.data.completing import Filling
lazy from catreport.data.correlated_sample import CorrelatedSample
lazy from catreport.data.described_sample import GroupedSample

FITTING_MODULES = (
    "catreport.inference.analysis",
    "catreport.publish.tasks",
    "numpy.testing",  # scipy's first call imports it
    "pydantic_core",
    "statsmodels.regression.linear_model",
    "threadpoolctl",
)


def fit_model(plan: Plan) -> bytes:
    """As JSON, so that a fresh fit and a cached one cannot differ."""
    from catreport.inference.analysis import analyse

    with one_thread():
        return encode(analyse(plan))


def fit_comparison(title: str | None, plans: list[Plan]) -> bytes:
    from catreport.inference.model_comparison import compare

    with one_thread():
        return encode(compare(title, plans))


def impute(plans: list[Plan], copy: int) -> Filling:
    from catreport.fit.imputing.chain import impute_copy

    with one_thread():
        return impute_copy(plans, copy)


def tabulate_characteristics(sample: GroupedSample) -> bytes:
    from catreport.inference.characteristics import characteristics

    with one_thread():
        return encode(characteristics(sample))


def tabulate_correlations(sample: CorrelatedSample) -> bytes:
    from catreport.inference.correlating import correlations

    with one_thread():
        return encode(correlations(sample))
