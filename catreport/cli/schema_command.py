"""`catreport schema`."""

import json
from argparse import ArgumentParser, Namespace
from typing import Any

lazy from catreport.config.schema import Config

SCALARS = ["string", "number", "boolean"]


def configure(parser: ArgumentParser) -> None:
    parser.epilog = "Save it, and start a config with `# yaml-language-server: $schema=FILE` for completion in editors."


def execute(_: Namespace) -> int:
    schema = {"$schema": "https://json-schema.org/draft/2020-12/schema", **as_editors_read(Config.model_json_schema())}
    print(json.dumps(schema, indent=2))
    return 0


def as_editors_read(schema: Any) -> Any:
    """An editor takes `1` and `true` for a number and a boolean, and knows no list of one that is written bare."""
    if isinstance(schema, list):
        return [as_editors_read(member) for member in schema]
    if not isinstance(schema, dict):
        return schema
    widened = {key: value if key == "default" else as_editors_read(value) for key, value in schema.items()}
    if schema.get("type") == "string" and not {"enum", "const"} & schema.keys():
        return widened | {"type": SCALARS}
    if schema.get("type") == "array" and "items" in schema and schema.get("minItems", 0) <= 1:
        listed = {key: widened.pop(key) for key in ("type", "items", "minItems") if key in widened}
        return widened | {"anyOf": [listed, listed["items"]] if "type" in schema["items"] else [listed]}
    return widened
