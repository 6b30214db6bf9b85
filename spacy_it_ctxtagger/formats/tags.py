"""Write the tags of a vertical file, with names and values that CWB and XML accept."""

import re
import unicodedata
from collections.abc import Mapping
from functools import lru_cache
from typing import Any

from ..italian.spelling import compose
from .json_values import as_text

GLUE = "<g/>\n"
_NOT_XML = "\0-\x08\x0e-\x1b\ud800-\udfff\ufffe\uffff"
_ILLEGAL = re.compile(f"[{_NOT_XML}]")
_NEEDS_CARE = re.compile(r"[^ !#-%\'-;=?-~\xa1-\xff]")


def xml_text(text: str) -> str:
    """Put text on one line and escape it. What XML cannot hold becomes U+FFFD."""
    text = _ILLEGAL.sub("\ufffd", compose(" ".join(text.split())))
    return text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")


@lru_cache(maxsize=4096)
def legal_name(name: str) -> str:
    """Reduce a name to ASCII letters, digits and `_`, with no digit first."""
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", name.strip()))
    return re.sub(r"[^A-Za-z0-9_]|^(?=\d|$)", "_", plain)


@lru_cache(maxsize=4096)
def _template(element: str, *names: str) -> str:
    """Lower-case the names and make them distinct. One that is legal already stays."""
    taken, attributes = {name for name in names if legal_name(name).lower() == name}, ""
    for name in names:
        legal = stem = legal_name(name).lower()
        number = 1
        while legal != name and legal in taken:
            number += 1
            legal = f"{stem}_{number}"
        taken.add(legal)
        attributes += f' {legal}="%s"'
    return f"<{element}{attributes}>\n"


def opening_tag(element: str, attributes: Mapping[str, Any]) -> str:
    """Give a start tag as a line. The element's name must be legal."""
    values = tuple(attributes.values())
    try:
        joined = "".join(values)
    except TypeError:
        values = tuple(map(as_text, values))
        joined = "".join(values)
    if not (joined.isascii() and joined.isalnum()) and _NEEDS_CARE.search(joined):
        values = tuple([xml_text(value).replace('"', "&quot;") for value in values])
    return _template(element, *attributes) % values
