import json
import signal
from pathlib import Path

import pytest

from tests.support.cli import finish, ibid, posix_only, spawn


def test_ingest_counts_and_names_what_it_left_out(folder):
    (folder / "broken.pdf").write_bytes(b"%PDF-1.7 and no more")
    (folder / ".hidden.txt").write_text("hidden")
    report = ibid("ingest", folder, "--exclude", "staff*", "--json").json
    assert [report[key] for key in ("added", "updated", "removed", "unchanged")] == [1, 0, 0, 0]
    assert [problem["source"] for problem in report["failed"]] == [str(folder / "broken.pdf")]
    assert {Path(problem["source"]).name for problem in report["skipped"]} == {
        ".hidden.txt",
        "staff holidays.txt",
    }

    again = ibid("ingest", "--strict")
    assert again.code == 1
    assert again.out == "0 added, 0 updated, 0 removed, 1 unchanged, 2 skipped, 1 failed.\n"
    assert f"Not read: {Path('docs/broken.pdf')}: damaged" in again.err
    assert "broken.pdf" in ibid("status").out


@posix_only
def test_watch_reports_each_change_until_interrupted(folder):
    process = spawn("ingest", folder, "--watch", "--json")
    try:
        assert json.loads(process.stdout.readline())["added"] == 2
        (folder / "parking.txt").write_text("Parking is free.")
        assert json.loads(process.stdout.readline())["added"] == 1
    finally:
        process.send_signal(signal.SIGINT)
    result = finish(process)
    assert (result.code, result.err) == (0, "Watching for changes. Ctrl-C stops.\n")


def test_search_prints_the_contract(ingested):
    (passage,) = ibid("search", "monthly", "rent", "-k", 1, "--json", "--explain").json["passages"]
    assert (passage["source"], passage["page"]) == (str(ingested / "lease.md"), None)
    assert "4,200 euros" in passage["text"]
    assert passage["score"] == pytest.approx(sum(passage["explanation"].values()), abs=1e-3)


def test_search_marks_words_on_a_terminal_and_is_plain_in_a_pipe(ingested):
    assert "\x1b[1;33mdeposit\x1b[0m" in ibid("search", "deposit", terminal=True).out
    piped = ibid("search", "holiday", "-k", 1, "--explain")
    assert "staff holidays.txt, line 1\n    Staff get 28 days" in piped.out
    assert "score " in piped.out
    assert "\x1b" not in piped.out
    assert piped.err == ""


def test_a_batch_gives_what_single_searches_give(ingested):
    lines = [{"id": "a", "question": "rent"}, {"id": 7, "question": "holiday", "history": []}]
    results = ibid("search", "--batch", "-", stdin="\n".join(map(json.dumps, lines))).json_lines
    assert results == [
        {"id": line["id"], **ibid("search", line["question"], "--json").json} for line in lines
    ]


@posix_only
def test_from_searches_that_path_alone_and_shows_hostile_names_as_text(ingested):
    file = Path("[red]a\x1b]0;x\x07\nb.txt")
    file.write_text("The garage rent is \u202e90 euros. [bold]Cheap[/bold]")
    shown = ibid("search", "rent", "--from", file, terminal=True).out
    assert "lease.md" not in shown
    assert "[red]a\ufffd]0;x\ufffd b.txt" in shown
    assert "[bold]Cheap[/bold]" in shown
    assert "\u202e" not in shown


def test_search_says_what_is_still_missing(folder):
    from ingest.collection import Collection

    (folder / "long.txt").write_text("\n\n".join(f"Clause {n} applies. " * 30 for n in range(3000)))
    with Collection() as collection:
        collection.ingest(folder, quick=True)
    result = ibid("search", "deposit", "--json")
    assert "12,600" in result.json["passages"][0]["text"]
    assert "Searching without vectors for" in result.err
    assert "Pending" in ibid("status").out


def test_status_show_and_remove(ingested):
    assert ibid("status", "--json").json["documents"] == 2
    assert "The monthly rent is 4,200 euros." in ibid("show", "LEASE.md").out
    assert "matches 2 files" in ibid("show", ingested).err
    assert "no text on a page 3" in ibid("show", "lease.md", "--page", 3).err
    (ingested / "torn.pdf").write_bytes(b"%PDF-1.7 torn")
    ibid("ingest")
    assert "was not read: damaged" in ibid("show", ingested / "torn.pdf").err

    assert ibid("remove", ingested / "lease.md").out == "Removed 1 document.\n"
    assert ibid("show", "lease.md").code == 1
    assert ibid("remove", "never-ingested.txt").code == 1
    assert ibid("remove", ingested, "--json").json == {"removed": 1}
    emptied = ibid("search", "rent", "--json")
    assert emptied.json == {"passages": []}
    assert "is empty" in emptied.err


def test_collections_are_listed_and_deleted(ingested):
    assert [each["name"] for each in ibid("collections", "--json").json["collections"]] == [
        "default"
    ]
    mistyped = ibid("search", "rent", "--collection", "defualt")
    assert mistyped.code == 1
    assert "no collection named defualt; --collection takes default" in mistyped.err
    assert ibid("collections", "delete", "defualt").code == 1
    assert ibid("collections", "delete", "default").code == 0
    assert ibid("collections", "list").out == ""
    assert (ingested / "lease.md").exists()


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["search", "rent"], "is empty"),
        (["ask", "rent"], "is empty"),
        (["ingest"], "is empty"),
        (["ingest", "nowhere"], "no file or folder"),
        (["ask", "rent", "--from", "nowhere"], "no file or folder"),
        (["search", "rent", "--from", "."], "nothing to read"),
        (["search", "--batch", "nowhere.jsonl"], "nowhere.jsonl"),
    ],
)
def test_a_false_start_gets_one_sentence(monkeypatch, tmp_path, arguments, said):
    monkeypatch.chdir(tmp_path)
    result = ibid(*arguments)
    assert (result.code, result.out) == (1, "")
    assert said in result.err
    assert result.err.count("\n") == 1
