"""Read XML with expat and HTML with libxml2, as streams. Neither opens another file."""

import gc
import re
from collections.abc import Iterator
from functools import cache
from html.entities import name2codepoint
from itertools import chain
from xml.parsers import expat

from ...errors import InputError
from ...files.reading import TextFile
from ..texts import InputText, ReadOptions
from .outline import LimitError, Outline

_XML_ENCODING = rb"""\A\s*<\?xml[^>]*\sencoding\s*=\s*["']"""
_HTML_ENCODING = rb"""<meta\s[^>]{0,200}charset\s*=\s*["']?"""
_XML_DECLARATION = re.compile(_XML_ENCODING + rb"([\w.-]+)")
_HTML_DECLARATION = re.compile(rb"(?:%b|%b)([\w.-]+)" % (_XML_ENCODING, _HTML_ENCODING), re.I)
HTML_BYTES_KEPT = 8_000_000
_END_TAG = re.compile(rb"</(?:p|div|li|tr|dd|h\d|span|a)>", re.I)
# It is only a place where a word may wrap, but libxml2 waits for its end tag.
_WORD_BREAK = re.compile(rb"<wbr */?>")
_DEEP = "elements are nested too deep"


def read_xml(file: TextFile, options: ReadOptions) -> Iterator[InputText]:
    outline, blocks = (
        Outline(options, is_html=False),
        file.blocks(declaration=_XML_DECLARATION),
    )
    if not (first := next(blocks, "").lstrip()):
        return
    parser = _xml_parser(file, outline)
    try:
        for block in chain([first], blocks, [""]):
            parser.Parse(block, not block)
            yield from outline.ready
            outline.ready.clear()
    except expat.ExpatError as error:
        problem = f"not valid XML in column {error.offset + 1}: {expat.ErrorString(error.code)}"
        advice = "Mend it, or give --input-format html, which forgives faults."
        raise file.error(error.lineno, f"{problem}. {advice}") from None
    except (LimitError, RecursionError) as error:
        problem = str(error) if isinstance(error, LimitError) else _DEEP
        raise file.error(parser.CurrentLineNumber, problem) from None
    outline.close()
    yield from outline.ready


def _xml_parser(file: TextFile, outline: Outline) -> expat.XMLParserType:
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = outline.start, outline.end
    parser.CharacterDataHandler = outline.data

    def external_entity(
        context: str | None, base: object, target: object, public: object
    ) -> int:
        if context is not None:
            problem = f"the external entity {target!r} is not read; tag that file by itself"
            raise file.error(parser.CurrentLineNumber, problem)
        # What texts take from a DTD is `&agrave;` and its kind, so those stand in for it.
        return parser.ExternalEntityParserCreate(None).Parse(_html_entities(), True)

    def unknown_entity(name: str, is_parameter: bool) -> None:
        if not is_parameter:
            problem = f"&{name}; is not defined in this file, and no other file is read"
            raise file.error(parser.CurrentLineNumber, problem)

    parser.SetParamEntityParsing(expat.XML_PARAM_ENTITY_PARSING_ALWAYS)
    parser.UseForeignDTD(True)
    parser.ExternalEntityRefHandler, parser.SkippedEntityHandler = (
        external_entity,
        unknown_entity,
    )
    return parser


@cache
def _html_entities() -> str:
    named = name2codepoint.items()
    return "".join(f'<!ENTITY {name} "&#{code};">' for name, code in named if code > 127)


def read_html(file: TextFile, options: ReadOptions) -> Iterator[InputText]:
    from lxml import etree

    def new_parser(open_elements: list[str]) -> etree.HTMLParser:
        parser = etree.HTMLParser(target=outline, encoding="utf-8", huge_tree=True)
        with outline.deaf():
            parser.feed("".join([" ", *(f"<{name}>" for name in open_elements)]).encode())
        return parser

    outline, fed = Outline(options, is_html=True), 0
    parser = new_parser([])
    try:
        for block in file.blocks(declaration=_HTML_DECLARATION):
            data = _WORD_BREAK.sub(b"", block.encode("utf-8", "replace"))
            # libxml2 keeps all that it is fed, so a new parser takes over after an end tag.
            if (fed := fed + len(data)) > HTML_BYTES_KEPT and (tag := _END_TAG.search(data)):
                parser.feed(data[: tag.start()])
                depth, data = len(outline.open_elements()), data[tag.end() :]
                parser.feed(tag[0])
                if 0 < len(names := outline.open_elements()) < depth:
                    parser, fed = new_parser(names), 0
                    # The old parser is part of a cycle of references.
                    gc.collect()
            parser.feed(data)
            yield from outline.ready
            outline.ready.clear()
        parser.close()
    except (LimitError, etree.LxmlError) as error:
        raise InputError(f"{file.name}: {error}") from None
    yield from outline.ready
