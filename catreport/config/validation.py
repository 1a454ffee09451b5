"""Checks a tree against the schema, and words what pydantic finds."""

from functools import cache
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from catreport.config.schema import Config
from catreport.config.weight_kinds import kinds_of_weight
from catreport.errors import InputError, KeyPath, Problem, suggestion

Schema = dict[str, Any]

MOST_TOLD = 100
MAPPING = "a mapping (`key: value`)"
WANTED = {
    "string_type": "text",
    "list_type": "a list, as in `[a, b]`",
    "tuple_type": "a list, as in `[a, b]`",
    "dict_type": MAPPING,
    "model_type": MAPPING,
    "float_type": "a number",
    "float_parsing": "a number",
    "finite_number": "a finite number",
    "int_type": "a whole number",
    "int_parsing": "a whole number",
    "bool_type": "`true` or `false`",
    "bool_parsing": "`true` or `false`",
}
BOUNDS = {"ge": "at least", "gt": "above", "le": "at most", "lt": "below"}
FROM_R = {
    "REML": "Write `estimation: reml` or `estimation: ml`.",
    "random": "Random effects go in the formula, as in `y ~ group + (1 | person)`.",
}


def validate(data: dict[str, Any]) -> Config:
    while True:
        try:
            return Config.model_validate(data)
        except ValidationError as failure:
            errors = failure.errors(include_url=False)
        if not [error for error in errors if _mend(data, error)]:
            raise InputError(*_problems(data, errors))


def _follow(data: Any, error: ErrorDetails) -> tuple[KeyPath, Any]:
    """The keys that lead to an error, without the names of a union's members, and what holds the last of them."""
    path: list[str | int] = []
    parent = None
    for step in error["loc"]:
        if data is error["input"] and error["type"] != "extra_forbidden":
            break
        if (isinstance(data, dict) and step in data) or (isinstance(data, list) and isinstance(step, int)):
            parent, data = data, data[step]  # type: ignore[index]
            path.append(step)
    return tuple(path), parent


def _mend(data: Any, error: ErrorDetails) -> bool:
    """Takes a lone value for a list of one, and a section with nothing under it for an empty one."""
    path, parent = _follow(data, error)
    given = error["input"]
    if not path or not isinstance(parent, dict) or parent[path[-1]] is not given:
        return False
    if error["type"] == "list_type" and isinstance(given, str) and "," not in given:
        parent[path[-1]] = [given]
    elif error["type"] in ("dict_type", "model_type") and given is None and path == error["loc"]:
        parent[path[-1]] = {}
    else:
        return False
    return True


def _problems(data: Any, errors: list[ErrorDetails]) -> list[Problem]:
    by_path: dict[KeyPath, list[ErrorDetails]] = {}
    for error in errors:
        path, _ = _follow(data, error)
        by_path.setdefault((*path, error["loc"][-1]) if error["type"] == "missing" else path, []).append(error)
    # Where one member of a union had the right shape, the others' complaints about the shape are noise.
    parents = {path[:length] for path in by_path for length in range(len(path))}
    paths = [path for path in by_path if path not in parents]
    rest = [Problem(f"There are {len(paths):,} mistakes, of which these are the first.")] * (len(paths) > MOST_TOLD)
    return rest + [Problem(_message(path, by_path[path]), path) for path in paths[:MOST_TOLD]]


def _message(path: KeyPath, errors: list[ErrorDetails]) -> str:
    keys = [step for step in path if isinstance(step, str)]
    key = f"`{keys[-1]}`" if keys else "The config"
    subject = f"Each entry of {key}" if path and isinstance(path[-1], int) else key
    error = next((error for error in errors if error["type"] not in WANTED), errors[0])
    given, context = error["input"], error.get("ctx", {})
    match error["type"]:
        case "extra_forbidden":
            return _unknown_key(path, given)
        case "missing":
            return f"{f'`{keys[-2]}`' if len(keys) > 1 else 'The config'} needs the key {key}."
        case "value_error":
            reason = str(context["error"]).rstrip(".")
            return f"{subject} {reason}." if reason[:1].islower() else f"{reason}."
        case _ if given is None:
            return f"{subject} needs a value. If the value starts with `#`, put it in quotes."
        case "literal_error":
            return _wrong_choice(path, subject, given)
        case "too_short" | "too_long":
            least = "min_length" in context
            count = context["min_length" if least else "max_length"]
            return f"{subject} takes at {'least' if least else 'most'} {count} {'entry' if count == 1 else 'entries'}."
        case kind if kind in WANTED:
            wanted = " or ".join(dict.fromkeys(WANTED[error["type"]] for error in errors))
            found = (
                f"'{given[:60]}'" if isinstance(given, str) else "a list" if isinstance(given, list) else "a mapping"
            )
            needed = [key for schema in _schemas_at(path) for key in schema.get("required", ())]
            advice = " If it is text, put it in quotes." if wanted == "text" else ""
            advice += f" Write `{{{needed[0]}: ...}}`." if wanted == MAPPING and needed else ""
            advice += " For its defaults, write `{}`." if wanted == MAPPING and path[-1:] == ("impute",) else ""
            return f"{subject} must be {wanted}, not {found}.{advice}"
    for bound, words in BOUNDS.items():
        if bound in context:
            return f"{subject} must be {words} {context[bound]:g}, not {given}."
    return f"{subject} is not valid. {error['msg']}."


def _unknown_key(path: KeyPath, value: Any) -> str:
    key = str(path[-1])
    if key in ("weights", "weight") and len(path) <= 3:
        return f"Say which kind of weight this is. {kinds_of_weight(value if isinstance(value, str) else 'COLUMN')}"
    if path[0] == "models" and key in FROM_R:
        return FROM_R[key]
    valid = [name for schema in _schemas_at(path[:-1]) for name in schema.get("properties", ())]
    message = f"`{key}` is not a key here. {suggestion(key, valid)}"
    homes = {"a model": ("models", ""), "a dataset": ("datasets", ""), "a variable": ("datasets", "", "variables", "")}
    for home, place in {"the top level": (), **homes}.items():
        if any(key in schema.get("properties", ()) for schema in _schemas_at(place)):
            return f"{message} It is a key of {home}: check its indentation."
    if value is None:
        return f"{message} Put a space after each colon, and quotes around text that holds a comma."
    return message


def _wrong_choice(path: KeyPath, subject: str, given: Any) -> str:
    schemas = _schemas_at(path)
    valid = [str(choice) for schema in schemas for choice in schema.get("enum", [schema.get("const")]) if choice]
    others = "".join(f" It also takes `{{{key}: ...}}`." for schema in schemas for key in schema.get("required", ()))
    return f"{subject} cannot be '{given}'. {suggestion(str(given), valid)}{others}"


@cache
def _json_schema() -> Schema:
    return Config.model_json_schema()


def _members(schema: Any) -> list[Schema]:
    if not isinstance(schema, dict):
        return []
    if "$ref" in schema:
        return _members(_json_schema()["$defs"][schema["$ref"].rpartition("/")[2]])
    return [member for option in schema["anyOf"] for member in _members(option)] if "anyOf" in schema else [schema]


def _schemas_at(path: KeyPath) -> list[Schema]:
    """Every form that the value at a path may take."""
    schemas = [_json_schema()]
    for step in path:
        rest = "items" if isinstance(step, int) else "additionalProperties"
        children = [schema.get("properties", {}).get(step) or schema.get(rest) for schema in schemas]
        schemas = [member for child in children for member in _members(child)]
    return schemas
