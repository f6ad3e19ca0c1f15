import errno
import os
import re
import shlex
from pathlib import Path

import pytest

from tests.support.cli import finish, ibid, spawn
from tests.support.command_reference import PAGE, contexts, reference

HEAVY = {
    *("anthropic", "asyncio", "chromadb", "mcp", "numpy", "onnxruntime", "openai"),
    *("prompt_toolkit", "pydantic", "rich", "tantivy", "tiktoken", "tokenizers"),
}


@pytest.mark.parametrize("command", ["--help", "status", "conversations list"])
def test_quick_commands_import_nothing_heavy(ingested, monkeypatch, command):
    monkeypatch.setenv("PYTHONPROFILEIMPORTTIME", "1")
    result = finish(spawn(*command.split()))
    imported = set(re.findall(r"\| +(\w+)", result.err))
    assert result.code == 0
    assert "typer" in imported
    assert not imported & HEAVY


def test_the_command_reference_is_current():
    assert PAGE.read_text("utf-8") == reference(), "Run: python -m tests.support.command_reference"


def test_each_help_has_examples_that_parse():
    commands = {context.command_path: context for context in contexts()}
    for path, context in commands.items():
        examples = re.findall(r"(?:^ +|\| )(ibid .*?)(?: > .*)?$", context.get_help(), re.MULTILINE)
        assert examples, path
        for example in examples:
            name = max((each for each in commands if example.startswith(each)), key=len)
            arguments = shlex.split(example.removeprefix(name))
            commands[name].command.make_context(name, arguments)


def test_version_and_bare_command():
    assert re.fullmatch(r"ibid \d+\.\d+\S*\n", ibid("--version").out)
    assert "Commands:" in ibid().out


@pytest.mark.parametrize(
    "arguments",
    [
        ["serch"],
        ["search"],
        ["search", "x", "--batch", "file"],
        ["search", "x", "-k", "0"],
        ["ask"],
        ["ask", " "],
        ["ask", "x", "--continue", "--conversation", "a"],
        ["ask", "x", "--no-documents", "--from", "."],
        ["ask", "--batch", "file", "--continue"],
        ["ask", "x", "--no-documents", "--model", "gpt"],
        ["conversations", "export", "--format", "pdf"],
        ["status", "--\x1b]0;title\x07"],
    ],
)
def test_wrong_use_exits_with_2(arguments):
    result = ibid(*arguments)
    assert (result.code, result.out) == (2, "")
    assert result.err.startswith("Error: ")
    assert "\x1b" not in result.err


@pytest.mark.parametrize(
    ("error", "code", "said"),
    [
        (ValueError("bad header sk-very-secret"), 1, "ValueError: bad header [key]"),
        (OSError(errno.ENOSPC, "No space left on device"), 1, "The disk is full"),
        (PermissionError(errno.EACCES, "Permission denied", "f"), 1, "f: Permission denied"),
        (KeyboardInterrupt(), 130, ""),
    ],
)
def test_no_traceback_or_key_is_printed(monkeypatch, error, code, said):
    def fail(self):
        raise error

    monkeypatch.setenv("OPENAI_API_KEY", "sk-very-secret")
    monkeypatch.setattr("ingest.collection.Collection.status", fail)
    result = ibid("status")
    assert result.code == code
    assert said in result.err
    assert result.err.count("\n") <= 1


@pytest.mark.parametrize("command", ["config", "--help"])
def test_a_closed_pipe_ends_quietly(command):
    reading, writing = os.pipe()
    os.close(reading)
    process = spawn(command, stdout=writing)
    os.close(writing)
    assert finish(process).err == ""


def test_an_output_that_is_not_utf8_still_works(monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "ascii")
    result = finish(spawn("status", "--collection", "合同"))
    assert (result.code, result.err) == (0, "")
    assert "The collection ?? is empty" in result.out


def test_the_shell_completes_collection_names(ingested, monkeypatch):
    monkeypatch.setenv("_IBID_COMPLETE", "complete_bash")
    monkeypatch.setenv("COMP_WORDS", "ibid ask --collection de")
    monkeypatch.setenv("COMP_CWORD", "3")
    result = finish(spawn())
    assert (result.code, result.out) == (0, "default\n")


def test_config_shows_origins_and_no_key(monkeypatch):
    Path(os.environ["IBID_CONFIG"]).write_text("passages = 4")
    Path(".env").write_text("ANTHROPIC_API_KEY=sk-very-secret\nIBID_BASE_URL=http://127.0.0.1:9")
    monkeypatch.setenv("IBID_MAX_ROUNDS", "3")
    result = ibid("config", "--collection", "work")
    rows = {" ".join(line.split()[:3]) for line in result.out.splitlines()}
    assert rows >= {
        "passages 4 config",
        "anthropic_api_key set .env",
        "max_rounds 3 environment",
        "collection work flag",
    }
    assert "Ignored IBID_BASE_URL" in result.err
    assert "secret" not in result.out + ibid("config", "--json").out
