"""What `catreport check` finds of the tables of the data."""

from collections.abc import Iterator, Mapping

import numpy as np

from catreport.config.schema import Config
from catreport.data.correlated_sample import correlated_sample
from catreport.data.dataset import Dataset
from catreport.data.described_sample import DescribedSample, grouped_sample
from catreport.errors import ProblemCollector

SUMMARIES = {"mean": "M (SD)", "median": "median [IQR]", "counts": "n (%)", "dates": "earliest, median and latest"}


def checked_tables(config: Config, datasets: Mapping[str, Dataset], findings: ProblemCollector) -> list[str]:
    lines = []
    for name, spec in config.descriptives.items():
        if spec.dataset in datasets:
            with findings.gathering():
                grouped = grouped_sample(datasets[str(spec.dataset)], config, name)
                groups = "; ".join(", ".join(levels.values()) for levels in grouped.groups)
                by = [f"  By {', '.join(grouped.by)}: {groups}"] if groups else []
                lines += [_heading(f"Descriptives {name}", grouped.sample), *by, *_variables(grouped.sample, False), ""]
    for name, asked in config.correlations.items():
        if asked.dataset in datasets:
            with findings.gathering():
                sample = correlated_sample(datasets[str(asked.dataset)], config, name).sample
                lines += [_heading(f"Correlations {name}", sample), *_variables(sample, True), ""]
    return lines


def _heading(title: str, sample: DescribedSample) -> str:
    coverage = sample.coverage
    whose = f", as in model {coverage['model']}" if coverage["model"] else ""
    return f"{title}: n = {coverage['n']:,}{', counting each id once' * coverage['per_person']}{whose}"


def _variables(sample: DescribedSample, are_correlated: bool) -> Iterator[str]:
    for each in sample.variables:
        variable, gaps = each.variable, np.isnan(each.copies[0])
        if are_correlated:
            how = (
                f"1 = {variable['yes']}" if variable["yes"] else "levels in order" if variable["levels"] else "numeric"
            )
        else:
            levels = variable["yes"] or ", ".join(variable["levels"])
            how = SUMMARIES[variable["summary"]] + (f" of {levels}" if levels else "")
        missing = int(gaps.sum() if sample.frequencies is None else sample.frequencies[gaps].sum())
        yield f"  {variable['name']}: {how}{f'; {missing:,} missing' if missing else ''}"
