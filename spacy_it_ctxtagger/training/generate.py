"""Set a corpus's short sentences in what ISDT lacks: quotes, dialogue, emoji and links."""

import random
from collections.abc import Iterable, Iterator
from itertools import pairwise

from ..errors import InputError
from ..italian.cells import finite
from ..italian.fused import CLITIC_PAIRS
from ..italian.tagset import upos_of
from .annotated import Annotated

Sentence = list[Annotated]

_LONGEST_SENTENCE = 14
_SPEECH_VERBS = "disse chiese rispose esclamò domandò aggiunse gridò mormorò".split()
_QUOTES = ["«»", "«»", "“”", '""', "''", "--", "——", "––"]
_SYMBOLS = ["😀", "😂", "❤️", "👍", "🎉", "🙏", ":)", ";-)", "https://example.org/pagina"]
_NO_SPACE_BEFORE = {",", ".", "!", "?", "...", "…", "»", "”"}
# No corpus has enough of these hosts of clitics for their tags to be learnt.
_RARE_HOSTS = {"ecco": "B", "aver": "VA", "avendo": "VA", "poter": "VM", "dover": "VM"}
_AFTER_HOST = {
    "B": ("qui", "B"),
    "VA": ("detto chiesto portato", "V"),
    "VM": ("dire chiedere portare", "V"),
}


def generate_sentences(
    documents: Iterable[Sentence], count: int, seed: int = 0
) -> Iterator[Sentence]:
    """Yield annotated sentences made from the short ones in `documents`."""
    rng = random.Random(seed)
    sentences, speakers = [], []
    for tokens in documents:
        starts = [place for place, token in enumerate(tokens) if token.starts_sentence]
        for start, end in zip(starts, [*starts[1:], len(tokens)], strict=False):
            body = tokens[start:end]
            is_plain = all(token.xpos not in ("FB", "") for token in body)
            if is_plain and len(body) <= _LONGEST_SENTENCE and body[-1].xpos == "FS":
                sentences.append(body)
        speakers += [
            [article, noun]
            for article, noun in pairwise(tokens)
            if (article.xpos, noun.xpos) == ("RD", "S") and "Sing" in (noun.feats or "")
            if article.form.islower()
        ]
    if not sentences or not speakers:
        raise InputError("Generating sentences needs a corpus with ISDT tags.")
    for _ in range(count):
        tokens, kind = list(rng.choice(sentences)), rng.random()
        if kind < 0.7:
            tokens = _as_speech(tokens, rng.choice(speakers), rng)
        elif kind < 0.92:
            symbol = rng.choice(_SYMBOLS)
            token = Annotated(symbol, "", "SYM", "X" if "//" in symbol else "SYM", "")
            tokens.insert(len(tokens) - rng.randrange(2), token)
        else:
            tokens[-1:] = [_word(",", "FF"), *_with_rare_host(rng), tokens[-1]]
        yield _spaced(tokens)


def _word(form: str, tag: str, feats: str | None = "") -> Annotated:
    return Annotated(form, "", upos_of(tag), tag, feats)


def _with_rare_host(rng: random.Random) -> Sentence:
    host, tag = rng.choice(list(_RARE_HOSTS.items()))
    pair = rng.choice([pair for pair in CLITIC_PAIRS.values() if pair[1][-1] in "oaie"])
    clitics = rng.choice([pair[1:], pair]) if pair[1] != "si" else ("lo",)
    forms, next_tag = _AFTER_HOST[tag]
    return [
        *[_word("senza", "E")] * host.endswith("r"),
        _word(host + "".join(clitics), tag + "_PC" * len(clitics), None),
        _word(rng.choice(forms.split()), next_tag, None),
    ]


def _as_speech(tokens: Sentence, speaker: Sentence, rng: random.Random) -> Sentence:
    """Quote a sentence. A tag such as `disse lui` belongs to the same sentence."""
    opening, closing = (_word(mark, "FB") for mark in rng.choice(_QUOTES))
    is_dash, stop = opening.form in "-—–", _word(".", "FS")
    if is_dash:
        # ISDT tags a dash FB or FF, by whether it finds a partner.
        opening = closing = opening._replace(xpos="")
    if rng.random() < 0.5:
        if is_dash:
            return [opening, *tokens]
        return [opening, *tokens, closing, *[stop] * (rng.random() < 0.2)]
    said = _word(rng.choice(_SPEECH_VERBS), "V", finite("Ind", "Past", "3", "Sing"))
    speech = tokens[:-1] if tokens[-1].form == "." else tokens
    comma = [_word(",", "FF")] * (not is_dash and rng.random() < 0.3)
    return [opening, *speech, closing, *comma, said, *speaker, stop]


def _spaced(tokens: Sentence) -> Sentence:
    """Set the spacing and the sentence start. The lemmas are not to be counted again."""
    following = [token.form for token in tokens[1:]] + [""]
    return [
        token._replace(
            lemma="",
            space_after=not (
                after in _NO_SPACE_BEFORE
                or token.form in "«“"
                or (len(token.form) > 1 and token.form[-1] in "'’")
            ),
            starts_sentence=index == 0,
            alternatives=(),
        )
        for index, (token, after) in enumerate(zip(tokens, following, strict=True))
    ]
