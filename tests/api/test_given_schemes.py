"""Schemes as objects, and what a report says of its plugins."""

import hashlib
import json

import numpy as np
import pandas as pd
import pytest
from building import PLUGIN, simulate

import catreport
from catreport import Codes, Scheme

FRAME = pd.DataFrame(simulate())


def against(position):
    return Scheme("mine", "Level − one level.", lambda levels: Codes(np.delete(np.eye(len(levels)), position, 1)))


def coded(scheme, **keys):
    return {"models": {"m": {"formula": "score ~ arm", "coding": {"arm": scheme}}}, **keys}


def test_a_scheme_is_a_value_or_a_plugin_and_needs_no_pickling():
    scheme = against(2)
    for config, options in [
        (coded(scheme), {"jobs": 2}),
        (coded({"scheme": scheme}), {"plugins": [scheme]}),
        (coded("mine"), {"plugins": scheme}),
    ]:
        assert catreport.run(config, FRAME, **options).coefficients["estimate"].tolist() == pytest.approx([20, -10, -8])


def test_a_redefined_scheme_is_never_served_the_last_result(study):
    study.configure(coding={"arm": "mine"})
    digests = []
    for position, intercept in [(2, 20), (1, 12), (2, 20)]:
        report = catreport.run(study.config, plugins=against(position))
        assert report.coefficients["estimate"][0] == pytest.approx(intercept) and report.results == study.json()
        (plugin,) = report.results["provenance"]["plugins"]
        digests.append(plugin.pop("sha256"))
        assert plugin == {"kind": "object", "name": "mine", "schemes": ["mine"]} and digests[-1][:12] in report.html
    assert digests[0] == digests[2] != digests[1]
    assert "no coding scheme 'mine'" in study.run(code=2).err


@pytest.mark.parametrize(
    ("scheme", "plugins", "message"),
    [
        (against(0), [against(1)], "Two different schemes are called 'mine'"),
        (Scheme("sum", "", print), [], "both offer a scheme 'sum'"),
        (Scheme("bad", "", lambda levels: 1 / 0), [], r"models\.m\.coding\.arm: .*ZeroDivisionError"),
        ("sum", against, "not a function"),
    ],
)
def test_mistakes_with_schemes_are_told(scheme, plugins, message):
    with pytest.raises(catreport.InputError, match=message):
        catreport.run(coded(scheme), FRAME, plugins=plugins)


def test_a_file_is_named_with_its_hash_and_without_its_folder(study, tmp_path):
    (file := study.folder / "own_codes.py").write_text(PLUGIN, encoding="utf-8")
    study.configure(coding={"arm": "against_last"}, report={"detail": "full"})
    report, digest = catreport.run(study.config, plugins=[file, against(0)]), hashlib.sha256(file.read_bytes())
    named = {"kind": "file", "name": file.name, "schemes": ["against_last"], "sha256": digest.hexdigest()}
    assert study.json()["provenance"]["plugins"] == [named]
    assert report.html.count(file.name) == 3 and digest.hexdigest() in str(report.paragraphs["appendix"])
    assert not any(json.dumps(str(tmp_path))[1:-1].encode() in content for content in study.files().values())


def test_a_package_is_named_with_its_version_only_if_it_is_used(tmp_path, monkeypatch):
    (tmp_path / "lab_codes.py").write_text(PLUGIN, encoding="utf-8")
    (record := tmp_path / "lab_codes-1.4.dist-info").mkdir()
    (record / "METADATA").write_text("Metadata-Version: 2.1\nName: lab-codes\nVersion: 1.4\n")
    (record / "entry_points.txt").write_text("[catreport]\nlab = lab_codes\n")
    monkeypatch.syspath_prepend(tmp_path)
    report = catreport.run(coded("against_last"), FRAME)
    named = {"kind": "package", "name": "lab-codes", "schemes": ["against_last"], "version": "1.4"}
    assert report.results["provenance"]["plugins"] == [named]
    assert str(report.paragraphs["analysis"]).endswith("“against_last” came from the plugin lab-codes 1.4.")
    assert "plugins" not in catreport.run(coded("sum"), FRAME).results["provenance"]
