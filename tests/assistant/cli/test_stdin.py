import os
import socket
import threading

import pytest

from assistant.cli.terminal import stdin
from ingest import IbidError
from tests.support.cli import Screen


def text_from(descriptor, monkeypatch, **options):
    with open(descriptor, closefd=False) as stream:
        monkeypatch.setattr("sys.stdin", stream)
        return stdin.piped_text(**options)


def test_a_file_that_a_loop_is_reading_is_left_to_it(tmp_path, monkeypatch):
    (tmp_path / "questions").write_bytes(b"One?\nTwo?\n")
    with open(tmp_path / "questions", "rb", buffering=0) as file:
        assert text_from(file.fileno(), monkeypatch) == "One?\nTwo?\n"
        file.seek(5)
        assert (text_from(file.fileno(), monkeypatch), file.tell()) == ("", 5)
        assert text_from(file.fileno(), monkeypatch, wait=True) == "Two?\n"


def socket_pair():
    return [end.detach() for end in socket.socketpair()]


@pytest.mark.parametrize("connect", [os.pipe, socket_pair] if os.name == "posix" else [os.pipe])
@pytest.mark.parametrize("reason", ["in time", "watched", "asked for"])
def test_a_slow_pipe_is_awaited(monkeypatch, connect, reason):
    monkeypatch.setattr(stdin, "SILENT_SECONDS", 60 if reason == "in time" else 0)
    if reason == "watched":
        monkeypatch.setattr("sys.stderr", Screen())
    reading, writing = connect()
    threading.Timer(0.05, lambda: (os.write(writing, b"late"), os.close(writing))).start()
    assert text_from(reading, monkeypatch, wait=reason == "asked for") == "late"
    os.close(reading)


def test_an_idle_pipe_is_given_up_with_a_notice_and_left_whole(monkeypatch, capsys):
    monkeypatch.setattr(stdin, "SILENT_SECONDS", 0.01)
    reading, writing = os.pipe()
    assert text_from(reading, monkeypatch) == ""
    notice = capsys.readouterr().err
    assert "--from -" in notice and "</dev/null" in notice
    os.write(writing, b"later")
    assert os.read(reading, 9) == b"later"
    os.close(reading)
    os.close(writing)


def test_the_rest_of_a_list_of_questions_is_no_document():
    stdin.refuse_further_questions("When is it due?\nOn Monday.\n")
    with pytest.raises(IbidError, match="</dev/null"):
        stdin.refuse_further_questions("When is it due?\n\nWho pays?\n")
