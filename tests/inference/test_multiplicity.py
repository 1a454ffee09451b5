import numpy as np
import pytest
from scipy import integrate, stats

from catreport.inference.dunnett import largest_t_tail
from catreport.inference.estimates import Estimates
from catreport.inference.multiplicity import Comparisons
from catreport.inference.tukey import studentized_range_tail

pytestmark = pytest.mark.quick


@pytest.mark.parametrize("means", [3, 12, 500])
@pytest.mark.parametrize("df", [1, 2, 7, 66, 5000, np.inf])
def test_the_studentized_range_agrees_with_scipy(means, df):
    q = np.array([0.5, 3.3, 6.5, 8])
    expected = stats.studentized_range.sf(q, means, df)
    np.testing.assert_allclose(studentized_range_tail(q, means, np.full(4, df)), expected, rtol=1e-6, atol=1e-10)


@pytest.mark.parametrize("df", [1, 30, 1e7])
def test_the_range_of_two_means_is_t_far_into_the_tail(df):
    t = np.array([0, 1, 5, 20])
    np.testing.assert_allclose(
        studentized_range_tail(t * np.sqrt(2), 2, np.full(4, df)), 2 * stats.t.sf(t, df), rtol=1e-6
    )


@pytest.mark.parametrize(("size", "tolerance"), [(3, 1e-4), (9, 3e-4), (40, 1e-3)])
def test_dunnett_agrees_with_the_integral_for_equal_groups(size, tolerance):
    def inside(control, t):
        within = stats.norm.cdf(control + t * np.sqrt(2)) - stats.norm.cdf(control - t * np.sqrt(2))
        return stats.norm.pdf(control) * within**size

    t = np.array([1.5, 2.5, 3.5])
    expected = [1 - integrate.quad(inside, -9, 9, args=(value,))[0] for value in t]
    spread = np.column_stack([-np.ones(size), np.eye(size)])
    np.testing.assert_allclose(largest_t_tail(spread)(t, np.full(3, np.inf)), expected, atol=tolerance)


@pytest.mark.parametrize(
    ("method", "expected"), [("holm", [0.03, 0.04, np.nan, 0.04]), ("fdr", [0.03, 0.03, np.nan, 0.04])]
)
def test_what_cannot_be_estimated_is_no_member_of_the_family(method, expected):
    z = stats.norm.isf(np.array([0.01, 0.02, np.nan, 0.04]) / 2)
    family = Comparisons(Estimates(z, z / z, np.full(4, np.inf)), method, 3, lambda: np.eye(4))
    np.testing.assert_allclose(family.p(), expected)
    np.testing.assert_allclose(family.multipliers(0.05), stats.norm.isf(0.05 / 6))


@pytest.mark.parametrize("size", [3, 45])
def test_each_row_is_adjusted_on_its_own_df(size):
    t, df = np.linspace(1, 4, size), np.geomspace(1.3, 900, size)
    some = slice(None, None, size // 3)
    tukey, scheffe = (Comparisons(Estimates(t, np.ones(size), df), method, 9, None) for method in ("tukey", "scheffe"))
    tails = np.minimum(stats.studentized_range.sf(t[some] * 2**0.5, 10, df[some]), 2 * size * stats.t.sf(t, df)[some])
    np.testing.assert_allclose(tukey.p()[some], tails, rtol=1e-6)
    reached = stats.studentized_range.sf(tukey.multipliers(0.05)[some] * 2**0.5, 10, df[some])
    np.testing.assert_allclose(reached, 0.05, rtol=1e-5)
    np.testing.assert_allclose(scheffe.p(), stats.f.sf(t**2 / 9, 9, df))
    np.testing.assert_allclose(scheffe.multipliers(0.05), np.sqrt(9 * stats.f.isf(0.05, 9, df)), rtol=1e-6)
