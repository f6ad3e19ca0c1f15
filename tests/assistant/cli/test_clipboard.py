"""`/copy`, with stand-ins for the clipboard programs."""

import base64
import re
from pathlib import Path

import pytest

from assistant.cli.chat.clipboard import with_sources
from assistant.messages import Citation, Turn, Verdict
from ingest import Passage, Place
from tests.support.cli import ibid, posix_only

pytestmark = posix_only


@pytest.fixture
def copy(chat_server, monkeypatch, tmp_path):
    """Runs /copy with programs that end as given. Each writes its input to a file of its name."""

    def run(programs, environment, terminal=True):
        for name, status in programs.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n/bin/cat > {name}\nexit {status}\n")
            (tmp_path / name).chmod(0o755)
        monkeypatch.setenv("PATH", str(tmp_path))
        for name in ("SSH_CONNECTION", "SSH_TTY", "TMUX", "DISPLAY", "WAYLAND_DISPLAY"):
            monkeypatch.setenv(name, "x") if name in environment else monkeypatch.delenv(
                name, False
            )
        chat_server.queue("Grüße.")
        return ibid("chat", "--no-documents", stdin="/copy\nHi\n/copy", terminal=terminal)

    return run


def test_on_a_desktop_the_first_program_that_works_is_used(copy):
    result = copy({"xclip": 1, "xsel": 0}, ["DISPLAY"])
    assert "nothing to copy" in result.err
    assert "Copied the last answer." in result.out
    assert Path("xsel").read_text("utf-8").startswith("Grüße.")


def test_over_ssh_the_terminal_is_asked_and_no_success_is_claimed(copy):
    result = copy({"xclip": 0}, ["DISPLAY", "SSH_TTY"])
    sent = re.search("\x1b]52;c;(.*?)\a", result.err)[1]
    assert base64.b64decode(sent).decode().startswith("Grüße.")
    assert "cannot tell" in result.out
    assert not Path("xclip").exists()


def test_in_tmux_its_buffer_is_filled(copy):
    result = copy({"tmux": 0}, ["TMUX", "SSH_TTY"])
    assert Path("tmux").read_text("utf-8").startswith("Grüße.")
    assert "cannot tell" in result.out


def test_with_no_way_to_copy_it_says_so(copy):
    result = copy({}, [], terminal=False)
    assert "There is no clipboard here" in result.err
    assert "\x1b" not in result.out + result.err


def test_the_sources_and_the_doubts_go_along():
    cited = Citation(1, Passage("/home/ada/lease.pdf", "Rent is 5.", Place(page=2)), "Rent is 5.")
    doubt = Verdict("Rent is 6.", "unsupported", "no such figure")
    turn = Turn(question="?", answer="Rent is 6 [1].", citations=(cited,), verdicts=(doubt,))
    assert with_sources(turn) == (
        "Rent is 6 [1].\n\nNot supported by the sources:\n- Rent is 6.\n\n"
        "Sources\n[1] lease.pdf, page 2"
    )
