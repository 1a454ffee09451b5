"""Whatever is typed or saved, the outcome is a report or a message, and never a traceback."""

import copy
import csv
import io
import json
import os
import tempfile
from contextlib import suppress
from pathlib import Path

from building import command
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from loading import sample_of, values

from catreport.config.formula import parse_formula
from catreport.config.load import load_config
from catreport.config.spelling import in_yaml, tidy
from catreport.errors import InputError

EFFORT = int(os.environ.get("CATREPORT_TEST_EFFORT", "1"))


def seeded(examples):
    checks = list(HealthCheck)
    return settings(
        max_examples=examples * EFFORT, derandomize=True, deadline=None, database=None, suppress_health_check=checks
    )


def pieces(*texts, most):
    return st.lists(st.sampled_from(texts), max_size=most).map("".join)


def run(config, data, verb="run"):
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "data.csv").write_bytes(data)
        path = Path(folder) / "study.yaml"
        if verb == "init" and command("init", Path(folder) / "data.csv", "--outcome", "y", "--out", path).code == 2:
            return
        if verb != "init":
            path.write_text(json.dumps(config))
        options = [] if verb == "check" else ["--format", "html", "--jobs", "1"]
        ran = command("check" if verb == "check" else "run", path, *options)
        assert ran.code in {"init": (0,), "check": (0, 2, 3), "run": (0, 2, 3, 4)}[verb], ran.err
        assert "Traceback" not in ran.err
        assert ran.code == 0 or ran.err.strip()
        assert verb == "check" or any(Path(folder).rglob("report.html")) == (ran.code in (0, 4))


def as_csv(columns, **dialect):
    buffer = io.StringIO()
    csv.writer(buffer, **dialect).writerows([columns, *zip(*columns.values(), strict=True)])
    return buffer.getvalue()


ROWS = range(24)
COLUMNS = {
    "y": [round((row * 37 % 23) / 3 + 1, 2) for row in ROWS],
    "k": [row * 7 % 5 for row in ROWS],
    "e": [row * 5 % 7 % 2 for row in ROWS],
    "x": [row * 11 % 17 + 0.5 for row in ROWS],
    "g": ["abc"[row % 3] for row in ROWS],
    "h": ["pq"[row // 12] for row in ROWS],
    "id": [row // 2 for row in ROWS],
}
DATA = as_csv(COLUMNS).encode()


def config_for(model, **dataset):
    return {"datasets": {"d": {"path": "data.csv", **dataset}}, "models": {"m": model}}


@seeded(400)
@given(pieces(*"xgy~+-*:/^()`01 2.,|'", "I(", "log(", "factor(", "offset(", "**", "é", "\0", most=14))
def test_any_text_is_a_formula_or_is_refused(text):
    with suppress(InputError):
        formula = parse_formula(f"y ~ {text}")
        assert formula.terms or formula.intercept


@seeded(300)
@given(pieces(*"\n\n\t:-[]{},#&*!|>'\"?%\\a1é\0", "  ", ": ", "<<", "---", "models", "datasets", "&a ", "*a", most=25))
def test_any_text_is_refused_as_a_config_with_a_message(text):
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "study.yaml").write_text(text, encoding="utf-8")
        ran = command("check", path)
    assert (ran.code, "study.yaml" in ran.err) == (2, True)


@seeded(200)
@given(st.text(min_size=1, max_size=6).map(tidy).filter(bool))
def test_a_level_that_a_message_suggests_reads_back_as_itself(level):
    text = f"datasets: {{d: {{}}}}\nmodels: {{m: {{formula: y ~ g, subset: {{g: [{in_yaml(level)}]}}}}}}"
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder) / "study.yaml").write_text(text, encoding="utf-8")
        assert load_config(path).config.models["m"].subset == {"g": [level]}


ATOMS = st.sampled_from(["x", "g", "h", "factor(k)", "log(x)", "I(x^2)", "e", "factor(id)", "sqrt(k)", "I(x^-1)"])
SIDES = st.recursive(
    ATOMS,
    lambda inner: st.tuples(inner, st.sampled_from("++*:/"), inner).map(lambda parts: f"({' '.join(parts)})"),
    max_leaves=4,
)
OUTCOMES = [("y", "gaussian"), ("log(y)", "gaussian"), ("e", "binomial"), ("k", "ordinal"), ("k", "poisson")]
OUTCOMES += [("k", "quasipoisson"), ("k", "negative_binomial")]
OPTIONS = {
    "se": st.sampled_from(["HC1", "HC3", {"cluster": "id"}, {"cluster": "h"}]),
    "anova": st.integers(1, 3),
    "adjust": st.sampled_from(["dunnett", "holm", "scheffe"]),
    "subset": st.sampled_from([{"g": ["a", "b"]}, {"x": {"max": 6}}, {"id": {"min": 3}}]),
}


@seeded(25)
@given(
    st.sampled_from(OUTCOMES),
    SIDES,
    st.sampled_from(["", "", "", " - 1", " + offset(log(x))"]),
    st.fixed_dictionaries({}, optional=OPTIONS),
)
def test_any_model_gives_a_report_or_a_message(outcome, side, ending, options):
    run(config_for({"formula": f"{outcome[0]} ~ {side}{ending}", "family": outcome[1], **options}), DATA)


FULL = {
    "alpha": 0.1,
    "datasets": {
        "d": {
            "path": "data.csv",
            "missing": [-99],
            "id": "id",
            "expect": {"min_rows": 2, "max_missing": 0.5, "levels": {"h": ["p"]}},
            "variables": {
                "x": {"label": "age", "unit": "years", "range": [0, 99]},
                "g": {"levels": {"a": "A", "b": "B", "c": "C"}},
                "band": {"from": "x", "bands": {"low": 0, "high": 8}},
                "flag": {"indicators": {"e": "on"}, "otherwise": "off"},
            },
        }
    },
    "references": {"g": "b"},
    "coding": {"band": {"scheme": "custom", "hypotheses": {"up": {"high": 1, "low": -1}}}},
    "models": {
        "m": {"formula": "y ~ g + x", "scale": {"x": "sd"}, "predict": [{"x": 3}], "subset": {"x": {"min": 1}}},
        "n": {"formula": "y ~ g + x + band + flag", "contrasts": {"c": {"g": {"A": 1, "C": -1}}}, "se": "classical"},
    },
    "comparisons": {"c": {"models": ["m", "n"]}},
    "report": {"decimals": 3, "models": {"m": {"figures": []}}},
}
WORDS = st.sampled_from(
    ["", " ", "x", "g", "h", "y", "G", "band", "m", "0", "-1", "1e999", "a", "sum", "poisson", "a\0", "é:#"]
)
KEYS = [
    "type",
    "levels",
    "from",
    "bands",
    "missing",
    "footer",
    "sheet",
    "encoding",
    "separator",
    "id",
    "event",
    "trials",
]
KEYS += ["for_each", "outcomes", "subset", "family", "coding", "dataset", "min", "x", "g", "manuscript", "title", ""]
JUNK = st.recursive(
    st.none() | WORDS,
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner, max_size=2),
    max_leaves=3,
)


def places(node):
    for key in list(node) if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places(node[key])


@st.composite
def damaged_configs(draw):
    config = copy.deepcopy(FULL)
    holder, key = draw(st.sampled_from(list(places(config))))
    match draw(st.sampled_from(["replace", "remove", "add"])):
        case "remove":
            del holder[key]
        case "add" if isinstance(holder, dict):
            holder[draw(st.sampled_from(KEYS))] = draw(WORDS | JUNK)
        case _:
            holder[key] = draw(WORDS | JUNK)
    return config


@seeded(200)
@given(damaged_configs())
def test_any_damage_to_a_config_is_told_by_check(config):
    run(config, DATA, "check")


@seeded(10)
@given(damaged_configs())
def test_any_damage_to_a_config_gives_a_report_or_a_message(config):
    run(config, DATA)


CELLS = [
    "",
    "NA",
    ".",
    "0",
    "1",
    "-1",
    "2",
    "1.5",
    "1,200",
    "1e49",
    "1e-300",
    "inf",
    "nan",
    "a",
    "A",
    "b",
    " ",
    "$5",
    "<b>",
    "\n",
]


@st.composite
def tables(draw):
    rows = draw(st.sampled_from([24, 24, 24, 8, 4, 3, 1]))
    columns = {name: COLUMNS[name][:rows] for name in "yxgh"}
    for name in draw(st.sets(st.sampled_from("yxgh"), max_size=2)):
        pool = draw(st.lists(st.sampled_from(CELLS), min_size=1, max_size=3))
        for row in draw(st.sets(st.sampled_from(range(rows)))) or range(rows):
            columns[name][row] = pool[row % len(pool)]
    return as_csv(columns).encode()


@seeded(30)
@given(tables(), st.sampled_from(["y ~ g", "y ~ g * h", "y ~ g * x", "y ~ 0 + h + x", "sqrt(y) ~ x"]))
def test_any_table_gives_a_report_or_a_message(data, formula):
    run(config_for({"formula": formula}), data)


@seeded(12)
@given(tables())
def test_whatever_init_writes_runs(data):
    run(None, data, "init")


@seeded(200)
@given(pieces(*',,,;\t\n\n\r""  1a.\0é', "y,g\n", "y;g\n", "1.5,a\n", "2,b\n", "sep=;\n", "Total", most=20))
def test_any_bytes_are_read_or_refused(text):
    run(config_for({"formula": "y ~ g"}), text.encode(), "check")


@seeded(100)
@given(
    st.lists(st.floats(-1e9, 1e9), min_size=4, max_size=4, unique=True),
    st.lists(st.text('ab,;\t"\n é', max_size=6), min_size=5, max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
)
def test_any_sound_csv_reads_back_exactly(numbers, notes, separator, ending, quoting, encoding):
    columns = {"y": [*numbers, 0.5], "note": notes, "g": ['é, "x"', "b;c"] * 2 + ["b;c"]}
    with tempfile.TemporaryDirectory() as folder:
        text = as_csv(columns, delimiter=separator, lineterminator=ending, quoting=quoting)
        (path := Path(folder) / "data.csv").write_bytes(text.encode(encoding))
        sample = sample_of(path, "y ~ g")
    assert (values(sample, "y"), values(sample, "g")) == (columns["y"], columns["g"])
