"""Builds a report's document in this process, for reading its sentences and tables."""

from dataclasses import dataclass

import pandas as pd
from analysing import DATA, analysed, planned

from catreport.coding.focus import requests_about
from catreport.config.load import load_config
from catreport.data.correlated_sample import correlated_sample
from catreport.data.dataset import load_dataset
from catreport.data.described_sample import grouped_sample
from catreport.data.disclosure.guarding import guarded
from catreport.data.sampling import draw_sample, shared_samples
from catreport.document.assemble import assemble
from catreport.document.blocks import Document, Figure, Heading, Paragraph, Table
from catreport.inference.characteristics import characteristics
from catreport.inference.correlating import correlations
from catreport.inference.model_comparison import compare
from catreport.publish.blas_threads import one_thread
from catreport.wording.meanings import explain
from catreport.wording.sentences import Wording
from catreport.wording.text import legible

WORDING = Wording()
SLIPS = (
    r"None(?! of)|[^.] None|\bnan\b|\binf\b|&\w+;|</?\w+>| [,;:)]| \.(?!\d)|\( |,\.|\.\.|"
    r"\b([a-z]{2,}) \1\b|[a-z)]\. [a-z]|−0\.0+\b"
)
PROVENANCE = {
    "config_sha256": "c0" * 32,
    "data_sha256": {"data": "da" * 32},
    "versions": {"python": "3.11.2", "catreport": "1.2.3", "statsmodels": "0.15.0"},
    "date": None,
}


@dataclass
class Report:
    document: Document
    results: dict

    def of(self, *kinds):
        return [block for block in self.document.blocks if isinstance(block, kinds)]

    @property
    def paragraphs(self):
        return [legible(block.text) for block in self.of(Paragraph) if block.style != "reference"]

    @property
    def text(self):
        return "\n".join(self.paragraphs)

    @property
    def headings(self):
        return [legible(block.text) for block in self.of(Heading)]

    @property
    def keys(self):
        return [block.key for block in self.of(Table, Figure)]

    def under(self, heading=None):
        """The text between a heading and the next, or else before the first."""
        found, current = [], None
        for block in self.of(Heading, Paragraph):
            if isinstance(block, Heading):
                current = legible(block.text)
            elif current == heading:
                found.append(legible(block.text))
        return "\n".join(found)

    def table(self, key):
        [table] = [table for table in self.of(Table) if table.key == key]
        return table

    def rows(self, key):
        return [[legible(cell) for cell in row.cells] for row in self.table(key).rows]

    def notes(self, key):
        return " ".join(map(legible, self.table(key).notes))


def report_of(
    data, models, variables=None, wording=WORDING, failed=None, group=None, dataset=None, folder=DATA, **settings
):
    """`data` is a frame or an example's name, and `models` a formula, one model's keys, or models by name."""
    frame = pd.read_csv(DATA / f"{data}.csv") if isinstance(data, str) else pd.DataFrame(data)
    models = {"formula": models} if isinstance(models, str) else models
    models = {"main": models} if "formula" in models else models
    config = load_config(
        {"datasets": {"data": {"variables": variables or {}, **(dataset or {})}}, "models": models, **settings}
    ).config
    dataset = guarded(config, {"data": load_dataset(config, "data", DATA, frame)})["data"]
    analyses = {
        name: analysed(
            *planned({name: draw_sample(dataset, name, spec)}, config, requests=requests_about(config, name, ()))
        )
        for name, spec in config.models.items()
        if name not in (failed or {})
    }
    comparisons = {}
    for name, asked in config.comparisons.items():
        specs = {model: config.models[model] for model in asked.models}
        samples = shared_samples(dataset, specs)
        plans = planned(samples, config)
        with one_thread():
            found = compare(asked.title, plans)
        comparisons[name] = found | {"models": {m: explain(wording, fit) for m, fit in found["models"].items()}}
    results = {
        "format": 1,
        "title": config.title,
        "group": group or {},
        "models": {name: explain(wording, each["results"]) for name, each in analyses.items()},
        "comparisons": comparisons,
        "descriptives": {
            name: characteristics(grouped_sample(dataset, config, name))
            for name in config.descriptives
            if name not in (failed or {})
        },
        "correlations": {name: correlations(correlated_sample(dataset, config, name)) for name in config.correlations},
        "failed": failed or {},
        "provenance": PROVENANCE,
    }
    plots = {name: each["plots"] for name, each in analyses.items()}
    return Report(assemble(results, plots, config, wording, folder), results)


def says(report, *sentences):
    for sentence in sentences:
        assert sentence in report.text, f"{sentence!r} not in:\n{report.text}"
