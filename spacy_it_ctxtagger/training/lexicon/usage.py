"""How much each form is used, and whether as a name or as a word of other languages."""

import gzip
import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from importlib.resources import files

from ...errors import import_extra
from ...italian.spelling import key_of, spelling_of

# The least frequency that `wordfreq` lists.
FLOOR = 1e-8
# A word of Italian's own is hundreds of times rarer in English; a loanword is not.
_FOREIGN_RATIO = 8
# The raw text is small and lopsided, so it counts for less than `wordfreq`.
_TEXT_WEIGHT = 0.1
# A word, and whether it follows a word in lower case or a comma.
_WORD = re.compile(r"((?<=[a-zà-ù,]) )?([^\W\d_]+(?:['’](?=[^\W\d_]))?)")
_ITALIAN_LETTERS = re.compile("[a-zàèìòùî]{2,30}'?")


class Usage:
    """All of its keys are the lexicon's: lower case, with grave accents."""

    def __init__(self, lines: Iterable[str]) -> None:
        frequencies = import_extra("wordfreq", "train").get_frequency_dict
        self.frequency: defaultdict[str, float] = defaultdict(float)
        # Each key's commonest spelling, which may have acute accents.
        self.spellings: dict[str, str] = {}
        for word, frequency in frequencies("it").items():
            key = key_of(spelling_of(word))
            self.frequency[key] += frequency
            self.spellings.setdefault(key, word)
        self.foreign = {
            word
            for word, frequency in frequencies("en").items()
            if _FOREIGN_RATIO * frequency > self.frequency.get(word, 1)
        }
        found = Counter(match for line in lines for match in _WORD.findall(line))
        total = found.total()
        lower, titled = Counter[str](), Counter[str]()
        for (is_inside, word), count in found.items():
            key = key_of(spelling_of(word))
            if word.islower():
                lower[key] += count
                self.frequency[key] += max(_TEXT_WEIGHT * count / total, FLOOR)
            elif is_inside and word.istitle():
                titled[key] += count
        # For each name, the share of its uses that have a capital.
        self.names = {
            key: count / (count + lower[key]) for key, count in titled.items() if count > 1
        }
        for key in _listed_names():
            self.names[key] = (titled[key] + 1) / (titled[key] + lower[key] + 1)

    def __getitem__(self, key: str) -> float:
        return self.frequency.get(key, 0.0)

    def words(self) -> list[str]:
        """List the attested keys that are spelled as Italian words can be."""
        return sorted(filter(_ITALIAN_LETTERS.fullmatch, self.frequency))


def _listed_names() -> set[str]:
    """Give Morph-it!'s names, which only the copy in `spacy-lookups-data` has."""
    folder = files(import_extra("spacy_lookups_data", "train")) / "data"
    nouns = json.loads(gzip.decompress((folder / "it_lemma_lookup_noun.json.gz").read_bytes()))
    return {form.lower() for form in nouns if form[0].isupper() and form.isascii()}
