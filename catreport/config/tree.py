"""A config as nested mappings, lists and text, with the line of each key.

Every scalar stays text, so that `No` and `01` are what was typed. A key with nothing after it holds None.
"""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

import yaml

from catreport import limits
from catreport.config.spelling import tidy
from catreport.errors import InputError, KeyPath, Problem, refusal

TOO_DEEP = f"The config is nested more than {limits.CONFIG_DEPTH} deep, which is the limit."
PATH_KEYS = ("path", "catalog", "dir", "templates")
TOO_LARGE = f"The config holds more than {limits.CONFIG_VALUES:,} values, aliases expanded, which is the limit."


@dataclass
class Tree:
    data: Any = None
    lines: dict[KeyPath, int] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)  # mistakes that do not stop the reading


def from_mapping(source: Mapping[Any, Any]) -> Tree:
    return Tree(_Copier().copy(source, ()))


def from_yaml(text: str, file: str) -> Tree:
    # Text that is copied from a web page may have no-break spaces where YAML needs plain ones.
    text = re.sub("(?m)(^|(?<=[:,-]))[ \xa0]+", lambda spaces: " " * len(spaces[0]), text)
    builder = _Builder(yaml.parse(text, Loader=yaml.BaseLoader))
    try:
        return builder.document()
    except yaml.MarkedYAMLError as error:
        raise InputError(_syntax_message(error, text.splitlines(), file)) from None
    except yaml.reader.ReaderError as error:
        line = text.count("\n", 0, error.position) + 1
        raise InputError(f"{file}, line {line}: Remove the control character U+{error.character:04X}.") from None
    except InputError as error:
        raise InputError(f"{file}, line {builder.line}: {error}") from None


class _Copier:
    """Copies a value with its scalars as text, within the limits."""

    def __init__(self) -> None:
        self.values = 0

    def count(self, at: KeyPath) -> None:
        self.values += 1
        if len(at) > limits.CONFIG_DEPTH:
            raise refusal(TOO_DEEP)
        if self.values > limits.CONFIG_VALUES:
            raise refusal(TOO_LARGE)

    def copy(self, value: Any, at: KeyPath) -> Any:
        self.count(at)
        if isinstance(value, Mapping):
            return {tidy(str(key)): self.copy(item, (*at, str(key))) for key, item in value.items()}
        if isinstance(value, list | tuple | range):
            return [self.copy(item, (*at, index)) for index, item in enumerate(value)]
        return None if value is None else str(value)


class _Builder(_Copier):
    """Builds from the parser's events, which is where lines, repeated keys and aliases can be seen."""

    def __init__(self, events: Iterator[yaml.Event]) -> None:
        super().__init__()
        self.events = events
        self.line = 1
        self.anchors: dict[str, Any] = {}
        self.tree = Tree()

    def next(self) -> yaml.Event:
        event = next(self.events)
        self.line = event.start_mark.line + 1 if event.start_mark else self.line
        return event

    def document(self) -> Tree:
        while not isinstance(event := self.next(), yaml.StreamEndEvent):
            if isinstance(event, yaml.NodeEvent) and (data := self.value(event, ())) is not None:
                if self.tree.data is not None:
                    raise refusal("A second document starts here. Remove the `---` above it.")
                self.tree.data = data
        return self.tree

    def value(self, event: yaml.Event, at: KeyPath) -> Any:
        self.count(at)
        if isinstance(event, yaml.AliasEvent):
            if event.anchor not in self.anchors:
                raise refusal(f"No `&{event.anchor}` stands above `*{event.anchor}`. If it is text, put it in quotes.")
            return self.copy(self.anchors[event.anchor], at)
        if getattr(event, "tag", None) not in (None, "tag:yaml.org,2002:str"):
            raise refusal("A config takes no YAML tags. Put text that starts with `!` in quotes.")
        value: Any
        if isinstance(event, yaml.ScalarEvent):
            value = self.scalar(event, at)
        else:
            value = self.mapping(at) if isinstance(event, yaml.MappingStartEvent) else self.sequence(at)
        if anchor := getattr(event, "anchor", None):
            self.anchors[anchor] = value
        return value

    def scalar(self, event: yaml.ScalarEvent, at: KeyPath) -> str | None:
        # In double quotes, the Windows path data\new.csv holds a line break.
        is_path = event.style == '"' and (event.value.endswith(".md") or (at and at[-1] in PATH_KEYS))
        if is_path and re.search("[\t\n\r\x85\u2028\u2029]", event.value):
            raise refusal("Inside double quotes, a backslash starts a special character. Write `/` between folders.")
        if re.search("[\0-\b\v\f\x0e-\x1f\ud800-\udfff]", event.value):
            raise refusal("Inside double quotes, a backslash starts a special character. Use single quotes.")
        return event.value if event.value or event.style else None

    def sequence(self, at: KeyPath) -> list[Any]:
        items: list[Any] = []
        while not isinstance(event := self.next(), yaml.SequenceEndEvent):
            self.tree.lines[*at, len(items)] = self.line
            items.append(self.value(event, (*at, len(items))))
        return items

    def mapping(self, at: KeyPath) -> dict[str, Any]:
        own: dict[str, Any] = {}
        while not isinstance(event := self.next(), yaml.MappingEndEvent):
            if not isinstance(event, yaml.ScalarEvent):
                raise refusal("A key must be text. Put text that starts with `{`, `[` or `*` in quotes.")
            key = tidy(self.scalar(event, at) or "")
            if key in own:
                first = self.tree.lines[*at, key]
                message = f"`{key}` is given twice, here and on line {first}. Rename or remove one."
                self.tree.problems.append(Problem(message, (*at, key)))
            self.tree.lines[*at, key] = self.line
            own[key] = self.value(self.next(), (*at, key))
        merged = own.pop("<<", [])
        for defaults in merged if isinstance(merged, list) else [merged]:
            if not isinstance(defaults, dict):
                raise refusal("`<<` takes an alias of a mapping, as in `<<: *defaults`.")
            own |= {key: value for key, value in defaults.items() if key not in own}
        return own


def _syntax_message(error: yaml.MarkedYAMLError, lines: list[str], file: str) -> str:
    problem = error.problem or ""
    # The parser notices an unclosed bracket or quote, or a missing colon, only further on.
    opened = re.search("flow (seq|map)|quoted scalar|simple key", error.context or "")
    mark = (error.context_mark if opened else None) or error.problem_mark
    number = min(mark.line if mark else 0, len(lines) - 1)
    line = lines[number]
    if "\\t" in problem:
        advice = "Use spaces, not tabs."
    elif "escape" in problem:
        advice = "Use single quotes around text with a backslash, or `/` in a path."
    elif line.startswith("```"):
        advice = "Remove the lines of backticks, which are Markdown's."
    elif "'`'" in problem and (pair := re.fullmatch(r"\s*(\w+): +(`[^\"]*)", line.rstrip())):
        advice = f'Text that starts with a backtick needs quotes: {pair[1]}: "{pair[2]}"'
    elif opened and opened[0] == "simple key":
        advice = "Write `key: value`, with a space after the colon."
    elif opened:
        advice = "Close each bracket and quote, and put quotes around text that holds signs such as `>`, `?` or `[`."
    else:
        advice = "Indent it like its neighbours, and put quotes around text that holds `: ` or starts with a sign."
    shown = re.sub(r"://\S*@", "://***@", line.strip())[:120]  # a database URL may hold a password
    return f"{file}, line {number + 1}: This is not valid YAML ({problem}). {advice}\n    {shown}"
