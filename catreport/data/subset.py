"""The rows that a model's `subset` keeps."""

import numpy as np

from catreport.config.models import Bounds, ModelSpec
from catreport.data.cell_values import Mask
from catreport.data.variables import Dataset
from catreport.errors import ProblemCollector, suggestion

Rules = dict[str, list[str] | dict[str, float]]


def apply_subset(dataset: Dataset, name: str, spec: ModelSpec) -> tuple[Mask, Rules]:
    """Which rows break no rule, and each column's rule with its levels by name. A missing value breaks none."""
    passing = np.ones(len(dataset.rows), bool)
    rules: Rules = {}
    findings = ProblemCollector()
    for variable, rule in spec.subset.items():
        with findings.gathering():
            if isinstance(rule, Bounds):
                numbers = dataset[variable].numbers
                passing &= ~(numbers < (-np.inf if rule.min is None else rule.min))
                passing &= ~(numbers > (np.inf if rule.max is None else rule.max))
                rules[variable] = rule.model_dump(exclude_none=True)
                continue
            categories = dataset[variable].categories
            meant = {typed: categories.level(typed) for typed in rule}
            for typed, level in meant.items():
                if level is None and not dataset.is_part:
                    message = f"'{variable}' has no value '{typed}'. {suggestion(typed, categories.levels)}"
                    findings.add(message, "models", name, "subset", variable)
            kept = set(meant.values())
            passing &= np.array([*(level in kept for level in categories.levels), True])[categories.codes]
            rules[variable] = list(dict.fromkeys(level or typed for typed, level in meant.items()))
    findings.raise_any()
    return passing, rules
