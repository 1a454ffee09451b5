"""Finding and compiling the macros of `sentences/`, the user's before ours."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from types import CodeType
from typing import Any

from jinja2 import Environment, Template, TemplateSyntaxError, nodes
from jinja2.exceptions import SecurityError

from catreport.errors import InputError, suggestion
from catreport.wording.bytecode import compiled

DEFINED = "defined_"
UPGRADE = "`catreport templates FOLDER` writes out the current sentences."


@contextmanager
def template_errors(overrides: Path | None) -> Iterator[None]:
    """Turns a failure inside one of the user's templates into an InputError with its file and line."""
    try:
        yield
    except InputError:
        raise
    except Exception as error:
        own = [(file, line) for file, line in _places(error) if overrides and Path(file).is_relative_to(overrides)]
        if not own:
            raise
        file, line = own[-1]
        reason = error.message if isinstance(error, TemplateSyntaxError) else error
        fault = "does what the sandbox forbids" if isinstance(error, SecurityError) else "is broken"
        raise InputError(f"{file}, line {line}: this template {fault}: {reason}") from None


def _places(error: Exception) -> Iterator[tuple[str, int]]:
    for frame, line in traceback.walk_tb(error.__traceback__):
        template = frame.f_globals.get("__jinja_template__")
        yield frame.f_code.co_filename, template.get_corresponding_lineno(line) if template else line
    if isinstance(error, TemplateSyntaxError) and error.filename:
        yield error.filename, error.lineno


def _parse(environment: Environment, file: Path) -> nodes.Template:
    try:
        source = file.read_text(encoding="utf-8-sig")
    except (OSError, UnicodeError) as error:
        raise InputError(f"{file}: this template cannot be read as UTF-8 text: {error}") from None
    tree = environment.parse(source, file.name, str(file))
    stray = (text for node in tree.body if isinstance(node, nodes.Output) for text in node.nodes)
    if text := next((text for text in stray if not isinstance(text, nodes.TemplateData) or text.data.strip()), None):
        raise InputError(f"{file}, line {text.lineno}: this text is in no macro, so it would never be said.")
    return tree


def _definitions(tree: nodes.Template) -> dict[str, nodes.Macro]:
    return {node.name: node for node in tree.body if isinstance(node, nodes.Macro)}


def _compile(environment: Environment, tree: nodes.Template, file: Path) -> CodeType:
    """Macros are defined under other names, so that a call to one goes through the topic and finds any override."""
    for macro in _definitions(tree).values():
        macro.name = DEFINED + macro.name
    code: CodeType = environment.compile(tree, file.name, str(file))
    return code


def _built_in(environment: Environment, file: Path) -> CodeType:
    return compiled(environment, file, lambda: _compile(environment, _parse(environment, file), file))


class Topic:
    """The macros of one file, as attributes."""

    def __init__(self, environment: Environment, file: Path) -> None:
        self._environment, self._file = environment, file
        self._macros: dict[str, Callable[..., str]] = {}

    def _all(self) -> dict[str, Callable[..., str]]:
        if not self._macros:
            self._add(_built_in(self._environment, self._file))
        return self._macros

    def _add(self, code: CodeType, **names: object) -> None:
        template = Template.from_code(self._environment, code, self._environment.make_globals(names))
        own = [name.removeprefix(DEFINED) for name in vars(template.make_module()) if name.startswith(DEFINED)]
        module = template.make_module({name: partial(self._call, name) for name in (*self._macros, *own)})
        self._macros |= {name: getattr(module, DEFINED + name) for name in own}

    def _call(self, name: str, /, *arguments: Any, **values: Any) -> Any:
        return self._macros[name](*arguments, **values)

    def __getattr__(self, name: str) -> Callable[..., str]:
        if name not in self._all():
            raise AttributeError(name)
        return self._macros[name]


def load(topic: Topic) -> None:
    topic._all()


def override(topic: Topic, file: Path) -> None:
    """Puts the macros of a user's file in the place of ours, which it has as `built_in`. Mistakes show at once."""
    environment = topic._environment
    tree = _parse(environment, file)
    ours, called = _definitions(_parse(environment, topic._file)), {name.name for name in tree.find_all(nodes.Name)}
    for name, macro in _definitions(tree).items():
        place = f"{file}, line {macro.lineno}"
        if name.startswith("_") or (name not in ours and name not in called):
            raise InputError(f"{place}: no sentence is called '{name}'. {suggestion(name, ours)} {UPGRADE}")
        if name in ours and [each.name for each in macro.args] != (wanted := [each.name for each in ours[name].args]):
            raise InputError(f"{place}: '{name}' must take the parameters ({', '.join(wanted)}). {UPGRADE}")
        if name in ours and len(macro.defaults) < len(ours[name].defaults):
            macro.defaults = ours[name].defaults
    replaced = Topic(environment, topic._file)
    replaced._macros = dict(topic._all())
    topic._add(_compile(environment, tree, file), built_in=replaced)
