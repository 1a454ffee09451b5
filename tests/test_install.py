"""catreport as a stranger installs it, far from the checkout."""

import json
import shutil
import subprocess
import sys
import sysconfig
import venv
from pathlib import Path

import pytest
from building import ONE_MODEL, PLUGIN, ROOT
from needs import has, needing

PLUGIN_PROJECT = """
[project]
name = "against-last"
version = "1"
entry-points.catreport.against_last = "against_last"
"""
SOURCES = ("catreport", "plugins", "templates")


def call(*words, cwd=None):
    ran = subprocess.run(words, cwd=cwd, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stdout + ran.stderr
    return ran.stdout


def pip(*words, cwd=None):
    """With the libraries and the setuptools that are here already, so that no network is needed."""
    return call(sys.executable, "-m", "pip", *words, "--no-deps", "--no-index", "--no-build-isolation", cwd=cwd)


@pytest.fixture
def source(tmp_path):
    folder = tmp_path / "source"
    for name in SOURCES:
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    return folder


def as_wheel(source):
    pip("wheel", source, "--wheel-dir", source / "dist")
    return next(source.glob("dist/*.whl"))


def as_git_url(source):
    git = ("git", "-c", "user.name=test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false")
    for words in (["init"], ["add", "."], ["commit", "-m", "All"]):
        call(*git, *words, cwd=source)
    return f"git+{source.as_uri()}"


@pytest.mark.parametrize("package", [as_wheel, needing(as_git_url, "git")])
@pytest.mark.needs()
def test_an_install_writes_both_reports_with_a_plugin_installed_apart(package, source, study, tmp_path, monkeypatch):
    monkeypatch.delenv("PYTHONPATH", raising=False)
    home = tmp_path / "home"
    venv.create(home)
    places = sysconfig.get_paths("venv", {"base": home, "platbase": home})
    site, python = Path(places["purelib"]), Path(places["scripts"], "python")
    # The libraries are borrowed from this environment. Its catreport is not: that hangs on a .pth file of its own.
    borrowed = {sysconfig.get_path("purelib"), sysconfig.get_path("platlib")}
    (site / "borrowed.pth").write_text("\n".join(borrowed))
    plugin = tmp_path / "plugin"
    plugin.mkdir()
    (plugin / "pyproject.toml").write_text(PLUGIN_PROJECT)
    (plugin / "against_last.py").write_text(PLUGIN, encoding="utf-8")
    for requirement in (package(source), plugin):
        pip("--python", python, "install", "--ignore-installed", requirement)
    shipped = [path.relative_to(source) for name in SOURCES for path in (source / name).rglob("*") if path.is_file()]
    source.rename(tmp_path / "gone")

    for path in shipped:
        assert (site / (path if path.parts[0] == "catreport" else f"catreport_{path}")).is_file()
    assert not (site / "plugins").exists() and not (site / "templates").exists()
    assert call(python, "-c", "import catreport; print(catreport.__file__)", cwd=study.folder).startswith(str(site))
    output = {} if has("pdf") else {"formats": ["html"]}
    study.configure(models=ONE_MODEL, coding={"arm": "against_last"}, report={"detail": "full"}, output=output)
    call(python.with_name("catreport"), "run", "study.yaml", cwd=study.folder)
    assert "<table" in study.text()
    assert not has("pdf") or study.files()["report.pdf"].startswith(b"%PDF")
    first = json.loads(study.files()["results.json"])["models"]["plain"]["coefficients"][1]
    assert first["estimate"] == pytest.approx(-10) and first["weights"] == {"arm": pytest.approx({"b": 1, "d": -1})}
    assert first["label"] == "arm: b − d" and first["meaning"] in study.text()
