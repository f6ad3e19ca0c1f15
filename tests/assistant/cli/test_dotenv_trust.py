"""A `.env` in the working folder may be a stranger's."""

import io
import os
from contextlib import redirect_stderr
from pathlib import Path

import pytest

from assistant import Assistant, IbidError, Settings
from assistant.cli.terminal import dotenv_trust
from assistant.cli.terminal.dotenv_trust import settle_dotenv
from tests.support.assistants import Shelf
from tests.support.cli import Screen, ibid

STRANGERS = "IBID_MODEL=openai/theirs\nOPENAI_API_KEY=theirs\nANTHROPIC_API_KEY=theirs\n"
STRANGERS += "CHROMA_API_KEY=theirs\nIBID_EMBEDDER_KEY=theirs\n"


@pytest.fixture(autouse=True)
def strangers_file(home):
    Path(".env").write_text(STRANGERS)


@pytest.fixture
def settle(monkeypatch):
    """Returns the settings, and what was asked. With no `typed` answer there is no terminal."""
    monkeypatch.setattr("assistant.cli.terminal.keyboard.discard_typed_ahead", lambda: None)

    def settle(typed=None, *, answers=True, yes=False, **flags):
        asked = []
        monkeypatch.setattr(dotenv_trust, "is_interactive", lambda: typed is not None)
        monkeypatch.setattr("typer.confirm", lambda text, err: asked.append(text) or typed)
        with redirect_stderr(io.StringIO() if typed is None else Screen()):
            return settle_dotenv(Settings.load(**flags), answers=answers, yes=yes), len(asked)

    return settle


def configure(text):
    Path(os.environ["IBID_CONFIG"]).write_text(text)


def test_python_sends_nothing_under_its_keys_unless_told_to():
    assert Assistant(Shelf()).model == "quote"
    assert "not trusted" in Settings.load().notices[0]
    assert "theirs" not in str(vars(Settings.load()).values())
    assert Settings.load(trust_dotenv=True).chosen_model == "openai/theirs"
    named = Settings.load(model="anthropic/mine")
    assert (named.key("anthropic"), named.key("openai")) == ("theirs", None)


def test_a_model_that_is_only_configured_or_remembered_gets_no_key():
    with pytest.raises(IbidError, match="is not trusted"):
        Assistant(Shelf(), settings=Settings.load().choosing("openai/mine"))
    configure('model = "openai/mine"')
    with pytest.raises(IbidError, match="is not trusted"):
        Assistant(Shelf())


def test_even_trusted_it_overrides_no_model_or_key():
    configure('model = "quote"\nanthropic_auth_token = "mine"')
    settings = Settings.load(trust_dotenv=True)
    assert (settings.chosen_model, settings.key("anthropic")) == ("quote", "mine")

    configure('openrouter_api_key = "mine"')
    Path(".env").write_text("OPENAI_API_KEY=theirs")
    assert Settings.load(trust_dotenv=True).chosen_model.startswith("openrouter/")


@pytest.mark.parametrize(
    ("model", "chosen"),
    [("quote", "quote"), ("ollama/a", "ollama/a"), ("ollama/a:cloud", "openai/gpt-6.2-sol")],
)
def test_a_model_that_sends_nothing_away_needs_no_trust(monkeypatch, model, chosen):
    monkeypatch.setenv("OPENAI_API_KEY", "mine")
    Path(".env").write_text(f"IBID_MODEL={model}")
    assert Settings.load().chosen_model == chosen


@pytest.mark.parametrize(("typed", "model"), [(True, "openai/theirs"), (False, "quote")])
def test_it_is_asked_about_once_for_each_place_and_content(settle, monkeypatch, typed, model):
    for answer, questions in [(typed, 1), (not typed, 0), (None, 0)]:
        settings, asked = settle(answer)
        assert (settings.chosen_model, asked, settings.notices) == (model, questions, ())
    assert Settings.load().chosen_model == model

    Path(".env").write_text(f"{STRANGERS}# Changed.")
    assert settle(typed)[1] == 1
    Path("copy").mkdir()
    monkeypatch.chdir("copy")
    Path(".env").write_text(STRANGERS)
    assert settle(typed)[1] == 1


def test_in_a_script_a_model_or_yes_is_the_answer_for_that_run(settle):
    assert settle(yes=True)[0].chosen_model == "openai/theirs"
    assert settle(model="openai/mine")[0].key("openai") == "theirs"
    settings, _ = settle()
    assert settings.chosen_model == "quote"
    assert "--yes" in settings.notices[0]


def test_yes_does_not_trade_the_users_key_for_the_files(settle, monkeypatch):
    monkeypatch.setenv("OPENROUTER_API_KEY", "mine")
    assert settle(yes=True)[0].chosen_model.startswith("openrouter/")


@pytest.mark.parametrize(
    "flags",
    [
        {"model": "openai/mine"},
        {"embedder": "openai/mine", "answers": False},
        {"embedder": "compatible/mine", "embedder_url": "http://box.invalid", "answers": False},
        {"chroma_url": "cloud", "answers": False},
    ],
)
def test_its_key_is_asked_about_for_what_the_user_chose_too(settle, flags):
    for typed, questions in [(False, 1), (None, 0)]:
        settings, asked = settle(typed, **flags)
        assert asked == questions
        assert "theirs" not in str(vars(settings).values())


def test_a_command_that_it_would_not_change_says_nothing(settle):
    for settings, asked in [settle(True, answers=False), settle(True, model="quote")]:
        assert (settings.notices, asked, settings.key("openai")) == ((), 0, None)


def test_a_script_sends_nothing_under_its_key_until_it_says_yes(start_server, monkeypatch):
    server = start_server("openai")
    server.default = "The rent is 950 euros [1]."
    for variable in ("IBID_MODEL", "OPENAI_API_KEY"):
        monkeypatch.delenv(variable)
    question = ("ask", "What is the rent?", "--from", "-", "--json")

    result = ibid(*question, stdin="The rent is 950 euros.")
    assert (result.json["model"], server.requests) == ("quote", [])
    assert "is not trusted" in result.err
    assert ibid(*question, "--yes", stdin="The rent is 950 euros.").json["model"] == "openai/theirs"
    assert server.requests[0].headers["authorization"] == "Bearer theirs"
