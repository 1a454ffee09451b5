"""Spells what we print for the user to paste, as their system's shell takes it."""

import re
import shlex
import shutil
import sys


def on_windows() -> bool:
    return sys.platform == "win32"


def program() -> str:
    """Python's installer for Windows puts `py` on the PATH, but not the commands that pip installs."""
    return "py -m catreport" if on_windows() and not shutil.which("catreport") else "catreport"


def quoted(word: str) -> str:
    if not on_windows():
        return shlex.quote(word)
    if re.fullmatch(r"[\w./\\:-]+", word):
        return word
    # cmd.exe knows only double quotes. Backslashes are plain, but before one of those.
    return '"' + re.sub(r'(\\+)(?="|$)', r"\1\1", word).replace('"', '""') + '"'


def remark(text: str) -> str:
    """To follow a command's words. cmd.exe has no comment for the end of a line, so there it takes the next."""
    return f"\n      {text}" if on_windows() else f"  # {text}"
