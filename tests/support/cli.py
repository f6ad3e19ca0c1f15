"""Run the real command: in this process, which is quick, or in its own."""

import io
import json
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from dataclasses import dataclass
from unittest.mock import patch

import pytest

from assistant.cli.app import run

COMMAND = [sys.executable, "-m", "assistant"]

posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals or names")


@dataclass
class Result:
    code: int
    out: str
    err: str

    @property
    def json(self):
        assert self.code == 0, self.err
        return json.loads(self.out)

    @property
    def json_lines(self):
        return [json.loads(line) for line in self.out.splitlines()]


class Screen(io.StringIO):
    """Collects output, and passes for a terminal."""

    def isatty(self):
        return True


def ibid(*arguments, stdin="", terminal=False):
    data = stdin if isinstance(stdin, bytes) else stdin.encode()
    out, err = (Screen(), Screen()) if terminal else (io.StringIO(), io.StringIO())
    piped = io.TextIOWrapper(io.BufferedReader(io.BytesIO(data)), "utf-8")
    with patch("sys.stdin", piped), redirect_stdout(out), redirect_stderr(err):
        code = run([str(argument) for argument in arguments])
    return Result(code, out.getvalue(), err.getvalue())


def spawn(*arguments, **options):
    """A real process, as a Popen. By default its output is piped, as text, and it has no input."""
    pipes = {"stdin": subprocess.DEVNULL, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], **pipes | {"text": True} | options)


def finish(process, timeout=120):
    try:
        out, err = process.communicate(timeout=timeout)
    finally:
        process.kill()
    return Result(process.returncode, out, err)
