import asyncio


def run(tools, name, consent=None, room=None, **arguments):
    return asyncio.run(tools.run(name, arguments, consent=consent, room=room))


class User:
    """Gives one answer to every request for consent, and keeps the requests."""

    def __init__(self, answer=True):
        self.answer = answer
        self.asked = []

    def __call__(self, request):
        self.asked.append(request)
        return self.answer
