"""Nothing of one person can be found in a private folder. Each search is shown to succeed without the key."""

import io
import re
import zipfile

import numpy as np
import pytest
from analysing import analysed, planned
from private_studies import PRIVACY, people, private, visits
from reporting import DATA, report_of

from catreport.config.load import load_config
from catreport.data.dataset import load_dataset
from catreport.data.disclosure.guarding import guarded
from catreport.data.sampling import draw_sample
from catreport.document.blocks import Figure
from catreport.document.drawing import Label, Markers

ROW = 1_373  # of the file
PLANTED = {
    "score": r"731[.,]?59",
    "age": r"(?<![\d.])187\.4",
    "id": "ZEBRA",
    "left out id": "OKAPI",
    "left out level": "QUAGGA",
    "mark": r"(?<![\d.])-9999|−9,?999",
    "row": rf"[>{{\[,:]{ROW}[<\],}}]|(Rows?|and|,) 1,?373\b",  # in a label, in JSON or in a sentence
}


def contents(folder):
    """Of every file, hidden ones included, and of every part of a Word file."""
    for path in (path for path in folder.rglob("*") if path.is_file()):
        content = path.read_bytes()
        if path.suffix == ".docx":
            with zipfile.ZipFile(io.BytesIO(content)) as parts:
                content = b"".join(map(parts.read, parts.namelist()))
        yield path.name + re.sub(r"\b[0-9a-f]{64}\b", "", content.decode(errors="ignore"))


def plant(study, detail="full", **keys):
    frame = people(1_500)
    frame.loc[ROW - 2, ["id", "age", "score"]] = "ZEBRA", 187.4, 731.59
    frame.loc[7, "id"], frame.loc[8, "arm"], frame.loc[9, "score"] = "OKAPI", "QUAGGA", -9999
    study.write(frame.to_dict("records"))
    rows = {"subset": {"arm": {"not": ["QUAGGA"]}}}
    dataset = {"path": "data.csv", "id": "id", "exclude": {"withdrew": {"id": ["OKAPI"]}}}
    study.configure(
        datasets={"trial": dataset | {"variables": {"score": {"missing": ["-9999"]}}}},
        models={
            "plain": {"formula": "score ~ arm + age", **rows},
            "crossed": {"formula": "score ~ arm + sex * age + age * dose", **rows},
        },
        comparisons={"both": {"models": ["plain", "crossed"]}},
        descriptives={"one": {"model": "plain", "by": "arm", "variables": ["age", "score"], "median": ["age"]}},
        correlations={"r": {"model": "plain", "variables": ["age", "dose", "score"]}},
        report={"detail": detail},
        output={"formats": ["html", "tex"], "figures": ["svg"], "tables": True, "history": 3},
        **keys,
    )


def found_in(*folders):
    texts = [*contents(folder) for folder in folders]
    return {name for name, pattern in PLANTED.items() if any(re.search(pattern, text) for text in texts)}


@pytest.mark.needs("pdf", "font")
def test_nothing_planted_reaches_the_folder_or_the_cache(study, tmp_path):
    plant(study, privacy=PRIVACY)
    study.run()
    plant(study, "short", privacy=PRIVACY)  # as Word takes its time over each figure
    study.run("--format", "docx")
    assert {"report.html", "report.docx", "report.tex"} <= {name.rpartition("/")[2] for name in study.files()}
    assert found_in(study.out, *tmp_path.glob("cache/build-*")) == set()


def test_without_the_key_the_search_finds_it(study):
    plant(study)
    study.run("--format", "html")
    assert found_in(study.out) == PLANTED.keys() - {"id"}  # which no report ever gives


def numbers_in(value):
    if isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from numbers_in(each)
    elif isinstance(value, float):
        yield value


def with_gaps(frame):
    frame.loc[::4, "age"] = None
    return frame


KINDS = {
    "linear": (people(), {"formula": "score ~ sex * age + arm", "scale": {"age": "sd"}}, {}),
    "curved": (people(), {"formula": "log(score) ~ age + I(age^2) + age * dose"}, {}),
    "logistic": (people(240), {"formula": "ill ~ arm + age", "family": "binomial", "risks": True}, {}),
    "ordinal": (
        people(240).assign(grade=np.arange(240) // 80),
        {"formula": "grade ~ sex + age", "family": "ordinal"},
        {},
    ),
    "counts": (
        people().assign(n=np.arange(120) % 7),
        {"formula": "n ~ arm + offset(log(age))", "family": "poisson"},
        {},
    ),
    "mixed": (visits(), {"formula": "score ~ visit + age + (1 | id)"}, {"id": "id"}),
    "within": (visits(), {"formula": "score ~ visit * sex", "within": ["visit"]}, {"id": "id"}),
    "survey": (people(), {"formula": "score ~ arm * age"}, {"survey": {"weights": "dose"}}),
    "frequencies": (people().assign(n=np.arange(120) % 2 + 1), {"formula": "score ~ arm + age"}, {"frequency": "n"}),
    "imputed": (with_gaps(people()), {"formula": "score ~ arm + age", "impute": {"copies": 3}}, {}),
}


def analysis_of(frame, model, dataset, **keys):
    config = load_config({"datasets": {"data": dataset}, "models": {"main": model}, **keys}).config
    data = guarded(config, {"data": load_dataset(config, "data", DATA, frame)})["data"]
    return analysed(*planned({"main": draw_sample(data, "main", config.models["main"])}, config))


@pytest.mark.parametrize("kind", KINDS)
def test_no_number_of_any_kind_of_model_is_a_rows_own_and_no_estimate_changes(kind):
    frame, model, dataset = KINDS[kind]
    values = frame[["age", "dose", "score"]].to_numpy().ravel()
    values = values[np.abs(values * 100 - np.round(values * 100)) > 0.05]  # a round number is anyone's

    def shared(analysis):
        return np.intersect1d(np.round([*numbers_in(analysis)], 9), values.round(9))

    plain, screened = analysis_of(frame, model, dataset), analysis_of(frame, model, dataset, privacy=PRIVACY)
    assert len(shared(plain))
    assert len(shared(screened)) == 0
    for table in ("n", "fit", "coefficients", "terms", "means", "probabilities", "pairwise", "slopes", "random"):
        assert screened["results"][table] == plain["results"][table]


@pytest.mark.parametrize("kind", KINDS)
def test_every_kind_of_model_gets_a_whole_report_with_few_markers(kind):
    frame, model, dataset = KINDS[kind]
    report = private(frame, model, dataset=dataset, report={"detail": "full"})
    assert "To protect confidentiality, every group described has at least five members" in report.text
    assert not re.search(r"\brange \d|\bRows? [−\d]", report.text)
    assert "main.diagnostics" in report.keys
    for figure in report.of(Figure):
        markers = sum(len(mark.centres) // 2 for mark in figure.drawing.marks if isinstance(mark, Markers))
        assert markers <= 39 + 13  # the most quantiles and bins


def drawn(report):
    """Each figure's words, and its coordinates to a hundredth of a point."""

    def shape(mark):
        if isinstance(mark, Label):
            return mark.text
        return [np.round(each, 2).tolist() for each in ([mark.centres] if isinstance(mark, Markers) else mark.traces)]

    return {figure.key: (figure.alt, [*map(shape, figure.drawing.marks)]) for figure in report.of(Figure)}


def test_drawings_do_not_depend_on_the_extremes_of_a_number():
    """Two studies with the same sums of squares and products, and other extremes, must look the same."""
    first = people()
    low, high = first.nsmallest(3, "age").index, first.nlargest(3, "age").index
    first.loc[low, "age"], first.loc[high, "age"] = [5.0, 9.0, 10.0], [70.0, 71.0, 75.0]
    first.loc[[*low, *high], ["arm", "score"]] = "a", 60.0
    second = first.copy()
    second.loc[low, "age"], second.loc[high, "age"] = [6.0, 7.0, 11.0], [69.0, 73.0, 74.0]

    def figures(make, frame):
        return drawn(make(frame, "score ~ arm * age", report={"figures": ["means", "slopes"]}))

    assert figures(report_of, first) != figures(report_of, second)
    assert figures(private, first) == figures(private, second)


def test_residuals_are_drawn_without_their_tails():
    frame = people()
    frame.loc[0, "score"] += 15
    summary = analysis_of(frame, {"formula": "score ~ arm + age"}, {}, privacy=PRIVACY)["plots"]["residuals"]
    own = np.sort(analysis_of(frame, {"formula": "score ~ arm + age"}, {})["plots"]["points"]["standardized"])
    shown = np.array([*summary["standardized"], *(q for each in summary["bins"] for q in each["quartiles"])])
    assert own[4] - 0.05 <= shown.min() < shown.max() <= own[-5] + 0.05
    assert np.array_equal(shown, shown.round(1))
    assert 2 <= len(summary["bins"]) <= 120 // 20
