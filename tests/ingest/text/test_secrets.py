"""Fake tokens are built from pieces, so that no scanner takes this file for a leak."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.document import Document, Place, Section
from ingest.errors import Skipped
from ingest.text.secrets import BLANKED, blank_secrets
from tests.support.files import read, save, text_of

RANDOM = "q7Zp2Lx9" + "Vb4Nc8Rt1Ke6Yw3Hd5Jm0Fs7Ga2U"
BEGIN, END = (f"-----{word} RSA PRIVATE" + " KEY-----" for word in ("BEGIN", "END"))
BODY = f"{RANDOM}+/{RANDOM}\n" * 3 + "Zm9v=="

ANY_VALUE = [
    "db:\n  password: §\n  port: 5432\n",
    "password: § # rotated in May",
    "password: |\n  §\nport: 1",
    '{"user": "ann", "dbPassword": "§", "port": 1}',
    '{\\"password\\":\\"§\\"}',
    "[mail]\nsmtp_pass = §\n",
    "export DB_PASSWORD='§'",
    "PGPASSWORD=§ psql -h db",
    "Server=db;User Id=sa;Password=§;Encrypt=true",
    "<password>§</password>",
    '<add key="SmtpPassword" value="§" />',
    "add (key: SmtpPassword, value: §)",
    "user: ann password: § host: db",
    "<key>password</key>\n<string>§</string>",
    "- name: DB_PASSWORD\n  value: §\n",
    'variable "db_password" {\n  type = string\n  default = "§"\n}',
    "define('DB_PASSWORD', '§');",
    "'client_secret' => '§',",
    'password: str = "§"',
    'connect(user="ann", password="§")',
    "**Password:** §",
    "Password: | §",
    "Kennwort: §",
    "Пароль: §",
    "postgres://ann:§@db.internal:5432/app",
    "redis://:§@cache",
    "curl -u ann:§ https://example.org",
    "mysql -u root -p§ app",
    "CREATE USER ann IDENTIFIED BY '§';",
    "name | url | username | password\nBank | b.example | ann | §\n\nShop\nMail | m | bo | §\n",
    "Password | Site\n§ | Bank\n§\n",
    "| Site | Password |\n| --- | --- |\n| Bank | § |\n\nName | Note\nAnn | kept\n",
    '"url","note","password"\n"b.example","one, and\ntwo","§"\n',
    "Konto;Passwort\nBank;§\n",
    "site\tlogin_password\nbank\t§\n",
]
UNLIKE_A_WORD = [
    "The wifi password is §.",
    "Password:\n§\n",
    "Host | db\nPassword | §\nPort | 1\n",
    "machine db login ann password §",
    "deploy --password § --force",
    "https://example.org/feed?token=§&page=2",
    "PASSWORD_PROD=§",
    "Site    User    Password\nBank    ann     §\n",
]
TOKENS = [
    "sk-" + "ant-api03-" + RANDOM,
    "gh" + "p_" + RANDOM,
    "AK" + "IA" + RANDOM[:16].upper(),
    "xo" + "xb-1234567890-" + RANDOM,
    "sk_" + "live_" + RANDOM,
    "AI" + "za" + RANDOM[:35],
    ".".join(["ey" + "J" + RANDOM] * 3),
]
CASES = [
    *((form, value) for form in ANY_VALUE for value in ("swordfish", "Tr0ub4dor&3!")),
    *((form, "hunter2") for form in UNLIKE_A_WORD),
    *(("Use § for now.", token) for token in TOKENS),
    ("password: §\n", "correct horse battery staple"),
    ("STRIPE_KEY=§", RANDOM),
    ("Authorization: Basic §", RANDOM),
    ("Password: §", "48151623"),
]
READABLE = [
    "Your password is stored as a salted hash. A password is 8-20 characters long.",
    "Password: Enter the one that you chose.",
    "    password: The password to log in with.",
    "Username:\nPassword:\nDomain:",
    "password=<your password>\napi_key: YOUR_API_KEY\nPASSWORD=********\ntoken: xxxxxxxx",
    'password: ${DB_PASSWORD}\nsecret: "{{ vault_secret }}"\npassword = $PASSWORD',
    'password = os.environ["PW"]\nconnect(password=password, token=self.token)\npassword: str',
    "password = getpass()\ntoken = next_token\nif password == other:",
    "password_min_length: 12\npassword_file: /run/secrets/db\nmax_tokens: 4096\nkey: PROJ-1234",
    "The secret: patience. Trade secret: any formula. Boarding pass: LH1234 is the flight.",
    '"password": "Enter your password"',
    "https://user:password@host/ and http://host:8080/a@b and ssh://git@host:22/x",
    "Option | Meaning\npassword | What you log in with\nhost | localhost\n",
    "Student,Pass\nAnn,Merit\nBo,Fail\n",
    "It takes a username, password, and host.\nAfter that, wait, and retry.",
    f"A key starts with {BEGIN} and ends with {END}.",
    "AK" + "IAIOSFODNN7EXAMPLE and the task-" + RANDOM,
]


def test_values_are_blanked_and_nothing_else():
    for form, value in CASES:
        assert blank_secrets(form.replace("§", value)) == form.replace("§", BLANKED)


def test_prose_examples_and_code_stay_readable():
    for text in READABLE:
        assert blank_secrets(text) == text


@pytest.mark.parametrize(
    "line",
    [
        "dsn: https://{}@errors.example.org/42",
        'curl -H "Cookie: session={}; theme=dark" example.org',
        "username admin password 7 {}",
        "enable secret 5 {}",
        "snmp-server community {} RO",
    ],
)
def test_a_secret_is_known_by_what_stands_around_it(line):
    value = "0f3a9c71d24e" * 3
    assert value not in blank_secrets(line.format(value) + "\n")
    assert blank_secrets(line.format("<your-value>")) == line.format("<your-value>")


@pytest.mark.parametrize(
    "key",
    [
        f"{BEGIN}\n{BODY}\n{END}",
        f"{BEGIN}\n{BODY}",
        f"{BODY}\n{END}",
        f"{BEGIN}\nProc-Type: 4,ENCRYPTED\n\n{BODY}",
        f"{BEGIN}\n{BODY}".replace("\n", "\\n"),
        f"{BEGIN}\n{BODY}".replace("\n", "\n> "),
    ],
)
def test_a_private_key_is_blanked_even_if_cut_off(key):
    text = f"Use this one:\n{key}\nThen restart the server.\n"
    blanked = blank_secrets(text)
    assert RANDOM not in blanked and "Zm9v" not in blanked
    assert blanked.count(BLANKED) == 1
    assert blanked.split("\n")[text.count("\n") - 1] == "Then restart the server."


PIECES = [form.replace("§", value) for form, value in CASES] + READABLE + [BEGIN, BODY, END]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES) | st.text("\n \"',|:=İ", max_size=3), max_size=6))
def test_lines_keep_their_numbers_and_a_second_pass_changes_nothing(pieces):
    text = "".join(pieces)
    blanked = blank_secrets(text)
    assert blanked.count("\n") == text.count("\n")
    assert blank_secrets(blanked) == blanked


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("export.csv", "Saved logins\n\nname;user;password\nBank;ann;§\nShop;bo;§\n"),
        ("app.xml", '<app><db password="§"/><mail><password>§</password></mail></app>'),
        ("notes.md", "# Root password: §\n\nIt opens the door.\n"),
        ("page.html", "<table><tr><th>Site<th>Password<tr><td>Bank<td>§</table>"),
        ("mail.eml", "Subject: password: §\nFrom: a@example.org\n\nThe password is §.\n"),
    ],
)
def test_no_part_of_a_document_keeps_a_secret(name, content):
    document = read(save(name, content.replace("§", "hunter2")))
    assert "hunter2" not in repr(document)
    assert BLANKED in repr(document)
    assert all(section.text.startswith(section.header) for section in document.sections)


def test_a_file_that_is_only_a_secret_is_skipped():
    for name, content in {"deploy.txt": f"{BEGIN}\n{BODY}", "db_password.txt": "tulip\n"}.items():
        with pytest.raises(Skipped, match="key"):
            read(save(name, content))
    assert text_of(save("reset-password.txt", "Call the desk.")).strip() == "Call the desk."


def test_the_number_behind_a_blanked_cell_goes_too(monkeypatch):
    header = "User | Password | Share\n"
    table = Section(header + "ann | 004815 | 5%\n", Place(), "table", header, " | 4815 | 0.05")
    monkeypatch.setattr("ingest.readers.delimited.read", lambda source: Document([table]))
    assert read(save("logins.csv", "any")).sections[0].values == " |  | 0.05"
