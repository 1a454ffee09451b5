"""results.json, written and read. Every later release must open what any earlier one wrote."""

from pathlib import Path
from typing import Any, cast

lazy from pydantic_core import from_json, to_json

from catreport.errors import InputError
from catreport.publish.folder_layout import INDEX_DATA, RESULTS
from catreport.results.file_format import FORMAT, Results

ANY = "*"
NUMBER = (int, float, type(None))
ESTIMATE = {"estimate": NUMBER, "se": NUMBER}
PAIR = ESTIMATE | {"factor": str, "level": str, "versus": str, "at": dict, "p": NUMBER}
COEFFICIENT = ESTIMATE | {
    "term": str,
    "label": str,
    "weights": {ANY: dict},
    "names": dict,
    "at_zero": list,
    "p": NUMBER,
}
MODEL = {
    "formula": str,
    "n": int,
    "n_dropped": int,
    "flow": {"read": int, "excluded": int, "subset": dict},
    "method": {"family": str, "alpha": float, "se": str, "anova": int, "adjust": str, "means": str},
    "outcome": {"column": str, "function": object, "power": NUMBER, "event": object, "levels": [str]},
    "factors": {ANY: {"label": str, "levels": [str], "reference": str, "scheme": str, "weights": [[NUMBER]]}},
    "numerics": {ANY: {"scale": object}},
    "fit": dict,
    "coefficients": [COEFFICIENT],
    "terms": [{"term": str, "p": NUMBER}],
    "means": [ESTIMATE | {"levels": dict}],
    "pairwise": [PAIR],
    "slopes": [ESTIMATE | {"variable": str, "levels": dict}],
    "slope_differences": [PAIR],
    "checks": [{"name": str, "failed": bool}],
}
MAY_BE_WITHHELD = ("n_dropped", "read", "excluded")  # under `privacy`
# What readers lean on, all of which format 1 has held since the first release. Never add to it.
FORMAT_1 = {
    "title": object,
    "group": dict,
    "models": {ANY: MODEL},
    "comparisons": {ANY: {"models": {ANY: MODEL}, "steps": [{"smaller": str, "larger": str, "p": NUMBER}]}},
    "failed": dict,
    "provenance": {"config_sha256": str, "data_sha256": {ANY: str}, "versions": {"catreport": str}, "date": object},
}


def encode(value: object) -> bytes:
    """With numbers unrounded."""
    return to_json(value) + b"\n"


def decode(content: bytes) -> Any:
    """Strictly, so that a NaN that a fit let through gets no further."""
    return from_json(content, allow_inf_nan=False)


def read_results(path: Path | str) -> Results:
    """The content of a results.json, given the file or the folder that holds it."""
    file = Path(path, RESULTS) if Path(path).is_dir() else Path(path)
    try:
        results = decode(file.read_bytes())
    except OSError as error:
        groups = sorted(file.parent.glob(f"*/{RESULTS}"))[:1] if file.with_name(INDEX_DATA).is_file() else []
        wanted = f"one group's folder, such as {groups[0].parent}" if groups else "the path of a results.json"
        raise InputError(f"Cannot read '{file}': {error.strerror}. Give {wanted}.") from None
    except ValueError as error:
        raise InputError(f"'{file}' is not JSON, or is cut short ({error}). Give a results.json.") from None
    version = results.get("format") if isinstance(results, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise InputError(f"'{file}' has format {version}, and this catreport reads up to {FORMAT}. Upgrade it.")
    if version != 1 or not _fits(results, FORMAT_1):
        raise InputError(f"'{file}' is not a whole results.json as catreport writes it.")
    return cast(Results, results)


def is_ours(path: Path) -> bool:
    """Whether this is a JSON file with catreport's provenance in it."""
    try:
        return "catreport" in decode(path.read_bytes())["provenance"]["versions"]
    except OSError, ValueError, TypeError, KeyError:
        return False


def _fits(value: object, shape: Any) -> bool:
    if isinstance(shape, list):
        return isinstance(value, list) and all(_fits(each, shape[0]) for each in value)
    if isinstance(shape, dict) and isinstance(value, dict):
        wanted = dict.fromkeys(value, shape[ANY]) if ANY in shape else shape
        if "withheld" in value or "min_count" in value:
            wanted = {key: inner for key, inner in wanted.items() if key in value or key not in MAY_BE_WITHHELD}
        return all(key in value and _fits(value[key], inner) for key, inner in wanted.items())
    return not isinstance(shape, dict) and isinstance(value, shape)
