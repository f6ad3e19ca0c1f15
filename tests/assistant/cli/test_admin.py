"""`doctor` and `eval`."""

import json
import os
import shutil
from pathlib import Path

from tests.support.cli import finish, ibid, spawn
from tests.support.replies import configure_mcp_servers, rent
from tests.support.servers import Fail


def checks(result, state):
    listed = json.loads(result.out)["checks"]
    return "\n".join(f"{c['subject']}: {c['detail']}" for c in listed if c["state"] == state)


def test_the_doctor_passes_a_sound_set_up_and_rebuilds_a_lost_index(ingested, chat_server, home):
    shutil.rmtree(home / "collections" / "default" / "chroma")
    chat_server.queue("OK")
    result = ibid("doctor", "--json")
    assert result.json["ok"]
    assert f"Model: {chat_server.model} answers." in checks(result, "ok")
    assert "rebuilt" in checks(result, "warning")
    assert ibid("conversations", "list").out == ""


def test_the_doctor_reports_each_fault(chat_server, home):
    configure_mcp_servers()
    home.mkdir(exist_ok=True)
    (home / "conversations.sqlite").write_text("Not a database. " * 20)
    chat_server.queue(Fail("key"))
    result = ibid("doctor", "--json")
    model, conversations, servers = checks(result, "failed").splitlines()
    assert result.code == 1
    assert "API_KEY" in model
    assert "conversations.sqlite" in conversations
    assert "absent" in servers
    assert "ibid ingest PATH" in checks(result, "warning")
    assert chat_server.key not in result.out


def test_the_doctor_offline_and_with_unusable_settings(chat_server):
    assert (ibid("doctor", "--offline").code, chat_server.requests) == (0, [])
    Path(os.environ["IBID_CONFIG"]).write_text("pasages = 3")
    result = ibid("doctor")
    assert result.code == 1
    assert result.out.startswith("failed   Settings: There is no setting named 'pasages'")


def test_no_network_on_first_run_gets_one_sentence(folder, monkeypatch, tmp_path):
    for variable in ("XDG_CACHE_HOME", "HOME", "HF_HOME", "HF_HUB_CACHE"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")
    result = finish(spawn("ask", "What is the rent?", "--from", folder))
    assert (result.code, result.out, result.err.count("\n")) == (1, "", 1)
    assert "download" in result.err


def test_eval_compares_settings_and_lists_misses(ingested, chat_server):
    questions = [
        {"question": "What is the rent?", "relevant": [{"source": "lease.md"}], "answer": "4,200"},
        {"id": "lost", "question": "How much rent?", "relevant": [{"source": "other.md"}]},
    ]
    Path("labelled.jsonl").write_text("\n".join(map(json.dumps, questions)))
    table = ibid("eval", "labelled.jsonl", "--compare", "keywords").out
    assert "lost  How much rent?" in table
    assert "RETRIEVAL default keywords" in " ".join(table.split())

    chat_server.default = rent
    scores = ibid("eval", "labelled.jsonl", "--model", chat_server.model, "--json").json
    assert list(scores["answers"]) == [chat_server.model]
    assert len(chat_server.requests) == 2
    assert ibid("eval", "labelled.jsonl", "--compare", "magic").code != 0
