import asyncio
import random

import pytest

from assistant.errors import LimitReached, ModelBusy, ProviderError
from assistant.jobs import dispatch
from assistant.messages import Message, Usage
from assistant.providers import Provider, Reply, Request
from assistant.settings import Settings
from assistant.turn.model import Model
from assistant.turn.spending import Spending

REQUEST = Request(system="", messages=[Message("user", "Hello")], max_tokens=10)


class Counting(Provider):
    """`act` gives each request's cost, or raises."""

    name = "counting"

    def __init__(self, act):
        self.act, self.calls, self.now, self.most = act, 0, 0, 0

    async def reply(self, request):
        self.calls, self.now = self.calls + 1, self.now + 1
        self.most = max(self.most, self.now)
        try:
            await asyncio.sleep(0.001)
            yield Reply(Message("assistant", "Hi"), Usage(1, 1, cost=self.act(self)))
        finally:
            self.now -= 1


def send_all(act, count=40, max_cost=None):
    provider, spending = Counting(act), Spending(max_cost=max_cost)

    async def run():
        dispatcher = dispatch.Dispatcher(Model(provider, Settings(), spending), lambda text: None)
        sent = (dispatcher.send(REQUEST, 0.001) for _ in range(count))
        return await asyncio.gather(*sent, return_exceptions=True)

    return {type(each) for each in asyncio.run(run())}, provider, spending


def test_all_get_through_a_server_that_takes_two_at_a_time():
    def act(provider):
        if provider.now > 2:
            raise ModelBusy("Busy.", wait=0.002)
        return 0

    kinds, provider, _ = send_all(act)
    assert (kinds, provider.most) == ({Reply}, 8)
    assert provider.calls < 80


@pytest.mark.parametrize("error", [ProviderError("Wrong key."), ModelBusy("Busy.", wait=0.001)])
def test_it_stops_asking_a_server_that_fails_every_request(error):
    def act(provider):
        raise error

    kinds, provider, _ = send_all(act, 200)
    assert kinds == {type(error)}
    assert provider.calls < 30


@pytest.mark.parametrize("seed", range(10))
def test_requests_in_flight_hardly_pass_the_cost_limit(seed):
    chance = random.Random(seed)
    limit = chance.uniform(0.2, 2)
    kinds, _, spending = send_all(lambda _: chance.uniform(0.09, 0.1), max_cost=limit)
    assert kinds == {Reply, LimitReached}
    assert limit - 0.1 < spending.known_cost < limit + 0.1
