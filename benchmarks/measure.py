"""Run a command and measure its wall time and the peak memory of all its processes."""

import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from statistics import median

import psutil

IBID = [sys.executable, "-m", "assistant"]
SAMPLE_SECONDS = 1.0
FIRST_SAMPLE_SECONDS = 2.0
"""Reading a process's memory map stalls it, which would show in the time of a short command."""


@dataclass
class Run:
    seconds: float
    peak_mb: float
    output: str


def tree_memory(process: psutil.Process) -> int:
    """Proportional set size where the system has it, so that shared libraries count once."""
    total = 0
    with suppress(psutil.Error):
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.Error):
                memory = member.memory_full_info()
                total += getattr(memory, "pss", memory.rss)
    return total


def peak_memory(process: psutil.Process, ended: threading.Event) -> int:
    peak = 0
    while not ended.wait(SAMPLE_SECONDS if peak else FIRST_SAMPLE_SECONDS):
        peak = max(peak, tree_memory(process))
    return peak


def run(command: Sequence[object], env: Mapping[str, str] | None = None) -> Run:
    with tempfile.TemporaryFile() as output, tempfile.TemporaryFile() as errors:
        started = time.perf_counter()
        process = subprocess.Popen(
            [str(part) for part in command],
            env=env,
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=errors,
        )
        ended = threading.Event()
        with ThreadPoolExecutor(1) as sampler:
            peak = sampler.submit(peak_memory, psutil.Process(process.pid), ended)
            try:
                process.wait()
            finally:
                seconds = time.perf_counter() - started
                ended.set()
        output.seek(0)
        errors.seek(0)
        if process.returncode:
            raise RuntimeError(f"{command} failed:\n{errors.read().decode()[-2000:]}")
        return Run(seconds, peak.result() / 1e6, output.read().decode())


def disk_mb(folder: Path) -> float:
    return sum(file.stat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


def median_seconds(
    command: Sequence[object], env: Mapping[str, str] | None = None, times: int = 5
) -> float:
    return median(run(command, env).seconds for _ in range(times))


def score(eval_folder: Path, questions: Path, results: str) -> float:
    with tempfile.TemporaryDirectory() as scratch:
        file = Path(scratch, "results.jsonl")
        file.write_text(results, "utf-8")
        verdict = run([sys.executable, eval_folder / "score.py", questions, file]).output
    return float(verdict.split()[1])
