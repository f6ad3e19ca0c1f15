"""What a conversation remembers of its model and its scope."""

from assistant.conversation.setup import Setup
from assistant.settings import Settings
from ingest import Filter, Scope


def test_a_url_keeps_its_version_but_no_key_and_a_scope_its_filters():
    url = "https://me:pw@models.example/v1?api-key=abc&api-version=2024-10-21"
    settings = Settings.load(model="openai/gpt-5", base_url=url)
    scope = Scope().filtered(Filter.of(since="2024", by="Ines"))
    setup = Setup.from_json(Setup.of("openai/gpt-5", settings, scope).to_json())
    assert setup.url == "https://models.example/v1?api-version=2024-10-21"
    assert setup.scope == scope
