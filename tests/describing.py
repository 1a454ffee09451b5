"""Computes the tables of the data, without fitting a model or building a report."""

import pandas as pd
from analysing import DATA

from catreport.config.load import load_config
from catreport.data.correlated_sample import correlated_sample
from catreport.data.dataset import load_dataset
from catreport.data.described_sample import grouped_sample
from catreport.inference.characteristics import characteristics
from catreport.inference.correlating import correlations


def _loaded(frame, section, dataset, main, keys):
    frame = pd.DataFrame(frame).assign(unrelated=lambda own: own.index**0.5)
    models = {"main": main or {"formula": "unrelated ~ 1"}}
    config = load_config({"datasets": {"data": dataset or {}}, "models": models, section: {"table": keys}}).config
    return load_dataset(config, "data", DATA, frame), config, "table"


def table_one(frame, dataset=None, main=None, **keys):
    return characteristics(grouped_sample(*_loaded(frame, "descriptives", dataset, main, keys)))


def correlated(frame, dataset=None, main=None, **keys):
    return correlations(correlated_sample(*_loaded(frame, "correlations", dataset, main, keys)))


def variable(table, name):
    [found] = [each for each in table["variables"] if each["name"] == name]
    return found
