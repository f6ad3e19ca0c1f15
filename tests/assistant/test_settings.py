"""Where settings come from, and where keys may go."""

import os
import re
import subprocess
import sys
from pathlib import Path

import pytest

from assistant import Assistant, IbidError, Settings
from assistant.errors import ProviderError, SettingsError
from assistant.providers.services import make_provider
from tests.support.assistants import Shelf, assistant_with, manual

ELSEWHERE = "http://127.0.0.1:9/v1"  # Only ever compared, never called.


def write_config(text):
    Path(os.environ["IBID_CONFIG"]).write_text(text)


def endpoint(settings, model=None):
    return make_provider(model or settings.chosen_model, settings).endpoint


def test_flags_then_the_environment_then_the_config_file_then_dotenv(monkeypatch):
    def model(**flags):
        return next((s.value, s.origin) for s in Settings.load(**flags).describe())

    assert model() == ("quote", "default")
    Path(".env").write_text("IBID_MODEL=ollama/dotenv")
    assert model() == ("ollama/dotenv", ".env")
    write_config('model = "ollama/config"')
    assert model() == ("ollama/config", os.environ["IBID_CONFIG"])
    monkeypatch.setenv("IBID_MODEL", "ollama/environment")
    assert model(model=None) == ("ollama/environment", "environment")
    assert model(model="ollama/flag") == ("ollama/flag", "flag")


@pytest.mark.parametrize(
    ("variable", "model"),
    [
        ("OPENAI_API_KEY", "openai/gpt-6.2-sol"),
        ("ANTHROPIC_API_KEY", "anthropic/claude-sonnet-5-6"),
        ("ANTHROPIC_AUTH_TOKEN", "anthropic/claude-sonnet-5-6"),
        ("OPENROUTER_API_KEY", "openrouter/anthropic/claude-sonnet-5.6"),
        ("IBID_API_KEY", "quote"),
    ],
)
def test_the_default_model_follows_the_key(monkeypatch, variable, model):
    monkeypatch.setenv(variable, "secret")
    assert Settings.load().chosen_model == model


def test_dotenv_gives_keys_and_the_model_and_nothing_else():
    variables = {each.name: each.variable for each in Settings().describe()}
    others = "HTTPS_PROXY=x\nIBID_HOME=x\nIBID_CONFIG=x\nOPENAI_CUSTOM_HEADERS=x\n"
    Path(".env").write_text(others + "".join(f"{v}=${{HOME}}\n" for v in variables.values()))
    environment = dict(os.environ)
    settings = Settings.load(trust_dotenv=True)

    taken = {name for name, origin in settings.origins.items() if origin == ".env"}
    assert taken == {name for name in variables if name.endswith(("_key", "_token"))} | {"model"}
    assert settings.openai_api_key == "${HOME}"
    assert endpoint(settings, "openai/any").url == "https://api.openai.com/v1"
    assert endpoint(settings, "anthropic/any").url == "https://api.anthropic.com"
    assert "OPENAI_BASE_URL" in settings.notices[0]
    assert os.environ == environment


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_files_are_read_as_editors_save_them(encoding):
    Path(".env").write_text('export OPENAI_API_KEY="sk-1" # é\r\n', encoding)
    Path(os.environ["IBID_CONFIG"]).write_text('system = "Réponds."\r\n', encoding)
    settings = Settings.load(trust_dotenv=True)
    assert (settings.openai_api_key, settings.system) == ("sk-1", "Réponds.")


@pytest.mark.parametrize(
    ("config", "words"),
    [
        ("passages = 0", "passages must be a whole number of at least 1"),
        ("max_cost = nan", "max_cost must be a number"),
        ('stream = "perhaps"', "true or false"),
        ("pasages = 3", "no setting named 'pasages'"),
        ("model = ", "Could not read"),
        ("mcp_servers = 1", "each MCP server"),
        ('model = "gpt-6"', "not a model's name"),
        ('model = "compatible/x"', "needs its server's URL"),
        ('model = "compatible/x"\nbase_url = "localhost:8000"', "not a server's URL"),
        ('model = "openai/x"', "needs an API key. Set OPENAI_API_KEY"),
        ('openai_api_key = "sk-“1”"', "characters that no key has"),
    ],
)
def test_a_bad_setting_is_named(config, words):
    write_config(config)
    with pytest.raises(IbidError, match=words):
        Assistant(Shelf())


def test_no_key_or_password_is_shown():
    settings = Settings.load(openai_api_key="sk-hidden", base_url="https://me:hidden@host/?hidden")
    assert "hidden" not in f"{settings!r} {list(settings.describe())}"


def test_a_url_stays_with_the_model_that_was_named_beside_it(monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", "sk-openai")
    write_config(f'model = "compatible/local"\nbase_url = "{ELSEWHERE}"')
    assert (endpoint(Settings.load()).url, endpoint(Settings.load()).key) == (ELSEWHERE, None)

    Path(".env").write_text("IBID_MODEL=openai/any")
    flagged = Settings.load(model="compatible/local", base_url=ELSEWHERE)
    for settings in (Settings.load(), flagged, flagged.choosing("openai/any")):
        assert endpoint(settings, "openai/any").url == "https://api.openai.com/v1"


@pytest.mark.parametrize("model", ["openai/any", "ollama/any"])
def test_a_url_with_no_model_is_neither_given_a_key_nor_passed_over(monkeypatch, model):
    monkeypatch.setenv("IBID_BASE_URL", ELSEWHERE)
    settings = Settings.load(openai_api_key="sk-openai", ollama_api_key="hosted")
    assert endpoint(settings, "compatible/any").url == ELSEWHERE
    with pytest.raises(SettingsError, match="no model beside it"):
        endpoint(settings, model)


def test_a_key_is_not_sent_to_a_rival():
    rival = "https://openrouter.ai/api/v1"
    with pytest.raises(SettingsError, match="--model openrouter/ID"):
        endpoint(Settings.load(openai_api_key="sk-openai", base_url=rival))


@pytest.mark.parametrize("provider", ["compatible", "ollama"])
def test_nothing_meant_for_openai_reaches_a_compatible_server(chat_server, monkeypatch, provider):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "X-Team: private\nauthorization : private")
    chat_server.queue("Hello.")
    assistant_with(model=f"{provider}/local", base_url=chat_server.url).ask("Hello?")
    headers = str(chat_server.requests[0].headers)
    assert "private" not in headers
    assert chat_server.key not in headers


def test_a_password_in_a_url_is_not_repeated_in_an_error(chat_server):
    chat_server.stop()
    url = chat_server.url.replace("//", "//me:hidden@")
    with pytest.raises(ProviderError) as failure:
        assistant_with(model="compatible/local", base_url=url).ask("Hello?")
    assert "hidden" not in str(failure.value)


@pytest.mark.parametrize(
    ("host", "url"),
    [
        (None, "http://127.0.0.1:11434/v1"),
        ("box", "http://box:11434/v1"),
        (":8080", "http://127.0.0.1:8080/v1"),
        ("https://box/v1/", "https://box/v1"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(host, url):
    assert endpoint(Settings(ollama_host=host), "ollama/any").url == url


def test_one_line_adds_a_provider():
    line = """
import assistant.settings as settings, assistant.settings.services as table, importlib
acme = table.Host("acme", "ACME_API_KEY", "https://acme.example/v1")
table.SERVICES["acme"] = table.Service("Acme", acme, table._CHAT, "ACME_URL")
importlib.reload(settings.declaring), importlib.reload(settings)
from assistant.providers.services import make_provider
endpoint = make_provider("acme/one", settings.Settings.load(acme_url="http://box/v1")).endpoint
print(endpoint.url, endpoint.key)
"""
    environment = os.environ | {"ACME_API_KEY": "k"}
    printed = subprocess.check_output([sys.executable, "-c", line], env=environment, text=True)
    assert printed == "http://box/v1 k\n"


def test_the_manual_lists_every_setting_as_it_is():
    def cell(value):
        return "" if value is None else f"`{str(value).lower()}`"

    rows = re.findall(r"^\| `[a-z_]+` \|.*", manual("settings.md"), re.MULTILINE)
    assert rows == [
        f"| `{s.name}` | `{s.variable}` | {cell(getattr(Settings(), s.name))} | {s.about} |"
        for s in Settings().describe()
    ]
    write_config(re.findall(r"```toml\n(.*?)```", manual("settings.md"), re.DOTALL)[0])
    assert endpoint(Settings.load()).provider == "compatible"
