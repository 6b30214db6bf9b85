"""Choose words by class and by stop list, for `lemmatize`, `count` and `ContentLemmas`."""

from collections.abc import Collection

from spacy.lang.it.stop_words import STOP_WORDS
from spacy.parts_of_speech import IDS as UPOS_IDS

from ..italian.fused import split_token
from ..italian.spelling import compose
from ..italian.words import Word

# spaCy's stop list has most of these, without which a text may say its own opposite.
_NEGATIONS = """
    non no né mai mica affatto niente nient' nulla nessuno nessuna nessun nessun' alcuno nemmeno
    neppure neanche senza contro mancanza
"""
_VERDICTS = """
    bene ben benissimo male malissimo meglio peggio buono cattivo bravo brava grande migliore
    peggiore ottimo pessimo peccato purtroppo finalmente grazie basta accidenti ahimè ahime
    poco po po' pochissimo troppo abbastanza molto moltissimo tanto assai parecchio piuttosto
    più piu meno quasi
"""
NEGATIONS_AND_VERDICTS = frozenset((_NEGATIONS + _VERDICTS).split())


class WordFilter:
    """Keeps the syntactic words of some classes, or of all, whose lemma is no stop word."""

    def __init__(
        self,
        upos: Collection[str] | None = None,
        stop_words: Collection[str] | str | None = None,
        lower: bool = False,
    ) -> None:
        classes = UPOS_IDS if upos is None else [upos] if isinstance(upos, str) else upos
        self._upos, self._lower = set(classes), lower
        if unknown := self._upos - UPOS_IDS.keys():
            raise ValueError(f"Not UPOS values: {', '.join(sorted(unknown))}.")
        self._always: Collection[str] = ()
        if not isinstance(stop_words, str):
            words = () if stop_words is None else stop_words
            self._stop_words = {compose(word).lower() for word in words}
        elif stop_words == "italian":
            self._stop_words = STOP_WORDS - NEGATIONS_AND_VERDICTS
            # `senza` and `niente` do an adverb's work, and are kept when adverbs are.
            self._always = NEGATIONS_AND_VERDICTS if "ADV" in self._upos else ()
        else:
            raise ValueError('`stop_words` must be "italian", a list of words or None.')

    def __call__(self, token: Word) -> list[Word]:
        """Give those of a token's words that are kept."""
        kept = []
        for word in () if token.form.isspace() else split_token(token):
            form, lemma = compose(word.form), compose(word.lemma or word.form)
            key = lemma.lower()
            if key in self._always or (word.upos in self._upos and key not in self._stop_words):
                form, lemma = (form.lower(), key) if self._lower else (form, lemma)
                kept.append(Word(form, lemma, *word[2:]))
        return kept
