import pytest
from pypdf.annotations import Text
from pypdf.generic import DictionaryObject, NameObject, TextStringObject

from ingest import readers
from ingest.errors import Unreadable
from tests.support.files import (
    pdf,
    pdf_bytes,
    pdf_writer,
    read,
    save,
    section_with,
    stacked,
    text_of,
)


def lines_of(*pieces):
    return text_of(save("a.pdf", pdf([pieces]))).splitlines()


def test_a_long_file_is_read_in_parts_that_hold_each_page_once():
    path = save("long.pdf", pdf([[(72, 400, f"Leaf {n} of the book")] for n in range(1, 252)]))
    assert readers.read(path).parts == 3
    assert [(s.place.page, s.text) for s in read(path).sections] == [
        (n, f"Leaf {n} of the book\n") for n in range(1, 252)
    ]


def test_columns_of_prose_are_read_one_after_the_other():
    left = [f"the left column goes on in line {n}" for n in range(8)]
    right = [f"the right column goes on in line {n}" for n in range(8)]
    assert lines_of(*stacked(left), *stacked(right, x=320)) == left + right


@pytest.mark.parametrize("by_column", [False, True])
def test_a_table_comes_out_as_rows_in_whichever_order_it_was_drawn(by_column):
    rows = [
        ["Item", "Store", "Price"],
        ["Rope", "North", "$12.50"],
        ["Anchor", "South", "1,200"],
        ["Refund", "East", "(40)"],
    ]
    cells = [
        (72 + 150 * x, 500 - 14 * y, cell)
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
    ]
    cells.sort(key=lambda cell: cell[0] * by_column)
    assert lines_of(*cells) == [" | ".join(row) for row in rows]


def test_line_numbers_in_a_margin_stay_out_of_the_sentences():
    prose = [f"the witness went on to say thing {letter}" for letter in "abcdef"]
    assert lines_of(*stacked(prose), *stacked(list("123456"), x=30))[-6:] == prose


@pytest.mark.parametrize("number_at", [40, 630], ids=["apart", "close"])
def test_running_headers_and_page_numbers_go_but_a_repeated_table_header_stays(number_at):
    def body(n):
        return ["Item Price", *(f"Thing {n}{letter} costs little" for letter in "abcd")]

    pages = [
        [(72, 760, "Harbour accounts"), *stacked(body(n)), (300, number_at, str(n + 10))]
        for n in range(5)
    ]
    texts = [section.text.splitlines() for section in read(save("a.pdf", pdf(pages))).sections]
    assert texts == [["Harbour accounts", "", *body(0)], *map(body, range(1, 5))]


def test_broken_words_are_mended_and_true_hyphens_kept():
    lines = ["A long-term plan needs informa-", "tion, and the long-", "term view needs more."]
    assert lines_of(*stacked(lines)) == [
        "A long-term plan needs information, and the long-term view needs more."
    ]


def test_a_compound_that_is_broken_keeps_all_its_hyphens():
    lines = ["The survey found that about four-in-", "ten of them agreed with it."]
    assert "four-in-ten" in lines_of(*stacked(lines))[0]


def test_form_values_and_comments_are_read_with_their_page():
    writer = pdf_writer([stacked(["Cover"]), stacked(["Application"])])
    writer.add_annotation(1, Text(rect=(0, 0, 9, 9), text="Needs a stamp"))
    field = {"/Subtype": NameObject("/Widget"), "/FT": NameObject("/Tx")}
    field |= {"/T": TextStringObject("Boat"), "/V": TextStringObject("Sea Thrift")}
    writer.add_annotation(1, DictionaryObject({NameObject(k): v for k, v in field.items()}))
    section = section_with("Boat: Sea Thrift", save("form.pdf", pdf_bytes(writer)))
    assert section.place.page == 2
    assert "Comment: Needs a stamp" in section.text


def test_the_outline_gives_headings_and_attachments_are_read():
    writer = pdf_writer([stacked(["Fees"]), stacked(["Kayaks", "They are cheap."])])
    fees = writer.add_outline_item(title="Fees", page_number=0)
    writer.add_outline_item(title="Kayaks", page_number=1, parent=fees)
    writer.add_attachment("tides.txt", b"High water is at noon.")
    path = save("a.pdf", pdf_bytes(writer))
    assert section_with("cheap", path).place.headings == ("Fees", "Kayaks")
    assert str(section_with("noon", path).place) == "attachment tides.txt, line 1"


def test_a_lock_against_copying_is_no_obstacle_but_a_password_is():
    def locked(password):
        writer = pdf_writer([stacked(["Private terms"])])
        writer.encrypt(password, "owner", permissions_flag=0, algorithm="AES-128")
        return save("locked.pdf", pdf_bytes(writer))

    assert text_of(locked("")) == "Private terms\n"
    with pytest.raises(Unreadable, match="locked with a password"):
        read(locked("secret"))
