"""Each format reads as it shows: figures, symbols, numbers of lists, and nothing withdrawn."""

from email.message import EmailMessage

import pytest

from ingest.readers.layout.numerals import numeral
from tests.support.files import FILES, read, save, section_with, text_of, zipped

SENTENCES = [
    "The tank holds 10⁶ litres of H₂O from the 4th of May.",
    "The fee is $450¹ a season.",
    "Notice is 60 days.\n",
    "Add 5 μg at ≤ 8 degrees and 3 μl. Pets: ☐ Yes ☑ No",
    "North | Bolts | 40² | 7\nNorth | Nuts | 55 | 7\n",
]
CLAUSES = "2.2 Late rent\n\n(a) Interest runs.\n(b) Costs are owed:\n  (i) postage\n  (ii) fees\n\n"
CLAUSES += (
    "In addition:\n\n(c) The berth is lost.\nArticle IV: Disputes go to the harbour master.\n"
)


@pytest.mark.parametrize("extension", ["docx", "doc", "dot", "odt", "rtf", "epub"])
def test_a_text(extension):
    text = text_of(FILES / f"lease.{extension}")
    assert [sentence for sentence in SENTENCES if sentence not in text] == []
    assert "Guidance" not in text


@pytest.mark.parametrize("extension", ["docx", "doc", "odt", "rtf"])
def test_clauses_have_their_numbers_and_tracked_deletions_go(extension):
    path = FILES / f"lease.{extension}"
    assert section_with("Interest", path).text == CLAUSES
    assert str(section_with("Rent is due monthly.", path).place) == "2. Payment > 2.1 Rent"


@pytest.mark.parametrize("extension", ["doc", "odt"])
def test_the_fields_of_a_form(extension):
    assert text_of(FILES / f"form.{extension}").startswith("Pets ☐ Yes ☒ No\n\nSize Medium end\n")


@pytest.mark.parametrize("extension", ["pptx", "odp"])
def test_a_presentation(extension):
    terms, stock = read(FILES / f"offer.{extension}").sections
    assert (terms.place.slide, stock.place.slide) == (2, 3)
    assert terms.text.replace("- ", "") == (
        "Terms\n\nThe tank holds 10⁶ litres of H₂O.\nNotice is 60 days.\nAdd 5 μg.\n"
        "(a) Interest runs.\n(b) Costs are owed.\n"
    )
    assert "North | Nuts | 55" in stock.text


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        ("10<sup>6</sup> H<sub>2</sub>O 4<sup>th</sup>", "10⁶ H₂O 4th"),
        ('$450<sup><a href="#n">[1]</a></sup>', "$450⁽¹⁾"),
        ('450<span style="vertical-align: super">1</span>', "450¹"),
        ('450<font style="position:relative;top:-4pt">2</font>', "450²"),
        ("<style>.up{vertical-align:super}</style>450<span class=up>3</span>", "450³"),
        ("<math><msup><mn>10</mn><mn>6</mn></msup></math>", "10⁶"),
        ("2<math><mfrac><mn>1</mn><mn>4</mn></mfrac></math>", "2(1/4)"),
        ("In <s>30</s> <del>45</del><ins>60</ins> days", "In 60 days"),
        ("<style>.was{text-decoration:line-through}</style><b class=was>€9</b> €7", "€7"),
        ('<style>.x{display:none}</style><p class=x>No</p>Yes', "Yes"),
        ('Yes<i style="visibility:hidden">!', "Yes"),
        ("<style>.tab{display:none}.tab.on{display:block}</style><p class=tab>Fees", "Fees"),
        ("<style>@media print{.x{display:none}}</style><p class=x>Fees", "Fees"),
        ('5 <font face="Symbol">m</font>g', "5 μg"),
        ("<input type=checkbox> Cats <input type=checkbox checked> Dogs", "☐ Cats ☒ Dogs"),
        ("Berth<input value=12><input type=password value=x>", "Berth 12"),
        ("Size:<select><option>S<option selected>M</select>", "Size: M"),
        ('<ol start=3><li><p>Pay</p><li value=7>Go<ol type=a><li>Far', "3. Pay\n\n7. Go\n\na. Far"),
        ('<ol reversed style="list-style: upper-roman"><li>Set<li>Go', "II. Set\nI. Go"),
        ("<table><tr><th>A<th>B<th>C<tr><td>x<td style='text-decoration:line-through'>1<td>2",
         "A | B | C\nx |  | 2"),
        ("<table><tr><td>Day<td colspan=2>High<tr><td>May<td><td>3.02", "Day | High\nMay | 3.02"),
        ("<table><tr><td><td colspan=3>2024<tr><td>Net<td>$<td>(5<td>)<tr><td>Tax<td><td>2",
         " | 2024\nNet | $(5)\nTax | 2"),
    ],
)  # fmt: skip
def test_a_web_page(markup, shown):
    assert text_of(save("a.html", markup)) == f"{shown}\n"


def test_a_mail_whose_plain_text_has_lost_the_meaning():
    mail = EmailMessage()
    mail.set_content("It holds 106 litres and costs 90 70.")
    mail.add_alternative("It holds 10<sup>6</sup> litres and costs <s>90</s> 70.", subtype="html")
    assert text_of(save("a.eml", mail.as_bytes())) == "It holds 10⁶ litres and costs 70.\n"


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ("10<sup>6</sup> H<sub>2</sub>O", "10⁶ H₂O"),
        ("In ~~30 days~~ <del>45</del> 60 days", "In 60 days"),
        ("Yes<!-- one\ntwo -->\nEnd", "Yes\n\nEnd"),
        ("1. Pay\n   1. Now\n   1. Here\n1. Go\n\nText\n\n1. Anew",
         "1. Pay\n   1. Now\n   2. Here\n2. Go\n\nText\n\n1. Anew"),
        *((same, same) for same in ["`~~x~~`", "```\n<!-- x -->\n1. a\n1. b\n```", "~5 to ~~7"]),
        *((same, same) for same in ["Text\n\n    a = ~~b + c~~\nEnd", "3. Pay\n7. Go"]),
    ],
)  # fmt: skip
def test_markdown(written, shown):
    assert text_of(save("a.md", written)) == f"{shown}\n"


@pytest.mark.parametrize("name", ["a.nxml", "a.xbrl", "a.txt", "download"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_xml_under_any_extension(name, encoding):
    saved = '<!DOCTYPE a SYSTEM "a.dtd"><a><p>10<sup>6</sup> &mu;g <del>not</del> C&#xf4;te</p></a>'
    assert text_of(save(name, saved.encode(encoding))) == "p: 10⁶ μg Côte\n"


def test_xml_that_does_not_declare_itself():
    assert text_of(save("a.tmx", "<a>\n<p>5 &micro;g</p></a>")) == "\np: 5 µg\n"


@pytest.mark.parametrize(
    ("markup", "shown"),
    [
        (r"10\super 6\nosupersub  l, 10{\up6 3}, H{\sub 2}O", "10⁶ l, 10³, H₂O"),
        (r"Pay {\v hidden \'e9\u8364?} {\deleted old\par}now", "Pay now"),
        (r"5 {\f1 m}g {\f1\'a3} 8", "5 μg ≤ 8"),
        (r'5 {\field{\*\fldinst SYMBOL 109 \\f "Symbol" \\s 12}{\fldrslt\f1}}g', "5 μg"),
        (r"{\field{\*\fldinst FORMCHECKBOX {\*\formfield{\fftype1\ffres1}}}{\fldrslt}}", "☒"),
        (r"{\field{\*\fldinst FORMDROPDOWN {\*\formfield{\ffres1{\*\ffl S}{\*\ffl M}}}}}", "M"),
    ],
)  # fmt: skip
def test_rtf(markup, shown):
    fonts = r"{\fonttbl{\f0 Arial{\*\falt Sans};}{\f1\fcharset2{\*\panose 05}Symbol;}}"
    assert text_of(save("a.rtf", rf"{{\rtf1\ansi{fonts}{markup}\par}}")) == f"{shown}\n"


def docx(body, **parts):
    namespace = 'xmlns="urn:w" xmlns:w="urn:w"'
    entries = {"document": f"<body>{body}</body>", **parts}
    xml = {f"word/{name}.xml": f"<root {namespace}>{each}</root>" for name, each in entries.items()}
    return save("a.docx", zipped({"[Content_Types].xml": "", **xml}))


def run(text):
    return f"<r><t>{text}</t></r>"


def field(begin, code=""):
    start = f'<r><fldChar w:fldCharType="begin">{begin}</fldChar></r>'
    return f'{start}<r><instrText>{code}</instrText></r><r><fldChar w:fldCharType="end"/></r>'


@pytest.mark.parametrize(
    ("content", "shown"),
    [
        (field("<ffData><checkBox><default w:val='0'/><checked/></checkBox></ffData>"), "☒"),
        (field("<ffData><checkBox><default w:val='0'/></checkBox></ffData>"), "☐"),
        (field("<ffData><ddList><result w:val='1'/><listEntry w:val='S'/><listEntry w:val='M'/>"
               "</ddList></ffData>"), "M"),
        (field("", r'SYMBOL 109 \f "Symbol"'), "μ"),
        ('<r><sym w:font="Wingdings" w:char="F0FE"/></r>', "☑"),
        (f"{run('To:')}<sdt><sdtPr><showingPlcHdr/></sdtPr>{run('Click here')}</sdt>", "To:"),
        (f"<moveFrom>{run('Old')}</moveFrom><ins>{run('New')}</ins>", "New"),
        (f"<oMath><sSup><e>{run(10)}</e><sup>{run(6)}</sup></sSup>{run('=2')}"
         f"<f><num>{run(1)}</num><den>{run('a+b')}</den></f></oMath>", "10⁶=2(1/(a+b))"),
    ],
)  # fmt: skip
def test_fields_and_formulas_in_word(content, shown):
    assert text_of(docx(f"<p>{content}</p>")) == f"{shown}\n"


def test_word_counts_as_its_rules_say():
    def level(depth, kind, pattern, more=""):
        rules = f'<start w:val="1"/><numFmt w:val="{kind}"/><lvlText w:val="{pattern}"/>{more}'
        return f'<lvl w:ilvl="{depth}">{rules}</lvl>'

    def item(key, depth, text, end=""):
        place = f'<numPr><ilvl w:val="{depth}"/><numId w:val="{key}"/></numPr>'
        return f"<p><pPr>{place}<rPr>{end}</rPr></pPr>{run(text)}</p>"

    levels = level(0, "upperRoman", "Article %1") + level(1, "decimalZero", "%1.%2", "<isLgl/>")
    restart = '<lvlOverride w:ilvl="0"><startOverride w:val="9"/></lvlOverride>'
    numbering = f'<abstractNum w:abstractNumId="0">{levels}</abstractNum>' + "".join(
        f'<num w:numId="{key}"><abstractNumId w:val="0"/>{more}</num>'
        for key, more in [(1, ""), (2, ""), (3, restart)]
    )
    items = [(1, 0, "a"), (1, 1, "b"), (1, 0, "", "<del/>"), (2, 0, "c"), (1, 1, "d"), (0, 0, "e")]
    body = "".join(item(*each) for each in [*items, (3, 0, "f"), (3, 0, "g")])
    assert text_of(docx(body, numbering=numbering)) == (
        "Article I a\n  1.01 b\nArticle II c\n  2.01 d\n\ne\n\nArticle IX f\nArticle X g\n"
    )


@pytest.mark.parametrize(
    ("style", "numerals"),
    [
        ("a", "c l u bb"),
        ("I", "III XII XXI XXVIII"),
        ("1st", "3rd 12th 21st 28th"),
        ("一", "三 十二 二十一 二十八"),
        ("One", "Three Twelve 21 28"),
    ],
)
def test_numerals(style, numerals):
    assert [numeral(number, style) for number in (3, 12, 21, 28)] == numerals.split()
