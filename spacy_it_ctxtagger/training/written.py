"""Read sentences in which only the ambiguous words are marked: `Firma{V:imp2s} qui!`."""

import re
from collections.abc import Callable, Iterable, Iterator

from ..files.reading import TextFile
from ..formats.terminal import printable
from ..italian.cells import INFINITIVE, PARTICIPLES, finite, fits
from ..italian.kinds import allows
from ..italian.tagset import FUSED_TAGS, TAGS, VERB_TAGS, upos_of
from ..pipeline.tokenizer import blank
from ..pretrained import shipped_lexicon
from .annotated import Annotated
from .harmonise import listed_cells

_MARK = re.compile(r"\{([^{}:]*):?([^{}]*)\}")
_NUMBERS = {"s": "Sing", "p": "Plur"}
_AGREEMENT = {
    gender[0].lower() + code: f"Gender={gender}|Number={number}"
    for gender in ("Masc", "Fem")
    for code, number in _NUMBERS.items()
}
_TENSES = {
    "ind": "Ind Pres",
    "imp": "Imp Pres",
    "sub": "Sub Pres",
    "subi": "Sub Imp",
    "past": "Ind Past",
}
_VERB_CELLS = {
    "inf": INFINITIVE,
    **dict(
        zip(("part-ms", "part-fs", "part-mp", "part-fp"), PARTICIPLES.values(), strict=True)
    ),
    **{
        f"{name}{person}{code}": finite(tense.split()[0], tense.split()[1], person, number)
        for name, tense in _TENSES.items()
        for person in "123"
        for code, number in _NUMBERS.items()
    },
}


def read_written(
    files: Iterable[TextFile], excluded: Iterable[TextFile], report: Callable[[str], None]
) -> Iterator[tuple[str, list[Annotated]]]:
    """Yield each distinct sentence that no `excluded` file has, as text and as tokens.

    A mark that the lexicon rules out is reported and left out.
    """
    # A sentence may be a line, a cell of a table, or a treebank's `# text`.
    seen = {
        _letters(cell.removeprefix("# text"))
        for file in excluded
        for _, line in file.lines()
        for cell in line.split("\t")
    }
    tokenizer = blank().tokenizer
    for file in files:
        for line_number, line in file.lines() if file.name.endswith(".txt") else ():
            line = " ".join(line.split())
            text = _MARK.sub("", line)
            if not text or _letters(text) in seen:
                continue
            seen.add(_letters(text))
            marks = {len(_MARK.sub("", line[: m.start()])): m for m in _MARK.finditer(line)}
            tokens = []
            for token in tokenizer(text):
                plain = Annotated(token.text, space_after=bool(token.whitespace_))
                end = token.idx + len(token)
                # The mark may come before an apostrophe that is part of the word.
                mark = marks.pop(end, None) or marks.pop(end - 1, None)
                marked = mark and _marked(plain, *mark.groups())
                if mark and not marked:
                    report(printable(f"{file.name}:{line_number}: {token.text}{mark[0]}"))
                tokens.append(marked or plain)
            yield text, tokens


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, text.lower()))


def _marked(token: Annotated, tag: str, code: str) -> Annotated | None:
    """Annotate a token from its mark; None if it cannot have that reading."""
    cells = _VERB_CELLS if tag in VERB_TAGS else _AGREEMENT
    if tag not in (*TAGS, *FUSED_TAGS) or (code and code not in cells):
        return None
    [kind] = shipped_lexicon().spell([token.form]).kinds
    upos, feats = upos_of(tag), cells.get(code)
    listed = listed_cells(token.form, upos)
    if not allows(kind, upos, tag) or (feats and listed and not fits(feats, listed)):
        return None
    if feats and tag not in VERB_TAGS:
        # ISDT gives a noun only the gender and number that its form shows.
        shown = [cell for cell in listed if fits(feats, (cell,))]
        [entry] = shipped_lexicon().spell([token.form]).entries
        inferred = shipped_lexicon().entry(int(entry)).cells("noun")
        if shown or any(fits(feats, (cell,)) for cell in inferred):
            feats = next(cell for cell in shown or inferred if fits(feats, (cell,)))
        elif _is_invariable(token.form.lower(), feats):
            feats = feats.partition("|")[0]
    return token._replace(upos=upos, xpos=tag, feats=feats)


def _is_invariable(word: str, feats: str) -> bool:
    is_foreign = shipped_lexicon().is_lemma(word, "foreign") and word[-1] == "e"
    usual_endings = "ie" if "Plur" in feats else "aeo"
    return is_foreign or word[-1] not in usual_endings
