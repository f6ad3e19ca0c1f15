import os

import pytest

SETTING_PREFIXES = ("IBID_", "OPENAI_", "ANTHROPIC_", "OPENROUTER_", "OLLAMA_", "CHROMA_")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Give each test its own data, settings and working folder. Downloaded models are shared."""
    base = tmp_path_factory.mktemp("user")
    for name in list(os.environ):
        if name.startswith(SETTING_PREFIXES) and not name.startswith("IBID_TEST_"):
            monkeypatch.delenv(name)
    monkeypatch.setenv("IBID_HOME", str(base / "home"))
    monkeypatch.setenv("IBID_CONFIG", str(base / "config.toml"))
    monkeypatch.setenv("IBID_DOWNLOAD_VOCABULARY", "false")
    monkeypatch.chdir(base)
    return base / "home"
