import asyncio
import subprocess
import sys
from dataclasses import replace

import pytest

from assistant import events
from assistant.citations.wording import NO_MODEL
from assistant.errors import ProviderError
from assistant.messages import Correction, Message, Usage, Verdict
from assistant.providers import Reply
from assistant.turn import checking, prompts
from ingest import IbidError
from tests.support.assistants import LEAVE, Parrot, assistant_with

WRONG, RIGHT = "Staff get 29 days of leave [1].", "Staff get 28 days of leave [1]."
FAULT = Verdict(WRONG, "unsupported", "29 is not in [1]")


def saying(*answers):
    left = list(answers)

    def answer(request):
        if not left:
            raise ProviderError("The server is down.")
        return left.pop(0)

    return Parrot(answer)


def test_a_wrong_figure_is_mended_once():
    model = saying(WRONG, RIGHT)
    assistant = assistant_with(model=model)
    *_, correcting, corrected, text, finished = assistant.stream("How much leave?")
    turn = finished.turn
    assert (correcting, text) == (events.Correcting(), events.Text(RIGHT))
    assert corrected.correction == turn.correction == Correction(WRONG, (FAULT,))
    assert (turn.answer, turn.verdicts) == (RIGHT, (Verdict(RIGHT, "supported"),))
    assert (turn.usage.input_tokens, turn.steps) == (20, ())
    assert "29 is not in [1]" in model.requests[1].messages[-1].content
    assert assistant.conversation.turns == [turn]


@pytest.mark.parametrize("second", [[WRONG], ["It is 30 days [1]. Rent is 1 euro [2]."], []])
def test_the_first_answer_stands_if_the_second_is_no_better(second):
    model = saying(WRONG, *second)
    turn = assistant_with(model=model).ask("How much leave?")
    assert (turn.answer, turn.verdicts, turn.correction) == (WRONG, (FAULT,), None)
    assert (len(model.requests), turn.usage.input_tokens) == (2, 10 + 10 * len(second))
    assert bool(turn.notices) == (not second)


def test_no_mending_past_the_cost_limit():
    class Dear(Parrot):
        async def reply(self, request):
            self.requests.append(request)
            yield Reply(Message("assistant", WRONG), Usage(10, 2, cost=0.5))

    model = Dear()
    turn = assistant_with(model=model, max_cost=0.4).ask("How much leave?")
    assert (len(model.requests), turn.unsupported) == (1, (WRONG,))
    assert "could not be corrected. Stopped at the cost limit" in turn.notices[0]


def test_sentences_are_checked_while_the_answer_streams():
    judge = checking.entailment_model().judge
    judge.cache_clear()
    first, last = "Each employee has 28 days off yearly [1]. ", "Rent is monthly [2]."

    class Slow(Parrot):
        async def reply(self, request):
            yield events.Text(first)
            async with asyncio.timeout(60):
                while not judge.cache_info().currsize:
                    yield events.Text("" if self.requests else last)
                    self.requests.append(request)
                    await asyncio.sleep(0.01)
            yield Reply(Message("assistant", first + last))

    turn = assistant_with(model=Slow()).ask("How much leave?")
    assert [verdict.state for verdict in turn.verdicts] == ["supported", "supported"]


def test_without_the_entailment_model_the_rest_runs_and_says_so(monkeypatch):
    def offline():
        raise IbidError("The model could not be downloaded.")

    monkeypatch.setattr("ingest.encoders.load_entailment_model", offline)
    monkeypatch.setattr(checking, "entailment_model", checking.entailment_model.__wrapped__)
    turn = assistant_with(model=saying(WRONG, RIGHT)).ask("How much leave?")
    assert turn.verdicts == (Verdict(RIGHT, "unchecked", NO_MODEL),)


def test_quoting_never_loads_the_entailment_model():
    script = """
import sys
from assistant import Assistant, Passage
class Shelf:
    def retrieve(self, *_, **__):
        return [Passage("/leave.md", "Staff get 28 days of leave a year.", relevance=1)]
turn = Assistant(Shelf(), model="quote").ask("How many days of leave do staff get?")
assert [verdict.state for verdict in turn.verdicts] == ["supported"]
assert "ingest.encoders.entailment" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_failure_of_the_check_does_not_cost_the_turn(monkeypatch):
    monkeypatch.setattr("assistant.citations.checker.claims_in", lambda _: [][0])
    assistant = assistant_with(model=Parrot(RIGHT))
    turn = assistant.ask("How much leave?")
    assert assistant.conversation.turns == [turn]
    assert [citation.passage for citation in turn.citations] == [LEAVE]
    assert turn.verdicts == (Verdict(RIGHT, "unchecked", "the check failed"),)
    assert turn.notices[0].startswith("The citation check failed: IndexError")


def test_the_model_is_told_of_a_passage_that_may_be_out_of_date():
    assert "out of date" not in prompts.show_passage(1, LEAVE)
    assert "out of date" in prompts.show_passage(1, replace(LEAVE, out_of_reach=True))
