from dataclasses import replace

from assistant.turn import prompts
from tests.support.assistants import LEAVE, Parrot, assistant_with


def test_a_failure_of_the_check_does_not_cost_the_turn(monkeypatch):
    monkeypatch.setattr("assistant.turn.sources.check", lambda *_, **__: [][0])
    assistant = assistant_with(model=Parrot("Staff get 28 days [1]."))
    turn = assistant.ask("How much leave?")
    assert assistant.conversation.turns == [turn]
    assert [citation.passage for citation in turn.citations] == [LEAVE]
    assert turn.notices == (
        "The citation check failed (IndexError), so this answer is not checked.",
    )


def test_the_model_is_told_of_a_passage_that_may_be_out_of_date():
    assert "out of date" not in prompts.show_passage(1, LEAVE)
    assert "out of date" in prompts.show_passage(1, replace(LEAVE, out_of_reach=True))
