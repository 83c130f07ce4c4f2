"""Users' text, made harmless for a terminal."""

import re

# Control characters, those that turn the direction of writing, and bytes that were not text
_ACTIVE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    return _ACTIVE.sub(lambda match: ascii(match[0])[1:-1], text)
