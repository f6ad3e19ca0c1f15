import os
import traceback

import psutil
import pytest

from ingest.system.worker import Worker, WorkerDied


def test_a_child_that_cannot_start_says_why():
    with Worker(preload="no_such_module") as worker, pytest.raises(WorkerDied) as died:
        worker.call(os.getpid, timeout=60)
    assert str(died.value) == "crashed: ModuleNotFoundError: No module named 'no_such_module'"
    assert "in _serve" in "".join(traceback.format_exception(died.value))


def test_what_an_earlier_call_printed_is_not_blamed_for_a_crash():
    with Worker() as worker, pytest.raises(WorkerDied, match=r"^crashed$"):
        worker.call(os.write, 2, b"a warning\n", timeout=60)
        worker.call(os._exit, 1, timeout=60)


def test_kill_waits_even_for_a_child_that_was_let_go():
    worker = Worker()
    pid = worker.call(os.getpid, timeout=60)
    worker.close()
    worker.kill()
    assert not psutil.pid_exists(pid)


def test_the_child_does_not_wait_on_its_stdin():
    with Worker() as worker:
        assert worker.call(os.read, 0, 1, timeout=60) == b""


@pytest.mark.skipif(not hasattr(os, "fork"), reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_host_gets_a_child_of_its_own():
    with Worker() as worker:
        first = worker.call(os.getpid, timeout=60)
        if not (fork := os.fork()):
            try:
                with worker:
                    os._exit(worker.call(os.getpid, timeout=60) == first)
            finally:
                os._exit(2)
        assert os.waitpid(fork, 0)[1] == 0
        assert worker.call(os.getpid, timeout=60) == first
