"""Keys of a `--batch` line that ibid does not know."""

import json

import pytest

from tests.support.cli import ibid


def batch(command, **keys):
    line = json.dumps({"id": 1, "question": "What is the rent?", **keys})
    return ibid(command, "--batch", "-", stdin=f"{line}\n{line}\n")


@pytest.mark.parametrize("command", ["search", "ask"])
def test_a_key_that_would_confine_the_question_is_refused(command):
    result = batch(command, file="lease.md")
    assert (result.code, result.out) == (1, "")
    assert 'line 1: "file" is not a key' in result.err
    assert "--from" in result.err


def test_other_keys_are_named_once_and_change_nothing(ingested):
    plain = batch("search", history=[], answer="4", answers=["4"], relevant=[])
    noted = batch("search", doc="other.pdf", histroy=[])
    assert (noted.code, noted.out) == (0, plain.out)
    assert noted.err.count('Ignoring the unknown keys "doc", "histroy".') == 1
    assert "Ignoring" not in plain.err
