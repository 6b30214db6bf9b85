"""XML, HTML and vertical files in, and vertical files out."""

import json
import re
from xml.etree import ElementTree

import pytest
from commands import forms, outline, printed, records, refusal, run, save
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from spacy_it_ctxtagger.files import reading
from spacy_it_ctxtagger.formats.readers import markup, vertical
from spacy_it_ctxtagger.formats.readers import outline as outline_module


def test_a_tei_file():
    path = save(
        "a.xml",
        """<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><title>No</title></teiHeader>
        <text><div type="atto" xml:id="a1"><head>Atto primo</head>
          <sp who="#l'oste"><speaker>Oste</speaker><p>Chi<!-- no --> <persName>Anna</persName>
             <pb n="2"/>&amp; io?</p></sp></div></text></TEI>""",
    )
    assert outline(path) == (
        '<doc> <TEI> <text> <div type="atto" xml_id="a1"> <head> <s> Atto primo </s> </head> '
        '<sp who="#l\'oste"> <speaker> <s> Oste </s> </speaker> <p> <s> Chi <persName> Anna '
        '</persName> <pb n="2"/> &amp; io <g/> ? </s> </p> </sp> </div> </text> </TEI> </doc>'
    )
    last = records(path)[-1]
    assert (last["div_type"], last["sp_who"], last["text"]) == (
        "atto",
        "#l'oste",
        "Chi Anna & io?",
    )


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("<p>Uno</p><p>due</p>", ["Uno", "due"]),
        ("<p><hi>C</hi>a<pb/>s<foo>a</foo> mia\n\n   cara</p>", ["Casa mia cara"]),
        ("<p>la <choice> <sic>csa</sic> <corr>casa</corr> </choice>, sì</p>", ["la casa , sì"]),
        ("<p>il <choice><abbr>d.</abbr><expan>do<ex>n</ex></expan></choice></p>", ["il don"]),
        ("<p>la <app><rdg>via</rdg><rdg>vita</rdg></app></p>", ["la via"]),
        ("<p>ca<subst><del>s</del><add>r</add></subst>a</p>", ["cara"]),
        (
            "<p>Il cane<note><p>Un bracco.</p></note> dorme.</p>",
            ["Il cane dorme .", "Un bracco ."],
        ),
        ('<p>la ca\n <lb break="no"/>\n sa<lb/>mia</p>', ["la casa mia"]),
        ('<p>la ca<fw>12</fw><pb break="no"/>sa</p>', ["la casa", "12"]),
        ("<p><w>il</w><w>cane</w></p>", ["il cane"]),
        ("<s>Sì. Il cane dorme.</s>", ["Sì . Il cane dorme ."]),
        (
            "<r><titolo>Bello</titolo><testo>lo <x>ri</x>compro</testo></r>",
            ["Bello", "lo ricompro"],
        ),
        ("<p>citt&agrave; <![CDATA[e]]></p>", ["città e"]),
    ],
)
def test_the_text_of_xml(body, expected):
    assert forms(save("a.xml", f"<text>{body}</text>")) == expected


@pytest.mark.parametrize(
    "between", ["-<lb/>", "-\n  <lb/>", "-<lb/>\n ", '-<lb break="no"/>', "-\n"]
)
def test_a_hyphen_at_a_printed_lines_end(between):
    path = save("a.xml", f"<p>Ha appro{between}vato il Friuli{between}Venezia</p>")
    assert "# text = Ha approvato il Friuli-Venezia\n" in printed("tag", path)


@pytest.mark.parametrize(
    ("body", "expected"),
    [
        ("Non <hi>ri</hi>torna", "<s> Non <hi> ritorna </hi> </s>"),
        (
            "Il <q>cane dorme. Il gatto</q> mangia.",
            "<s> Il <q> cane dorme <g/> . </q> </s> <s> <q> Il gatto </q> mangia <g/> . </s>",
        ),
        ("<a>il ca</a><b>ne mio</b>", "<s> <a> il <b> cane </b> </a> <b> mio </b> </s>"),
        ("<hi>Uno</hi>, <hi> </hi>due", "<s> <hi> Uno </hi> <g/> , <hi/> due </s>"),
        ('<s n="1">Uno<note>Due</note></s>', '<s n="1"> Uno </s> <note> <s> Due </s> </note>'),
        (
            "Il <q>cane <l>dorme</l></q>",
            "<s> Il <q> cane </q> </s> <q> <l> <s> dorme </s> </l> </q>",
        ),
    ],
)
def test_elements_in_vertical_output(body, expected):
    assert outline(save("a.xml", f"<p>{body}</p>")) == f"<doc> <p> {expected} </p> </doc>"


NAMES = st.sampled_from(["hi", "p", "x", "s", "note", "lb", 'lb break="no"', "div", "w"])
TEXTS = st.sampled_from(["", " ", "ca", "sa", "Il cane dorme. ", "-\n", "\n  ", "&lt;"])
TREES = st.recursive(
    TEXTS,
    lambda inner: st.tuples(TEXTS, NAMES, st.lists(inner, max_size=3).map("".join)).map(
        lambda parts: "{}<{}>{}</{}>".format(*parts, parts[1].split()[0])
    ),
    max_leaves=12,
)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=60)
@given(trees=st.lists(TREES, min_size=5, max_size=10))
def test_any_xml_gives_a_well_formed_vertical_with_all_its_letters(trees):
    source = f"<text>{''.join(trees)}</text>"
    old, new = map(ElementTree.fromstring, (source, outline(save("a.xml", source)) or "<a/>"))
    before, after = (sorted(re.findall(r"[\w<]", "".join(t.itertext()))) for t in (old, new))
    assert before == after
    assert not before or {node.tag for node in old.iter()} <= {node.tag for node in new.iter()}


def test_html():
    page = """<!DOCTYPE html><meta charset="windows-1252"><title>No</title><style>p {}</style>
        <h1>Città</h1><p class=a>Un <b>ca</b>ffè&nbsp;&amp; <s>tè</s><script>"<p>no"</script>
        <ul><li>uno<li>due<br>tre</ul><table><tr><td>a<td>b</table></html>fine"""
    path = save("a.html", page.encode("cp1252"))
    assert " | ".join(one["text"] for one in records(path)) == (
        "Città | Un caffè\u00a0& tè | uno | due\ntre | a | b | fine"
    )
    tree = ElementTree.fromstring(outline(path))
    assert [tree.find(f".//p[@class='a']/s/{name}").text for name in ("b", "strike")] == [
        " caffè ",
        " tè ",
    ]


def test_a_new_html_parser_changes_nothing(monkeypatch):
    item = "<li><p>Un <a>ca</a>ffè</p><!-- </p> --><script>'</p>'</script> <span>e</span> là"
    expected = outline(save("a.html", f"<div><ul>{item * 6}</ul></div>fine"))
    monkeypatch.setattr(reading, "BLOCK_BYTES", 37)
    monkeypatch.setattr(markup, "HTML_BYTES_KEPT", 1)
    assert outline("a.html") == expected


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "latin-1", "UTF-16"])
def test_xmls_declaration_is_honoured(encoding):
    source = f'<?xml version="1.0" encoding="{encoding}"?><p>città</p>'
    assert forms(save("a.xml", source.encode(encoding))) == ["città"]


def test_no_other_file_is_read():
    save("secret.txt", "segreto")
    save("a.dtd", '<!ENTITY s "segreto">')
    external = '<!DOCTYPE p [<!ENTITY s SYSTEM "secret.txt">]><p>&s;</p>'
    assert "'secret.txt' is not read" in refusal("tag", save("a.xml", external))
    assert "&s; is not defined" in refusal(
        "tag", save("a.xml", '<!DOCTYPE p SYSTEM "a.dtd"><p>&s;</p>')
    )
    own = '<!DOCTYPE p SYSTEM "a.dtd" [<!ENTITY s "mia">]><p n="&egrave;">&s;</p>'
    assert outline(save("a.xml", own)) == '<doc> <p n="è"> <s> mia </s> </p> </doc>'


def test_limits_and_faults():
    for name in ("a.xml", "a.html"):
        assert "more than 256 deep" in refusal("tag", save(name, "<div>" * 5000))
    assert "line 2: not valid XML in column 3: mismatched" in refusal(
        "tag", save("a.xml", "<p>\n</b>")
    )
    entities = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))
    growing = f'<!DOCTYPE p [<!ENTITY e0 "{"a " * 500}">{entities}]><p>&e9;</p>'
    assert "amplification" in refusal("tag", save("a.xml", growing))


def test_a_long_element_or_run_of_tokens_is_cut_between_sentences(monkeypatch):
    monkeypatch.setattr(reading, "BLOCK_BYTES", 100)
    xml = save("a.xml", f"<p><q>{'Il gatto <hi>nero</hi> dorme sempre. ' * 30}</q></p>")
    tokens = save("a.vrt", "Il\ngatto\n<pb/>\nnero\ndorme\nsempre\n<g/>\n.\n" * 30)
    expected = outline(tokens)
    for module in (outline_module, vertical):
        monkeypatch.setattr(module, "PARAGRAPH_LENGTH", 150)
    for path in (xml, tokens):
        assert len(records(path)) > 2
        assert forms(path) == ["Il gatto nero dorme sempre ."] * 30
    assert len(ElementTree.fromstring(outline(xml)).findall(".//q//hi")) == 30
    assert outline(tokens) == expected


def test_a_vertical_file_keeps_its_tokens_and_structure():
    lines = (
        '<text id="a&amp;b">|<p>|<s n="1">|A|<name>|New York|</name>|<g/>|.|Poi'
        "|<pb/>|&lt;|c'è|</s>"
        "|<g/>|<s>|#|</s>|</p>|<empty>|</empty>|</text>"
    ).split("|")
    with_columns = [line if line[0] == "<" else f"{line}\tX\t<unknown>" for line in lines]
    for source in ("\n".join(lines), " \r\n\r\n".join(with_columns)):
        assert outline(save("a.vrt", source)) == " ".join(lines)
    first, _ = records("a.vrt")
    assert (first["id"], first["text"]) == ("a&b", "A New York. Poi < c'è")
    assert [(t["text"], t["start"]) for t in first["tokens"][1:3]] == [
        ("New York", 2),
        (".", 10),
    ]


def test_our_vertical_output_is_our_input():
    written = run("tag", "-t", "Va al mare. «Sì», <dice>.\n\nPoi dorme.", output="a.vrt")
    assert run("tag", "a.vrt", output="b.vrt") == written


def test_documents_paragraphs_sentences_and_glue():
    paragraphs = "<p> <s> Uno <g/> , due </s> </p> <p> <s> Tre </s> </p>"
    save("a.txt", "Uno, due\n\nTre")
    save("b.jsonl", json.dumps({"source": "mine", "text": "Uno, due\r\n\r\nTre\n\n"}))
    assert outline("a.txt", "b.jsonl") == (
        f'<doc source="a.txt"> {paragraphs} </doc> '
        f'<doc source="mine" ctx_source="b.jsonl"> {paragraphs} </doc>'
    )


def test_attribute_names_are_legal_and_distinct():
    fields = {"a b": "x\ny", "a_b": '"><', "Città": None, "1": [1], "": "%s", "text": ""}
    assert outline(save("a.jsonl", json.dumps(fields))) == (
        '<doc a_b_2="x y" a_b="&quot;&gt;&lt;" citta="" _1="[1]" _="%s"> </doc>'
    )


def test_columns_and_words():
    def rows(*options):
        written = printed("tag", "-t", "Va al mare", "-f", "vertical", *options)
        return written.splitlines()[4:-3]

    assert rows()[0] == "al\tE_RD\ta il"
    assert rows("--words", "--columns", "upos,feats")[::2] == [
        "a\tE\ta\tADP\t_",
        "mare\tS\tmare\tNOUN\tGender=Masc|Number=Sing",
    ]
    assert rows("--columns", "word,upos")[1] == "mare\tNOUN"
    assert "does not take 'x'" in refusal("tag", "-t", "a", "-f", "vertical", "--columns", "x")
    assert "for --format vertical" in refusal("tag", "-t", "a", "--words")


def test_a_speakers_turn_ends_its_sentence():
    turns = '<u who="a"><seg>Si vota</seg><seg>ora</seg></u><u who="b">va <seg>be</seg>ne</u>'
    path = save("a.xml", f"<TEI><div>{turns}</div><p>Un ca<u>ne</u></p></TEI>")
    assert forms(path) == ["Si vota", "ora", "va bene", "Un cane"]
    assert "b,bene,1\n" in printed("count", path, "--by", "form", "--group-by", "u_who")


@pytest.mark.parametrize(
    ("root", "expected"), [("TEI", ["Sedia"]), ("voci", ["Sedia", "Rossa"])]
)
def test_only_teis_descriptions_are_left_out(root, expected):
    assert (
        forms(save("a.xml", f"<{root}><nome>Sedia</nome><desc>Rossa</desc></{root}>"))
        == expected
    )


def test_an_element_that_holds_only_blocks_is_written_once():
    path = save("a.xml", "<p>Disse <quote><l>addio</l></quote></p>")
    assert "Disse </s> <quote> <l>" in outline(path)


def test_places_to_wrap_a_word_do_not_nest():
    path = save("a.html", "<p>" + "ca<wbr>ne " * 300)
    assert set(outline(path).split()) == set(outline(save("b.html", "<p>cane")).split())
