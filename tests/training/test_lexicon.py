from zlib import decompress

import pytest
from support import data_file

from spacy_it_ctxtagger.files.reading import TextFile
from spacy_it_ctxtagger.pretrained import shipped_lexicon
from spacy_it_ctxtagger.training.lexicon.build import build_lexicon
from spacy_it_ctxtagger.training.lexicon.dictionaries import read_dictionaries
from spacy_it_ctxtagger.training.lexicon.usage import Usage


def test_the_shipped_lexicon_is_what_the_code_builds():
    pytest.importorskip("wordfreq")
    # FLORES is kept to measure on.
    texts = [path for path in data_file("text/open").iterdir() if "flores" not in path.name]
    texts.append(data_file("text/novels.txt.gz"))
    usage = Usage(line for path in sorted(texts) for _, line in TextFile(path).lines())
    built = build_lexicon(read_dictionaries(data_file("lexicon"), usage), usage)
    assert decompress(built) == decompress(shipped_lexicon().data)
