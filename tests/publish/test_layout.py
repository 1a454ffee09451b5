import re
import unicodedata

from hypothesis import given, settings
from hypothesis import strategies as st

from catreport.publish.folder_layout import group_folders

AWKWARD = ["..", ".", "../up", "/etc", "C:\\x", "a/b", "a b", "a-b", "a_b", "A_B", "CON", "nul", "Com1", "index.html"]
AWKWARD += ["history", "Earlier", ".catreport", "é", "e\u0301", "ß", "SS", "x" * 300, "x" * 301, "東京" * 99, "\n", "-"]


def test_plain_names_stay_as_they_are():
    names = ["North", "site-07", "12", "Zürich", "東京", "a_b"]
    assert group_folders(names) == {name: name for name in names}


def test_an_altered_name_does_not_depend_on_the_other_groups():
    assert group_folders(["a/b"])["a/b"] == group_folders(["a b", "a-b", "a/b"])["a/b"]
    assert group_folders(["St. Mary's"])["St. Mary's"].startswith("St-Mary-s--")


@settings(derandomize=True, deadline=None, max_examples=100)
@given(st.lists(st.text(min_size=1), unique=True))
def test_folders_are_safe_and_distinct(names):
    names = list({*names, *AWKWARD})
    names = list({*names, *group_folders(names).values()})  # a group named like another's folder
    folders = group_folders(names).values()
    assert len({unicodedata.normalize("NFD", folder).casefold() for folder in folders}) == len(names)
    for folder in folders:
        assert re.fullmatch(r"\w[\w-]*", folder) and len(folder.encode()) < 255
        assert folder.lower() not in ("con", "nul", "com1", "history", "earlier")
