"""Kills, damage, full disks and other processes, all with the real thing."""

import os
import random
import shutil
import signal
import subprocess
import sys
import time

import pytest

from ingest import limits
from ingest.collection import Collection
from ingest.pipeline import reader_pool
from ingest.system.locks import file_lock
from tests.support.folders import names, prose, search, snapshot, write
from tests.support.misbehaving import misbehave

posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and limits")


def start_ingest(folder, **options):
    command = [sys.executable, "-m", "assistant", "ingest", str(folder)]
    return subprocess.Popen(
        command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options
    )


def kill_with_children(process):
    import psutil

    try:
        family = [psutil.Process(process.pid), *psutil.Process(process.pid).children(True)]
        for member in family:
            member.kill()
    except psutil.NoSuchProcess:
        process.kill()


@posix_only
def test_fifty_kills_at_any_moment_end_equal_to_a_clean_ingest(collection, tmp_path):
    rng = random.Random(7)
    folder = write(tmp_path.resolve(), {f"{n}.txt": prose(n, 2) for n in range(20)})
    started = time.monotonic()
    start_ingest(folder).communicate()
    whole_run = time.monotonic() - started
    stops = [kill_with_children, subprocess.Popen.kill, lambda p: p.send_signal(signal.SIGINT)]
    for round_ in range(50):
        edits = {f"{rng.randrange(30)}.txt": prose(rng.random(), 2) for _ in range(8)}
        write(folder, edits)
        (folder / rng.choice(list(edits))).unlink()
        process = start_ingest(folder)
        time.sleep(rng.uniform(0.1, 1) * whole_run)
        stops[round_ % 3](process)
        _, errors = process.communicate()
        assert process.returncode != 1 or "KeyboardInterrupt" in errors, errors

    collection.ingest(folder)
    with Collection("clean") as clean:
        clean.ingest(folder)
        assert snapshot(collection) == snapshot(clean)


def test_a_reader_sees_what_another_process_ingests(collection, folder):
    collection.ingest(folder)
    assert names(search(collection, "vacation allowance", keywords=False))[0] == "leave.md"
    write(folder, {f"{n}.txt": prose(n, 10) for n in range(30)})
    write(folder, {"cats.txt": "The office cat is fed tuna at noon."})

    process = start_ingest(folder)
    while process.poll() is None:
        assert names(search(collection, "when is the boiler serviced?"))[0] == "boiler.md"

    assert process.returncode == 0, process.communicate()
    assert names(search(collection, "kitten food", keywords=False))[0] == "cats.txt"
    assert names(search(collection, "tuna", vectors=False)) == ["cats.txt"]


def test_a_second_ingest_waits_and_says_so_but_a_question_does_not(collection, folder):
    collection.ingest(folder / "team")
    with file_lock(collection.folder / "ingest.lock"):
        process = start_ingest(folder)
        assert "waiting" in process.stderr.readline().lower()
        assert collection.ingest(folder / "parking.txt", quick=True).added == 1
        assert process.poll() is None
    process.communicate()
    assert (process.returncode, collection.status().documents) == (0, 3)


def scramble(file):
    file.write_bytes(random.Random(0).randbytes(file.stat().st_size))


def scramble_unseen(file):
    """As a failing disk would, leaving the size and the time as they were."""
    status = file.stat()
    scramble(file)
    os.utime(file, ns=(status.st_atime_ns, status.st_mtime_ns))


@pytest.mark.parametrize(
    ("pattern", "damage"),
    [
        ("chroma", shutil.rmtree),
        ("chroma/*/", shutil.rmtree),
        ("chroma/*/*/", shutil.rmtree),
        ("chroma/*/*/*.bin", scramble),
        ("chroma/*/*/*.bin", scramble_unseen),
        ("chroma/*/chroma.sqlite3", scramble_unseen),
        ("keywords", shutil.rmtree),
        ("keywords/*.idx", scramble),
        ("keywords/*.term", scramble_unseen),
    ],
)
def test_a_damaged_index_is_rebuilt_from_the_catalog(collection, folder, pattern, damage):
    collection.ingest(folder)
    collection.close()
    damaged = list(collection.folder.glob(pattern))
    assert damaged
    for path in damaged:
        damage(path)

    assert names(search(collection, "vacation allowance", keywords=False))[0] == "leave.md"
    assert names(search(collection, "warehouse", vectors=False)) == ["parking.txt"]
    assert collection.ingest().embedded == 0


@posix_only
@pytest.mark.parametrize("room", [150_000, 400_000])
def test_a_full_disk_gets_a_message_and_loses_nothing(collection, folder, room):
    import resource

    collection.ingest(folder)
    collection.close()
    write(folder, {f"{n}.txt": prose(n, 10) for n in range(30)})

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))

    process = start_ingest(folder, preexec_fn=fill_disk)
    _, errors = process.communicate()

    assert process.returncode == 1
    assert "Nothing is lost" in errors
    assert "Traceback" not in errors
    collection.ingest()
    with Collection("clean") as clean:
        clean.ingest(folder)
        assert snapshot(collection) == snapshot(clean)


def test_a_file_that_crashes_hangs_or_exhausts_its_reader_costs_only_itself(
    collection, folder, monkeypatch
):
    write(folder, {name: name for name in ["crash.txt", "hang.txt", "hog.txt"]})
    monkeypatch.setattr(reader_pool, "_read_part", misbehave)
    monkeypatch.setattr(limits, "READ_SECONDS", 5)
    monkeypatch.setattr(limits, "READER_MEMORY_BYTES", 2**28)

    report = collection.ingest(folder, quick=True)

    assert report.added == 3
    assert {os.path.basename(p.source): p.reason for p in report.failed} == {
        "crash.txt": "its reader crashed",
        "hang.txt": "its reader took more than 5 s",
        "hog.txt": "its reader needed more than 0.25 GB of memory",
    }
