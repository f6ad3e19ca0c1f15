from tests.support.drawn_pdfs import at, document_of, drawn, sections_of

BODY = "The tenant shall keep the berth clean and tidy at all times of the year."


def spaced(*lines):
    """A paragraph for each line. A line is its text, or its text, font and size."""
    looks = ((line, "plain", 11) if isinstance(line, str) else line for line in lines)
    return [
        at(72, 740 - 26 * n, text, font=font, size=size)
        for n, (text, font, size) in enumerate(looks)
    ]


def test_a_contract_is_cut_and_cited_by_clause():
    sections = sections_of(
        spaced(
            ("1. TERM", "bold", 11),
            BODY,
            ("2. PAYMENT", "bold", 11),
            "2.1 Rent. The rent is due on the first day of each month of the term.",
            "2.2 Late Rent. Interest runs on all sums that are paid after that day,",
        ),
        spaced("at four per cent a year.", "2.3 The landlord may ask for a deposit of one month."),
    )
    assert [(str(s.place), s.place.headings) for s in sections] == [
        ("page 1, § 1", ("1. TERM",)),
        ("page 1, § 2.1", ("2. PAYMENT", "2.1 Rent")),
        ("page 1, § 2.2", ("2. PAYMENT", "2.2 Late Rent")),
        ("page 2, § 2.2", ("2. PAYMENT", "2.2 Late Rent")),
        ("page 2, § 2.3", ("2. PAYMENT", "2.3")),
    ]


def test_amounts_lists_and_references_are_not_taken_for_clauses():
    sections = sections_of(
        spaced(
            "7.1 Duties. The tenant has the duties that are set out in this clause.",
            "1. Sweep the quay.",
            "2. Coil the ropes.",
            "3.5 Million litres may be drawn from the harbour's main in each year.",
            "Section 9 of the Harbours Act applies to all of the duties named here.",
            "NOTES ON THESE",
            "7.2 Breach. The landlord may end the lease if a duty is not performed.",
        )
    )
    assert [section.place.clause for section in sections] == ["§ 7.1", "§ 7.2"]


def test_headings_get_their_levels_from_their_type():
    body = [BODY] * 7
    sections = sections_of(
        spaced(
            *[("Berths", "bold", 16), ("Summer", "bold", 11), *body, ("Winter", "bold", 11), *body],
            *[("Cranes", "bold", 16), *body],
        )
    )
    assert [section.place.headings for section in sections] == [
        ("Berths", "Summer"),
        ("Berths", "Winter"),
        ("Cranes",),
    ]


def test_short_sections_share_a_passage_under_their_common_heading():
    seasons = ("Summer", "bold", 11), *[BODY] * 3, ("Winter", "bold", 11), BODY
    [section] = sections_of(spaced(("Berths", "bold", 16), *seasons))
    assert section.place.headings == ("Berths",)


def test_an_article_takes_the_title_under_its_number():
    [section] = sections_of(spaced(("ARTICLE IV", "bold", 11), ("INSURANCE", "bold", 11), BODY))
    assert (section.place.clause, section.place.headings) == (
        "Article IV",
        ("ARTICLE IV INSURANCE",),
    )


def test_a_bookmark_cuts_the_page_where_its_title_stands():
    writer = drawn(spaced("Fees", *[BODY] * 12, "Kayaks", "They are cheap."))
    for title in ("Fees", "Kayaks"):
        writer.add_outline_item(title=title, page_number=0)
    fees, kayaks = document_of(writer).sections
    assert (fees.place.headings, kayaks.place.headings) == (("Fees",), ("Kayaks",))
    assert kayaks.text == "Kayaks\n\nThey are cheap.\n"
