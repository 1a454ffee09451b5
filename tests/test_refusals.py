"""What fitting, wording, assembling and rendering refuse, as a user meets it. The data are made up."""

import errno
from pathlib import Path

import numpy as np
import pytest
from analysing import results_of
from building import ONE_MODEL

from catreport.errors import InputError

NUMBERS = {name: {"type": "numeric"} for name in ("x", "y")}
ARMS = list("AB") * 10


@pytest.mark.parametrize("family", ["binomial", "poisson", "negative_binomial"])
def test_a_fit_that_stalls_gives_no_numbers(family):
    # An exposure without its logarithm: no coefficient can bring e^1900 down to a count of 1 and leave e^0 above 0.
    data = {"y": [0, 1, 1, 0, 1] * 4, "arm": ARMS, "x": np.arange(20) * 100}
    with pytest.raises(InputError, match=r"did not converge.*extreme values"):
        results_of(data, "y ~ arm + offset(x)", NUMBERS, family=family)


def test_predictors_that_are_all_zero():
    with pytest.raises(InputError, match="Every predictor is zero in every row"):
        results_of({"y": np.sin(range(20)), "x": [0] * 20}, "y ~ 0 + x", NUMBERS)


def test_robust_errors_for_a_saturated_table():
    data = {"y": [2, 5, 4, 7], "n": [9] * 4, "arm": list("AABB"), "site": list("NSNS")}
    with pytest.raises(InputError, match=r"more rows than coefficients.*se: classical"):
        results_of(data, "y ~ arm * site", {"y": NUMBERS["y"]}, family="binomial", trials="n", se="HC0")


def test_robust_errors_between_groups_that_do_not_vary():
    data = {"y": [1, 1, 1, 2, 2, 2, 2.5, 3.5, 6], "arm": list("AAABBBCCC")}
    with pytest.raises(
        InputError, match="se: HC1, 'arm' cannot be tested, as in some groups the outcome does not vary"
    ):
        results_of(data, "y ~ arm", se="HC1")


def refusal(study, files, **keys):
    """What a run says that is refused, with these files beside the config."""
    for name, content in files.items():
        (study.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (study.folder / name).write_bytes(content)
    study.configure(models=ONE_MODEL, **keys)
    said = study.run(code=2).err
    assert not (study.out / "report.html").exists()
    return " ".join(said.split())


def family(body):
    return {"mine/sentences/methods.j2": b"{% macro family(v) %}" + body + b"{% endmacro %}"}


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ({"mine/sentences/methods.j2": b"{# caf\xe9 #}"}, "methods.j2: this template cannot be read as UTF-8"),
        (family(b'<ref to="cite:nobody"/>'), "cites 'nobody', which is no known work"),
        (family(b'<ref to="plain.table.none"/>'), "refers to 'plain.table.none', which is no table or figure"),
        ({"mine/styles/custom.css": bytes([0x81, 0x8D, 0x90])}, "custom.css: this template is not text"),
    ],
)
def test_a_template_that_cannot_be_used(study, files, words):
    assert words in refusal(study, files, report={"templates": "mine"})


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"word " * 200_001, "text.md is larger than the limit"), (bytes([0x81, 0x8D, 0x90]), "text.md is not text")],
    ids=["large", "binary"],
)
def test_a_manuscript_that_cannot_be_used(study, content, words):
    assert words in refusal(study, {"text.md": content}, manuscript={"sections": ["text.md"]})


@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("text.md", {"manuscript": {"sections": ["text.md"]}}),
        ("mine/styles/custom.css", {"report": {"templates": "mine"}}),
    ],
)
def test_a_file_that_may_not_be_read(study, monkeypatch, name, keys):
    """Permissions would not stop root, so the system's refusal is put on."""
    read = Path.read_bytes

    def denied(path):
        if path.as_posix().endswith(name):
            raise PermissionError(errno.EACCES, "Permission denied", str(path))
        return read(path)

    monkeypatch.setattr(Path, "read_bytes", denied)
    said = refusal(study, {name: b" "}, **keys)
    assert Path(name).name in said and "Permission denied" in said


def test_more_appendices_than_letters_before_s(study):
    files = {f"part{number}.md": b"# Part\n\nWords.\n" for number in range(19)}
    assert "at most 18 appendices" in refusal(study, files, manuscript={"appendices": list(files)})
