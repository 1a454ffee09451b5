"""Sentence templates: jinja2 macros in `sentences/`, whose few tags become styled runs."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from html import unescape
from importlib.resources import files
from pathlib import Path
from typing import Any

from jinja2 import StrictUndefined
from jinja2.sandbox import ImmutableSandboxedEnvironment
from markupsafe import Markup

from catreport.errors import InputError, suggestion
from catreport.wording.filters import STYLES, TESTS, filters
from catreport.wording.macros import Topic, load, override, template_errors
from catreport.wording.text import Run, Text

TAG = re.compile(rf'<(/?)({"|".join(STYLES)})>|<ref to="([^"]*)"/>')
BUILT_IN = Path(str(files("catreport_templates")))
OPTIONS: dict[str, Any] = {
    "autoescape": True,
    "trim_blocks": True,
    "lstrip_blocks": True,
    "auto_reload": False,
    "undefined": StrictUndefined,
}
OPEN_TO_SENTENCES = (
    "builtins",
    "markupsafe",
    "jinja2.runtime",
    "jinja2.utils",
    "catreport.wording",
    "catreport.claims",
    "catreport.document",
)


class SentenceSandbox(ImmutableSandboxedEnvironment):
    """Sentences are handed objects of ours, and must not get from those to a path, the config or the environment."""

    @cached_property
    def _verdicts(self) -> dict[tuple[type, str], bool]:
        """They follow from an object's type and the name alone, and jinja2 is slow to reach one."""
        return {}

    def is_safe_attribute(self, obj: Any, attr: str, value: Any) -> bool:
        if (key := (type(obj), attr)) not in self._verdicts:
            module = type(obj).__module__
            is_open = module.startswith(OPEN_TO_SENTENCES) and module != __name__
            self._verdicts[key] = is_open and super().is_safe_attribute(obj, attr, value)
        return self._verdicts[key]


def _tidy(markup: str) -> str:
    """A template's line break is a space, except before punctuation."""
    joined = re.sub(r" *\n[ \n]*(?=[,.;:)](?!\w))", "", markup.replace("\t", " "))
    return " ".join(filter(None, joined.replace("\n", " ").split(" ")))


@lru_cache(maxsize=4096)
def styled(markup: str) -> Text:
    """Runs from a template's output. Users' text was escaped on its way in, so it can hold no tag."""
    markup = _tidy(markup)
    runs, position = [], 0
    style: dict[str, Any] = {}
    for tag in TAG.finditer(markup):
        runs.append(Run(unescape(markup[position : tag.start()]), **style))
        closing, name, target = tag.groups()
        if name:
            style[STYLES[name]] = not closing
        else:
            runs.append(Run("", target=unescape(target), **style))
        position = tag.end()
    runs.append(Run(unescape(markup[position:]), **style))
    return tuple(run for run in runs if run.text or run.target)


class Wording:
    """Says things: `say("figures.means_title", ...)` calls the macro `means_title` of `sentences/figures.j2`.

    A macro calls those of its own file by name, and any other as `topic.name(...)`.
    """

    def __init__(self, overrides: Path | None = None, decimals: int = 2) -> None:
        self.overrides, self.decimals = overrides, decimals
        self.environment = SentenceSandbox(optimized=False, **OPTIONS)
        self.environment.filters.update(filters(decimals))
        self.environment.tests.update(TESTS)
        self.topics = {file.stem: Topic(self.environment, file) for file in BUILT_IN.glob("sentences/*.j2")}
        self.environment.globals.update(self.topics)
        self._said: dict[object, Markup] = {}
        for file in sorted(overrides.glob("sentences/[!.]*.j2")) if overrides else []:
            if file.stem not in self.topics:
                raise InputError(f"{file}: no sentences go by this name. {suggestion(file.stem, sorted(self.topics))}")
            with template_errors(overrides):
                override(self.topics[file.stem], file)

    def warm_up(self) -> Iterator[None]:
        """Does in small steps what `say` would do later, for a caller that has time to spare. Stop at any step."""
        for topic in self.topics.values():
            load(topic)
            yield

    def phrase(self, name: str, /, **values: Any) -> Markup:
        """A macro's words as markup, to be handed to another macro."""
        # Words that depend on plain values alone, such as a column's head, are said once.
        key = (name, *values.items()) if all(type(value) in (str, float, bool) for value in values.values()) else None
        if key in self._said:
            return self._said[key]
        topic, macro = name.split(".")
        with template_errors(self.overrides):
            said = Markup(_tidy(str(getattr(self.topics[topic], macro)(**values))))
        if key:
            self._said[key] = said
        return said

    def say(self, name: str, /, **values: Any) -> Text:
        return styled(str(self.phrase(name, **values)))
