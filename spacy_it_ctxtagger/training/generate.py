"""Generate the kinds of sentence that ISDT lacks.

They are grammatical, with words drawn at random: imperatives, first and second
persons, clitics, verbless verdicts, dialogue and emoji.
"""

import random
from collections.abc import Iterable, Iterator

from ..italian.conjugation import GERUND, INFINITIVE, PARTICIPLES, finite
from .annotated import Annotated
from .phrases import Phrase, Phrases, word

_SUBJECTS = {
    ("1", "Sing"): "io",
    ("2", "Sing"): "tu",
    ("1", "Plur"): "noi",
    ("2", "Plur"): "voi",
}
_TENSES = ["Ind Pres"] * 8 + ["Ind Imp", "Ind Fut", "Ind Fut", "Cnd Pres", "Ind Past"]
_LEADING_ADVERBS = "poi ora adesso oggi domani intanto infine stasera allora"
_ADVERBS = "subito bene qui domani piano sempre ancora insieme meglio presto tardi via"
_SPEECH_VERBS = "disse chiese rispose esclamò domandò aggiunse gridò mormorò"
_QUOTES = ["«»", "«»", "“”", '""', "''", "--", "——", "––"]
_SYMBOLS = ["😀", "😂", "❤️", "👍", "🎉", "🙏", ":)", ";-)", "https://example.org/pagina"]
_COMMA, _AND, _NOT = word(",", "FF"), word("e", "CC"), word("non", "BN", "PronType=Neg")
_NO_SPACE_BEFORE = {",", ".", "!", "?", "...", "…", "»", "”"}


def generate_sentences(
    documents: Iterable[Phrase], count: int, seed: int = 0
) -> Iterator[Phrase]:
    """Yield annotated sentences whose noun phrases come from `documents`."""
    rng = random.Random(seed)
    grammar = _Grammar(Phrases(documents, rng), rng)
    for _ in range(count):
        yield grammar.sentence()


class _Grammar:
    def __init__(self, phrases: Phrases, rng: random.Random) -> None:
        self._phrases, self._rng = phrases, rng

    def sentence(self) -> Phrase:
        kinds = {
            self._order: ("..!", 6),
            self._prohibition: (".!", 1),
            self._simple_clause: ("...?!", 6),
            self._compound_clause: ("..?", 2),
            self._modal_clause: ("..?", 3),
            self._question: ("?", 0.7),
            self._wish: (".", 0.5),
            self._third_person: (".", 2),
            self._verdict: ("..!", 2.5),
            self._presentation: (".!", 0.1),
        }
        [build] = self._rng.choices(list(kinds), [weight for _, weight in kinds.values()])
        end = self._rng.choice(kinds[build][0]) if self._chance(0.95) else self._one_of("... …")
        first, *rest = [*build(), word(end, "FS")]
        tokens = [first._replace(form=first.form[0].upper() + first.form[1:]), *rest]
        if self._chance(0.15):
            return _written(self._as_speech(tokens))
        if self._chance(0.04):
            symbol = self._rng.choice(_SYMBOLS)
            tag = "X" if "//" in symbol else "SYM"
            place = len(tokens) - self._rng.randrange(2)
            tokens.insert(place, Annotated(symbol, "", "SYM", tag, ""))
        return _written(tokens)

    def _chance(self, probability: float) -> bool:
        return self._rng.random() < probability

    def _maybe(self, probability: float, *tokens: Annotated) -> Phrase:
        return list(tokens) if self._chance(probability) else []

    def _one_of(self, words: str) -> str:
        return self._rng.choice(words.split())

    def _complements(self, *, with_object: bool) -> Phrase:
        return [
            *self._maybe(0.2, word(self._one_of(_ADVERBS), "B")),
            *self._maybe(0.85 * with_object, *self._phrases.draw("object")),
            *self._maybe(0.45, *self._phrases.draw("place")),
        ]

    def _predicate(self, verb: Annotated, clitic_chance: float) -> Phrase:
        if self._chance(clitic_chance):
            verb = self._phrases.with_clitics(verb)
        return [verb, *self._complements(with_object="_" not in verb.xpos or self._chance(0.3))]

    def _opening(self) -> Phrase:
        return self._maybe(0.15, word(self._one_of(_LEADING_ADVERBS), "B"))

    def _order(self) -> Phrase:
        person, number = self._rng.choices(
            [("2", "Sing"), ("2", "Plur"), ("1", "Plur")], [6, 4, 1]
        )[0]
        cell = finite("Imp", "Pres", person, number)
        # Without a clitic, `andiamo` is far more often an indicative.
        clitic_chance = 1 if person == "1" else 0.4
        tokens = self._opening() + self._predicate(self._phrases.verb(cell), clitic_chance)
        while self._chance(0.35):
            tokens.append(self._rng.choice([_AND, _AND, _COMMA]))
            tokens += self._predicate(self._phrases.verb(cell), clitic_chance)
        please = (_COMMA, word("per", "E"), word("favore", "S", "Gender=Masc|Number=Sing"))
        return tokens + self._maybe(0.08, *please)

    def _prohibition(self) -> Phrase:
        if self._chance(0.7):
            return [_NOT, *self._predicate(self._phrases.verb(INFINITIVE), 0.6)]
        return [
            _NOT,
            *self._predicate(self._phrases.verb(finite("Imp", "Pres", "2", "Plur")), 1),
        ]

    def _speaker(self) -> tuple[Phrase, str]:
        """Draw the start of a clause in the first or second person, and its verb's cell."""
        person, number = self._rng.choices(list(_SUBJECTS), [4, 2, 2, 1])[0]
        subject = self._maybe(0.2, _subject(person, number))
        mood, tense = self._rng.choice(_TENSES).split()
        start = self._opening() + subject + self._maybe(0.2, _NOT)
        return start, finite(mood, tense, person, number)

    def _simple_clause(self) -> Phrase:
        start, cell = self._speaker()
        # With nothing before it, a present in the second person reads as an order.
        is_unmarked = "Person=2|Tense=Pres" in cell and not any(t.xpos == "PE" for t in start)
        clitics = self._maybe(1 if is_unmarked else 0.4, *self._phrases.before_verb())
        rest = self._complements(with_object=not clitics or self._chance(0.4))
        tokens = [*start, *clitics, self._phrases.verb(cell), *rest]
        if not is_unmarked and self._chance(0.2):
            link = self._rng.choice(
                [_AND, word("ma", "CC"), word("mentre", "CS"), word("quando", "CS")]
            )
            tokens += [link, *self._predicate(self._phrases.verb(cell), 0)]
        return tokens

    def _compound_clause(self) -> Phrase:
        start, cell = self._speaker()
        if self._chance(0.35):
            adjective = self._phrases.adjective(f"Gender={self._one_of('Masc Fem')}|{cell}")
            return [*start, self._phrases.auxiliary("essere", cell), adjective]
        auxiliary = self._phrases.auxiliary("avere", cell)
        return [*start, auxiliary, *self._predicate(self._phrases.verb(PARTICIPLES["o"]), 0)]

    def _modal_clause(self) -> Phrase:
        phrases = self._phrases
        start, cell = self._speaker()
        modal = self._one_of("potere volere dovere")
        if self._chance(0.6):
            verb = phrases.verb(INFINITIVE)
            return [*start, phrases.auxiliary(modal, cell), *self._predicate(verb, 0.8)]
        clause = self._simple_clause()
        if self._chance(0.5):
            return clause + self._predicate(phrases.verb(GERUND), 0.8)
        lemma = self._rng.choice([modal, "avere", "essere"])
        host = phrases.with_clitics(phrases.auxiliary(lemma, INFINITIVE))
        verb = phrases.verb(INFINITIVE if lemma == modal else PARTICIPLES["o"])
        return [*clause, word(self._one_of("senza per"), "E"), host, verb]

    def _question(self) -> Phrase:
        asking = [word(self._one_of("che cosa"), "PQ", None)]
        if self._chance(0.5):
            asking = [word(self._one_of("dove quando come perché"), "B")]
        cell = finite("Ind", "Pres", "2", self._one_of("Sing Sing Plur"))
        return [*asking, self._phrases.verb(cell), *self._complements(with_object=False)]

    def _wish(self) -> Phrase:
        person, number = self._rng.choice(list(_SUBJECTS))
        main = word(
            self._one_of("spero credo penso temo"), "V", finite("Ind", "Pres", "1", "Sing")
        )
        verb = self._phrases.verb(finite("Sub", "Pres", person, number))
        return [main, word("che", "CS"), _subject(person, number), *self._predicate(verb, 0)]

    def _third_person(self) -> Phrase:
        """The counterweight to orders: `taglia` after a subject is an indicative."""
        subject = self._phrases.draw("object")
        number = "Plur" if any("Plur" in (token.feats or "") for token in subject) else "Sing"
        mood, tense = self._rng.choice(_TENSES).split()
        verb = self._phrases.verb(finite(mood, tense, "3", number))
        clitics = self._maybe(0.3, *self._phrases.before_verb())
        return [*subject, *clitics, *self._predicate(verb, 0)]

    def _verdict(self) -> Phrase:
        tokens = list(self._phrases.verdict())
        while self._chance(0.55):
            tokens += [self._rng.choice([_COMMA, _COMMA, _AND]), *self._phrases.verdict()]
        return tokens

    def _presentation(self) -> Phrase:
        host = self._phrases.with_clitics(word("ecco", "B"))
        return [host, *self._maybe(0.5, word(self._one_of("qui qua"), "B"))]

    def _as_speech(self, tokens: Phrase) -> Phrase:
        """Quote a sentence. A tag such as `disse lui` belongs to the same sentence."""
        opening, closing = (word(mark, "FB") for mark in self._rng.choice(_QUOTES))
        is_dash = opening.form in "-—–"
        if is_dash:
            # ISDT tags a dash FB or FF, by whether it finds a partner.
            opening = closing = opening._replace(xpos="")
        if self._chance(0.5):
            if is_dash:
                return [opening, *tokens]
            return [opening, *tokens, closing, *self._maybe(0.2, word(".", "FS"))]
        said = word(self._one_of(_SPEECH_VERBS), "V", finite("Ind", "Past", "3", "Sing"))
        speech = tokens[:-1] if tokens[-1].form == "." else tokens
        comma = self._maybe(0 if is_dash else 0.3, _COMMA)
        return [
            opening,
            *speech,
            closing,
            *comma,
            said,
            *self._phrases.draw("object"),
            word(".", "FS"),
        ]


def _subject(person: str, number: str) -> Annotated:
    return word(
        _SUBJECTS[person, number], "PE", f"Number={number}|Person={person}|PronType=Prs"
    )


def _written(tokens: Phrase) -> Phrase:
    """Set the spacing and the sentence start."""
    following = [token.form for token in tokens[1:]] + [""]
    return [
        token._replace(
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
