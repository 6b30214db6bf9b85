"""What a token's spelling says about the sentence boundaries next to it."""

import re

from .abbreviations import ABBREVIATIONS, LEADING, LOOKALIKES, TRAILING
from .spelling import EMOJI_KEY, URL_KEY

# A token's cues are a sum of these flags. First, how it starts.
LOWER = 1 << 0
CAPITAL = 1 << 1
ALL_CAPITALS = 1 << 2
# A number or an address, whose case says nothing.
CASELESS = 1 << 3
# A common word that is no name, so that its capital starts a sentence.
OPENER = 1 << 4
GREETING = 1 << 5
# A word that no sentence ends with, such as an article.
DANGLING = 1 << 6
# `3`, `2.1`, `b` or `IV`; and a word that one can follow, such as `articolo`.
NUMBERING = 1 << 7
DIVISION = 1 << 8
# An abbreviation with or without its last stop, which some tokenizers split off.
ABBREVIATION = 1 << 9
LACKS_STOP = 1 << 10
LEADS = 1 << 11
TRAILS = 1 << 12
INITIALS = 1 << 13
# Punctuation.
STOP = 1 << 14
FULL_STOP = 1 << 15
PAUSE = 1 << 16
COLON = 1 << 17
COMMA = 1 << 18
CLOSER = 1 << 19
OPENING_BRACKET = 1 << 20
CLOSING_BRACKET = 1 << 21
DASH = 1 << 22
BULLET = 1 << 23
SMILEY = 1 << 24
# Where it stands, which the text adds. Each of these implies those before it.
AFTER_SPACE = 1 << 25
STARTS_LINE = 1 << 26
STARTS_PASSAGE = 1 << 27

_DETERMINERS = """
    il lo la i gli le l' un un' di d' a ad da in con per tra fra al allo alla ai agli alle all'
    del dello della dei degli delle dell' dal dallo dalla dagli dalle dall' nel nello nella
    nei negli nelle nell' sul sullo sulla sui sugli sulle sull' col quest' quell' quel
"""
_GREETINGS = """
    ciao salve buongiorno buonasera gentile gentili gentilissimo gentilissima gentilissimi
    egregio egregia egregi spettabile caro cara cari care carissimo carissima carissimi
"""
_OPENERS = """
    uno una e ed o ma se che chi non si ci ne mi ti vi c' io tu lui lei noi voi loro esso essa
    questo questa questi queste quello quella quelli quelle ciò tale tali ogni tutto tutta tutti
    tutte nessuno nessuna nessun niente nulla qualcuno qualche alcuni alcune molti molte altri
    altre ciascun ciascuno entrambi eventuali poi dopo prima quindi però perciò pertanto inoltre
    infatti infine invece tuttavia comunque dunque allora anche ancora così come quando dove
    perchè poichè mentre qualora oppure oggi ieri domani ora adesso qui ecco già mai sempre
    spesso forse solo senza durante secondo entro oltre quanto quale quali cosa sì no grazie
    è era erano sono sei siete sarà saranno fu ho hai ha avete hanno aveva può puoi posso
    potete possono deve devi devo dovete devono va vanno viene vengono resta resto rimane
    occorre bisogna serve servono basta segue seguono vorrei spero attendo cordiali distinti
"""
# Endings of verbs and adverbs that names do not have.
_OPENER_ENDINGS = ("iamo", "ebbe", "ebbero", "avano", "evano", "amente", "lmente", "temente")
_DIVISIONS = """
    allegato art art. articolo cap cap. capitolo capo comma fase fig fig. figura lettera n n.
    paragrafo parte passo punto sezione tab tab. tabella titolo
"""
# With a capital, these come before a name: `Min. Salute`.
_INSTITUTIONS = ("min", "sett")
# Symbols have no stop, but people write one.
_UNITS = "cl cm dl g gr h hg kg km lt m mcg mg ml mm mq"


def _table() -> dict[str, int]:
    """Give the cues that a key has, in any case."""
    groups = [
        (f"{_DETERMINERS} {_OPENERS} {_GREETINGS}", OPENER),
        (f"{_DETERMINERS} una e ed o oppure che non cui", DANGLING),
        (_GREETINGS, GREETING),
        (_DIVISIONS, DIVISION),
        (_UNITS, ABBREVIATION | LACKS_STOP | TRAILS),
    ]
    table: dict[str, int] = {}
    for keys, cues in groups:
        for key in keys.split():
            table[key] = table.get(key, 0) | cues
    for key in ABBREVIATIONS:
        cues = ABBREVIATION | LEADS * (key in LEADING) | TRAILS * (key in TRAILING)
        table[key] = table.get(key, 0) | cues
        if key.endswith("."):
            table[key[:-1]] = table.get(key[:-1], 0) | cues | LACKS_STOP
    return table


_BY_KEY = _table()
_LOOKALIKES = frozenset(LOOKALIKES.split())
_MARKS = {
    ".": STOP | FULL_STOP,
    ":": PAUSE | COLON,
    ";": PAUSE,
    ",": COMMA,
    "(": OPENING_BRACKET,
    ")": CLOSER | CLOSING_BRACKET,
    **dict.fromkeys('»”"', CLOSER),
    **dict.fromkeys("-–—―−", DASH),
    **dict.fromkeys("•‣⁃·*\uf0a7\uf0b7", BULLET),
}
_NUMBERING = re.compile(r"(?:\d{1,3}(?:\.\d{1,2}){0,4}(?:-[a-z]+)?|[a-z]|[ivx]{2,4})\.?")
_INITIALS = re.compile(r"(?:[^\W\d_]\.)*[^\W\d_]\.?")
_SMILEY = re.compile(r"[:;=]['-]?[()dpo*/]+|<3+|\^_*\^")


def cues_of(form: str, key: str) -> int:
    """Give the cues of a token, from its text and its key."""
    # Most forms are plain words.
    if key not in _BY_KEY and len(key) > 4 and form.isalpha():
        if form.islower():
            return LOWER
        if form.istitle():
            return CAPITAL | OPENER * key.endswith(_OPENER_ENDINGS)
    if form[0].isalnum():
        return _word_cues(form, key)
    if key == EMOJI_KEY:
        return SMILEY | BULLET
    if not key.strip(".!?"):
        return _MARKS.get(form, STOP)
    return SMILEY if _SMILEY.fullmatch(key) else _MARKS.get(form, 0)


def _word_cues(form: str, key: str) -> int:
    cues = 0 if form in _LOOKALIKES else _BY_KEY.get(key, 0)
    if _NUMBERING.fullmatch(key) and form != "Vi":
        cues |= NUMBERING
    if form[0].isdigit() or key == URL_KEY:
        return cues | CASELESS
    is_capital = form[0].isupper()
    if (len(key) == 1 and is_capital) or ("." in key and _INITIALS.fullmatch(key)):
        # `Serie A` is complete, and `L.` is as often a name's initial as a law.
        cues = cues & ~DANGLING | ABBREVIATION | INITIALS | LACKS_STOP * (key[-1] != ".")
    if not is_capital:
        return cues & ~OPENER | LOWER
    if key.removesuffix(".") in _INSTITUTIONS:
        cues &= ~TRAILS
    if form.isupper() and len(key.rstrip("'.")) > 1:
        return cues | CAPITAL | ALL_CAPITALS
    return cues | CAPITAL | OPENER * key.endswith(_OPENER_ENDINGS)
