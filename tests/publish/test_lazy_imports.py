"""A worker defers its libraries' imports, which must change nothing else."""

import sys
from contextlib import closing

import pytest
from analysing import plan_of, simulated

from catreport.publish.executors import LocalProcesses
from catreport.publish.tasks import FITTING_MODULES, fit_model

MODELS = [
    ("y ~ a * b + x", {}),
    ("y ~ a + x", {"adjust": "dunnett", "se": "HC3"}),
    ("y ~ x + (1 | c)", {}),
    ("event ~ a + x", {"family": "binomial"}),
    ("event ~ x + (1 | c)", {"family": "binomial"}),
    *(("count ~ a + x", {"family": name}) for name in ("poisson", "quasipoisson", "negative_binomial", "ordinal")),
]


@pytest.mark.quick
def test_a_worker_fits_every_family_to_the_same_bytes_without_the_unused_libraries():
    frame = simulated(0, 200)
    frame["event"], frame["count"] = frame["y"] > frame["y"].median(), frame["y"].rank().astype(int) ** 2 // 9000
    with closing(LocalProcesses(1, FITTING_MODULES)) as worker:
        for formula, options in MODELS:
            plan = plan_of(frame, formula, **options)
            assert worker.submit(fit_model, plan).result() == fit_model(plan)
        loaded = worker.submit(eval, "set(__import__('sys').modules)").result()
    assert "statsmodels.regression.linear_model" in loaded
    assert loaded.isdisjoint({"pandas", "patsy", "formulaic", "scipy.ndimage"})


def test_a_build_leaves_the_callers_imports_alone(study):
    study.run("--jobs", "2")
    assert (sys.get_lazy_imports(), sys.get_lazy_imports_filter()) == ("normal", None)
