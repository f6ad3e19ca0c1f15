"""An ingest on a real Dask cluster gives what one on this machine gives, whatever befalls it."""

import io
import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import dask
import distributed
import pytest
from PIL import Image, ImageDraw, ImageFont

from ingest import limits
from ingest.collection import Collection
from ingest.errors import IbidError
from ingest.pipeline import embedding, reader_pool
from ingest.pipeline.cluster import dispatch, remote, scheduler_address
from ingest.pipeline.cluster.build import difference, installed_build
from ingest.pipeline.workers import Capacity, ReaderProcesses, ahead_of_use
from tests.support.cli import ibid
from tests.support.dask_cluster import PROJECT, DaskCluster, certificate, until
from tests.support.files import pdf, stacked, zipped
from tests.support.folders import names, prose, snapshot, write
from tests.support.misbehaving import misbehave


@pytest.fixture(scope="module")
def shared_cluster(tmp_path_factory):
    with closing(DaskCluster(tmp_path_factory.mktemp("dask"))) as cluster:
        yield cluster


@pytest.fixture
def cluster(shared_cluster):
    shared_cluster.staff("one", "two")
    return shared_cluster


@pytest.fixture
def sent(monkeypatch):
    """All that leaves for the cluster: files, and requests with the worker that each is for."""
    record = {"files": [], "requests": []}
    scatter, submit = distributed.Client.scatter, distributed.Client.submit

    def noting_file(client, data, **options):
        record["files"].append(data)
        return scatter(client, data, **options)

    def noting_request(client, function, build, request, *content, **options):
        record["requests"].append((options["workers"][0], request))
        return submit(client, function, build, request, *content, **options)

    monkeypatch.setattr(distributed.Client, "scatter", noting_file)
    monkeypatch.setattr(distributed.Client, "submit", noting_request)
    return record


def scan(*texts):
    pages = [Image.new("L", (500, 120), "white") for _ in texts]
    for page, text in zip(pages, texts, strict=True):
        ImageDraw.Draw(page).text((20, 40), text, font=ImageFont.load_default(32))
    pages[0].save(out := io.BytesIO(), "TIFF", save_all=True, append_images=pages[1:])
    return out.getvalue()


def assert_as_local(collection, folder):
    with Collection("local") as local:
        local.ingest(folder)
        assert snapshot(collection) == snapshot(local)
        assert collection.documents() == local.documents()


def test_the_result_is_that_of_a_local_ingest(cluster, collection, folder, sent, monkeypatch):
    fax = scan("Harbour fees rise", "The ferry is late", "Tickets cost more")
    (folder / "fax.tif").write_bytes(fax)
    long = pdf([stacked([f"Clause {n % 9} covers the {n % 7}th quay"]) for n in range(160)])
    (folder / "long.pdf").write_bytes(long)
    write(folder, {"torn.pdf": "%PDF-1.7 torn", "empty.txt": "", "a.txt": prose(1, 20)})
    with monkeypatch.context() as patched:
        patched.setattr(remote, "PAGES_PER_TASK", 1)
        patched.setattr(embedding, "TEXTS_PER_SAVE", 16)
        patched.setattr(ReaderProcesses, "run", lambda *_: pytest.fail("it was read here"))
        report = ibid("ingest", folder, "--cluster", cluster.address, "--json").json

    assert (report["added"], len(report["failed"]), len(report["skipped"])) == (6, 1, 1)
    assert report["embedded"] == collection.catalog.database.value("SELECT count(*) FROM vectors")
    assert "The ferry is late" in [s.text.strip() for s in collection.sections(folder / "fax.tif")]
    assert_as_local(collection, folder)
    assert len({worker for worker, _ in sent["requests"]}) == 2
    assert (sent["files"].count(long), sent["files"].count(fax)) == (1, 2)
    assert not any(os.fsencode(folder) in request for _, request in sent["requests"])
    with distributed.Client(cluster.address, set_as_default=False) as client:
        until(lambda: not any(client.run(lambda dask_worker: len(dask_worker.data)).values()))
    left = cluster.files_of("one") + cluster.files_of("two")
    assert not any(file.stat().st_size for file in left)

    sent["requests"].clear()
    assert collection.ingest(write(folder, {"later.txt": "Tea is at four."})).added == 1
    assert sent["requests"] == []


def test_what_is_kept_out_is_never_sent(cluster, collection, folder, tmp_path, sent):
    earlier = write(tmp_path.resolve() / "earlier", {"pay.txt": "Private pay.\n\n" + prose(1, 450)})
    collection.ingest(earlier, quick=True)
    assert collection.status().awaiting_vectors
    write(earlier, {".ibidignore": "pay.txt"})
    write(folder, {".env": "Private key", "hr/a.txt": "Private a", "gone.txt": "Private b"})
    archive = zipped({"hr/c.txt": "Private c", "menu.txt": "Soup is served at noon."})
    (folder / "all.zip").write_bytes(archive)
    collection.remove(folder / "gone.txt")

    collection.ingest(folder, exclude=["hr/"], cluster=cluster.address)

    assert names(collection.documents()) == ["all.zip", "boiler.md", "parking.txt", "leave.md"]
    everything = b"".join([*sent["files"], *(request for _, request in sent["requests"])])
    assert b"Soup is served" in everything
    assert b"Private" not in everything
    assert archive not in everything


def test_a_bad_file_costs_only_itself_and_a_good_one_outlives_a_crash(
    cluster, collection, folder, monkeypatch
):
    write(folder, {name: name for name in ["crash.txt", "hang.txt", "unlucky.txt"]})
    monkeypatch.setattr(reader_pool, "_read_part", misbehave)
    monkeypatch.setattr(limits, "READ_SECONDS", 4)

    report = collection.ingest(folder, quick=True, cluster=cluster.address)

    assert report.added == 4
    assert {Path(problem.source).name: problem.reason for problem in report.failed} == {
        "crash.txt": "its reader crashed",
        "hang.txt": "its reader took more than 4 s",
    }
    assert all(process.poll() is None for process in cluster.processes.values())


@pytest.fixture
def gate(folder, tmp_path, monkeypatch):
    """While it is there it holds up one file's reader, and has the name of that worker."""
    (gate := tmp_path / "gate").touch()
    write(folder, {"gated.txt": str(gate), "a.txt": prose(1, 40)})
    write(folder, {f"z{n}.txt": prose(n, 1) for n in range(12)})
    monkeypatch.setattr(reader_pool, "_read_part", misbehave)
    yield gate
    gate.unlink(missing_ok=True)


def test_a_worker_of_another_build_is_refused_also_if_it_joins_late(
    cluster, collection, folder, gate, tmp_path, sent, monkeypatch
):
    shutil.copytree(PROJECT / "ingest", tmp_path / "other" / "ingest")
    with (tmp_path / "other" / "ingest" / "readers" / "markdown.py").open("a") as reader:
        reader.write("IMPROVED = True\n")
    verdicts, judge = [], dispatch.Roster.judge
    monkeypatch.setattr(
        dispatch.Roster, "judge", lambda *given: (judge(*given), verdicts.append(given[2]))
    )
    with ThreadPoolExecutor(1) as thread:
        ingest = thread.submit(collection.ingest, folder, cluster=cluster.address)
        until(gate.read_text)
        cluster.start_worker("other", tmp_path / "other")
        until(lambda: any(verdicts))
        gate.unlink()
    [refused] = ingest.result().refused_workers
    assert (refused.reason, ingest.result().added) == ("has another version of ibid", 17)
    assert refused.source not in {worker for worker, _ in sent["requests"]}

    cluster.staff("other")
    with pytest.raises(IbidError, match=r"no worker that can be used.*another version of ibid"):
        Collection("new").ingest(folder, cluster=cluster.address)
    assert not Collection("new").exists()


def test_a_killed_worker_costs_nothing(cluster, collection, folder, gate):
    with ThreadPoolExecutor(1) as thread:
        ingest = thread.submit(collection.ingest, folder, cluster=cluster.address)
        cluster.kill(name := until(gate.read_text))
        gate.unlink()
    assert (ingest.result().added, ingest.result().failed) == (17, [])
    assert_as_local(collection, folder)
    until(lambda: not any(file.name == "gated.txt" for file in cluster.files_of(name)))


def test_a_run_goes_on_after_its_scheduler_was_killed(cluster, collection, folder, gate):
    with ThreadPoolExecutor(1) as thread:
        ingest = thread.submit(collection.ingest, folder, cluster=cluster.address)
        until(gate.read_text)
        until(lambda: collection.status().documents)
        cluster.kill("scheduler")
    with pytest.raises(IbidError, match=r"scheduler at .* was lost"):
        ingest.result()
    assert collection.status().failed == []

    gate.unlink()
    cluster.close()
    cluster.staff("one", "two")
    report = collection.ingest(cluster=cluster.address)
    assert report.unchanged and report.added + report.unchanged == 17
    assert_as_local(collection, folder)


def test_tls_admits_only_a_client_with_a_trusted_certificate(
    collection, folder, tmp_path, monkeypatch
):
    ours, strangers = certificate(tmp_path / "ours.pem"), certificate(tmp_path / "strangers.pem")
    options = ["--tls-ca-file", ours, "--tls-cert", ours, "--tls-key", ours]

    def ingest_with(own):
        files = {"distributed.comm.tls.ca-file": ours, "distributed.comm.tls.client.cert": own}
        with dask.config.set(files):
            return collection.ingest(folder, quick=True, cluster=cluster.address)

    with closing(DaskCluster(tmp_path, "tls", options)) as cluster:
        cluster.staff("one")
        assert ingest_with(ours).added == 3
        monkeypatch.setattr(dispatch, "CONNECT_SECONDS", 1)
        for own in (strangers, None):
            with pytest.raises(IbidError, match=r"Could not reach.*CLIENT__CERT"):
                ingest_with(own)


def test_a_missing_extra_says_how_to_install_it(folder, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    result = ibid("ingest", folder, "--cluster", "127.0.0.1:1")
    assert (result.code, "pip install '.[cluster]'" in " ".join(result.err.split())) == (1, True)


def test_an_address_is_completed_or_refused():
    assert scheduler_address("localhost") == "tcp://localhost:8786"
    assert scheduler_address("tls://[::1]:99/") == "tls://[::1]:99"
    for wrong in ["", " ", "http://localhost", "localhost:port", "tcp://", "./docs", "tcp://["]:
        with pytest.raises(IbidError, match="not a Dask scheduler's address"):
            scheduler_address(wrong)


def test_another_release_of_a_reading_library_is_another_build():
    ours = installed_build()
    assert difference(dict(ours), ours) == ""
    assert difference(ours | {"pypdfium2": "1.0"}, ours).startswith("has pypdfium2 1.0 where")


@pytest.mark.parametrize(("size", "most"), [(1, 5), (40, 3), (500, 2)])
def test_tasks_and_bytes_in_flight_are_bounded(size, most):
    class Workers:
        capacity = Capacity(threads=2, tasks_ahead=4, bytes_ahead=100, pages_per_task=1)

    started = []
    tasks = (started.append(number) or number for number in range(20))
    in_flight = [len(started) - number for number in ahead_of_use(tasks, Workers, lambda _: size)]
    assert (len(in_flight), max(in_flight)) == (20, most)
