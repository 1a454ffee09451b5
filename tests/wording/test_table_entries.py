"""The entries of a comparison's table, as a manuscript quotes them."""

import pytest
from reporting import WORDING

from catreport.wording.text import legible

SLOPE = {"estimate": -0.5, "se": 0.125, "ci_low": -0.75, "ci_high": -0.25}


@pytest.mark.parametrize(
    ("piece", "row", "said"),
    [
        ("b", SLOPE, "b = −0.50, SE = 0.13"),
        ("b", dict.fromkeys(SLOPE), "not estimable"),
        ("explained", {"r2": 0.304}, "30%"),
        ("further", {"delta_r2": 0.0012}, "0.1%"),
        ("further", {"delta_r2": 0.0002}, "less than 0.1%"),
        ("delta_r2", {"delta_r2": 0.081}, "ΔR² = .08"),
        ("delta_r2", {"delta_r2": 0.0002}, "ΔR² < .001"),
        ("adj_r2", {"adj_r2": -0.02}, "adjusted R² = −.02"),
        ("pseudo_r2", {"pseudo_r2": 0.12}, "McFadden’s R² = .12"),
        ("sigma", {"sigma": 1.423}, "SD = 1.42"),
        ("bic", {"bic": 1234.5}, "BIC = 1,234.50"),
    ],
)
def test_an_entry(piece, row, said):
    assert legible(WORDING.say("comparisons.piece", row=row, piece=piece)) == said
