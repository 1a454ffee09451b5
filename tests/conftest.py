import os

import pytest
from building import Study
from needs import require

pytest_plugins = ["macro_branches"]

# All tests in these folders are quick, but for the searches of hypothesis. Others are marked one by one.
QUICK_FOLDERS = {"api", "coding", "config", "data", "fit", "wording"}


def pytest_itemcollected(item):
    if item.path.parent.name in QUICK_FOLDERS and not getattr(item.obj, "is_hypothesis_test", False):
        item.add_marker("quick")


def pytest_runtest_setup(item):
    for mark in item.iter_markers("needs"):
        require(*mark.args)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Where everything is meant to be installed, a skip would hide a test that never runs."""
    report = yield
    if report.skipped and not hasattr(report, "wasxfail") and os.environ.get("CATREPORT_TEST_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"{report.longrepr[2]}, but CATREPORT_TEST_NO_SKIPS is set"
    return report


@pytest.fixture(autouse=True, scope="session")
def private_environment(tmp_path_factory):
    """No test reads or fills the user's own cache, takes its date from outside, or minds whose CI runs it."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("CATREPORT_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.delenv("SOURCE_DATE_EPOCH", raising=False)
        patch.delenv("CI", raising=False)
        yield


@pytest.fixture
def study(tmp_path, monkeypatch):
    """A config and its data, with a cache of their own."""
    monkeypatch.setenv("CATREPORT_CACHE", str(tmp_path / "cache"))
    return Study(tmp_path / "study")
