from pathlib import Path

from assistant import Assistant, Passage, Provider, Settings
from assistant.messages import Message, Usage
from assistant.providers import Reply
from assistant.turn.budget import Prompt
from assistant.util.tokens import estimate
from ingest.document import Place

LEAVE = Passage("/docs/leave.md", "Staff get 28 days of leave a year.", Place(lines=(3, 3)), 2, 0.9)
RENT = Passage("/docs/lease.pdf", "The rent is 950 euros a month.", Place(page=4), 1, 0.8)


class Shelf:
    """A retriever that always finds the same passages, and notes how it was asked."""

    def __init__(self, *passages):
        self.passages = list(passages or (LEAVE, RENT))
        self.asked = []

    def retrieve(self, question, history=(), *, limit=10, within=()):
        self.asked.append((question, list(history), list(within)))
        return self.passages[:limit]


class Parrot(Provider):
    """A provider with no server, for tests in which the protocol does not matter."""

    name = "parrot"

    def __init__(self, answer="Noted."):
        self.answer = answer
        self.requests = []

    async def reply(self, request):
        self.requests.append(request)
        text = self.answer(request) if callable(self.answer) else self.answer
        yield Reply(Message("assistant", text), Usage(10, 2))


def request_size(request):
    frame = Prompt(
        system=request.system, tools=request.tools, messages=request.messages, passages={}
    )
    return frame.size(estimate)


def manual(page):
    return (Path(__file__).parents[2] / "docs" / page).read_text("utf-8")


def assistant_with(documents=None, **options):
    """Takes settings and the Assistant's own arguments together."""
    own = {name: options.pop(name) for name in list(options) if not hasattr(Settings, name)}
    if isinstance(options.get("model"), Provider):
        own["model"] = options.pop("model")
    settings = Settings.load(**{"download_vocabulary": False, "retries": 0} | options)
    return Assistant(documents or Shelf(), settings=settings, **own)
