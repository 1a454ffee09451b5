"""The limit on a model's work."""

import numpy as np
import pandas as pd
import pytest
from analysing import plan_of
from reporting import report_of

from catreport.errors import InputError

ROWS = np.arange(6000)
WIDE = pd.DataFrame(
    {"a": [f"a{each % 499}" for each in ROWS], "b": [f"b{each % 2}" for each in ROWS], "y": np.sin(ROWS)}
)


def test_a_slow_model_is_refused_until_it_is_allowed():
    with pytest.raises(InputError, match=r"columns: 998; pairs: 373,253.*allow_slow: true"):
        plan_of(WIDE, "y ~ a * b")
    assert len(plan_of(WIDE, "y ~ a * b", allow_slow=True).terms) == 4


@pytest.mark.parametrize("options", [{}, {"adjust": "dunnett"}, {"family": "binomial"}])
def test_a_factor_with_nearly_the_most_levels_is_within_it(options):
    assert len(plan_of(WIDE.assign(y=(WIDE.y > 0) * 1), "y ~ a", **{"family": "gaussian"} | options).terms) == 2


def test_a_report_never_lists_every_combination_of_its_factors():
    random = np.random.default_rng(0)
    frame = {f"f{number}": [f"l{code}" for code in random.integers(0, 12, 600)] for number in range(12)}
    report = report_of({**frame, "y": random.normal(size=600)}, f"y ~ {' + '.join(frame)}")  # 12^12 combinations
    assert "main.diagnostics" in report.keys
