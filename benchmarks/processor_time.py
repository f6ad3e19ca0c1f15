"""Processor time, which other work on the machine disturbs far less than it does the clock."""

from contextlib import suppress

import psutil


def cpu_seconds(process: psutil.Process | None = None) -> float:
    """Of a process, by default this one, and of all that it has started, running or ended."""
    process = process or psutil.Process()
    total = 0.0
    for member in [process, *process.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += sum(member.cpu_times()[:4])
    return total
