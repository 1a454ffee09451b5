import hashlib
import subprocess
import sys
from pathlib import Path

import pytest
from loading import refused

from catreport.config.load import load_config
from catreport.errors import BrokenExtract, Problem, refusal

START = "datasets:\n  d: {path: d.csv}\n"
MODEL = START + "models:\n  main:\n    formula: y ~ g + x\n"


@pytest.fixture
def load(tmp_path):
    def write_and_load(text, encoding="utf-8"):
        path = tmp_path / "study.yaml"
        path.write_bytes(text.encode(encoding))
        return load_config(path)

    return write_and_load


def test_scalars_stay_as_typed(load):
    levels = ["No", "None", "01", "010", "1.10", "1:2", "1_000", "2020-01-01", "null", "on", "~"]
    text = f"datasets:\n  d:\n    path: d.csv\n    variables: {{g: {{levels: [{', '.join(levels)}]}}}}\n"
    config = load(text + "models: {m: {formula: y ~ g, references: {g: No}, anova: 2}}\nalpha: .01").config
    assert config.datasets["d"].variables["g"].levels == levels
    assert (config.models["m"].references, config.models["m"].anova, config.alpha) == ({"g": "No"}, 2, 0.01)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_encodings_and_windows_lines(load, tmp_path, encoding):
    found = load(f"title: Café in Tromsø\n{MODEL}".replace("\n", "\r\n"), encoding)
    assert found.config.title == "Café in Tromsø"
    assert found.sha256 == hashlib.sha256((tmp_path / "study.yaml").read_bytes()).hexdigest()
    assert found.folder == tmp_path


def test_no_break_spaces_from_a_web_page(load):
    assert load(MODEL.replace(" ", "\xa0")).config == load(MODEL.replace("y ~ g + x", "y\xa0~\xa0g\xa0+\xa0x")).config


def test_a_lone_value_is_a_list_and_an_empty_section_is_empty(load):
    config = load(MODEL + "    subset: {g: a}\n    references:\nreferences:\noutput: {formats: html}").config
    assert (config.models["main"].subset, config.output.formats, config.references) == ({"g": ["a"]}, ["html"], {})


def test_aliases_and_merge_keys(load):
    text = START + "models:\n  a: &base {formula: y ~ g, adjust: holm}\n  b: {formula: y ~ g + x, <<: *base}"
    model = load(text).config.models["b"]
    assert (model.formula, model.adjust) == ("y ~ g + x", "holm")


def test_defaults_reach_the_models_that_use_them_spelt_as_the_formula_is(load):
    models = "models:\n  a: {formula: y ~ g + h, references: {H: own}, scale: {Y: sd}}\n  b: {formula: G ~ x}"
    config = load(START + "references: {G: top, h: top}\ncoding: {g: sum}\n" + models).config
    a, b = config.models.values()
    assert (a.dataset, a.references, a.coding, a.scale) == ("d", {"h": "own", "g": "top"}, {"g": "sum"}, {"y": "sd"})
    assert (b.references, b.coding) == ({}, {})


def test_outcomes_expand_models_their_comparisons_and_their_contents(load):
    shared = "outcomes: [sbp, heart rate, log(crp)]"
    config = load(
        f"{START}models:\n  raw: {{formula: ~ g, {shared}, title: Raw, scale: {{sbp: sd}}}}\n"
        f"  full: {{formula: ~ g + x, {shared}}}\ncomparisons: {{steps: {{models: [raw, full]}}}}\n"
        "report: {models: {raw: {figures: []}}}"
    ).config
    assert {name: model.formula for name, model in config.models.items() if name.startswith("raw")} == {
        "raw_sbp": "sbp ~ g",
        "raw_heart rate": "`heart rate` ~ g",
        "raw_log_crp": "log(crp) ~ g",
    }
    assert [model.scale for model in config.models.values()][:2] == [{"sbp": "sd"}, {}]
    assert config.models["raw_sbp"].title == "Raw: sbp"
    assert config.comparisons["steps_log_crp"].models == ["raw_log_crp", "full_log_crp"]
    assert list(config.report.models) == ["raw_sbp", "raw_heart rate", "raw_log_crp"]


def test_every_mistake_is_told_at_once_in_the_order_of_lines(load):
    text = (
        "titel: x\n" + START + "models:\n  a:\n    formula: y ~ g +\n    family: binomal\n"
        "  b:\n    formula: y ~ g\n    event: yes\n    anova: 2\n    anova: 3\n"
    )
    error = refused([], load, text)
    expected = [(1, "Did you mean 'title'"), (6, "ends"), (7, "'binomial'"), (10, "binomial"), (12, "on line 11")]
    for problem, (line, words) in zip(error.problems, expected, strict=True):
        assert f"study.yaml, line {line}: " in problem.message
        assert words in problem.message


def test_later_problems_lead_back_to_what_was_typed(load):
    found = load(
        START + "references:\n  G: a\nmodels:\n  m:\n    formula: ~ g\n    outcomes: [y, z]\n    scale:\n      Y: sd"
    )
    lines = {("references", "g"): 4, ("formula",): 7, ("scale", "y"): 10, ("coding", "g"): 6}
    for keys, line in lines.items():
        assert f"line {line}: Wrong." in str(found.locate(refusal("Wrong.", "models", "m_y", *keys)))
    located = found.locate(
        BrokenExtract(*(Problem("Wrong.", ("models", m, "references", "g")) for m in ("m_y", "m_z")))
    )
    assert isinstance(located, BrokenExtract)
    assert len(located.problems) == 1
    assert str(found.locate(located)) == str(located)


def test_a_mapping_is_read_as_its_yaml_would_be():
    dataset = {"variables": {"g": {"levels": {1: "one", 2: "two"}}}, "missing": (-99,)}
    config = load_config(
        {"datasets": {"d": dataset}, "models": {"m": {"formula": "y ~ g", "references": {"g": 2}}}}
    ).config
    assert (config.datasets["d"].variables["g"].levels, config.datasets["d"].missing) == (
        {"1": "one", "2": "two"},
        ["-99"],
    )
    refused("models.m.famly: ", load_config, {"datasets": {"d": {}}, "models": {"m": {"formula": "y ~ g", "famly": 1}}})


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("weights: w", ["`frequency: w`", "`survey: {weights: w}`", "`precision: w`"]),
        ("path: x.csv", "key of a dataset"),
        ("se: hc3", ["Did you mean 'HC3'", "cluster"]),
        ("se: {clusters: id}", "Did you mean 'cluster'"),
        ("anova: III", "whole number"),
        ("anova: 4", "at most 3"),
        ("scale: {x: centre}", "Did you mean 'center'"),
        ("scale: [x]", "must be a mapping"),
        ("coding: {g: {schema: sum}}", "needs the key `scheme`"),
        ("references:\n      g: #1", "put it in quotes"),
        ("references: {gg: a}", "Did you mean 'g'"),
        ("references: {g: a, G: b}", "twice"),
        ("subset: {g: }", "needs a value"),
        ("subset: {g: []}", "List the levels"),
        ("subset: {x: {minimum: 1}}", "Did you mean 'min'"),
        ("subset: {x: {min: 5, max: 1}}", "No value"),
        ("subset: {x: {min: nan}}", "finite"),
        ("dataset: e", "The choices are 'd'"),
        ("outcomes: [a]", "starts with `~`"),
        ("trials: n", "family: binomial"),
        ("family: binomial\n    trials: n\n    event: yes", "Remove one"),
        ("family: poisson\n    scale: {y: sd}", "cannot be scaled"),
        ("se: HC3\n    anova: 1", "classical"),
        ("title: Table 1: Results", ["line 6", "quotes"]),
        ("subset: {g: [>10]}", ["line 6", "quotes"]),
        ("subset: {g: [a, b}\n    anova: 2", ["line 6", "Close each bracket"]),
        ('title: "C:\\new\\data"', ["line 6", "single quotes"]),
        ("title: !!python/object/apply:os.getcwd []", "no YAML tags"),
        ("title: *none", "quotes"),
        ("anova: 2\n\tadjust: holm", ["line 7", "tabs"]),
        ("anova: 2\n---\ntitle: x", "second document"),
        ("anova: 2\ncomparisons: {c: {models: [main, mian]}}", "Did you mean 'main'"),
        ("anova: 2\ncomparisons: {c: {models: [main, main]}}", "twice"),
        ("anova: 2\nreport: {models: {mian: {figures: []}}}", "Did you mean 'main'"),
        ("anova: 2\nfor_each: g", "one value in each report"),
        ("anova: 2\nalpha: 95", "at most 0.5"),
    ],
)
def test_mistakes_in_a_model(load, keys, words):
    refused(words, load, f"{MODEL}    {keys}\n")


@pytest.mark.parametrize(
    ("model", "words"),
    [
        ("formula: log(y) ~ g, family: poisson", "Write y for log(y)"),
        ("formula: y ~ 0 + g, family: ordinal", "thresholds"),
        ("formula: y ~ log(x), scale: {x: center}", "above 0"),
        ("formula: y ~ x + offset(x), scale: {x: sd}", "offset"),
        ("formula: ~ g, outcomes: [a, a]", "Two models"),
        ("title: no formula", "needs the key `formula`"),
    ],
)
def test_options_that_do_not_suit_the_formula(load, model, words):
    refused(words, load, f"{START}models: {{m: {{{model}}}}}")


@pytest.mark.parametrize(
    ("keys", "words"),
    [
        ("variables: {g: {levels: [a, a]}}", "'a' twice"),
        ("variables:\n      g:\n        levels: low, high", "`[a, b]`"),
        ("variables: {g: {levels: {1: a, 1: b}}}", "given twice"),
        ("variables: {g: {levels: [a, b], type: numeric}}", "Keep one"),
        ("variables: {g: {type: factor}}", "'categorical'"),
        ("variables: {g: {label: weight, in kg}}", "quotes around text that holds a comma"),
        ("variables: {x: {range: [9, 1]}}", "[1, 9]"),
        ("variables: {x: {bands: {old: 65, young: 18}}}", "rising"),
        ("variables: {g: {otherwise: c}}", "`indicators`"),
        ("query: select 1", "both `path` and `query`"),
        ("separator: semi", "one character"),
        ("expect: {max_missing: 10}", "at most 1"),
    ],
)
def test_mistakes_in_a_dataset(load, keys, words):
    refused(words, load, f"models: {{m: {{formula: y ~ g}}}}\ndatasets:\n  d:\n    path: d.csv\n    {keys}")


def test_with_several_datasets_models_name_theirs_and_comparisons_keep_to_one(load):
    start = "datasets: {d: {path: d.csv}, e: {path: e.csv}}\n"
    refused("add `dataset:`", load, start + "models: {a: {formula: y ~ g}}")
    models = start + "models: {a: {formula: y ~ group, dataset: d}, b: {formula: y ~ x, dataset: e}}\n"
    refused("one dataset", load, models + "comparisons: {c: {models: [a, b]}}")
    refused("Did you mean 'group'", load, models + "references: {gruop: a}")


def test_a_default_passes_over_another_datasets_number_of_the_same_name(load):
    datasets = "datasets: {d: {path: ~/d.csv}, e: {path: e.csv, variables: {day: {type: numeric}}}}\n"
    models = "models: {a: {formula: y ~ day, dataset: d}, b: {formula: y ~ day, dataset: e}}\n"
    config = load(datasets + models + "references: {day: 2}").config
    assert [model.references for model in config.models.values()] == [{"day": "2"}, {}]
    assert Path(config.datasets["d"].path) == Path.home() / "d.csv"


@pytest.mark.parametrize(
    "keys",
    ["path: postgresql://u:secret@h/d", "url_env: postgresql://u:secret@h/d", "url: postgresql://u:secret@h/d: x"],
)
def test_a_password_typed_into_the_config_is_not_echoed(load, keys):
    error = refused([], load, f"models: {{m: {{formula: y ~ g}}}}\ndatasets:\n  d:\n    query: select 1\n    {keys}")
    assert "secret" not in str(error)


BOMB = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"a{n}: &a{n} [{', '.join([f'*a{n - 1}'] * 9)}]\n" for n in range(1, 12)
)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("", "is not a config"),
        ("y,g\n1,a\n", "catreport init"),
        (f"```yaml\n{MODEL}```", "backticks"),
        (BOMB, "aliases expanded"),
        ("a: &a [*a]", "&a"),
        ("a: " + "[" * 100_000, "deep"),
        ("".join(f"key{n}: x\n" for n in range(200)), "202 mistakes"),
        ("#" * 1_000_001, "bytes"),
        (START + f"models: {{m: {{formula: ~ g, outcomes: {[f'y{n}' for n in range(1001)]}}}}}", "1,000 models"),
    ],
    ids=lambda value: value[:15],
)
def test_what_is_no_config_or_is_past_a_limit(load, text, words):
    refused(words, load, text)


def test_an_absent_config(tmp_path):
    refused("absent.yaml", load_config, tmp_path / "absent.yaml")


def test_configs_and_samples_need_no_data_library():
    code = "import sys, catreport.config.load, catreport.data.sample, catreport.data.readers.sql; print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert not {"pandas", "pyarrow", "scipy", "sqlalchemy"} & set(modules)


def with_dataset(keys):
    return f"datasets:\n  d: {{{keys}}}\nmodels: {{m: {{formula: y ~ g}}}}\n"


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (with_dataset("variables: {g: {levels: [a], bands: {a: 1, b: 2}}}"), "both `levels` and `bands`"),
        (with_dataset("variables: {g: {indicators: {p: a}, from: q}}"), "takes no `from` or `range`"),
        (with_dataset("query: SELECT 1"), "`query` and `url_env` together"),
        (with_dataset("footer: 1, footer_from: Total"), "both `footer` and `footer_from`"),
        (MODEL + "    family: binomial\n    trials: y\n", "must name another column"),
        (MODEL + "    <<: plain\n", "takes an alias of a mapping"),
        (MODEL + "report: {sections: [summary, summary]}", "'summary' is listed twice"),
        (MODEL + "alpha: nan", "`alpha`"),
        (MODEL.replace("y ~", "`y z` ~"), 'needs quotes: formula: "`y z` ~ g + x"'),
        (MODEL.replace("+ x", "+ (x - x)"), "brackets with no predictor"),
        (MODEL.replace("+ x", "+ I(x^(1/2))"), "write a power as a decimal"),
        (
            MODEL.replace("y ~ g + x", "~ g\n    outcomes: [y, z]\n  more:\n    formula: ~ g + x\n    outcomes: [y, z]")
            + "comparisons: {steps: {models: [main, more]}, steps_y: {models: [main_y, more_y]}}",
            "Two comparisons would be named 'steps_y'",
        ),
    ],
    ids=lambda value: value[-25:],
)
def test_keys_that_cannot_stand_together_or_be_read(load, text, words):
    refused(words, load, text)
