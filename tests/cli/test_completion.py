import subprocess

import pytest
from building import command

from catreport.cli import COMMANDS
from catreport.cli.completion_command import SHELLS


@pytest.mark.quick
@pytest.mark.parametrize("shell", SHELLS)
def test_each_shells_script_knows_the_commands_and_options(shell):
    ran = command("completion", shell)
    assert ran.code == 0 and all(word in ran.out for word in (*COMMANDS, "watch", "outcome", "docx"))


@pytest.mark.needs("bash")
@pytest.mark.parametrize(
    ("typed", "completed"),
    [("ch", "check"), ("run stu", "study.yaml"), ("run study.yaml --wa", "--watch"), ("run --format d", "docx")],
)
def test_bash_completes(study, typed, completed):
    script = f"""{command("completion", "bash").out}
        COMP_WORDS=(catreport {typed}) COMP_CWORD={len(typed.split())}
        _shtab_catreport
        echo "${{COMPREPLY[@]}}"
    """
    assert subprocess.check_output(["bash"], input=script, text=True, cwd=study.folder).split() == [completed]
