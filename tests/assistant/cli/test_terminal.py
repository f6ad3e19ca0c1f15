"""The chat in a pseudo-terminal, read through a screen emulator."""

import threading
import time
from contextlib import suppress

import pexpect
import pyte
import pytest

from tests.support.cli import COMMAND, ibid, posix_only
from tests.support.replies import rent, write
from tests.support.servers import Say

pytestmark = posix_only

CTRL_C, CTRL_D, UP = "\x03", "\x04", "\x1b[A"


class Terminal:
    def __init__(self, *arguments):
        self._screen = pyte.Screen(80, 200)
        self._stream = pyte.ByteStream(self._screen)
        self.process = pexpect.spawn(
            COMMAND[0], [*COMMAND[1:], *map(str, arguments)], dimensions=(200, 80)
        )
        self.type = self._screen.write_process_input = self.process.send
        self.process.delaybeforesend = None

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self._screen.display).rstrip()

    def wait_for(self, words, *, at_end=False):
        deadline = time.monotonic() + 60
        while not (self.text.endswith(words) if at_end else words in self.text):
            assert time.monotonic() < deadline, self.text
            with suppress(pexpect.TIMEOUT):
                self._stream.feed(self.process.read_nonblocking(65536, 1))

    def wait_for_prompt(self, after):
        self.wait_for(after)
        self.wait_for("\n>", at_end=True)

    def exit_status(self):
        self.process.expect(pexpect.EOF)
        self._stream.feed(self.process.before)
        return self.process.wait()


@pytest.fixture
def start(monkeypatch):
    monkeypatch.setenv("LINES", "200")
    started = []
    yield lambda *arguments: started.append(Terminal(*arguments)) or started[-1]
    for terminal in started:
        terminal.process.close(force=True)


@pytest.fixture
def hold():
    yield (event := threading.Event())
    event.set()


def test_completing_pasting_recalling_and_leaving(ingested, chat_server, start):
    chat_server.queue(rent, "Two lines.", "Again.")
    terminal = start("chat")
    terminal.wait_for_prompt("Ctrl-D leaves")

    terminal.type("Rent in @lea")
    terminal.wait_for(" lease.md")
    terminal.type("\t\rplease\r")
    terminal.wait_for_prompt("tokens in")
    assert chat_server.requests[0].question == "Rent in lease.md please"

    terminal.type("/usa")
    terminal.wait_for("Tokens and cost")
    terminal.type("\t\r")
    terminal.wait_for_prompt("This run")

    terminal.type("\x1b[200~first line\r/exit\x1b[201~\r")
    terminal.wait_for_prompt("Two lines.")
    terminal.type(f"{UP}\r")
    terminal.wait_for_prompt("Again.")
    assert [seen.question for seen in chat_server.requests[1:]] == ["first line\n/exit"] * 2

    terminal.type(CTRL_C)
    terminal.wait_for_prompt("Ctrl-D or /exit leaves.")
    terminal.type(CTRL_D)
    assert terminal.exit_status() == 0
    assert "Saved as" in terminal.text


def test_ctrl_c_cancels_the_answer_and_the_chat_goes_on(server, start, hold):
    server.queue(Say("A long answer begins. " + "And goes on. " * 9, hold=hold), "A short one.")
    terminal = start("chat", "--no-documents")
    terminal.wait_for_prompt("Ctrl-D leaves")
    terminal.type("First\r")
    terminal.wait_for("A long answer begins.")
    terminal.type(CTRL_C)
    terminal.wait_for_prompt("Cancelled.")
    terminal.type("Second\r/exit\r")
    assert terminal.exit_status() == 0
    assert server.requests[-1].messages == [("user", "Second")]
    assert ibid("conversations", "list", "--json").json["conversations"][0]["turns"] == 1


def test_ctrl_c_ends_ask_with_130(chat_server, start, hold):
    chat_server.queue(Say("A long answer begins. " + "And goes on. " * 9, hold=hold))
    terminal = start("ask", "First", "--no-documents")
    terminal.wait_for("A long answer begins.")
    terminal.type(CTRL_C)
    assert terminal.exit_status() == 130
    assert "Traceback" not in terminal.text


def test_consent_follows_the_risk_and_ignores_keys_typed_ahead(chat_server, start, hold, tmp_path):
    first = Say("I will write it. " * 5, write("a.md", "one").calls, hold=hold)
    chat_server.queue(first, write("b.md", "two"), write("c.md", "three"))
    chat_server.queue(write("b.md", "changed"), "All done.", write("b.md", "lost"))
    terminal = start("chat", "--no-documents", "--workspace", tmp_path)
    terminal.wait_for_prompt("Ctrl-D leaves")
    terminal.type("Write\r")
    terminal.wait_for("I will write it.")
    terminal.type("yes\r")
    hold.set()

    terminal.wait_for("+one\nAllow? [y]es, [n]o, [a]lways for write_file:", at_end=True)
    terminal.type("\r")
    terminal.wait_for("+two\nAllow?")
    terminal.type("a\r")
    terminal.wait_for("+changed\nAllow? [y]es, [n]o:", at_end=True)
    terminal.type("y\r")
    terminal.wait_for_prompt("All done.")

    terminal.type("Again\r")
    terminal.wait_for("+lost\nAllow?")
    terminal.type(CTRL_C)
    terminal.wait_for_prompt("Cancelled.")
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {
        "b.md": "changed",
        "c.md": "three",
    }
    assert "yes" not in terminal.text
