"""Mark the sentence boundaries that punctuation and case leave in no doubt.

A teacher gives no boundaries, and ISDT has few closing quotes and ellipses to learn from.
"""

from collections.abc import Sequence

_CLOSERS = ("»", "”", ")")


def plain_boundaries(forms: Sequence[str]) -> list[bool | None]:
    """Say whether each token starts a sentence; None where that is open to doubt."""
    starts: list[bool | None] = [None] * len(forms)
    follows_stop = False
    for index, form in enumerate(forms):
        if follows_stop and form in _CLOSERS:
            starts[index] = False
            continue
        if follows_stop and form[0].isalpha():
            starts[index] = form[0].isupper()
        follows_stop = not form.strip(".!?…")
    return starts
