"""The branches for other systems, with stand-ins for what only those systems have."""

import io
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from ingest.system import portability


@pytest.fixture
def pretend(monkeypatch):
    return lambda name: monkeypatch.setattr(portability, "sys", SimpleNamespace(platform=name))


def test_redirected_output_on_windows_is_utf8(pretend, monkeypatch):
    pretend("win32")
    monkeypatch.delenv("PYTHONIOENCODING", raising=False)
    stream = io.TextIOWrapper(io.BytesIO(), "cp1252", write_through=True)
    portability.prepare_output(stream)
    stream.write("Łukasz ₹5,000\ud800")
    assert stream.buffer.getvalue().decode() == "Łukasz ₹5,000?"


def test_a_windows_pipe_is_polled_until_it_has_data_or_ends(pretend, monkeypatch):
    def has_input(*states, seconds=60):
        def peek(handle, states=iter(states)):  # noqa: B008
            if (waiting := next(states, 0)) is None:
                raise BrokenPipeError
            return waiting, 0

        monkeypatch.setitem(sys.modules, "_winapi", SimpleNamespace(PeekNamedPipe=peek))
        return portability.has_input(0, seconds)

    pretend("win32")
    monkeypatch.setitem(sys.modules, "msvcrt", SimpleNamespace(get_osfhandle=int))
    assert has_input(0, 0, 5) and has_input(0, None) and not has_input(seconds=0.05)


def test_the_python_behind_a_launcher_is_found(pretend):
    pretend("win32")
    inner = "import os; print(os.getpid(), flush=True); input()"
    launch = f"import subprocess, sys; subprocess.run([sys.executable, '-c', {inner!r}])"
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", launch], **pipes) as launcher:
        pid = int(launcher.stdout.readline())
        assert pid in [process.pid for process in portability.python_processes(launcher.pid)]
        launcher.communicate(b"\n")


def test_a_windows_listing_is_not_trusted_for_times(pretend):
    pretend("win32")
    entry = SimpleNamespace(path=__file__, stat=lambda: os.stat_result([0] * 10))
    assert portability.status_of(entry).st_ctime_ns == os.stat(__file__).st_ctime_ns


def test_two_spellings_of_a_folder_on_macos_become_one(pretend, monkeypatch, tmp_path):
    pretend("darwin")
    (real := tmp_path / "Verträge" / "2026").mkdir(parents=True)
    typed = tmp_path / "VERTRA\u0308GE" / "2026"
    if not typed.exists():  # On a disk that tells them apart, they stay apart.
        assert portability.as_spelt_on_disk(typed) == typed
    monkeypatch.setattr(os.path, "lexists", lambda path: True)
    assert portability.as_spelt_on_disk(typed / "new") == real / "new"
