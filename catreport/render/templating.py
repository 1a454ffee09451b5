"""Fills page templates, the user's or ours."""

from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import BaseLoader, Environment, TemplateNotFound
from jinja2.loaders import split_template_path

from catreport.config.decoding import encoding_of
from catreport.errors import InputError
from catreport.render.title_page import affiliations, byline
from catreport.wording.macros import template_errors
from catreport.wording.page_sandbox import sandbox
from catreport.wording.sentences import BUILT_IN

SHARED = {"kind_of": lambda item: type(item).__name__, "byline": byline, "affiliations": affiliations}


class UsersLoader(BaseLoader):
    """Reads the user's folder as any editor saves it, and speaks up about a file there that cannot take effect."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def get_source(self, environment: Environment, template: str) -> tuple[str, str, None]:
        file = self.folder.joinpath(*split_template_path(template))
        if not file.is_file():
            astray = self.folder / file.name
            if astray.is_file() and (BUILT_IN / template).exists():
                raise InputError(f"{astray}: this template would not be used. Move it to {file}.")
            raise TemplateNotFound(template)
        try:
            content = file.read_bytes()
        except OSError as error:
            raise InputError(f"{file}: this template cannot be read: {error.strerror}.") from error
        if not (encoding := encoding_of(content)):
            raise InputError(f"{file}: this template is not text. Save it as UTF-8.")
        return content.decode(encoding).removeprefix("\ufeff"), str(file), None


def fill(name: str, overrides: Path | None, values: dict[str, Any], **options: Any) -> str:
    # The user's are compiled afresh, as they may have been edited since the last report of this process.
    environment = sandbox(UsersLoader(overrides), **options) if overrides else _built_in(**options)
    with template_errors(overrides):
        return environment.get_template(name).render(SHARED | values) + "\n"


@cache
def _built_in(**options: Any) -> Environment:
    return sandbox(**options)
