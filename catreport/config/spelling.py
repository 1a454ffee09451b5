"""How a name that a person typed is matched, and how one is written for them to type."""

import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Mapping

# Spaces of any kind, control characters, and the invisible marks that pasting leaves behind.
BLANKS = "[\x00-\x20\x7f-\xa0\u1680\u2000-\u200b\u2028\u2029\u202f\u205f\u3000\ufeff]+"
NUMBER = r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?"


def tidy(text: str) -> str:
    """The text as it looks: composed accents, single spaces, and none around it."""
    return re.sub(BLANKS, " ", unicodedata.normalize("NFC", text)).strip()


def fold(text: str) -> str:
    return tidy(text).casefold()


def find(typed: str, names: Iterable[str]) -> str | None:
    """The name that was meant: the same one, or the only one that differs just by case."""
    choices = list(names)
    if typed in choices:
        return typed
    folded = fold(typed)
    alike = {name for name in choices if fold(name) == folded}
    return alike.pop() if len(alike) == 1 else None


def repeated_name(names: Iterable[str]) -> str | None:
    counts = Counter(iter(names))  # which would take a mapping's values for counts
    return next((name for name, count in counts.items() if count > 1), None)


def as_number(text: str) -> float | None:
    """A number in the config, or a code in the file."""
    plain = text.replace("−", "-")
    return float(plain) if re.fullmatch(f"[+-]?{NUMBER}", plain) else None


def find_level(typed: str, levels: Iterable[str], file_values: Mapping[str, str]) -> str | None:
    """The level that was meant: by its name or by the file's value, as typed, in another case or as an equal number."""
    names = {**file_values, **{level: level for level in levels}}
    if (found := find(typed, names)) is not None:
        return names[found]
    number = as_number(typed.strip())
    equal = {level for text, level in names.items() if as_number(text) == number} if number is not None else set()
    return equal.pop() if len(equal) == 1 else None


def in_yaml(text: str) -> str:
    """The text as one types it in a config, inside brackets or out."""
    return text if re.fullmatch(r"-?[\w.]([\w ./+()-]*[\w.+)])?", text) else json.dumps(text, ensure_ascii=False)


def list_in_yaml(texts: Iterable[str]) -> str:
    return f"[{', '.join(map(in_yaml, texts))}]"


def value_in_yaml(value: object) -> str:
    if isinstance(value, dict):
        return f"{{{', '.join(f'{in_yaml(key)}: {value_in_yaml(item)}' for key, item in value.items())}}}"
    return list_in_yaml(value) if isinstance(value, list) else in_yaml(str(value))
