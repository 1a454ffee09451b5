"""`pytest --macro-branches` fails unless the tests that it runs reach every branch of every sentence's macro."""

from functools import cache

import pytest
from jinja2 import nodes, pass_context

from catreport.wording import macros
from catreport.wording.sentences import BUILT_IN, Wording

REACHED = set()


@pass_context  # so that jinja2 does not call it while compiling
def reached(_, value, branch):
    REACHED.add(branch)
    return value


def probed(environment, file):
    """The file's tree with a probe in each branch, and the branches' names."""
    tree, branches = macros._parse(environment, file), []

    def probe(value, node, kind):
        branches.append(f"{file.name}:{node.lineno} {kind} #{len(branches)}")
        return nodes.Filter(value, "reached", [nodes.Const(branches[-1])], [], None, None, lineno=node.lineno)

    for node in list(tree.find_all((nodes.Macro, nodes.If, nodes.For, nodes.CondExpr))):
        for field in ("expr1", "expr2", "body", "else_"):
            part = getattr(node, field, None)
            if isinstance(part, nodes.Expr):
                setattr(node, field, probe(part, part, field))
            elif part:
                part.insert(0, nodes.ExprStmt(probe(nodes.Const(""), part[0], field), lineno=part[0].lineno))
    return tree.set_environment(environment), branches


def pytest_addoption(parser):
    parser.addoption("--macro-branches", action="store_true", help=__doc__)


def pytest_configure(config):
    if not config.getoption("--macro-branches"):
        return
    environment = Wording().environment
    environment.filters["reached"] = reached
    code_of = cache(lambda file: macros._compile(environment, probed(environment, file)[0], file))

    unprobed = macros._built_in

    def built_in(environment, file):
        if not file.is_relative_to(BUILT_IN):  # a test of the bytecode's cache
            return unprobed(environment, file)
        environment.filters["reached"] = reached
        return code_of(file)

    macros._built_in = built_in


@pytest.hookimpl(optionalhook=True)
def pytest_testnodedown(node):
    REACHED.update(getattr(node, "workeroutput", {}).get("reached", ()))


def pytest_sessionfinish(session):
    config = session.config
    if hasattr(config, "workeroutput"):
        config.workeroutput["reached"] = list(REACHED)
    elif config.getoption("--macro-branches"):
        environment = Wording().environment
        branches = [*probed(environment, file)[1] for file in sorted(BUILT_IN.glob("sentences/*.j2"))]
        missed = [branch for branch in branches if branch not in REACHED]
        print("", *missed, f"{len(missed)} of {len(branches)} branches of macros were not reached.", sep="\n")
        session.exitstatus = session.exitstatus or int(bool(missed))
