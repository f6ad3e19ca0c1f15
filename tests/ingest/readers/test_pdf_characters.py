import pytest
from pypdf.generic import NameObject

from ingest.readers.pdf.fonts import may_have_symbol_fonts
from ingest.readers.source import Source
from tests.support.drawn_pdfs import (
    as_pdf,
    at,
    document_of,
    drawn,
    font_with,
    lines_in,
    lines_on,
    rule,
    show,
)

LEVEL = "0 Ts"
PICTURE = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID cc> EI Q"
TURNS = ["1 0 0 1 0 0 cm", "0 1 -1 0 612 0 cm", "-1 0 0 -1 612 792 cm", "0 -1 1 0 0 792 cm"]


@pytest.mark.parametrize(
    ("before", "small", "rise", "after", "wanted"),
    [
        ("It costs $450", "1", 4, " a year.", "It costs $450¹ a year."),
        ("There are 10", "-6", 4, ", or so.", "There are 10⁻⁶, or so."),
        ("Pure H", "2", -2, "O boils.", "Pure H₂O boils."),
        ("On the 4", "th", 4, " day.", "On the 4th day."),
        ("Born in 1990", "2,3", 4, ".", "Born in 1990²,³."),
        ("", "7", 4, "Before tax.", "⁷ Before tax."),
        ("", "7", 4, "25 of them left.", "⁷25 of them left."),
        ("Small C", "APS", 0, " stay.", "Small CAPS stay."),
    ],
)
def test_raised_and_lowered_text_never_joins_a_figure(before, small, rise, after, wanted):
    pieces = before, show(small, size=7, before=f"{rise} Ts"), show(after, before=LEVEL)
    assert lines_on(at(72, 500, *pieces)) == [wanted]


@pytest.mark.parametrize("turn", TURNS)
def test_a_turned_page_is_read_as_an_upright_one(turn):
    power = show("3", size=7, before="4 Ts"), show(" litres.", before=LEVEL)
    page = [at(72, 485, "It was 30 days late."), at(72, 500, "The tank holds 10", *power)]
    assert lines_on(turn, *page, rule(103, 488, 144, 488)) == [
        "The tank holds 10³ litres.",
        "It was late.",
    ]


def test_a_slanted_stamp_stays_out_of_the_sentences():
    stamp = f"q 0.7 0.7 -0.7 0.7 100 450 cm {at(0, 0, 'DRAFT', size=40)} Q"
    first, second = "The lease runs for five years", "and may be renewed once."
    assert lines_on(at(72, 500, first), stamp, at(72, 486, second)) == [first, second, "DRAFT"]


def test_symbols_and_ticks_survive():
    dose = at(72, 500, "Take 5 ", show("m", "symbol"), "g, at ", show("£", "symbol"), " 8 degrees")
    ticks = at(72, 400, "Paid ", show("3", "dingbats"), " Late ", show("7", "dingbats"))
    micro, ticked = lines_on(dose, ticks)
    assert micro.replace("µ", "μ") == "Take 5 μg, at ≤ 8 degrees"
    assert ticked == "Paid ✓ Late ✗"


@pytest.mark.parametrize("name", ["/ABCDEF+SymbolMT", "/OpenSymbol"])
def test_a_unit_in_a_symbol_font_is_not_read_as_the_letter_that_the_font_reports(name):
    font = font_with(["/mu"], {1: "m"}) | {"BaseFont": name}
    page = [at(72, 500, "Take 5 ", show("\1", "own"), "g a day")]
    assert lines_in(drawn(page, own_font=font)) == ["Take 5 μg a day"]


@pytest.mark.parametrize(
    ("stored", "may"),
    [
        (b"<</BaseFont/ABCDEF+Arial-BoldMT/Subtype/Type1>> << /BaseFont /Times,Italic\n>>", False),
        (b"<</BaseFont /Arial>> <</BaseFont /ABCDEF+Wingdings-Regular>>", True),
        (b"<</BaseFont /SymbolMT,Bold>>", True),
        (b"<</BaseFont /Wing#64ings>>", True),
        (b"<</BaseFont 12 0 R>>", True),
        (b"<</BaseFont /Arial>> <</Type/ObjStm>>", True),
    ],
)
def test_symbol_fonts_are_ruled_out_only_if_every_name_is_in_plain_sight(stored, may):
    assert may_have_symbol_fonts(Source("fonts.pdf", stored)) == may


def test_one_letter_among_thousands_that_are_drawn_singly_is_still_checked():
    letters = [show(letter, size=6) for letter in "Some more words. " * 8]
    filler = [at(40, 700 - 8 * row, *letters) for row in range(20)]
    dose = [show("5"), show("0", before="1 g"), show("0", before="3 Tr 0 g")]
    unit = [show("m", "symbol", before="0 Tr"), show("g")]
    assert lines_on(*filler, at(40, 300, *dose, *unit))[-1].replace("µ", "μ") == "5μg"


def test_an_accent_drawn_apart_joins_its_letter():
    def kerned(before, accent, after):
        parts = [f"<{part.encode('cp1252').hex()}>" for part in (before, accent, after)]
        return f"/plain 11 Tf [{parts[0]} -110 {parts[1]} 440 {parts[2]}] TJ () Tj"

    assert lines_on(at(72, 500, kerned("caf", "´", "e in Z"), kerned("", "¨", "urich"))) == [
        "café in Zürich"
    ]
    assert lines_on(at(72, 500, "Type `ls` to list")) == ["Type `ls` to list"]


def test_ligatures_without_letters_are_recovered():
    font = font_with(["/fi", "/fl"], {1: "\0", 2: "\0"})
    page = [at(72, 500, "The \x01rst of\x01ce is on the top \x02oor.", font="own")]
    assert lines_in(drawn(page, own_font=font)) == ["The first office is on the top floor."]


def test_lam_and_alef_in_one_glyph_come_out_in_order():
    font = font_with(["/a", "/b", "/c"], {1: "م", 2: "لا", 3: "س"})
    assert lines_in(drawn([at(72, 500, "\1\2\3", font="own")], own_font=font)) == ["سلام"]


def test_a_drawn_soft_hyphen_does_not_join_two_figures():
    font = font_with(["/hyphen"], {1: "\xad"})
    page = [at(72, 500, "From 1\x0112 months", font="own")]
    assert lines_in(drawn(page, own_font=font)) == ["From 1-12 months"]


@pytest.mark.parametrize(
    ("mark", "wanted"),
    [
        (rule(118, 503, 158, 503), "Notice is 60 days."),
        ("118 502.7 40 0.6 re f", "Notice is 60 days."),
        (rule(118, 502, 158, 502) + " " + rule(118, 504, 158, 504), "Notice is 60 days."),
        (rule(117.4, 503, 124, 503), "Notice is 0 days 60 days."),
        (rule(118, 498.5, 158, 498.5), "Notice is 30 days 60 days."),
        (rule(30, 503, 500, 503), "Notice is 30 days 60 days."),
    ],
    ids=["line", "thin box", "double", "one digit", "underline", "chart line"],
)
def test_struck_text_is_left_out(mark, wanted):
    assert lines_on(at(72, 500, "Notice is 30 days 60 days."), mark) == [wanted]


def test_text_under_a_strike_out_annotation_is_left_out():
    writer = drawn([at(72, 500, "Notice is 30 days 60 days.")])
    corners = [117, 510, 158, 510, 117, 497, 158, 497]
    mark = {"Subtype": "/StrikeOut", "Rect": [117, 497, 158, 510], "QuadPoints": corners}
    writer.add_annotation(0, as_pdf(mark | {"Contents": "30 days"}))
    assert lines_in(writer) == ["Notice is 60 days."]


@pytest.mark.parametrize("hiding", ["1 g", "3 Tr", "0.98 0.99 1 rg"])
def test_hidden_words_are_left_out(hiding):
    pieces = show("or 700 ", before=hiding), show("in all.", before="0 g 0 Tr")
    assert lines_on(at(72, 500, "The price is 800 ", *pieces)) == ["The price is 800 in all."]


def test_text_is_hidden_by_its_ground_its_size_or_its_place():
    assert lines_on(
        "0 0 0.5 rg 60 590 300 30 re f 0 g",
        at(72, 600, show("White on blue", before="1 g")),
        at(72, 500, "Blacked out"),
        "60 490 300 30 re f",
        at(72, 400, "A speck", size=0.5),
        at(700, 300, "Off the page"),
    ) == ["White on blue"]


@pytest.mark.parametrize("turn", TURNS)
@pytest.mark.parametrize(
    ("ground", "ink"),
    [
        ("60 480 300 50 re f 1 g 62 482 296 46 re f", "0 g"),
        ("30 w 60 503 m 400 503 l S", "1 g"),
        (" ".join(f"60 {y} 300 2.5 re f" for y in range(480, 530, 2)), "1 g"),
        ("14 w 71 503 m 131 503 l S", "1 g"),
        ("71 503 m 131 503 l S 1 g 60 480 300 50 re f", "0 g"),
    ],
    ids=["framed", "on a broad line", "on stripes", "as a button", "over a covered line"],
)
def test_text_that_can_be_seen_stays_whatever_it_stands_on(ground, ink, turn):
    page = [turn, ground, at(72, 500, show("Plain to see", before=ink)), "0 g", at(72, 300, "End")]
    assert lines_on(*page, at(72, 200, show("Unseen", before="1 g"))) == ["Plain to see", "End"]


def test_the_text_that_a_scanner_laid_over_its_picture_stays():
    document = document_of(drawn([PICTURE, at(72, 500, show("Read before", before="3 Tr"))]))
    assert ([s.text for s in document.sections], document.scans) == (["Read before\n"], [])


@pytest.mark.parametrize(("top", "is_scan"), [(70, True), (500, False)])
def test_a_long_footer_does_not_keep_a_scan_from_ocr(top, is_scan):
    notice = "This copy is uncontrolled when printed, and must not be passed on to anyone else."
    page = [PICTURE, *(at(30, top - 9 * n, notice, size=7) for n in range(6))]
    assert bool(document_of(drawn(page)).scans) == is_scan


def test_form_values_and_ticks_stand_beside_their_labels():
    writer = drawn([at(72, 600, "Name of boat"), at(90, 400, "Sail"), at(90, 380, "Motor")])
    for field in (
        {"FT": "/Tx", "T": "f1", "V": "Sea Thrift", "Rect": [145, 595, 300, 612]},
        {"FT": "/Tx", "T": "f2", "V": "Unseen", "Rect": [145, 495, 300, 512], "F": 2},
        {"FT": "/Btn", "T": "c1", "V": "/Off", "AS": "/Off", "Rect": [75, 398, 86, 409]},
        {"FT": "/Btn", "T": "c2", "V": "/On", "AS": "/On", "Rect": [75, 378, 86, 389]},
    ):
        writer.add_annotation(0, as_pdf({"Subtype": "/Widget", **field}))
    assert lines_in(writer) == [
        *("Name of boat Sea Thrift", "☐ Sail", "☑ Motor"),
        *("f1: Sea Thrift", "c2: Yes"),
    ]


def test_a_page_is_cited_with_its_label_or_its_printed_number():
    def places(writer):
        return [str(section.place) for section in document_of(writer).sections]

    labelled = drawn(*[[at(72, 500, f"Preface, part {n}")] for n in "ab"])
    labels = {"Nums": [0, {"S": "/r", "St": 4}, 1, {"S": "/D", "St": 2}]}
    labelled.root_object[NameObject("/PageLabels")] = as_pdf(labels)
    assert places(labelled) == ["page 1 (printed iv)", "page 2"]
    printed = drawn(*[[at(72, 500, "Tides rise."), at(300, 40, str(n))] for n in (211, 212)])
    assert places(printed) == ["page 1 (printed 211)", "page 2 (printed 212)"]
