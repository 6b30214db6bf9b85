"""What the elements of TEI and HTML do to the text in and around them."""

from enum import IntEnum
from typing import NamedTuple


class Role(IntEnum):
    # Part of the text around it.
    INLINE = 0
    # Inline, but it starts a word even where no space comes before it.
    WORD = 1
    # A printed line ends here, and so does a word, unless the element says `break="no"`.
    LINE_END = 2
    # The author's own line break.
    NEW_LINE = 3
    # Inline in running text, and elsewhere a block, such as a field of a record.
    UNKNOWN = 4
    # It ends sentences, and holds blocks.
    BLOCK = 5
    # It ends sentences, and holds running text.
    PARAGRAPH = 6
    SENTENCE = 7
    # A paragraph that waits for the end of any text that it interrupts.
    ASIDE = 8
    # Only one of its children is read.
    CHOICE = 9
    SKIPPED = 10


class Vocabulary(NamedTuple):
    roles: dict[str, Role]
    others: Role


def _roles(**names: str) -> dict[str, Role]:
    return {name: Role[role] for role, some in names.items() for name in some.split()}


# `u` and `seg` are left unknown: in a transcript they are a speaker's turn and its paragraphs.
TEI = Vocabulary(
    _roles(
        INLINE="""hi emph foreign persName placeName orgName rs ref ptr pc c g m pb cb gb
            milestone anchor gap add supplied unclear corr sic reg orig abbr expan ex lem rdg
            b i em strong span a sub sup""",
        WORD="w forename surname roleName nameLink addName space br",
        LINE_END="lb",
        BLOCK="""TEI TEI.2 teiCorpus doc text front body back group floatingText div div1 div2
            div3 div4 div5 div6 div7 sp lg list table row castList castGroup titlePage docTitle
            argument epigraph opener closer postscript listBibl""",
        PARAGRAPH="""p ab head l speaker item cell castItem titlePart byline dateline salute
            signed trailer addrLine figDesc""",
        SENTENCE="s",
        ASIDE="note stage fw figure",
        CHOICE="choice app rdgGrp",
        SKIPPED="teiHeader facsimile standOff del desc am index script style binaryObject",
    ),
    Role.UNKNOWN,
)
# Other XML is read by TEI's names too, but may have its text in a field with such a name.
OTHER_XML = Vocabulary(TEI.roles | _roles(UNKNOWN="desc am index"), Role.UNKNOWN)
HTML = Vocabulary(
    _roles(
        NEW_LINE="br",
        WORD="img input",
        PARAGRAPH="""html body address article aside blockquote button caption center dd details
            dialog div dl dt fieldset figcaption figure footer form h1 h2 h3 h4 h5 h6 header
            hgroup hr legend li main menu nav ol option p pre section select summary table tbody
            td textarea tfoot th thead tr ul""",
        SKIPPED="title meta link base script style template noscript iframe svg math rt rp",
    ),
    Role.INLINE,
)
VOCABULARIES = {"tei": TEI, "xml": OTHER_XML, "html": HTML}
# The readings of a choice that come before the others: the editor's, then the source's.
PREFERRED = ("corr", "reg", "expan", "lem", "rdgGrp", "rdg")
# A vertical file has its own use for these names: HTML's `s` and TEI's `g`.
RENAMED = {"s": "strike", "g": "glyph"}
