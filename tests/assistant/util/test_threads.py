import asyncio
import os
import signal

import pytest

from assistant.util.threads import run_blocking


@pytest.mark.skipif(not hasattr(os, "fork"), reason="forks")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_host_gets_a_loop_of_its_own():
    run_blocking(asyncio.sleep(0))
    if not (fork := os.fork()):
        signal.alarm(30)
        try:
            os._exit(run_blocking(asyncio.sleep(0, 7)))
        finally:
            os._exit(1)
    assert os.waitstatus_to_exitcode(os.waitpid(fork, 0)[1]) == 7
