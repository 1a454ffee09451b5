"""The environment of page templates, which may extend ours."""

from pathlib import Path
from typing import Any

from jinja2 import BaseLoader, ChoiceLoader, FileSystemLoader, PrefixLoader
from jinja2.environment import TemplateModule
from jinja2.sandbox import ImmutableSandboxedEnvironment

from catreport.errors import InputError
from catreport.wording.sentences import BUILT_IN, OPTIONS

ADVICE = "`catreport templates FOLDER` writes out the current templates."


class PageSandbox(ImmutableSandboxedEnvironment):
    def join_path(self, template: str, parent: str) -> str:
        """A template that names itself means the one of ours that it replaces."""
        return f"built_in/{parent}" if template in (parent, parent.rpartition("/")[2]) else template

    def getattr(self, obj: Any, attribute: str) -> Any:
        """A file of the user's that lacks a macro fails in the template that imports it, which may be ours."""
        if isinstance(obj, TemplateModule) and not hasattr(obj, attribute):
            file = Path(str(self.get_template(str(obj.__name__)).filename))
            if not file.is_relative_to(BUILT_IN):
                hint = f"{file}: this template has no macro '{attribute}'. {ADVICE}"
                return self.undefined(hint, exc=InputError)  # type: ignore[arg-type]
        return super().getattr(obj, attribute)


def sandbox(overrides: Path | BaseLoader | None = None, **options: Any) -> PageSandbox:
    """An environment that looks in the user's folder first, then in ours, which is also there as `built_in/`."""
    ours = FileSystemLoader(BUILT_IN)
    theirs = FileSystemLoader(overrides) if isinstance(overrides, Path) else overrides
    loaders = [PrefixLoader({"built_in": ours}), *([theirs] if theirs else []), ours]
    return PageSandbox(loader=ChoiceLoader(loaders), **(OPTIONS | options))
