"""Keep users' text from acting on a terminal."""

import re

# Control characters other than tab and line feed, and marks that reorder text.
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    """Write control characters as `\\u001b`, which is also valid inside JSON."""
    return _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", text)
