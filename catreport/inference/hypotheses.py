"""Tests of a smaller model against a larger one that contains it."""

import numpy as np

from catreport.data.sample import Floats, Integers
from catreport.fit.estimator import Fit, Hypothesis, JointTest, SingularCovariance
from catreport.fit.rank import complement, lengths
from catreport.inference.estimates import f_tail, number, padded
from catreport.results.model import Verdict


def verdict(test: JointTest) -> Verdict:
    row = Verdict(df=test.df, df_resid=number(test.df_resid), statistic=None, p=None)
    if not np.isnan(test.statistic):
        as_f = test.statistic if np.isfinite(test.df_resid) else test.statistic / test.df
        row |= {"statistic": float(test.statistic), "p": float(f_tail(as_f, test.df, test.df_resid))}
    if test.df_untested:
        row["df_untested"] = test.df_untested
    return row


def between(fit: Fit, smaller: Integers, larger: Integers) -> Hypothesis:
    """That the model with the `larger` set of the design's columns needs only the `smaller`."""
    aliased, every = fit.design.aliased, np.arange(fit.design.width)

    def on(columns: Integers, against: Floats) -> Floats:
        """The functions of these columns alone that are orthogonal to some others."""
        basis = complement(against[columns])
        functions = np.zeros((basis.shape[1], len(every)))
        functions[:, columns] = basis.T
        return functions

    given = on(np.setdiff1d(every, larger), aliased)
    if aliased.size:
        tested = on(np.setdiff1d(every, smaller), np.hstack([aliased, given.T]))
    else:
        tested = on(np.setdiff1d(larger, smaller), aliased)
    return Hypothesis(padded(fit, tested), padded(fit, given))


def test_beyond(fit: Fit, smaller: Floats, deviance: float | None) -> Verdict:
    """Of all that the model has beyond some columns of coefficients, where the covariance can bear so many df."""
    tested = padded(fit, complement(np.hstack([smaller / lengths(smaller.T), fit.design.aliased]), full_rank=True).T)
    try:
        return verdict(fit.estimator.joint(Hypothesis(tested, tested[:0], deviance)))
    except SingularCovariance:
        return verdict(JointTest(len(tested), np.nan))
