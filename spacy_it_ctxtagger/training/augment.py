"""Registered augmenters that rewrite clean text as people type it."""

import random
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import dropwhile, islice, takewhile
from typing import Any

import spacy
from spacy.language import Language
from spacy.tokens import Doc
from spacy.training import Example

from ..pipeline.gold import ALTERNATIVES
from .annotated import Annotated, make_doc, tokens_of

Augmenter = Callable[[Language, Example], Iterator[Example]]
Change = Callable[[list[Annotated]], list[Annotated]]

_SHORT_FORMS = dict(
    pair.split(":")
    for pair in """
    che:ke chi:ki per:x perché:xke/xche/xké/xché/perke/xk però:xò non:nn comunque:cmq
    anche:anke con:cn sono:sn questo:qst/qsto questa:qst/qsta quando:qnd quanto:qnt
    tutto:tt qualcosa:qlcs qualcuno:qlcn qualche:qlk/qualke niente:nnt bene:bn
    """.split()
)
_GREETINGS = """
    Gentile Gentile Gentilissimo Gentilissima Egregio Egregia Caro Cara Carissimo Carissima
    Spettabile Illustre Ciao Salve Buongiorno Buonasera Grazie Auguri Complimenti Benvenuto
""".split()
_ADDRESSEES = (
    "cliente Cliente collega Direttore signora Signor dottore Dottoressa Avvocato".split()
)


def capitals(level: float, share: float = 1.0) -> Augmenter:
    """In `level` of the documents, put `share` of the words in capitals."""
    return _sometimes(level, partial(_respell, str.upper, share))


def lower_case(level: float) -> Augmenter:
    """Put `level` of the documents in lower case."""
    return _sometimes(level, partial(_respell, str.lower, 1.0))


def ascii_accents(level: float, mark: str = "'") -> Augmenter:
    """In `level` of the documents, write a final accent as `mark`: `perche'`."""
    return _sometimes(level, partial(_respell, partial(_ascii_accent, mark), 1.0))


def chat_spelling(level: float) -> Augmenter:
    """In `level` of the documents, shorten words as text messages do: `xke`, `cmq`."""
    return _sometimes(level, _shorten)


def no_final_punctuation(level: float) -> Augmenter:
    """In `level` of the documents, drop the full stop that ends the text."""
    return _sometimes(level, _drop_final_punctuation)


def stock_tokens(level: float) -> Augmenter:
    """In `level` of the documents, split `e'` and `dott.` as spaCy's tokenizer does."""
    return _sometimes(level, _split_as_stock)


def swap_entities(level: float) -> Augmenter:
    """In `level` of the documents, replace each entity by an earlier one of its type."""
    mentions: defaultdict[str, list[list[Annotated]]] = defaultdict(list)
    return _sometimes(level, partial(_swap_entities, mentions))


def greetings(level: float) -> Augmenter:
    """Open `level` of the documents as a letter does, with a name of theirs if there is one."""
    return _sometimes(level, _greet)


def combined(augmenters: dict[str, Any], copies: int = 1) -> Augmenter:
    """Pass `copies` of each gold document through all the augmenters, in order.

    `spacy train` reads its corpus once, so copies are what gives a document several
    forms. One that was generated, or labelled by a teacher, gets one copy.
    """

    def augment(nlp: Language, example: Example) -> Iterator[Example]:
        examples = [example] * (1 if ALTERNATIVES in example.reference.user_data else copies)
        for augmenter in augmenters.values():
            examples = [new for old in examples for new in augmenter(nlp, old)]
        return iter(examples)

    return augment


def _sometimes(level: float, change: Change) -> Augmenter:
    def augment(nlp: Language, example: Example) -> Iterator[Example]:
        if random.random() < level:
            tokens = tokens_of(example.reference)
            if (changed := change(tokens)) != tokens:
                words = [token.form for token in changed]
                spaces = [token.space_after for token in changed]
                plain = Doc(nlp.vocab, words=words, spaces=spaces)
                example = Example(plain, make_doc(nlp.vocab, changed))
        yield example

    return augment


def _respell(
    respell: Callable[[str], str], share: float, tokens: list[Annotated]
) -> list[Annotated]:
    changed = []
    for token in tokens:
        form = respell(token.form) if random.random() < share else token.form
        # The lemmatizer must not learn from an invented spelling.
        changed.append(token if form == token.form else token._replace(form=form, lemma=""))
    return changed


def _ascii_accent(mark: str, form: str) -> str:
    if form[-1].lower() in "àèéìòù":
        return form[:-1] + unicodedata.normalize("NFD", form[-1])[0] + mark
    return form


def _shorten(tokens: list[Annotated]) -> list[Annotated]:
    return [
        token._replace(form=random.choice(_SHORT_FORMS[token.form].split("/")))
        if token.form in _SHORT_FORMS and random.random() < 0.7
        else token
        for token in tokens
    ]


def _drop_final_punctuation(tokens: list[Annotated]) -> list[Annotated]:
    return tokens[:-1] if len(tokens) > 1 and not tokens[-1].form.strip(".!?…") else tokens


@cache
def _stock_pipeline() -> Language:
    return spacy.blank("it")


def _split_as_stock(tokens: list[Annotated]) -> list[Annotated]:
    changed = []
    for token in tokens:
        word, mark = token.form[:-1], token.form[-1]
        if word.isalpha() and mark in "'’." and len(_stock_pipeline()(token.form)) == 2:
            changed.append(token._replace(form=word, space_after=False))
            # The mark is left unlabelled but for this: it starts no sentence.
            entity = token.entity.replace("B-", "I-")
            upos = "PUNCT" if token.upos else ""
            token = Annotated(mark, "", upos, "", None, token.space_after, False, entity)
        changed.append(token)
    return changed


def _swap_entities(
    mentions: defaultdict[str, list[list[Annotated]]], tokens: list[Annotated]
) -> list[Annotated]:
    runs: list[list[Annotated]] = []
    for token in tokens:
        if runs and token.entity.startswith("I-"):
            runs[-1].append(token)
        else:
            runs.append([token])
    changed: list[Annotated] = []
    for run in runs:
        if run[0].entity.startswith("B-"):
            mentions[run[0].entity].append(run)
            first, *rest = random.choice(mentions[run[0].entity])
            run = [first._replace(starts_sentence=run[0].starts_sentence), *rest]
        changed += run
    return changed


def _greet(tokens: list[Annotated]) -> list[Annotated]:
    from_name = dropwhile(lambda token: token.entity != "B-PER", tokens)
    name = [*islice(from_name, 1), *takewhile(lambda token: token.entity == "I-PER", from_name)]
    name = name * (random.random() < 0.7)
    words = [random.choice(_GREETINGS)]
    words += [random.choice(_ADDRESSEES)] * (not name or random.random() < 0.4)
    *opening, comma = (Annotated(word, entity="O") for word in (*words, ","))
    return [*opening, *(token._replace(starts_sentence=None) for token in name), comma, *tokens]
