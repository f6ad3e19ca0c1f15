from email.message import EmailMessage

import compressed_rtf
import pytest

from ingest import readers
from ingest.errors import Unreadable
from ingest.readers.mail import mailbox
from tests.support.files import compound_file, pdf, read, save, section_with, stacked, text_of


def message(body="The berth is free.", subject="Liegeplatz für Mai", **attachments):
    mail = EmailMessage()
    mail["Subject"], mail["From"] = subject, "office@example.org"
    mail.set_content(body)
    for name, data in attachments.items():
        mail.add_attachment(data, "application", "octet-stream", filename=name.replace("_", "."))
    return mail


def test_a_message_with_its_headers_and_attachments():
    mail = message(terms_pdf=pdf([[], stacked(["Pay by June"])]), fees_csv=b"a;b\nx;1\ny;2\n")
    mail.add_attachment(message("An earlier offer.", "Offer"))
    path = save("a.eml", mail.as_bytes())
    assert section_with("berth", path).text == (
        "Subject: Liegeplatz für Mai\nFrom: office@example.org\n\nThe berth is free.\n"
    )
    assert str(section_with("Pay by June", path).place) == "attachment terms.pdf, page 2"
    assert str(section_with("x | 1", path).place) == "attachment fees.csv, rows 2-3"
    assert section_with("earlier offer", path).place.part == "attachment unnamed.eml"


@pytest.mark.parametrize(
    ("text", "encoding", "declared"),
    [
        ("Teşekkürler", "iso-8859-9", "iso-8859-9"),
        ("Fee €9", "iso-8859-15", "iso-8859-15"),
        ("The café’s fee", "cp1252", "iso-8859-1"),
        ("The café’s fee", "utf-8", "iso-8859-1"),
        ("The café’s fee", "cp1252", "utf-8"),
        ("Fee: £900", "cp1252", "unknown-8bit"),
    ],
)
def test_a_body_is_decoded_whether_its_charset_is_right_or_not(text, encoding, declared):
    saved = f"Content-Type: text/plain; charset={declared}\n\n{text}\n".encode(encoding)
    assert text_of(save("a.eml", saved)) == f"{text}\n"


def test_of_two_alternatives_one_is_read_and_not_a_mere_stub():
    def both(plain):
        mail = message(plain)
        mail.add_alternative("<p>The berth is free from the first of May.</p>", subtype="html")
        return text_of(save("a.eml", mail.as_bytes()))

    assert both("The berth is free from the first of May.").count("berth") == 1
    assert "berth" in both("See HTML.")


def test_a_bad_attachment_costs_only_itself_and_is_reported():
    path = save("a.eml", message(terms_pdf=b"%PDF-1.4 torn", server_pem=b"secret").as_bytes())
    assert "berth" in text_of(path)
    assert "secret" not in text_of(path)
    (place,) = read(path).scans
    with pytest.raises(Unreadable, match="damaged"):
        readers.run_ocr(path, place)


def test_nesting_stops_at_the_limit():
    mail = message("The innermost.")
    for _ in range(12):
        mail = message(inner_eml=mail.as_bytes())
    text = text_of(save("a.eml", mail.as_bytes()))
    assert "nested more than 10 files deep" in text
    assert "innermost" not in text


@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_a_mailbox_is_placed_by_message_across_its_parts(monkeypatch, line_end):
    monkeypatch.setattr(mailbox, "BYTES_IN_A_PART", 500)
    box = b"".join(
        b"From a@example.org Mon Jan  1 10:00:00 2024\n"
        + message(f"Letter {n}.\n\nFrom here on it is calm.\n").as_bytes()
        for n in range(1, 9)
    )
    document = read(save("Inbox", box.replace(b"\n", line_end)))
    assert document.parts > 1
    assert [s.place.part for s in document.sections] == [f"message {n}" for n in range(1, 9)]
    assert document.sections[4].text.endswith("Letter 5.\n\nFrom here on it is calm.\n")


def outlook(texts, others=()):
    streams = {f"__substg1.0_{key}001F": text.encode("utf-16-le") for key, text in texts.items()}
    return {"__properties_version1.0": bytes(32), **streams, **dict(others)}


def test_an_outlook_message_with_a_file_and_a_message_attached():
    attached = {
        "__attach_version1.0_#00000000": outlook(
            {"3707": "tides.txt"}, {"__substg1.0_37010102": b"High water is at noon."}
        ),
        "__attach_version1.0_#00000001": {
            "__substg1.0_3701000D": outlook({"0037": "Offer", "1000": "An earlier offer."})
        },
    }
    texts = {"0037": "Grüße", "0E04": "Office; Pilots", "1000": "The berth is free."}
    path = save("a.msg", compound_file(outlook(texts, attached)))
    assert section_with("berth", path).text.startswith("Subject: Grüße\nTo: Office; Pilots\n")
    assert section_with("noon", path).place.part == "attachment tides.txt"
    assert section_with("earlier offer", path).place.headings == ("Offer",)


def test_an_outlook_body_that_is_only_rtf():
    body = {"__substg1.0_10090102": compressed_rtf.compress(rb"{\rtf1\ansi Caf\'e9 shut.\par}")}
    assert "Café shut." in text_of(save("a.msg", compound_file(outlook({"0037": "Note"}, body))))


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("name", ["old.mbx", "Inbox"])
def test_a_mailbox_with_any_line_ends_and_spaces_after_headers(name, line_end):
    start = "From office@example.org Mon Jan  1 10:00:00 2024\nSubject: Ferry\n"
    mailbox = f"{start}\n>From dawn\n\n{start}Content-Transfer-Encoding: base64 \n\nVG8gZHVzaw==\n"
    sections = read(save(name, mailbox.replace("\n", line_end))).sections
    assert [(section.place.part, section.text) for section in sections] == [
        ("message 1", "Subject: Ferry\n\nFrom dawn\n"),
        ("message 2", "Subject: Ferry\n\nTo dusk\n"),
    ]
