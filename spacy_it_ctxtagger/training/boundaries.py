"""Mark by rule the sentence boundaries that ISDT has too few of to learn.

They are those after a closing quote or bracket, an ellipsis or an exclamation mark.
Bare full stops are left to the gold data, which knows `art. 5. Titolo` better.
"""

from collections.abc import Sequence

_CLOSERS = ("»", "”", ")")


def rare_boundaries(forms: Sequence[str], spaces_after: Sequence[bool]) -> list[bool | None]:
    """Say whether each token starts a sentence; None where the rule does not apply."""
    starts: list[bool | None] = [None] * len(forms)
    ending = ""
    for index, form in enumerate(forms):
        if ending and (form in _CLOSERS or (form == '"' and not spaces_after[index - 1])):
            starts[index] = False
            ending += form
            continue
        if ending not in ("", ".") and form[0].isalpha():
            starts[index] = form[0].isupper()
        ending = "" if form.strip(".!?…") else form
    return starts
