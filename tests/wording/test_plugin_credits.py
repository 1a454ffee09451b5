import pytest
from reporting import WORDING

from catreport.wording.text import plain

DIGEST = "0123456789abcdef" * 4


@pytest.mark.parametrize(
    ("plugin", "brief", "said"),
    [
        (
            {"kind": "package", "name": "lab-codes", "version": "1.2", "schemes": ["a", "b", "c"]},
            False,
            "The coding schemes “a”, “b”, and “c” came from the plugin lab-codes 1.2.",
        ),
        (
            {"kind": "file", "name": "own.py", "sha256": DIGEST, "schemes": ["a", "b"]},
            True,
            "The coding schemes “a” and “b” came from the plugin own.py (SHA-256 0123456789ab).",
        ),
        (
            {"kind": "object", "name": "a", "sha256": DIGEST, "schemes": ["a"]},
            False,
            f"The coding scheme “a” was defined in the analysis code (SHA-256 of its weights {DIGEST}).",
        ),
    ],
)
def test_a_plugin_is_credited_with_its_schemes(plugin, brief, said):
    assert plain(WORDING.say("appendix.plugin", plugin=plugin, brief=brief)) == said
