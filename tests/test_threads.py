import numpy as np
import pandas as pd
import pytest
from reporting import report_of

from catreport import threads


def test_two_threads_give_the_results_of_one(monkeypatch):
    random = np.random.default_rng(0)
    frame = pd.DataFrame({"g": random.choice([*"abc"], 600), "x": random.normal(size=600), "y": random.poisson(4, 600)})
    models = {"linear": {"formula": "y ~ g + x"}, "counts": {"formula": "y ~ g + x", "family": "poisson"}}
    alone = report_of(frame, models, {"y": {"type": "numeric"}}).results
    monkeypatch.setattr(threads, "MANY_ROWS", 0)
    assert report_of(frame, models, {"y": {"type": "numeric"}}).results == alone


def test_the_first_error_in_order_is_raised_under_the_callers_settings():
    with np.errstate(divide="raise"), pytest.raises(FloatingPointError):
        threads.two_at_a_time(lambda each: np.ones(1) / each, [1, 0, "text"], threads.MANY_ROWS)
