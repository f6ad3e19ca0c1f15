"""A reader that does what a file's name says. It stands in for `reader_pool._read_part`."""

import os
import time
from pathlib import Path

from ingest.pipeline import reader_pool

read_part = reader_pool._read_part


def misbehave(path, *part):
    is_on_cluster = "IBID_TEST_WORKER" in os.environ
    if path.name == "crash.txt" or (path.name.startswith("unlucky") and is_on_cluster):
        os.abort()
    if path.name == "hang.txt":
        time.sleep(60)
    if path.name == "hog.txt":
        hoard = b"x" * 400_000_000
        time.sleep(60 + hoard[0])
    if path.name == "gated.txt":  # It names a file that holds it up, and says who is waiting.
        gate = Path(path.read_text())
        if gate.exists():
            gate.write_text(os.environ["IBID_TEST_WORKER"])
        while gate.exists():
            time.sleep(0.05)
    return read_part(path, *part)
