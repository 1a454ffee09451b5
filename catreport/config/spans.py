"""Runs of numbered columns, such as `q1..q20` or `item01_t1..item20_t1`."""

import re

SPAN = re.compile(r"(?P<stem>.*?)(?P<first>\d+)(?P<end>\D.*?|) ?\.\. ?(?P=stem)(?P<last>\d+)(?P=end)")


def spelt_out(typed: list[str], most: int) -> list[str]:
    """A span gives at most one name more than `most`, which is enough to refuse it by."""
    names: list[str] = []
    for name in typed:
        if not (span := SPAN.fullmatch(name)):
            names.append(name)
        elif numbers := range(int(span["first"]), int(span["last"]) + 1)[: most + 1]:
            names += [f"{span['stem']}{number:0{len(span['first'])}}{span['end']}" for number in numbers]
        else:
            raise ValueError(f"has the span `{name}`, which must run upwards")
    return names
