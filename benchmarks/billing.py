"""The input tokens that Claude bills for a chat of ten turns, directly and through OpenRouter.

    python -m benchmarks.billing

A real Assistant searches the sample documents and runs its tools. The model is the tests' scripted
server, which keeps a prompt cache by Anthropic's rules and counts with ibid's estimate. A token
counts 1.25 when it is written to the cache and 0.1 when it is read. No turn waits five minutes.
"""

import os
import tempfile
from pathlib import Path

from assistant import Assistant, Collection, Settings
from tests.support.servers import Say, ScriptedServer
from tests.support.servers.claude_cache import billed

MODELS = {
    "anthropic": "anthropic/claude-sonnet-5-6",
    "chat": "openrouter/anthropic/claude-sonnet-5.6",
}
QUESTIONS = [
    "How much leave do staff get?",
    "Who is in charge of safety?",
    "What was the year's income?",
    "How did it change from the year before?",
    "Which birds were counted most often?",
    "What must be done in a storm?",
    "How are expenses claimed?",
    "What did the largest project cost?",
    "How many volunteers are there?",
    "What is planned for next year?",
]
TOOL_ROUNDS = {
    "No tools": [0] * 10,
    "Tools in three turns": [0, 0, 1, 0, 3, 0, 0, 1, 0, 0],
    "Tools in every turn": [1, 2, 1, 1, 3, 1, 2, 1, 1, 2],
}
ANSWER = "The documents go into this at some length, and the main points are as follows. " * 4


def chat(collection: Collection, protocol: str, tool_rounds: list[int]) -> tuple[int, float]:
    """The tokens sent, and the tokens billed."""
    server = ScriptedServer(protocol)
    server.default = Say(ANSWER, input_tokens=None)
    os.environ.update(server.environment)
    with Assistant(collection, settings=Settings.load(model=MODELS[protocol])) as assistant:
        for question, rounds in zip(QUESTIONS, tool_rounds, strict=True):
            search = ("search_documents", {"query": question})
            server.queue(*[Say(calls=[search], input_tokens=None)] * rounds)
            assistant.ask(question)
    server.stop()
    assert not server.rejections, server.rejections
    return assistant.spent.input_tokens, billed(assistant.spent)


def main() -> None:
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(IBID_HOME=home, IBID_CONFIG=f"{home}/config.toml")
        with Collection() as collection:
            collection.ingest(Path(__file__).parents[1] / "data")
            print("| Ten turns | Sent | Billed by Anthropic | Billed by OpenRouter |")
            print("| --- | --- | --- | --- |")
            for name, rounds in TOOL_ROUNDS.items():
                (sent, direct), (_, routed) = (chat(collection, each, rounds) for each in MODELS)
                print(f"| {name} | {sent:,} | {direct:,.0f} | {routed:,.0f} |")


if __name__ == "__main__":
    main()
