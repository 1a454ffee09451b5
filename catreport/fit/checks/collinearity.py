"""How far the terms stand in for each other."""

from collections.abc import Iterator

import numpy as np

from catreport.coding.term_columns import CONSTANT
from catreport.data.sample import Floats
from catreport.fit.checks import thresholds
from catreport.fit.rank import r_factor
from catreport.fit.regression import Regression
from catreport.results.model import Check, Inflation


def collinearity(fit: Regression) -> Iterator[Check]:
    if rows := inflation(fit):
        subjects = [row["term"] for row in rows if row["gvif_scaled"] > thresholds.GVIF]
        largest = max(row["gvif_scaled"] for row in rows)
        yield Check(name="collinearity", statistic=largest, p=None, failed=bool(subjects), subjects=subjects)


def inflation(fit: Regression) -> list[Inflation]:
    """Fox and Monette's GVIF, on sum codes and centred numbers, so that an interaction alone does not raise it."""
    tested = {term.name: [part for part in term.parts if part != CONSTANT] for term in fit.design.terms}
    columns = {name: fit.design.columns(parts) - 1 for name, parts in tested.items() if parts}
    if len(columns) < 2 or fit.null.size or not fit.design.has_constant:
        return []
    root = r_factor(fit.maximum.root[1 : fit.design.width].T).T
    inverse = np.asarray(np.linalg.inv(root).T, float)

    # A term's GVIF is the determinant of its block of the covariance times that of its block of the inverse.
    def log_determinant(rows: Floats) -> float:
        return float(2 * np.log(np.abs(np.diag(r_factor(rows.T)))).sum())

    logs = {name: log_determinant(root[own]) + log_determinant(inverse[own]) for name, own in columns.items()}
    return [
        Inflation(
            term=name,
            df=len(own),
            gvif=float(np.exp(min(logs[name], 700))),
            gvif_scaled=float(np.exp(logs[name] / (2 * len(own)))),
        )
        for name, own in columns.items()
    ]
