import pytest
from analysing import plan_of, simulated

from catreport.cli import main
from catreport.coding.registry import load_schemes
from catreport.errors import InputError

HEAD = "import numpy as np\nfrom catreport.coding.scheme import *\n"


def plugin(tmp_path, build, name="mine"):
    path = tmp_path / "my_plugin.py"
    offer = f"[Scheme({name!r}, 'A test.', lambda levels: {build})]"
    path.write_text(f"{HEAD}@hookimpl\ndef catreport_schemes():\n    return {offer}\n")
    return path


@pytest.mark.parametrize(
    ("build", "words"),
    [
        ("1 / 0", "ZeroDivisionError"),
        ("np.eye(3)", "Return Codes"),
        ("Codes(np.eye(3))", r"shape \(3, 3\)"),
        ("Codes([[0, 0], [1, 2], [2, 4]])", "column 2 .* singular"),
        ("Codes([[0, 0], [1, 0], [0, np.nan]])", "not a finite number"),
        ("Codes([['a', 'b']])", "ValueError"),
        ("Codes(np.eye(3)[:, 1:], names=['one'])", "1 names for 2"),
        ("Hypotheses([[1, -1, 0]], intercept=[1, 1, 1])", "sum to one"),
        ("Hypotheses([[1, -1, 0], [0, 1, -1], [1, 0, -1]])", "hypothesis 3"),
    ],
)
def test_a_faulty_scheme_gets_an_error_that_names_its_plugin(tmp_path, build, words):
    schemes = load_schemes([plugin(tmp_path, build)])
    with pytest.raises(InputError, match=words) as caught:
        plan_of(simulated(0), "y ~ b", schemes=schemes, coding={"b": "mine"})
    assert "my_plugin.py" in str(caught.value)


def test_a_name_in_use_is_refused_with_both_plugins(tmp_path):
    with pytest.raises(InputError, match=r"catreport_plugins\.reference.*my_plugin\.py.*'Dummy'"):
        load_schemes([plugin(tmp_path, "None", name="Dummy")])


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def broken(:", "SyntaxError"),
        ("raise SystemExit(0)", "SystemExit"),
        ("def catreport_schemes(): return []", "@hookimpl"),
        (f"{HEAD}@hookimpl\ndef catreport_schemes(): return 'mine'", "list of Scheme"),
        (f"{HEAD}@hookimpl\ndef catreport_schemes(): pass", "list of Scheme"),
        (f"{HEAD}@hookimpl\ndef catreport_schemes(): 1 / 0", r"ZeroDivisionError.*odd\.py, line 4"),
        (f"{HEAD}@hookimpl\ndef catreport_schemes(levels): pass", r"\n.*levels"),
    ],
)
def test_a_file_that_is_no_plugin_is_named(tmp_path, source, words):
    (tmp_path / "odd.py").write_text(source)
    with pytest.raises(InputError, match=rf"odd\.py.*{words}"):
        load_schemes([tmp_path / "odd.py"])


def test_a_local_plugin_does_not_outlive_its_run(tmp_path):
    assert "mine" in load_schemes([plugin(tmp_path, "None")]).offers
    assert "mine" not in load_schemes().offers


def test_the_command_lists_schemes_and_shows_what_a_strangers_codes_estimate(tmp_path, capsys):
    path = str(plugin(tmp_path, "Codes([[0, 0], [2, 0], [0, 1]])"))
    assert main(["schemes", "--plugin", path]) == 0
    assert {"mine", "helmert", "sum,"} <= {line.split()[0] for line in capsys.readouterr().out.splitlines()}
    assert main(["schemes", "mine", "--levels", "low,mid,high", "--plugin", path]) == 0
    printed = capsys.readouterr().out
    assert ["b1", "−1/2", "1/2", "0"] in [line.split() for line in printed.splitlines()]
    assert "Half the difference" in printed


def test_an_absent_plugin_is_named(tmp_path):
    with pytest.raises(InputError, match=r"absent\.py' does not exist"):
        load_schemes([tmp_path / "absent.py"])


def test_a_plugin_may_implement_the_hook_under_other_names(tmp_path):
    hook = "@hookimpl(specname='catreport_schemes')\ndef {0}(): return [Scheme('{0}', 'A test.', print)]\n"
    (path := tmp_path / "two.py").write_text(HEAD + hook.format("one") + hook.format("two"))
    schemes = load_schemes([path])
    assert [schemes.find(name).plugin for name in ("one", "two")] == [str(path)] * 2
    assert {"two.py", "ordered.py"} <= {source.name for source in schemes.sources}
