"""The case weight that SPSS saves with a file, which pyreadstat does not report."""

import struct

HEADER_BYTES, LAYOUT_AT, WEIGHT_AT = 176, 64, 76
VARIABLE_RECORD, CONTINUATION = 2, -1


def saved_weight(content: bytes) -> int | None:
    """Its place among the variable records that start a column. The header counts a long string's further ones too."""
    order = "<" if struct.unpack_from("<i", content, LAYOUT_AT)[0] in (2, 3) else ">"
    [wanted], at, place = struct.unpack_from(f"{order}i", content, WEIGHT_AT), HEADER_BYTES, -1
    for _ in range(wanted):
        kind, width, has_label, missing = struct.unpack_from(f"{order}4i", content, at)
        if kind != VARIABLE_RECORD:
            return None
        at, place = at + 32, place + (width != CONTINUATION)
        if has_label:
            at += 4 + -(-struct.unpack_from(f"{order}i", content, at)[0] // 4) * 4
        at += 8 * abs(missing)
    return place if wanted else None


def place_in_header(records: int, widths: list[int]) -> int:
    """Text of more than 255 bytes takes a record for each 252 of them."""
    for place, width in enumerate(widths):
        if (records := records - (-(-width // 252) if width > 255 else 1)) < 0:
            return place
    return len(widths) - 1
